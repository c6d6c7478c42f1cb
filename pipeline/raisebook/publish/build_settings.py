"""What the store remembers of a build's options, so that a later build does not undo them."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.dataset.read import Dataset
from raisebook.errors import RaisebookError
from raisebook.profiles import profile_for
from raisebook.source.origin import Origin

if TYPE_CHECKING:
    from raisebook.store.database import Store

_NAME_THE_NOTES = "Run `raisebook build` with --notes DIR to name their folder, or --no-notes to drop them."


def note_folders(store: Store, repo: str, given: tuple[Path, ...] | None) -> tuple[Path, ...]:
    """The folders that were given, or with None, those that were given last for this repository."""
    if given is not None:
        return absolute_folders(given)
    folders = _remembered_folders(store, repo) or ()
    for folder in folders:
        if not folder.is_dir():
            raise RaisebookError(f"the notes of {repo} were in {folder}, which has gone. {_NAME_THE_NOTES}")
    return folders


def absolute_folders(folders: tuple[Path, ...]) -> tuple[Path, ...]:
    return tuple(folder.absolute() for folder in folders)


def remember_note_folders(store: Store, repo: str, folders: tuple[Path, ...]) -> list[Path]:
    """Gives the folders that are thereby forgotten."""
    before = _remembered_folders(store, repo)
    if before != folders:
        query = "INSERT OR REPLACE INTO note_folders VALUES (?, ?)"
        store.connection.execute(query, [repo, list(map(str, folders))])
    return [folder for folder in before or () if folder.resolve() not in map(Path.resolve, folders)]


def unknown_notes(store: Store, dataset: Dataset) -> str | None:
    """Format 1 did not record where notes came from. If the dataset has such notes, this says so."""
    repo, sha = dataset.manifest["repo"], dataset.manifest["commit"]
    if _remembered_origin(store, repo, sha) or _remembered_folders(store, repo) is not None:
        return None
    used = {proof["note"] for line in dataset.evidence() if (proof := line["proof"]) and proof["note"]}
    shipped = profile_for(repo).notes
    if own := sorted(name for name in used if not (shipped and (shipped / f"{name}.md").is_file())):
        return (
            f"{dataset.folder} has text from your notes, such as {own[0]}.md, and the store does not know "
            f"where they are. {_NAME_THE_NOTES}"
        )
    return None


def storable(origin: Origin) -> Origin:
    """The origin with no credentials, and meaning the same from any working folder."""
    if not origin.source:
        return origin
    path = os.path.realpath(os.path.expanduser(origin.source))  # noqa: PTH111 (never raises)
    is_local = os.path.isdir(path)  # noqa: PTH112 (never raises)
    return replace(origin, source=path if is_local else _without_credentials(origin.source))


def remember_origin(store: Store, origin: Origin, sha: str) -> None:
    kept = storable(origin)
    if kept == _remembered_origin(store, kept.profile.repo, sha):
        return  # Any write makes the next build of every other dataset run its stages.
    row = [kept.profile.repo, sha, kept.source, list(kept.include), list(kept.exclude), kept.distribution]
    store.connection.execute("INSERT OR REPLACE INTO origins VALUES (?, ?, ?, ?, ?, ?)", row)


def origin_of_dataset(store: Store, dataset: Dataset) -> Origin:
    """For a dataset of format 1 this goes by the manifest, and the source is the repository on GitHub."""
    manifest = dataset.manifest
    profile, scope = profile_for(manifest["repo"]), manifest["scope"]
    return _remembered_origin(store, manifest["repo"], manifest["commit"]) or Origin(
        manifest["repo"],
        None,
        () if tuple(scope["include"]) == profile.include else tuple(scope["include"]),
        tuple(glob for glob in scope["exclude"] if glob not in profile.exclude),
        None if manifest["distribution"] == profile.distribution else manifest["distribution"],
    )


def overridden(remembered: Origin, given: Origin) -> Origin:
    """Each option that was given takes the place of the remembered one."""
    options = {name: value for name, value in vars(given).items() if value and name != "repo"}
    return replace(remembered, **options)


def _remembered_origin(store: Store, repo: str, sha: str) -> Origin | None:
    query = "SELECT source, include, exclude, distribution FROM origins WHERE repo = ? AND sha = ?"
    row = store.connection.execute(query, [repo, sha]).fetchone()
    return Origin(repo, row[0], tuple(row[1]), tuple(row[2]), row[3]) if row else None


def _remembered_folders(store: Store, repo: str) -> tuple[Path, ...] | None:
    row = store.connection.execute("SELECT folders FROM note_folders WHERE repo = ?", [repo]).fetchone()
    return tuple(map(Path, row[0])) if row else None


def _without_credentials(url: str) -> str:
    """SSH needs its user, as in `git@host:path`. Over HTTP the user may be a token."""
    scheme, _, rest = url.partition("://")
    if not rest or scheme == "file":
        return url
    login, _, place = rest.rpartition("@")
    user = login.partition(":")[0] if "ssh" in scheme else ""
    return f"{scheme}://{user}{'@' if user else ''}{place.partition('?')[0]}"
