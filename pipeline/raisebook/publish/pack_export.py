"""Makes a pack from dataset folders, so it holds just what was checked and published."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec

from raisebook.dataset.evidence import Evidence
from raisebook.dataset.pattern import values_in
from raisebook.dataset.proof import Proof
from raisebook.dataset.read import Dataset
from raisebook.dataset.record import Record
from raisebook.dataset.versions import version_of
from raisebook.diff.anchor import anchor_for
from raisebook.diff.errors import error_of_record
from raisebook.document.examples.example import example_hash
from raisebook.document.facts_key import facts_key
from raisebook.errors import RaisebookError
from raisebook.store.pack import Pack, PackEntry, PackFile, PackText, ProvenRun, merged, slug_hash
from raisebook.store.pack_folder import HEADER, file_name, read_pack, write_pack

_FIELDS = [field.encode_name for field in msgspec.structs.fields(PackText)]


def export_pack(datasets: Iterable[Dataset], repo: str, folder: Path) -> Pack:
    """Adds to the pack that the folder has, and takes nothing out of it."""
    is_pack = (folder / HEADER).exists()
    if not is_pack and folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise RaisebookError(f"{folder} has other files and is not a pack. Name a new or empty folder.")
    pack = read_pack(folder) if is_pack else Pack(repo)
    if pack.repo.lower() != repo.lower():
        raise RaisebookError(f"the pack in {folder} is of {pack.repo}, not of {repo}. Name another folder.")
    for dataset in datasets:
        pack = merged(pack, _news_in(dataset, pack))
    write_pack(pack, folder)
    return pack


def _news_in(dataset: Dataset, pack: Pack) -> Pack:
    version = version_of(dataset.manifest).label
    # Text from another version stays as it is there: here it may lack a field that names something missing.
    others = [entry for entry in pack.entries if entry.version != version]
    known = {mark for entry in others for mark in _marks(entry)}
    files: defaultdict[str, PackFile] = defaultdict(PackFile)
    records = dataset.records()
    for record, evidence in zip(records, dataset.evidence(), strict=True):
        if evidence["provenance"] == "model" and not evidence.get("writtenFor"):
            entry = _entry(record, evidence, version)
            if known.isdisjoint(_marks(entry)):
                files[file_name(record["filePath"])].entries.append(entry)
        if (proof := evidence["proof"]) and (run := _run(record, proof)):
            files[file_name(record["filePath"])].runs.append(run)
    return Pack(pack.repo, files, {record["id"]: slug_hash(record["slug"]) for record in records})


def _marks(entry: PackEntry) -> set[tuple[str, str]]:
    """One reply's entries share a time, so either of the others is needed to tell them apart."""
    return {(entry.written_at, mark) for mark in (entry.facts, entry.text.documentation) if mark}


def _entry(record: Record, evidence: Evidence, version: str) -> PackEntry:
    rejected = [(each["field"], each["check"], each["reason"]) for each in evidence["rejected"]]
    derived = {field for field, _, _ in rejected}  # These quote the library.
    text = {name: value for name, value in record.items() if name in _FIELDS and name not in derived}
    return PackEntry(
        record["filePath"],
        facts_key(record["errorClass"], record["errorMessage"], record["messagePattern"], evidence),
        msgspec.to_builtins(anchor_for(error_of_record(record, evidence))),
        version,
        evidence["author"] or "",
        record["analyzedAt"],
        msgspec.convert(text, PackText),
        rejected,
    )


def _run(record: Record, proof: Proof) -> ProvenRun | None:
    error_class, _, message = (proof["message"] or "").partition(": ")
    values = values_in(message, record["messagePattern"])
    if proof["verdict"] != "passed" or not error_class or values is None:
        return None
    release = proof["version"] or ""
    return ProvenRun(record["id"], example_hash(proof), [release], error_class, values, proof.get("call"))
