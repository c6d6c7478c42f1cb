"""Following names, parameters, calls and branches to the expressions that they stand for."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from raisebook.evidence.library import Library, Symbol
from raisebook.evidence.messages.frame import Bound, Frame, entered
from raisebook.evidence.messages.wording import Pick
from raisebook.extract import expressions as x
from raisebook.extract.facts import Class

MAX_STEPS = 1500  # For one statement.
MAX_DEPTH = 48
_CLASS_NAME = ("self.__class__.__name__", "type(self).__name__")
PRINTED_BY_BASE = "super().__str__()"
_FINAL = (x.Unknown, x.Concat, x.Slot, x.Format)
_PLAIN_TEST = re.compile(r"(?P<not>not )?(?P<name>\w+)(?P<none> is (?P<is_not>not )?None)?")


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
            (guards, option)
            for guards, option in choice.options
            if not any(self._refuted(guard, frame) for guard in guards)
        ]
        conditions = repr(sorted(guards for guards, _ in possible))
        for guards, option in possible:
            for way in self.ways(option, frame):
                if guards and len(possible) > 1:
                    way = way._replace(
                        guards=(*guards, *way.guards), picks=((conditions, repr(guards)), *way.picks)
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
        elif (symbol := self.symbol(name, frame)) and symbol.kind == "variable":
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
        if frame.instance and call.source == PRINTED_BY_BASE in frame.instance.attributes:
            yield from self._bound(frame.instance.attributes[PRINTED_BY_BASE])
        elif (symbol := self.callee(call, frame)) and (function := self.library.function(symbol)):
            module = self.library.modules[symbol.module]
            if (result := module.facts.texts.results.get(symbol.name)) and not frame.is_within(
                module, symbol.name
            ):
                inner = entered(module, function, call, frame)
                inner.instance = frame.instance if function.owner else None
                yield from self.ways(result, inner)
        elif not symbol or symbol.kind == "variable":
            for way in self.ways(call.callee, frame):
                for result_way in self._applied(way.value, way.frame, call, frame):
                    yield result_way._replace(guards=way.guards + result_way.guards)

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

    def _refuted(self, guard: str, frame: Frame) -> bool:
        """Whether a test of a parameter fails for the constant that this caller passes."""
        test = _PLAIN_TEST.fullmatch(guard) if frame.arguments else None
        passed = frame.arguments.get(test["name"]) if test and frame.arguments else None
        if not test or not passed:
            return False
        value = passed.slot.value
        if value == x.NONE:
            is_none, is_true = True, False
        elif isinstance(value, str) or (
            isinstance(value, x.Concat) and any(isinstance(p, str) for p in value.parts)
        ):
            is_none, is_true = False, value != ""
        else:
            return False
        holds = is_none != bool(test["is_not"]) if test["none"] else is_true
        return holds == bool(test["not"])


def _handed_on(slot: x.Slot) -> x.Slot:
    return x.Slot(slot.source, x.Argument(slot.source, x.LAMBDA))


def _unnamed(value: x.Expr) -> x.Expr:
    return _unnamed(value.value) if isinstance(value, x.Named) else value


def source_of(value: x.Expr) -> str:
    if isinstance(value, str):
        return repr(value)
    return " + ".join(map(source_of, value.parts)) if isinstance(value, x.Concat) else value.source
