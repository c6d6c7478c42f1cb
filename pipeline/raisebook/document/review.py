"""The faults of a model's draft: those that reading finds, and the failure of its example."""

from raisebook.dataset.authorship import Rejection
from raisebook.document.checks import Checker
from raisebook.document.examples.example import model_example
from raisebook.document.examples.prover import Claim, Judgement, Prover
from raisebook.document.written_text import Draft
from raisebook.evidence.finding import Finding

RUN_CHECK = "run"


class Reviewer:
    def __init__(self, checker: Checker, prover: Prover) -> None:
        self.checker, self.prover = checker, prover
        self._read: dict[tuple[int, str, bool], tuple[Draft, list[Rejection]]] = {}

    def judgement(self, draft: Draft, finding: Finding) -> Judgement | None:
        claim = claim_of(draft, finding)
        return self.prover.judgement(claim) if claim else None

    def remember(self, draft: Draft, finding: Finding, faults: list[Rejection]) -> None:
        """Takes over what a worker's checks found before the example was run."""
        self._read[id(draft), finding.id, False] = draft, faults

    def faults(self, draft: Draft, finding: Finding) -> list[Rejection]:
        judgement = self.judgement(draft, finding)
        failure = judgement.failure if judgement else None
        has_run = judgement is not None and judgement.has_run
        key = (id(draft), finding.id, has_run)
        if key not in self._read:  # The draft is kept, so that no other takes its `id`.
            self._read[key] = draft, self.checker.check(draft, finding, example_has_run=has_run)
        faults = self._read[key][1]
        if failure:
            return [*faults, {"field": "exampleFix", "check": RUN_CHECK, "reason": failure.summary}]
        return faults


def claim_of(draft: Draft, finding: Finding) -> Claim | None:
    fix = draft.get("exampleFix")
    return Claim(model_example(fix), finding) if fix else None
