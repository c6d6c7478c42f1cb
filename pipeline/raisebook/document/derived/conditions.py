"""Guards in words."""

import ast
import re
import warnings
from functools import cache
from itertools import groupby
from typing import NamedTuple

_RELATIONS: dict[type[ast.cmpop], tuple[str, str | None]] = {
    ast.Eq: ("equals", "differs from"),
    ast.NotEq: ("differs from", "equals"),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.In: ("is in", "is not in"),
    ast.NotIn: ("is not in", "is in"),
    # Not their opposites: `a <= b` can be false for sets, and for NaN, without `a > b`.
    ast.Lt: ("is less than", "is not less than"),
    ast.LtE: ("is at most", None),
    ast.Gt: ("is greater than", "is not greater than"),
    ast.GtE: ("is at least", None),
}
_STATEMENT = re.compile(
    r"^(`[^`]*` (?:is|is not|is (?:not )?an instance of|is (?:not )?in|does not match|matches) )`[^`]*`$"
)
_KINDS = {"isinstance": "an instance of", "issubclass": "a subclass of", "issubdtype": "a subtype of"}


class Reading(NamedTuple):
    holds: str
    fails: str | None  # None for a loop or a handler, which cannot be negated.


def code(source: str) -> str:
    return "`" + " ".join(source.replace("`", "'").split()) + "`"


def listed(words: list[str], conjunction: str = "and") -> str:
    if len(words) <= 2:
        return f" {conjunction} ".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def is_loop(guard: str) -> bool:
    return guard.startswith(("for ", "async for ", "while "))


def all_of(guards: list[str]) -> str:
    """The guards as one clause, in which a `try` and its handler read as one event."""
    clauses = []
    attempt = "the `try` block"
    for guard in guards:
        if guard.startswith("try: ") and not guard.endswith("; else"):
            statement = guard.removeprefix("try: ").removeprefix("return ")
            attempt = code(statement) if not statement.endswith("...") else "the `try` block"
        elif guard.startswith("except"):
            caught = guard.removeprefix("except").partition(" as ")[0].strip("* ()")
            clauses.append(f"{attempt} raises {code(caught) if caught else 'an exception'}")
        else:
            clauses.append(read(guard).holds)
    return _joined(clauses, "and")


def any_broken(guards: list[str]) -> str | None:
    """What would keep the guards from all holding."""
    opposites = [opposite for guard in guards if (opposite := read(guard).fails)]
    return _joined(opposites, "or") if opposites else None


def _joined(clauses: list[str], conjunction: str) -> str:
    if len(clauses) < 2:
        return "".join(clauses)
    clauses = _folded(clauses, conjunction)
    is_compound = any(" and " in words or " or " in words for words in map(_outside_code, clauses))
    return f"; {conjunction} ".join(clauses) if is_compound else listed(clauses, conjunction)


def _folded(clauses: list[str], conjunction: str) -> list[str]:
    """Joins adjacent clauses about one subject: `x` is not `1` or `2`."""
    folded = []
    for start, group in groupby(
        clauses, key=lambda clause: match[1] if (match := _STATEMENT.match(clause)) else clause
    ):
        same = list(group)
        if start != same[0] and (" not " in _outside_code(start)) == (conjunction == "and"):
            same = [start + listed([clause.removeprefix(start) for clause in same], "or")]
        folded += same
    return folded


def _outside_code(clause: str) -> str:
    return "`".join(clause.split("`")[::2])


@cache
def read(guard: str) -> Reading:
    if is_loop(guard):
        return Reading(f"the loop {code(guard)} runs", None)
    if guard.startswith(("try: ", "except")):
        attempt = guard.removeprefix("try: ").removesuffix("; else")
        return Reading(f"{code(attempt)} raises nothing", None)
    if guard.startswith("match ") and "case " in guard:
        subject, _, pattern = guard.removeprefix("match ").partition("case ")
        name = code(subject.removesuffix("not ").removesuffix(": "))
        matches, misses = f"{name} matches {code(pattern)}", f"{name} does not match {code(pattern)}"
        return Reading(misses, matches) if subject.endswith(": not ") else Reading(matches, misses)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(guard, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Reading(f"{code(guard)} is true", f"{code(guard)} is false")
    reader = _Reader(guard.encode())
    return Reading(reader.words(tree, True), reader.words(tree, False))


class _Reader:
    def __init__(self, source: bytes) -> None:
        self.source = source

    def code(self, node: ast.expr) -> str:
        return code(self.source[node.col_offset : node.end_col_offset].decode())

    def words(self, node: ast.expr, truth: bool, nested: bool = False) -> str:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.words(operand, not truth, nested)
            case ast.BoolOp(operator, values) if not nested:
                conjunction = "and" if isinstance(operator, ast.And) == truth else "or"
                return _joined([self.words(value, truth, nested=True) for value in values], conjunction)
            case ast.Call(
                ast.Name("any" | "all" as name),
                [ast.GeneratorExp(test, [ast.comprehension(item, items, [])])],
            ):
                some = "some" if (name == "any") == truth else "each"
                each = f"{some} {self.code(item)} in {self.code(items)}"
                return f"{self.words(test, truth, nested=True)} for {each}"
            case ast.BinOp(left, ast.Mod(), right):
                return f"{self.code(left)} is {'not ' if truth else ''}a multiple of {self.code(right)}"
            case ast.Compare(
                ast.BinOp(op=ast.Mod()) as left, [ast.Eq() | ast.NotEq() as op], [ast.Constant(0)]
            ):
                return self.words(left, truth == isinstance(op, ast.NotEq))
            case ast.Compare(
                ast.Call(ast.Name("len")) | ast.Attribute(attr="ndim") as count,
                [ast.LtE() | ast.GtE() as op],
                [right],
            ) if not truth:
                relation = "greater" if isinstance(op, ast.LtE) else "less"
                return f"{self.code(count)} is {relation} than {self.code(right)}"
            case ast.Compare(left, [op], [right]) if phrase := _RELATIONS[type(op)][not truth]:
                if isinstance(right, ast.Constant):
                    phrase = {"equals": "is", "differs from": "is not"}.get(phrase, phrase)
                return f"{self.code(left)} {phrase} {self.code(right)}"
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [subject, kind]) if name in _KINDS:
                return f"{self.code(subject)} is {'' if truth else 'not '}{_KINDS[name]} {self.code(kind)}"
            case ast.Call(ast.Name("callable"), [subject]):
                return f"{self.code(subject)} is {'' if truth else 'not '}callable"
            case ast.Call(ast.Name("hasattr"), [subject, attribute]):
                return f"{self.code(subject)} has {'the' if truth else 'no'} attribute {self.code(attribute)}"
            case ast.Name() | ast.Attribute() | ast.Subscript() | ast.NamedExpr():
                return f"{self.code(node)} is {'truthy' if truth else 'falsy'}"
        return f"{self.code(node)} is {'true' if truth else 'false'}"
