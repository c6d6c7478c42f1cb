"""Narrows a diff to what one reader cares about."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from raisebook.diff.compare import counted, sides_of
from raisebook.diff.scope import in_scope

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Scope
    from raisebook.diff.shapes import Change, Diff


def filtered(
    diff: Diff, paths: Sequence[str] = (), kinds: Sequence[str] = (), apis: Sequence[str] = ()
) -> Diff:
    """Keeps a change that fits one of each filter given, on either side."""
    if not (paths or kinds or apis):
        return diff

    def wanted(change: Change) -> bool:
        sides = sides_of(change)
        return (
            (not kinds or any(kind in kinds for kind in change["kinds"]))
            and (not paths or _any_under([side["filePath"] for side in sides], paths, "/"))
            and (not apis or _any_under([api for side in sides for api in side["publicApis"]], apis, "."))
        )

    changes = list(filter(wanted, diff["changes"]))
    return {**diff, "counts": counted(changes), "changes": changes, "equivalent": []}


def within(diff: Diff, scope: Scope) -> Diff:
    """Drops the changes that quote a file which `scope` leaves out."""
    covers = in_scope(scope)
    changes = [each for each in diff["changes"] if all(covers(side["filePath"]) for side in sides_of(each))]
    return {**diff, "counts": counted(changes), "changes": changes}


def _any_under(names: list[str], globs: Sequence[str], separator: str) -> bool:
    globs = [glob.removeprefix("./").rstrip(separator) for glob in globs]
    return any(
        name == glob or fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}{separator}*")
        for name in names
        for glob in globs
    )
