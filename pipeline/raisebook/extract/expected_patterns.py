"""The regular expressions that an expression in a test may stand for."""

import re
from collections.abc import Iterator
from itertools import islice, product

from tree_sitter import Node

from raisebook.extract.regex_literals import MAX_PATTERN_LENGTH
from raisebook.extract.scopes import Scope, module_scope
from raisebook.extract.strings import STRINGS, string_parts, string_value
from raisebook.extract.syntax import field, operands, text, unbracketed
from raisebook.extract.test_source import TestFunction, TestSource

UNKNOWN = "\0"  # Stands for text that the source does not give.
# These bound the work for one test, whose patterns may be generated.
_MAX_CASES = 64  # Texts for one expression, as from a table of parameters.
_MAX_STEPS = 2000  # Expressions read.
_MAX_DEPTH = 40
_BRACES = re.compile(r"(?<!\{)\{\w*(?:![rsa])?(?::[^{}]*)?\}")
_PERCENT = re.compile(r"%(?:\(\w+\))?[\d.]*[srdf]")
_SEQUENCES = ("tuple", "list")


class PatternReader:
    def __init__(self, file: TestSource, function: TestFunction) -> None:
        self._file = file
        self._function = function
        self._scopes = list(module_scope(function.root).walk())
        self._steps = self._depth = 0

    def scope_of(self, node: Node) -> Scope:
        around = (
            scope for scope in self._scopes if scope.node.start_byte <= node.start_byte < scope.node.end_byte
        )
        return max(around, key=lambda scope: (scope.kind != "module", scope.node.start_byte))

    def read(self, node: Node) -> list[str]:
        return list(dict.fromkeys(self._texts(node)))

    def _texts(self, node: Node) -> list[str]:
        self._steps += 1
        self._depth += 1
        found = (
            self._options(unbracketed(node)) if self._steps < _MAX_STEPS and self._depth < _MAX_DEPTH else []
        )
        self._depth -= 1
        return found[:_MAX_CASES] or [UNKNOWN]

    def _options(self, node: Node) -> list[str]:
        kind = node.type
        found: list[str] = []
        if kind in STRINGS:
            found = _joined(
                [[part] if isinstance(part, str) else self._value(part) for part in string_parts(node)]
            )
        elif kind == "binary_operator" and text(field(node, "operator")) == "+":
            found = _joined([self._texts(field(node, "left")), self._texts(field(node, "right"))])
        elif kind == "binary_operator" and text(field(node, "operator")) == "%":
            found = [_PERCENT.sub(UNKNOWN, template) for template in self._texts(field(node, "left"))]
        elif kind == "conditional_expression":
            found = [option for branch in operands(node)[::2] for option in self._texts(branch)]
        elif kind == "call":
            found = self._result(field(node, "function"), operands(field(node, "arguments")))
        elif kind in ("identifier", "attribute"):
            found = [option for value in self._values(node) for option in self._texts(value)]
        return found

    def _value(self, interpolation: Node) -> list[str]:
        options = self._texts(field(interpolation, "expression"))
        return options if len(options) == 1 and len(operands(interpolation)) == 1 else [UNKNOWN]

    def _result(self, callee: Node, arguments: list[Node]) -> list[str]:
        name = text(callee).rpartition(".")[2]
        if name == "escape" and arguments:
            return [escaped(literal) for literal in self._texts(arguments[0])]
        if name == "compile" and arguments:
            return self._texts(arguments[0])
        if name == "format" and callee.type == "attribute":
            return [_BRACES.sub(UNKNOWN, template) for template in self._texts(field(callee, "object"))]
        return []

    def _values(self, name: Node) -> list[Node]:
        written = text(name)
        is_local = self._function.root.named_descendant_for_byte_range(*name.byte_range) == name
        scope = self.scope_of(name) if is_local else None
        while scope and scope.kind != "module":
            earlier = [
                binding
                for binding in scope.bindings.get(written, [])
                if binding.how in ("set", "element") and binding.statement.start_byte < name.start_byte
                and binding.value and binding.value.end_byte <= name.start_byte
            ]  # fmt: skip
            if earlier and (value := earlier[-1].value):
                if earlier[-1].how == "element":
                    names = [text(target) for target in _unpacked(earlier[-1].statement)]
                    return list(_cases(value, names, written))
                return [value]
            if written in scope.parameters:
                return list(self._arguments(scope, written))
            scope = scope.parent
        constant = self._file.constant(written.removeprefix("self."), self._function)
        return [constant] if constant else []

    def _arguments(self, scope: Scope, parameter: str) -> Iterator[Node]:
        """What a parameter gets from the test's decorators, or from calls of a function inside the test."""
        names = [name for name in scope.parameters if name not in ("self", "cls")]
        for decorator in scope.decorators:
            call = decorator.named_children[0]
            arguments = operands(field(call, "arguments")) if call.type == "call" else []
            if "parametrize" in text(call).partition("(")[0] and len(arguments) > 1:
                own = re.findall(r"\w+", text(arguments[0]))
                yield from _cases(arguments[1], own, parameter) if parameter in own else ()
            elif arguments:
                yield from _cases(field(call, "arguments"), names, parameter)
        if scope.parent and scope.parent.kind == "function":
            for call in self._function.calls(
                re.compile(re.escape(scope.name.rpartition(".")[2].encode()) + rb"(?=\()")
            ):
                yield from islice(_case(field(call, "arguments"), names, parameter, from_end=False), 1)


def escaped(literal: str) -> str:
    return re.escape(literal).replace("\\ ", " ")


def _joined(pieces: list[list[str]]) -> list[str]:
    return ["".join(choice)[:MAX_PATTERN_LENGTH] for choice in islice(product(*pieces), _MAX_CASES)]


def _unpacked(statement: Node) -> list[Node]:
    side = statement.child_by_field_name("left")
    return [] if side is None else operands(side) or [side]


def _cases(table: Node, names: list[str], wanted: str) -> Iterator[Node]:
    """The value of one name in each row of a table of cases, however the rows are nested and written."""
    table = unbracketed(table)
    if table.type in STRINGS:
        yield from [table] if len(names) == 1 else []
        return
    for row in operands(table):
        found = list(_case(row, names, wanted, from_end=True))
        yield from found or _cases(row, names, wanted)


def _case(row: Node, names: list[str], wanted: str, from_end: bool) -> Iterator[Node]:
    if row.type == "keyword_argument" and text(field(row, "name")) == wanted:
        value = field(row, "value")
        yield from operands(value) if value.type in _SEQUENCES else [value]
    elif row.type == "pair" and string_value(field(row, "key")) == wanted:
        yield field(row, "value")
    elif row.type in (*_SEQUENCES, "argument_list") and wanted in names:
        cells = [cell for cell in operands(row) if cell.type != "keyword_argument"]
        spare = len(cells) - len(names)  # A named case starts with its name.
        place = names.index(wanted) + spare * from_end
        is_row = spare in (0, 1) or not from_end
        if is_row and place < len(cells) and cells[place].type not in (*_SEQUENCES, "dictionary"):
            yield cells[place]
        elif not from_end:
            yield from (value for cell in operands(row) for value in _case(cell, [], wanted, from_end))
