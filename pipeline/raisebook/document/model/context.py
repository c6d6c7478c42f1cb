"""What the rest of the catalogue tells a model about one error."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from raisebook.document.model.brief import condition_of, own_sites

if TYPE_CHECKING:
    from raisebook.dataset.evidence import Site
    from raisebook.document.writers import Writers
    from raisebook.evidence.finding import Finding

MOST_EARLIER_CHECKS = 6
FARTHEST_NEIGHBOUR = 150  # In records, which are in order of file and line.


class CatalogueContext:
    def __init__(self, writers: Writers) -> None:
        self._writers, self._library, self._errors = (
            writers,
            writers.findings.library,
            writers.findings.errors,
        )

    def earlier_checks(self, finding: Finding) -> list[str]:
        """The conditions that raise in the callers on the way, the nearest few. An example must pass them."""
        apis = finding.evidence["publicApis"]
        path = apis[0]["callPath"] if apis else []
        checks = [
            f"{caller.rpartition('.')[2]}: {condition}"
            for caller, callee in pairwise(path)
            for site in self._before_call(caller, callee.rpartition(".")[2])
            if (condition := condition_of(site))
        ]
        for own in own_sites(finding)[:1]:
            sites = self._sites[self._dotted(own)]
            # Those in another branch cannot come first.
            earlier = (s for s in sites if s["lineNumber"] < own["lineNumber"] and _is_on_way(s, own))
            checks += filter(None, map(condition_of, earlier))
        return list(dict.fromkeys(checks))[-MOST_EARLIER_CHECKS:]

    def working_program(self, finding: Finding) -> str | None:
        """The fixed half of the nearest proven example in the same folder, which shows the set-up."""
        folder = finding.path.rpartition("/")[0]
        at = bisect_left(self._errors, (finding.path, finding.line), key=lambda each: (each.path, each.line))
        near = self._errors[max(0, at - FARTHEST_NEIGHBOUR) : at + FARTHEST_NEIGHBOUR]
        for other in sorted(
            near, key=lambda each: (each.path != finding.path, abs(each.line - finding.line))
        ):
            if other.path.rpartition("/")[0] == folder:
                for claim in self._writers.claims([other]):
                    if self._writers.prover.judgement(claim).proof["verdict"] == "passed":
                        return claim.example["after"]
        return None

    def _before_call(self, caller: str, callee: str) -> Iterator[Site]:
        sites = self._sites.get(caller, [])
        module = self._library.by_path[sites[0]["filePath"]] if sites else None
        function = module.outline.functions.get(sites[0]["function"]) if module else None
        if module and function:
            lines = range(function.line + 1, function.end_line + 1)
            call = next((n for n in lines if f"{callee}(" in module.lines[n - 1]), function.end_line)
            yield from (site for site in sites if site["lineNumber"] < call)

    def _dotted(self, site: Site) -> str:
        return f"{self._library.by_path[site['filePath']].name}.{site['function']}"

    @cached_property
    def _sites(self) -> defaultdict[str, list[Site]]:
        """By the dotted name of their function."""
        sites = defaultdict(list)
        for finding in self._errors:
            for site in own_sites(finding) if finding.evidence["kind"] != "warning" else ():
                sites[self._dotted(site)].append(site)
        return sites


def _is_on_way(earlier: Site, later: Site) -> bool:
    return set(earlier["guards"][:-1]) <= set(later["guards"])
