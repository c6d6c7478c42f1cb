"""The searchable form of a dataset. Rows stay packed until a lookup needs them, so it opens at once."""

from __future__ import annotations

import marshal
from collections.abc import Iterable
from math import log, sqrt
from typing import TYPE_CHECKING, NamedTuple

from raisebook.lookup.terms import opening, words

if TYPE_CHECKING:
    from raisebook.dataset.proof import Verdict

# These four bound the work for one message, whatever the dataset's size. Rare terms are read first.
POSTINGS_READ = 400
CANDIDATES = 12  # Over twice the matches shown by default, as votes are only a rough order.
SAME_OPENING = 8  # More candidates, for a cut-off message whose few words are all common.
LEAST_SHARE = 0.25  # A template with less of the best one's votes shares only a stray word.

REFERENCE_SIZE = 5000  # About JAX's size, so that the ranking weights suit a small library too.
COMMON_WEIGHT = 0.25  # The most for a word of any error message, even if this library seldom uses it.
COMMON = frozenset(
    words(
        "a an and are as at be been but by can cannot could do does error expected for found from given got "
        "has have if in instead invalid is it may must no not of on one only or please provided received "
        "required requires should supported t than that the this to type unexpected unknown unsupported use "
        "value was were when which with you argument"
    )
)


class IndexedRecord(NamedTuple):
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
    has_note: bool
    verdict: Verdict | None
    lowered: bool
    written_for: str | None
    offset: int  # Of its line in errors.jsonl.


class TemplateOwner(NamedTuple):
    """An error that a template belongs to: a record, a removed error, or another project's error."""

    record: int | None  # Its row in `Index.records`.
    error_class: str
    earlier: tuple[str, str, str] | None = None  # The template, and the first and last version with it.
    project: str | None = None  # Set for another project's error, as in "NumPy".

    @property
    def is_removed(self) -> bool:
        return self.record is None and not self.project


class Index(NamedTuple):
    templates: list[bytes]  # Each distinct template, shortest first: its literal parts, and its owners.
    records: list[bytes]
    postings: dict[str, bytes]  # A word or a pair of words, to the templates that have it.
    template_counts: dict[str, int]  # For each word, how many differently opening templates have it.
    by_rarest_term: dict[str, bytes]  # Like `postings`, but each template is listed only once.
    by_function: dict[str, bytes]  # "file function", to records, shortest message first.
    own_classes: dict[str, bytes]  # A class that Python lacks, to records, likewise.
    template_of: bytes  # For each record, the row of its template.
    ids: dict[str, int]
    folders: set[str]

    def record(self, row: int) -> IndexedRecord:
        return IndexedRecord(*marshal.loads(self.records[row]))

    def template(self, row: int) -> tuple[list[str], list[TemplateOwner]]:
        literals, owners = marshal.loads(self.templates[row])
        return literals, [TemplateOwner(*owner) for owner in owners]

    def weight(self, word: str) -> float:
        """Inverse document frequency: 1 for a word of one template, about 0.1 for the commonest."""
        size = max(len(self.templates), REFERENCE_SIZE)
        rarity = 1 - log(self.template_counts.get(word, 1)) / log(size)
        return min(rarity, COMMON_WEIGHT) if word in COMMON else rarity

    def candidates(self, terms: Iterable[str]) -> list[int]:
        """The templates that share the most rare terms with a message."""
        known = [term for term in terms if term in self.postings]
        votes: dict[int, float] = {}
        budget = POSTINGS_READ
        for packed in sorted(map(self.postings.__getitem__, known), key=len):
            found = rows(packed)
            if (budget := budget - len(found)) < 0:
                break
            vote = 1 / sqrt(len(found))
            for row in found:
                votes[row] = votes.get(row, 0) + vote
        least = LEAST_SHARE * max(votes.values(), default=0)
        leaders = [row for row, total in votes.items() if total >= least]
        return sorted(leaders, key=votes.__getitem__, reverse=True)[:CANDIDATES]

    def opening_with(self, run: list[str]) -> memoryview:
        return rows(self.postings.get(opening(run), b"") if len(run) > 1 else b"")[:SAME_OPENING]

    def with_rarest_term_in(self, terms: Iterable[str]) -> list[int]:
        """Finds every template that a message may fit exactly, even one of common words alone."""
        return [
            row for term in terms if term in self.by_rarest_term for row in rows(self.by_rarest_term[term])
        ]


def rows(packed: bytes) -> memoryview:
    return memoryview(packed).cast("I")
