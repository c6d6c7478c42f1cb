"""Restates an error's condition in terms of the arguments of a public call, where they reach it unchanged."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from raisebook.evidence.finding import ArgumentCheck, Finding
from raisebook.evidence.library import Library, Module, Symbol
from raisebook.evidence.reach.calls import CONSTRUCTORS
from raisebook.extract.facts import Class, Function, Parameter
from raisebook.extract.syntax import names_in

# `x = asarray(x)` is still the caller's `x`, and `x = x.ravel()` is not.
_CONVERSION = re.compile(
    r"as_?(?:any)?array|(?:ensure|promote)_arr?\w+|promote_(?:dtypes|args)\w*|index|\w*canonicalize_\w*dtype"
)


class _Argument(NamedTuple):
    call: str  # The public name.
    name: str


class ArgumentTracer:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._nodes: dict[Symbol, list[ast.AST]] = {}

    def checks(self, error: Finding) -> Iterator[ArgumentCheck]:
        site = error.evidence["sites"][0]
        module = self.library.by_path[site["filePath"]]
        for api in error.evidence["publicApis"] if site["trigger"] else []:
            path = [self._symbol(step) for step in api["callPath"]]
            is_operator = api["name"].endswith("__")  # Nobody writes the arguments of `__getattr__`.
            is_direct = not (api.get("isGuess") or api["under"] or is_operator or None in path)
            if is_direct and path[-1] == Symbol("function", module.name, site["function"]):
                steps = list(filter(None, path))
                restated = (
                    self._restated(guard, api["name"], steps, site["lineNumber"])
                    for guard in reversed(site["trigger"])
                )
                # The last guard is the test itself. Those before it only say when the test is made.
                if last := next(restated):
                    same = [last, *(one for one in restated if one and one.call == last.call)][::-1]
                    arguments = dict.fromkeys(name for one in same for name in one.arguments)
                    yield ArgumentCheck(last.call, list(arguments), [one.guards[0] for one in same])

    def _symbol(self, node: str) -> Symbol | None:
        """Unlike `Library.find`, this knows nested functions. A table or an operation gives None."""
        name = node
        while name := name.rpartition(".")[0]:
            if module := self.library.modules.get(name):
                own = node.removeprefix(f"{name}.")
                if own in module.outline.functions:
                    return Symbol("function", name, own)
                if own in module.outline.classes:
                    return Symbol("class", name, own)
        return None

    def _restated(self, guard: str, api: str, path: list[Symbol], line: int) -> ArgumentCheck | None:
        """None unless each name in the guard is an argument, a built-in or a public name."""
        tree = _parsed(guard, "eval")
        if tree is None or any(isinstance(node, ast.NamedExpr) for node in ast.walk(tree)):
            return None
        own = set(_bound_names(list(ast.walk(tree))))  # The variables of its comprehensions.
        arguments: list[_Argument] = []
        renamed: dict[str, str] = {}
        for dotted in names_in(guard):
            root, *rest = dotted.split(".")
            name = f"self.{rest[0]}" if root == "self" and rest else root
            if root in own:
                continue
            if argument := self._argument(name, api, path, line):
                arguments.append(argument)
                renamed[name] = argument.name
            elif public := self._public_name(dotted, path[-1]):
                renamed[dotted] = public
            else:
                return None
        if len({argument.call for argument in arguments}) != 1:
            return None
        text = ast.unparse(_Renamer(renamed).visit(tree))
        return ArgumentCheck(arguments[0].call, [argument.name for argument in arguments], [text])

    def _argument(self, name: str, api: str, path: list[Symbol], line: int) -> _Argument | None:
        """The public argument that `name` holds at `line` of the last function of the path."""
        *callers, symbol = path
        function = self.library.function(symbol)
        if function is None or name == "self":
            return None
        if name.startswith("self."):
            return self._field(name.removeprefix("self."), api, path)
        is_parameter = any(parameter.name == name for parameter in _passed(function))
        is_nested = bool(callers) and symbol.dotted.rpartition(".")[0] == callers[-1].dotted
        if not (is_parameter or (is_nested and not function.owner)) or self._is_changed(name, symbol, line):
            return None
        if not is_parameter:  # A variable of the enclosing function, which may be assigned until that ends.
            outer = self.library.function(callers[-1])
            return self._argument(name, api, callers, outer.end_line) if outer else None
        callee = symbol.name.rpartition(".")[2]
        if callers and callers[-1].kind == "class":
            cls = callers.pop()
            if callee not in CONSTRUCTORS:
                return _Argument(f"{api}.{callee}", name) if callee == "__call__" and not callers else None
            callee = cls.name.rpartition(".")[2]
        if not callers:
            return _Argument(api, name)
        calls = [
            node
            for node in self._body(callers[-1])
            if isinstance(node, ast.Call) and _last_name(node.func) == callee
        ]
        # After `_check(a)` and `_check(b)`, either may be the one that failed.
        given = {_given(call, function, name) for call in calls}
        if len(given) != 1 or not (passed := given.pop()):
            return None
        return self._argument(passed, api, callers, max(call.lineno for call in calls))

    def _field(self, name: str, api: str, path: list[Symbol]) -> _Argument | None:
        """`self.name` in a dataclass-like public class, whose constructor takes its annotated fields."""
        cls, *methods = path
        lineage = self.library.lineage(cls) if cls.kind == "class" else []
        classes = [one for one in map(self.library.definition, lineage) if isinstance(one, Class)]
        owners = {owner.dotted for owner in lineage}
        is_field = (
            all(method.dotted.rpartition(".")[0] in owners for method in methods)
            and any(field.name == name for one in classes for field in one.fields)
            and not any(name in one.instance_attributes for one in classes)
            and not any(self._has_named_parameters(cls, constructor) for constructor in CONSTRUCTORS)
        )
        return _Argument(api, name) if is_field and not name.startswith("_") else None

    def _has_named_parameters(self, cls: Symbol, method: str) -> bool:
        """A stub `__init__(self, *args, **kwargs)` for type checkers leaves the fields as the arguments."""
        function = (symbol := self.library.member(cls, method)) and self.library.function(symbol)
        return bool(function and {one.kind for one in _passed(function)} != {"*", "**"})

    def _public_name(self, dotted: str, function: Symbol) -> str | None:
        module, root = self.library.modules[function.module], dotted.partition(".")[0]
        symbol = self.library.resolve(module, dotted)
        if symbol is None or root in self._locals(module, function.name):
            return None
        # A private `issubdtype` will do, as the text says "is a subtype of" in its place.
        if symbol.kind == "external" or symbol.name == "issubdtype":
            return None if root.startswith("_") else dotted
        return next(iter(self.library.public_names(symbol)), None)

    def _locals(self, module: Module, function: str) -> Iterator[str]:
        while definition := module.outline.functions.get(function):
            yield from (parameter.name for parameter in definition.parameters)
            yield from _bound_names(self._body(Symbol("function", module.name, function)))
            function = function.rpartition(".")[0]

    def _is_changed(self, name: str, function: Symbol, line: int) -> bool:
        earlier = [node for node in self._body(function) if getattr(node, "lineno", line) < line]
        conversions = sum(isinstance(node, ast.Assign) and _converts(node, name) for node in earlier)
        return not self._body(function) or list(_bound_names(earlier)).count(name) > conversions

    def _body(self, symbol: Symbol) -> list[ast.AST]:
        """Every node of a function, with the file's line numbers. Empty if this Python cannot parse it."""
        if symbol not in self._nodes:
            tree = None
            if function := self.library.function(symbol):
                lines = self.library.modules[symbol.module].lines[function.line - 1 : function.end_line]
                opening = "if 1:\n" if lines[0][:1].isspace() else ""
                tree = _parsed(opening.rjust(function.line - 1, "\n") + "\n".join(lines), "exec")
            self._nodes[symbol] = list(ast.walk(tree)) if tree else []
        return self._nodes[symbol]


