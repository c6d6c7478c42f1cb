"""The one lookup function, behind the command, the pages, the JSON API and MCP."""

from __future__ import annotations

import json
import re
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.dataset.read import ERRORS, Dataset
from raisebook.errors import RaisebookError
from raisebook.lookup.cache import open_index
from raisebook.lookup.paste import plain_lines
from raisebook.lookup.ranking import Candidate, Ranker
from raisebook.lookup.reports import find_reports
from raisebook.lookup.scoring import Setting
from raisebook.lookup.terms import placeholders
from raisebook.lookup.values import captured
from raisebook.profiles import profile_for
from raisebook.profiles.foreign_errors import foreign_errors_of

if TYPE_CHECKING:
    from raisebook.dataset.record import Record
    from raisebook.lookup.answer import Answer, EarlierWording, Match

DEFAULT_LIMIT = 5
SOFTNESS = 2.0  # Divides log-odds, so that good and perfect fits do not all score 1.
RUNNER_UP = 3.0  # How far behind the best, in log-odds, a match is still worth showing.
SURE = 2.5  # The log-odds needed to pass over a later exception.
SUCCESSOR = 1.0  # And to be shown beside a removed error that fits better.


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
        neighbours = foreign_errors_of(self.repo)
        self.ranker = Ranker(open_index(dataset, neighbours), neighbours)

    def lookup(self, text: str, limit: int = DEFAULT_LIMIT) -> Answer:
        if limit < 1:
            raise RaisebookError(f"the limit must be at least 1, not {limit}.")
        ranked, setting = self._rank(plain_lines(text))
        answer: Answer = {
            "matches": self._matches(ranked, limit),
            "owner": None,
            "removed": None,
            "explanation": None,
            "datasetVersion": self.version,
        }
        if ranked and ranked[0].claim.is_removed:
            answer["removed"] = _earlier_wording(ranked[0])
        if not answer["matches"]:
            if not answer["removed"]:
                answer["owner"] = _owner(ranked, setting)
            answer["explanation"] = self._explanation(answer, setting)
        return answer

    def record(self, record_id: str) -> Record | None:
        row = self.ranker.index.ids.get(record_id)
        if row is None:
            return None
        with (self.folder / ERRORS).open("rb") as file:
            file.seek(self.ranker.entry(row).offset)
            line = file.readline()
        if not line.startswith(b"{") or record_id.encode() not in line[:99]:
            raise RaisebookError(f"the dataset in {self.folder} was rebuilt while it was read. Try again.")
        record: Record = json.loads(line)["record"]
        return record

    def _rank(self, lines: list[str]) -> tuple[list[Candidate], Setting | None]:
        """The candidates for the last exception that is the library's, or else for the very last."""
        ranker, boilerplate = self.ranker, self.ranker.neighbours.boilerplate
        frames_hidden = bool(boilerplate and re.search(boilerplate, "\n".join(lines)))
        last: tuple[list[Candidate], Setting | None] = ([], None)
        for group in find_reports(lines, ranker.index.own_classes, boilerplate):
            readings = []
            for report in group:
                setting = ranker.setting(report, frames_hidden)
                readings.append((ranker.rank(report, setting), setting))
            if not readings:
                continue
            ranked, setting = max(readings, key=lambda reading: _standing(reading[0]))
            is_last = last[1] is None or not last[1].error_class
            if ranked and not ranked[0].claim.owner and (is_last or ranked[0].odds > SURE):
                return ranked, setting
            if is_last:
                last = ranked, setting
                if setting.error_class and not ranked and setting.library_raised:
                    break  # An earlier exception only led to this one.
        return last

    def _matches(self, ranked: list[Candidate], limit: int) -> list[Match]:
        if not ranked or ranked[0].claim.owner:
            return []
        floor = SUCCESSOR if ranked[0].claim.is_removed else ranked[0].odds - RUNNER_UP
        best: dict[int, Candidate] = {}
        for candidate in ranked:
            if candidate.claim.entry is not None and candidate.odds >= floor and len(best) < limit:
                best.setdefault(candidate.claim.entry, candidate)
        return [self._match(row, candidate, _score(candidate, ranked)) for row, candidate in best.items()]

    def _match(self, row: int, candidate: Candidate, score: float) -> Match:
        entry, earlier = self.ranker.entry(row), candidate.claim.earlier
        values = []
        if candidate.template and candidate.message and candidate.kind != "fuzzy":
            expressions = placeholders(earlier[0]) if earlier else entry.expressions
            values = captured(candidate.template, expressions, candidate.message)
        return {
            "id": entry.id,
            "repo": self.repo,
            "slug": entry.slug,
            "code": entry.code,
            "errorClass": entry.error_class or None,
            "message": entry.message,
            "filePath": entry.path,
            "lineNumber": entry.line,
            "score": score,
            "matchType": candidate.kind,
            "values": values,
            "verdict": entry.verdict,
            "wording": _earlier_wording(candidate),
        }

    def _explanation(self, answer: Answer, setting: Setting | None) -> str:
        if removed := answer["removed"]:
            return self.explanations["removed"].replace("{}", removed["lastSeen"])
        if owner := answer["owner"]:
            return self.explanations["owner"].replace("{}", owner)
        return self.explanations["other version" if setting and setting.library_raised else "unknown"]


def _score(candidate: Candidate, ranked: list[Candidate]) -> float:
    """Templates that resemble an inexact paste about equally share the confidence."""
    best = ranked[0]
    rivals = {best.template: best.odds}
    if best.kind != "pattern":
        rivals |= {one.template: one.odds for one in reversed(ranked) if one.odds >= best.odds - RUNNER_UP}
    return round(
        exp(candidate.odds / SOFTNESS) / (1 + sum(exp(odds / SOFTNESS) for odds in rivals.values())), 3
    )


def _standing(ranked: list[Candidate]) -> tuple[bool, float]:
    return (not ranked[0].claim.owner and ranked[0].odds > SURE, ranked[0].odds) if ranked else (False, 0.0)


def _owner(ranked: list[Candidate], setting: Setting | None) -> str | None:
    return (setting.owner if setting else None) or (ranked[0].claim.owner if ranked else None)


def _earlier_wording(candidate: Candidate) -> EarlierWording | None:
    if not candidate.claim.earlier:
        return None
    message, first, last = candidate.claim.earlier
    return {"message": message, "firstSeen": first, "lastSeen": last}
