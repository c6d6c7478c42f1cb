"""`raisebook verify`"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.cli.options import add_dataset
from raisebook.dataset.locate import locate, out_of
from raisebook.dataset.read import Dataset
from raisebook.errors import EXIT_DONE, EXIT_NEGATIVE, RaisebookError
from raisebook.progress import say

if TYPE_CHECKING:
    from raisebook.runtime.run import Result


def configure(parser: ArgumentParser) -> None:
    add_run_options(parser)
    parser.add_argument(
        "--model-fixes",
        action="store_true",
        help="also run each model's exampleFix, in bubblewrap, and withdraw those that fail",
    )
    parser.add_argument("--again", action="store_true", help="run examples that have been run before too")
    parser.add_argument("--strict", action="store_true", help="also exit 1 if a note was not applied")
    parser.add_argument("--json", action="store_true", help="print every verdict as JSON")


def add_run_options(parser: ArgumentParser) -> None:
    add_dataset(parser)
    parser.add_argument(
        "--python", metavar="PATH", help="the interpreter for examples (default: found on PATH or in pyenv)"
    )
    parser.add_argument("--distribution", metavar="NAME", help="the package to install from the index")


def store_folder(dataset: Dataset) -> Path:
    out = out_of(dataset.folder)
    if out is None:
        raise RaisebookError(
            f"{dataset.folder} is not beside the store that built it, where runs are kept. "
            "Run `raisebook build` for its release, and use the folder that it prints."
        )
    return out


def run(args: Namespace) -> int:
    from raisebook.runtime.run import verify
    from raisebook.runtime.run_cache import Runs
    from raisebook.store.database import Store

    dataset = Dataset(locate(args.dataset, args.out, args.repo))
    with Store(store_folder(dataset)) as store:
        runs = Runs(store, dataset.manifest, args.python, args.distribution)
        results = verify(store, dataset, runs, model_fixes=args.model_fixes, again=args.again)
    release, problems = dataset.manifest["release"], dataset.manifest["noteProblems"]
    if args.json:
        verdicts = [{"id": result.id, **result.proof} for result in results]
        print(json.dumps({"release": release, "results": verdicts, "noteProblems": problems}))
    else:
        print(*problems, *_lines(results, args.model_fixes), sep="\n")
    say(f"Ran {runs.made:,} programs on {release}; earlier runs were reused." if release else _NO_RELEASE)
    failed = any(result.proof["verdict"] == "failed" for result in results)
    return EXIT_NEGATIVE if failed or (args.strict and problems) else EXIT_DONE


_NO_RELEASE = "This commit is not a release, so there is nothing to install and no example was run."


def _lines(results: list[Result], model_fixes: bool) -> list[str]:
    notes = [result for result in results if result.proof["note"]]
    fixes = [result for result in results if not result.proof["note"]]
    return [
        *(
            f"{r.proof['note']}.md: failed: {r.proof['reason']}"
            for r in notes
            if r.proof["verdict"] == "failed"
        ),
        *(f"{r.id}: fix withdrawn: {r.proof['reason']}" for r in fixes if r.proof["verdict"] == "failed"),
        _tally("Notes", notes),
        *([_tally("Model fixes", fixes)] if model_fixes else []),
    ]


def _tally(title: str, results: list[Result]) -> str:
    counts = Counter(result.proof["verdict"] for result in results)
    return f"{title}: {counts['passed']:,} passed, {counts['failed']:,} failed, {counts['not-run']:,} not run"
