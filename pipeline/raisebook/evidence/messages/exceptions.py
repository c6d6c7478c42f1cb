"""What a `raise` raises: its class, and the text that the class makes of its arguments."""

import dataclasses
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from raisebook.evidence.library import Library, Symbol, builtin_class
from raisebook.evidence.messages.builder import WordingBuilder
from raisebook.evidence.messages.context import BoundArgument, CallContext, Instance, callee_context, unpacked
from raisebook.evidence.messages.resolver import MAX_STEPS, PRINTED_BY_BASE, Alternative, Resolver, source_of
from raisebook.evidence.messages.wording import (
    MAX_WORDINGS,
    Piece,
    Placeholder,
    Wording,
    distinct,
    one_wording,
)
from raisebook.extract import expressions as x
from raisebook.extract.facts import Assignment, Class

ASSERTION = Symbol("external", "", "builtins.AssertionError")
USER_WARNING = Symbol("external", "", "builtins.UserWarning")
# `raise error_type(text)` keeps the text. Any other unknown callee may change it, and is skipped.
_CLASS_VARIABLE = re.compile(r"(?i)(?:type|class|cls|category|__class__)(?:\(\w+\))?$")
_NAMED_FIELD = re.compile(r"%\((\w+)\)[-#0 +]*\d*(?:\.\d+)?[a-z]")

BaseArguments = list[tuple[list[x.Slot], CallContext]]


class Raised(NamedTuple):
    cls: Symbol | None
    wording: Wording  # Without pieces if there is no message.


