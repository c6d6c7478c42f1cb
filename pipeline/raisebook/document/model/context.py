"""What the rest of the catalogue tells a model about one error."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from raisebook.dataset.evidence import Site
from raisebook.document.examples.prover import Claim
from raisebook.document.model.brief import condition_of, own_sites
from raisebook.document.writers import Writers
from raisebook.evidence.finding import Finding

MOST_EARLIER_CHECKS = 6


class CatalogueContext:
    def __init__(self, writers: Writers) -> None:
        self._writers, self._library, self._errors = (
            writers,
            writers.findings.library,
            writers.findings.errors,
        )

        self._proven: dict[str, list[Claim]] = {}
        self._runs_seen = -1  # When `_proven` was worked out.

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
        if self._runs_seen != len(self._writers.prover.runs.made):
            self._runs_seen, self._proven = len(self._writers.prover.runs.made), self._proven_by_folder()
        nearest = min(
            self._proven.get(_folder(finding), ()),
            key=lambda claim: (claim.finding.path != finding.path, abs(claim.finding.line - finding.line)),
            default=None,
        )
        return nearest.example["after"] if nearest else None

    def _proven_by_folder(self) -> dict[str, list[Claim]]:
        proven = defaultdict(list)
        for claim in self._writers.claims(self._errors):
            if self._writers.prover.judgement(claim).proof["verdict"] == "passed":
                proven[_folder(claim.finding)].append(claim)
        return proven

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


def _folder(finding: Finding) -> str:
    return finding.path.rpartition("/")[0]


def _is_on_way(earlier: Site, later: Site) -> bool:
    return set(earlier["guards"][:-1]) <= set(later["guards"])
