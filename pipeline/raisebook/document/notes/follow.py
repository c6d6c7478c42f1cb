"""Knowing an error again after it has moved or been reworded, with no history to consult."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from raisebook.dataset.conditions import conditions_key
from raisebook.document.notes.note import Anchor

if TYPE_CHECKING:
    from raisebook.dataset.evidence import Site

Key = TypeVar("Key")

_KEY_WORDS = 6
_LINK = re.compile(r"https?://\S+")  # Unrelated errors point to the same pages.
_WORD = re.compile(r"[a-z_][a-z0-9_]{2,}")


class Error(NamedTuple):
    id: str
    path: str
    pattern: str
    sites: list[Site]


class Lost(Enum):
    GONE = "is gone"
    CHANGED = "is raised under a different condition"
    AMBIGUOUS = "now resembles several errors"


def anchor_for(error: Error, sites: Iterable[Site]) -> Anchor:
    longest = sorted(_words(error), key=lambda word: (-len(word), word))[:_KEY_WORDS]
    return Anchor(
        id=error.id,
        file=error.path,
        function=_function(error),
        message=_message(error),
        words=" ".join(sorted(longest)),
        conditions=tuple(sorted(_conditions(sites))),
    )


class Follower:
    """The errors of one version."""

    def __init__(self, errors: Sequence[Error]) -> None:
        self._errors = errors
        self._by_id = {error.id: error for error in errors}
        self._by_place = _index(errors, lambda error: map(_place, error.sites))

    def follow(self, anchor: Anchor) -> list[Error] | Lost:
        """Gives several errors if the statement now has several wordings that are as close."""
        same = self._by_id.get(anchor.id)
        candidates = [same] if same else self._successors(anchor)
        if not candidates:
            return Lost.GONE
        unchanged = [error for error in candidates if _holds(anchor, error)]
        if not unchanged:
            return Lost.CHANGED
        best = max(_likeness(anchor, error) for error in unchanged)
        closest = [error for error in unchanged if _likeness(anchor, error) == best]
        return closest if len({_place(error.sites[0]) for error in closest}) == 1 else Lost.AMBIGUOUS

    def variants(self, error: Error) -> list[Error]:
        """Every error that comes from one of this one's statements, whoever wrote its text."""
        own = [site for site in error.sites if not site["passesOn"]]
        return [other for site in own for other in self._by_place[_place(site)]]

    def _successors(self, anchor: Anchor) -> list[Error]:
        """A new wording in the error's own function outranks its old wording in another."""
        twins = self._same_message(anchor)
        if any(_function(twin) == anchor.function for twin in twins):
            return twins
        reworded = self._reworded(anchor)
        in_place = [error for error in reworded if all(_likeness(anchor, error)) and _holds(anchor, error)]
        return in_place or twins or reworded

    def _same_message(self, anchor: Anchor) -> list[Error]:
        # A short message recurs in unrelated code, so elsewhere it needs its function's name too.
        distinctive = len(anchor.words.split()) == _KEY_WORDS
        return [
            error
            for error in self._by_message[anchor.message]
            if distinctive or error.path == anchor.file or _function(error) == anchor.function
        ]

    def _reworded(self, anchor: Anchor) -> list[Error]:
        candidates = []
        for error in [*self._by_file[anchor.file], *self._by_function[anchor.function]]:
            in_place = error.path == anchor.file and _function(error) == anchor.function
            share = _share(anchor, error)
            guarded = any(site["guards"] for site in error.sites)
            if (in_place and share >= 0.5) or (
                (in_place or share >= 0.5) and (guarded or share >= 0.8) and _holds(anchor, error)
            ):
                candidates.append(error)
        # The closest wording is the error itself, even if a neighbour now has its old condition.
        closest = max((_share(anchor, error) for error in candidates), default=0)
        return [error for error in candidates if _share(anchor, error) == closest]

    @cached_property
    def _by_message(self) -> dict[str, list[Error]]:
        return _index(self._errors, lambda error: [_message(error)])

    @cached_property
    def _by_file(self) -> dict[str, list[Error]]:
        return _index(self._errors, lambda error: [error.path])

    @cached_property
    def _by_function(self) -> dict[str, list[Error]]:
        return _index(self._errors, lambda error: [_function(error)])


def _index(errors: Sequence[Error], keys: Callable[[Error], Iterable[Key]]) -> dict[Key, list[Error]]:
    index = defaultdict(list)
    for error in errors:
        for key in keys(error):
            index[key].append(error)
    return index


def _holds(anchor: Anchor, error: Error) -> bool:
    return _conditions(error.sites).issuperset(anchor.conditions)


def _likeness(anchor: Anchor, error: Error) -> tuple[bool, bool]:
    return _function(error) == anchor.function, error.path == anchor.file


def _share(anchor: Anchor, error: Error) -> float:
    words = anchor.words.split()
    return len(_words(error).intersection(words)) / max(len(words), 1)


def _place(site: Site) -> tuple[str, int]:
    return site["filePath"], site["lineNumber"]


def _conditions(sites: Iterable[Site]) -> set[str]:
    return {conditions_key([site]) for site in sites}


def _function(error: Error) -> str:
    return error.sites[0]["function"]


def _message(error: Error) -> str:
    return hashlib.sha256(error.pattern.encode()).hexdigest()[:16]


def _words(error: Error) -> set[str]:
    return set(_WORD.findall(_LINK.sub("", error.pattern.lower())))
