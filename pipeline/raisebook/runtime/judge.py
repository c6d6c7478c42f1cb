"""Verdicts, as a pure function of the records and of what their programs did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import re2

from raisebook.runtime.example import model_example, program
from raisebook.runtime.outcome import printable

if TYPE_CHECKING:
    from raisebook.dataset.authorship import Authorship
    from raisebook.dataset.evidence import Site, SourceEvidence
    from raisebook.dataset.proof import Example, Proof, Verdict
    from raisebook.dataset.record import Prose
    from raisebook.runtime.outcome import Outcome, Raised

Runs = Callable[[str], "Outcome | None"]  # What a program did, if it has been run.

RUN_CHECK = "run"


@dataclass(slots=True)
class Subject:
    """A record with an example. Its prose and authorship are the record's own, not copies."""

    pattern: str
    evidence: SourceEvidence
    prose: Prose
    authorship: Authorship
    example: Example

    def programs(self) -> list[str]:
        halves = (self.example["before"], self.example["after"])
        return [program(code, is_warning(self.evidence)) for code in halves if code is not None]


def model_subject(pattern: str, evidence: SourceEvidence, prose: Prose, by: Authorship) -> Subject | None:
    fix = prose["exampleFix"]
    if by["provenance"] != "model" or fix is None:
        return None
    return Subject(pattern, evidence, prose, by, model_example(fix, evidence["sites"][0]["filePath"]))


def judge(subjects: Sequence[Subject], runs: Runs, release: str | None) -> list[Proof]:
    proofs = [_proof(subject, runs, release) for subject in subjects]
    passed = {proof["note"] for proof in proofs if proof["note"] and proof["verdict"] == "passed"}
    for proof in proofs:
        if proof["verdict"] == "failed" and proof["note"] in passed:
            reason = "The example raises another of the errors that this note covers."
            proof.update({"verdict": "not-run", "version": None, "message": None, "reason": reason})
    return proofs


def publishable(subject: Subject, proof: Proof) -> Proof | None:
    """The proof for the evidence. A model's fix that failed is withdrawn instead."""
    if proof["note"] is not None or proof["verdict"] == "passed":
        return proof
    if proof["verdict"] == "failed":
        subject.prose["exampleFix"] = None
        reason = f"On {proof['version']}: {proof['reason']}"
        subject.authorship["rejected"] = [
            *subject.authorship["rejected"],
            {"field": "exampleFix", "check": RUN_CHECK, "reason": reason},
        ]
        return None
    return proof if proof["needs"] else None


def is_warning(evidence: SourceEvidence) -> bool:
    return evidence["kind"] == "warning" or "Warning" in evidence["classBases"]


def sites_reached(raised: Raised, evidence: SourceEvidence) -> list[Site]:
    """A site need not be the innermost frame: it may hand its text to a helper that raises."""
    return [
        site
        for site in evidence["sites"]
        if any(
            frame.first <= site["lineNumber"] <= frame.last
            and f"/{site['filePath']}".endswith(f"/{frame.path}")
            for frame in raised.frames
        )
    ]


def matches(raised: Raised, pattern: str) -> bool:
    return re2.search(f"(?s){pattern}", raised.message) is not None


def _proof(subject: Subject, runs: Runs, release: str | None) -> Proof:
    example = subject.example

    def proof(verdict: Verdict, reason: str | None, raised: Raised | None = None) -> Proof:
        return {
            "note": example["note"],
            "before": example["before"],
            "after": example["after"],
            "needs": example["needs"],
            "verdict": verdict,
            "version": None if verdict == "not-run" else release,
            "message": str(raised) if raised else None,
            "reason": reason,
        }

    if example["needs"]:
        return proof("not-run", f"The example needs a {example['needs']}.")
    if release is None:
        return proof("not-run", "This commit is not a release, so there is nothing to install.")
    outcomes = [outcome for outcome in map(runs, subject.programs()) if outcome is not None]
    if len(outcomes) < len(subject.programs()):
        return proof("not-run", "`raisebook verify` has not run the example.")
    *before, after = outcomes
    fault = (_fault_before(before[0], subject) if before else None) or _fault_after(after)
    return proof(
        "failed" if fault else "passed", fault and printable(fault), before[0].raised if before else None
    )


def _fault_before(outcome: Outcome, subject: Subject) -> str | None:
    raised = outcome.raised
    if raised is None:
        return f"`before` {outcome.stopped or 'finished without an error'}."
    if not sites_reached(raised, subject.evidence):
        place = (
            f"at {raised.frames[-1].path}:{raised.frames[-1].first}" if raised.frames else "in its own code"
        )
        return f"`before` raised somewhere else, {place}: {raised}"
    if not matches(raised, subject.pattern):
        return f"`before` raised a message that the pattern does not match: {raised}"
    return None


def _fault_after(outcome: Outcome) -> str | None:
    if outcome.raised:
        return f"`after` raised {outcome.raised}"
    return f"`after` {outcome.stopped}." if outcome.stopped else None
