"""An expression to the wordings that it can have."""

import re
import textwrap
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from raisebook.evidence.messages.follow import Follower, Way, source_of
from raisebook.evidence.messages.formats import fields
from raisebook.evidence.messages.frame import Frame
from raisebook.evidence.messages.wording import (
    DISTINCTIVE,
    MAX_WORDINGS,
    Hole,
    Part,
    Piece,
    Wording,
    concatenated,
    distinct,
    said,
    unknown,
)
from raisebook.extract import expressions as x

MAX_DEPTH = 24
_SEPARATOR = "\ue000"  # Marks where `join` puts its separator.
_VALUE = "\ue001"  # Stands for a placeholder while text is tidied.


class Writer:
    def __init__(self, follower: Follower) -> None:
        self.follower = follower
        self.passed_empty: set[tuple[str, str, str]] = set()  # Module, function and parameter.
        self._eager = False
        self._depth = 0
        self._empty_methods: dict[str, bool] = {}

    def message(self, value: x.Expr, frame: Frame) -> list[Wording]:
        """The wordings of a whole message. Values are spelled out only where little else would be left."""
        wordings = self._text(value, frame, printed=True)
        if any(wording.holes and len(wording.literal.strip()) < DISTINCTIVE for wording in wordings):
            self._eager = True
            wordings = self._text(value, frame, printed=True)
            self._eager = False
        return [wording for wording in wordings if wording.pieces] or wordings

    def _text(
        self, value: x.Expr, frame: Frame, listed: bool = False, printed: bool = False
    ) -> list[Wording]:
        """With `listed`, the value is a list that is being joined. With `printed`, `str` is applied to it."""
        if isinstance(value, str):
            return said(value)
        if self._depth > MAX_DEPTH:
            return said(Hole(source_of(value), frame, may_be_empty=True))
        self._depth += 1
        ways = [
            way._replace(value=way.value.printed if printed else way.value.value)
            if isinstance(way.value, x.EnumMember)
            else way
            for way in self.follower.ways(value, frame)
        ]
        # Code tests a message for None before it raises it.
        ways = [way for way in ways if way.value != x.NONE or self._depth > 1] or ways
        wordings = [
            _on_way(wording, way) for way in ways for wording in (self._list if listed else self._built)(way)
        ]
        self._depth -= 1
        if len(wordings) > 1:
            wordings = distinct(wordings)
        if not wordings:
            return said(Hole(source_of(value), frame, may_be_empty=True))
        says_nothing = not any(wording.literal for wording in wordings) and any(w.pieces for w in wordings)
        # A passed value keeps the name that its caller gives it.
        is_passed_on = isinstance(value, x.Argument) and [len(wording.pieces) for wording in wordings] == [1]
        names_itself = is_passed_on or isinstance(value, x.Concat | x.Slot)
        if len(wordings) > MAX_WORDINGS or (says_nothing and not names_itself):
            return said(unknown(wordings, source_of(value), frame))
        return wordings

    def _built(self, way: Way) -> list[Wording]:
        value, frame = way.value, way.frame
        match value:
            case str():
                return said(value)
            case x.Concat(parts):
                return concatenated([Part(self._text(part, frame), source_of(part)) for part in parts], frame)
            case x.Slot():
                return self._slot(value, frame)
            case x.Format():
                return [
                    w for form in self._text(value.template, frame) for w in self._format(form, value, frame)
                ]
            case x.Join():
                return self._join(value, frame)
            case x.Tidied():
                return [_tidied(wording, value.how) for wording in self._text(value.value, frame)]
            case x.Repeated():
                return self._repeated(value, frame, listed=False)
            case x.Argument(name):
                own = frame.owner(value).arguments is None and value.function == frame.function
                is_passed_empty = (frame.module.name, value.function, name) in self.passed_empty
                may_be_empty = is_passed_empty or frame.default(value) in ('""', "''")
                return said(Hole(name, frame, may_be_empty, frozenset([name] if own else [])))
            case x.Call():
                return said(Hole(value.source, frame, self._may_return_nothing(value)))
        return said(Hole(value.source, frame, isinstance(value, x.Unknown) and value.may_be_empty))

    def _slot(self, slot: x.Slot, frame: Frame) -> list[Wording]:
        # A slot with a conversion has no value, but `Mode.FAST!r` can still be told.
        value = self.follower.enum_text(slot.source, frame) if slot.value is None else slot.value
        if value is None:
            return said(Hole(slot.source, frame))
        wordings = self._text(value, frame, printed=True)
        is_passed_on = isinstance(value, x.Argument) and frame.passed(value)
        # What an exception's own class wraps is the message that the `raise` wrote, however short.
        is_wrapped = frame.instance and any(hole.frame.instance is None for hole in wordings[0].holes)
        if len(wordings) == 1 and (is_passed_on or is_wrapped or not wordings[0].holes):
            return wordings
        if any(wording.literal if self._eager else wording.is_sentence for wording in wordings):
            return wordings
        return said(unknown(wordings, slot.source, frame))

    def _format(self, form: Wording, call: x.Format, frame: Frame) -> list[Wording]:
        if not form.literal:
            return said(unknown([form], call.source, frame))
        try:
            pieces = list(fields(form.pieces, call))
        except ValueError:
            return said(Hole(call.source, frame))
        parts = [
            Part(self._slot(piece, frame), piece.source)
            if isinstance(piece, x.Slot)
            else Part(said(piece), "")
            for piece in pieces
        ]
        return concatenated([Part([form.saying([])], ""), *parts], frame)

    def _join(self, join: x.Join, frame: Frame) -> list[Wording]:
        separator = self._text(join.separator, frame)
        if len(separator) > 1 or separator[0].holes:  # It may be `os.path.join`, or a thread's.
            return said(Hole(join.source, frame))
        return [
            _separated(wording, separator[0].literal)
            for wording in self._text(join.items, frame, listed=True)
        ]

    def _list(self, way: Way) -> list[Wording]:
        value, frame = way.value, way.frame
        match value:
            case "":  # A branch that adds no item.
                return said()
            case x.Items(_, items):
                mark = Part(said(_SEPARATOR), "")
                parts = [
                    part for item in items for part in (mark, Part(self._text(item, frame), source_of(item)))
                ]
                return concatenated(parts, frame)
            case x.Concat(lists):
                return concatenated(
                    [Part(self._text(one, frame, True), source_of(one)) for one in lists], frame
                )
            case x.Repeated():
                return self._repeated(value, frame, listed=True)
        return said(Hole(source_of(value), frame, may_be_empty=True))

    def _repeated(self, repeated: x.Repeated, frame: Frame, listed: bool) -> list[Wording]:
        others = Hole(repeated.source, frame, may_be_empty=True)
        bodies = [w for body in repeated.bodies if self._eager for w in self._text(body, frame, listed)]
        worded = [wording.saying([*wording.pieces, others]) for wording in bodies if wording.is_sentence]
        return worded or said(others)

    def _may_return_nothing(self, call: x.Call) -> bool:
        """For a method of an object whose class is not known: whether one of that name can return no text."""
        _, dot, method = source_of(call.callee).rpartition(".")
        if dot and method not in self._empty_methods:
            self._empty_methods[method] = False
            writer = Writer(Follower(self.follower.library))
            writer._empty_methods = self._empty_methods
            for symbol in self.follower.library.by_member_name.get(method, ()):
                module = self.follower.library.modules[symbol.module]
                if result := module.facts.texts.results.get(symbol.name):
                    wordings = writer._text(result, Frame(module, symbol.name))
                    self._empty_methods[method] |= any(wording.may_be_empty for wording in wordings)
        return bool(dot) and self._empty_methods[method]


