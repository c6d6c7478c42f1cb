"""A note and its header."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from raisebook.dataset.proof import Example
from raisebook.dataset.record import Prose, Strategy
from raisebook.diff.anchor import Anchor


class Header(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    author: Annotated[str, msgspec.Meta(pattern=r"\S")]
    format: Literal[1] = 1
    version: str | None = None  # The release or commit that it was last bound to.
    strategy: Strategy | None = None
    needs: Literal["GPU", "TPU"] | None = None
    variants: bool = False  # Whether it is true of every wording that its statements can give.
    errors: tuple[Anchor, ...] = ()


@dataclass(frozen=True, slots=True)
class Note:
    path: Path
    header: Header
    prose: Prose
    example: Example
