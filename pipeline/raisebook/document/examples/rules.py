"""What makes an example one that a user could have written. Running cannot show these."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator

from rapidfuzz.fuzz import ratio

from raisebook.dataset.proof import Example

LEAST_SIMILARITY = 50  # Percent. Below it, most of the program was rewritten.

# Few programs have any of these, and the rest need not be parsed.
_SUSPECT = re.compile(
    r"raise|\bdel\b|\._|import .*\b_|attr\(|mock|exec|eval|import_|modules|\.\w+ *[-+|]?=[^=]"
)
_PATCHING = {"setattr", "delattr", "exec", "eval", "__import__", "import_module", "patch"}
_NAMEDTUPLE_METHODS = {"_replace", "_asdict", "_fields", "_make"}
_HIDES_ERRORS = re.compile(r"^\s*except\b|\bsuppress\(|\b(?:filterwarnings|simplefilter)\(", re.MULTILINE)
_IMPORT_LINE = re.compile(r"^(?:import|from) .*\n", re.MULTILINE)
_CALL = re.compile(r"(\w+)\(")


def broken_rule(example: Example, packages: Collection[str]) -> str | None:
    before, after = example["before"], example["after"]
    if before is None:
        return "the example needs a line `# Before`, a program, a line `# After` and a program"
    for name, code in (("before", before), ("after", after)):
        if _SUSPECT.search(code) and (fault := next(_faults(code, packages), None)):
            return f"`{name}` {fault}"
    if len(_HIDES_ERRORS.findall(after)) > len(_HIDES_ERRORS.findall(before)) and not example["note"]:
        return "`after` hides the error, and does not fix it"
    if before.startswith(after + "\n") and set(_CALL.findall(before)) - set(_CALL.findall(after)):
        return "`after` only leaves out the call that fails, and so does not do the same job"
    if not example["note"] and ratio(*(_IMPORT_LINE.sub("", c) for c in (before, after))) < LEAST_SIMILARITY:
        return "`after` is another program: it must do the job of `before`, with the least change"
    return None


def _faults(code: str, packages: Collection[str]) -> Iterator[str]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as for `"\d"`.
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        yield "is not Python that raisebook can read"
        return
    imports = [pair for node in nodes for pair in _imports(node)]
    library_names = {bound for bound, dotted in imports if dotted.partition(".")[0] in packages}
    own_names = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own_names |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and _root(node) == "self"}
    for _, dotted in imports:
        if any(map(_is_private, dotted.split("."))):
            yield f"imports the private name `{dotted}`"
        if "mock" in dotted.split("."):
            yield "patches code"
    for node in nodes:
        match node:
            case ast.Raise():
                yield "has a `raise` of its own"
            case ast.Attribute(attr=name) if (
                _is_private(name) and name not in own_names | _NAMEDTUPLE_METHODS
            ):
                yield f"uses the private name `{name}`"
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if _root(node) in library_names:
                yield f"patches `{ast.unparse(node)}`"
            case ast.Attribute(value=ast.Name("sys"), attr="modules"):
                yield "patches `sys.modules`"
            case ast.Call(ast.Name(name) | ast.Attribute(attr="import_module" as name)) if name in _PATCHING:
                yield f"patches or makes code with `{name}`"
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(name)), *_]) if _is_private(name):
                yield f"uses the private name `{name}`"


def _imports(node: ast.AST) -> list[tuple[str, str]]:
    """Each name that a statement binds, with what it imports."""
    if isinstance(node, ast.Import):
        return [(alias.asname or alias.name.partition(".")[0], alias.name) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names]
    return []


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")
