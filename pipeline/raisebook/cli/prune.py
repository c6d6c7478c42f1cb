from argparse import ArgumentParser, Namespace

from raisebook.cli.options import add_out, add_repo
from raisebook.cli.version_options import at_least_one
from raisebook.errors import EXIT_DONE
from raisebook.progress import say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--keep",
        type=at_least_one,
        required=True,
        metavar="N",
        help="how many of the newest versions to keep; `latest` always stays",
    )
    parser.add_argument("--dry-run", action="store_true", help="list the folders and delete nothing")
    add_repo(parser)
    add_out(parser)


def run(args: Namespace) -> int:
    from raisebook.dataset.locate import published_name
    from raisebook.schedule.prune import prune

    folders = prune(args.out, published_name(args.out, args.repo), args.keep, args.dry_run)
    for folder in folders:
        print(folder)
    say(f"Datasets {'to delete' if args.dry_run else 'deleted'}: {len(folders):,}")
    return EXIT_DONE
