"""Which examples a build runs, and against what."""

from dataclasses import dataclass

from raisebook.source.origin import Origin


@dataclass(frozen=True)
class RunSettings:
    """By default a build runs examples only if it asks a model. Stored runs are used either way."""

    always: bool = False  # Run those with no verdict on this release, even with no model.
    verify: bool = False  # Also run those whose verdict came in a pack, and stop if they cannot run.
    needs_sandbox: bool = False  # Stop if only notes can run.
    again: bool = False  # Also run those that have run here before.
    sample: int | None = None  # How many models' examples to run, chosen by `seed`.
    seed: str = ""
    python: str | None = None


@dataclass(frozen=True)
class LibraryVersion:
    label: str = ""  # The release, or else a short SHA.
    release: str | None = None
    package: str | None = None  # None if the package of the repository's name may be someone else's.


def version_to_run(origin: Origin, source_kind: str, sha: str, release: str | None) -> LibraryVersion:
    is_known = origin.distribution or origin.profile.pinned_release or source_kind == "wheel"
    return LibraryVersion(release or sha[:10], release, origin.package if is_known else None)
