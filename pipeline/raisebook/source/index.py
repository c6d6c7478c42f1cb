"""The package index, reached through pip so that the user's configuration applies."""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import InvalidName, canonicalize_name

from raisebook.dataset.release_numbers import parse_release
from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.source.redact import redact

_WHEELS_FOR_ANY_PYTHON = ("--only-binary=:all:", "--ignore-requires-python")  # An sdist would run its code.


def index_versions(package: str) -> list[str]:
    listing = _pip(f"list the releases of {package}", "index", "versions", _checked(package))
    found = re.search(r"^Available versions: (.+)", listing, re.MULTILINE)
    return found[1].split(", ")[::-1] if found else []


def fetch_wheel(package: str, release: str, cache_dir: Path) -> Path:
    """Keeps each wheel in a folder named by its SHA-256, which shows when it is damaged."""
    name, version = _checked(package), parse_release(release)
    if version is None:
        raise RaisebookError(f"{release!r} is not a release number, such as 1.2.0. For a git ref, use --sha.")
    home = cache_dir / "wheels" / name / str(version)
    for wheel in home.glob("*/*.whl"):
        if wheel.parent.name == _digest(wheel):
            return wheel
    say(f"Downloading {name} {version}")
    with TemporaryDirectory() as scratch:
        _pip(f"download {name} {version}", "download", "--no-deps", f"--dest={scratch}", f"{name}=={version}")
        (download,) = Path(scratch).glob("*.whl")
        folder = home / _digest(download)
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(download, folder))


def _digest(wheel: Path) -> str:
    return hashlib.sha256(wheel.read_bytes()).hexdigest()


def _checked(package: str) -> str:
    try:
        return canonicalize_name(package, validate=True)
    except InvalidName:
        raise RaisebookError(f"{package!r} is not a package's name. Give it with --distribution.") from None


def _pip(aim: str, *words: str) -> str:
    command = [sys.executable, "-P", "-m", "pip", "--no-input", "--disable-pip-version-check"]
    done = subprocess.run(
        [*command, *words, *_WHEELS_FOR_ANY_PYTHON], capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise RaisebookError(f"cannot {aim}: {_explain(done.stderr)}")
    return done.stdout


def _explain(complaint: str) -> str:
    if offered := re.search(r"\(from versions: (?!none)(.+)\)", complaint):
        newest = ", ".join(offered[1].split(", ")[-5:])
        return f"the package index has no wheel of that release. Its newest are {newest}."
    if re.search(r"Retrying|connection|timed out", complaint, re.IGNORECASE):
        return "the package index cannot be reached. Check the network and `pip config list`, or use --sha."
    if "No matching distribution" in complaint:
        return "the package index has no wheel by that name. Give its name with --distribution, or use --sha."
    return "pip says: " + redact(complaint.strip().rpartition("\n")[2])
