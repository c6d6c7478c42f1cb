"""The nearest public APIs of every node, in one pass over the graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from raisebook.evidence.reach.apis import Api
from raisebook.evidence.reach.graph import RESULT_OF, Graph

MAX_APIS = 5
_SLACK = 2  # How much farther than the nearest API another may be.
_MAX_COST = 12
_UNLISTED_CALLERS = 1  # Of one function on a path. Of 0, 1, 2 and 4, this agreed best with real frames.
_CLOSED = -1
_WRAPPED_WITHIN = 3

# The API's rank, the node, the cost, the API that the call must run under, and the step before.
_Step: TypeAlias = tuple[int, str, int, str | None, "_Step | None"]


class Route(NamedTuple):
    cost: int
    api: Api
    under: str | None
    path: list[str]
    is_inferred: bool  # Some step is, such as a method that was matched by its name alone.
    is_shared: bool  # The search met its limit of APIs, or the path has several other callers.

    @property
    def is_transformation(self) -> bool:
        """Whether the API is the one that applies a rule, rather than the operation that the rule is for."""
        return self.under == self.api.name


class Routes:
    """A search from all APIs at once. Each stops at the next API, which names all that it calls."""

    def __init__(self, graph: Graph, apis: list[Api]) -> None:
        self._apis = apis
        self._graph = graph
        self._api_at = {api.symbol.dotted: api for api in reversed(apis) if not api.rank_penalty}
        self._nearest: dict[str, dict[int, _Step]] = defaultdict(dict)
        self._wrappers: dict[str, dict[int, _Step]] = defaultdict(dict)
        self._callers: dict[str, set[str]] = defaultdict(set)
        for caller, targets in graph.edges.items():
            for target in targets.keys() - graph.operations:
                self._callers[target].add(caller)
        self._search(graph)

    def to(self, node: str) -> Iterator[Route]:
        nearest = self._nearest.get(node, {})
        paths = [_path(step) for step in nearest.values()]
        listed = set().union(*paths)
        for step, path in zip(nearest.values(), paths, strict=True):
            rank, _, cost, under, _ = step
            is_shared = len(nearest) == MAX_APIS or any(
                len(self._callers[function] - listed) > _UNLISTED_CALLERS for function in path[1:]
            )
            route = Route(cost, self._apis[rank], under, path, self._is_inferred(step), is_shared)
            yield from self._with_wrappers(route, depth=2)

    def _is_inferred(self, step: _Step) -> bool:
        while before := step[4]:
            if self._graph.is_inferred(before[1], step[1]):
                return True
            step = before
        # `@precision("high")` looks like a registration, but `precision` does not call what it decorates.
        return step[1] in self._graph.tables

    def _with_wrappers(self, route: Route, depth: int) -> Iterator[Route]:
        yield route
        if depth and not route.is_transformation:
            for rank, step in self._wrappers.get(route.path[0], {}).items():
                outer = route._replace(
                    cost=route.cost + 1,
                    api=self._apis[rank],
                    path=_path(step) + route.path,
                    is_inferred=route.is_inferred or self._is_inferred(step),
                )
                yield from self._with_wrappers(outer, depth - 1)

    def _search(self, graph: Graph) -> None:
        apis, api_at, nearest, edges = self._apis, self._api_at, self._nearest, graph.edges
        # An error in the wrapper that `@jit` returns is listed under `jit`, not each decorated function.
        limits = {RESULT_OF + end: _CLOSED for end in api_at}
        # From a rule, these lead to every other operation's rules, so the search does not enter them.
        dispatchers = graph.operations | graph.tables
        levels: list[list[_Step]] = [[] for _ in range(_MAX_COST + 1)]
        for rank, api in enumerate(apis):
            levels[api.rank_penalty].append((rank, api.symbol.dotted, api.rank_penalty, None, None))
        for cost, level in enumerate(levels):
            level.sort(key=itemgetter(0), reverse=True)
            while level:
                step = rank, node, _, under, _ = level.pop()
                limit = limits.get(node, _MAX_COST)
                if cost > limit or rank in (found := nearest[node]):
                    continue
                found[rank] = step
                slack = 2 * _SLACK if apis[rank].rank_penalty or under == apis[rank].name else _SLACK
                limits[node] = _CLOSED if len(found) == MAX_APIS else min(limit, cost + slack)
                for target, price in edges[node].items():
                    if target in api_at:
                        if cost <= _WRAPPED_WITHIN and not under:
                            self._note_wrapper(step, target)
                    elif cost + price <= limits.get(target, _MAX_COST):
                        if not under:
                            condition = graph.under.get((node, target))
                            levels[cost + price].append((rank, target, cost + price, condition, step))
                        elif target not in dispatchers:
                            levels[cost + price].append((rank, target, cost + price, under, step))

    def _note_wrapper(self, step: _Step, end: str) -> None:
        outer, inner = self._apis[step[0]], self._api_at[end]
        if outer.wraps(inner) and len(self._wrappers[end]) < MAX_APIS:
            self._wrappers[end].setdefault(step[0], step)


def _path(step: _Step | None) -> list[str]:
    nodes = []
    while step:
        if not step[1].startswith(RESULT_OF):
            nodes.append(step[1])
        step = step[4]
    return nodes[::-1]
