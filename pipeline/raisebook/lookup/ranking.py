"""Ranks the candidates for one reported exception."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from raisebook.lookup.fit import Fit, Message, Template, fit
from raisebook.lookup.index import Claim, Index, rows
from raisebook.lookup.reports import Frame, Report
from raisebook.lookup.scoring import Clues, Setting, claim_clues, log_odds, text_clues
from raisebook.lookup.syntax import INSTALLED
from raisebook.lookup.terms import squash
from raisebook.profiles.foreign_errors import ForeignErrors

if TYPE_CHECKING:
    from raisebook.lookup.answer import MatchType

REACH = 8.0  # The most that class and frames are taken to add to the log-odds of a text.
OF_CLASS = 8  # Candidates suggested by a class of the library's own.
OF_FUNCTION = 16  # And by each of the last frames.
FRAME_ODDS = 3.0
CLASS_ODDS = 1.0
OPENING = 20  # Characters of a template.


class Candidate(NamedTuple):
    odds: float  # Log-odds: over 0 is likelier than not.
    kind: MatchType
    claim: Claim
    template: Template | None = None
    message: Message | None = None


class Ranker:
    def __init__(self, index: Index, neighbours: ForeignErrors) -> None:
        self.index = index
        self.neighbours = neighbours
        self.packages = {folder.partition("/")[0] for folder in index.folders} - {""}
        names = [rf"\b{re.escape(package)}\b" for package in sorted(self.packages)]
        self.mention = re.compile("|".join(filter(None, [*names, neighbours.marks])) or "$^", re.IGNORECASE)
        self.entry = cache(index.entry)
        self.wording = cache(self._wording)

    def setting(self, report: Report, frames_hidden: bool) -> Setting:
        last = report.frames[-1] if report.frames else None
        ends_in_library = bool(last and self._in_library(last))
        raised_by = None
        if last and last.raises and not ends_in_library:
            if installed := INSTALLED.search(last.path):
                raised_by = installed[1]
            elif self.packages.isdisjoint(last.path.split("/")) and not self._at(last):
                raised_by = last.file
        package = report.module.partition(".")[0]
        return Setting(
            error_class=report.error_class,
            is_own_class=report.error_class in self.index.own_classes,
            frames=report.frames,
            ends_in_library=ends_in_library,
            has_library_frame=frames_hidden or any(map(self._in_library, reversed(report.frames))),
            names_library=bool(self.mention.search(report.message)),
            raised_by=raised_by,
            signed_by=self._signed_by(report),
            class_from=None if package in {"", "builtins", *self.packages} else package,
        )

    def rank(self, report: Report, setting: Setting) -> list[Candidate]:
        """The candidates that are likelier than not, best first."""
        found = [candidate for candidate in self._by_text(report, setting) if candidate.odds > 0]
        if not setting.owner:
            if all(candidate.kind == "fuzzy" for candidate in found):
                found += self._by_frame(report)
            found = found or list(self._by_class(report))
        return sorted(found, key=lambda candidate: -candidate.odds)

    def _wording(self, row: int) -> tuple[Template, list[Claim]]:
        literals, claims = self.index.wording(row)
        return Template(literals, self.index.weight), claims

    def _in_library(self, frame: Frame) -> bool:
        if installed := INSTALLED.search(frame.path):
            return installed[1] in self.packages
        folders = frame.path.split("/")[-12:-1]
        tails = ("/".join(folders[start:]) for start in range(len(folders) - 1))
        # A user's own folder may share the package's name, but hardly a subpackage's too.
        return any(tail in self.index.folders for tail in tails)

    def _at(self, frame: Frame) -> memoryview:
        installed = INSTALLED.search(frame.path)
        if installed and installed[1] not in self.packages:
            return rows(b"")
        return rows(self.index.places.get(f"{frame.file} {frame.function}", b""))

    def _signed_by(self, report: Report) -> str | None:
        headline = f"{report.module}.{report.error_class}: {report.message[:999]}".removeprefix(".")
        return next(
            (owner for owner, sign in self.neighbours.signs.items() if re.search(sign, headline)), None
        )

    def _wordings(self, report: Report, message: Message) -> dict[int, bool]:
        """The wordings to compare with a message, and for each whether only an exact fit counts."""
        suggested = [*rows(self.index.own_classes.get(report.error_class, b""))[:OF_CLASS]]
        for frame in report.frames[-2:]:
            suggested += self._at(frame)[:OF_FUNCTION]
        wording_of = rows(self.index.wording_of)
        return (
            dict.fromkeys(self.index.anchored(message.terms), True)
            | dict.fromkeys(self.index.candidates(message.terms), False)
            | dict.fromkeys(self.index.opening_with(message.words), False)
            | {wording_of[row]: False for row in suggested}
        )

    def _fits(self, report: Report, message: Message) -> list[tuple[Clues, Fit, int]]:
        fits = [
            (found, row)
            for row, exact_only in self._wordings(report, message).items()
            if (found := fit(self.wording(row)[0], message, exact_only))
        ]
        # A removed error must not hide the record that took its place.
        rivals = [found for found, row in fits if not all(claim.is_removed for claim in self.wording(row)[1])]
        most_specific = max((found.size for found in rivals if not found.late), default=0)
        sure_opening = max((found.sure_opening for found in rivals), default=0.0)
        # A template that the message is the start of outdoes those that it only resembles.
        cut_opening = max([sure_opening, *(found.opening for found in rivals if found.kind == "partial")])
        to_beat = {"pattern": sure_opening, "partial": sure_opening, "fuzzy": cut_opening}
        # Having all of a template's words means little beside an exact fit that explains as much.
        exactly = max((found.explained for found in rivals if found.verbatim and not found.late), default=0.0)
        return [
            (text_clues(found, most_specific, to_beat[found.kind]), found, row)
            for found, row in fits
            if not found.whole or found.explained > exactly
        ]

    def _by_text(self, report: Report, setting: Setting) -> Iterator[Candidate]:
        if not report.message:
            return
        message = Message(report.message, self.index.weight)
        for clues, found, row in self._fits(report, message):
            odds = log_odds(clues)
            template, claims = self.wording(row)
            for claim in claims if odds > -REACH else ():
                entry = None if claim.entry is None else self.entry(claim.entry)
                total = odds + log_odds(claim_clues(found, claim, entry, setting))
                yield Candidate(total, found.kind, claim, template, message)

    def _by_frame(self, report: Report) -> Iterator[Candidate]:
        """For an error with no text of its own, or a traceback that stops before the message."""
        if not report.frames:
            return
        frame = report.frames[-1]
        if frame.source and not frame.raises:
            return
        statement = frame.source.replace("assert", "AssertionError")
        for row in self._at(frame):
            entry = self.entry(row)
            distance = min(abs(line - frame.line) for file, _, line in entry.sites if file == frame.file)
            if report.error_class:
                has_values = "{" in entry.message
                fits = entry.error_class == report.error_class and not entry.has_text
                if not fits or has_values != bool(report.message):
                    continue
            elif not entry.error_class or entry.error_class not in statement:
                continue
            source = squash(frame.source)
            echoed = any(squash(text) in source for text in (*entry.expressions, entry.message[:OPENING]))
            odds = FRAME_ODDS * bool(report.error_class) + echoed + 1 / (1 + distance)
            yield Candidate(odds, "frame", Claim(row, entry.error_class))

    def _by_class(self, report: Report) -> Iterator[Candidate]:
        """A class of the library's own needs no other clue if most of its messages open alike."""
        names = [report.error_class] if report.error_class else re.findall(r"\w+", report.message[:999])
        for name in dict.fromkeys(names):
            found = rows(self.index.own_classes.get(name, b""))
            if found and (report.error_class or name.endswith(("Error", "Warning"))):
                openings = [self.entry(row).message[:OPENING] for row in found]
                ((commonest, count),) = Counter(openings).most_common(1)
                if count > len(found) / 2:
                    yield Candidate(CLASS_ODDS, "class", Claim(found[openings.index(commonest)], name))
