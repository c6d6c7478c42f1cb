"""Atomic changes to the output folder. The caller must have the store open, as that is the lock."""

import ctypes
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from raisebook.dataset.locate import LATEST

_AT_WORKING_FOLDER = -100
_EXCHANGE = 2


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `folder` if the block finishes."""
    with _scratch(folder) as scratch:
        draft = scratch / "new"
        draft.mkdir()
        yield draft
        if not folder.exists():
            draft.rename(folder)
        elif not _exchange(draft, folder):
            # On a file system that cannot swap, the folder is absent for an instant, but never partial.
            folder.rename(scratch / "old")
            draft.rename(folder)


def remove(folder: Path) -> None:
    with _scratch(folder) as scratch:
        folder.rename(scratch / "old")


def point_latest(folder: Path) -> None:
    link = folder.with_name(LATEST)
    if link.is_symlink() and link.readlink() == Path(folder.name):
        return
    with _scratch(folder) as scratch:
        (scratch / LATEST).symlink_to(folder.name, target_is_directory=True)
        if link.is_dir() and not link.is_symlink():  # As `cp -rL` of the output folder leaves it.
            link.rename(scratch / "old")
        (scratch / LATEST).replace(link)


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    scratch = folder.with_name(".scratch")
    shutil.rmtree(scratch, ignore_errors=True)  # A killed run may have left one.
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _exchange(one: Path, other: Path) -> bool:
    """Python has no call that swaps two folders, but Linux and macOS do."""
    system = ctypes.CDLL(None)
    if sys.platform == "darwin":
        return bool(system.renamex_np(bytes(one), bytes(other), _EXCHANGE) == 0)
    swap = getattr(system, "renameat2", None)
    return swap is not None and not swap(
        _AT_WORKING_FOLDER, bytes(one), _AT_WORKING_FOLDER, bytes(other), _EXCHANGE
    )
