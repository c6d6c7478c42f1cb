"""Syntax to expressions, following local variables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from raisebook.extract import expressions as x
from raisebook.extract.bindings import Binding, targets
from raisebook.extract.expressions import Expr
from raisebook.extract.flow import Fork, Loop, Start, Steps, steps_at
from raisebook.extract.guards import affirmed, negated
from raisebook.extract.prefilters import TRANSLATORS
from raisebook.extract.scopes import Scope
from raisebook.extract.strings import STRINGS, string_parts, string_value
from raisebook.extract.syntax import dotted, field, line_of, one_line, operands, text, unbracketed

MAX_STEPS = 400  # Assignments followed for one statement.
MAX_DEPTH = 40
MAX_CALL_DEPTH = 3
_TRANSPARENT = frozenset({"str", "list", "tuple"})
_NEVER_TEXT = frozenset({"len", "type", "repr", "int", "float", "bool", "sum", "min", "max", "set", "range"})
_CUT_END = re.compile(r"\[:-(\d)\]$")
_TIDYING = frozenset({"strip", "lstrip", "rstrip"})


class Reducer:
    """Reduces the expressions of one statement."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.shown: list[str] = []  # The source of each value that it met in a template.
        self._steps = self._depth = self._calls = 0
        self._shadowed: dict[str, Expr] = {}

    def reduce(self, node: Node) -> Expr:
        node = unbracketed(node)
        if node.type in STRINGS:
            return self._string(node)
        if self._depth >= MAX_DEPTH:
            return x.Unknown(one_line(node), may_be_empty=True)
        self._depth += 1
        reduced = self._reduce(node, one_line(node))
        self._depth -= 1
        return reduced

    def variable(self, name: str, position: int) -> Expr:
        if name in self._shadowed:
            return self._shadowed[name]
        scope = self.scope.owner_of(name)
        if scope is None:
            return x.Name(name)
        if scope is not self.scope:
            # An inner function runs later, so an outer variable is known only if it is assigned once,
            # or if all its assignments come before the `def`.
            assigned = [b for b in scope.bindings.get(name, []) if b.how != "call"]
            defined = next(child for child in scope.children if child.node.end_byte > position)
            if len(assigned) + (name in scope.parameters) <= 1:
                position = scope.node.end_byte
            elif assigned[-1].statement.end_byte <= defined.node.start_byte:
                position = defined.node.start_byte
            else:
                return x.Unknown(name)
        inner, self.scope = self.scope, scope
        value = self._joined(name, steps_at(scope, name, position))
        self.scope = inner
        if isinstance(value, x.Argument | x.Name | x.Caught) and value.source == name:
            return value
        if isinstance(value, x.Unknown) and value != x.NONE:
            return x.Unknown(name, value.may_be_empty)
        return x.Named(name, value)

    def _reduce(self, node: Node, source: str) -> Expr:
        match node.type:
            case "identifier":
                return self.variable(source, node.start_byte)
            case "attribute":
                return self._attribute(node, source)
            case "call":
                return self._call(node, source)
            case "binary_operator":
                return self._binary(node, source)
            case "conditional_expression":
                chosen, test, otherwise = operands(node)[:3]
                options = [([affirmed(test)], chosen), ([negated(test)], otherwise)]
                return x.Choice(source, [(guards, self.reduce(option)) for guards, option in options])
            case "boolean_operator" if field(node, "operator").type == "or":
                left, right = field(node, "left"), field(node, "right")
                return x.Choice(
                    source, [([affirmed(left)], self.reduce(left)), ([negated(left)], self.reduce(right))]
                )
            case "boolean_operator":  # A false left side of `and`, if it is text, is empty.
                left, right = field(node, "left"), field(node, "right")
                nothing = x.Unknown(one_line(left), may_be_empty=True)
                return x.Choice(source, [([affirmed(left)], self.reduce(right)), ([negated(left)], nothing)])
            case "list" | "tuple" | "expression_list":
                return self._items(node, source)
            case "dictionary":
                pairs = [
                    (field(p, "key"), field(p, "value")) for p in node.named_children if p.type == "pair"
                ]
                rows = [
                    (string_value(key) or one_line(key), line_of(key), self.reduce(v)) for key, v in pairs
                ]
                return x.Table(source[:40], rows)
            case "subscript" if (index := field(node, "subscript")).type != "slice":
                key = text(index) if index.type == "integer" else string_value(index)
                return _element(source, self.reduce(field(node, "value")), key)
            case "subscript" if cut := _CUT_END.search(source):
                return x.Tidied(source, cut[1], self.reduce(field(node, "value")))
            case "named_expression":
                return self.reduce(field(node, "value"))
            case "list_comprehension" | "generator_expression":
                loops = [field(part, "left") for part in node.named_children if part.type == "for_in_clause"]
                with self._shadowing({text(t): x.Unknown(text(t)) for loop in loops for t in targets(loop)}):
                    return x.Repeated(source, [x.Items(source, [self.reduce(field(node, "body"))])])
            case "lambda":
                listed = node.child_by_field_name("parameters")
                names = [text(p).partition("=")[0].strip("* ") for p in (operands(listed) if listed else [])]
                with self._shadowing({name: x.Argument(name, x.LAMBDA) for name in names}):
                    return x.Lambda(source[:40], names, self.reduce(field(node, "body")))
        return x.Unknown(source, may_be_empty=node.type == "subscript")

    @contextmanager
    def _shadowing(self, names: dict[str, Expr]) -> Iterator[None]:
        outer, self._shadowed = self._shadowed, self._shadowed | names
        yield
        self._shadowed = outer

    def _string(self, node: Node) -> Expr:
        parts: list[Expr] = []
        for part in string_parts(node):
            if not isinstance(part, str):
                written = one_line(part)[1:-1]
                plain = part.child_count == 3 and part.children[1].type != "named_expression"
                self.shown.append(written)
                parts.append(x.Slot(written, self._nested(part.children[1]) if plain else None))
            elif parts and isinstance(parts[-1], str):
                parts[-1] += part
            else:
                parts.append(part)
        if len(parts) > 1 or (parts and not isinstance(parts[0], str)):
            return x.Concat(parts)
        return parts[0] if parts else ""

    def _nested(self, node: Node) -> Expr:
        self._calls += 1
        value = self.reduce(node)
        self._calls -= 1
        return value

    def _slot(self, node: Node) -> x.Slot:
        source = one_line(node)
        if node.type not in STRINGS:
            self.shown.append(source)
        return x.Slot(source, self._nested(node))

    def _attribute(self, node: Node, source: str) -> Expr:
        if source.endswith(".format"):
            return x.Formatter(source[-40:], self.reduce(field(node, "object")))
        root = source.partition(".")[0]
        if dotted(node) and root not in self._shadowed:
            scope = self.scope.owner_of(root)
            if root in ("self", "cls") or scope is None or scope.kind != "function":
                return x.Name(source)
        return x.Unknown(source)

    def _items(self, node: Node, source: str) -> Expr:
        children = operands(node)
        if not any(child.type == "list_splat" for child in children):
            return x.Items(source, [self.reduce(child) for child in children])
        return x.Concat(
            [
                self.reduce(c.named_children[0])
                if c.type == "list_splat"
                else x.Items(source, [self.reduce(c)])
                for c in children
            ]
        )

    def _binary(self, node: Node, source: str) -> Expr:
        operator = field(node, "operator").type
        if operator == "+":
            rights = []
            while node.type == "binary_operator" and field(node, "operator").type == "+":
                rights.append(field(node, "right"))
                node = field(node, "left")
            return x.Named(source, x.Concat([self.reduce(part) for part in [node, *reversed(rights)]]))
        left, right = unbracketed(field(node, "left")), unbracketed(field(node, "right"))
        if operator == "%":
            pairs = [pair for pair in right.named_children if pair.type == "pair"]
            keywords = {string_value(field(p, "key")) or "": self._slot(field(p, "value")) for p in pairs}
            values = operands(right) if right.type == "tuple" else [] if pairs else [right]
            return x.Format(
                source, self.reduce(left), [self._slot(value) for value in values], keywords, True
            )
        if operator == "*" and (piece := string_value(left)) is not None:
            if right.type == "integer" and text(right).isdecimal() and len(text(right)) <= 2:
                return piece * int(text(right))
            return x.Unknown(source, may_be_empty=True)
        return x.Unknown(source)

    def _call(self, node: Node, source: str) -> Expr:
        callee, listed = field(node, "function"), field(node, "arguments")
        arguments = [listed] if listed.type == "generator_expression" else operands(listed)
        name = text(callee.child_by_field_name("attribute") or callee)
        receiver = callee.child_by_field_name("object")
        if receiver:
            if name == "with_traceback":
                return self.reduce(receiver)
            if name in _TIDYING and not arguments:
                return x.Tidied(source, name, self.reduce(receiver))
            if name == "join" and len(arguments) == 1:
                return x.Join(source, self.reduce(receiver), self.reduce(arguments[0]))
            if name == "format":
                return x.Format(source, self.reduce(receiver), *self._arguments(arguments), False)
        elif name in _NEVER_TEXT:
            return x.Unknown(source)
        if name in TRANSLATORS and arguments and arguments[0].type in STRINGS:
            forms = arguments[: 2 if name == "ngettext" else 1]
            return x.Choice(source, [([], self.reduce(form)) for form in forms])
        if len(arguments) == 1:
            if name == "dedent":
                return x.Tidied(source, name, self.reduce(arguments[0]))
            if name == "str" and not receiver:
                return x.Slot(source, self.reduce(arguments[0]))
            if name in _TRANSPARENT and not receiver:
                return x.Named(source, self.reduce(arguments[0]))
        if name in ("get", "getattr", "pop", "next") and arguments and string_value(arguments[-1]) == "":
            return x.Unknown(source, may_be_empty=True)
        if name == "next" and arguments and not receiver:
            return _element(source, self.reduce(arguments[0]), None)
        if self._calls >= MAX_CALL_DEPTH:
            return x.Unknown(source)
        return x.Call(source, self.reduce(callee), *self._arguments(arguments))

    def _arguments(self, arguments: list[Node]) -> tuple[list[x.Slot], dict[str, x.Slot]]:
        args = [self._slot(node) for node in arguments if node.type != "keyword_argument"]
        named = (node for node in arguments if node.type == "keyword_argument")
        return args, {text(field(node, "name")): self._slot(field(node, "value")) for node in named}

    def _joined(self, name: str, steps: Steps) -> Expr:
        parts = [part for step in steps if (part := self._step(name, step)) != ""]
        return x.Concat(parts) if len(parts) > 1 else parts[0] if parts else ""

    def _step(self, name: str, step: Start | Binding | Fork | Loop) -> Expr:
        self._steps += 1
        if self._steps > MAX_STEPS:
            return x.Unknown(name, may_be_empty=True)
        if isinstance(step, Start):
            passed = step is Start.ENTRY and name in self.scope.parameters
            return x.Argument(name, self.scope.name) if passed else x.Unknown(name)
        if isinstance(step, Fork):
            unbound = () if name in self.scope.parameters else (Start.ENTRY,)
            options = [option for option in step.options if not unbound or option[1] != unbound]
            return x.Choice(name, [(guards, self._joined(name, steps)) for guards, steps in options])
        if isinstance(step, Loop):
            bodies = [body for addition in step.additions if (body := self._step(name, addition)) != ""]
            return x.Repeated(name, bodies) if bodies else ""
        return self._bound(name, step)

    def _bound(self, name: str, binding: Binding) -> Expr:
        if binding.how == "def":
            return x.Name(self.scope.qualify(name))
        if binding.how == "caught":
            return x.Caught(name)
        if binding.how == "call":
            return x.Repeated(name, []) if self._is_list(name) else ""
        if binding.value is None or binding.how == "other":
            return x.Unknown(name)
        outer, self._shadowed = self._shadowed, {}
        value = self.reduce(binding.value)
        self._shadowed = outer
        if binding.how == "element":
            return _element(name, value, None if binding.item is None else str(binding.item))
        if binding.how == "set" and binding.value.type == "list" and self._is_shared(name):
            return x.Concat([value, x.Repeated(name, [])])
        return x.Items(name, [value]) if binding.how == "append" else value

    def _is_list(self, name: str) -> bool:
        return any(b.how == "set" and b.value and b.value.type == "list" for b in self.scope.bindings[name])

    def _is_shared(self, name: str) -> bool:
        """Whether an inner function adds to this list."""
        inner = (scope for child in self.scope.children for scope in child.walk())
        return any(name in scope.bindings and scope.owner_of(name) is self.scope for scope in inner)


def _element(source: str, of: Expr, key: str | None) -> Expr:
    return x.Unknown(source) if isinstance(of, x.Unknown | x.Argument) else x.Element(source, of, key)
