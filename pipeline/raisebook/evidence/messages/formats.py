"""The fields of `str.format` and `%` templates."""

import re
from collections.abc import Iterator
from itertools import count
from string import Formatter

from raisebook.evidence.messages.wording import Piece
from raisebook.extract import expressions as x

_PERCENT = re.compile(
    r"%(?:\((?P<key>[^)]*)\))?(?P<layout>[-#0 +]*(?:\*|\d*)(?:\.(?:\*|\d*))?)[hlL]?(?P<type>.)?", re.DOTALL
)
_FIELD_HEAD = re.compile(r"[^.\[]*")


def fields(pieces: tuple[Piece, ...], call: x.Format) -> Iterator[Piece | x.Slot]:
    """The template with each field replaced by its argument. Raises ValueError if Python would."""
    positions = count()
    for piece in pieces:
        if isinstance(piece, str):
            yield from (_percent if call.percent else _braces)(piece, call, positions)
        else:
            yield piece


def _braces(template: str, call: x.Format, positions: Iterator[int]) -> Iterator[str | x.Slot]:
    for literal, name, spec, conversion in Formatter().parse(template):
        yield literal
        if name is None:
            continue
        head = _FIELD_HEAD.findall(name)[0]
        if head and not head.isdecimal():
            slot = call.keywords.get(head) or x.Slot(head, None)
        else:
            slot = _positional(call.args, int(head) if head else next(positions))
        for _ in range((spec or "").count("{}")):
            next(positions)
        suffix = (
            name.removeprefix(head) + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
        )
        yield x.Slot(slot.source + suffix, None) if suffix else slot


def _percent(template: str, call: x.Format, positions: Iterator[int]) -> Iterator[str | x.Slot]:
    specs = list(_PERCENT.finditer(template))
    args = call.args
    if len(args) == 1 and sum(spec["type"] != "%" for spec in specs) > 1:
        args = [x.Slot(f"*{args[0].source}", None)]
    end = 0
    for spec in specs:
        yield template[end : spec.start()]
        end = spec.end()
        if spec["type"] == "%":
            yield "%"
            continue
        if not spec["type"] or spec["type"] not in "diouxXeEfFgGcrsa":
            raise ValueError(spec[0])
        for _ in range(spec["layout"].count("*")):
            next(positions)
        if (key := spec["key"]) is not None:
            slot = call.keywords.get(key) or x.Slot(key, None)
        else:
            slot = _positional(args, next(positions))
        converted = {"s": slot.value, "r": x.Unknown(f"repr({slot.source})")}
        yield x.Slot(slot.source, None if spec["layout"] else converted.get(spec["type"]))
    yield template[end:]


def _positional(args: list[x.Slot], index: int) -> x.Slot:
    for position, slot in enumerate(args):
        if slot.source.startswith("*") and position <= index:
            return x.Slot(f"{slot.source.lstrip('*')}[{index - position}]", None)
        if position == index:
            return slot
    raise ValueError(index)
