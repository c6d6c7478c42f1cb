"""Follows each error through a run of versions."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from raisebook.diff.errors import Error
from raisebook.diff.pairing import pair

if TYPE_CHECKING:
    from raisebook.dataset.history import History, Wording


class Form(Struct, frozen=True, gc=False, array_like=True):
    """An error as it was for a while: one id with one class."""

    id: str
    error_class: str | None
    message: str
    pattern: str
    path: str
    function: str


class Step(Struct, array_like=True):
    """From one version to the next. An id whose class changed ends, begins and is linked to itself."""

    ended: list[Form]
    begun: list[str]
    links: list[tuple[str, str]]  # Old id, new id.
    forked: list[Form]  # Forms that go on, though one of their statements became another error.


class _Span(NamedTuple):
    first: int
    last: int


_Past = dict[Form, _Span]


def step_between(old: list[Error], new: list[Error]) -> Step:
    before, after = ({(error.id, error.error_class) for error in side} for side in (old, new))
    links = [
        found
        for found in (pair(old, new) if old else ())
        if found.old.id != found.new.id or found.old.error_class != found.new.error_class
    ]
    return Step(
        ended=[form_of(error) for error in old if (error.id, error.error_class) not in after],
        begun=[error.id for error in new if (error.id, error.error_class) not in before],
        links=sorted((found.old.id, found.new.id) for found in links),
        forked=[form_of(found.old) for found in links if (found.old.id, found.old.error_class) in after],
    )


def follow(labels: list[str], steps: list[Step]) -> list[History]:
    """The history of the last version, by id. `steps[n]` leads to `labels[n]`."""
    since: dict[str, int] = {}  # When each present form appeared.
    pasts: dict[str, _Past] = {}
    removed: dict[str, _Past] = {}
    for now, step in enumerate(steps):
        left = {
            form.id: _merged(pasts.get(form.id, {}), {form: _Span(since[form.id], now - 1)})
            for form in step.ended + step.forked
        }
        linked = {old for old, _ in step.links}
        for form in step.ended:
            del since[form.id]
            pasts.pop(form.id, None)
            if form.id not in linked:
                removed[form.id] = left[form.id]
        since.update(dict.fromkeys(step.begun, now))
        inherited = defaultdict(list)
        for old, new in step.links:
            inherited[new].append(left[old])
        for back in removed.keys() & step.begun:
            inherited[back].append(removed.pop(back))
        for new, earlier in inherited.items():
            pasts[new] = _merged(pasts.get(new, {}), *earlier)
    lines = [_present(key, first, pasts.get(key), labels) for key, first in since.items()]
    lines += [_removed(key, past, labels) for key, past in removed.items()]
    return sorted(lines, key=lambda line: line["id"])


def _merged(*pasts: _Past) -> _Past:
    merged = dict(pasts[0])
    for past in pasts[1:]:
        for form, span in past.items():
            known = merged.get(form, span)
            merged[form] = _Span(min(known.first, span.first), max(known.last, span.last))
    return merged


def _present(key: str, since: int, past: _Past | None, labels: list[str]) -> History:
    first = min(since, min(past.values()).first) if past else since
    wordings = _wordings(past, labels) if past else []
    return {
        "id": key,
        "removed": False,
        "firstSeen": labels[first],
        "lastSeen": labels[-1],
        "currentSince": labels[since],
        "wordings": wordings,
    }


def _removed(key: str, past: _Past, labels: list[str]) -> History:
    return {
        "id": key,
        "removed": True,
        "firstSeen": labels[min(past.values()).first],
        "lastSeen": labels[max(span.last for span in past.values())],
        "currentSince": None,
        "wordings": _wordings(past, labels),
    }


def _wordings(past: _Past, labels: list[str]) -> list[Wording]:
    ordered = sorted(past.items(), key=lambda item: (item[1].last, item[1].first, item[0].id))
    return [wording_of(form, labels[span.first], labels[span.last]) for form, span in ordered]


def wording_of(form: Form, first_seen: str, last_seen: str) -> Wording:
    return {
        "id": form.id,
        "errorClass": form.error_class,
        "errorMessage": form.message,
        "messagePattern": form.pattern,
        "filePath": form.path,
        "function": form.function,
        "firstSeen": first_seen,
        "lastSeen": last_seen,
    }


def form_of(error: Error) -> Form:
    return Form(
        error.id, error.error_class, error.message, error.pattern, error.path, error.sites[0].function
    )
