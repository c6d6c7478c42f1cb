"""The literal text that a regular expression asks for."""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

LiteralRuns = tuple[str, ...]  # Runs of literal text in order, with anything at all between them.

_GAP = "\0"
MAX_PATTERN_LENGTH = 4000  # Longer ones are generated data, not messages.
_MAX_ALTERNATIVES = 8  # `(a|b)(c|d)...` doubles with each group.


def literal_runs(pattern: str) -> tuple[LiteralRuns, ...]:
    """One for each of the first few ways through the alternatives; none if it is invalid."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        return ()
    try:
        with warnings.catch_warnings(action="ignore"):
            texts = _texts(_parser.parse(pattern))
    except (re.error, RecursionError, OverflowError, ValueError):
        return ()
    found = (tuple(filter(None, text.split(_GAP))) for text in texts)
    return tuple(dict.fromkeys(filter(None, found)))


def _texts(parsed: Any) -> list[str]:
    texts, run = [""], ""
    for operation, argument in parsed.data:
        if operation is _parser.LITERAL:
            run += chr(argument)
            continue
        if operation is _parser.SUBPATTERN:
            choices = _texts(argument[-1])
        elif operation is _parser.BRANCH:
            choices = [text for branch in argument[1] for text in _texts(branch)]
        else:
            choices = [_GAP]
        texts, run = (
            [text + run + choice for text in texts for choice in choices[:_MAX_ALTERNATIVES]][
                :_MAX_ALTERNATIVES
            ],
            "",
        )
    return [text + run for text in texts]