class _Renamer(ast.NodeTransformer):
    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name | ast.Attribute) and (name := self.names.get(ast.unparse(node))):
            return ast.Name(name)
        return self.generic_visit(node)


def _parsed(source: str, mode: str) -> ast.AST | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _bound_names(nodes: list[ast.AST]) -> Iterator[str]:
    return (node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))


def _last_name(callee: ast.expr) -> str:
    return getattr(callee, "attr", None) or getattr(callee, "id", "")


def _converts(assignment: ast.Assign, name: str) -> bool:
    """`x = asarray(x)`, or `x = asarray(0 if x is None else x)`."""
    call = assignment.value
    return (
        isinstance(call, ast.Call)
        and _CONVERSION.fullmatch(_last_name(call.func)) is not None
        and any(getattr(getattr(one, "orelse", one), "id", None) == name for one in call.args)
        and name in _bound_names(list(ast.walk(assignment.targets[0])))
    )


def _passed(function: Function) -> list[Parameter]:
    """The parameters that a caller fills, so not `self`."""
    is_bound = function.owner and "staticmethod" not in function.decorators
    return function.parameters[1:] if is_bound else function.parameters


def _given(call: ast.Call, function: Function, name: str) -> str | None:
    """The plain variable that the call passes for a parameter."""
    positional = [one.name for one in _passed(function) if one.kind in ("positional-only", "ordinary")]
    placed = takewhile(lambda argument: not isinstance(argument, ast.Starred), call.args)
    given = dict(zip(positional, placed, strict=False)) | {one.arg: one.value for one in call.keywords}
    match given.get(name):
        case ast.Name(variable):
            return variable
        case ast.Attribute(ast.Name("self"), attribute):
            return f"self.{attribute}"
    return None
