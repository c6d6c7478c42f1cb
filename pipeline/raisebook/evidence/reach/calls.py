"""The edges that functions, variables and classes give by naming one another."""

import io
from collections import defaultdict

from raisebook.evidence.library import Module, Symbol
from raisebook.evidence.reach.graph import CALL, GUESS, RESULT_OF, WITHIN, Graph
from raisebook.extract.references import Uses

CONSTRUCTORS = ("__init__", "__new__")
IMPLICITLY_CALLED = (*CONSTRUCTORS, "__post_init__", "__call__", "__enter__", "__exit__")

_ORDINARY_METHODS = {name for kind in (str, bytes, list, dict, set, int, io.StringIO) for name in dir(kind)}
_MAX_CANDIDATES = 3


def link_calls(graph: Graph, dispatch: str | None) -> None:
    linker = _CallLinker(graph, dispatch)
    for module in graph.library.modules.values():
        linker.link(module)
    for source, variable in linker.mentions:
        # `eqn.primitive is add_p` names an operation without running it.
        graph.link(source, variable, CALL + GUESS * (variable in graph.operations))


class _CallLinker:
    def __init__(self, graph: Graph, dispatch: str | None) -> None:
        self.graph = graph
        self.library = graph.library
        self.dispatch = dispatch
        self.mentions: list[tuple[str, str]] = []
        self.local_methods: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
        for name, members in self.library.by_member_name.items():
            for member in members:
                self.local_methods[member.module, name].append(member)

    def link(self, module: Module) -> None:
        graph, outline, references = self.graph, module.outline, module.facts.references
        for name, uses in references.uses.items():
            if name in outline.functions:
                self._link_function(module, name, uses)
            else:
                for target in graph.callables_in(module, uses):
                    graph.link(
                        f"{module.name}.{name}", target, WITHIN if target.startswith(RESULT_OF) else CALL
                    )
        for name, function in outline.functions.items():
            outer = (function.owner or name).rpartition(".")[0]
            if outer in outline.functions:
                graph.link(
                    f"{module.name}.{outer}", f"{module.name}.{name}", GUESS if function.owner else WITHIN
                )
        for name, decorators in references.decorators.items():
            for decorator in decorators:
                if wrapper := graph.factory_result(self.library.resolve(module, decorator)):
                    graph.link(f"{module.name}.{name}", wrapper, CALL)
        for name in outline.classes:
            self._link_class(Symbol("class", module.name, name))

    def _link_function(self, module: Module, name: str, uses: Uses) -> None:
        source = f"{module.name}.{name}"
        targets = self.graph.edges[source]
        classes = []
        for is_call, used_names in ((True, uses.calls), (False, uses.values)):
            for used in used_names:
                is_own = used.partition(".")[0] in ("self", "cls")
                symbol = self.library.resolve(module, used, name if is_own else "")
                if symbol is None:
                    self._link_attribute(source, module, used, is_call)
                    continue
                target = symbol.dotted
                if symbol.kind == "function" or (is_call and symbol.kind == "class"):
                    targets[target] = CALL
                if symbol.kind == "variable":
                    if self.dispatch in uses.methods:
                        targets[target] = CALL
                    else:
                        self.mentions.append((source, target))
                elif symbol.kind == "class":
                    classes.append(symbol)
        for method in uses.methods:
            self._link_method(source, module, method, classes)

    def _link_attribute(self, source: str, module: Module, used: str, is_call: bool) -> None:
        """`TABLE.get(...)`, `operation.bind(...)`, or a method of an instance that a module keeps."""
        attribute = used.rpartition(".")[2]
        is_dispatch = attribute == self.dispatch
        receiver = self.graph.receiver(module, used) if is_call or is_dispatch else None
        if receiver is None or receiver.kind != "variable":
            return
        cls = self.graph.class_of(receiver)
        if cls and (method := self.library.member(cls, attribute)):
            self.graph.link(source, method.dotted, CALL)
        if is_dispatch:
            self.graph.operations.add(receiver.dotted)
        if is_dispatch or not cls:
            self.graph.link(source, receiver.dotted, CALL)

    def _link_method(self, source: str, module: Module, method: str, classes: list[Symbol]) -> None:
        """A call on an object of unknown class goes to a class that the caller names, or to a rare method."""
        if typed := [member for cls in classes if (member := self.library.member(cls, method))]:
            for member in typed:
                self.graph.link(source, member.dotted, CALL)
        elif method != self.dispatch and method not in _ORDINARY_METHODS:
            everywhere = self.library.by_member_name.get(method, [])
            is_distinctive = len(everywhere) <= _MAX_CANDIDATES and "_" in method
            near = everywhere if is_distinctive else self.local_methods.get((module.name, method), [])
            for target in near if len(near) <= _MAX_CANDIDATES else []:
                self.graph.link(source, target.dotted, GUESS)

    def _link_class(self, cls: Symbol) -> None:
        graph, node = self.graph, cls.dotted
        own: dict[str, str] = {}
        seen = set()
        for owner in self.library.lineage(cls):
            for method in graph.inner.get(owner.dotted, []):
                name = method.name.rpartition(".")[2]
                if name in IMPLICITLY_CALLED:
                    if name not in seen:
                        graph.link(node, method.dotted, WITHIN)
                elif owner == cls:
                    own[name] = method.dotted
                elif override := own.pop(name, None):
                    # An override is likelier to be run by a caller of `Sub()` than by one of `Base.method`.
                    graph.link(node, override, GUESS)
                    graph.link(method.dotted, override, GUESS + CALL)
                seen.add(name)
