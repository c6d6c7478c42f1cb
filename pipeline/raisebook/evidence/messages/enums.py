"""Enum members as Python 3.11 and later print them."""

import ast
import re
from collections.abc import Callable

from raisebook.evidence.library import Library, Symbol
from raisebook.extract import expressions as x

_USE = re.compile(r"(?P<repr>repr\()?(?P<name>\w+(?:\.\w+)+?)(?P<use>\.value|\.name|![rs])?(?(repr)\))")
_PRINT_VALUE = frozenset({"enum.StrEnum", "enum.IntEnum", "enum.IntFlag", "enum.ReprEnum"})
_ENUMS = _PRINT_VALUE | {"enum.Enum", "enum.Flag"}


def enum_text(source: str, library: Library, resolve: Callable[[str], Symbol | None]) -> x.Expr | None:
    """What `Mode.FAST` gives, alone or with `.name`, `.value`, `!r` or `repr`. None if it is no member."""
    use = _USE.fullmatch(source)
    if not use:
        return None
    owner, _, name = use["name"].rpartition(".")
    cls = resolve(owner) if owner not in ("self", "cls") and not name.endswith("_") else None
    if not cls or cls.kind != "class":
        return None
    bases = {base.dotted for base in library.lineage(cls)}
    if bases.isdisjoint(_ENUMS) or name not in (values := _member_values(cls, library)):
        return None

    def overrides(*methods: str) -> bool:
        return any(library.member(cls, method) for method in methods)

    unknown = x.Unknown(source)
    assigned = values[name]
    if isinstance(assigned, ast.Name):  # An alias of another member.
        return unknown
    value = assigned.value if isinstance(assigned, ast.Constant) else None
    if value is not None:  # Of members with one value, the first names them all.
        name = next(n for n, v in values.items() if isinstance(v, ast.Constant) and v.value == value)
    elif "enum.StrEnum" in bases and assigned and ast.unparse(assigned).endswith("auto()"):
        value = None if overrides("_generate_next_value_") else name.lower()
    if overrides("__new__", "value"):
        value = None
    qualified = f"{cls.name.rpartition('.')[2]}.{name}"
    if use["repr"] or use["use"] == "!r":
        is_plain = value is not None and not overrides("__repr__") and use["use"] in (None, "!r")
        return f"<{qualified}: {value!r}>" if is_plain else unknown
    if use["use"] == ".name":
        return name
    as_value: x.Expr = unknown if value is None else str(value)
    if use["use"] == ".value":
        return as_value
    printed = qualified if bases.isdisjoint(_PRINT_VALUE) else as_value
    return x.EnumMember(source, unknown if overrides("__str__", "__format__") else printed, as_value)


def _member_values(cls: Symbol, library: Library) -> dict[str, ast.expr | None]:
    module = library.modules[cls.module]
    values: dict[str, ast.expr | None] = {}
    for qualified, variable in module.outline.variables.items():
        owner, _, name = qualified.rpartition(".")
        if owner == cls.name:
            try:
                [statement] = ast.parse(
                    "\n".join(module.lines[variable.line - 1 : variable.end_line]).strip()
                ).body
            except (SyntaxError, ValueError):  # It shares its line with other statements.
                statement = ast.Pass()
            values[name] = getattr(statement, "value", None)
    return values
