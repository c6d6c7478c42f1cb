"""Expressions that build a message or an exception, reduced to what matters for its text."""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct


class Term(Struct, array_like=True, gc=False, tag=True):
    pass


class Unknown(Term):
    source: str
    may_be_empty: bool = False


class Caught(Term):
    """The name of an `except ... as` clause."""

    source: str


class Name(Term):
    """A dotted name that is no local variable."""

    source: str


class Argument(Term):
    """A parameter that still holds what the caller passed."""

    source: str
    function: str


class Named(Term):
    """A local variable, with what it holds."""

    source: str
    value: Expr


class Slot(Term):
    """A value put into a template. One with a conversion or format has no `value`."""

    source: str
    value: Expr | None


class Concat(Term):
    parts: list[Expr]


class Choice(Term):
    source: str
    options: list[tuple[list[str], Expr]]  # Each with the guards under which it is taken.


class Items(Term):
    """A list or tuple display."""

    source: str
    items: list[Expr]


class Join(Term):
    source: str
    separator: Expr
    items: Expr


class Call(Term):
    source: str
    callee: Expr
    args: list[Slot]  # A starred one has a source that starts with `*`.
    keywords: dict[str, Slot]


class Format(Term):
    """`template.format(...)`, or `template % ...` if `percent`."""

    source: str
    template: Expr
    args: list[Slot]
    keywords: dict[str, Slot]
    percent: bool


class Formatter(Term):
    """`template.format`, to be called later."""

    source: str
    template: Expr


class Tidied(Term):
    """Text after `strip`, `lstrip`, `rstrip` or `dedent`, or with a number of characters cut off its end."""

    source: str
    how: str
    value: Expr


class Repeated(Term):
    """Any number of these, as a loop or a comprehension makes them."""

    source: str
    bodies: list[Expr]


class Table(Term):
    source: str
    rows: list[tuple[str, int, Expr]]  # The key (a string's text, or else its source), line and value.


class Element(Term):
    """One item of a table, or of what a call returns or yields."""

    source: str
    of: Expr
    key: str | None = None  # Where it is a literal.


class Lambda(Term):
    source: str
    parameters: list[str]
    body: Expr


class EnumMember(Term):
    """In a template it shows as `printed`. Added to a string, or joined, it shows as `value`."""

    source: str
    printed: Expr
    value: Expr


Expr: TypeAlias = (
    str
    | Unknown
    | Caught
    | Name
    | Argument
    | Named
    | Slot
    | Concat
    | Choice
    | Items
    | Join
    | Call
    | Format
    | Formatter
    | Tidied
    | Repeated
    | Table
    | Element
    | Lambda
    | EnumMember
)
LAMBDA = "<lambda>"
NONE = Unknown("None")
