from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from raisebook.cli.options import user_path
from raisebook.cli.version_options import add_releases, releases_of
from raisebook.diff.kinds import KINDS
from raisebook.errors import EXIT_DONE, EXIT_NEGATIVE, RaisebookError
from raisebook.progress import say

if TYPE_CHECKING:
    from raisebook.dataset.read import Dataset
    from raisebook.diff.shapes import Diff


def configure(parser: ArgumentParser) -> None:
    for side in ("old", "new"):
        parser.add_argument(side, metavar=side.upper(), help="a dataset folder, release, git ref or `latest`")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text")
    parser.add_argument(
        "--check",
        type=user_path,
        metavar="PATH",
        help="list the tests under PATH that expect a changed message",
    )
    parser.add_argument(
        "--exit-code",
        action="store_true",
        help="exit 1 if there are changes; with --check, if a test is listed",
    )
    parser.add_argument("--full", action="store_true", help="do not cut Markdown to fit a GitHub comment")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")
    filters = parser.add_argument_group("filters, each of which may be repeated")
    filters.add_argument("--path", action="append", default=[], help="a file, folder or glob")
    filters.add_argument("--kind", action="append", default=[], choices=KINDS)
    filters.add_argument(
        "--api",
        action="append",
        default=[],
        metavar="NAME",
        help="a public name, module or glob; '*' for any",
    )
    add_releases(parser)


def run(args: Namespace) -> int:
    from raisebook.diff.compare import diff_errors, read_both
    from raisebook.diff.filters import filtered

    if args.check and not args.check.exists():
        raise RaisebookError(f"{args.check} does not exist. Give --check a project's folder or a test file.")
    before, after = _datasets(args)
    old, new = read_both(before, after)
    whole = diff_errors(before, after, old, new)
    diff = filtered(whole, args.path, args.kind, args.api)
    if whole["changes"] and not diff["changes"]:
        say(f"The filters match none of the changes, of which there are {len(whole['changes']):,}.")
    if args.check:
        from raisebook.diff.upgrade import check

        diff["check"] = check(args.check, old, new, diff["changes"])
    sys.stdout.write(_rendered(diff, args))
    found = diff["check"]["broken"] if diff["check"] else diff["changes"]
    return EXIT_NEGATIVE if found and args.exit_code else EXIT_DONE


def _datasets(args: Namespace) -> tuple[Dataset, Dataset]:
    from raisebook.dataset.read import Dataset
    from raisebook.schedule.resolve_version import dataset_for

    releases = releases_of(args)
    new_folder = dataset_for(args.new, releases)  # First, to become `latest` if there is none.
    old_folder = dataset_for(args.old, releases)  # This may add to the history in `new_folder`.
    before, after = Dataset(old_folder), Dataset(new_folder)
    old, new = before.manifest, after.manifest
    if old["repo"] != new["repo"]:
        raise RaisebookError(
            f"{args.old} is of {old['repo']} and {args.new} is of {new['repo']}. Check --repo."
        )
    if old["scope"] != new["scope"]:
        say("The two sides were built with different globs, so some errors only seem added or removed.")
    return before, after


def _rendered(diff: Diff, args: Namespace) -> str:
    from raisebook.diff.markdown import COMMENT_LIMIT, as_markdown
    from raisebook.diff.saved import as_json
    from raisebook.diff.text import Styler, as_text

    if args.format == "json":
        return as_json(diff)
    if args.format == "markdown":
        return as_markdown(diff, None if args.full else COMMENT_LIMIT)
    on_terminal = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return as_text(diff, Styler(colour=on_terminal if args.color == "auto" else args.color == "always"))
