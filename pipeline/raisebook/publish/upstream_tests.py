"""Most wheels ship no tests, so a wheel's dataset keeps the links that a git build of its commit found."""

from raisebook.dataset.read import Dataset
from raisebook.evidence.finding import Findings
from raisebook.source.scope import matcher
from raisebook.source.snapshot import Snapshot


def keep_test_links(findings: Findings, snapshot: Snapshot, replaced: Dataset | None) -> int:
    """Gives the number of test files that the links were drawn from."""
    own = len(snapshot.tree.tests)
    if snapshot.kind != "wheel" or not replaced or replaced.manifest["counts"]["testFiles"] <= own:
        return own
    excluded = matcher(snapshot.scope["exclude"])
    earlier = {line["id"]: line["tests"] for line in replaced.evidence()}
    for finding in findings.errors:
        if kept := [test for test in earlier.get(finding.id, ()) if not excluded(test["filePath"])]:
            finding.evidence["tests"] = kept
    return replaced.manifest["counts"]["testFiles"]
