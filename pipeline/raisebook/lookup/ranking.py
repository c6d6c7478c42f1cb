"""Ranks the candidates for one reported exception."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from raisebook.lookup.index import Index, TemplateOwner, rows
from raisebook.lookup.scoring import Features, TracebackContext, log_odds, owner_features, text_features
from raisebook.lookup.syntax import INSTALLED
from raisebook.lookup.terms import squash
from raisebook.lookup.text_match import Message, Template, TextMatch, match_text
from raisebook.lookup.tracebacks import PastedError, PastedFrame, find_errors
from raisebook.profiles.foreign_errors import ForeignErrors

if TYPE_CHECKING:
    from raisebook.lookup.answer import MatchType

TEXT_VETO = -8.0  # Text that fits this badly is another error, even from the same function and line.
CANDIDATES_PER_CLASS = 8  # A class of the library's own suggests its shortest messages.
CANDIDATES_PER_FRAME = 16  # Few functions have more `raise` statements.
SUGGESTING_FRAMES = 2  # The function that raises, and the caller that may have given it the text.
FRAME_ODDS = 3.0  # 20 to 1 for the right class from the right function, which beats a weak fuzzy match.
CLASS_ODDS = 1.0  # About 3 to 1: a class alone is the weakest match that is shown.
OPENING = 20  # Characters of a template: a few words, which still fit on the line of its `raise`.
DEEPEST_PACKAGE = 12  # Folders of a path that are tried, which bounds the work for a frame.
HEADLINE_LENGTH = 999  # Characters of a message that are searched for a class or another project's wording.


class Candidate(NamedTuple):
    odds: float  # Log-odds: over 0 is likelier than not.
    kind: MatchType
    owner: TemplateOwner
    template: Template | None = None
    message: Message | None = None
    features: tuple[Features, ...] = ()  # Of the text and of the owner, which `odds` is the sum for.


class Ranker:
    def __init__(self, index: Index, foreign: ForeignErrors) -> None:
        self.index = index
        self.foreign = foreign
        self.packages = {folder.partition("/")[0] for folder in index.folders} - {""}
        names = [rf"\b{re.escape(package)}\b" for package in sorted(self.packages)]
        self.mention = re.compile("|".join(filter(None, [*names, foreign.own_types])) or "$^", re.IGNORECASE)
        self.record = cache(index.record)
        self.template = cache(self._template)

    def readings(self, lines: list[str]) -> Iterator[list[tuple[PastedError, TracebackContext]]]:
        """The groups of `find_errors`, with the context of each error."""
        boilerplate = self.foreign.boilerplate
        frames_hidden = bool(boilerplate and re.search(boilerplate, "\n".join(lines)))
        for group in find_errors(lines, self.index.own_classes, boilerplate):
            yield [(error, self._context(error, frames_hidden)) for error in group]

    def _context(self, error: PastedError, frames_hidden: bool) -> TracebackContext:
        last = error.frames[-1] if error.frames else None
        ends_in_library = bool(last and self._in_library(last))
        raised_by = None
        if last and last.raises and not ends_in_library:
            if installed := INSTALLED.search(last.path):
                raised_by = installed[1]
            elif self.packages.isdisjoint(last.path.split("/")) and not self._at(last):
                raised_by = last.file
        package = error.module.partition(".")[0]
        return TracebackContext(
            error_class=error.error_class,
            is_own_class=error.error_class in self.index.own_classes,
            frames=error.frames,
            ends_in_library=ends_in_library,
            has_library_frame=frames_hidden or any(map(self._in_library, reversed(error.frames))),
            names_library=bool(self.mention.search(error.message)),
            raised_by=raised_by,
            worded_by=self._worded_by(error),
            class_from=None if package in {"", "builtins", *self.packages} else package,
        )

    def rank(self, error: PastedError, context: TracebackContext) -> list[Candidate]:
        """The candidates that are likelier than not, best first."""
        found = [candidate for candidate in self.by_text(error, context) if candidate.odds > 0]
        if not context.other_project:
            if all(candidate.kind == "fuzzy" for candidate in found):
                found += self._by_frame(error)
            found = found or list(self._by_class(error))
        return sorted(found, key=lambda candidate: -candidate.odds)

    def _template(self, row: int) -> tuple[Template, list[TemplateOwner]]:
        literals, owners = self.index.template(row)
        return Template(literals, self.index.weight), owners

    def _in_library(self, frame: PastedFrame) -> bool:
        if installed := INSTALLED.search(frame.path):
            return installed[1] in self.packages
        folders = frame.path.split("/")[-DEEPEST_PACKAGE:-1]
        tails = ("/".join(folders[start:]) for start in range(len(folders) - 1))
        # A user may have a folder "jax", but hardly "jax/_src", so two names must match.
        return any(tail in self.index.folders for tail in tails)

    def _at(self, frame: PastedFrame) -> memoryview:
        installed = INSTALLED.search(frame.path)
        if installed and installed[1] not in self.packages:
            return rows(b"")
        return rows(self.index.by_function.get(f"{frame.file} {frame.function}", b""))

    def _worded_by(self, error: PastedError) -> str | None:
        headline = f"{error.module}.{error.error_class}: {error.message[:HEADLINE_LENGTH]}".removeprefix(".")
        return next(
            (project for project, sign in self.foreign.owner_patterns.items() if re.search(sign, headline)),
            None,
        )

    def _templates_to_try(self, error: PastedError, message: Message) -> dict[int, bool]:
        """The templates to compare with a message, and for each whether only an exact fit counts."""
        suggested = [*rows(self.index.own_classes.get(error.error_class, b""))[:CANDIDATES_PER_CLASS]]
        for frame in error.frames[-SUGGESTING_FRAMES:]:
            suggested += self._at(frame)[:CANDIDATES_PER_FRAME]
        template_of = rows(self.index.template_of)
        return (
            dict.fromkeys(self.index.with_rarest_term_in(message.terms), True)
            | dict.fromkeys(self.index.candidates(message.terms), False)
            | dict.fromkeys(self.index.opening_with(message.words), False)
            | {template_of[row]: False for row in suggested}
        )

    def _text_matches(self, error: PastedError, message: Message) -> list[tuple[Features, TextMatch, int]]:
        fits = [
            (found, row)
            for row, exact_only in self._templates_to_try(error, message).items()
            if (found := match_text(self.template(row)[0], message, exact_only))
        ]
        # A removed error must not hide the record that took its place.
        rivals = [
            found for found, row in fits if not all(owner.is_removed for owner in self.template(row)[1])
        ]
        most_specific = max((found.size for found in rivals if not found.late), default=0)
        sure_opening = max((found.sure_opening for found in rivals), default=0.0)
        # A cut-off message that starts one template is not a rewording of another.
        cut_opening = max([sure_opening, *(found.opening for found in rivals if found.kind == "partial")])
        to_beat = {"pattern": sure_opening, "partial": sure_opening, "fuzzy": cut_opening}
        # "index 5 is out of bounds" fits "index {} is out of bounds" exactly, which rules out
        # "index is out of bounds", though it has all of those words too.
        exactly = max((found.explained for found in rivals if found.verbatim and not found.late), default=0.0)
        return [
            (text_features(found, most_specific, to_beat[found.kind]), found, row)
            for found, row in fits
            if not found.whole or found.explained > exactly
        ]

    def by_text(self, error: PastedError, context: TracebackContext) -> Iterator[Candidate]:
        if not error.message:
            return
        message = Message(error.message, self.index.weight)
        for features, found, row in self._text_matches(error, message):
            odds = log_odds(features)
            template, owners = self.template(row)
            for owner in owners if odds > TEXT_VETO else ():
                record = None if owner.record is None else self.record(owner.record)
                more = owner_features(found, owner, record, context)
                yield Candidate(odds + log_odds(more), found.kind, owner, template, message, (features, more))

    def _by_frame(self, error: PastedError) -> Iterator[Candidate]:
        """For an error with no text of its own, or a traceback that stops before the message."""
        if not error.frames:
            return
        frame = error.frames[-1]
        if frame.source and not frame.raises:
            return
        statement = frame.source.replace("assert", "AssertionError")
        for row in self._at(frame):
            record = self.record(row)
            distance = min(abs(line - frame.line) for file, _, line in record.sites if file == frame.file)
            if error.error_class:
                has_values = "{" in record.message
                fits = record.error_class == error.error_class and not record.has_text
                if not fits or has_values != bool(error.message):
                    continue
            elif not record.error_class or record.error_class not in statement:
                continue
            source = squash(frame.source)
            echoed = any(squash(text) in source for text in (*record.expressions, record.message[:OPENING]))
            odds = FRAME_ODDS * bool(error.error_class) + echoed + 1 / (1 + distance)
            yield Candidate(odds, "frame", TemplateOwner(row, record.error_class))

    def _by_class(self, error: PastedError) -> Iterator[Candidate]:
        """A class of the library's own is enough if most of its messages open alike."""
        names = (
            [error.error_class] if error.error_class else re.findall(r"\w+", error.message[:HEADLINE_LENGTH])
        )
        for name in dict.fromkeys(names):
            found = rows(self.index.own_classes.get(name, b""))
            if found and (error.error_class or name.endswith(("Error", "Warning"))):
                openings = [self.record(row).message[:OPENING] for row in found]
                ((commonest, count),) = Counter(openings).most_common(1)
                if count > len(found) / 2:
                    yield Candidate(
                        CLASS_ODDS, "class", TemplateOwner(found[openings.index(commonest)], name)
                    )
