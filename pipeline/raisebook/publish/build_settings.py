"""The settings of a build that its manifest must not publish: the source's address and the notes' folders."""

import os
from pathlib import Path

from raisebook.dataset.read import Dataset
from raisebook.errors import RaisebookError
from raisebook.profiles import profile_for
from raisebook.source.origin import Origin
from raisebook.store.database import Store

_NAME_THE_NOTES = "Name their folder with --notes DIR, or build without them with --no-notes."


def note_folders(store: Store, repo: str, given: tuple[Path, ...] | None) -> tuple[Path, ...]:
    """The folders that were given, or with None, those that were given last for this repository."""
    if given is not None:
        return tuple(dict.fromkeys(folder.resolve() for folder in given))
    folders = _remembered_folders(store, repo) or ()
    for folder in folders:
        if not folder.is_dir():
            raise RaisebookError(f"the notes of {repo} were in {folder}, which has gone. {_NAME_THE_NOTES}")
    return folders


def remember_note_folders(store: Store, repo: str, folders: tuple[Path, ...]) -> list[Path]:
    """Gives the folders that are thereby forgotten."""
    before = _remembered_folders(store, repo)
    if before != folders:
        query = "INSERT OR REPLACE INTO note_folders VALUES (?, ?)"
        store.connection.execute(query, [repo, list(map(str, folders))])
    return [folder for folder in before or () if folder not in folders]


def storable_source(origin: Origin) -> str | None:
    if not origin.source:
        return None
    path = Path(os.path.expanduser(origin.source))  # noqa: PTH111 (never raises)
    return str(path.resolve()) if os.path.isdir(path) else _without_credentials(origin.source)  # noqa: PTH112


def remember_source(store: Store, origin: Origin, sha: str) -> None:
    query = "INSERT OR REPLACE INTO build_sources VALUES (?, ?, ?)"
    store.connection.execute(query, [origin.profile.repo, sha, storable_source(origin)])


def origin_of_dataset(store: Store, dataset: Dataset) -> Origin:
    """Where the store does not know the source, as after format 1, it is the repository on GitHub."""
    manifest = dataset.manifest
    profile, scope = profile_for(manifest["repo"]), manifest["scope"]
    [(source,)] = _source_rows(store, dataset) or [(None,)]
    return Origin(
        manifest["repo"],
        source,
        () if tuple(scope["include"]) == profile.include else tuple(scope["include"]),
        tuple(glob for glob in scope["exclude"] if glob not in profile.exclude),
        None if manifest["distribution"] == profile.distribution else manifest["distribution"],
    )


def protect_unknown_notes(store: Store, folder: Path) -> None:
    """Format 1 did not record where notes came from, so a rebuild has to be told."""
    try:
        dataset = Dataset(folder)
        repo = dataset.manifest["repo"]
        if _source_rows(store, dataset) or _remembered_folders(store, repo) is not None:
            return
        used = {proof["note"] for line in dataset.evidence() if (proof := line["proof"]) and proof["note"]}
    except RaisebookError:  # There is no dataset, or none that can be read.
        return
    shipped = profile_for(repo).notes
    if own := sorted(name for name in used if not (shipped and (shipped / f"{name}.md").is_file())):
        raise RaisebookError(
            f"{folder} has text from your notes, such as {own[0]}.md, and the store does not know where "
            f"they are. {_NAME_THE_NOTES}"
        )


def _source_rows(store: Store, dataset: Dataset) -> list[tuple[str | None]]:
    query = "SELECT source FROM build_sources WHERE repo = ? AND sha = ?"
    return store.connection.execute(query, [dataset.manifest["repo"], dataset.manifest["commit"]]).fetchall()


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
