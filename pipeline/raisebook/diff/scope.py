"""An error in a file that a version's globs leave out is unknown there: neither added nor removed."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Scope


def in_scope(scope: Scope) -> Callable[[str], bool]:
    from raisebook.source.scope import matcher

    included, excluded = matcher(scope["include"] or ["*"]), matcher(scope["exclude"])
    return cache(lambda path: (included(path) or path in scope["include"]) and not excluded(path))
