"""Conditions by what they mean, whatever their layout, quotes and redundant brackets."""

from __future__ import annotations

import ast
import hashlib
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from textwrap import dedent
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from raisebook.dataset.evidence import Site

NAME = "$"  # Starts each token that is a bare name.
CALLEE = "@"  # Starts each token that is a bare name being called.

_CASE = re.compile(r": (not )?case ")


def conditions_key(sites: Iterable[Site]) -> str:
    """Equal for records raised under the same conditions, in any file, function, line or order."""
    return guards_key(site["guards"] for site in sites)


def guards_key(statements: Iterable[Iterable[str]]) -> str:
    """`conditions_key`, from each statement's guards. Stored answers and notes depend on its values."""
    conditions = {tuple(map(tokens, guards)) for guards in statements}
    return hashlib.sha256(repr(sorted(conditions)).encode()).hexdigest()[:16]


@lru_cache(maxsize=1 << 15)
def tokens(code: str) -> tuple[str, ...]:
    """The syntax tree of a guard, an expression or a definition, flattened. Python versions agree on it."""
    for marks, source in _readings(dedent(code).strip()):
        try:
            with warnings.catch_warnings(action="ignore"):  # Such as for `"\d"`.
                return (*marks, *(token for node in ast.parse(source).body for token in _flattened(node)))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ("".join(code.split()).replace("'", '"') or " ",)  # Newer syntax than this interpreter's.


def _readings(code: str) -> Iterator[tuple[list[str], str]]:
    """Whole statements that the code may be a part of, each with what making it whole left out."""
    if code.startswith(("for", "async for", "while")):
        yield [], f"{code}: pass"
    elif code.startswith("except"):
        yield [], f"try: pass\n{code}: pass"
    elif code.startswith("try:"):
        yield ["else"] * code.endswith("; else"), code.removesuffix("; else") + "\nfinally: pass"
    elif code.startswith("match") and (case := _CASE.search(code)):
        yield ["not"] * bool(case[1]), f"{code[: case.start()]}:\n case {code[case.end() :]}: pass"
    yield [], f"({code}\n)"
    yield [], code


def _flattened(node: object) -> Iterator[str]:
    match node:
        case ast.Name(name) | ast.arg(name):
            yield NAME + name
        case ast.Constant(value):
            yield ascii(value)
        case ast.Expr(value):
            yield from _flattened(value)
        case ast.Call(ast.Name(name), arguments, keywords):
            yield CALLEE + name
            yield from _flattened([*arguments, *keywords])
        case ast.BoolOp(operator):
            yield type(operator).__name__
            yield from _flattened(list(_operands(node, type(operator))))
        case ast.AST():
            yield type(node).__name__
            for field, value in ast.iter_fields(node):
                if field == "name" and value:  # Bound by `except ... as` or by a `case`.
                    yield NAME + value
                elif field not in ("ctx", "type_params"):
                    yield from _flattened(value)
        case list():
            yield "["
            for item in node:
                yield from _flattened(item)
            yield "]"
        case _:
            yield f".{node}"


def _operands(node: ast.expr, operator: type[ast.boolop]) -> Iterator[ast.expr]:
    """The brackets in `(a and b) and c` are redundant too."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, operator):
        for value in node.values:
            yield from _operands(value, operator)
    else:
        yield node
