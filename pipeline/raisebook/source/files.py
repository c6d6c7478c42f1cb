"""The files of one commit, as the later stages see them."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str  # From the repository's root, with forward slashes.
    blob: str  # A hash of the content.
    size: int


@dataclass(frozen=True, slots=True)
class SourceTree:
    repo: str
    code: list[SourceFile]  # In scope for records.
    tests: list[SourceFile]
    read: Callable[[SourceFile], bytes]  # For one thread of the process that opened the source.


def folders_of(path: str) -> list[str]:
    """`["src/", "src/kit/"]` for `src/kit/a.py`."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]
