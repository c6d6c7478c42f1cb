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


class Version(NamedTuple):
    committed_at: str
    commit_rank: int
    sha: str
    release: str | None

    @property
    def label(self) -> str:
        return self.release or self.sha[:10]


def version_of(manifest: Manifest) -> Version:
    return Version(manifest["committedAt"], manifest["commitRank"], manifest["commit"], manifest["release"])


def in_order(versions: Iterable[Version]) -> list[Version]:
    """Releases go by number. Any other commit follows the highest release that was made before it."""
    from packaging.version import InvalidVersion, parse

    by_time = sorted(versions, key=lambda version: version[:3])
    highest = parse("0.dev0")
    places = {}
    for version in by_time:
        places[version] = highest, 1
        with suppress(InvalidVersion):
            number = parse(version.release or "")
            places[version] = number, 0
            highest = max(highest, number)
    return sorted(by_time, key=places.__getitem__)


def built_in_order(out: Path, repo: str) -> list[Path]:
    """The dataset folders that can be read, oldest version first."""
    folders = {}
    for folder in built_folders(out, repo):
        with suppress(RaisebookError):
            folders[version_of(Dataset(folder).manifest)] = folder
    return [folders[version] for version in in_order(folders)]
