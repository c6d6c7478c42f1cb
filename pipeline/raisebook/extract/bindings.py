"""The names that one statement binds."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from raisebook.extract.syntax import field, operands, text

How = Literal["set", "add", "append", "extend", "call", "reorder", "element", "caught", "def", "other"]
MUTATING = ("append", "extend", "reorder", "call")  # `call`: any other that gets the value.
_REORDERING = ("insert", "pop", "remove", "clear", "sort", "reverse")
_GROUPS = frozenset(
    {
        "pattern_list",
        "tuple_pattern",
        "list_pattern",
        "list_splat_pattern",
        "tuple",
        "list",
        "as_pattern_target",
    }
)
_NAME = re.compile(r"[^\W\d]\w*")


class Binding(NamedTuple):
    how: How
    statement: Node  # Or the clause whose header binds the name.
    value: Node | None = None
    item: int | None = None  # Which item of the value, for an `element` of `a, b = value`.


def targets(node: Node) -> Iterator[Node]:
    """What an assignment or a loop binds, unpacked."""
    if node.type in _GROUPS:
        for child in operands(node):
            yield from targets(child)
    else:
        yield node


def assignments(statement: Node) -> Iterator[tuple[Node, Node | None]]:
    """Each left side of `a = b = value`, with the value."""
    if statement.type != "expression_statement":
        return
    sides = []
    value: Node | None = statement.child(0)
    while value and value.type == "assignment":
        sides.append(field(value, "left"))
        value = value.child_by_field_name("right")
    for side in sides:
        yield side, value


def bindings_of(statement: Node) -> Iterator[tuple[str, Binding]]:
    kind = statement.type
    if kind == "expression_statement":
        yield from _expression_bindings(statement)
    elif kind == "for_statement":
        for target in targets(field(statement, "left")):
            yield text(target), Binding("element", statement, field(statement, "right"))
    elif kind in ("function_definition", "class_definition", "decorated_definition"):
        definition = statement.child_by_field_name("definition") or statement
        yield text(field(definition, "name")), Binding("def", statement)
    elif kind == "except_clause":
        caught = statement.child_by_field_name("value")
        if caught and caught.type == "as_pattern":
            yield text(field(caught, "alias")), Binding("caught", statement)
    elif kind == "with_statement":
        for item in operands(statement.named_children[0]):
            if alias := field(item, "value").child_by_field_name("alias"):
                yield from ((text(target), Binding("other", statement)) for target in targets(alias))
    elif kind == "case_clause":
        for pattern in statement.named_children:
            if pattern.type == "case_pattern":
                captures = (name for name in _NAME.findall(text(pattern)) if name[0].islower())
                yield from ((name, Binding("other", statement)) for name in captures)


def _expression_bindings(statement: Node) -> Iterator[tuple[str, Binding]]:
    inner = statement.children[0]
    kind = inner.type
    if kind == "assignment":
        for side, value in assignments(statement):
            if value is None:
                continue
            if side.type == "identifier":
                yield text(side), Binding("set", statement, value)
            elif side.type == "subscript" and field(side, "subscript").type in (
                "integer",
                "unary_operator",
                "slice",
            ):
                yield text(field(side, "value")), Binding("reorder", statement)
            elif side.type in _GROUPS:
                yield from _unpacked(statement, side, value)
    elif kind == "augmented_assignment":
        how: How = "add" if field(inner, "operator").type == "+=" else "other"
        yield text(field(inner, "left")), Binding(how, statement, field(inner, "right"))
    elif kind == "call":
        callee, arguments = field(inner, "function"), operands(field(inner, "arguments"))
        if callee.type == "attribute" and (receiver := field(callee, "object")).type == "identifier":
            method = text(field(callee, "attribute"))
            if method in ("append", "extend") and len(arguments) == 1:
                yield (
                    text(receiver),
                    Binding("append" if method == "append" else "extend", statement, arguments[0]),
                )
                return
            yield text(receiver), Binding("reorder" if method in _REORDERING else "call", statement)
        for argument in arguments:
            if argument.type == "identifier":
                yield text(argument), Binding("call", statement)


def _unpacked(statement: Node, side: Node, value: Node) -> Iterator[tuple[str, Binding]]:
    names = operands(side)
    values = operands(value) if value.type in ("expression_list", "tuple") else []
    if len(names) == len(values) and all(name.type == "identifier" for name in names):
        for name, own in zip(names, values, strict=True):
            yield text(name), Binding("set", statement, own)
    else:
        is_flat = all(name.type == "identifier" for name in names)
        for item, target in enumerate(targets(side)):
            yield text(target), Binding("element", statement, value, item if is_flat else None)
