"""Source as a model needs it: one statement a line, one space a level, no docstrings."""

from __future__ import annotations

import re
from typing import NamedTuple

from raisebook.extract.syntax import STRING_OR_COMMENT

_OPAQUE = re.compile(STRING_OR_COMMENT, re.DOTALL)
_ROUND = str.maketrans("[]{}", "()()")
_DOCSTRING = ('"""', "'''", 'r"""', "r'''")
_SLACK = re.compile(r"(?<=[(\[{])\x00|,?\x00(?=[)\]}])")


class Statement(NamedTuple):
    line: int
    end_line: int
    depth: int
    text: str


def statements(lines: list[str], first_line: int = 1) -> list[Statement]:
    """A comment on a line of its own counts as one."""
    masked = _OPAQUE.sub(_mask, "\n".join(lines)).translate(_ROUND).split("\n")
    found: list[Statement] = []
    indents: list[int] = []
    start = brackets = 0
    for index, bare in enumerate(masked):
        brackets += bare.count("(") - bare.count(")")
        if (brackets > 0 or bare.endswith("\\")) and index + 1 < len(masked):
            continue
        opening = lines[start]
        text = opening.lstrip()
        if text and not text.startswith(_DOCSTRING):
            indent = len(opening) - len(text)
            text = (
                text.rstrip()
                if index == start
                else _joined(lines[start : index + 1], masked[start : index + 1])
            )
            while indents and indents[-1] >= indent:
                indents.pop()
            found.append(Statement(first_line + start, first_line + index, len(indents), text))
            indents.append(indent)
        start, brackets = index + 1, 0
    return found


def compact(code: str, longest_line: int) -> list[str]:
    return [" " * each.depth + clipped(each.text, longest_line) for each in statements(code.split("\n"))]


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest].rstrip() + " ..."


def _mask(found: re.Match[str]) -> str:
    """Of a string, only the line breaks are kept, as continuations; of a comment, the length."""
    return "#" * len(found[0]) if found[0][0] == "#" else "\\\n" * found[0].count("\n") + "s"


def _joined(lines: list[str], masked: list[str]) -> str:
    code = [
        line[: len(line) - bare.count("#")].strip(" \t\\") for line, bare in zip(lines, masked, strict=True)
    ]
    return _SLACK.sub("", "\x00".join(filter(None, code))).replace("\x00", " ")
