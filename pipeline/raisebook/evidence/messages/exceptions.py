"""What a `raise` raises: its class, and the text that the class makes of its arguments."""

import dataclasses
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from raisebook.evidence.library import Library, Symbol, builtin_class
from raisebook.evidence.messages.follow import MAX_STEPS, PRINTED_BY_BASE, Follower, Way, source_of
from raisebook.evidence.messages.frame import Bound, Frame, Instance, entered, unpacked
from raisebook.evidence.messages.text import Writer
from raisebook.evidence.messages.wording import MAX_WORDINGS, Hole, Piece, Wording, distinct, said
from raisebook.extract import expressions as x
from raisebook.extract.facts import Assignment, Class

ASSERTION = Symbol("external", "", "builtins.AssertionError")
USER_WARNING = Symbol("external", "", "builtins.UserWarning")
# A class that only the running program knows. Any other unknown callee may change the text.
_CLASS_VARIABLE = re.compile(r"(?i)(?:type|class|cls|category|__class__)(?:\(\w+\))?$")
_NAMED_FIELD = re.compile(r"%\((\w+)\)[-#0 +]*\d*(?:\.\d+)?[a-z]")

Reached = list[tuple[list[x.Slot], Frame]]


class Raised(NamedTuple):
    cls: Symbol | None
    wording: Wording  # Without pieces if there is no message.


