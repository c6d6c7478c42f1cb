"""The edges to rules that are registered as a module loads and called later."""

from collections.abc import Iterator, Mapping

from raisebook.evidence.library import Module, Symbol
from raisebook.evidence.reach.graph import CALL, GUESS, Graph
from raisebook.extract.references import Registration
from raisebook.profiles.conventions import Idioms

_HELPER_DEPTH = 2


def link_registrations(graph: Graph, idioms: Idioms) -> None:
    for internal, public in idioms.entries.items():
        symbol, api = graph.library.find(internal), graph.library.find(public)
        if symbol and api:
            for code in graph.inner.get(symbol.dotted, []) if symbol.kind == "class" else [symbol]:
                graph.link(api.dotted, code.dotted, GUESS)
                graph.registered.add((api.dotted, code.dotted))
    linker = _RuleLinker(graph, idioms.registries)
    for module in graph.library.modules.values():
        for registration in module.facts.references.registrations:
            if (
                registration.label is None
            ):  # The entries of a dict literal are linked to its variable already.
                linker.link(module, registration)


class _RuleLinker:
    def __init__(self, graph: Graph, registries: Mapping[str, str | None]) -> None:
        self.graph = graph
        self.library = graph.library
        self.registries = registries

    def link(self, module: Module, registration: Registration) -> None:
        registry = self.library.resolve(module, registration.registry)
        if registry is None:
            attribute = registration.registry.rpartition(".")[2]
            if owner := self.graph.receiver(module, registration.registry):
                under = self.registries.get(f".{attribute}")
                self._link_operation(owner.dotted, self._rules(module, registration), under)
            return
        if registry.kind not in ("function", "variable"):
            return
        key = self.library.resolve(module, registration.key) if registration.key else None
        idiom = next((name for name in (registry.dotted, registry.module) if name in self.registries), None)
        if idiom and key and key.kind == "variable":
            self._link_operation(key.dotted, self._rules(module, registration), self.registries[idiom])
            return
        # Without a key, as in `@memoize`, a table in the decorator's helpers is a cache, not a registry.
        for table in self._tables(registry, _HELPER_DEPTH if key else 0):
            self.graph.tables.add(table)
            for rule in self._rules(module, registration):
                self.graph.link(table, rule, CALL)

    def _rules(self, module: Module, registration: Registration) -> list[str]:
        callables = self.graph.callables_in(module, registration.rule)
        return [rule for rule in callables if rule not in self.graph.operations]

    def _link_operation(self, operation: str, rules: list[str], under: str | None) -> None:
        applier = self.library.find(under) if under else None
        for rule in rules:
            if under and applier:
                if rule not in self.graph.edges[operation]:
                    self.graph.under[operation, rule] = under
                if rule not in self.graph.edges[applier.dotted]:
                    self.graph.under[applier.dotted, rule] = under
                self.graph.link(applier.dotted, rule, GUESS)
                self.graph.registered |= {(applier.dotted, rule), (operation, rule)}
            self.graph.link(operation, rule, GUESS if under else CALL)

    def _tables(self, registry: Symbol, depth: int) -> Iterator[str]:
        """The registry if it is a table; else those that it, its closures or its helpers add to."""
        if registry.kind == "variable":
            yield registry.dotted
            return
        module = self.library.modules[registry.module]
        for function in [registry, *self.graph.inner.get(registry.dotted, [])]:
            uses = self.graph.uses(function)
            for table in (self.library.resolve(module, name) for name in uses.stores):
                if table and table.kind == "variable":
                    yield table.dotted
            for helper in (self.library.resolve(module, name) for name in uses.calls if depth):
                if helper and helper.kind == "function" and helper.module == registry.module:
                    yield from self._tables(helper, depth - 1)
