"""Finds the terms that the catalogued code is under."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from raisebook.source.files import SourceFile

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Licence

_LICENCE_FILE = re.compile(
    r"(?:[^/]+\.dist-info/(?:licenses/)?)?((?:LICEN[CS]E|COPYING)[\w.-]*)", re.IGNORECASE
)
_QUOTED_NAME = r"""^[ \t]*license *= *(?:\{ *text *= *)?["']([^"'\n]{1,80})["']"""
_DECLARATIONS = {
    r"[^/]+\.dist-info/METADATA": r"^License(?:-Expression)?: (?!UNKNOWN)(.{1,80})$(?!\n )",
    r"pyproject\.toml": _QUOTED_NAME,
    r"setup\.cfg": r"^license *= *(\S.{0,79})$",
    r"setup\.py": _QUOTED_NAME,
}
_LARGEST_FILE = 1_000_000


def find_licence(files: list[SourceFile], read: Callable[[SourceFile], bytes]) -> Licence:
    def text_of(file: SourceFile) -> str:
        return read(file).decode("utf-8-sig", "replace")

    near_root = [file for file in files if file.path.count("/") <= 2 and 0 <= file.size <= _LARGEST_FILE]
    names = (
        declared[1].strip()
        for path, declaration in _DECLARATIONS.items()
        for file in near_root
        if re.fullmatch(path, file.path) and (declared := re.search(declaration, text_of(file), re.MULTILINE))
    )
    terms = min(
        (file for file in near_root if _LICENCE_FILE.fullmatch(file.path) and not file.path.endswith(".py")),
        key=lambda file: (len(file.path), file.path),
        default=None,
    )
    return {
        "name": next(names, None),
        "filePath": terms.path if terms else None,
        "text": text_of(terms) if terms else None,
    }
