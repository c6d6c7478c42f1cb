"""Finds a ref's commit in a local clone or on a remote."""

import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from raisebook.errors import RaisebookError
from raisebook.source.origin import Origin
from raisebook.source.remote import Remote
from raisebook.source.repository import GitFailure, Repository, is_url, open_clone
from raisebook.source.snapshot import DamagedCache


def resolve(origin: Origin, cache_dir: Path, ref: str) -> str:
    """The commit that a ref names now. Its files are not fetched."""
    return _find(_connect(origin, cache_dir), _spellings(origin, ref))


@contextmanager
def open_commit(origin: Origin, cache_dir: Path, ref: str) -> Iterator[tuple[Repository, str]]:
    source = _connect(origin, cache_dir)
    sha = _find(source, _spellings(origin, ref))
    repository = source.cache if isinstance(source, Remote) else source
    try:
        if isinstance(source, Remote):
            sha = source.fetch(sha)
        with closing(repository):
            yield repository, sha
    except GitFailure as failure:
        if isinstance(source, Remote):
            shutil.rmtree(repository.git_dir, ignore_errors=True)
            raise DamagedCache(f"cannot read the copy of {source.name}: {failure}. Try again.") from None
        raise RaisebookError(
            f"cannot read {sha[:10]} from {source.name}: {failure}. If the clone is partial or damaged, give "
            "--source its URL."
        ) from None


def all_tags(origin: Origin, cache_dir: Path) -> list[str]:
    return _connect(origin, cache_dir).tags()


def offline_tags(origin: Origin, cache_dir: Path) -> list[str]:
    """The tags that can be listed with no network."""
    source = _connect(origin, cache_dir)
    try:
        return (source.cache if isinstance(source, Remote) else source).tags()
    except GitFailure:  # Nothing has been fetched yet.
        return []


def _connect(origin: Origin, cache_dir: Path) -> Remote | Repository:
    return Remote(origin.remote, cache_dir) if is_url(origin.remote) else open_clone(origin.remote)


def _spellings(origin: Origin, ref: str) -> list[str]:
    """The ref itself, then the tags that it would have as a release number."""
    if not re.fullmatch(r"[^-^:\s][^:\s]*", ref) or not ref.isprintable():
        raise RaisebookError(f"{ref!r} is not a SHA, tag or branch.")
    return [ref, *(f"refs/tags/{spelling.format(ref)}" for spelling in origin.profile.tag_formats)]


def _find(source: Remote | Repository, spellings: list[str]) -> str:
    ref = spellings[0]
    if isinstance(source, Remote):
        sha, advice = source.resolve(spellings), "Check the spelling"
    else:
        sha = next(filter(None, map(source.commit_of, [*spellings, f"origin/{ref}"])), None)
        advice = "Check the spelling, or run `git fetch --tags` there"
    if sha is None:
        raise RaisebookError(f"{source.name} has no tag, branch or single commit named {ref}. {advice}.")
    if len(sha) != 40:
        raise RaisebookError(f"{source.name} names its commits by SHA-256; the record format needs SHA-1.")
    return sha
