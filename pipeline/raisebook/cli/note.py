"""`raisebook note`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.cli.verify import add_run_options, rebuild_request
from raisebook.dataset.locate import locate
from raisebook.dataset.read import Dataset
from raisebook.dataset.versions import version_of
from raisebook.errors import EXIT_DONE, EXIT_NEGATIVE, RaisebookError
from raisebook.progress import say

if TYPE_CHECKING:
    from raisebook.document.notes.bind import Line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a note, ending in .md")
    parser.add_argument(
        "--record",
        action="append",
        default=[],
        metavar="ID",
        help="bind FILE to this record, starting it from the record's text if it is new; may be repeated "
        "(default: run each note's `before`, and bind it to the record that it raises)",
    )
    add_run_options(parser)


def run(args: Namespace) -> int:
    if strays := [path for path in args.files if path.suffix.lower() != ".md"]:
        raise RaisebookError(f"{strays[0]} cannot be a note, as its name does not end in .md")
    dataset = Dataset(locate(args.dataset, args.out, args.repo))
    lines = {r["id"]: (r, e) for r, e in zip(dataset.records(), dataset.evidence(), strict=True)}
    code = _bind_to_named(args, dataset, lines) if args.record else _bind_by_running(args, dataset, lines)
    say("Run `raisebook build` again to publish the change, with --notes for a folder of your own.")
    return code


def _bind_to_named(args: Namespace, dataset: Dataset, lines: dict[str, Line]) -> int:
    from raisebook.document.notes.bind import anchor_of
    from raisebook.document.notes.write import set_errors, start_note

    path, *others = args.files
    if others:
        raise RaisebookError("--record binds one note at a time")
    if unknown := [record for record in args.record if record not in lines]:
        raise RaisebookError(
            f"the dataset has no record {unknown[0]}. `raisebook lookup` gives a record's id."
        )
    if not path.exists():
        start_note(path, lines[args.record[0]][0])
    set_errors(
        path,
        [anchor_of(lines[record]) for record in dict.fromkeys(args.record)],
        version_of(dataset.manifest).label,
    )
    print(f"{path}: {' '.join(args.record)}")
    return EXIT_DONE


def _bind_by_running(args: Namespace, dataset: Dataset, lines: dict[str, Line]) -> int:
    from raisebook.document.examples.run_cache import RunCache
    from raisebook.document.examples.settings import RunSettings, version_to_run
    from raisebook.document.notes.bind import anchors_by_running
    from raisebook.document.notes.read import parse_note
    from raisebook.document.notes.text import read_text
    from raisebook.document.notes.write import set_errors
    from raisebook.store.database import Store

    if dataset.manifest["release"] is None:
        raise RaisebookError(
            "this commit is not a release, so no example can run. Name the error with --record."
        )
    notes = [parse_note(path, read_text(path)) for path in args.files]
    for note in notes:
        if note.header.needs or len(note.header.errors) > 1:
            raise RaisebookError(
                f"{note.path} needs hardware or names several errors, so bind it with --record"
            )
    request, manifest = rebuild_request(dataset, args), dataset.manifest
    version = version_to_run(request.origin, manifest["sourceKind"], manifest["commit"], manifest["release"])
    with Store(request.out) as store:
        runs = RunCache(store, request.origin.profile, version, RunSettings(python=args.python))
        anchors = list(anchors_by_running(notes, list(lines.values()), runs))
    for note, anchor in zip(notes, anchors, strict=True):
        if isinstance(anchor, str):
            print(f"{note.path}: left as it is, since {anchor}")
        elif note.header.errors != (anchor,):
            set_errors(note.path, [anchor], version.label)
            print(f"{note.path}: {anchor.id}")
    return EXIT_NEGATIVE if any(isinstance(anchor, str) for anchor in anchors) else EXIT_DONE
