"""The names that a file defines and imports."""

from tree_sitter import Node

from raisebook.extract.bindings import assignments, targets
from raisebook.extract.facts import Class, Function, Outline, Parameter, Variable
from raisebook.extract.scopes import Scope
from raisebook.extract.strings import docstring, string_value
from raisebook.extract.syntax import dotted, field, line_of, one_line, operands, text


def outline(module: Scope) -> Outline:
    found = Outline({}, {}, [], [], {}, {}, {})
    for scope in module.walk():
        if scope.kind == "function":
            _add_function(found, scope)
        elif scope.kind == "class":
            found.classes[scope.name] = _class(scope)
        for statement in scope.statements:
            kind = statement.type
            if kind in ("import_statement", "import_from_statement"):
                _add_imports(found, statement, scope is module)
            elif kind == "expression_statement" and scope.kind != "function":
                _add_variables(found, scope, statement)
    for binding in module.bindings.get("__all__", []):
        if value := binding.value:
            found.reexports += filter(None, map(string_value, [value, *value.named_children]))
    return found


def _add_function(found: Outline, scope: Scope) -> None:
    decorators = _decorators(scope)
    if scope.name in found.functions and any(name.endswith((".setter", ".deleter")) for name in decorators):
        return
    returns = scope.node.child_by_field_name("return_type")
    found.functions[scope.name] = Function(
        scope.name,
        line_of(scope.node),
        scope.node.end_point.row + 1,
        list(scope.parameters.values()),
        decorators,
        docstring(scope.body),
        one_line(returns) if returns else None,
        scope.parent.name if scope.parent and scope.parent.kind == "class" else None,
    )


def _decorators(scope: Scope) -> list[str]:
    return [one_line(decorator.named_children[0]) for decorator in scope.decorators]


def _class(scope: Scope) -> Class:
    listed = scope.node.child_by_field_name("superclasses")
    bases = [
        dotted(field(base, "value") if base.type == "subscript" else base) or ""
        for base in (operands(listed) if listed else [])
        if base.type != "keyword_argument"
    ]
    fields = [
        Parameter(text(side), "ordinary", one_line(value) if value else None, one_line(annotation))
        for statement in scope.statements
        for side, value in assignments(statement)
        if (annotation := statement.children[0].child_by_field_name("type"))
    ]
    on_self = {
        name.removeprefix("self.")
        for method in scope.children
        for statement in method.statements
        for side, _ in assignments(statement)
        for target in targets(side)
        if target.type == "attribute" and (name := text(target)).startswith("self.") and name.count(".") == 1
    }
    end = scope.node.end_point.row + 1
    doc = docstring(scope.body)
    return Class(
        scope.name, line_of(scope.node), end, bases, _decorators(scope), doc, fields, sorted(on_self)
    )


def _add_variables(found: Outline, scope: Scope, statement: Node) -> None:
    for side, value in assignments(statement):
        alias = callee = argument = None
        if value and side.type == "identifier":
            alias = dotted(value)
            if value.type == "call":
                callee = dotted(field(value, "function"))
                argument = next(map(dotted, operands(field(value, "arguments"))), None)
        for target in targets(side):
            if target.type == "identifier":
                name = scope.qualify(text(target))
                end = statement.end_point.row + 1
                found.variables[name] = Variable(name, line_of(statement), end, alias, callee, argument)


def _add_imports(found: Outline, statement: Node, at_top: bool) -> None:
    imports = found.imports if at_top else found.inner_imports
    origin = statement.child_by_field_name("module_name")
    module = one_line(origin).replace(" ", "") if origin else ""
    prefix = module if not module or module.endswith(".") else module + "."
    if statement.named_children[-1].type == "wildcard_import":
        found.star_imports.append(module)
    for item in statement.children_by_field_name("name"):
        if item.type == "aliased_import":
            target, name = text(field(item, "name")), text(field(item, "alias"))
            if at_top and target == name:
                found.reexports.append(name)
        else:
            target = name = text(item).partition(".")[0]
        imports.setdefault(name, prefix + target)  # A later one is mostly the fallback of a `try`.
