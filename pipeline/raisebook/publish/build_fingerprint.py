"""Recognises a build that would change nothing, without running its stages."""

import hashlib
import json
import sysconfig
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from raisebook.dataset.locate import cache_folder, repo_folder
from raisebook.dataset.read import MANIFEST, manifest_sha256, sha256_of
from raisebook.document.settings import ModelSettings
from raisebook.fingerprint import PACKAGE, code_fingerprint
from raisebook.publish.build_settings import storable_source
from raisebook.resources import PROMPTS
from raisebook.source.snapshot import Snapshot
from raisebook.store.database import Store


class BuildFingerprint:
    """Says that these inputs, with the store as it then was, gave that dataset."""

    def __init__(
        self, store: Store, snapshot: Snapshot, model: ModelSettings, notes: tuple[Path, ...]
    ) -> None:
        self._store = store
        self._folder = repo_folder(store.out, snapshot.repo) / snapshot.sha
        self._path = repo_folder(cache_folder(store.out) / "receipts", snapshot.repo) / snapshot.sha
        source = (
            storable_source(snapshot.origin),
            snapshot.kind,
            snapshot.release,
            snapshot.committed_at,
            snapshot.commit_rank,
            snapshot.scope,
        )
        # Installing, upgrading or removing any package changes the time of the folder that holds them.
        libraries = (code_fingerprint(), Path(sysconfig.get_path("purelib")).stat().st_mtime_ns)
        inputs = hashlib.sha256(repr((source, snapshot.origin.package, model, notes, libraries)).encode())
        for path in sorted(_input_files(notes)):
            inputs.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
        self._inputs = inputs.hexdigest()

    def remarks_if_current(self) -> list[str] | None:
        try:
            inputs, revision, seal, remarks = json.loads(self._path.read_bytes())
        except (OSError, ValueError, TypeError):
            return None
        current = (inputs, revision) == (self._inputs, self._store.revision())
        return remarks if current and seal == manifest_sha256(self._folder) else None

    def write(self, remarks: list[str]) -> None:
        seal = sha256_of(self._folder / MANIFEST)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_text(json.dumps([self._inputs, self._store.revision(), seal, remarks]))


def _input_files(notes: tuple[Path, ...]) -> Iterator[Path]:
    """What is not code: the prompts, and each profile's and the user's notes."""
    ours = (path for folder in (PACKAGE / "profiles", PROMPTS) for path in folder.rglob("*.*"))
    theirs = (path for folder in notes for path in folder.glob("*.[mM][dD]"))
    return (path for path in chain(ours, theirs) if path.suffix not in (".py", ".pyc") and path.is_file())
