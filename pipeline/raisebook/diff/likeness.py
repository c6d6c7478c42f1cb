"""How sure it is that a statement of the old version became a statement of the new one.

Every measure is symmetric, so swapping the versions mirrors the result.
"""

import re
from collections.abc import Hashable, Set
from typing import NamedTuple

from rapidfuzz.distance import Indel

from raisebook.diff.errors import VALUE, Error, Site

PAIRED = 1.0  # The least score at which two statements are one.
_MERGED = 1.25  # The least at which a statement that has a partner takes another.
_REWRITTEN = 0.55  # The least at which a common subject is enough, across functions.

MODULE = "<module>"
_WORD = re.compile(r"[^\W_]+")
_CODE_WORD = re.compile(r"\w+|[<>=!]=?|[-+*/%&|]")
_VARIABLE = re.compile(r"(?<![\w.'\"])(?!(?:and|or|not|is|in|for|if|else|None)\b)[^\W\d]\w*\b(?![(])")
_TABLE_KEY = re.compile(r"\w+ == ['\"]")
_LAYOUT = b" \t'\"(),"
FILLER = frozenset(
    re.findall(
        r"\w+", "a all an and are as be but can for got has have if in is isinstance it len must none not of"
    )
    + re.findall(r"\w+", "on only or please self should support supported that the this to use was will with")
)
_REACH = 8
_LONGEST = 2000  # Characters of a message that are compared: the cost is quadratic.


class Features(NamedTuple):
    """What is compared of an error at one statement. An anchor gives hashes in place of the text."""

    error_class: str | None
    message: str
    text: str  # The message's fixed text; empty if it has no message.
    words: list[str]
    guard: tuple[str, ...]  # The innermost guard's tokens.
    guard_shape: tuple[str, ...]  # The same, with `_` for each variable.
    in_table: bool  # An entry of a module's table, such as its removed names.
    context: set[str]  # The lines around the statement, without their layout.
    subject: set[str]  # The stems of the telling words in the message and the guard.


def features_of(error: Error, site: Site) -> Features:
    text = error.text
    guard = site.guards[-1][:_LONGEST] if site.guards else ""
    above, below = error.lines_around(site, _REACH)
    lines = "\n".join(above + below[1:]).encode().translate(None, _LAYOUT).split()
    about = f"{error.message[:_LONGEST] if text else ''} {guard}".lower()
    return Features(
        error.error_class,
        error.message,
        text,
        _WORD.findall(text[:_LONGEST].lower()),
        tuple(_CODE_WORD.findall(guard)),
        tuple(_CODE_WORD.findall(_VARIABLE.sub("_", guard))),
        site.function == MODULE and bool(_TABLE_KEY.match(guard)),
        {line.decode() for line in lines if len(line) > 7},
        {stem(word) for word in _WORD.findall(about) if word not in FILLER},
    )


def stem(word: str) -> str:
    """`dimension` and `dimensions` both give `dimen`."""
    return word.removesuffix("s")[:5]


class Occurrence:
    """An error at one of its statements."""

    def __init__(self, error: Error, site: Site, features: Features, function_lasts: bool) -> None:
        self.error = error
        self.site = site
        self.function_lasts = function_lasts  # The other version has it too.
        self.name = site.function.rpartition(".")[2]
        self.error_class, self.message, self.text, self.words = features[:4]
        self.guard, self.guard_shape, self.in_table, self.context, self.subject = features[4:]
        self.spelling = " ".join(self.words)

    def clues(self) -> set[Hashable]:
        """Only occurrences that share a clue are compared."""
        path, function = self.error.path, self.site.function
        return {
            ("function", path, function),
            ("text in file", path, self.text),
            ("text in function", function, self.text),
            ("guard in function", path, function, self.guard),
            ("all but the folder", path.rpartition("/")[2], function, self.text, self.guard),
            ("text", self.text),
            ("name", self.name),
            ("guard", self.guard),
            *zip(self.words, self.words[1:], self.words[2:], strict=False),
            *self.context,
        }


def likeness(old: Occurrence, new: Occurrence) -> float:
    """The sum of the evidence. No weak sign reaches PAIRED alone."""
    same_file = old.error.path == new.error.path
    same_function = same_file and old.site.function == new.site.function
    if (old.in_table or new.in_table) and not _same_entry(old, new):
        return 0.0
    context = _overlap(old.context, new.context)
    renamed = same_file and not old.function_lasts and not new.function_lasts
    place = max(_place(old, new), min(1.0, 1.4 * context + 0.15 * same_file + 0.15 * renamed))
    score = 0.55 * place + 0.5 * _guard(old, new) + _text(old, new)
    score += 0.4 * _same_branch(old, new)
    score += 0.25 * (not same_function and _subsumed(old, new))
    score -= 0.15 * (old.error_class != new.error_class)
    if not same_function and not (old.text and old.text == new.text):
        score -= 0.2 * (place < 0.2)
        if old.function_lasts and new.function_lasts:
            return score - 0.3
    if score < PAIRED:
        return _rewritten(old, new, score, place, context)
    tie_break = (old.message == new.message) + (old.site.guards == new.site.guards) + context
    return score + 0.01 * (tie_break + Indel.normalized_similarity(old.error.path, new.error.path))