class Raiser:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.follower = Follower(library)
        self.writer = Writer(self.follower)

    def raised(self, value: x.Expr, frame: Frame) -> list[Raised]:
        """Empty if the exception is made somewhere that cannot be told."""
        self.follower.steps = 0
        found = [
            Raised(cls, replace(wording, deciding=way.guards + wording.deciding))
            for way in self.follower.ways(value, frame)
            for cls, wording in self._made(way)
        ]
        return found[:MAX_WORDINGS]

    def asserted(self, message: x.Expr, frame: Frame) -> list[Raised]:
        self.follower.steps = 0
        return [Raised(ASSERTION, wording) for wording in self.writer.message(message, frame)]

    def warned(self, call: x.Call, frame: Frame) -> list[Raised]:
        message = call.args[0] if call.args else call.keywords.get("message")
        category = call.args[1] if len(call.args) > 1 else call.keywords.get("category")
        if message is None or message.value is None:
            return []
        if instances := [one for one in self.raised(message.value, frame) if one.cls]:
            return instances
        cls = self._class(category.value, frame) if category and category.value else USER_WARNING
        return [Raised(cls, wording) for wording in self.writer.message(message.value, frame)]

    def logged(self, call: x.Call, frame: Frame) -> list[Raised]:
        if not call.args or (template := call.args[0].value) is None:
            return []
        message = (
            x.Format(call.args[0].source, template, call.args[1:], {}, True) if call.args[1:] else template
        )
        return [
            Raised(None, wording) for _, wording in self.asserted(message, frame) if wording.literal.strip()
        ]

    def _made(self, way: Way) -> Iterator[Raised]:
        value, frame = way.value, way.frame
        call = value if isinstance(value, x.Call) else x.Call(source_of(value), value, [], {})
        if cls := self._class(call.callee, frame):
            yield from (Raised(cls, wording) for wording in self._constructed(cls, call, frame))
        elif len(call.args) == 1 and (
            isinstance(call.callee, x.Argument) or _CLASS_VARIABLE.search(source_of(call.callee))
        ):
            yield from (Raised(None, wording) for wording in self._printed(None, call.args, frame))

    def _class(self, value: x.Expr, frame: Frame) -> Symbol | None:
        """The exception class that an expression names. Of several, the first; or a default."""
        way = self.follower.ways(value, frame)[0]
        name = way.frame.default(way.value) if isinstance(way.value, x.Argument) else None
        name = way.value.source if isinstance(way.value, x.Name) else name
        if name is None or name == "None":
            return None
        symbol = self.follower.symbol(name, way.frame)
        if symbol and symbol.kind == "class":
            return symbol
        if symbol and (built_in := builtin_class(symbol)):
            return symbol if issubclass(built_in, BaseException) else None
        # Of a class from elsewhere, or one made at run time, only its name can tell.
        symbol = symbol or Symbol("external", "", name)
        bare = symbol.name.rpartition(".")[2].lstrip("_")
        return symbol if symbol.kind != "function" and bare[:1].isupper() and not bare.isupper() else None

    def _constructed(self, cls: Symbol, call: x.Call, frame: Frame) -> list[Wording]:
        # A built-in exception has both methods, and so hides those of the bases after it.
        lineage = list(takewhile(lambda base: not builtin_class(base), self.library.lineage(cls)))
        instance = Instance(cls, lineage)
        reached = self._initialized(instance, lineage, call, frame)
        if (given := instance.attributes.get("self.args")) and isinstance(items := given.slot.value, x.Items):
            reached = [([x.Slot(source_of(item), item) for item in items.items], given.frame)]
        printer = self.library.method(lineage, "__str__")
        if not printer:
            return [wording for args, caller in reached for wording in self._printed(cls, args, caller)]
        wordings = [w for args, caller in reached for w in self._str(printer, instance, args, caller)]
        worded = [wording for wording in wordings if wording.literal.strip()]
        if len(worded) == len(wordings):
            return distinct(wordings)
        # This `__str__` cannot be followed, as with `repr(list(self))`. The text that it was given stands in.
        given_texts = [self._argument(slot, frame) for slot in [*call.args[:1], *_message_keywords(call)]]
        stand_ins = [_with_named_fields(w, frame) for texts in given_texts[:1] for w in texts]
        is_text = any(wording.literal.strip() for wording in stand_ins) or len(call.args) == 1
        return distinct([*worded, *stand_ins] if is_text and stand_ins else wordings)

    def _str(self, method: Symbol, instance: Instance, args: list[x.Slot], caller: Frame) -> list[Wording]:
        """What the class's own `__str__` returns, when these arguments have reached `BaseException`."""
        module = self.library.modules[method.module]
        inner = Frame(module, method.name, arguments={}, instance=instance)
        instance.attributes["self.args"] = Bound(x.Slot("self.args", x.Items("self.args", [*args])), caller)
        instance.attributes.pop(PRINTED_BY_BASE, None)
        if len(args) == 1:
            instance.attributes[PRINTED_BY_BASE] = Bound(args[0], caller)
        result = module.facts.texts.results.get(method.name)
        return self.writer.message(result, inner) if result else said(Hole("str(self)", inner))

    def _initialized(self, instance: Instance, lineage: list[Symbol], call: x.Call, frame: Frame) -> Reached:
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
                    instance.attributes[f"self.{field}"] = Bound(slot, frame)
                name = f"{cls.name}.__post_init__"
            if not (initializer := module.facts.texts.initializers.get(name)):
                continue
            inner = entered(module, module.outline.functions[name], call, frame)
            inner.instance = instance
            for assignment in initializer.assignments:
                if not assignment.is_after_base_call:
                    self._assign(instance, assignment, inner)
            reached = [
                one
                for guards, base_call in initializer.base_calls
                if isinstance(base_call, x.Call) and self.follower.holds(guards, inner) is not False
                for one in self._base_call(instance, lineage[position + 1 :], base_call, inner)
            ]
            for assignment in initializer.assignments:
                if assignment.is_after_base_call:
                    self._assign(instance, assignment, inner)
            if reached:
                return reached
            break
        return [([slot for slot in call.args if not slot.source.startswith("**")], frame)]

    def _assign(self, instance: Instance, assignment: Assignment, frame: Frame) -> None:
        name, value = assignment.attribute, assignment.value
        runs = self.follower.holds(assignment.guards, frame)
        if runs is False:
            return
        default = self.library.member(instance.cls, name.removeprefix("self."))
        if runs is None and (name in instance.attributes or (default and self.library.definition(default))):
            value = x.Choice(name, [([], x.Name(name)), ([], value)])  # It may keep what it had.
        # The value sees the attributes as they are now, as `self.message = self.message + hint` needs.
        before = dataclasses.replace(instance, attributes=dict(instance.attributes))
        instance.attributes[name] = Bound(x.Slot(name, value), dataclasses.replace(frame, instance=before))

    def _base_call(self, instance: Instance, rest: list[Symbol], call: x.Call, frame: Frame) -> Reached:
        self.follower.steps += 1
        if self.follower.steps > MAX_STEPS:
            return [([x.Slot("...", None)], frame)]
        base_name = source_of(call.callee).removesuffix(".__init__")
        is_bound = base_name.startswith("super(") or base_name == source_of(call.callee)
        call = unpacked(call, frame)
        args = call.args
        if not is_bound:
            base = self.follower.symbol(base_name, frame)
            rest, args = rest[rest.index(base) :] if base in rest else [], args[1:]
        return self._initialized(instance, rest, x.Call(call.source, call.callee, args, call.keywords), frame)

    def _printed(self, cls: Symbol | None, args: list[x.Slot], frame: Frame) -> list[Wording]:
        """As `BaseException.__str__` and its built-in overrides print these arguments."""
        if not args:
            return said()
        bases = [builtin_class(base) for base in self.library.lineage(cls)] if cls else []
        if OSError in bases and len(args) > 1:
            texts = self._argument(args[1], frame)
            number = args[0].source if args[0].source.isdecimal() else Hole(args[0].source, frame)
            return [w.saying(["[Errno ", number, "] ", *w.pieces]) for w in texts]
        options = (self._argument(arg, frame) for arg in (args[:1] if SyntaxError in bases else args))
        wordings = max(options, key=lambda option: len(option[0].literal))
        is_foreign = bool(cls) and not any(bases)  # Its constructor is not ours to read.
        if is_foreign or SyntaxError in bases or (len(args) == 1 and KeyError not in bases):
            return wordings
        if len(args) > 1 and not any(wording.literal for wording in wordings):
            return said(Hole(f"({', '.join(arg.source for arg in args)})", frame))
        # These print the repr, whose quotes depend on the values: keep to what lies between them.
        return [w.saying(_escaped(p) if isinstance(p, str) else p for p in w.pieces) for w in wordings]

    def _argument(self, slot: x.Slot, frame: Frame) -> list[Wording]:
        return self.writer.message(x.Unknown(slot.source) if slot.value is None else slot.value, frame)


def _message_keywords(call: x.Call) -> list[x.Slot]:
    return [slot for name, slot in call.keywords.items() if name in ("message", "msg")]


def _with_named_fields(wording: Wording, frame: Frame) -> Wording:
    """`%(value)s` becomes a placeholder: a class that is given such text fills it in."""
    pieces: list[Piece] = []
    for piece in wording.pieces:
        if isinstance(piece, str):
            parts = _NAMED_FIELD.split(piece)
            pieces += [
                Hole(part, frame, may_be_empty=True) if n % 2 else part for n, part in enumerate(parts)
            ]
        else:
            pieces.append(piece)
    return wording.saying(pieces)


def _escaped(text: str) -> str:
    return "".join(c if c in "'\"" else repr(c)[1:-1] for c in text)
