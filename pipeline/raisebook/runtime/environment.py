"""A virtual environment that holds one release of the library."""

import shutil
import subprocess
import sys
import zipfile
from email.parser import BytesHeaderParser
from pathlib import Path

from packaging.utils import canonicalize_name

from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.runtime.interpreter import find_interpreter
from raisebook.source.index import fetch_wheel
from raisebook.source.redact import redact

_COMPLETE = "complete"  # Written last, so that an interrupted installation is done again.


def environment(distribution: str, release: str, cache_dir: Path, named_python: str | None) -> Path:
    """The environment's interpreter. The first call installs the release."""
    wheel = fetch_wheel(distribution, release, cache_dir)
    base = find_interpreter(_required_python(wheel), f"{distribution} {release}", named_python)
    name = f"{canonicalize_name(distribution)}-{release}-python{base.version}"
    folder = cache_dir.resolve() / "environments" / name
    python = folder / "bin" / "python"
    if not ((folder / _COMPLETE).exists() and python.exists()):
        say(f"Installing {distribution} {release} for Python {base.version} in {folder}")
        shutil.rmtree(folder, ignore_errors=True)
        _step(f"make an environment with {base.path}", base.path, "-I", "-m", "venv", "--without-pip", folder)
        pip = (sys.executable, "-P", "-m", "pip", "--python", python, "--no-input", "--quiet")
        # Only wheels, since building a source distribution runs its code.
        _step(
            f"install {distribution} {release}", *pip, "install", "--only-binary=:all:", "--no-compile", wheel
        )
        (folder / _COMPLETE).touch()
    return python


def _required_python(wheel: Path) -> str:
    with zipfile.ZipFile(wheel) as archive:
        name = min((name for name in archive.namelist() if name.endswith(".dist-info/METADATA")), key=len)
        return BytesHeaderParser().parsebytes(archive.read(name)).get("Requires-Python", "")


def _step(aim: str, *command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        complaint = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        raise RaisebookError(f"cannot {aim}: {redact(complaint)}")
