"""A note's file as text."""

import re
from pathlib import Path

from raisebook.errors import RaisebookError

LARGEST_NOTE = 100_000
_PARTS = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


def read_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_NOTE:
        raise RaisebookError(f"{path}: a note may have at most {LARGEST_NOTE:,} bytes")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise RaisebookError(f"{path}: a note must be saved as UTF-8 ({error})") from error


def header_and_body(path: Path, text: str) -> tuple[str, str]:
    parts = _PARTS.match(text)
    if parts is None:
        raise RaisebookError(f"{path}: a note must start with a TOML header between two `+++` lines")
    return parts[1], parts[2]
