"""Deciding a branch's condition from what is known of the values that it tests."""

import ast
from collections.abc import Callable, Iterable
from functools import cache

from raisebook.evidence.messages.wording import DISTINCTIVE
from raisebook.extract import expressions as x

Values = Callable[[str], list[x.Expr]]  # All that a dotted name can hold; empty if that is not known.
_NOT_STR = frozenset({"dict", "list", "tuple", "set", "int", "Exception"})


def holds(condition: str, values: Values) -> bool | None:
    """None if only the running program can tell."""
    return _decided(_parsed(condition), values)


@cache
def _parsed(condition: str) -> ast.expr | None:
    try:
        return ast.parse(condition, mode="eval").body
    except (SyntaxError, ValueError, RecursionError):  # Such as the header of a `for` or an `except`.
        return None


def _decided(test: ast.expr | None, values: Values) -> bool | None:
    def of(node: ast.expr, verdict: Callable[[x.Expr], bool | None]) -> bool | None:
        return _agreed(map(verdict, values(ast.unparse(node))))

    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _negated(_decided(operand, values))
        case ast.BoolOp(operator, operands):
            verdicts = [_decided(operand, values) for operand in operands]
            decisive = isinstance(operator, ast.Or)
            return decisive if decisive in verdicts else _agreed(verdicts)
        case ast.Name() | ast.Attribute():
            return of(test, _is_true)
        case ast.Compare(left, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
            return _negated(of(left, _is_none), isinstance(operator, ast.IsNot))
        case ast.Compare(ast.Call(ast.Name("len"), [sized]), [comparison], [ast.Constant(int(size))]):
            return of(sized, lambda value: _compared(_length(value), comparison, size))
        case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]):
            needles = [left.value] if isinstance(left, ast.Constant) else values(ast.unparse(left))
            found = _agreed(of(right, lambda text, n=n: _contains(text, n)) for n in needles)  # type: ignore[misc]
            return _negated(found, isinstance(operator, ast.NotIn))
        case ast.Call(ast.Name("isinstance"), [_, ast.Name("bytes")]):
            return False  # A record describes a message that is text.
        case ast.Call(ast.Name("isinstance"), [value, ast.Name(cls)]) if cls == "str" or cls in _NOT_STR:
            return of(value, lambda one: cls == "str" if _literal(one) is not None else None)
    return None


def _agreed(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return found.pop() if len(found) == 1 else None


def _negated(verdict: bool | None, negate: bool = True) -> bool | None:
    return None if verdict is None else verdict != negate


def _literal(value: x.Expr) -> str | None:
    """The literal text in a value that is certainly a string."""
    if isinstance(value, x.Format):
        return _literal(value.template)
    if isinstance(value, x.Concat):
        return "".join(filter(None, map(_literal, value.parts))) or None
    return value if isinstance(value, str) else None


def _length(value: x.Expr) -> int | None:
    if not isinstance(value, x.Items):
        return None
    is_open = any(isinstance(item, x.Slot) and item.source.startswith("*") for item in value.items)
    return None if is_open else len(value.items)


def _is_true(value: x.Expr) -> bool | None:
    known = _literal(value) if _length(value) is None else _length(value)
    return False if value == x.NONE else None if known is None else bool(known)


def _is_none(value: x.Expr) -> bool | None:
    return True if value == x.NONE else None if _is_true(value) is None else False


def _compared(length: int | None, operator: ast.cmpop, size: int) -> bool | None:
    if length is None:
        return None
    outcomes = {ast.Eq: length == size, ast.NotEq: length != size, ast.Gt: length > size}
    outcomes |= {ast.GtE: length >= size, ast.Lt: length < size, ast.LtE: length <= size}
    return outcomes.get(type(operator))


def _contains(text: x.Expr, needle: object) -> bool | None:
    """`URL not in message` stops a class adding its link twice. A message's values are taken to lack it."""
    literal = _literal(text)
    if literal is None or not isinstance(needle, str):
        return None
    return needle in literal or (False if isinstance(text, str) or len(needle) >= DISTINCTIVE else None)
