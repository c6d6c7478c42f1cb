"""Whether a call fits the signature that the source gives."""

from __future__ import annotations

import ast
import re

from raisebook.evidence.library import Library, Symbol, signature
from raisebook.extract.facts import Class, Function, Parameter

PLAIN_BASES = ("abc.ABC", "typing.Generic", "typing.Protocol", "builtins.object")

# Decorators after which the `def` no longer says how to call the result.
_RESHAPES = re.compile(r"curry|transformation|deprecat|renam|alias|command|dispatch|property|setter|overload")
_POSITIONAL = ("positional-only", "ordinary")
_SHORTEST_TELLING_NAME = 3


def parameter_lists(library: Library, symbol: Symbol, *, bound: bool = False) -> list[list[Parameter]]:
    """What a caller passes, without `self`. Empty if the source does not show it."""
    definition = library.definition(symbol)
    if isinstance(definition, Function):
        decorators = definition.decorators
        if any(_RESHAPES.search(decorator.partition("(")[0]) for decorator in decorators):
            return []
        implicit = definition.owner and "staticmethod" not in decorators
        implicit = implicit and (bound or "classmethod" in decorators)
        first_is_named = bool(definition.parameters) and definition.parameters[0].kind in _POSITIONAL
        return [definition.parameters[1:] if implicit and first_is_named else definition.parameters]
    if not isinstance(definition, Class):
        return []
    makers = [maker for name in ("__init__", "__new__") if (maker := library.member(symbol, name))]
    if not any(maker.name.startswith(f"{symbol.name}.") for maker in makers):
        if any(word.endswith("NamedTuple") for word in definition.bases):
            return [definition.fields]
        if any("dataclass" in decorator for decorator in definition.decorators):
            return _dataclass_fields(library, symbol)
        if definition.decorators or any(base.kind != "class" for base in library.lineage(symbol)[:-1]):
            return []
    return [parameters for maker in makers for parameters in parameter_lists(library, maker, bound=True)]


def _dataclass_fields(library: Library, symbol: Symbol) -> list[list[Parameter]]:
    fields: dict[str, Parameter] = {}
    for cls in reversed(library.lineage(symbol)):
        definition = library.definition(cls)
        if not isinstance(definition, Class):
            if cls.dotted not in PLAIN_BASES:
                return []
        elif "" in definition.bases:
            return []
        elif any("dataclass" in decorator for decorator in definition.decorators):
            fields |= {field.name: field for field in definition.fields if field.name != "_"}
    return [list(fields.values())]


def misfit(call: ast.Call, parameters: list[Parameter], *, sketch: bool, any_order: bool) -> str | None:
    """Why the call cannot be right. A sketch, as in prose or with `...`, may leave arguments out."""
    kinds = {parameter.kind for parameter in parameters}
    slots = [parameter.name for parameter in parameters if parameter.kind in _POSITIONAL]
    by_keyword = {
        parameter.name for parameter in parameters if parameter.kind in ("ordinary", "keyword-only")
    }
    keywords = [keyword.arg for keyword in call.keywords if keyword.arg]
    elided = any(map(_is_elision, call.args)) or len(keywords) < len(call.keywords)
    given = [] if elided else call.args
    filled = slots[: len(given)]
    problem = None
    if unknown := [name for name in keywords if name not in by_keyword and "**" not in kinds]:
        problem = f"takes no keyword `{unknown[0]}`"
    elif len(given) > len(slots) and "*" not in kinds:
        problem = f"takes at most {len(slots)} positional arguments"
    elif twice := [name for name in keywords if name in filled and name in by_keyword]:
        problem = f"gets `{twice[0]}` twice"
    elif not (sketch or elided) and (lacking := _lacking(parameters, {*filled, *keywords})):
        problem = f"needs `{lacking}`"
    elif not any_order and (misplaced := _misplaced(given, filled)):
        problem = f"takes `{misplaced}` in position {filled.index(misplaced) + 1}"
    return problem and f"{problem}: its signature is {signature(parameters)}"


def _is_elision(argument: ast.expr) -> bool:
    return isinstance(argument, ast.Starred) or (isinstance(argument, ast.Constant) and argument.value is ...)


def _lacking(parameters: list[Parameter], given: set[str]) -> str | None:
    required = (p.name for p in parameters if p.default is None and p.kind not in ("*", "**"))
    return next((name for name in required if name not in given), None)


def _misplaced(arguments: list[ast.expr], slots: list[str]) -> str | None:
    """A parameter whose namesake is out of place, where at least two are."""
    stems = [argument.id if isinstance(argument, ast.Name) else "" for argument in arguments]
    meant = [next((slot for slot in slots if slot in (stem, stem.partition("_")[0])), None) for stem in stems]
    astray = [(name, slot) for name, slot in zip(meant, slots, strict=False) if name and name != slot]
    if len({name for name, _ in astray}) < 2:
        return None
    # `subtract(y, x)` may be meant, so one of the names must say what its argument is for.
    telling = (name for name, _ in astray if len(name) >= _SHORTEST_TELLING_NAME)
    return next((name for name in telling if name not in ("lhs", "rhs")), None)
