"""Options of the commands that work on several versions."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from raisebook.cli.options import add_source, origin_of
from raisebook.schedule.releases import Releases


def add_releases(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--tags", action="store_true", help="take releases from git tags, not from wheels")


def releases_of(args: Namespace) -> Releases:
    return Releases(origin_of(args), args.out, args.tags)


def at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
