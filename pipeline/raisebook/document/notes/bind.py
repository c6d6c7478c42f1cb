"""Finding the record that a note documents, by running its `before`."""

from collections.abc import Iterator, Sequence

from raisebook.dataset.evidence import Evidence, Site
from raisebook.dataset.record import Record
from raisebook.diff.anchor import Anchor, anchor_for
from raisebook.diff.errors import error_of_record, site_of
from raisebook.document.examples.example import WARNINGS_RAISE, is_warning
from raisebook.document.examples.judge import shown_by, sites_reached
from raisebook.document.examples.run_cache import RunCache
from raisebook.document.notes.note import Note
from raisebook.runtime.outcome import printable

Line = tuple["Record", "Evidence"]


def anchor_of(line: Line, sites: Sequence[Site] | None = None) -> Anchor:
    return anchor_for(error_of_record(*line), [site_of(site) for site in sites or ()])


def anchors_by_running(
    notes: Sequence[Note], lines: Sequence[Line], runs: RunCache
) -> Iterator[Anchor | str]:
    """For each note, its error or else why it has none."""
    codes = [note.example["before"] or "" for note in notes]
    runs.make(codes, confined=False)
    quiet = {code for code in codes if runs.outcomes[code].raised is None}
    runs.make((WARNINGS_RAISE + code for code in quiet), confined=False)
    for note, code in zip(notes, codes, strict=True):
        outcome = runs.outcomes[WARNINGS_RAISE + code if code in quiet else code]
        hits = [
            ((record, evidence), sites_reached(shown.raised, evidence["sites"]))
            for record, evidence in lines
            if is_warning(evidence) == (code in quiet)
            and (shown := shown_by(outcome, record["messagePattern"], evidence["sites"]))
        ]
        if hits:
            yield anchor_of(*max(hits, key=lambda hit: _fit(hit[0], note.header.variants)))
        elif outcome.raised:
            yield f"no record has what `before` raised: {printable(str(outcome.raised))}"
        else:
            yield f"`before` {outcome.stopped or 'finished without an error'}"


def _fit(line: Line, variants: bool) -> tuple[bool, int]:
    """The most specific wording; but a note for every variant belongs to the statement that they share."""
    record, evidence = line
    shared = not any(site["passesOn"] for site in evidence["sites"])
    return variants and shared, len(record["messagePattern"])
