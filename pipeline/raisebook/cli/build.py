import argparse

from raisebook.cli.model_options import add_dry_run_options, add_model_options, model_settings
from raisebook.cli.options import add_notes, add_source, add_version, notes_of, origin_of
from raisebook.errors import EXIT_DONE, EXIT_INCOMPLETE, RaisebookError
from raisebook.progress import say


def configure(parser: argparse.ArgumentParser) -> None:
    add_version(parser)
    add_source(parser)
    add_notes(parser)
    add_model_options(parser)
    add_dry_run_options(parser)


def run(args: argparse.Namespace) -> int:
    from raisebook.build import BuildRequest, build, estimate
    from raisebook.publish.summary import summary

    if (args.json or args.prices) and not args.dry_run:  # Whoever asks for a price must not be charged it.
        raise RaisebookError("--json and --prices are options of the estimate. Add --dry-run.")
    origin = origin_of(args)
    model = model_settings(args, origin.profile)
    request = BuildRequest(origin, args.out, args.sha, args.release, model, notes_of(args))
    if args.dry_run:
        print(estimate(request, args.prices, args.json))
        return EXIT_DONE
    built = build(request)
    say(summary(built))
    print(built.folder.absolute())
    return EXIT_INCOMPLETE if built.incomplete else EXIT_DONE
