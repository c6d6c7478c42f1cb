"""Proving the examples of an exported dataset, and publishing the verdicts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from raisebook.errors import RaisebookError
from raisebook.publish.publish import is_exported, republish
from raisebook.runtime.judge import Subject, judge, model_subject, publishable
from raisebook.runtime.sandbox import bubblewrap

if TYPE_CHECKING:
    from raisebook.dataset.evidence import Evidence
    from raisebook.dataset.proof import Proof
    from raisebook.dataset.read import Dataset
    from raisebook.dataset.record import Record
    from raisebook.runtime.run_cache import Runs
    from raisebook.store.database import Store


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    proof: Proof


def verify(store: Store, dataset: Dataset, runs: Runs, *, model_fixes: bool, again: bool) -> list[Result]:
    """One result for each note, and for each model's fix if those are asked for."""
    if not is_exported(store, dataset):  # Its notes would run unconfined, and may be anyone's.
        raise RaisebookError(f"{store.path} did not export {dataset.folder}. Run `raisebook build` for it.")
    if model_fixes:
        bubblewrap()
    records, evidence = dataset.records(), dataset.evidence()
    subjects = list(_subjects(records, evidence, model_fixes))
    for confined in (False, True):
        chosen = [s for s in subjects if not s.example["needs"] and (s.example["note"] is None) == confined]
        runs.make((code for s in chosen for code in s.programs()), confined=confined, again=again)

    changed, results = False, dict[str, Result]()
    proofs = judge(subjects, runs.outcomes.get, dataset.manifest["release"])
    for subject, proof in zip(subjects, proofs, strict=True):
        line = cast("Evidence", subject.evidence)
        published = publishable(subject, proof)
        changed |= published != line["proof"] or (published is None and proof["verdict"] == "failed")
        line["proof"] = published
        name = proof["note"] or line["id"]
        if name not in results or results[name].proof["verdict"] == "not-run":
            results[name] = Result(line["id"], proof)
    if changed:
        republish(store, dataset, records, evidence)
    return list(results.values())


def _subjects(records: list[Record], evidence: list[Evidence], model_fixes: bool) -> Iterator[Subject]:
    for record, line in zip(records, evidence, strict=True):
        if line["provenance"] == "note" and line["proof"]:
            yield Subject(record["messagePattern"], line, record, line, line["proof"])
        elif model_fixes and (subject := model_subject(record["messagePattern"], line, record, line)):
            yield subject
