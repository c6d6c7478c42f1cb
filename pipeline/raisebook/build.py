"""The stages, in order. They are imported late, as a build with nothing to do needs none of them."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.dataset.locate import cache_folder, latest_folder, out_of, repo_folder
from raisebook.dataset.read import Dataset
from raisebook.document.settings import ModelSettings
from raisebook.errors import RaisebookError
from raisebook.progress import announce, progress, say
from raisebook.publish import build_settings
from raisebook.publish.build_fingerprint import BuildFingerprint
from raisebook.publish.folders import point_latest
from raisebook.source.open import open_source
from raisebook.source.origin import Origin
from raisebook.source.snapshot import DamagedCache, Snapshot
from raisebook.store.database import Store

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Manifest
    from raisebook.evidence.finding import Findings


@dataclass(frozen=True)
class BuildRequest:
    origin: Origin
    out: Path
    ref: str | None = None
    release: str | None = None
    model: ModelSettings = field(default_factory=ModelSettings)
    notes: tuple[Path, ...] | None = None  # None takes the folders that the repository was last given.
    move_latest: bool = True  # If not, `latest` is set only where there is none.
    refresh_later: bool = True  # Whether to bring later versions' history up to date.


@dataclass(frozen=True)
class Built:
    folder: Path
    manifest: Manifest
    changed: bool
    incomplete: int  # Records that the model should have written and did not.
    remarks: list[str]


def request_for(dataset: Dataset) -> BuildRequest:
    """Builds a dataset again as it was built, asking no model and leaving `latest` where it is."""
    out, manifest = out_of(dataset.folder), dataset.manifest
    if out is None:
        raise RaisebookError(
            f"{dataset.folder} is not beside the store that built it. Run `raisebook build` for its "
            "version, and use the folder that it prints."
        )
    with Store(out) as store:
        origin = build_settings.origin_of_dataset(store, dataset)
    if manifest["sourceKind"] == "wheel":
        return BuildRequest(origin, out, release=manifest["release"], move_latest=False)
    return BuildRequest(origin, out, ref=manifest["commit"], move_latest=False)


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A build makes millions of objects and few cycles: looking for cycles as often as usual is waste."""
    usual = gc.get_threshold()
    gc.set_threshold(5_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_rare_collections()
def build(request: BuildRequest) -> Built:
    home = repo_folder(request.out, request.origin.repo)
    with Store(request.out) as store:
        try:
            built = _build(request, store, home)
        except DamagedCache:
            built = _build(request, store, home)
        if request.move_latest or not latest_folder(request.out, request.origin.repo):
            point_latest(built.folder)
    return built


def estimate(request: BuildRequest, prices: list[float] | None, as_json: bool) -> str:
    """What a build would ask of the model. Nothing is sent or published."""
    from raisebook.document.model.estimate import dry_run

    with (
        Store(request.out) as store,
        open_source(request.origin, cache_folder(store.out), request.ref, request.release) as snapshot,
    ):
        notes = build_settings.note_folders(store, snapshot.repo, request.notes)
        findings = analyse(snapshot, store.out)
        return dry_run(findings, request.origin.profile, store, request.model, notes, prices, as_json)


def analyse(snapshot: Snapshot, out: Path) -> Findings:
    from raisebook.evidence.gather import gather
    from raisebook.extract.run import extract

    files = len(snapshot.tree.code) + len(snapshot.tree.tests)
    with progress("Reading files", files) as advance:
        extracted = extract(snapshot.tree, cache_folder(out), advance)
    announce("Gathering evidence from", files, "files")
    return gather(extracted, snapshot.origin.profile)


def _build(request: BuildRequest, store: Store, home: Path) -> Built:
    with open_source(request.origin, cache_folder(store.out), request.ref, request.release) as snapshot:
        folder = home / snapshot.sha
        notes = build_settings.note_folders(store, snapshot.repo, request.notes)
        fingerprint = BuildFingerprint(store, snapshot, request.model, notes)
        if (remarks := fingerprint.remarks_if_current()) is not None:
            return Built(folder, Dataset(folder).manifest, changed=False, incomplete=0, remarks=remarks)
        if request.notes is None:
            build_settings.protect_unknown_notes(store, folder)
        findings = analyse(snapshot, store.out)

        from raisebook.document.stage import document
        from raisebook.publish.publish import publish, refresh_outdated

        profile = request.origin.profile
        documented = document(findings, profile, store, request.model, notes, snapshot.release)
        build_settings.remember_source(store, request.origin, snapshot.sha)
        if request.notes is not None:  # Only now that they have been read: a misspelt folder is not kept.
            for forgotten in build_settings.remember_note_folders(store, snapshot.repo, notes):
                say(f"The notes in {forgotten} are no longer applied.")
        announce("Publishing", len(findings.errors), "records")
        changed = publish(store, snapshot, findings, documented)
    if request.refresh_later:
        refresh_outdated(store, snapshot.repo)
        if documented.settled and not documented.incomplete:
            fingerprint.write([] if documented.spent else documented.remarks)  # A rerun spends nothing.
    return Built(folder, Dataset(folder).manifest, changed, documented.incomplete, documented.remarks)
