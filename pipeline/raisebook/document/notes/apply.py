"""Putting notes and stored verdicts into the entries."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.document.checks import Checker
from raisebook.document.notes.match import match_notes
from raisebook.runtime.judge import Subject, judge, model_subject, publishable
from raisebook.store.runs import stored_runs

if TYPE_CHECKING:
    from raisebook.document.entry import Entry
    from raisebook.document.notes.note import Note
    from raisebook.evidence.library import Library
    from raisebook.profiles import Profile
    from raisebook.store.database import Store


def apply_notes(
    entries: list[Entry],
    library: Library,
    profile: Profile,
    store: Store,
    release: str | None,
    folders: Sequence[Path] = (),
) -> list[str]:
    """Changes the entries in place, and gives a line for each note that was not applied whole."""
    matched = match_notes([entry.finding for entry in entries], profile, folders)
    findings = {entry.finding.id: entry.finding for entry in entries}
    problems, sound = list(matched.problems), set()
    checker = Checker(library, profile)
    for path, note in {note.path: note for note in matched.by_id.values()}.items():
        if rejected := checker.check(note.prose, findings[matched.chief[path]]):
            faults = "; ".join(f"{each['field']}: {each['reason']}" for each in rejected)
            problems.append(f"{path.name}: not applied, as it fails a check ({faults})")
        else:
            sound.add(path)
    notes = {record: note for record, note in matched.by_id.items() if note.path in sound}
    subjects = [(e, s) for e in entries if (s := _documented(e, notes.get(e.finding.id)))]
    runs = stored_runs(store, profile.repo, release)
    proofs = judge([subject for _, subject in subjects], runs.get, release)
    for (entry, subject), proof in zip(subjects, proofs, strict=True):
        entry.proof = publishable(subject, proof)
    return problems


def _documented(entry: Entry, note: Note | None) -> Subject | None:
    """Gives the entry its note's text, and gives back whatever example it then has."""
    finding = entry.finding
    if note is None:
        return model_subject(finding.pattern, finding.evidence, entry.prose, entry.authorship)
    entry.prose, entry.written_at = note.prose.copy(), None
    entry.authorship = {"provenance": "note", "author": note.header.author, "rejected": []}
    return Subject(finding.pattern, finding.evidence, entry.prose, entry.authorship, note.example)
