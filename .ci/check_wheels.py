"""Check that wheels alone serve every locked package on each supported platform, so nothing is compiled."""

import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PYTHONS = ["3.11", "3.12", "3.13"]
# pip adds the older macOS tags by itself, but not the older glibc ones.
GLIBCS = ["manylinux1", "manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 29))]
PLATFORMS = {
    ("linux", "x86_64"): [f"{glibc}_x86_64" for glibc in GLIBCS],
    ("linux", "aarch64"): [f"{glibc}_aarch64" for glibc in GLIBCS],
    ("darwin", "x86_64"): ["macosx_14_0_x86_64"],
    ("darwin", "arm64"): ["macosx_14_0_arm64"],
}

locked = {
    Requirement(line)
    for name in ("requirements.lock", "requirements-dev.lock")
    for line in (ROOT / name).read_text().splitlines()
}
with TemporaryDirectory() as folder:
    for ((system, machine), tags), python in product(PLATFORMS.items(), PYTHONS):
        # pip would evaluate the markers for this machine, whatever --platform says.
        target = {
            "sys_platform": system,
            "platform_system": system.capitalize(),
            "platform_machine": machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
        }
        pins = [f"{r.name}{r.specifier}" for r in locked if not r.marker or r.marker.evaluate(target)]
        pip = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--only-binary=:all:"]
        options = [f"--dest={folder}", f"--python-version={python}", *(f"--platform={tag}" for tag in tags)]
        if subprocess.run([*pip, *options, *sorted(pins)]).returncode:
            sys.exit(f"A locked package has no wheel for Python {python} on {system} {machine}.")
        print(f"Python {python} on {system} {machine}: {len(pins)} wheels", flush=True)
