"""A pack: answers, their runs and slugs, in a form that holds none of the library's own text."""

import hashlib
from collections import defaultdict
from typing import Annotated, Any, Literal

import msgspec

from raisebook.store.database import Store

RecordId = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{16}\Z")]
Instant = Annotated[
    str, msgspec.Meta(pattern=r"\A[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}\.[0-9]{3}Z\Z")
]
Name = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00-\x20\x7f-\x9f][^\x00-\x1f\x7f-\x9f]{0,299}\Z")]


class _Shape(msgspec.Struct, rename="camel", omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class PackText(_Shape):
    """A record's documentation fields. One that failed a check is left out."""

    documentation: str | None = None
    trigger_scenarios: str | None = None
    common_situations: str | None = None
    solutions: list[str] = []
    prevention_tips: list[str] = []
    example_fix: str | None = None
    handling_strategy: Literal["try-catch", "type-guard", "validation", "retry", "fallback"] | None = None
    validation_code: str | None = None
    type_guard: str | None = None
    try_catch_pattern: str | None = None


class PackEntry(_Shape):
    path: str
    facts: str  # A hash of what defines the error.
    anchor: Any  # Finds the error again when its facts have changed.
    version: Name  # The one that it was written for.
    author: Name
    written_at: Instant
    text: PackText
    rejected: list[tuple[str, str, str]] = []  # A field, its check and the reason.


class ProvenRun(_Shape):
    """An example that passed for a record. Its message is the record's template with these values."""

    id: RecordId
    example: str  # A hash of both programs.
    releases: list[Name]
    error_class: Name
    values: list[str] = []
    call: Name | None = None


class PackFile(_Shape):
    """What a pack has for one source file."""

    entries: list[PackEntry] = []
    runs: list[ProvenRun] = []


class Pack(_Shape):
    repo: str
    files: dict[str, PackFile] = {}  # By name, without the folder.
    slugs: dict[RecordId, str] = {}  # A hash of each id's slug, which is a piece of its message.

    @property
    def entries(self) -> list[PackEntry]:
        return [entry for file in self.files.values() for entry in file.entries]

    @property
    def runs(self) -> list[ProvenRun]:
        return [run for file in self.files.values() for run in file.runs]


def slug_hash(slug: str) -> str:
    return hashlib.sha256(slug.encode()).hexdigest()[:12]


def merged(old: Pack, new: Pack) -> Pack:
    """Of two entries for one error the later written stays. A slug stays as it first was."""
    files = {}
    for name in sorted(old.files.keys() | new.files.keys()):
        both = [pack.files.get(name, PackFile()) for pack in (old, new)]
        by_age = sorted(
            (entry for file in both for entry in file.entries), key=lambda entry: entry.written_at
        )
        entries = {(entry.path, entry.facts): entry for entry in by_age}
        runs = _merged_runs([run for file in both for run in file.runs])
        files[name] = PackFile([entries[key] for key in sorted(entries)], runs)
    taken = set(old.slugs.values())
    slugs = {id_: slug for id_, slug in new.slugs.items() if slug not in taken} | old.slugs
    return Pack(old.repo, files, dict(sorted(slugs.items())))


def _merged_runs(runs: list[ProvenRun]) -> list[ProvenRun]:
    """A later run replaces an earlier one. Releases on which an example did the same share one item."""
    latest = {(run.id, run.example, release): run for run in runs for release in run.releases}
    releases = defaultdict(list)
    for (*_, release), run in sorted(latest.items(), key=lambda item: item[0]):
        releases[run.id, run.example, run.error_class, tuple(run.values), run.call].append(release)
    return [
        ProvenRun(id_, example, same, error_class, list(values), call)
        for (id_, example, error_class, values, call), same in releases.items()
    ]


def imported_pack(store: Store, repo: str) -> Pack:
    row = store.connection.execute("SELECT content FROM imported_packs WHERE repo = ?", [repo]).fetchone()
    return msgspec.msgpack.decode(row[0], type=Pack) if row else Pack(repo)


def import_pack(store: Store, pack: Pack) -> None:
    content = msgspec.msgpack.encode(merged(imported_pack(store, pack.repo), pack))
    store.connection.execute("INSERT OR REPLACE INTO imported_packs VALUES (?, ?)", [pack.repo, content])
