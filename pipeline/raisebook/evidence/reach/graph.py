"""The call graph, and the code that a value holds: rules in a table, or what a factory returns."""

from collections import defaultdict
from collections.abc import Iterator

from raisebook.evidence.library import Library, Module, Symbol
from raisebook.extract.references import Uses

# What a step costs: the less sure it is, the more.
WITHIN, CALL, GUESS = 0, 1, 2

MADE_BY = "made by "  # Starts the node for what a maker returns.
_MAKER_DEPTH = 6


class Graph:
    """Who may call whom. A node is the dotted name of a function, a class or a variable that holds code."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.edges: dict[str, dict[str, int]] = defaultdict(dict)
        self.under: dict[tuple[str, str], str] = {}  # Steps that are taken only under some public API.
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

    def held(self, module: Module, value: Uses) -> Iterator[str]:
        """The code that using a value may run, given the names in the expression that builds it."""
        for name in value.values:
            symbol = self.library.resolve(module, name) or self.receiver(module, name)
            if symbol and symbol.kind in ("function", "variable"):
                yield symbol.dotted
        for name in value.calls:
            if product := self.product(self.library.resolve(module, name)):
                yield product

    def product(self, maker: Symbol | None, depth: int = 0) -> str | None:
        """The node for what a maker returns, if that may be code."""
        if maker is None or maker.kind in ("module", "external") or depth > _MAKER_DEPTH:
            return None
        node = MADE_BY + maker.dotted
        if node not in self.edges:
            self.edges[node] = {}
            if maker.kind != "class":
                self._link_product(node, maker, depth)
            elif call := self.library.member(maker, "__call__"):
                self.link(node, call.dotted, CALL)
        return node if self.edges[node] else None

    def _link_product(self, node: str, maker: Symbol, depth: int) -> None:
        """It may run the maker's closures, the functions that the maker names, and its helpers' products."""
        module, uses = self.library.modules[maker.module], self.uses(maker)
        named = [self.library.resolve(module, name) for name in uses.values]
        helpers = [self.library.resolve(module, name) for name in uses.calls]
        if maker.kind == "variable" and named:  # `partial(factory, ...)`
            helpers.append(named.pop(0))
        for symbol in [*self.inner.get(maker.dotted, []), *named]:
            if symbol and symbol.kind == "function":
                self.link(node, symbol.dotted, CALL)
        for helper in helpers:
            # A helper that adds to a table files its functions away for others to call.
            is_maker = helper and helper.kind in ("function", "variable") and not self.uses(helper).stores
            if is_maker and (product := self.product(helper, depth + 1)):
                self.link(node, product, WITHIN)
