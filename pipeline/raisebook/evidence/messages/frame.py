"""The function in which an expression is evaluated, and what its parameters hold."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from raisebook.evidence.library import Module, Symbol
from raisebook.extract import expressions as x
from raisebook.extract.facts import Function, Local, Parameter


@dataclass(eq=False, slots=True)
class Frame:
    module: Module
    function: str = ""
    locals: list[Local] = field(default_factory=list)
    arguments: dict[str, Bound] | None = None  # None where the caller is not known.
    instance: Instance | None = None  # The exception being made, if this is one of its methods.
    outer: Frame | None = None  # Where a lambda was written.
    caller: Frame | None = None
    extra_keywords: list[str] | None = None  # Those that `**kwargs` holds, if that is known.

    def is_within(self, module: Module, function: str) -> bool:
        here = self.module is module and self.function == function
        return here or (self.caller is not None and self.caller.is_within(module, function))

    @property
    def is_in_exception_class(self) -> bool:
        return self.instance is not None or (self.caller is not None and self.caller.is_in_exception_class)

    def owner(self, argument: x.Argument) -> Frame:
        return self.outer if self.outer and argument.function != x.LAMBDA else self

    def passed(self, argument: x.Argument) -> Bound | None:
        owner = self.owner(argument)
        if owner.arguments is None or argument.function not in (owner.function, x.LAMBDA):
            return None
        return owner.arguments.get(argument.source)

    def default(self, argument: x.Argument) -> str | None:
        function = self.module.outline.functions.get(argument.function)
        parameters = function.parameters if function else []
        return next((p.default for p in parameters if p.name == argument.source), None)


class Bound(NamedTuple):
    slot: x.Slot
    frame: Frame


@dataclass(eq=False, slots=True)
class Instance:
    cls: Symbol
    lineage: list[Symbol]  # The class and its bases, up to the first built-in one.
    attributes: dict[str, Bound] = field(default_factory=dict)


def entered(module: Module, function: Function, call: x.Call, caller: Frame) -> Frame:
    """The callee's frame."""
    call = unpacked(call, caller) if caller.instance else call
    parameters = function.parameters
    if function.owner and "staticmethod" not in function.decorators:
        parameters = parameters[1:]
    frame = Frame(module, function.name, caller=caller)
    arguments: dict[str, Bound] = {}
    frame.arguments = arguments
    if "classmethod" in function.decorators and function.parameters and isinstance(call.callee, x.Name):
        cls = call.callee.source.rpartition(".")[0]
        arguments[function.parameters[0].name] = Bound(x.Slot(cls, x.Name(cls)), caller)
    known = call.args[: next((i for i, slot in enumerate(call.args) if slot.source.startswith("*")), None)]
    positional = [p for p in parameters if p.kind in ("positional-only", "ordinary")]
    arguments.update((p.name, Bound(slot, caller)) for p, slot in zip(positional, known, strict=False))
    arguments.update((name, Bound(slot, caller)) for name, slot in call.keywords.items())
    if len(known) == len(call.args):
        frame.extra_keywords = [name for name in call.keywords if all(p.name != name for p in parameters)]
        for parameter in parameters:
            if parameter.kind == "*":
                rest: list[x.Expr] = list(known[len(positional) :])
                arguments[parameter.name] = Bound(
                    x.Slot(parameter.name, x.Items(parameter.name, rest)), caller
                )
            elif parameter.name not in arguments and (default := _default(parameter)) is not None:
                arguments[parameter.name] = Bound(x.Slot(parameter.name, default), Frame(module))
    return frame


def unpacked(call: x.Call, frame: Frame) -> x.Call:
    """The call with `*args` and `**kwargs` replaced by what the function that makes it was given."""
    function = frame.module.outline.functions.get(frame.function)
    if function is None or frame.arguments is None:
        return call
    starred = {p.kind + p.name: p for p in function.parameters if p.kind in ("*", "**")}
    args: list[x.Slot] = []
    keywords = dict(call.keywords)
    for slot in call.args:
        parameter = starred.get(slot.source)
        given = frame.arguments.get(parameter.name) if parameter and parameter.kind == "*" else None
        if given and isinstance(given.slot.value, x.Items):
            for index, item in enumerate(given.slot.value.items):
                assert isinstance(item, x.Slot)
                name = f"{slot.source[1:]}[{index}]"
                frame.arguments[name] = Bound(item, given.frame)
                args.append(x.Slot(item.source, x.Argument(name, frame.function)))
        elif parameter and parameter.kind == "**" and frame.extra_keywords is not None:
            keywords |= {n: x.Slot(n, x.Argument(n, frame.function)) for n in frame.extra_keywords}
        else:
            args.append(slot)
    return x.Call(call.source, call.callee, args, keywords)


def _default(parameter: Parameter) -> x.Expr | None:
    source = parameter.default
    if source is None:
        return None
    if source == "None":
        return x.NONE
    if source[0] in "'\"":
        try:
            return str(ast.literal_eval(source))
        except (ValueError, SyntaxError):
            return None
    return x.Name(source) if source.replace(".", "").isidentifier() else None
