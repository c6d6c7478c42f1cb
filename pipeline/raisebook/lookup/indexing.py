"""Makes the index of a dataset."""

import builtins
import marshal
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from msgspec import Struct

from raisebook.dataset.proof import Verdict
from raisebook.dataset.read import ERRORS, EVIDENCE, HISTORY, Dataset
from raisebook.lookup.index import Claim, Entry, Index
from raisebook.lookup.syntax import CLOSING_LINK
from raisebook.lookup.terms import opening, pairs, placeholders, squash, words
from raisebook.profiles.foreign_errors import ForeignErrors

OPENING = 40  # Characters.

_PATTERN_TOKEN = re.compile(r"\\(.)|\(\.[+*]\?\)", re.DOTALL)
_LABEL = re.compile(r"(.*= *)(?:![rsa])?(?::[^=]*)?")
_VALUE = "\ud800"  # No template has a lone surrogate.


class _Record(Struct, rename="camel", gc=False):
    id: str
    slug: str
    error_code: str | None
    error_class: str | None
    error_message: str
    message_pattern: str
    file_path: str
    line_number: int


class _RecordLine(Struct, gc=False):
    record: _Record


class _Site(Struct, rename="camel", gc=False):
    file_path: str
    line_number: int
    function: str


class _Value(Struct, gc=False):
    expression: str


class _Unread(Struct, gc=False):
    pass


class _Proof(Struct, gc=False):
    verdict: Verdict


class _Evidence(Struct, rename="camel", gc=False):
    id: str
    sites: list[_Site]
    tests: list[_Unread]
    public_apis: list[_Unread]
    values: list[_Value] = []
    proof: _Proof | None = None
    class_bases: list[str] = []

    @property
    def expressions(self) -> list[str]:
        return [value.expression for value in self.values]


class _Wording(Struct, rename="camel", gc=False):
    error_class: str | None
    error_message: str
    message_pattern: str
    first_seen: str
    last_seen: str


class _History(Struct, gc=False):
    id: str
    wordings: list[_Wording]


def build_index(dataset: Dataset, neighbours: ForeignErrors) -> Index:
    records = [line.record for line in dataset.lines(ERRORS, _RecordLine)]
    evidence = {row.id: row for row in dataset.lines(EVIDENCE, _Evidence)}
    ids = {record.id: row for row, record in enumerate(records)}
    with (dataset.folder / ERRORS).open("rb") as file:
        offsets = list(accumulate(map(len, file), initial=0))
    templates = [_literals(record.message_pattern, evidence[record.id].expressions) for record in records]
    entries = [
        _entry(record, evidence[record.id], literals, offset)
        for record, literals, offset in zip(records, templates, offsets, strict=False)
    ]

    claims: dict[tuple[str, ...], list[Claim]] = defaultdict(list)
    places: dict[str, list[int]] = defaultdict(list)
    own_classes: dict[str, list[int]] = defaultdict(list)
    for row, entry in enumerate(entries):
        claims[templates[row]].append(Claim(row, entry.error_class))
        for place in {f"{file} {function}" for file, function, _ in entry.sites}:
            places[place].append(row)
        if _is_distinctive(entry.error_class):
            own_classes[entry.error_class].append(row)
    for literals, claim in (*_earlier_claims(dataset, ids), *_foreign_claims(neighbours)):
        claims[literals].append(claim)

    for found in (*own_classes.values(), *places.values()):
        found.sort(key=lambda row: len(entries[row].message))
    claims = dict(sorted(claims.items(), key=lambda item: sum(map(len, item[0]))))
    numbers = {literals: row for row, literals in enumerate(claims)}
    postings, anchors = _postings(list(claims))
    return Index(
        wordings=[marshal.dumps((list(key), list(map(tuple, group)))) for key, group in claims.items()],
        entries=[marshal.dumps(tuple(entry)) for entry in entries],
        postings=_packed(postings),
        spread=_spread(postings, list(claims)),
        anchors=_packed(anchors),
        places=_packed(places),
        own_classes=_packed(own_classes),
        wording_of=array("I", [numbers[literals] for literals in templates]).tobytes(),
        ids=ids,
        folders={entry.path.removeprefix("src/").rpartition("/")[0] for entry in entries},
    )


