import argparse
from pathlib import Path

from raisebook.errors import EXIT_DONE, EXIT_NEGATIVE
from raisebook.progress import say
from raisebook.resources import SCHEMAS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=SCHEMAS, help="default: raisebook's own")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if any is out of date")


def run(args: argparse.Namespace) -> int:
    from raisebook.publish.schemas import drifted, write_schemas

    if not args.check:
        write_schemas(args.folder)
    elif names := drifted(args.folder):
        say(f"Out of date in {args.folder}: {', '.join(names)}. Run `raisebook schemas`.")
        return EXIT_NEGATIVE
    print(args.folder)
    return EXIT_DONE
