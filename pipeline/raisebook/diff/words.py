"""Word-level differences between two texts."""

import re
from typing import Literal

from rapidfuzz.distance import Indel

Part = tuple[Literal["same", "old", "new"], str]

_TOKEN = re.compile(r"\{[^{}]*\}|\w+|\s+|[<>=!]=|.")


def word_diff(old: str, new: str) -> list[Part]:
    """The `same` and `old` parts spell `old`; the `same` and `new` parts spell `new`."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    parts: list[Part] = []
    old_at = new_at = 0
    for old_start, new_start, size in Indel.editops(before, after).as_matching_blocks():
        same = "".join(before[old_start : old_start + size])
        at_an_end = (old_start, new_start) == (0, 0) or old_start + size == len(before)
        if same.isspace() and not at_an_end:  # A shared space would cut a changed phrase into pieces.
            continue
        parts += [
            ("old", "".join(before[old_at:old_start])),
            ("new", "".join(after[new_at:new_start])),
            ("same", same),
        ]
        old_at, new_at = old_start + size, new_start + size
    return [part for part in parts if part[1]]
