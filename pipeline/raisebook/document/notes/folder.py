"""A folder of notes."""

from pathlib import Path

from raisebook.document.notes.note import Note
from raisebook.document.notes.read import parse_note
from raisebook.document.notes.text import read_text
from raisebook.errors import RaisebookError


def read_folder(folder: Path) -> list[Note]:
    if not folder.is_dir():
        raise RaisebookError(f"there is no folder of notes at {folder}")
    return [parse_note(path, read_text(path)) for path in sorted(folder.iterdir()) if _is_note(path)]


def _is_note(path: Path) -> bool:
    return path.suffix.lower() == ".md" and path.stem.lower() != "readme" and not path.name.startswith(".")
