from argparse import ArgumentParser, Namespace

from raisebook.cli.model_options import add_model_options, model_settings
from raisebook.cli.options import add_notes, notes_of
from raisebook.cli.version_options import add_releases, at_least_one, releases_of
from raisebook.document.examples.settings import RunSettings
from raisebook.errors import EXIT_DONE, EXIT_INCOMPLETE
from raisebook.progress import say


def configure(parser: ArgumentParser) -> None:
    follow = parser.add_mutually_exclusive_group()
    follow.add_argument(
        "--branch", metavar="NAME", help="follow a branch (the default, as HEAD, with --source or --repo)"
    )
    follow.add_argument("--releases", action="store_true", help="follow new releases (otherwise the default)")
    parser.add_argument("--keep", type=at_least_one, metavar="N", help="after a build, prune to N datasets")
    add_notes(parser)
    add_releases(parser)
    add_model_options(parser)


def run(args: Namespace) -> int:
    from raisebook.build import BuildRequest
    from raisebook.dataset.locate import locate
    from raisebook.schedule.update import Update

    releases = releases_of(args)
    profile = releases.origin.profile
    by_release = args.releases or args.tags or (profile.pinned_release and not args.source)
    branch = args.branch or (None if by_release else "HEAD")
    model = model_settings(args, profile)
    request = BuildRequest(
        releases.origin,
        args.out,
        model=model,
        notes=notes_of(args),
        running=RunSettings(always=True),
        move_latest=False,
    )
    built = Update(releases, branch, request).run()
    if built is None:
        say("Nothing new.")
        print(locate(None, args.out, profile.repo))
        return EXIT_DONE

    from raisebook.cli.summary import summary
    from raisebook.schedule.prune import prune

    say(summary(built))
    if args.keep:
        say(f"Datasets deleted: {len(prune(args.out, profile.repo, args.keep)):,}")
    print(built.folder.absolute())
    return EXIT_INCOMPLETE if built.incomplete else EXIT_DONE
