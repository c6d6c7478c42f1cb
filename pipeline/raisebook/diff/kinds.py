"""The kinds of change, in the order that reports give them."""

from typing import Literal, get_args

Kind = Literal["removed", "reworded", "moved", "class-changed", "condition-changed", "added"]
KINDS: tuple[Kind, ...] = get_args(Kind)
