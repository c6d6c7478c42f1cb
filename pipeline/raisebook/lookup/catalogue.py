"""The one lookup function, behind the command, the pages, the JSON API and MCP."""

from __future__ import annotations

import json
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.dataset.read import ERRORS, Dataset
from raisebook.errors import RaisebookError
from raisebook.lookup.cache import open_index
from raisebook.lookup.paste import plain_lines
from raisebook.lookup.ranking import Candidate, Ranker
from raisebook.lookup.scoring import TracebackContext
from raisebook.lookup.terms import placeholders
from raisebook.lookup.values import captured
from raisebook.profiles import profile_for
from raisebook.profiles.foreign_errors import foreign_errors_of

if TYPE_CHECKING:
    from raisebook.dataset.record import Record
    from raisebook.lookup.answer import Answer, EarlierWording, Match

DEFAULT_LIMIT = 5
TEMPERATURE = 2.0  # Divides log-odds, so that good and perfect fits do not all score 1.
RUNNER_UP_GAP = 3.0  # In log-odds: a match 20 times less likely than the best is not shown.
SURE_ODDS = 2.5  # About 12 to 1. Only so good a match for an earlier exception replaces the last one.
SUCCESSOR_ODDS = 1.0  # About 3 to 1. A record this good is shown even if a removed error fits better.


class Catalogue:
    """One exported dataset, ready to search. It may be shared between threads."""

    def __init__(self, folder: Path | str) -> None:
        dataset = Dataset(Path(folder))
        self.folder = dataset.folder
        self.repo: str = dataset.manifest["repo"]
        self.version: str = dataset.manifest["datasetVersion"]
        title = profile_for(self.repo).title
        self.explanations = {
            "removed": f"No match: {title} no longer has this error. It was last seen in {{}}.",
            "owner": f"No match: this error seems to come from {{}}, not from {title}'s Python code.",
            "other version": f"No match: {title} raised this, but perhaps in another version.",
            "unknown": f"No match: this is not among {title}'s errors.",
        }
        foreign = foreign_errors_of(self.repo)
        self.ranker = Ranker(open_index(dataset, foreign), foreign)

    def lookup(self, text: str, limit: int = DEFAULT_LIMIT) -> Answer:
        if limit < 1:
            raise RaisebookError(f"the limit must be at least 1, not {limit}.")
        ranked, context = self._rank(plain_lines(text))
        answer: Answer = {
            "matches": self._matches(ranked, limit),
            "owner": None,
            "removed": None,
            "explanation": None,
            "datasetVersion": self.version,
        }
        if ranked and ranked[0].owner.is_removed:
            answer["removed"] = _earlier_wording(ranked[0])
        if not answer["matches"]:
            if not answer["removed"]:
                answer["owner"] = _owner(ranked, context)
            answer["explanation"] = self._explanation(answer, context)
        return answer

    def record(self, record_id: str) -> Record | None:
        row = self.ranker.index.ids.get(record_id)
        if row is None:
            return None
        with (self.folder / ERRORS).open("rb") as file:
            file.seek(self.ranker.record(row).offset)
            line = file.readline()
        if not line.startswith(b"{") or record_id.encode() not in line.partition(b",")[0]:
            raise RaisebookError(f"the dataset in {self.folder} was rebuilt while it was read. Try again.")
        record: Record = json.loads(line)["record"]
        return record

    def _rank(self, lines: list[str]) -> tuple[list[Candidate], TracebackContext | None]:
        """The candidates for the last exception that is the library's, or else for the very last."""
        last: tuple[list[Candidate], TracebackContext | None] = ([], None)
        for group in self.ranker.readings(lines):
            readings = [(self.ranker.rank(error, context), context) for error, context in group]
            if not readings:
                continue
            ranked, context = max(readings, key=lambda reading: _reading_rank(reading[0]))
            is_last = last[1] is None or not last[1].error_class
            if ranked and not ranked[0].owner.project and (is_last or ranked[0].odds > SURE_ODDS):
                return ranked, context
            if is_last:
                last = ranked, context
                if context.error_class and not ranked and context.library_raised:
                    break  # An earlier exception only led to this one.
        return last

    def _matches(self, ranked: list[Candidate], limit: int) -> list[Match]:
        if not ranked or ranked[0].owner.project:
            return []
        floor = SUCCESSOR_ODDS if ranked[0].owner.is_removed else ranked[0].odds - RUNNER_UP_GAP
        best: dict[int, Candidate] = {}
        for candidate in ranked:
            if candidate.owner.record is not None and candidate.odds >= floor and len(best) < limit:
                best.setdefault(candidate.owner.record, candidate)
        return [self._match(row, candidate, _score(candidate, ranked)) for row, candidate in best.items()]

    def _match(self, row: int, candidate: Candidate, score: float) -> Match:
        record, earlier = self.ranker.record(row), candidate.owner.earlier
        values = []
        if candidate.template and candidate.message and candidate.kind != "fuzzy":
            expressions = placeholders(earlier[0]) if earlier else record.expressions
            values = captured(candidate.template, expressions, candidate.message)
        return {
            "id": record.id,
            "repo": self.repo,
            "slug": record.slug,
            "code": record.code,
            "errorClass": record.error_class or None,
            "message": record.message,
            "filePath": record.path,
            "lineNumber": record.line,
            "score": score,
            "matchType": candidate.kind,
            "values": values,
            "verdict": record.verdict,
            "lowered": record.lowered,
            "writtenFor": record.written_for,
            "wording": _earlier_wording(candidate),
        }

    def _explanation(self, answer: Answer, context: TracebackContext | None) -> str:
        if removed := answer["removed"]:
            return self.explanations["removed"].replace("{}", removed["lastSeen"])
        if owner := answer["owner"]:
            return self.explanations["owner"].replace("{}", owner)
        return self.explanations["other version" if context and context.library_raised else "unknown"]


def _score(candidate: Candidate, ranked: list[Candidate]) -> float:
    """Templates that resemble an inexact paste about equally share the confidence."""
    best = ranked[0]
    rivals = {best.template: best.odds}
    if best.kind != "pattern":
        rivals |= {
            one.template: one.odds for one in reversed(ranked) if one.odds >= best.odds - RUNNER_UP_GAP
        }
    return round(
        exp(candidate.odds / TEMPERATURE) / (1 + sum(exp(odds / TEMPERATURE) for odds in rivals.values())), 3
    )


def _reading_rank(ranked: list[Candidate]) -> tuple[bool, float]:
    """In "RayTaskError: ValueError: ...", a sure match of the library's beats any other reading."""
    return (
        (not ranked[0].owner.project and ranked[0].odds > SURE_ODDS, ranked[0].odds)
        if ranked
        else (False, 0.0)
    )


def _owner(ranked: list[Candidate], context: TracebackContext | None) -> str | None:
    return (context.other_project if context else None) or (ranked[0].owner.project if ranked else None)


def _earlier_wording(candidate: Candidate) -> EarlierWording | None:
    if not candidate.owner.earlier:
        return None
    message, first, last = candidate.owner.earlier
    return {"message": message, "firstSeen": first, "lastSeen": last}
