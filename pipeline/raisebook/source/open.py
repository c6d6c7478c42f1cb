"""Opens the version that the user asked for, from git or from a wheel."""

import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from raisebook.clock import instant
from raisebook.dataset.locate import LATEST, repo_folder
from raisebook.dataset.read import Dataset
from raisebook.dataset.versions import WHEEL_RANK
from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.redact import redact
from raisebook.source.index import fetch_wheel
from raisebook.source.origin import Origin
from raisebook.source.snapshot import Snapshot
from raisebook.source.wheel import Wheel


class _WheelCommit(NamedTuple):
    sha: str
    time: str
    rank: int
    folder: str  # Where the repository keeps the wheel's files, such as `src/`.


def open_source(
    origin: Origin, cache_dir: Path, ref: str | None = None, release: str | None = None
) -> AbstractContextManager[Snapshot]:
    if ref is None and release is None and origin.source is None:
        release = origin.profile.pinned_release
    if release is not None:
        return _from_wheel(origin, cache_dir, release)
    return _from_git(origin, cache_dir, "HEAD" if ref is None else ref)


@contextmanager
def _from_git(origin: Origin, cache_dir: Path, ref: str) -> Iterator[Snapshot]:
    # Imported here, as a wheel of JAX needs no git.
    from raisebook.source.commits import open_commit
    from raisebook.source.releases import releases_among

    with open_commit(origin, cache_dir, ref) as (repository, sha):
        release = next(reversed(releases_among(repository.tags(sha), origin.profile)), None)
        seconds, rank = repository.time_and_rank(sha)
        files = partial(repository.files, sha)
        yield Snapshot(origin, sha, release, "git", instant(seconds), rank, files, repository.read)


@contextmanager
def _from_wheel(origin: Origin, cache_dir: Path, release: str) -> Iterator[Snapshot]:
    path = fetch_wheel(origin.package, release, cache_dir)
    release = path.name.split("-")[1]  # As the index spells it: 1.2 may be 1.2.0.
    try:
        with zipfile.ZipFile(path) as archive:
            wheel = Wheel(archive)
            if sha := wheel.named_commit():
                commit = _named_commit(origin, cache_dir, sha, wheel)
            else:
                commit = _tagged_commit(origin, cache_dir, release, wheel)
            files = partial(wheel.files, commit.folder)
            yield Snapshot(origin, commit.sha, release, "wheel", commit.time, commit.rank, files, wheel.read)
    except zipfile.BadZipFile as error:
        path.unlink()
        raise RaisebookError(
            f"{path.name} came damaged from the package index: {error}. Use --sha."
        ) from None


def _named_commit(origin: Origin, cache_dir: Path, sha: str, wheel: Wheel) -> _WheelCommit:
    commit = _WheelCommit(sha, instant(wheel.made_at()), WHEEL_RANK, "")
    if origin.profile.include:  # The profile gives the layout, so git is not needed.
        return commit
    try:
        return _commit_in_git(origin, cache_dir, sha, wheel)
    except RaisebookError as error:
        say(f"The wheel's paths and date were not checked against git: {error}")
    # What an earlier build learnt from git still holds, and keeps the ids as they are.
    datasets = repo_folder(cache_dir.parent, origin.repo)
    with suppress(RaisebookError):
        earlier = Dataset(datasets / sha if (datasets / sha).is_dir() else datasets / LATEST)
        folder = wheel.folder_in({record["filePath"] for record in earlier.records()})
        commit = commit._replace(folder=folder or "")
        if earlier.manifest["commit"] == sha:
            commit = commit._replace(
                time=earlier.manifest["committedAt"], rank=earlier.manifest["commitRank"]
            )
    return commit


def _tagged_commit(origin: Origin, cache_dir: Path, release: str, wheel: Wheel) -> _WheelCommit:
    try:
        from raisebook.source.releases import release_ref

        if (ref := release_ref(origin, cache_dir, release)) is None:
            usual = origin.profile.tag_formats[0].format(release)
            raise RaisebookError(
                f"{redact(origin.remote, origin.remote)} has no tag such as {usual}. Run `git fetch --tags` "
                "there, or use --sha."
            )
        return _commit_in_git(origin, cache_dir, ref, wheel)
    except RaisebookError as error:
        raise RaisebookError(
            f"the wheel of {origin.package} {release} names no commit, so its git tag is needed, but {error}"
        ) from None


def _commit_in_git(origin: Origin, cache_dir: Path, ref: str, wheel: Wheel) -> _WheelCommit:
    with _from_git(origin, cache_dir, ref) as commit:
        folder = wheel.folder_in(file.path for file in commit.list_files())
    if folder is None:
        raise RaisebookError(
            f"the wheel shares no file with {commit.repo} at {commit.sha[:10]}. If the project has another "
            "name on the package index, give it with --distribution."
        )
    return _WheelCommit(commit.sha, commit.committed_at, commit.commit_rank, folder)