class RaiseReader:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.resolver = Resolver(library)
        self.builder = WordingBuilder(self.resolver)

    def raised(self, value: x.Expr, context: CallContext) -> list[Raised]:
        """Empty if the exception is made somewhere that cannot be told."""
        self.resolver.steps = 0
        found = [
            Raised(cls, replace(wording, deciding=alternative.guards + wording.deciding))
            for alternative in self.resolver.alternatives(value, context)
            for cls, wording in self._exceptions(alternative)
        ]
        return found[:MAX_WORDINGS]

    def asserted(self, message: x.Expr, context: CallContext) -> list[Raised]:
        self.resolver.steps = 0
        return [Raised(ASSERTION, wording) for wording in self.builder.message(message, context)]

    def warned(self, call: x.Call, context: CallContext) -> list[Raised]:
        message = call.args[0] if call.args else call.keywords.get("message")
        category = call.args[1] if len(call.args) > 1 else call.keywords.get("category")
        if message is None or message.value is None:
            return []
        if instances := [one for one in self.raised(message.value, context) if one.cls]:
            return instances
        cls = self._class(category.value, context) if category and category.value else USER_WARNING
        return [Raised(cls, wording) for wording in self.builder.message(message.value, context)]

    def logged(self, call: x.Call, context: CallContext) -> list[Raised]:
        if not call.args or (template := call.args[0].value) is None:
            return []
        message = (
            x.Format(call.args[0].source, template, call.args[1:], {}, True) if call.args[1:] else template
        )
        return [
            Raised(None, wording) for _, wording in self.asserted(message, context) if wording.literal.strip()
        ]

    def _exceptions(self, alternative: Alternative) -> Iterator[Raised]:
        value, context = alternative.value, alternative.context
        call = value if isinstance(value, x.Call) else x.Call(source_of(value), value, [], {})
        if cls := self._class(call.callee, context):
            yield from (Raised(cls, wording) for wording in self._constructed(cls, call, context))
        elif len(call.args) == 1 and (
            isinstance(call.callee, x.Argument) or _CLASS_VARIABLE.search(source_of(call.callee))
        ):
            yield from (Raised(None, wording) for wording in self._printed(None, call.args, context))

    def _class(self, value: x.Expr, context: CallContext) -> Symbol | None:
        """The class that an expression names: the first, if several; for a parameter, its default."""
        alternative = self.resolver.alternatives(value, context)[0]
        name = (
            alternative.context.default(alternative.value)
            if isinstance(alternative.value, x.Argument)
            else None
        )
        name = alternative.value.source if isinstance(alternative.value, x.Name) else name
        if name is None or name == "None":
            return None
        symbol = self.resolver.symbol(name, alternative.context)
        if symbol and symbol.kind == "class":
            return symbol
        if symbol and (built_in := builtin_class(symbol)):
            return symbol if issubclass(built_in, BaseException) else None
        # A name from another package, or made at run time, is taken for a class if it is in CamelCase.
        symbol = symbol or Symbol("external", "", name)
        bare = symbol.name.rpartition(".")[2].lstrip("_")
        return symbol if symbol.kind != "function" and bare[:1].isupper() and not bare.isupper() else None

    def _constructed(self, cls: Symbol, call: x.Call, context: CallContext) -> list[Wording]:
        # A built-in exception has `__init__` and `__str__`, which hide those of the bases after it.
        lineage = list(takewhile(lambda base: not builtin_class(base), self.library.lineage(cls)))
        instance = Instance(cls, lineage)
        reached = self._initialized(instance, lineage, call, context)
        if (given := instance.attributes.get("self.args")) and isinstance(items := given.slot.value, x.Items):
            reached = [([x.Slot(source_of(item), item) for item in items.items], given.context)]
        printer = self.library.method(lineage, "__str__")
        if not printer:
            return [wording for args, caller in reached for wording in self._printed(cls, args, caller)]
        wordings = [w for args, caller in reached for w in self._str(printer, instance, args, caller)]
        worded = [wording for wording in wordings if wording.literal.strip()]
        if len(worded) == len(wordings):
            return distinct(wordings)
        # This `__str__` cannot be followed, as with `repr(list(self))`. The text that it was given stands in.
        given_texts = [self._argument(slot, context) for slot in [*call.args[:1], *_message_keywords(call)]]
        stand_ins = [_with_named_fields(w, context) for texts in given_texts[:1] for w in texts]
        is_text = any(wording.literal.strip() for wording in stand_ins) or len(call.args) == 1
        return distinct([*worded, *stand_ins] if is_text and stand_ins else wordings)

    def _str(
        self, method: Symbol, instance: Instance, args: list[x.Slot], caller: CallContext
    ) -> list[Wording]:
        """What the class's own `__str__` returns, when these arguments have reached `BaseException`."""
        module = self.library.modules[method.module]
        inner = CallContext(module, method.name, arguments={}, instance=instance)
        instance.attributes["self.args"] = BoundArgument(
            x.Slot("self.args", x.Items("self.args", [*args])), caller
        )
        instance.attributes.pop(PRINTED_BY_BASE, None)
        if len(args) == 1:
            instance.attributes[PRINTED_BY_BASE] = BoundArgument(args[0], caller)
        result = module.facts.texts.results.get(method.name)
        return self.builder.message(result, inner) if result else one_wording(Placeholder("str(self)", inner))

    def _initialized(
        self, instance: Instance, lineage: list[Symbol], call: x.Call, context: CallContext
    ) -> BaseArguments:
        """Run the constructors, and return the arguments that reach `BaseException`."""
        for position, cls in enumerate(lineage):
            definition = self.library.definition(cls)
            if not isinstance(definition, Class):
                continue
            module = self.library.modules[cls.module]
            name = f"{cls.name}.__init__"
            if name not in module.outline.functions and any("dataclass" in d for d in definition.decorators):
                passed = {field.name: slot for field, slot in zip(definition.fields, call.args, strict=False)}
                for field, slot in (passed | call.keywords).items():
                    instance.attributes[f"self.{field}"] = BoundArgument(slot, context)
                name = f"{cls.name}.__post_init__"
            if not (initializer := module.facts.texts.initializers.get(name)):
                continue
            inner = callee_context(module, module.outline.functions[name], call, context)
            inner.instance = instance
            for assignment in initializer.assignments:
                if not assignment.is_after_base_call:
                    self._assign(instance, assignment, inner)
            reached = [
                one
                for guards, base_call in initializer.base_calls
                if isinstance(base_call, x.Call) and self.resolver.holds(guards, inner) is not False
                for one in self._base_call(instance, lineage[position + 1 :], base_call, inner)
            ]
            for assignment in initializer.assignments:
                if assignment.is_after_base_call:
                    self._assign(instance, assignment, inner)
            if reached:
                return reached
            break
        return [([slot for slot in call.args if not slot.source.startswith("**")], context)]

    def _assign(self, instance: Instance, assignment: Assignment, context: CallContext) -> None:
        name, value = assignment.attribute, assignment.value
        runs = self.resolver.holds(assignment.guards, context)
        if runs is False:
            return
        default = self.library.member(instance.cls, name.removeprefix("self."))
        if runs is None and (name in instance.attributes or (default and self.library.definition(default))):
            value = x.Choice(name, [([], x.Name(name)), ([], value)])  # It may keep what it had.
        # The value sees the attributes as they are now, as `self.message = self.message + hint` needs.
        before = dataclasses.replace(instance, attributes=dict(instance.attributes))
        instance.attributes[name] = BoundArgument(
            x.Slot(name, value), dataclasses.replace(context, instance=before)
        )

    def _base_call(
        self, instance: Instance, rest: list[Symbol], call: x.Call, context: CallContext
    ) -> BaseArguments:
        self.resolver.steps += 1
        if self.resolver.steps > MAX_STEPS:
            return [([x.Slot("...", None)], context)]
        base_name = source_of(call.callee).removesuffix(".__init__")
        is_bound = base_name.startswith("super(") or base_name == source_of(call.callee)
        call = unpacked(call, context)
        args = call.args
        if not is_bound:
            base = self.resolver.symbol(base_name, context)
            rest, args = rest[rest.index(base) :] if base in rest else [], args[1:]
        return self._initialized(
            instance, rest, x.Call(call.source, call.callee, args, call.keywords), context
        )

    def _printed(self, cls: Symbol | None, args: list[x.Slot], context: CallContext) -> list[Wording]:
        """As `BaseException.__str__` and its built-in overrides print these arguments."""
        if not args:
            return one_wording()
        bases = [builtin_class(base) for base in self.library.lineage(cls)] if cls else []
        if OSError in bases and len(args) > 1:
            texts = self._argument(args[1], context)
            number = args[0].source if args[0].source.isdecimal() else Placeholder(args[0].source, context)
            return [w.with_pieces(["[Errno ", number, "] ", *w.pieces]) for w in texts]
        options = (self._argument(arg, context) for arg in (args[:1] if SyntaxError in bases else args))
        wordings = max(options, key=lambda option: len(option[0].literal))
        is_foreign = bool(cls) and not any(bases)  # From another package, whose source is not read.
        if is_foreign or SyntaxError in bases or (len(args) == 1 and KeyError not in bases):
            return wordings
        if len(args) > 1 and not any(wording.literal for wording in wordings):
            return one_wording(Placeholder(f"({', '.join(arg.source for arg in args)})", context))
        # These print the repr, whose quotes depend on the values: keep to what lies between them.
        return [w.with_pieces(_escaped(p) if isinstance(p, str) else p for p in w.pieces) for w in wordings]

    def _argument(self, slot: x.Slot, context: CallContext) -> list[Wording]:
        return self.builder.message(x.Unknown(slot.source) if slot.value is None else slot.value, context)


def _message_keywords(call: x.Call) -> list[x.Slot]:
    return [slot for name, slot in call.keywords.items() if name in ("message", "msg")]


def _with_named_fields(wording: Wording, context: CallContext) -> Wording:
    """`%(value)s` becomes a placeholder: a class that is given such text fills it in."""
    pieces: list[Piece] = []
    for piece in wording.pieces:
        if isinstance(piece, str):
            parts = _NAMED_FIELD.split(piece)
            pieces += [
                Placeholder(part, context, may_be_empty=True) if n % 2 else part
                for n, part in enumerate(parts)
            ]
        else:
            pieces.append(piece)
    return wording.with_pieces(pieces)


def _escaped(text: str) -> str:
    return "".join(c if c in "'\"" else repr(c)[1:-1] for c in text)
