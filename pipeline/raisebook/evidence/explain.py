"""What the source says about a statement: its values, the definitions it uses, and upstream's own words."""

import builtins
import re
import textwrap
from collections.abc import Iterator

from raisebook.dataset.evidence import Definition, Upstream, Value
from raisebook.evidence.library import Library, Module, Symbol
from raisebook.evidence.messages.occurrences import ModuleStatement, Occurrence
from raisebook.evidence.messages.wording import Placeholder
from raisebook.extract.facts import Class, Function, Local, Variable
from raisebook.extract.syntax import names_in

MAX_DEFINITIONS = 6
MAX_DEFINITION_LINES = 30
MAX_OPTIONS = 8
_LINK = re.compile(r"https?://[^\s<>\"'`{}]*[^\s<>\"'`{}.,;:)\]]")
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)(?<!\.\.\.)\s+(?=[A-Z`(*])|\n\s*\n|;\s+(?=[a-z]+ )"
    r"|(?<=[a-z]\.)(?=[A-Z][a-z]+ )"  # Two literals joined without a space.
)
_ADVICE_CLAUSE = re.compile(r"(?:deprecated|supported),\s+(?=use |please )|,\s+(?=did you )")
_ADVICE = re.compile(
    r"(?i)(?-i:To) \w|please \w|you probably |(?:if you|for) [^.]{1,80} use[ :]"
    r"|(?:(?:please|instead|alternatively|otherwise|that is|need to),? "
    r"|(?:to|if|for|instead of) [^,]{1,200}, ){0,3}"
    r"(?:use|try|consider|set|pass|call|specify|provide|install|upgrade|update|make sure|ensure|check|convert"
    r"|cast|wrap|remove|replace|add|enable|disable|switch|run|avoid|import|apply|file|open|report|revise"
    r"|create"
    r"|did you|perhaps|maybe|this might be fixed|you (?:can|may|might|should|must|need|could))"
    r"(?=[ :,])(?! of\b| is\b| failed| must\b| cannot\b)"
)
_TRAILING_VALUES = re.compile(r"(?<=[.?!])(?:\s*\{[^{}]*\}|\s+(?:Got|Received)\b[^\n]*)+$")
_CONNECTIVE = re.compile(r"[()]|\s*\b(?:not|and|or)\b\s*")
_PRAGMA = re.compile(r"(?:type|pyrefly|pytype|pylint|pragma|noqa|fmt|ruff)\b|TODO|[-=#* ]*$")
_DOCSTRING = re.compile(r'''(?s)(:\s*\n)[ \t]*r?("""|\'\'\').*?\2[ \t]*\n''')
_CONVERSION = re.compile(r"\s*=?\s*(?:![rsa])?(?::[^\]\)}]*)?$")
_WRAPPERS = {"type": "the type of", "len": "the length of", "repr": "", "str": ""}
_ATTRIBUTES = {
    "shape": "the shape of",
    "dtype": "the dtype of",
    "ndim": "the number of dimensions of",
    "size": "the size of",
    "__name__": "the name of",
    "__class__": "the type of",
}


def values(occurrence: Occurrence) -> list[Value]:
    return [
        {"expression": hole.source, "meaning": _meaning(hole)} for hole in occurrence.wording.placeholders
    ]


def _meaning(hole: Placeholder) -> str | None:
    if 1 < len(hole.options) <= MAX_OPTIONS and all(len(option) < 60 for option in hole.options):
        return "one of " + ", ".join(
            f"`{option.strip()}`" if option.strip() else "nothing" for option in hole.options
        )
    locals_ = {local.name: local for local in hole.context.locals}
    expression = _CONVERSION.sub("", hole.source, count=1)
    if described := _described(expression, locals_, hole.context.module):
        return described
    used = dict.fromkeys(name.partition(".")[0] for name in names_in(expression))
    assigned = [locals_[name] for name in used if name in locals_ and locals_[name].source]
    origins = [f"`{local.name}`, {_origin(local, hole.context.module)}" for local in assigned]
    return "computed from " + ", and ".join(origins[:2]) if origins else None


def _described(expression: str, locals_: dict[str, Local], module: Module) -> str | None:
    if expression in locals_:
        return _origin(locals_[expression], module)
    wrapper, _, inner = expression.removesuffix(")").partition("(")
    owner, _, attribute = expression.rpartition(".")
    if wrapper in _WRAPPERS and expression.endswith(")"):
        phrase = _WRAPPERS[wrapper]
    elif attribute in _ATTRIBUTES:
        phrase, inner = _ATTRIBUTES[attribute], owner
    elif attribute.isidentifier() and owner in locals_:
        phrase, inner = f"the `{attribute}` of", owner
    else:
        return None
    local = locals_.get(inner)
    if local and local.source:
        return f"{phrase} `{inner}`, {_origin(local, module)}".lstrip()
    subject = _described(inner, locals_, module)
    return f"{phrase} {subject}".lstrip() if subject else None


def _origin(local: Local, module: Module) -> str:
    if local.source is None:
        name = local.function.removesuffix(".__init__")
        function = module.outline.functions.get(local.function)
        described = _parameter_doc(function.doc, local.name) if function and function.doc else None
        return f"the `{local.name}` argument of `{name}`" + (f" ({described})" if described else "")
    if local.source.startswith("except"):
        return f"the exception caught by `{local.source}`"
    if local.source.startswith(("for ", "async for ")):
        return f"the current item of `{local.source}`"
    target, _, value = local.source.replace(" := ", " = ", 1).partition(" = ")
    return f"the result of `{value}`" if target == local.name else f"set by `{local.source}`"


def _parameter_doc(doc: str, name: str) -> str | None:
    start = doc.find(f" {name}:")
    indent = doc[doc.rfind("\n", 0, start) + 1 : start + 1]
    if start < 0 or indent.strip() not in ("", ":param"):
        return None
    first, *following = doc[start + len(name) + 2 :].split("\n", 6)
    lines = [first]
    for line in following:
        if not line.startswith(" " * (len(indent) + 1)):
            break
        lines.append(line)
    sentence = _SENTENCE_END.split(" ".join(" ".join(lines).split()), maxsplit=1)[0].rstrip(".")
    return plain_markup(sentence) if 0 < len(sentence) <= 160 else None


def _first_paragraph(doc: str) -> str:
    return plain_markup(" ".join(doc.split("\n\n")[0].split()))


def plain_markup(rst: str) -> str:
    """A docstring's inline markup as plain code spans."""
    return re.sub(r"(?::\w+)+:`[~!]?([^`<]*?)(?: ?<[^`]*>)?`|``(.+?)``", lambda m: f"`{m[1] or m[2]}`", rst)


def definitions(occurrence: Occurrence, library: Library) -> list[Definition]:
    found: dict[tuple[str, int], Definition] = {}
    for place in occurrence.places if occurrence.kind != "deprecation" else ():
        for definition in _definitions(place, library):
            found.setdefault((definition["filePath"], definition["lineNumber"]), definition)
    return list(found.values())[:MAX_DEFINITIONS]


def _definitions(place: ModuleStatement, library: Library) -> Iterator[Definition]:
    module, statement = place
    tested = {name for guard in statement.trigger for name in names_in(guard)}
    roots = {name.partition(".")[0] for name in tested}
    as_truth = {word for guard in statement.trigger for word in _CONNECTIVE.split(guard)}
    for local in statement.locals:
        if local.name in roots and local.source and not local.source.startswith("except"):
            if local.name in as_truth and local.source.startswith(f"{local.name} "):
                tested.update(names_in(local.source))
            yield _definition(local.name, module, local.line, local.source)
    for name in statement.names:
        symbol = library.resolve(module, name, statement.function)
        if symbol is None or symbol.kind not in ("function", "variable"):
            continue
        home = library.modules[symbol.module]
        if symbol.kind == "function":
            is_wanted = name in tested and symbol.name != statement.function
        else:  # A constant's text is in the message already.
            is_wanted = name in tested or symbol.name not in home.facts.texts.constants
        definition = library.definition(symbol) if is_wanted else None
        source = _source(definition, home) if definition else None
        if definition and source and (symbol.kind == "function" or _is_constant(symbol, source)):
            yield _definition(symbol.name, home, definition.line, source)


def _source(definition: Function | Class | Variable, home: Module) -> str | None:
    """Without a docstring, and only if it is short."""
    doc = definition.doc if isinstance(definition, Function) else None
    if definition.end_line - definition.line - (doc or "").count("\n") > MAX_DEFINITION_LINES:
        return None
    source = "\n".join(home.lines[definition.line - 1 : definition.end_line])
    if doc:
        source = _DOCSTRING.sub(r"\1", source + "\n", count=1).rstrip()
    return textwrap.dedent(source) if source[:1].isspace() else source


def _is_constant(symbol: Symbol, source: str) -> bool:
    """Not a field's default, a renamed built-in, or a registry that starts empty."""
    owner, _, name = symbol.name.rpartition(".")
    is_plain = (not owner or name.isupper()) and not hasattr(builtins, name)
    return is_plain and "=" in source and not source.endswith(("{}", "[]", "set()", "= None"))


def _definition(name: str, module: Module, line: int, source: str) -> Definition:
    return {"name": name, "filePath": module.path, "lineNumber": line, "source": source}


def upstream(occurrence: Occurrence, library: Library) -> Upstream:
    module, statement = occurrence.places[0]
    function = module.outline.functions.get(statement.function)
    template = occurrence.wording.template
    links = [link[0] for link in _LINK.finditer(template) if not template.startswith("{", link.end())]
    return {
        "classDoc": _class_doc(occurrence.cls, library),
        "functionDoc": _first_paragraph(function.doc) if function and function.doc else None,
        "comment": _comment(module.lines, statement.line),
        "links": links,
        "advice": _advice(template),
    }


def _advice(template: str) -> list[str]:
    """From the first sentence that advises to the end, as what follows may be its code or its condition."""
    starts = sorted(end.end() for rule in (_SENTENCE_END, _ADVICE_CLAUSE) for end in rule.finditer(template))
    # An opening sentence that starts like advice, such as "Check failed", mostly states the fault.
    if template.startswith(("Please ", "Use ")):
        starts.insert(0, 0)
    passages = (template[start:].strip() for start in starts)
    advice = next((passage for passage in passages if _ADVICE.match(passage.replace("\n", " "))), None)
    return [_TRAILING_VALUES.sub("", advice)] if advice else []


def _class_doc(cls: Symbol | None, library: Library) -> str | None:
    definition = library.definition(cls) if cls else None
    return definition.doc if isinstance(definition, Class) else None


def _comment(lines: list[str], line: int) -> str | None:
    """The comment just above the statement, or else above the branch that it opens."""
    index = line - 2
    if (
        index >= 0
        and lines[index].rstrip().endswith(":")
        and lines[index].lstrip().startswith(("if ", "elif "))
    ):
        index -= 1
    words: list[str] = []
    while index >= 0 and lines[index].lstrip().startswith("#"):
        words.insert(0, lines[index].strip().lstrip("# "))
        index -= 1
    return " ".join(words) if words and not _PRAGMA.match(words[0]) else None
