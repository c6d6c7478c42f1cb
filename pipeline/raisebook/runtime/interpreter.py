"""Finding a Python that a release can run on."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from raisebook.errors import RaisebookError

OLDEST = ">=3.11"  # Tracebacks give the last line of a statement from this version on.
_PROBE = "import sys; print('%d.%d.%d' % sys.version_info[:3], sys._base_executable)"


@dataclass(frozen=True, slots=True)
class Interpreter:
    version: Version
    path: Path  # The real file, past any shim, link or virtual environment.


def find_interpreter(requirement: str, wanted_by: str, named: str | None) -> Interpreter:
    """The oldest that fits, since a release's binary dependencies lag behind new Pythons."""
    found = {each for each in map(_probe, [named] if named else _candidates()) if each}
    if named and not found:
        raise RaisebookError(f"--python {named} is not a Python interpreter that can be run")
    allowed = SpecifierSet(requirement) & OLDEST
    fitting = [each for each in found if each.version in allowed]
    if not fitting:
        versions = ", ".join(map(str, sorted({each.version for each in found})))
        seen = f"{named} is {versions}" if named else f"PATH and pyenv have only {versions}"
        needed = allowed if any(each.version in SpecifierSet(requirement) for each in found) else requirement
        raise RaisebookError(
            f"running {wanted_by} needs Python {needed}, but {seen}. "
            "Install one that fits and put it on PATH, or name it with --python"
        )
    return min(fitting, key=lambda each: (each.version, each.path))


def _candidates() -> Iterator[str]:
    yield sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from map(str, pyenv.glob("versions/*/bin/python3"))
    for folder in map(Path, dict.fromkeys(os.get_exec_path())):
        if folder.is_absolute() and folder != pyenv / "shims":
            yield from (str(p) for p in folder.glob("python3*") if re.fullmatch(r"python3(\.\d+)?", p.name))


def _probe(command: str) -> Interpreter | None:
    try:
        words = [shutil.which(command) or command, "-I", "-c", _PROBE]
        answer = subprocess.check_output(
            words, text=True, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30
        )
        version, path = answer.strip().split(" ", 1)
        return Interpreter(Version(version), Path(path).resolve())
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
