"""The searchable form of a dataset. Rows stay packed until a lookup needs them, so it opens at once."""

from __future__ import annotations

import marshal
from collections.abc import Iterable
from math import log
from typing import TYPE_CHECKING, NamedTuple

from raisebook.lookup.terms import opening, words

if TYPE_CHECKING:
    from raisebook.dataset.proof import Verdict

VOTES = 400  # Postings read for one message, rarest terms first, whatever the dataset's size.
CANDIDATES = 12
SAME_OPENING = 8
LEAST_SHARE = 0.25  # Of the leader's votes.
REFERENCE_SIZE = 5000  # A word is not rare merely because the library is small.
COMMON_WEIGHT = 0.25
COMMON = frozenset(
    words(
        "a an and are as at be been but by can cannot could do does error expected for found from given got "
        "has have if in instead invalid is it may must no not of on one only or please provided received "
        "required requires should supported t than that the this to type unexpected unknown unsupported use "
        "value was were when which with you argument"
    )
)


class Entry(NamedTuple):
    """What ranking and an answer need of a record."""

    id: str
    slug: str
    code: str | None
    error_class: str
    message: str
    path: str
    line: int
    expressions: list[str]
    bases: list[str]
    sites: list[tuple[str, str, int]]  # File and function, without folders and class, and line.
    has_text: bool
    tests: int
    public_apis: int
    verdict: Verdict | None
    offset: int  # Of its line in errors.jsonl.


class Claim(NamedTuple):
    """One error that has, or had, a wording."""

    entry: int | None  # None for a removed error, or another project's.
    error_class: str
    earlier: tuple[str, str, str] | None = None  # The template, and the first and last version with it.
    owner: str | None = None

    @property
    def is_removed(self) -> bool:
        return self.entry is None and not self.owner


class Index(NamedTuple):
    wordings: list[bytes]  # Each distinct template, shortest first: its literal parts, and its claims.
    entries: list[bytes]
    postings: dict[str, bytes]  # A word or a pair of words, to the wordings that have it.
    spread: dict[str, int]  # For each word, how many differently opening templates have it.
    anchors: dict[str, bytes]  # The same, with each wording under its rarest term alone.
    places: dict[str, bytes]  # "file function", to entries, shortest message first.
    own_classes: dict[str, bytes]  # A class that Python lacks, to entries, likewise.
    wording_of: bytes  # For each entry.
    ids: dict[str, int]
    folders: set[str]

    def entry(self, row: int) -> Entry:
        return Entry(*marshal.loads(self.entries[row]))

    def wording(self, row: int) -> tuple[list[str], list[Claim]]:
        literals, claims = marshal.loads(self.wordings[row])
        return literals, [Claim(*claim) for claim in claims]

    def weight(self, word: str) -> float:
        """How much a word tells, from about 0.1 to 1."""
        size = max(len(self.wordings), REFERENCE_SIZE)
        rarity = 1 - log(self.spread.get(word, 1)) / log(size)
        return min(rarity, COMMON_WEIGHT) if word in COMMON else rarity

    def candidates(self, terms: Iterable[str]) -> list[int]:
        """The wordings that share the most rare terms with a message."""
        known = [term for term in terms if term in self.postings]
        votes: dict[int, float] = {}
        budget = VOTES
        for packed in sorted(map(self.postings.__getitem__, known), key=len):
            found = rows(packed)
            if (budget := budget - len(found)) < 0:
                break
            vote = len(found) ** -0.5
            for row in found:
                votes[row] = votes.get(row, 0) + vote
        least = LEAST_SHARE * max(votes.values(), default=0)
        leaders = [row for row, total in votes.items() if total >= least]
        return sorted(leaders, key=votes.__getitem__, reverse=True)[:CANDIDATES]

    def opening_with(self, run: list[str]) -> memoryview:
        return rows(self.postings.get(opening(run), b"") if len(run) > 1 else b"")[:SAME_OPENING]

    def anchored(self, terms: Iterable[str]) -> list[int]:
        """The wordings that a message may fit exactly, however common their words."""
        return [row for term in terms if term in self.anchors for row in rows(self.anchors[term])]


def rows(packed: bytes) -> memoryview:
    return memoryview(packed).cast("I")
