"""Finding the record that a note documents, by running its `before`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from raisebook.diff.anchor import Anchor, anchor_for
from raisebook.diff.errors import error_of_record, site_of
from raisebook.runtime.example import program
from raisebook.runtime.judge import is_warning, matches, sites_reached
from raisebook.runtime.outcome import printable

if TYPE_CHECKING:
    from raisebook.dataset.evidence import Evidence, Site
    from raisebook.dataset.record import Record
    from raisebook.document.notes.note import Note
    from raisebook.runtime.run_cache import Runs

Line = tuple["Record", "Evidence"]


def anchor_of(line: Line, sites: Sequence[Site] | None = None) -> Anchor:
    return anchor_for(error_of_record(*line), [site_of(site) for site in sites or ()])


def anchors_by_running(notes: Sequence[Note], lines: Sequence[Line], runs: Runs) -> Iterator[Anchor | str]:
    """For each note, its error or else why it has none."""
    codes = [note.example["before"] or "" for note in notes]
    runs.make(codes)
    quiet = {code for code in codes if runs.outcomes[code].raised is None}
    runs.make(program(code, of_warning=True) for code in quiet)
    for note, code in zip(notes, codes, strict=True):
        outcome = runs.outcomes[program(code, of_warning=code in quiet)]
        raised = outcome.raised
        if raised is None:
            yield f"`before` {outcome.stopped or 'finished without an error'}"
            continue
        hits = [
            (line, sites)
            for line in lines
            if (sites := sites_reached(raised, line[1]))
            and is_warning(line[1]) == (code in quiet)
            and matches(raised, line[0]["messagePattern"])
        ]
        if hits:
            yield anchor_of(*max(hits, key=lambda hit: _fit(hit[0], note.header.variants)))
        else:
            yield f"no record has what `before` raised: {printable(str(raised))}"


def _fit(line: Line, variants: bool) -> tuple[bool, int]:
    """The most specific wording; but a note for every variant belongs to the statement that they share."""
    record, evidence = line
    shared = not any(site["passesOn"] for site in evidence["sites"])
    return variants and shared, len(record["messagePattern"])
