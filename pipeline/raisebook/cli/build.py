import argparse
from dataclasses import replace

from raisebook.cli.model_options import add_dry_run_options, add_model_options, model_settings
from raisebook.cli.options import add_notes, add_source, add_version, notes_of, origin_of, user_path
from raisebook.document.settings import DEFAULT_MODEL
from raisebook.errors import EXIT_DONE, EXIT_INCOMPLETE, RaisebookError
from raisebook.progress import say


def configure(parser: argparse.ArgumentParser) -> None:
    add_version(parser)
    add_source(parser)
    add_notes(parser)
    add_model_options(parser)
    add = parser.add_argument_group(
        "files", "In the Batch API's format. With either, nothing is sent."
    ).add_argument
    add(
        "--requests", type=user_path, metavar="FILE", help="write what is still to be asked, repairs included"
    )
    add("--replies", type=user_path, metavar="FILE", help="take in the results of such requests")
    add_dry_run_options(parser)


def run(args: argparse.Namespace) -> int:
    from raisebook.build import BuildRequest, build, open_writers
    from raisebook.cli.summary import summary

    if (args.json or args.prices) and not args.dry_run:  # Otherwise this would start a paid build.
        raise RaisebookError("--json and --prices are options of the estimate. Add --dry-run.")
    origin = origin_of(args)
    model = model_settings(args, origin.profile)
    if args.requests and args.replies and args.requests.resolve() == args.replies.resolve():
        raise RaisebookError("--requests would overwrite the --replies file. Give it another name.")
    if args.requests or args.replies:
        name, is_named = model.model or DEFAULT_MODEL, model.rewrite and model.model is not None
        model = replace(model, model=name, rewrite=is_named, requests=args.requests, replies=args.replies)
    request = BuildRequest(origin, args.out, args.sha, args.release, model, notes_of(args))
    if args.dry_run:
        from raisebook.document.model.estimate import dry_run

        with open_writers(request) as writers:
            print(dry_run(writers, args.prices, args.json))
        return EXIT_DONE
    built = build(request)
    say(summary(built))
    print(built.folder.absolute())
    return EXIT_INCOMPLETE if built.incomplete else EXIT_DONE
