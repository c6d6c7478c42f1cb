"""The constants, functions and constructors of a file that make text or exceptions."""

import re

from tree_sitter import Node

from raisebook.extract import expressions as x
from raisebook.extract.bindings import assignments
from raisebook.extract.facts import Assignment, Initializer, Texts
from raisebook.extract.guards import guarded
from raisebook.extract.prefilters import is_wording, makes_text_or_exception, may_be_exception
from raisebook.extract.reduce import Reducer
from raisebook.extract.scopes import Scope
from raisebook.extract.syntax import field, names_in, operands, text

MAX_RESULTS = 24
_ASSIGNED_ATTRIBUTE = re.compile(r"\.(\w++) ?\+?=(?!=)")


def texts(module: Scope, source: str) -> Texts:
    found = Texts({}, {}, {}, {}, sorted(set(_ASSIGNED_ATTRIBUTE.findall(source))))
    for scope in module.walk():
        if scope.kind != "function":
            found.constants.update(_constants(scope))
            continue
        of_exception = bool(scope.parent and scope.parent.kind == "class" and may_be_exception(scope.parent))
        if scope.name.endswith((".__init__", ".__post_init__")):
            found.initializers[scope.name] = _initializer(scope)
        elif result := _result(scope, of_exception):
            earlier = found.results.get(scope.name)  # Defined in both arms of an `if`, say.
            found.results[scope.name] = (
                x.Choice(scope.name, [([], earlier), ([], result)]) if earlier else result
            )
        else:
            continue
        if of_exception:
            found.method_locals[scope.name] = {
                name: Reducer(scope).variable(name, scope.node.end_byte)
                for name, bindings in scope.bindings.items()
                if name not in scope.parameters and [b.how for b in bindings if b.how != "call"] == ["set"]
            }
    return found


def _constants(scope: Scope) -> dict[str, x.Expr]:
    return {
        scope.qualify(name): Reducer(scope).variable(name, scope.node.end_byte)
        for name, bindings in scope.bindings.items()
        if any(b.how == "set" and b.value and _is_constant(b.value, scope) for b in bindings)
    }


def _is_constant(value: Node, scope: Scope) -> bool:
    if value.type == "dictionary":
        cells = [field(pair, "value") for pair in value.named_children if pair.type == "pair"]
        firsts = (
            cell.named_children[0] if cell.type == "tuple" and cell.named_children else cell for cell in cells
        )
        return any(is_wording(first, set()) for first in firsts)
    if value.type == "none":  # An exception's `code = None` decides what its `__str__` adds.
        return scope.kind == "class" and may_be_exception(scope)
    return makes_text_or_exception(value, scope, follow=False)


def _result(scope: Scope, of_exception: bool) -> x.Expr | None:
    """What a function returns or yields, if any of it is text or an exception."""
    values = {node: value for node in scope.statements if (value := _given(node))}
    is_text = any(
        makes_text_or_exception(value, scope) or (of_exception and _may_hold_text(value, scope))
        for value in values.values()
    )
    if len(values) > MAX_RESULTS or not values or not is_text:
        return None
    reducer = Reducer(scope)
    reachable = guarded(scope, list(values))
    return x.Choice(scope.name, [(one.trigger, reducer.reduce(values[one.statement])) for one in reachable])


def _may_hold_text(value: Node, method: Scope) -> bool:
    """`__str__` returns text, and so may a method that returns `self.message` or `str(self.args[0])`."""
    returns = method.node.child_by_field_name("return_type")
    if method.name.endswith(".__str__") or returns is not None:
        return method.name.endswith(".__str__") or (returns is not None and "str" in text(returns))
    return value.type == "identifier" or "self" in text(value)


def _given(statement: Node) -> Node | None:
    kind = statement.type
    if kind == "expression_statement" and (inner := statement.children[0]).type == "yield":
        return next(iter(operands(inner)), None)
    return next(iter(operands(statement)), None) if kind == "return_statement" else None


def _is_init(callee: Node, scope: Scope) -> bool:
    aliased = (binding.value for binding in scope.bindings.get(text(callee), ()) if binding.value)
    return any(text(node).endswith(".__init__") for node in (callee, *aliased))


def _as_passed(guards: list[str], scope: Scope) -> list[str]:
    """After `hint = hint or "x"`, what the caller passed no longer decides `if hint:`. It becomes `...`."""
    rebound = {
        name for name in scope.parameters if any(b.how != "call" for b in scope.bindings.get(name, ()))
    }
    return [guard if rebound.isdisjoint(names_in(guard)) else "..." for guard in guards]


def _initializer(scope: Scope) -> Initializer:
    reducer = Reducer(scope)
    calls: dict[Node, Node] = {}
    assigned: dict[Node, list[tuple[str, x.Expr]]] = {}
    for statement in scope.statements:
        for side, value in assignments(statement):
            if value and (name := text(side)).startswith("self."):
                assigned.setdefault(statement, []).append((name, reducer.reduce(value)))
        inner = statement.children[0] if statement.type == "expression_statement" else statement
        if inner.type == "call" and _is_init(field(inner, "function"), scope):
            calls[statement] = inner
        elif inner.type == "augmented_assignment" and (name := text(field(inner, "left"))).startswith(
            "self."
        ):
            added = x.Concat([x.Name(name), reducer.reduce(field(inner, "right"))])
            assigned[statement] = [
                (name, added if field(inner, "operator").type == "+=" else x.Unknown(name))
            ]
    options = [
        (_as_passed(one.trigger, scope), reducer.reduce(calls[one.statement]))
        for one in guarded(scope, list(calls))
    ]
    base_call_at = min((call.start_byte for call in calls), default=scope.node.end_byte)
    attributes = [
        Assignment(name, _as_passed(one.guards, scope), value, one.statement.start_byte > base_call_at)
        for one in guarded(scope, list(assigned))
        for name, value in assigned[one.statement]
    ]
    return Initializer(options, attributes)
