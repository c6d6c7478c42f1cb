"""Chooses a record's text and its example from all that was written for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from raisebook.dataset.authorship import Rejection
from raisebook.dataset.proof import Proof
from raisebook.dataset.record import Prose
from raisebook.document.checks import PARAGRAPHS
from raisebook.document.derived import derive
from raisebook.document.entry import Entry
from raisebook.document.examples.example import example_fix
from raisebook.document.examples.prover import Claim
from raisebook.document.review import Reviewer
from raisebook.document.written_text import WrittenText
from raisebook.evidence.finding import Finding
from raisebook.evidence.reach.arguments import ArgumentTracer
from raisebook.profiles import Profile

_EMPTY: dict[str, Any] = {
    **dict.fromkeys(PARAGRAPHS),
    "solutions": [],
    **dict.fromkeys(("exampleFix", "handlingStrategy", "validationCode", "typeGuard", "tryCatchPattern")),
    "preventionTips": [],
}


class _Checked(NamedTuple):
    text: WrittenText
    fields: dict[str, Any]  # Those that passed, but for the example.
    rejected: list[Rejection]
    proof: Proof | None

    @property
    def is_proven(self) -> bool:
        return self.proof is not None and self.proof["verdict"] == "passed"

    @property
    def written_for(self) -> str | None:
        """Text whose example still passes applies, even though the error has changed."""
        return None if self.is_proven and not self.text.names_differ else self.text.written_for


def choose(
    finding: Finding,
    texts: Sequence[WrittenText],
    reviewer: Reviewer,
    tracer: ArgumentTracer,
    profile: Profile,
) -> Entry:
    """`texts` are in order of rank. One for another version comes after all that apply to this."""
    checked = [_checked(text, finding, reviewer) for text in texts]
    usable = [each for each in checked if any(map(each.fields.get, PARAGRAPHS))]
    if not usable:
        useless = next((each for each in checked if not each.text.written_for), None)
        rejected, replies = (useless.rejected, useless.text.replies) if useless else ([], ())
        prose = derive(finding, tracer)
        return Entry(finding, prose, {"provenance": "source", "author": None, "rejected": rejected}, replies)
    best = min(usable, key=lambda each: each.written_for is not None)
    # An unproven example never replaces a proven one, even under text that outranks its own.
    proof = next((each.proof for each in (best, *checked) if each.is_proven), best.proof)
    fields = _EMPTY | best.fields | {"exampleFix": example_fix(proof) if proof else None}
    rejected = [each for each in best.rejected if not (proof and each["field"] == "exampleFix")]
    lacking = {each["field"] for each in rejected} | {name for name in PARAGRAPHS if not fields[name]}
    if lacking - {"exampleFix"}:
        fields |= {name: value for name, value in derive(finding, tracer).items() if name in lacking}
    text = best.text
    entry = Entry(
        finding,
        cast("Prose", fields),
        {"provenance": "note" if text.note_example else "model", "author": text.author, "rejected": rejected},
        text.replies,
        text.written_at,
        proof,
    )
    if version := best.written_for:  # In the text itself, as schemaVersion 2 has no field for it.
        entry.authorship["writtenFor"] = version
        label = f"Written for {profile.title} {version}; details may differ."
        entry.prose["documentation"] = f"{label}\n\n{entry.prose['documentation']}"
    return entry


def _checked(text: WrittenText, finding: Finding, reviewer: Reviewer) -> _Checked:
    """For each field, the newest value that passed, or else why the newest failed."""
    if text.note_example:  # A note is checked whole, as it is read.
        proof = reviewer.prover.judgement(Claim(text.note_example, finding)).proof
        return _Checked(text, dict(text.drafts[0]), [], proof)
    fields: dict[str, Any] = {}
    rejected = {each["field"]: each for each in text.rejected}
    proofs = []
    for draft in text.drafts:
        faults = reviewer.faults(draft, finding)
        for fault in faults:
            if fault["field"] not in fields:
                rejected.setdefault(fault["field"], fault)
        faulty = {fault["field"] for fault in faults}
        fields = {name: value for name, value in draft.items() if name not in faulty} | fields
        if "exampleFix" not in faulty and (judgement := reviewer.judgement(draft, finding)):
            is_current = fields["exampleFix"] == draft["exampleFix"]
            proofs += [judgement.proof] * (is_current or judgement.proof["verdict"] == "passed")
    best = min(proofs, key=lambda proof: proof["verdict"] != "passed", default=None)
    return _Checked(text, fields, [each for name, each in rejected.items() if not fields.get(name)], best)
