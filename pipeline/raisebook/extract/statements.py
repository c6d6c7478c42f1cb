"""The statements that raise, and the calls that may hand text to one."""

from collections.abc import Iterator

from tree_sitter import Node

from raisebook.extract.bindings import Binding
from raisebook.extract.facts import Local, Statement, StatementKind
from raisebook.extract.flow import Fork, Start, Steps, steps_at
from raisebook.extract.guards import Guarded, guarded, header, negated
from raisebook.extract.prefilters import may_pass_text
from raisebook.extract.reduce import Reducer
from raisebook.extract.scopes import Scope
from raisebook.extract.syntax import COMPOUND, field, line_of, names_in, one_line, operands, text, unbracketed

MAX_LOCALS = 12
MAX_LOCAL_LENGTH = 200


def statements(module: Scope, worded: set[str]) -> Iterator[Statement]:
    for scope in module.walk():
        wanted = {node: found for node in scope.statements if (found := _candidate(node, worded))}
        for one in guarded(scope, list(wanted)):
            yield _statement(scope, one, *wanted[one.statement])


def _candidate(statement: Node, worded: set[str]) -> tuple[StatementKind, Node | None] | None:
    kind = statement.type
    if kind == "raise_statement":
        return "raise", next(iter(operands(statement)), None)
    if kind == "assert_statement":
        parts = operands(statement)
        return ("assert", parts[1]) if len(parts) > 1 else None
    if kind not in ("expression_statement", "return_statement"):
        return None
    call: Node | None = statement.children[-1]
    if call and call.type == "assignment":
        call = call.child_by_field_name("right")
    if call and call.type == "await":
        call = call.children[-1]
    if call is None or (call := unbracketed(call)).type != "call":
        return None
    callee = text(field(call, "function"))
    if callee.endswith((".format", ".join", ".append", ".__init__")):
        return None
    if callee.rpartition(".")[2] in ("warn", "warning"):
        return "call", call
    arguments = field(call, "arguments").named_children
    values = [field(node, "value") if node.type == "keyword_argument" else node for node in arguments]
    return ("call", call) if may_pass_text(callee, values, worded) else None


def _statement(scope: Scope, one: Guarded, kind: StatementKind, node: Node | None) -> Statement:
    statement, guards, trigger = one
    if kind == "assert" and text(test := unbracketed(operands(statement)[0])) not in ("False", "0"):
        trigger = [negated(test)]
        guards = [*guards, *trigger]
    reducer = Reducer(scope)
    value = reducer.reduce(node) if node else None
    locals_, names = _uses(scope, statement.start_byte, [*trigger, *reducer.shown])
    return Statement(kind, line_of(statement), scope.name, guards, trigger, value, locals_, names)


def _uses(scope: Scope, position: int, codes: list[str]) -> tuple[list[Local], list[str]]:
    """The local names in these expressions, and in their assignments in turn; and the other names."""
    locals_: list[Local] = []
    names: list[str] = []
    seen: set[str] = set()
    pending = [(name, 0) for code in codes for name in names_in(code)]
    for name, depth in pending:
        root = name.partition(".")[0]
        owner = scope.owner_of(root)
        if owner is None or owner.kind != "function" or root in ("self", "cls"):
            if name not in seen:
                seen.add(name)
                names.append(name)
        elif root not in seen and len(locals_) < MAX_LOCALS:
            seen.add(root)
            steps = steps_at(owner, root, position if owner is scope else owner.node.end_byte)
            if local := _local(owner, root, steps):
                locals_.append(local)
                if local.source and depth < 2:
                    pending += [(inner, depth + 1) for inner in names_in(local.source)]
            elif isinstance(steps[0], Binding) and steps[0].how == "def":
                names.append(name)
    return locals_, names


def _local(scope: Scope, name: str, steps: Steps) -> Local | None:
    first = steps[0]
    if name in scope.parameters and (first is Start.ENTRY or isinstance(first, Fork)):
        return Local(name, line_of(scope.node), None, scope.name)
    if not isinstance(first, Binding) or first.how not in ("set", "element", "caught"):
        return None
    if any(not isinstance(step, Binding) or step.how != "call" for step in steps[1:]):
        return None
    node = first.statement
    source = header(node) if node.type in COMPOUND or first.how == "caught" else one_line(node)
    return Local(name, line_of(node), source, scope.name) if len(source) <= MAX_LOCAL_LENGTH else None
