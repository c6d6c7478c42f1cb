"""Where users enter the library, by the names that they write."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from raisebook.evidence.library import Library, Module, Symbol, is_public, signature
from raisebook.evidence.reach.calls import CONSTRUCTORS, IMPLICITLY_CALLED
from raisebook.evidence.reach.graph import Graph
from raisebook.extract.facts import Class
from raisebook.profiles.conventions import Idioms

# Rank penalties, in calls, for names that users seldom write. The search goes on to their callers.
_UNDOCUMENTED, _LOW_LEVEL = 1, 3


@dataclass(slots=True, eq=False)
class Api:
    name: str
    symbol: Symbol
    rank_penalty: int
    is_bound: bool = False  # A function whose first parameter is the object that it is called on.
    namespace_rank: int = 0  # 0 for `jax.jit`; higher for namespaces that are less used.

    def wraps(self, inner: "Api") -> bool:
        """Whether it is a more familiar form of one that it calls, as `numpy.pad` is of `lax.pad`."""
        if self.rank_penalty or self.symbol == inner.symbol or self.namespace_rank > inner.namespace_rank:
            return False
        (space, _, own), (inner_space, _, other) = self.name.rpartition("."), inner.name.rpartition(".")
        if own not in other and other not in own:
            return False
        words, others = set(own.split("_")), set(other.split("_"))
        return words <= others or (space == inner_space and others <= words)

    def signature(self, library: Library) -> str | None:
        if self.symbol.kind == "class":
            return _class_signature(self.symbol, library)
        function = library.function(self.symbol)
        if function is None or any(name.endswith("property") for name in function.decorators):
            return None
        is_bound = self.is_bound or (function.owner and "staticmethod" not in function.decorators)
        first = function.parameters[0].kind if function.parameters else "*"
        return signature(function.parameters[1:] if is_bound and first != "*" else function.parameters)


def public_apis(graph: Graph, idioms: Idioms) -> list[Api]:
    """Every public callable, by namespace and then by how often the library itself calls it."""
    finder = _ApiFinder(graph, idioms)
    found = [*finder.entries(), *chain.from_iterable(map(finder.of_module, graph.library.modules.values()))]
    for api in found:
        depth = api.name.count(".")
        places = (place for place, prefixes in enumerate(idioms.popular, 1) if api.name.startswith(prefixes))
        api.namespace_rank = next(places, len(idioms.popular) + depth) if depth > 1 else 0
    return sorted(
        found,
        key=lambda api: (
            max(api.namespace_rank, len(idioms.popular)),
            -finder.callers[api.symbol.dotted],
            api.name,
        ),
    )


def _class_signature(cls: Symbol, library: Library) -> str | None:
    constructors = (library.member(cls, name) for name in CONSTRUCTORS)
    if constructor := next(
        filter(None, (symbol and library.function(symbol) for symbol in constructors)), None
    ):
        return signature(constructor.parameters[1:])
    definition = library.definition(cls)
    if isinstance(definition, Class) and any("dataclass" in name for name in definition.decorators):
        has_all_fields = all(base.kind != "class" for base in library.lineage(cls)[1:])
        return signature(definition.fields) if has_all_fields else None
    return None


class _ApiFinder:
    def __init__(self, graph: Graph, idioms: Idioms) -> None:
        self.graph = graph
        self.library = graph.library
        self.idioms = idioms
        self.callers = Counter(chain.from_iterable(graph.edges.values()))

    def of_module(self, module: Module) -> Iterator[Api]:
        outline = module.outline
        symbols = [
            *(Symbol("function", module.name, name) for name in outline.functions if "." not in name),
            *(Symbol("class", module.name, name) for name in outline.classes),
            *(Symbol("variable", module.name, name) for name in outline.variables if "." not in name),
        ]
        named = [(symbol, name) for symbol in symbols if (name := self._name(symbol))]
        # If `pkg` re-exports `pkg.impl.a` and not `pkg.impl.b`, then `b` is probably not meant for users.
        has_reexports = any(name.count(".") <= module.name.count(".") for _, name in named)
        for symbol, name in named:
            is_minor = name.startswith(self.idioms.low_level) or (has_reexports and name == symbol.dotted)
            is_internal = (
                name == symbol.dotted and symbol.kind == "function" and self._is_for_internal_use(symbol)
            )
            rank_penalty = _LOW_LEVEL if is_minor else _UNDOCUMENTED * is_internal
            cls = self.graph.class_of(symbol) if symbol.kind == "variable" else symbol
            if symbol.kind == "variable" and not self._is_callable(symbol, cls):
                if cls and not self._name(cls):
                    yield from self._members(cls, f"{name}.{{}}", rank_penalty)
                continue
            yield Api(name, symbol, rank_penalty)
            if symbol.kind == "class" and symbol.dotted not in self.idioms.entries:
                yield from self._members(symbol, f"{name}.{{}}", rank_penalty)

    def entries(self) -> Iterator[Api]:
        """Members of the profile's internal classes and tables, and functions attached to public classes."""
        for internal, public in self.idioms.entries.items():
            symbol = self.library.find(internal)
            if symbol and "{}" in public:
                yield from self._members(symbol, public, 0, is_in_profile=True)
        for module in self.library.modules.values():
            for registration in module.facts.references.registrations:
                name = self._attached_name(module, registration.registry, registration.label)
                for value in registration.rule.values[:1] if name else []:
                    symbol = self.library.resolve(module, value)
                    if name and symbol and symbol.kind == "function":
                        yield Api(name, symbol, 0, is_bound=True)

    def _attached_name(self, module: Module, registry: str, label: str | None) -> str | None:
        if label is not None:
            public = self.idioms.entries.get(f"{module.name}.{registry}")
            return public.format(label) if public and is_public(label) else None
        receiver, _, member = registry.rpartition(".")
        cls = self.library.resolve(module, receiver) if receiver and _is_public_member(member) else None
        if cls and cls.kind == "class" and not self.library.member(cls, member) and (name := self._name(cls)):
            return f"{name}.{member}"
        return None

    def _name(self, symbol: Symbol) -> str | None:
        names = self.library.public_names(symbol)

        def preference(name: str) -> tuple[bool, int, bool, bool]:
            is_alias = not name.endswith(f".{symbol.name}")
            is_low_level = name.startswith(self.idioms.low_level)
            return is_low_level, name.count(".") + is_alias, name != symbol.dotted, is_alias

        return min(names, key=preference) if names else None

    def _is_callable(self, variable: Symbol, cls: Symbol | None) -> bool:
        if cls:
            return self.library.member(cls, "__call__") is not None
        definition = self.library.modules[variable.module].outline.variables[variable.name]
        is_constant = variable.name.isupper() or variable.dotted in self.graph.operations
        return definition.callee is not None and not is_constant

    def _members(
        self, cls: Symbol, public: str, rank_penalty: int, is_in_profile: bool = False
    ) -> Iterator[Api]:
        """Its own methods, and those of its private bases."""
        seen = set(IMPLICITLY_CALLED)
        for owner in self.library.lineage(cls):
            is_listed = owner != cls and (owner.kind != "class" or self._name(owner))
            for method in self.graph.inner.get(owner.dotted, []):
                name = method.name.rpartition(".")[2]
                if name not in seen and not is_listed and _is_public_member(name):
                    is_internal = not is_in_profile and self._is_for_internal_use(method)
                    yield Api(public.format(name), method, rank_penalty or _UNDOCUMENTED * is_internal)
                seen.add(name)

    def _is_for_internal_use(self, symbol: Symbol) -> bool:
        function = self.library.function(symbol)
        return (
            symbol.dotted in self.callers
            and not (function and function.doc)
            and not symbol.name.endswith("__")
        )


def _is_public_member(member: str) -> bool:
    return not member.startswith("_") or member.endswith("__")
