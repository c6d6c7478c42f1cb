"""The call graph, and the code that a value holds: rules in a table, or what a factory returns."""

from collections import defaultdict
from collections.abc import Iterator

from raisebook.evidence.library import Library, Module, Symbol
from raisebook.extract.references import Uses

# The cost of an edge: into a nested function, a call by name, a call whose target is inferred.
WITHIN, CALL, GUESS = 0, 1, 2

RESULT_OF = "result of "  # Starts the node for what a factory returns.
_FACTORY_DEPTH = 6


class Graph:
    """Who may call whom. A node is the dotted name of a function, a class or a variable that holds code."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.edges: dict[str, dict[str, int]] = defaultdict(dict)
        self.under: dict[tuple[str, str], str] = {}  # Steps that are taken only under some public API.
        self.registered: set[tuple[str, str]] = set()  # Indirect steps that the profile declares.
        self.operations: set[str] = set()  # Variables that are run through a method, not called.
        self.tables: set[str] = set()  # Variables in which rules are registered.
        self.inner: dict[str, list[Symbol]] = {}  # The methods of each class, the closures of each function.
        for module in library.modules.values():
            for name in module.outline.functions:
                if outer := name.rpartition(".")[0]:
                    symbol = Symbol("function", module.name, name)
                    self.inner.setdefault(f"{module.name}.{outer}", []).append(symbol)

    def link(self, source: str, target: str, cost: int) -> None:
        targets = self.edges[source]
        if cost <= targets.get(target, cost):
            targets[target] = cost

    def is_inferred(self, source: str, target: str) -> bool:
        return self.edges[source][target] >= GUESS and (source, target) not in self.registered

    def uses(self, symbol: Symbol) -> Uses:
        return self.library.modules[symbol.module].facts.references.uses.get(symbol.name) or Uses([], [])

    def class_of(self, variable: Symbol) -> Symbol | None:
        module = self.library.modules[variable.module]
        definition = module.outline.variables.get(variable.name)
        if definition is None or definition.callee is None:
            return None
        made = (self.library.resolve(module, name) for name in self.uses(variable).calls[:2])
        return next((symbol for symbol in made if symbol and symbol.kind == "class"), None)

    def receiver(self, module: Module, name: str) -> Symbol | None:
        """The function or variable of which a dotted name is an attribute."""
        symbol = self.library.resolve(module, name.rpartition(".")[0]) if "." in name else None
        return symbol if symbol and symbol.kind in ("variable", "function") else None

    def callables_in(self, module: Module, value: Uses) -> Iterator[str]:
        """The code that using a value may run, given the names in the expression that builds it."""
        for name in value.values:
            symbol = self.library.resolve(module, name) or self.receiver(module, name)
            if symbol and symbol.kind in ("function", "variable"):
                yield symbol.dotted
        for name in value.calls:
            if result := self.factory_result(self.library.resolve(module, name)):
                yield result

    def factory_result(self, factory: Symbol | None, depth: int = 0) -> str | None:
        """The node for what a factory returns, if that may be code."""
        if factory is None or factory.kind in ("module", "external") or depth > _FACTORY_DEPTH:
            return None
        node = RESULT_OF + factory.dotted
        if node not in self.edges:
            self.edges[node] = {}
            if factory.kind != "class":
                self._link_result(node, factory, depth)
            elif call := self.library.member(factory, "__call__"):
                self.link(node, call.dotted, CALL)
        return node if self.edges[node] else None

    def _link_result(self, node: str, factory: Symbol, depth: int) -> None:
        """A result may run the factory's closures, the functions that it names, or its helpers' results."""
        module, uses = self.library.modules[factory.module], self.uses(factory)
        named = [self.library.resolve(module, name) for name in uses.values]
        helpers = [self.library.resolve(module, name) for name in uses.calls]
        if factory.kind == "variable" and named:  # `partial(factory, ...)`
            helpers.append(named.pop(0))
        for symbol in [*self.inner.get(factory.dotted, []), *named]:
            if symbol and symbol.kind == "function":
                self.link(node, symbol.dotted, CALL)
        for helper in helpers:
            # A helper such as `register(rule)` stores the function in a table, and does not return it.
            is_factory = helper and helper.kind in ("function", "variable") and not self.uses(helper).stores
            if is_factory and (result := self.factory_result(helper, depth + 1)):
                self.link(node, result, WITHIN)
