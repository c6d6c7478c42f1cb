"""Notes about the test library, and a project in which to build and verify them."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from raisebook.cli import main
from raisebook.dataset.read import Dataset
from tests.support import LIBRARY, REPO, GitRepo

needs_bubblewrap = pytest.mark.skipif(
    not shutil.which("bwrap") and not os.environ.get("CI"), reason="bubblewrap is not installed"
)

EMPTY_STACK = "Need at least one grid"
BEFORE = "import gridkit\n\ngridkit.stack([])"
AFTER = "import gridkit\n\ngridkit.stack([gridkit.Grid(1, 2)])"


def note(before=BEFORE, after=AFTER, header="", fix="Pass a list with a grid in it."):
    return f"""\
+++
author = "model-written"
{header}
+++

## Meaning

The `grids` to stack are
missing or do not fit.

A grid needs a positive size.

## Trigger

Calling `gridkit.stack` with grids that it cannot use.

## Causes

A filter that kept no tiles.

## Fixes

1. {fix}
2. Skip the call when
   the list is empty.

## Before

```python
{before}
```

## After

```python
{after}
```
"""


def write_wheel(folder, version, files, python=">=3.11"):
    info = f"gridkit-{version}.dist-info"
    members = {path: text for path, text in files.items() if path.startswith("gridkit/")} | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: gridkit\nVersion: {version}\n"
        f"Requires-Python: {python}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(folder / f"gridkit-{version}-py3-none-any.whl", "w") as archive:
        for path, text in members.items():
            archive.writestr(path, text)
        archive.writestr(f"{info}/RECORD", "".join(f"{path},,\n" for path in members))


class Project:
    def __init__(self, folder, capsys):
        self.source, self.out, self.notes = GitRepo(folder / "source"), folder / "out", folder / "notes"
        self.notes.mkdir()
        self._capsys = capsys

    def run(self, *words):
        """The exit code. What was printed is in `stdout` and `stderr`."""
        self._capsys.readouterr()
        code = main([*map(str, words), "--repo", REPO, "--out", str(self.out)])
        self.stdout, self.stderr = self._capsys.readouterr()
        return code

    def publish(self, files=LIBRARY, tag="v1.0", model="none"):
        self.sha = self.source.commit(files, tag)
        self.build(model=model)

    def build(self, *more, model="none"):
        words = ("--source", self.source.path, "--sha", self.sha, "--notes", self.notes, "--model", model)
        assert self.run("build", *words, *more) == 0, self.stderr

    def add(self, name, text, error=EMPTY_STACK):
        path = self.notes / f"{name}.md"
        path.write_text(text)
        assert self.run("note", path, "--record", self.line(error)[0]["id"]) == 0, self.stderr
        return path

    def verify(self, *more):
        return self.run("verify", "--distribution", "gridkit", "--python", sys.executable, *more)

    def verdicts(self, *more):
        self.verify("--json", *more)
        return {each["note"] or each["id"]: each for each in json.loads(self.stdout)["results"]}

    @property
    def dataset(self):
        return Dataset(self.out / REPO / "latest")

    def line(self, words):
        lines = zip(self.dataset.records(), self.dataset.evidence(), strict=True)
        (found,) = (line for line in lines if words in line[0]["errorMessage"])
        return found
