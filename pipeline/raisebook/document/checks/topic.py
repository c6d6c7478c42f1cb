"""Whether a text is about this error, about its neighbour, or about nothing in particular."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from raisebook.document.checks.fault import Fault

if TYPE_CHECKING:
    from raisebook.evidence.finding import Finding

STEM = 5

_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_COMMON_WORDS = """
a about all also an and any are as at be because been but by call can cannot code could did do does each error
exception expected fail fails for from function got has have if in instead into invalid is isinstance it its
len may must no none not occurs of on only or please raise raised received self should so than that the their
then there these this to try use used using value valid was were when where which while will with you your
"""
_COMMON = frozenset(word[:STEM].removesuffix("s") for word in _COMMON_WORDS.split())


def stems(text: str) -> frozenset[str]:
    return frozenset().union(*map(_word_stems, text.split()))


@lru_cache(maxsize=1 << 16)
def _word_stems(word: str) -> frozenset[str]:
    return frozenset(part[:STEM].lower().removesuffix("s") for part in _WORD.findall(word)) - _COMMON


class _Words(NamedTuple):
    message: frozenset[str]
    facts: frozenset[str]  # Also those of its function, its condition and the nearest public call.


class Topics:
    def __init__(self) -> None:
        self._words: dict[str, _Words] = {}

    def off_topic(self, text: str, finding: Finding, neighbours: Sequence[Finding]) -> Fault | None:
        """For the explanation and the trigger together. A text may mention a neighbour, but not instead."""
        said, own = stems(text), self._of(finding)
        if len(own.facts) > 2 and not said & own.facts and len(said & stems(finding.source)) < 2:
            return Fault("filler", "the text says nothing that is particular to this error")
        for neighbour in neighbours:
            if _prefers(said, self._of(neighbour), own):
                return Fault("neighbour", f"the text is about another error, {neighbour.message[:80]!r}")
        return None

    def _of(self, finding: Finding) -> _Words:
        if finding.id not in self._words:
            site = finding.evidence["sites"][0]
            apis = [api["name"] for api in finding.evidence["publicApis"][:1]]
            facts = " ".join([finding.message, site["function"], *site["trigger"], *apis])
            self._words[finding.id] = _Words(stems(finding.pattern), stems(facts))
        return self._words[finding.id]


def _prefers(said: frozenset[str], other: _Words, own: _Words) -> bool:
    """Counts only the words that tell the two errors apart."""
    theirs, ours = other.facts - own.facts, own.facts - other.facts
    for_them, for_us = len(said & theirs), len(said & ours)
    if not ours or for_them <= 3 * for_us:
        return False
    if for_them >= max(2, len(theirs) / 3) and for_them / len(theirs) > 2 * for_us / len(ours):
        return True
    # Messages such as "same rank" and "same dtype" differ in one word.
    their_message, our_message = other.message - own.facts, own.message - other.facts
    return not for_us and bool(our_message and their_message) and their_message <= said
