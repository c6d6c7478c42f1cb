"""Finds which files a module imports, from its text alone. Scope is settled before any file is parsed."""

import re
from collections.abc import Iterator

from raisebook.source.files import folders_of

_IMPORT = re.compile(
    r"^[ \t]*(?:from +(\.*)([\w.]*) +)?import\b *(\([^()]*\)|(?:[\w., \t]|\\\r?\n)+|\*)", re.MULTILINE
)


def imported_paths(path: str, text: str) -> Iterator[str]:
    """Each path that an import could mean: in `kit/a.py`, `from . import b` may be `kit/b.py`."""
    folders = [*reversed(folders_of(path)), ""]
    for dots, module, names in _IMPORT.findall(text):
        # An absolute import starts at the repository's root, or at a folder such as `src/`.
        roots = folders[len(dots) - 1 : len(dots)] if dots else folders
        for name in re.findall(r"[\w.*]+", re.sub(r"#.*|\bas +\w+", "", names)):
            for target in roots:
                for part in filter(None, f"{module}.{name}".split(".")):
                    yield f"{target}{part}.py"
                    target += f"{part}/"
                    yield f"{target}__init__.py"
