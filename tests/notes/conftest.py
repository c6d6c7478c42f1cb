import shutil
import sys

import pytest

from raisebook.runtime.environment import environment
from tests.notes.samples import Project, write_wheel
from tests.support import LIBRARY
from tests.support.wheels import use_index

WARNS = """
import warnings


def shrink(grid, by):
    if by > 1:
        warnings.warn("Shrinking a grid by more than one loses cells", stacklevel=2)
"""
RELEASED = {**LIBRARY, "gridkit/resize.py": WARNS}


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A cache folder in which the real pip has installed release 1.0, and that environment's interpreter."""
    folder = tmp_path_factory.mktemp("installed")
    with pytest.MonkeyPatch.context() as patch:
        write_wheel(use_index(patch, folder / "index"), "1.0", RELEASED)
        return folder / "cache", environment("gridkit", "1.0", folder / "cache", sys.executable)


@pytest.fixture
def project(tmp_path, capsys, monkeypatch):
    use_index(monkeypatch, tmp_path / "index")
    return Project(tmp_path, capsys)


@pytest.fixture
def released(project, installed):
    shutil.copytree(installed[0], project.out / ".cache", symlinks=True)
    project.publish(RELEASED)
    return project
