"""The constants, functions and constructors of a file that make text or exceptions."""

import re

from tree_sitter import Node

from raisebook.extract import expressions as x
from raisebook.extract.bindings import assignments
from raisebook.extract.facts import Initializer, Texts
from raisebook.extract.guards import guarded
from raisebook.extract.prefilters import is_wording, makes_text_or_exception
from raisebook.extract.reduce import Reducer
from raisebook.extract.scopes import Scope
from raisebook.extract.syntax import field, operands, text

MAX_RESULTS = 24
_ASSIGNED_ATTRIBUTE = re.compile(r"\.(\w++) ?\+?=(?!=)")


def texts(module: Scope, source: str) -> Texts:
    found = Texts({}, {}, {}, sorted(set(_ASSIGNED_ATTRIBUTE.findall(source))))
    for scope in module.walk():
        if scope.kind != "function":
            found.constants.update(_constants(scope))
        elif not scope.name.endswith((".__init__", ".__post_init__")):
            if result := _result(scope):
                earlier = found.results.get(scope.name)  # Defined in both arms of an `if`, say.
                found.results[scope.name] = (
                    x.Choice(scope.name, [([], earlier), ([], result)]) if earlier else result
                )
        elif (initializer := _initializer(scope)).base_call or _has_bases(scope.parent):
            found.initializers[scope.name] = initializer
    return found


def _has_bases(cls: Scope | None) -> bool:
    return bool(cls and cls.node.child_by_field_name("superclasses"))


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
    return makes_text_or_exception(value, scope, follow=False)


def _result(scope: Scope) -> x.Expr | None:
    """What a function returns or yields, if any of it is text or an exception."""
    values = {node: value for node in scope.statements if (value := _given(node))}
    is_text = scope.name.endswith(".__str__") or any(
        makes_text_or_exception(v, scope) for v in values.values()
    )
    if len(values) > MAX_RESULTS or not values or not is_text:
        return None
    reducer = Reducer(scope)
    places = guarded(scope, list(values))
    return x.Choice(
        scope.name, [(place.trigger, reducer.reduce(values[place.statement])) for place in places]
    )


def _given(statement: Node) -> Node | None:
    kind = statement.type
    if kind == "expression_statement" and (inner := statement.children[0]).type == "yield":
        return next(iter(operands(inner)), None)
    return next(iter(operands(statement)), None) if kind == "return_statement" else None


def _is_init(callee: Node, scope: Scope) -> bool:
    aliased = (binding.value for binding in scope.bindings.get(text(callee), ()) if binding.value)
    return any(text(node).endswith(".__init__") for node in (callee, *aliased))


def _initializer(scope: Scope) -> Initializer:
    reducer = Reducer(scope)
    calls: dict[Node, Node] = {}
    attributes: dict[str, x.Expr] = {}
    for statement in scope.statements:
        for side, value in assignments(statement):
            if value and (name := text(side)).startswith("self."):
                attributes[name] = x.Unknown(name) if name in attributes else reducer.reduce(value)
        call = statement.children[0] if statement.type == "expression_statement" else None
        if call and call.type == "call" and _is_init(field(call, "function"), scope):
            calls[statement] = call
    options = [
        (place.trigger, reducer.reduce(calls[place.statement])) for place in guarded(scope, list(calls))
    ]
    return Initializer(x.Choice(scope.name, options) if options else None, attributes)
