"""Tells a renamed variable from a changed condition or message."""

import builtins
import re
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import chain

from raisebook.dataset.conditions import NAME, tokens
from raisebook.diff.errors import Error, Site

Code = tuple[str, ...]
_Conditions = dict[tuple[str, ...], Site]

_NOT_CODE = re.compile(r'""".*?"""|"[^"\n]*"|\'[^\'\n]*\'|#[^\n]*', re.DOTALL)
_VARIABLE = re.compile(r"(?<![\w.])[^\W\d]\w*(?![\w=])")  # Neither an attribute nor a keyword argument.
_PLACEHOLDER = re.compile(
    r"(?P<expression>.*?)(?P<echo>=\s*)?(!(?P<conversion>[rsa]))?(:(?P<spec>[^]){}'\":]*)({[^{}]*}\w?)*)?",
    re.DOTALL,
)
_WORD = re.compile(r"\b[^\W\d]\w*\b(?!['\"])")
_TYPES = {name for name, value in vars(builtins).items() if isinstance(value, type)}
_LINES_ABOVE = 40  # All that a record can quote.


def same_conditions(old: Error, old_sites: Sequence[Site], new: Error, new_sites: Sequence[Site]) -> bool:
    before, after = {site.guards: site for site in old_sites}, {site.guards: site for site in new_sites}
    return before.keys() == after.keys() or (
        _all_found(old, before, new, after) and _all_found(new, after, old, before)
    )


def same_message(old: Error, new: Error) -> bool:
    """Whether both print the same, as far as the source shows."""
    if old.message == new.message:
        return True
    if old.text != new.text:
        return False
    (before, old_formats), (after, new_formats) = _placeholders(old), _placeholders(new)
    old_names, new_names = _names(before), _names(after)
    return old_formats == new_formats and all(
        _renames(one, other, old_names, new_names) or _hoists(one, new_names) or _hoists(other, old_names)
        for one, other in zip(before, after, strict=False)
    )


def _all_found(error: Error, wanted: _Conditions, other: Error, among: _Conditions) -> bool:
    candidates = list(among.values())
    return all(
        # The statement in the same position is nearly always the one.
        any(_same_condition(error, site, other, one) for one in chain(candidates[at : at + 1], candidates))
        for at, (guards, site) in enumerate(wanted.items())
        if guards not in among
    )


def _same_condition(old: Error, old_site: Site, new: Error, new_site: Site) -> bool:
    # Parsing is slow, and most changed conditions differ even in their number of words.
    if list(map(_word_count, old_site.guards)) != list(map(_word_count, new_site.guards)):
        return False
    before, after = (tuple(chain.from_iterable(map(tokens, site.guards))) for site in (old_site, new_site))
    return before == after or _renames(
        before,
        after,
        _names([before]) | _names_above(old, old_site),
        _names([after]) | _names_above(new, new_site),
    )


@lru_cache(maxsize=1 << 15)
def _word_count(guard: str) -> int:
    return len(_WORD.findall(_NOT_CODE.sub("'", guard)))


def _renames(old: Code, new: Code, old_names: Set[str], new_names: Set[str]) -> bool:
    """A renamed variable has one new name throughout, which is fresh, and its old name is gone."""
    if len(old) != len(new):
        return False
    swaps = {(one, other) for one, other in zip(old, new, strict=True) if one != other}
    return len(swaps) == len(dict(swaps)) == len({other for _, other in swaps}) and all(
        _is_variable(one) and _is_variable(other) and one not in new_names and other not in old_names
        for one, other in swaps
    )


def _hoists(value: Code, other_names: Set[str]) -> bool:
    """Whether a placeholder is a new variable, as when `{x.shape}` becomes `{shape}`."""
    return len(value) == 1 and value[0].startswith(NAME) and value[0] not in other_names


def _is_variable(token: str) -> bool:
    """Not a type or a constant: `int` to `str`, or `LOW` to `HIGH`, is no rename."""
    name = token.removeprefix(NAME)
    return token.startswith(NAME) and name not in _TYPES and (len(name) == 1 or name == name.lower())


def _names(codes: Iterable[Code]) -> set[str]:
    return {token for code in codes for token in code if token.startswith(NAME)}


def _names_above(error: Error, site: Site) -> set[str]:
    above = _NOT_CODE.sub("", "\n".join(error.lines_around(site, _LINES_ABOVE)[0]))
    own = above.rpartition(f"def {site.function.rpartition('.')[2]}")[2]
    return {NAME + name for name in _VARIABLE.findall(own)}


def _placeholders(error: Error) -> tuple[list[Code], list[tuple[str, str | None]]]:
    """Each placeholder's expression, then its conversion and format: `{a!r:>{w}}` has `r` and `>`."""
    parts = [found for value in error.values if (found := _PLACEHOLDER.fullmatch(value))]
    formats = [(part["conversion"] or ("r" if part["echo"] else "s"), part["spec"]) for part in parts]
    return [tokens(part["expression"]) for part in parts], formats
