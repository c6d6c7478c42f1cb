"""What one file says, with no knowledge of any other."""

from typing import Literal

from msgspec import Struct

from raisebook.extract.expressions import Expr

MODULE = "<module>"

ParameterKind = Literal["positional-only", "ordinary", "*", "keyword-only", "**"]
StatementKind = Literal["raise", "assert", "call"]


class Fact(Struct, array_like=True, gc=False):
    pass


class Parameter(Fact):
    name: str
    kind: ParameterKind
    default: str | None  # As the source writes it.
    annotation: str | None


class Function(Fact):
    name: str  # Qualified within the file: `Mesh.__init__`, `vmap.batched`.
    line: int
    end_line: int
    parameters: list[Parameter]
    decorators: list[str]  # As the source writes them, without the `@`.
    doc: str | None
    returns: str | None  # The annotation.
    owner: str | None  # The class, for a method.


class Class(Fact):
    name: str
    line: int
    end_line: int
    bases: list[str]  # Dotted names; an empty string for a base that is computed.
    decorators: list[str]
    doc: str | None
    fields: list[Parameter]  # Annotated attributes, as a dataclass would take them.
    instance_attributes: list[str]  # Those that a method assigns on `self`.


class Variable(Fact):
    """A name assigned in a module's or a class's body."""

    name: str
    line: int
    end_line: int
    alias: str | None  # `b.c` for `a = b.c`.
    callee: str | None  # `f` for `a = f(b.c, ...)`,
    argument: str | None  # and `b.c`.


class Outline(Fact):
    imports: dict[str, str]  # Bound name to dotted target. A relative target keeps its leading dots.
    inner_imports: dict[str, str]  # Those inside functions, which are no attributes of the module.
    star_imports: list[str]
    reexports: list[str]  # `import a as a`, and the names in `__all__`.
    functions: dict[str, Function]  # Of several definitions, the last.
    classes: dict[str, Class]
    variables: dict[str, Variable]


class Local(Fact):
    """Where a local name that a statement uses got its value."""

    name: str
    line: int
    source: str | None  # The assignment or loop header; None for a parameter.
    function: str


class Statement(Fact):
    """A statement that raises, or a call that may hand text to one."""

    kind: StatementKind
    line: int
    function: str
    guards: list[str]
    trigger: list[str]
    value: Expr | None  # What is raised, the assertion's message, or the call.
    locals: list[Local]
    names: list[str]  # The other dotted names that its trigger and its values use.


class Assignment(Fact):
    attribute: str  # With its `self.`.
    guards: list[str]
    value: Expr
    is_after_base_call: bool


class Initializer(Fact):
    """What an `__init__` does with its arguments."""

    base_calls: list[tuple[list[str], Expr]]  # Each call of a base's `__init__`, with its guards.
    assignments: list[Assignment]


class Texts(Fact):
    """Text and exceptions that a statement in any file may use, by qualified name."""

    constants: dict[str, Expr]
    results: dict[str, Expr]
    initializers: dict[str, Initializer]
    method_locals: dict[str, dict[str, Expr]]  # For the methods of exceptions: each local that is set once.
    assigned_attributes: list[str]  # `x` for any `a.x = ...`: a class constant of that name may be replaced.


class Flaw(Fact):
    line: int
    reason: str
