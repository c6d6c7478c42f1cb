"""Which note documents which record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.document.notes.folder import read_folder
from raisebook.document.notes.follow import Error, Follower, Lost
from raisebook.document.notes.note import Note
from raisebook.errors import RaisebookError

if TYPE_CHECKING:
    from raisebook.evidence.finding import Finding
    from raisebook.profiles import Profile


class _Claim(IntEnum):
    VARIANT = 1
    FOLLOWED = 2
    NAMED = 3


@dataclass(frozen=True, slots=True)
class Matched:
    by_id: dict[str, Note] = field(default_factory=dict)
    chief: dict[Path, str] = field(default_factory=dict)  # The record that each note is most about.
    problems: list[str] = field(default_factory=list)


def match_notes(findings: Sequence[Finding], profile: Profile, folders: Sequence[Path] = ()) -> Matched:
    """A later folder outranks an earlier one, and every folder outranks the profile's."""
    matched = Matched()
    shelves = [read_folder(folder) for folder in (profile.notes, *folders) if folder is not None]
    if not any(shelves):
        return matched
    follower = Follower([Error(f.id, f.path, f.pattern, f.evidence["sites"]) for f in findings])
    for notes in shelves:
        held: dict[str, tuple[_Claim, Note]] = {}
        claims = [(*claim, note) for note in notes for claim in _claims(note, follower, matched.problems)]
        for claim, record, note in sorted(claims, key=lambda each: -each[0]):
            matched.chief.setdefault(note.path, record)
            rank, holder = held.setdefault(record, (claim, note))
            if holder is note or claim is _Claim.VARIANT:
                continue
            if claim is rank is _Claim.NAMED:
                raise RaisebookError(f"{holder.path} and {note.path} both document {record}; keep one")
            matched.problems.append(
                f"{note.path.name}: not applied, as {holder.path.name} documents {record}"
            )
        matched.by_id.update({record: note for record, (_, note) in held.items()})
    return matched


def _claims(note: Note, follower: Follower, problems: list[str]) -> Iterator[tuple[_Claim, str]]:
    if not note.header.errors:
        problems.append(f"{note.path.name}: not applied, as it names no error; bind it with `raisebook note`")
    for anchor in note.header.errors:
        errors = follower.follow(anchor)
        if isinstance(errors, Lost):
            place = f"{anchor.id} ({anchor.function} in {anchor.file})"
            problems.append(f"{note.path.name}: not applied, as error {place} {errors.value}")
            continue
        for error in errors:
            yield _Claim.NAMED if error.id == anchor.id else _Claim.FOLLOWED, error.id
            if note.header.variants:
                yield from ((_Claim.VARIANT, variant.id) for variant in follower.variants(error))
