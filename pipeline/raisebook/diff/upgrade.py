"""Finds the tests of a downstream project that expect a message which has changed."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.diff.errors import Error
from raisebook.evidence.expected_text import TemplateIndex, fit
from raisebook.extract.expectations import Expectation
from raisebook.extract.file import expected_errors
from raisebook.progress import say

if TYPE_CHECKING:
    from raisebook.diff.shapes import Broken, Change, Check

_NOT_THE_PROJECTS = ("node_modules", "site-packages", "__pycache__")
_MAY_EXPECT = re.compile(rb"aises|arns")
_RAISE = re.compile(rb"\braise \w[^\n]*(?:\n\s*[rf]?[\"'][^\n]*)*")  # With the lines of text that follow.
_TELLING = 16  # Characters of fixed text. Fewer, such as "must be a", match unrelated errors by chance.


class _ErrorIndex:
    def __init__(self, errors: list[Error]) -> None:
        self._errors = errors
        self._by_id = {error.id: error for error in errors}
        self._index = TemplateIndex([error.pattern for error in errors])

    def best(self, expected: Expectation) -> tuple[list[Error], int]:
        """Of the errors that the test would catch, those that fit its pattern best, and how well."""
        matches = ((self._errors[at], size) for at, size in self._index.matches(expected.literal_runs))
        caught = [(error, size) for error, size in matches if _catches(expected, error)]
        best = caught[0][1] if caught else 0
        return [error for error, size in caught if size == best], best

    def fit(self, expected: Expectation, key: str | None) -> int:
        error = self._by_id.get(key or "")
        return fit(expected.literal_runs, error.pattern) if error and _catches(expected, error) else 0


def check(project: Path, old: list[Error], new: list[Error], changes: list[Change]) -> Check:
    before, after = _ErrorIndex(old), _ErrorIndex(new)
    changes_of = defaultdict(list)
    for change in changes:
        if not {"removed", "reworded", "class-changed"}.isdisjoint(change["kinds"]):
            changes_of[change["oldId"]].append(change)
    sources = {path: path.read_bytes() for path in _python_files(project)}
    own_errors = b"\n".join(found for source in sources.values() for found in _RAISE.findall(source))
    result: Check = {"files": len(sources), "expectations": 0, "matched": 0, "broken": []}
    for path, expected in _expectations(sources):
        matched, size = before.best(expected)
        result["expectations"] += 1
        result["matched"] += bool(matched)
        fits = [
            (change, after.fit(expected, change["newId"]))
            for error in matched
            for change in changes_of[error.id]
        ]
        if not (lost := [change for change, new_size in fits if new_size < size]):
            continue
        doubts = [
            size < _TELLING,
            _spelt_in(own_errors, expected),  # The test may be of the project's own error.
            any(new_size for _, new_size in fits) or bool(after.best(expected)[0]),  # It may still pass.
        ]
        if sum(doubts) <= 1:
            result["broken"].append(_broken(path, expected, lost, certain=not any(doubts)))
    return result


def _broken(path: Path, expected: Expectation, changes: list[Change], certain: bool) -> Broken:
    return {
        "filePath": os.fsencode(path).decode(errors="replace"),
        "lineNumber": expected.line,
        "test": expected.test,
        "pattern": expected.pattern,
        "certain": certain,
        "changes": changes,
    }


def _spelt_in(source: bytes, expected: Expectation) -> bool:
    return any(
        all(run.encode(errors="replace") in source for run in wording) for wording in expected.literal_runs
    )


def _catches(expected: Expectation, error: Error) -> bool:
    if not expected.classes or error.error_class is None:
        return True
    lineage = {error.error_class.rpartition(".")[2], *error.bases, "Exception", "BaseException"}
    return not lineage.isdisjoint(expected.classes)


def _expectations(sources: dict[Path, bytes]) -> Iterator[tuple[Path, Expectation]]:
    for path, source in sources.items():
        if _MAY_EXPECT.search(source):
            facts = expected_errors(source)
            for flaw in facts.flaws:
                say(f"{path} was not checked: {flaw.reason}")
            yield from ((path, expected) for expected in facts.expectations)


def _python_files(project: Path) -> Iterator[Path]:
    if project.is_file():
        yield project
    for folder, subfolders, names in os.walk(project):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name[0] != "."
            and name not in _NOT_THE_PROJECTS
            and not Path(folder, name, "pyvenv.cfg").exists()
        )
        paths = (Path(folder, name) for name in sorted(names) if name.endswith(".py"))
        yield from filter(Path.is_file, paths)
