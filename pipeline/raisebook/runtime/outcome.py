"""What one program did."""

import msgspec

_LONGEST_LINE = 300


def printable(text: str) -> str:
    """One short line that is safe on a terminal, whatever a program put in it."""
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_LINE]


class Frame(msgspec.Struct, frozen=True, array_like=True):
    """The lines that a frame of an installed package was running."""

    path: str  # From the folder of installed packages.
    first: int
    last: int


class Raised(msgspec.Struct, frozen=True):
    name: str
    message: str
    frames: tuple[Frame, ...]  # Outermost first.

    def __str__(self) -> str:
        return f"{self.name}: {self.message}" if self.message else self.name


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """With neither field, the program finished."""

    raised: Raised | None = None
    stopped: str | None = None  # How it ended, if by a limit or a crash.