def merged(alone: Occurrence, taken: Occurrence, score: float) -> bool:
    """Whether two are one, though `taken` has a better partner."""
    if _same_branch(alone, taken) or _subsumed(alone, taken):
        return True
    # A helper that came or went gathers checks. A like check in another function that stays is a copy.
    gathers = not taken.function_lasts and (alone.error.path == taken.error.path or alone.name == taken.name)
    return score >= _MERGED and (gathers or alone.site.function == taken.site.function)


def _rewritten(old: Occurrence, new: Occurrence, score: float, place: float, context: float) -> float:
    """A message written anew still names the same things, between the same lines. 0 unless that convinces."""
    if old.site.function == new.site.function and place > 0.5:
        fewest, enough = 2 if old.words and new.words else 1, 0.36
    elif score >= _REWRITTEN:
        fewest, enough = 4, 0.55 if place >= 0.25 else 0.7
    else:
        return 0.0
    evidence = _overlap(old.subject, new.subject) + context / 2
    return (
        PAIRED + 0.05 * evidence if evidence >= enough and len(old.subject & new.subject) >= fewest else 0.0
    )


def _same_entry(old: Occurrence, new: Occurrence) -> bool:
    """A table's entries read alike, so only its key identifies one."""
    if old.in_table and new.in_table:
        return old.guard == new.guard and (old.error.path == new.error.path or old.text == new.text)
    entry, other = (old, new) if old.in_table else (new, old)
    return entry.guard[-1] in other.text


def _same_branch(old: Occurrence, new: Occurrence) -> bool:
    return (old.error.path, old.site.function, old.guard) == (new.error.path, new.site.function, new.guard)


def _subsumed(old: Occurrence, new: Occurrence) -> bool:
    """Whether one template can print the other, as when a file's like checks are folded into a helper."""
    if old.error.path != new.error.path or min(len(old.words), len(new.words)) < 5:
        return False
    one, other = old.text.rstrip("\\. "), new.text.rstrip("\\. ")
    return _prints(one, other) or _prints(other, one)


def _prints(general: str, specific: str) -> bool:
    first, *pieces = general.split(VALUE)
    if not pieces or not specific.startswith(first):
        return general == specific
    at = len(first)
    for piece in pieces[:-1]:
        if (at := specific.find(piece, at)) < 0:
            return False
        at += len(piece)
    return specific.endswith(pieces[-1], at) and 3 * len(general) > 2 * len(specific)


def _text(old: Occurrence, new: Occurrence) -> float:
    if not old.words or not new.words:
        if old.text != new.text:
            return 0.0
        if not old.text:
            return 0.15 + 0.2 * (old.message == new.message)
        return 0.15 + 0.25 * Indel.normalized_similarity(old.message[:_LONGEST], new.message[:_LONGEST])
    shorter = min(len(old.words), len(new.words))
    common = Indel.similarity(old.words, new.words) / 2
    alike = common / (len(old.words) + len(new.words)) + common / shorter / 2  # An added sentence costs less.
    spelt = 2 * Indel.normalized_similarity(old.spelling, new.spelling) - 1
    telling = min(1.0, 0.5 + shorter / 12)  # Many unrelated errors say "Not implemented".
    return 1.1 * telling * max(alike, spelt) ** 2


def _guard(old: Occurrence, new: Occurrence) -> float:
    if old.guard == new.guard:
        return 1.0 if old.guard else 0.6
    similarity = Indel.normalized_similarity(old.guard, new.guard) ** 2
    renamed = len(old.guard) == len(new.guard) and old.guard_shape == new.guard_shape
    return max(0.5, similarity) if renamed else similarity


def _place(old: Occurrence, new: Occurrence) -> float:
    same_file = old.error.path == new.error.path
    if old.site.function == new.site.function and (same_file or old.name != MODULE):
        return 1.0 if same_file else 0.8
    if old.name == new.name and not old.name.startswith(("__", "<")):
        return 0.6 if same_file else 0.4
    return 0.25 if same_file else 0.0


def _overlap(old: Set[Hashable], new: Set[Hashable]) -> float:
    return 2 * len(old & new) / (len(old) + len(new) + 2)
