"""The function in which an expression is evaluated, and what its parameters hold."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from raisebook.evidence.library import Module, Symbol
from raisebook.extract import expressions as x
from raisebook.extract.facts import Function, Local, Parameter


@dataclass(eq=False, slots=True)
class CallContext:
    """One call of a function, as far as the source shows it."""

    module: Module
    function: str = ""
    locals: list[Local] = field(default_factory=list)
    arguments: dict[str, BoundArgument] | None = None  # None where the caller is not known.
    instance: Instance | None = None  # The exception being made, if this is one of its methods.
    outer: CallContext | None = None  # Where a lambda was written.
    caller: CallContext | None = None
    extra_keywords: list[str] | None = None  # Those that `**kwargs` holds, if that is known.

    def is_within(self, module: Module, function: str) -> bool:
        here = self.module is module and self.function == function
        return here or (self.caller is not None and self.caller.is_within(module, function))

    @property
    def is_in_exception_class(self) -> bool:
        return self.instance is not None or (self.caller is not None and self.caller.is_in_exception_class)

    def owner(self, argument: x.Argument) -> CallContext:
        return self.outer if self.outer and argument.function != x.LAMBDA else self

    def passed(self, argument: x.Argument) -> BoundArgument | None:
        owner = self.owner(argument)
        if owner.arguments is None or argument.function not in (owner.function, x.LAMBDA):
            return None
        return owner.arguments.get(argument.source)

    def default(self, argument: x.Argument) -> str | None:
        function = self.module.outline.functions.get(argument.function)
        parameters = function.parameters if function else []
        return next((p.default for p in parameters if p.name == argument.source), None)


class BoundArgument(NamedTuple):
    """An expression, and the context in which it was written."""

    slot: x.Slot
    context: CallContext


@dataclass(eq=False, slots=True)
class Instance:
    cls: Symbol
    lineage: list[Symbol]  # The class and its bases, up to the first built-in one.
    attributes: dict[str, BoundArgument] = field(default_factory=dict)


def callee_context(module: Module, function: Function, call: x.Call, caller: CallContext) -> CallContext:
    """The context inside `function`, with this call's arguments bound to its parameters."""
    call = unpacked(call, caller) if caller.instance else call
    parameters = function.parameters
    if function.owner and "staticmethod" not in function.decorators:
        parameters = parameters[1:]
    context = CallContext(module, function.name, caller=caller)
    arguments: dict[str, BoundArgument] = {}
    context.arguments = arguments
    if "classmethod" in function.decorators and function.parameters and isinstance(call.callee, x.Name):
        cls = call.callee.source.rpartition(".")[0]
        arguments[function.parameters[0].name] = BoundArgument(x.Slot(cls, x.Name(cls)), caller)
    known = call.args[: next((i for i, slot in enumerate(call.args) if slot.source.startswith("*")), None)]
    positional = [p for p in parameters if p.kind in ("positional-only", "ordinary")]
    arguments.update(
        (p.name, BoundArgument(slot, caller)) for p, slot in zip(positional, known, strict=False)
    )
    arguments.update((name, BoundArgument(slot, caller)) for name, slot in call.keywords.items())
    if len(known) == len(call.args):
        context.extra_keywords = [name for name in call.keywords if all(p.name != name for p in parameters)]
        for parameter in parameters:
            if parameter.kind == "*":
                rest: list[x.Expr] = list(known[len(positional) :])
                arguments[parameter.name] = BoundArgument(
                    x.Slot(parameter.name, x.Items(parameter.name, rest)), caller
                )
            elif parameter.name not in arguments and (default := _default(parameter)) is not None:
                arguments[parameter.name] = BoundArgument(
                    x.Slot(parameter.name, default), CallContext(module)
                )
    return context


def unpacked(call: x.Call, context: CallContext) -> x.Call:
    """The call with `*args` and `**kwargs` replaced by what the function that makes it was given."""
    function = context.module.outline.functions.get(context.function)
    if function is None or context.arguments is None:
        return call
    starred = {p.kind + p.name: p for p in function.parameters if p.kind in ("*", "**")}
    args: list[x.Slot] = []
    keywords = dict(call.keywords)
    for slot in call.args:
        parameter = starred.get(slot.source)
        given = context.arguments.get(parameter.name) if parameter and parameter.kind == "*" else None
        if given and isinstance(given.slot.value, x.Items):
            for index, item in enumerate(given.slot.value.items):
                assert isinstance(item, x.Slot)
                name = f"{slot.source[1:]}[{index}]"
                context.arguments[name] = BoundArgument(item, given.context)
                args.append(x.Slot(item.source, x.Argument(name, context.function)))
        elif parameter and parameter.kind == "**" and context.extra_keywords is not None:
            keywords |= {n: x.Slot(n, x.Argument(n, context.function)) for n in context.extra_keywords}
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
