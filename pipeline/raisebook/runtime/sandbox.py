"""The bubblewrap command that confines untrusted code."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from raisebook.errors import RaisebookError

_MEGABYTE = 2**20
LIMITS = {
    "RLIMIT_AS": 4096 * _MEGABYTE,
    "RLIMIT_FSIZE": 16 * _MEGABYTE,
    "RLIMIT_NPROC": 256,
    "RLIMIT_CORE": 0,
}
_SCRATCH_BYTES = 64 * _MEGABYTE
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
_CORES = 2
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def bubblewrap() -> str:
    found = shutil.which("bwrap")
    if found is None:
        raise RaisebookError(
            "a model's code is untrusted and runs only in bubblewrap, but `bwrap` is not on PATH. "
            "Install the bubblewrap package, which exists for Linux only"
        )
    return found


def cannot_start(complaint: str) -> RaisebookError:
    if _APPARMOR.exists() or "uid map" in complaint or "RTM_NEWADDR" in complaint:
        remedy = (
            "On Ubuntu 24.04 and later, AppArmor forbids its user namespaces. To allow them until the next "
            "boot, run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`"
        )
    else:
        remedy = "It needs version 0.8 or later, and user namespaces, which a container may forbid"
    return RaisebookError(f"bubblewrap cannot run here ({complaint}). {remedy}")


def cores(number: int) -> list[int]:
    """The cores for the sandbox with this number, so that several at once use different ones."""
    usable = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else [0]
    return [usable[(number * _CORES + offset) % len(usable)] for offset in range(_CORES)]


def confined(python: Path, variables: Mapping[str, str]) -> list[str]:
    """What to put before a command. It sees this interpreter, its packages and shared libraries only."""
    real = python.resolve()
    visible = (
        *_SYSTEM_LIBRARIES,
        real,
        real.parents[1] / "lib",
        real.parents[1] / "lib64",
        python.parents[1],
    )
    # One malloc arena for each thread would use up the address space.
    variables = {**variables, "MALLOC_ARENA_MAX": "2"}
    return [
        bubblewrap(),
        *(
            "--unshare-all",
            "--unshare-user",
            "--disable-userns",
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
        ),
        *("--size", str(_SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *(word for path in visible for word in ("--ro-bind-try", str(path), str(path))),
        *("--dev", "/dev", "--remount-ro", "/dev", "--remount-ro", "/"),
        *(word for pair in variables.items() for word in ("--setenv", *pair)),
        "--",
    ]