def _literals(pattern: str, expressions: Sequence[str]) -> tuple[str, ...]:
    """The text around the values: one part more than there are values."""
    if pattern == "^$":
        return ("",)
    *literals, last = _PATTERN_TOKEN.sub(lambda token: token[1] or _VALUE, pattern).split(_VALUE)
    if len(expressions) == len(literals):
        for at, expression in enumerate(expressions):
            if label := _LABEL.fullmatch(expression):  # A pattern's value covers all that `{x=}` prints.
                literals[at] += label[1]
    return (*literals, CLOSING_LINK.sub("", last) if "://" in last else last)


def _bare(error_class: str | None) -> str:
    return (error_class or "").rpartition(".")[2]


def _is_distinctive(error_class: str) -> bool:
    return error_class[:1].isupper() and error_class != "Error" and not hasattr(builtins, error_class)


def _entry(record: _Record, evidence: _Evidence, literals: tuple[str, ...], offset: int) -> Entry:
    return Entry(
        id=record.id,
        slug=record.slug,
        code=record.error_code,
        error_class=_bare(record.error_class),
        message=record.error_message,
        path=record.file_path,
        line=record.line_number,
        expressions=[expression.removesuffix("=") for expression in evidence.expressions],
        bases=evidence.class_bases,
        sites=[
            (site.file_path.rpartition("/")[2], site.function.rpartition(".")[2], site.line_number)
            for site in evidence.sites
        ],
        has_text=any(map(str.isalpha, squash("".join(literals)))),
        tests=len(evidence.tests),
        public_apis=len(evidence.public_apis),
        verdict=evidence.proof.verdict if evidence.proof else None,
        offset=offset,
    )


def _earlier_claims(dataset: Dataset, ids: Mapping[str, int]) -> Iterator[tuple[tuple[str, ...], Claim]]:
    if not (dataset.folder / HISTORY).exists():
        return
    for error in dataset.lines(HISTORY, _History):
        for old in error.wordings:
            earlier = (old.error_message, old.first_seen, old.last_seen)
            literals = _literals(old.message_pattern, placeholders(old.error_message))
            yield literals, Claim(ids.get(error.id), _bare(old.error_class), earlier)


def _foreign_claims(neighbours: ForeignErrors) -> Iterator[tuple[tuple[str, ...], Claim]]:
    for owner, lines in neighbours.messages().items():
        for line in lines:
            error_class, _, template = line.partition(": ")
            yield tuple(template.split("{}")), Claim(None, error_class, owner=owner)


def _postings(templates: list[tuple[str, ...]]) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    postings: dict[str, list[int]] = defaultdict(list)
    certain_terms = []
    for row, literals in enumerate(templates):
        terms: list[str] = []
        certain: list[str] = []
        for number, literal in enumerate(literals):
            run = words(literal)
            terms += run + pairs(run)
            # A word that touches a value, as in "{n}D", is spelled differently in each message.
            start = int(number > 0 and literal[:1].isalnum())
            stop = len(run) - (number < len(literals) - 1 and literal[-1:].isalnum())
            certain += run[start:stop] + pairs(run[start:stop])
        for term in dict.fromkeys([*terms, opening(words(literals[0]))]):
            postings[term].append(row)
        certain_terms.append(certain or terms)
    anchors: dict[str, list[int]] = defaultdict(list)
    for row, terms in enumerate(certain_terms):
        if terms:
            anchors[min(terms, key=lambda term: len(postings[term]))].append(row)
    return postings, anchors


def _spread(postings: Mapping[str, list[int]], templates: list[tuple[str, ...]]) -> dict[str, int]:
    """A helper's text, repeated in the template of each caller, is no less telling for that."""
    openings = ["".join(literals)[:OPENING] for literals in templates]
    return {
        term: len({openings[row] for row in found}) for term, found in postings.items() if " " not in term
    }


def _packed(table: Mapping[str, list[int]]) -> dict[str, bytes]:
    return {key: array("I", found).tobytes() for key, found in table.items()}
