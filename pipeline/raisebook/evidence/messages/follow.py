"""Following names, parameters, calls and branches to the expressions that they stand for."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from raisebook.evidence.library import Library, Symbol
from raisebook.evidence.messages.conditions import holds
from raisebook.evidence.messages.enums import enum_text
from raisebook.evidence.messages.frame import Bound, Frame, Instance, entered
from raisebook.evidence.messages.wording import Pick
from raisebook.extract import expressions as x
from raisebook.extract.facts import Class

MAX_STEPS = 1500  # For one statement.
MAX_DEPTH = 48
_CLASS_NAME = ("self.__class__.__name__", "type(self).__name__")
_INHERITED_METHOD = re.compile(r"super\(.*\)\.(\w+)|(?!self\.)[\w.]+\.(__str__)")
PRINTED_BY_BASE = "super().__str__()"
_FINAL = (x.Unknown, x.Concat, x.Slot, x.Format, x.EnumMember)
_CONSTANT = (str, x.Concat, x.Unknown)  # `None` is an `Unknown`.
_PLAIN_TEST = re.compile(r"(?:not )?\w+(?: is (?:not )?None)?")


class Way(NamedTuple):
    """What an expression comes to on one way through the branches."""

    value: x.Expr
    frame: Frame
    guards: tuple[str, ...] = ()
    picks: tuple[Pick, ...] = ()
    written_at: tuple[str, int] | None = None


class Follower:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.steps = 0
        self._depth = 0

    def ways(self, value: x.Expr, frame: Frame) -> list[Way]:
        """Never empty. What cannot be followed further, or no longer within the limits, stands for itself."""
        if isinstance(value, x.Unknown) and value.source in _CLASS_NAME:
            return list(self._global(value.source, frame)) or [Way(value, frame)]
        if isinstance(value, x.Unknown) and value.source.startswith("repr("):
            return [Way(self.enum_text(value.source, frame) or value, frame)]
        self.steps += 1
        if isinstance(value, str) or (isinstance(value, _FINAL) and self.steps <= MAX_STEPS):
            return [Way(value, frame)]
        if self.steps > MAX_STEPS or self._depth > MAX_DEPTH:
            return [Way(x.Unknown(source_of(value), may_be_empty=True), frame)]
        self._depth += 1
        found = list(self._step(value, frame))
        self._depth -= 1
        return found or [Way(value, frame)]

    def symbol(self, name: str, frame: Frame) -> Symbol | None:
        root, _, rest = name.partition(".")
        if frame.instance and root == "self" and rest and "." not in rest:
            return self.library.member(frame.instance.cls, rest)
        outline = frame.module.outline
        if name in outline.functions:
            return Symbol("function", frame.module.name, name)
        return self.library.resolve(frame.module, name, frame.function)

    def callee(self, call: x.Call, frame: Frame) -> Symbol | None:
        """The function that is called, unless a subclass could put another in its place."""
        if not isinstance(name := _unnamed(call.callee), x.Name):
            return None
        symbol = self.symbol(name.source, frame)
        if symbol and name.source.startswith(("self.", "cls.")) and not frame.instance:
            return (
                symbol
                if len(self.library.by_member_name.get(name.source.rpartition(".")[2], ())) == 1
                else None
            )
        return symbol

    def enum_text(self, source: str, frame: Frame) -> x.Expr | None:
        return enum_text(source, self.library, lambda name: self.symbol(name, frame))

    def holds(self, guards: list[str], frame: Frame) -> bool | None:
        """Whether all these conditions are true for this call. None if that cannot be told."""
        if not guards or frame.arguments is None:
            return None if guards else True
        if frame.instance:
            verdicts = [holds(guard, lambda name: self._tested(name, frame)) for guard in guards]
        else:  # Elsewhere only a test of a parameter itself is decided, such as `hint is None`.
            passed = {name: [bound.slot.value] for name, bound in frame.arguments.items()}
            verdicts = [
                holds(guard, lambda name: [v for v in passed.get(name, ()) if isinstance(v, _CONSTANT)])
                if passed and _PLAIN_TEST.fullmatch(guard)
                else None
                for guard in guards
            ]
        return False if False in verdicts else None if None in verdicts else True

    def _tested(self, name: str, frame: Frame) -> list[x.Expr]:
        """What a name in a condition of an exception's method can hold."""
        if name in (frame.arguments or {}):
            value: x.Expr = x.Argument(name, frame.function)
        else:
            value = frame.module.facts.texts.method_locals.get(frame.function, {}).get(name, x.Name(name))
        return self._unwrapped(value, frame)

    def _unwrapped(self, value: x.Expr, frame: Frame) -> list[x.Expr]:
        return [
            inner
            for way in self.ways(value, frame)
            for inner in (
                self._unwrapped(way.value.value, way.frame)
                if isinstance(way.value, x.Slot) and way.value.value is not None
                else [way.value]
            )
        ]

    def _step(self, value: x.Expr, frame: Frame) -> Iterator[Way]:
        match value:
            case x.Named(_, inner):
                yield from self.ways(inner, frame)
            case x.Choice():
                yield from self._options(value, frame)
            case x.Argument() if passed := frame.passed(value):
                yield from self._bound(passed)
            case x.Name(name):
                yield from self._global(name, frame)
            case x.Call():
                yield from self._result(value, frame)
            case x.Element():
                yield from self._elements(value, frame)

    def _options(self, choice: x.Choice, frame: Frame) -> Iterator[Way]:
        possible = [
            (guards, option) for guards, option in choice.options if self.holds(guards, frame) is not False
        ]
        conditions = repr(sorted(guards for guards, _ in possible))
        for guards, option in possible:
            for way in self.ways(option, frame):
                if guards and len(possible) > 1:
                    # A test in the exception's own class is no condition of the `raise`.
                    shown = () if frame.is_in_exception_class else guards
                    way = way._replace(
                        guards=(*shown, *way.guards), picks=((conditions, repr(guards)), *way.picks)
                    )
                yield way

    def _bound(self, bound: Bound) -> list[Way]:
        slot, frame = bound
        return self.ways(x.Unknown(slot.source) if slot.value is None else slot.value, frame)

    def _global(self, name: str, frame: Frame) -> Iterator[Way]:
        if frame.instance and name in _CLASS_NAME:
            yield Way(frame.instance.cls.name.rpartition(".")[2], frame)
        elif frame.instance and name in frame.instance.attributes:
            yield from self._bound(frame.instance.attributes[name])
        elif frame.instance and name == "self.__class__.__module__":
            yield Way(frame.instance.cls.module, frame)
        elif (member := self.enum_text(name, frame)) is not None:
            yield Way(member, frame)
        elif (symbol := self.symbol(name, frame)) and (function := self.library.function(symbol)):
            if frame.instance and any(one.endswith("property") for one in function.decorators):
                yield from self._returned(symbol, x.Call(name, x.Name(name), [], {}), frame)
        elif symbol and symbol.kind == "variable":
            module = self.library.modules[symbol.module]
            constant = module.facts.texts.constants.get(symbol.name)
            if constant is not None and (frame.instance or not self._may_differ(name, symbol)):
                yield from self.ways(constant, Frame(module))

    def _may_differ(self, name: str, symbol: Symbol) -> bool:
        """Whether other code, an instance or a subclass may give the constant another value."""
        owner, _, attribute = symbol.name.rpartition(".")
        if attribute in self._assigned_attributes:
            return True
        if not name.startswith(("self.", "cls.")):
            return False
        cls = self.library.definition(Symbol("class", symbol.module, owner))
        is_field = isinstance(cls, Class) and any(field.name == attribute for field in cls.fields)
        return is_field or len(self.library.by_member_name.get(attribute, ())) > 1

    @cached_property
    def _assigned_attributes(self) -> set[str]:
        return {
            name
            for module in self.library.modules.values()
            for name in module.facts.texts.assigned_attributes
        }

    def _result(self, call: x.Call, frame: Frame) -> Iterator[Way]:
        callee = source_of(call.callee)
        if frame.instance and (inherited := _INHERITED_METHOD.fullmatch(callee)):
            yield from self._inherited(inherited[1] or inherited[2], call, frame, frame.instance)
        elif frame.instance and (keyword := self._keyword(call, frame)):
            yield from self._bound(keyword)
        elif (symbol := self.callee(call, frame)) and symbol.kind == "function":
            yield from self._returned(symbol, call, frame)
        elif not symbol or symbol.kind == "variable":
            for way in self.ways(call.callee, frame):
                for result_way in self._applied(way.value, way.frame, call, frame):
                    yield result_way._replace(guards=way.guards + result_way.guards)

    def _returned(self, symbol: Symbol, call: x.Call, frame: Frame) -> Iterator[Way]:
        module = self.library.modules[symbol.module]
        result = module.facts.texts.results.get(symbol.name)
        if result and not frame.is_within(module, symbol.name):
            function = module.outline.functions[symbol.name]
            inner = entered(module, function, call, frame)
            inner.instance = frame.instance if function.owner else None
            yield from self.ways(result, inner)

    def _inherited(self, method: str, call: x.Call, frame: Frame, instance: Instance) -> Iterator[Way]:
        """The result of `super().method()` or `Base.__str__(self)` in a method of an exception."""
        lineage = instance.lineage
        own = Symbol("class", frame.module.name, frame.function.rpartition(".")[0])
        base = self.symbol(source_of(call.callee).rpartition(".")[0], frame)
        if base:
            lineage = lineage[lineage.index(base) :] if base in lineage else []
        elif own in lineage:
            lineage = lineage[lineage.index(own) + 1 :]
        if symbol := self.library.method(lineage, method):
            yield from self._returned(symbol, call, frame)
        elif method == "__str__" and PRINTED_BY_BASE in instance.attributes:
            yield from self._bound(instance.attributes[PRINTED_BY_BASE])

    def _keyword(self, call: x.Call, frame: Frame) -> Bound | None:
        """The value of `kwargs.pop("code", None)`, or of `get`, where the caller's keywords are known."""
        owner, _, method = source_of(call.callee).rpartition(".")
        function = frame.module.outline.functions.get(frame.function)
        if method not in ("pop", "get") or not call.args or not function or frame.extra_keywords is None:
            return None
        key = call.args[0].value
        if not isinstance(key, str) or not any(
            (p.kind, p.name) == ("**", owner) for p in function.parameters
        ):
            return None
        if frame.arguments and key in frame.extra_keywords:
            return frame.arguments[key]
        return Bound(call.args[1] if call.args[1:] else x.Slot("None", x.NONE), frame)

    def _applied(self, callee: x.Expr, home: Frame, call: x.Call, caller: Frame) -> list[Way]:
        """The call of a lambda, or of a template's `format`, that was written in `home`."""
        inner = Frame(home.module, home.function, outer=home)
        if isinstance(callee, x.Lambda):
            passed = zip(callee.parameters, call.args, strict=False)
            inner.arguments = {name: Bound(slot, caller) for name, slot in passed}
            return self.ways(callee.body, inner)
        if isinstance(callee, x.Formatter):
            inner.arguments = {
                slot.source: Bound(slot, caller) for slot in [*call.args, *call.keywords.values()]
            }
            args = [_handed_on(slot) for slot in call.args]
            keywords = {name: _handed_on(slot) for name, slot in call.keywords.items()}
            return [Way(x.Format(call.source, callee.template, args, keywords, False), inner)]
        return []

    def _elements(self, element: x.Element, frame: Frame) -> Iterator[Way]:
        for way in self.ways(element.of, frame):
            if isinstance(way.value, x.Table):
                for key, line, cell in way.value.rows:
                    if element.key in (None, key):
                        place = (way.frame.module.path, line)
                        yield from (inner._replace(written_at=place) for inner in self.ways(cell, way.frame))
            elif isinstance(way.value, x.Items) and (element.key or "").isdecimal():
                for item in way.value.items[int(element.key or "") :][:1]:
                    inners = self.ways(item, way.frame)
                    yield from (inner._replace(guards=way.guards + inner.guards) for inner in inners)
            elif isinstance(way.value, x.Lambda):
                yield way
            elif isinstance(way.value, x.Unknown | x.Call) and element.key:
                yield Way(x.Unknown(element.source), frame)


def _handed_on(slot: x.Slot) -> x.Slot:
    return x.Slot(slot.source, x.Argument(slot.source, x.LAMBDA))


def _unnamed(value: x.Expr) -> x.Expr:
    return _unnamed(value.value) if isinstance(value, x.Named) else value


def source_of(value: x.Expr) -> str:
    if isinstance(value, str):
        return repr(value)
    return " + ".join(map(source_of, value.parts)) if isinstance(value, x.Concat) else value.source
