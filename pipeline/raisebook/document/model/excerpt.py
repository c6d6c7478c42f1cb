"""The part of a file that explains some of its errors, with each shared line given once."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from raisebook.document.model.statements import Statement, clipped, statements
from raisebook.evidence.library import Module
from raisebook.extract.facts import Function

LONGEST_LINE = 160
LONGEST_HEADER = 320
FARTHEST_LINES = 400
NEAR_CHARACTERS = 260  # Of the statements just before, whatever they say.
ORIGIN_CHARACTERS = 400  # Of the statements that give the condition and the message their values.
NEXT_CHARACTERS = 120  # Of the statements after, which show what the check protects.
MOST_BRANCHES = 8

_WORD = re.compile(r"(?<![\w.])(?:self\.)?[^\W\d]\w*")
_ASSIGNED = re.compile(r"([\w\s.,*()\[\]]+?)(?::[^=]+)?\s[-+*|&]?=\s|(?:if|elif|while) .*?(\w+) :=")
_CONTINUES = re.compile(r"(?:elif|else|except|finally|case)\b")
_SENTENCES = re.compile(r'(?:f?"[^" ]*+ [^"]{20,}+" ?)(?:f?"[^"]*+" ?)*')
_RAISE = re.compile(r"(?:^|(?<=: ))raise\b.*")


class Mark(NamedTuple):
    label: str
    line: int
    function: str
    uses: str  # The code whose names the reader must be able to trace.


def excerpt(module: Module, marks: list[Mark]) -> str:
    shown: dict[int, tuple[Statement, int]] = {}  # By line, with the line of the statement before it.
    labels: dict[int, list[str]] = {}
    for mark in marks:
        body = _body(module, *_span(module, mark))
        position = bisect_right(body, mark.line, key=lambda each: each.line) - 1
        if position >= 0:
            labels.setdefault(body[position].line, []).append(mark.label)
            for index in _relevant(body, position, mark.uses):
                shown[body[index].line] = (body[index], body[index - 1].line if index else 0)
    functions = (module.outline.functions.get(mark.function) for mark in marks)
    headers = {each.line: _header(each) for each in functions if each}
    lines = []
    for line, (statement, previous) in sorted(shown.items()):
        text = headers.get(line, statement.text) if statement.depth == 0 else statement.text
        if previous and previous not in shown:
            lines.append(" " * statement.depth + "...")
        lines.append(" " * statement.depth + _marked(text, labels.get(line)))
    return "\n".join(lines)


def _marked(text: str, labels: list[str] | None) -> str:
    """The message is listed under its label, and other errors' messages would only mislead."""
    names = ", ".join(dict.fromkeys(labels or ()))
    if not text.startswith("#") and (raising := _RAISE.search(text)):
        return f"{clipped(text[: raising.start()], LONGEST_LINE)}raise {names or '...'}"
    if names:
        return f"{clipped(_SENTENCES.sub(repr('...'), text), LONGEST_LINE)}  # {names}"
    return clipped(text, LONGEST_HEADER if text.startswith("def ") else LONGEST_LINE)


def _header(function: Function) -> str:
    """Annotations say what the arguments are, and defaults are among the public signatures."""
    stars = {"*": "*", "**": "**"}
    words = (
        stars.get(each.kind, "") + each.name + (f": {each.annotation}" if each.annotation else "")
        for each in function.parameters
    )
    return f"def {function.name}({', '.join(words)}):"


def _span(module: Module, mark: Mark) -> tuple[int, int]:
    function = module.outline.functions.get(mark.function)
    if function and function.line <= mark.line <= function.end_line:
        # In steps, so that the errors of one huge function neither read it all nor each read their own part.
        steps = max(0, (mark.line - function.line) // FARTHEST_LINES - 1)
        start = function.line + steps * FARTHEST_LINES
        return start, min(function.end_line, start + 2 * FARTHEST_LINES + 20)
    earliest = max(mark.line - 30, 1)
    tops = (line for line in range(mark.line, earliest - 1, -1) if module.lines[line - 1][:1].isalpha())
    start = next((line for line in tops if not _CONTINUES.match(module.lines[line - 1])), mark.line)
    return start, mark.line + 10


@lru_cache(maxsize=64)
def _body(module: Module, start: int, end: int) -> list[Statement]:
    return statements(module.lines[start - 1 : end], start)


def _relevant(body: list[Statement], position: int, uses: str) -> set[int]:
    kept = {position, *_enclosing(body, position)}
    names = set(_WORD.findall(uses)) - {"self"}
    near, origins = NEAR_CHARACTERS, ORIGIN_CHARACTERS
    for index in range(position - 1, 0, -1):
        if index in kept:
            continue
        text = body[index].text
        cost = 10 if text.startswith("raise") else min(len(text), LONGEST_LINE)
        near -= cost
        assigned = _ASSIGNED.match(text) if "=" in text else None
        if assigned and cost <= origins and not names.isdisjoint(_WORD.findall(assigned[1] or assigned[2])):
            origins -= cost
            names.update(_WORD.findall(text))
        elif near < 0:
            continue
        kept.update((index, *_enclosing(body, index)))
    room = NEXT_CHARACTERS
    for index in range(position + 1, len(body)):
        room -= len(body[index].text)
        if room < 0 or body[index].depth == 0:
            break
        if not body[index].text.endswith(":"):  # A header is no use without its block.
            kept.update((index, *_enclosing(body, index)))
    return kept


def _enclosing(body: list[Statement], position: int) -> Iterator[int]:
    """The headers around a statement, with their earlier branches and what a `try` guards."""
    depth, chained, branches = body[position].depth, bool(_CONTINUES.match(body[position].text)), 0
    for index in range(position - 1, -1, -1):
        statement = body[index]
        if statement.depth > depth or (statement.depth == depth and not chained) or statement.text[0] == "#":
            continue
        if statement.depth < depth or branches < MOST_BRANCHES:
            branches = branches + 1 if statement.depth == depth else 0
            depth, chained = statement.depth, bool(_CONTINUES.match(statement.text))
            yield index
            if statement.text == "try:" and branches:
                yield index + 1
        if depth == 0 and not chained:
            return
