"""Recognises a build that would change nothing, without running its stages or opening the store."""

from __future__ import annotations

import hashlib
import sysconfig
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from raisebook.dataset.locate import cache_folder, repo_folder, store_file
from raisebook.dataset.read import Dataset
from raisebook.fingerprint import PACKAGE, code_fingerprint
from raisebook.publish.build_settings import absolute_folders, storable
from raisebook.resources import PROMPTS
from raisebook.source.origin import Origin

if TYPE_CHECKING:
    from raisebook.source.snapshot import Snapshot


class BuildFingerprint(msgspec.Struct):
    """What a finished build was given, and the remarks that it ended with."""

    origin: Origin
    version: str
    notes: list[str]
    digest: str  # Of its other options, every file that it read, the store and the manifest.
    remarks: list[str]

    def is_of(self, snapshot: Snapshot) -> bool:
        return (self.origin, self.version) == (storable(snapshot.origin), _version(snapshot))


def current_fingerprint(
    out: Path, dataset: Dataset, options: str, notes: tuple[Path, ...] | None
) -> BuildFingerprint | None:
    """That of the dataset's last build, if nothing has changed since. `notes` is None for the same ones."""
    try:
        saved = msgspec.json.decode(_file(out, dataset).read_bytes(), type=BuildFingerprint)
    except (OSError, ValueError):
        return None
    folders = tuple(map(Path, saved.notes)) if notes is None else absolute_folders(notes)
    return saved if saved.digest == _digest(out, dataset, options, _input_digest(folders)) else None


class FingerprintWriter:
    """Made before the stages run, so that a note that is edited during the build counts as changed."""

    def __init__(self, out: Path, snapshot: Snapshot, options: str, notes: tuple[Path, ...]) -> None:
        self._out, self._options, self._inputs = out, options, _input_digest(notes)
        self._given = storable(snapshot.origin), _version(snapshot), list(map(str, notes))

    def write(self, dataset: Dataset, remarks: list[str]) -> None:
        digest = _digest(self._out, dataset, self._options, self._inputs)
        path = _file(self._out, dataset)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(BuildFingerprint(*self._given, digest, remarks)))


def _file(out: Path, dataset: Dataset) -> Path:
    return repo_folder(cache_folder(out) / "builds", dataset.manifest["repo"]) / dataset.manifest["commit"]


def _version(snapshot: Snapshot) -> str:
    return repr((snapshot.kind, snapshot.release, snapshot.committed_at, snapshot.commit_rank))


def _digest(out: Path, dataset: Dataset, options: str, inputs: str) -> str:
    # Any write to the store changes its file, or the write-ahead log beside it.
    files = map(Path.stat, sorted(out.glob(f"{store_file(out).name}*")))
    store = [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files if file.st_size]
    return hashlib.sha256(repr((options, inputs, store, dataset.manifest)).encode()).hexdigest()


def _input_digest(notes: tuple[Path, ...]) -> str:
    # Installing, upgrading or removing any package changes the time of the folder that holds them.
    libraries = Path(sysconfig.get_path("purelib")).stat().st_mtime_ns
    folders = [(folder, folder.is_dir()) for folder in notes]
    digest = hashlib.sha256(repr((code_fingerprint(), libraries, folders)).encode())
    for path in sorted(_input_files(notes), key=str):
        digest.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _input_files(notes: tuple[Path, ...]) -> Iterator[Path]:
    """What is not code: the prompts, each profile's files and the user's notes."""
    ours = (path for folder in (PACKAGE / "profiles", PROMPTS) for path in folder.rglob("*.*"))
    theirs = (path for folder in notes for path in folder.glob("*.[mM][dD]"))
    return (path for path in chain(ours, theirs) if path.suffix not in (".py", ".pyc") and path.is_file())
