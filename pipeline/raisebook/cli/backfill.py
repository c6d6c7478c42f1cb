from argparse import ArgumentParser, Namespace

from raisebook.cli.options import add_notes, notes_of
from raisebook.cli.version_options import add_releases, releases_of
from raisebook.errors import EXIT_DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="FROM", help="the oldest release to build")
    parser.add_argument("last", metavar="TO", nargs="?", help="the newest (default: the newest there is)")
    parser.add_argument("--again", action="store_true", help="also build those that the history already has")
    add_notes(parser)
    add_releases(parser)


def run(args: Namespace) -> int:
    from raisebook.dataset.versions import built_in_order
    from raisebook.schedule.backfill import backfill

    backfill(releases_of(args), args.first, args.last, args.again, notes_of(args))
    print(*built_in_order(args.out, args.repo)[-1:])
    return EXIT_DONE
