"""The order of a repository's versions. When they were built plays no part."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from raisebook.dataset.locate import built_folders
from raisebook.dataset.read import Dataset
from raisebook.errors import RaisebookError

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Manifest

WHEEL_RANK = 0  # Marks a time that came from a wheel's files. git's ranks start at 1.


class Version(NamedTuple):
    committed_at: str
    commit_rank: int
    sha: str
    release: str | None

    @property
    def label(self) -> str:
        return self.release or self.sha[:10]

    @property
    def is_dated(self) -> bool:
        """A reproducible wheel's files carry midnight of a fixed day, such as hatchling's 2020-02-02."""
        return not (self.commit_rank == WHEEL_RANK and self.committed_at.endswith("T00:00:00.000Z"))


def version_of(manifest: Manifest) -> Version:
    return Version(manifest["committedAt"], manifest["commitRank"], manifest["commit"], manifest["release"])


def in_order(versions: Iterable[Version]) -> list[Version]:
    """Releases go by number. Any other commit follows the highest release known to be older than it."""
    from raisebook.dataset.release_numbers import EARLIEST, parse_release

    by_time = sorted(versions, key=lambda version: version[:3])
    highest = EARLIEST
    places = {}
    for version in by_time:
        number = parse_release(version.release or "")
        places[version] = (number, 0) if number else (highest, 1)
        if number and version.is_dated:
            highest = max(highest, number)
    return sorted(by_time, key=places.__getitem__)


def built_in_order(out: Path, repo: str) -> list[Path]:
    """The dataset folders that can be read, oldest version first."""
    folders = {}
    for folder in built_folders(out, repo):
        with suppress(RaisebookError):
            folders[version_of(Dataset(folder).manifest)] = folder
    return [folders[version] for version in in_order(folders)]
