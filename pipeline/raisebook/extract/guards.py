"""The conditions under which a statement runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from raisebook.extract.bindings import assignments
from raisebook.extract.scopes import Scope
from raisebook.extract.syntax import (
    COMPOUND,
    block_of,
    clauses,
    field,
    names_in,
    one_line,
    operands,
    text,
    unbracketed,
)

MAX_GUARDS = 24  # The nearest are kept.
_EXITS = frozenset({"return_statement", "continue_statement", "break_statement"})
_JUMP = re.compile(rb"\b(?:continue|break)\b")
_OPPOSITES = {"==": "!=", "!=": "==", "is": "is not", "is not": "is", "in": "not in", "not in": "in"}
_TIGHT = frozenset({"identifier", "attribute", "call", "subscript", "true", "false"})


class Guarded(NamedTuple):
    statement: Node
    guards: list[str]
    trigger: list[str]


class Branch(NamedTuple):
    clause: Node
    passed: list[str]  # Earlier branches that were not taken.
    own: list[str]


def guarded(scope: Scope, statements: list[Node]) -> Iterator[Guarded]:
    """Each of these statements of the scope, which come in source order, with its guards."""
    if statements:
        yield from _within(scope.block(scope.node), [node.start_byte for node in statements], [], [], [])


def affirmed(condition: Node) -> str:
    condition = unbracketed(condition)
    return f"({one_line(condition)})" if condition.type == "named_expression" else one_line(condition)


def negated(condition: Node) -> str:
    condition = unbracketed(condition)
    if condition.type == "not_operator":
        return affirmed(field(condition, "argument"))
    # `<` has no opposite: both it and `>=` are false for NaN.
    is_comparison = condition.type == "comparison_operator" and len(sides := operands(condition)) == 2
    if is_comparison and (opposite := _OPPOSITES.get(field(condition, "operators").type)):
        return f"{one_line(sides[0])} {opposite} {one_line(sides[1])}"
    return f"not {one_line(condition)}" if condition.type in _TIGHT else f"not ({one_line(condition)})"


def branches(statement: Node) -> Iterator[Branch]:
    """Each block of a compound statement, with what leads into it."""
    passed: list[str] = []
    for clause in clauses(statement):
        kind = clause.type
        if kind in ("if_statement", "elif_clause"):
            condition = field(clause, "condition")
            yield Branch(clause, passed, [affirmed(condition)])
            passed = [*passed[-MAX_GUARDS:], negated(condition)]
        elif kind == "case_clause":
            subject = ", ".join(map(one_line, statement.children_by_field_name("subject")))
            case = f"match {subject}: {header(clause)}"
            yield Branch(clause, [], passed if passed and case.endswith(": case _") else [case])
            passed = [*passed[-MAX_GUARDS:], _unmatched(case)]
        elif kind == "else_clause":
            yield Branch(clause, [], passed if statement.type == "if_statement" else _completed(statement))
        elif kind in ("for_statement", "while_statement", "except_clause"):
            yield Branch(clause, [], [header(clause)])
        else:
            yield Branch(clause, [], [])


def fallen_through(statement: Node) -> list[str]:
    """What holds when an `if` or a `match` takes none of its branches. Empty if it always takes one."""
    parts = clauses(statement)
    if statement.type == "if_statement":
        return (
            [] if parts[-1].type == "else_clause" else [negated(field(part, "condition")) for part in parts]
        )
    if any(header(part) == "case _" for part in parts):
        return []
    return [_unmatched(own[0]) for _, _, own in branches(statement)]


def _unmatched(case: str) -> str:
    return case.replace(": case ", ": not case ", 1)


def ends(block: list[Node]) -> bool:
    """Whether control never runs off the end of the block."""
    if not block:
        return False
    last = block[-1]
    if last.type == "if_statement":
        parts = clauses(last)
        return parts[-1].type == "else_clause" and all(ends(block_of(part)) for part in parts)
    return last.type in _EXITS or last.type == "raise_statement"


def _within(
    block: list[Node], wanted: list[int], guards: list[str], trigger: list[str], enclosing: list[str]
) -> Iterator[Guarded]:
    """`enclosing` is this block's own `if`: under `if a: if b: raise`, the trigger is `a` and `b`."""
    if not wanted:
        return
    passed_checks: list[str] = []
    for statement in block:
        start = statement.start_byte
        if start > wanted[-1]:
            break
        inside = _among(wanted, statement)
        kind = statement.type
        if kind in COMPOUND:
            for clause, passed, own in branches(statement) if inside else ():
                if own and clause.type == "except_clause":
                    own = [_attempt(statement), *own]
                deciding = [*enclosing, *own] if own else trigger
                is_test = clause.type in ("if_statement", "elif_clause", "case_clause") and len(own) == 1
                outer = own if is_test else [] if clause.type == "else_clause" else enclosing
                if body := block_of(clause):
                    below = inside[bisect_left(inside, body[0].start_byte) :]
                    below = below[: bisect_left(below, body[-1].end_byte)]
                    yield from _within(body, below, [*guards, *passed, *own][-MAX_GUARDS:], deciding, outer)
            if statement.end_byte <= wanted[-1]:
                exits, raised = _guards_after(statement)
                guards, trigger = [*guards, *exits][-MAX_GUARDS:], [*trigger, *exits][-MAX_GUARDS:]
                passed_checks = [*passed_checks, *raised][-MAX_GUARDS:] if raised else []
        elif kind in ("ERROR", "block"):
            yield from _within(operands(statement), inside, guards, trigger, enclosing)
        elif enclosing and not inside and _assigns(statement, enclosing[0]):
            enclosing = []
        elif inside and inside[0] == start:
            # `if a: raise` is no guard of a later check, but is one of a `raise` that follows it directly.
            last = passed_checks if kind == "raise_statement" else []
            yield Guarded(statement, [*guards, *last], [*trigger, *last])


