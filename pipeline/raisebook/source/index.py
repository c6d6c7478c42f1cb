"""The package index, reached through pip so that the user's configuration applies."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from packaging.tags import Tag
from packaging.utils import InvalidName, InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import Version

from raisebook.dataset.release_numbers import parse_release
from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.redact import redact

_WHEELS_FOR_ANY_PYTHON = ("--only-binary=:all:", "--ignore-requires-python")  # An sdist would run its code.
# The user's settings choose the index. These others shape pip's output or rule what may be installed, and
# nothing is installed here. A variable outranks every config file.
_FIXED_SETTINGS = {
    "PIP_QUIET": "0",
    "PIP_VERBOSE": "2",  # At this level pip names the wheels that it skips.
    "PIP_JSON": "0",
    "PIP_NO_COLOR": "1",
    "PIP_NO_INPUT": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PIP_REQUIRE_HASHES": "0",
    "PIP_REQUIRE_VIRTUALENV": "0",
    "PIP_CONSTRAINT": os.devnull,
    "PIP_REQUIREMENT": os.devnull,
}


def index_versions(package: str) -> list[str]:
    """The releases that have a wheel for any Python and platform, oldest first."""
    name = _valid_name(package)
    listing = _pip("index", "versions", name)
    versions = set(_skipped_wheels(listing.stdout, name))
    for line in re.findall(r"^Available versions: (.+)", listing.stdout, re.MULTILINE):
        versions.update(map(Version, line.split(", ")))
    if not versions:
        raise RaisebookError(f"cannot list the releases of {package}: {_explain(listing, name)}")
    return [str(version) for version in sorted(versions)]


def fetch_wheel(package: str, release: str, cache_dir: Path) -> Path:
    """Keeps each wheel in a folder named by its SHA-256, which shows when it is damaged."""
    name, version = _valid_name(package), parse_release(release)
    if version is None:
        raise RaisebookError(f"{release!r} is not a release number, such as 1.2.0. For a git ref, use --sha.")
    release_folder = cache_dir / "wheels" / name / str(version)
    for wheel in release_folder.glob("*/*.whl"):
        if wheel.parent.name == _sha256(wheel):
            return wheel
    say(f"Downloading {name} {version}")
    with TemporaryDirectory() as scratch:
        words = ("download", "--no-deps", f"--dest={scratch}", f"{name}=={version}")
        done = _pip(*words)
        if done.returncode and (tag := _skipped_wheels(done.stdout, name).get(version)):
            done = _pip(*words, *_options_for(tag))
        if done.returncode:
            raise RaisebookError(f"cannot download {name} {version}: {_explain(done, name)}")
        (download,) = Path(scratch).glob("*.whl")
        folder = release_folder / _sha256(download)
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(download, folder))


def _sha256(wheel: Path) -> str:
    return hashlib.sha256(wheel.read_bytes()).hexdigest()


def _valid_name(package: str) -> str:
    try:
        return canonicalize_name(package, validate=True)
    except InvalidName:
        raise RaisebookError(f"{package!r} is not a package's name. Give it with --distribution.") from None


def _pip(*words: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-P", "-m", "pip", *words, *_WHEELS_FOR_ANY_PYTHON]
    env = {**os.environ, **_FIXED_SETTINGS}
    return subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")


def _skipped_wheels(log: str, name: str) -> dict[Version, Tag]:
    """A tag for each release with wheels for another Python or platform. pip has no option to list them."""
    wheels = []
    for file in re.findall(r"Skipping link: none of the wheel's tags .*?([^/\s]+\.whl)\b", log):
        with suppress(InvalidWheelFilename):
            project, version, _, tags = parse_wheel_filename(unquote(file))
            wheels += [(version, tag) for tag in tags if project == name]
    return dict(sorted(wheels, key=lambda wheel: str(wheel[1])))  # The same choice on every machine.


def _options_for(tag: Tag) -> list[str]:
    """Makes pip ask as the Python that a tag, such as `cp312-cp312-win_amd64`, is for."""
    implementation = tag.interpreter.rstrip("0123456789")
    return [
        f"--implementation={implementation}",
        f"--python-version={tag.interpreter.removeprefix(implementation)}",
        f"--abi={tag.abi}",
        f"--platform={tag.platform}",
    ]


def _explain(done: subprocess.CompletedProcess[str], name: str) -> str:
    complaint = done.stderr
    offered = set(_skipped_wheels(done.stdout, name))
    for line in re.findall(r"\(from versions: (?!none)(.+)\)", complaint):
        offered.update(map(Version, line.split(", ")))
    if offered and "No matching distribution" in complaint:
        newest = ", ".join(map(str, sorted(offered)[-5:]))
        return f"the package index has no wheel of that release. Its newest are {newest}."
    if re.search(r"Retrying|connection|timed out", complaint, re.IGNORECASE):
        return "the package index cannot be reached. Check the network and `pip config list`, or use --sha."
    if "No matching distribution" in complaint:
        return "the package index has no wheel by that name. Give its name with --distribution, or use --sha."
    return "pip says: " + redact(complaint.strip().rpartition("\n")[2])
