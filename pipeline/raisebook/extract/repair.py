"""Parsing a file so that a syntax error loses as little as it can."""

import ast
import re
import warnings
from collections.abc import Iterator

from tree_sitter import Node

from raisebook.extract.facts import Flaw
from raisebook.extract.syntax import line_of, parse

MAX_REPAIRS = 8
# Valid Python that the grammar lacks, each with a stand-in that means the same to us.
_GRAMMAR_GAPS = (
    (re.compile(r"(?m)^([ \t]*)lazy (?=import |from )"), r"\1"),
    (re.compile(r"(?<=[\w\])])\[\*(?=[(\[])"), "[ "),
    (re.compile(r"(?m)^([ \t]*(?:async def|def|class|type) \w+)\[[^\n]*?=[^\n]*?\](?= ?[(:=])"), r"\1"),
    (re.compile(r"(\{[\w.]+:)=(?=[<>^])"), r"\1 "),
)
_DEFINITION = re.compile(r"(?:async )?def \w+|class \w+")


def parse_leniently(source: str) -> tuple[Node, list[Flaw]]:
    root = parse(source.encode())
    if not root.has_error:
        return root, []
    for gap, stand_in in _GRAMMAR_GAPS:
        source = gap.sub(stand_in, source)
    root = parse(source.encode())
    flaws: list[Flaw] = []
    lines = source.split("\n")
    # Python names the faulty line, where tree-sitter may give up on all that follows it.
    while root.has_error and len(flaws) < MAX_REPAIRS and (flaw := _syntax_error("\n".join(lines))):
        mended = _without(lines, flaw.line - 1)
        candidate = parse("\n".join(mended).encode())
        if _error_bytes(candidate) >= _error_bytes(root):
            break
        root, lines = candidate, mended
        flaws.append(flaw)
    unmended = sorted({line_of(node) for node in _errors(root)})[:MAX_REPAIRS]
    return root, flaws + [Flaw(line, "syntax error") for line in unmended]


def _syntax_error(source: str) -> Flaw | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        return Flaw(min(error.lineno or 1, source.count("\n") + 1), "syntax error")
    except (ValueError, MemoryError):
        pass
    return None


def _without(lines: list[str], index: int) -> list[str]:
    """The lines with one replaced by a harmless statement that keeps the blocks around it."""
    code = lines[index].lstrip()
    indent = lines[index].removesuffix(code)
    following = next((line for line in lines[index + 1 :] if line.strip()), "")
    if named := _DEFINITION.match(code):
        stand_in = f"{named[0]}():"
    else:
        stand_in = "with _:" if len(following) - len(following.lstrip()) > len(indent) else "pass"
    return [*lines[:index], indent + stand_in, *lines[index + 1 :]]


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        broken = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += broken
        if not broken and node.has_error:
            yield node


def _error_bytes(root: Node) -> int:
    return sum(1 + node.end_byte - node.start_byte for node in _errors(root))