def _assigns(statement: Node, guard: str) -> bool:
    """Whether it changes a variable of the guard, which then no longer describes it."""
    return any(text(side) in names_in(guard) for side, _ in assignments(statement))


def _among(positions: list[int], node: Node) -> list[int]:
    return positions[bisect_left(positions, node.start_byte) : bisect_left(positions, node.end_byte)]


def header(clause: Node) -> str:
    words = []
    for child in clause.children:
        if child.type == ":":
            break
        if not child.is_extra:
            words.append(one_line(child))
    return " ".join(words).replace(" ,", ",").replace("except *", "except*")


def _attempt(statement: Node) -> str:
    body = block_of(statement)
    first = one_line(body[0]) if body and body[0].type not in COMPOUND else "..."
    return f"try: {first}" + ("; ..." if len(body) > 1 and first != "..." else "")


def _guards_after(statement: Node) -> tuple[list[str], list[str]]:
    """What holds after a statement that could have left early: by an exit, and by a raise."""
    exits: list[str] = []
    raised: list[str] = []
    kind = statement.type
    if kind == "if_statement":
        stayed: list[Node] = []  # The conditions of earlier branches that go on to what follows.
        for clause in clauses(statement)[:MAX_GUARDS]:
            body, condition = block_of(clause), clause.child_by_field_name("condition")
            if ends(body):
                ways = [*map(_operand, stayed), *([negated(condition)] if condition else [])]
                ways = [affirmed(stayed[0])] if len(stayed) == len(ways) == 1 else ways
                (raised if body[-1].type == "raise_statement" else exits).extend(
                    [" or ".join(ways)] * bool(ways)
                )
            elif condition:
                if not stayed:
                    exits += [
                        f"not ({_operand(condition)} and {_operand(test)})" for test in _leaving(body, _EXITS)
                    ]
                stayed.append(condition)
    elif kind == "for_statement":
        exits = _never(statement, frozenset({"return_statement"}))
    elif kind == "match_statement":
        for clause, _, own in branches(statement):
            if (body := block_of(clause)) and body[-1].type in _EXITS and len(own) == 1:
                exits.append(_unmatched(own[0]))
    elif kind == "try_statement" and _leaves_on_success(statement):
        handlers = [c for c in clauses(statement) if c.type == "except_clause" and not ends(block_of(c))]
        exits = [_attempt(statement), header(handlers[0])] if len(handlers) == 1 else []
    return exits, raised


def _leaves_on_success(attempt: Node) -> bool:
    blocks = (
        block_of(clause) for clause in clauses(attempt) if clause.type in ("try_statement", "else_clause")
    )
    return any(block and block[-1].type in _EXITS for block in blocks)


def _completed(statement: Node) -> list[str]:
    """What holds in the `else` of a loop or a `try`."""
    if statement.type == "while_statement":
        return [negated(field(statement, "condition"))]
    if statement.type == "for_statement":
        return _never(statement, frozenset({"break_statement", "return_statement"}))
    return [f"{_attempt(statement)}; else"]


def _never(loop: Node, exits: frozenset[str]) -> list[str]:
    return [f"not any({affirmed(test)} {header(loop)})" for test in _leaving(block_of(loop), exits)]


def _leaving(block: list[Node], exits: frozenset[str]) -> Iterator[Node]:
    """The `test` of each `if test: <exit>`, up to the first other `break` or `continue`."""
    for statement in block:
        if statement.type == "if_statement" and (body := block_of(statement)) and body[-1].type in exits:
            yield field(statement, "condition")
        elif statement.type in COMPOUND and _JUMP.search(statement.text or b""):
            return


def _operand(condition: Node) -> str:
    is_loose = unbracketed(condition).type in ("boolean_operator", "conditional_expression")
    return f"({affirmed(condition)})" if is_loose else affirmed(condition)
