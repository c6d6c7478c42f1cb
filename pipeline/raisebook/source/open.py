"""Opens the version that the user asked for, from git or from a wheel."""

import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from raisebook.clock import instant
from raisebook.errors import RaisebookError
from raisebook.source.index import fetch_wheel
from raisebook.source.origin import Origin
from raisebook.source.redact import redact
from raisebook.source.snapshot import Snapshot
from raisebook.source.wheel import Wheel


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
    # Imported here, as a wheel that names its commit needs no git.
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
                made_at, rank, folder = instant(wheel.made_at()), 0, ""
            else:
                sha, made_at, rank, folder = _tagged_commit(origin, cache_dir, release, wheel)
            files = partial(wheel.files, folder)
            yield Snapshot(origin, sha, release, "wheel", made_at, rank, files, wheel.read)
    except zipfile.BadZipFile as error:
        path.unlink()
        raise RaisebookError(
            f"{path.name} came damaged from the package index: {error}. Use --sha."
        ) from None


def _tagged_commit(origin: Origin, cache_dir: Path, release: str, wheel: Wheel) -> tuple[str, str, int, str]:
    """The SHA, time and rank of the release's tag, and the folder there that holds the wheel's files."""
    from raisebook.source.releases import release_ref

    subject = f"the wheel of {origin.package} {release}"
    try:
        if (ref := release_ref(origin, cache_dir, release)) is None:
            usual = origin.profile.tag_formats[0].format(release)
            raise RaisebookError(
                f"{redact(origin.remote, origin.remote)} has no tag such as {usual}. Run `git fetch --tags` "
                "there, or use --sha."
            )
        with _from_git(origin, cache_dir, ref) as tagged:
            folder = wheel.folder_in([file.path for file in tagged.list_files()])
    except RaisebookError as error:
        raise RaisebookError(f"{subject} names no commit, so its git tag is needed, but {error}") from None
    if folder is None:
        raise RaisebookError(
            f"{subject} shares no file with {tagged.repo} at {tagged.sha[:10]}. If the project has another "
            "name on the package index, give it with --distribution."
        )
    return tagged.sha, tagged.committed_at, tagged.commit_rank, folder
