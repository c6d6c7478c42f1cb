"""A file's modules, classes and functions, each with its own statements and the names that they bind."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from raisebook.extract.bindings import MUTATING, Binding, bindings_of
from raisebook.extract.facts import MODULE, Parameter, ParameterKind
from raisebook.extract.syntax import COMPOUND, block_of, clauses, field, one_line, operands, text

_WALRUS = re.compile(rb":=")


@dataclass(eq=False)
class Scope:
    kind: Literal["module", "class", "function"]
    name: str
    node: Node
    body: Node
    parent: Scope | None
    decorators: list[Node]
    statements: list[Node]  # At any depth of branching, but not those of inner scopes.
    children: list[Scope]

    def qualify(self, name: str) -> str:
        return name if self.kind == "module" else f"{self.name}.{name}"

    def walk(self) -> Iterator[Scope]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        listed = self.node.child_by_field_name("parameters") if self.kind == "function" else None
        return {parameter.name: parameter for parameter in _parameters(listed)} if listed else {}

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = defaultdict(list)
        for statement in self.statements:
            for name, binding in bindings_of(statement):
                found[name].append(binding)
        return dict(found)

    def owner_of(self, name: str) -> Scope | None:
        """The scope whose variable this is. None for a module's name seen from within a function."""
        scope: Scope | None = self
        while scope:
            if (scope is self or scope.kind == "function") and name in scope._own_names:
                return scope
            scope = scope.parent
        return None

    @cached_property
    def _own_names(self) -> set[str]:
        assigned = (name for name, all_ in self.bindings.items() if any(b.how not in MUTATING for b in all_))
        return {
            *assigned,
            *self.parameters,
            *self.walruses,
            *(self._declared if self.kind == "function" else ()),
        }

    def block(self, clause: Node) -> list[Node]:
        """The clause's statements. Kept, or a function with many `raise`s would take quadratic time."""
        if clause.id not in self._blocks:
            self._blocks[clause.id] = (
                operands(clause) if self.kind == "module" and clause == self.node else block_of(clause)
            )
        return self._blocks[clause.id]

    @cached_property
    def _blocks(self) -> dict[int, list[Node]]:
        return {}

    @cached_property
    def volatile(self) -> set[str]:
        """Names that a `global` or `nonlocal` statement lets another scope assign."""
        return {name for scope in self.walk() for name in scope._declared}

    @cached_property
    def _declared(self) -> list[str]:
        declarations = (s for s in self.statements if s.type in ("global_statement", "nonlocal_statement"))
        return [text(name) for statement in declarations for name in operands(statement)]

    @cached_property
    def walruses(self) -> dict[str, list[Node]]:
        """The `name := value` expressions of a function, by name."""
        found: dict[str, list[Node]] = {}
        start = self.body.start_byte
        for walrus in _WALRUS.finditer(self.body.text or b"") if self.kind == "function" else ():
            token = self.body.descendant_for_byte_range(start + walrus.start(), start + walrus.end())
            if token and token.type == ":=" and (expression := token.parent):
                found.setdefault(text(expression.children[0]), []).append(expression)
        return found


def module_scope(root: Node) -> Scope:
    scope = Scope("module", MODULE, root, root, None, [], [], [])
    _fill(scope, root.named_children)
    return scope


def _fill(scope: Scope, statements: list[Node]) -> None:
    for statement in statements:
        kind = statement.type
        if kind in COMPOUND:
            for clause in clauses(statement):
                scope.statements.append(clause)
                _fill(scope, block_of(clause))
        elif kind in ("function_definition", "class_definition", "decorated_definition"):
            scope.statements.append(statement)
            _define(scope, statement)
        elif kind in ("ERROR", "block"):
            _fill(scope, statement.named_children)
        elif kind != "comment":
            scope.statements.append(statement)


def _define(scope: Scope, statement: Node) -> None:
    node = statement.child_by_field_name("definition") or statement
    decorators = [] if node is statement else [c for c in statement.named_children if c.type == "decorator"]
    kind: Literal["class", "function"] = "class" if node.type == "class_definition" else "function"
    name = scope.qualify(text(field(node, "name")))
    inner = Scope(kind, name, node, field(node, "body"), scope, decorators, [], [])
    scope.children.append(inner)
    _fill(inner, inner.body.named_children)


def _parameters(listed: Node) -> list[Parameter]:
    found: list[Parameter] = []
    kind: ParameterKind = "ordinary"
    for node in listed.named_children:
        if node.type == "identifier":
            found.append(Parameter(text(node), kind, None, None))
        elif node.type == "positional_separator":
            for earlier in found:
                earlier.kind = "positional-only"
        elif node.type == "keyword_separator":
            kind = "keyword-only"
        elif not node.is_extra:
            written = text(node if node.type.endswith("splat_pattern") else node.children[0])
            own = "**" if written.startswith("**") else "*" if written.startswith("*") else kind
            default, annotation = node.child_by_field_name("value"), node.child_by_field_name("type")
            found.append(
                Parameter(
                    written.lstrip("* "),
                    own,
                    one_line(default) if default else None,
                    one_line(annotation) if annotation else None,
                )
            )
            kind = "keyword-only" if own == "*" else kind
    return found