def _on_way(wording: Wording, way: Way) -> Wording:
    if not (way.guards or way.written_at):
        return wording
    return replace(
        wording,
        deciding=way.guards + wording.deciding,
        picks=way.picks + wording.picks,
        written_at=way.written_at or wording.written_at,
    )


def _separated(wording: Wording, separator: str) -> Wording:
    """Every item but the first gets the separator. A placeholder for unknown items covers their own."""
    pieces: list[Piece] = []
    is_first = True
    for piece in wording.pieces:
        if isinstance(piece, str) and _SEPARATOR in piece:
            piece = piece.replace(_SEPARATOR, "", is_first).replace(_SEPARATOR, separator)
            is_first = False
        pieces.append(piece)
    return wording.saying(pieces)


def _tidied(wording: Wording, how: str) -> Wording:
    pieces = list(wording.pieces)
    if how == "dedent":
        dedented = textwrap.dedent("".join(p if isinstance(p, str) else _VALUE for p in pieces))
        holes = iter(wording.holes)
        return wording.saying(next(holes, p) if p == _VALUE else p for p in re.split(f"({_VALUE})", dedented))
    if how in ("strip", "lstrip"):
        _trim(pieces, range(len(pieces)), str.lstrip)
    if how in ("strip", "rstrip"):
        _trim(pieces, reversed(range(len(pieces))), str.rstrip)
    if how.isdecimal():
        # The cut may fall in the values after the last text.
        last = max((index for index, piece in enumerate(pieces) if isinstance(piece, str)), default=-1)
        pieces[last + 1 :] = [
            hole._replace(may_be_empty=True) for hole in Wording(tuple(pieces[last + 1 :])).holes
        ]
        _trim(pieces, reversed(range(len(pieces))), lambda text: text[: -int(how)])
    return wording.saying(pieces)


def _trim(pieces: list[Piece], from_the_edge: Iterable[int], trim: Callable[[str], str]) -> None:
    """Trim the text at one edge, which is also the text next to placeholders that may be empty."""
    for index in from_the_edge:
        piece = pieces[index]
        if isinstance(piece, str):
            pieces[index] = trim(piece)
        if isinstance(piece, str) or not piece.may_be_empty:
            return
