"""With no new version, `update` still finishes `latest`."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from raisebook.diff.saved import saved_diffs
from raisebook.profiles import profile_for
from raisebook.publish import build_fingerprint
from raisebook.source import origin
from raisebook.store.database import Store
from tests.document.model.server import ModelServer
from tests.support import LIBRARY, REPO, ROOT
from tests.support.notes import write_note


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def authors(project):
    return {line["author"] for line in project.latest.evidence()}


@pytest.mark.parametrize("follow", ["--branch=main", "--releases"])
def test_after_exit_3_and_with_a_new_model(project, server, follow):
    project.commit("The size is too small", "v1.0")
    project.run("update", follow, "--model=first", "--max-tokens=1", status=3)
    assert "Nothing new" not in project.run("update", follow, "--model=first", "--max-tokens=1", status=3).err
    for model in ("first", "second"):
        assert "Nothing new" not in project.run("update", follow, f"--model={model}").err
        assert authors(project) == {model}
        assert "Nothing new" in project.run("update", follow, f"--model={model}").err
    assert len(server.calls) == 2


def test_after_a_corrected_note(project, tmp_path):
    project.source.commit(LIBRARY)
    project.run("update")
    note = write_note(tmp_path / "notes", project.latest.folder)
    project.run("update", f"--notes={note.parent}")
    note.write_text(note.read_text().replace("A filter removed", "A loop skipped"))
    assert "Nothing new" not in project.run("update").err
    assert any("A loop skipped" in record["commonSituations"] for record in project.latest.records())
    shutil.rmtree(note.parent)
    assert "which has gone" in project.run("update", status=2).err


def test_after_a_changed_profile(project, monkeypatch):
    project.source.commit({**LIBRARY, "gridkit/files.py": ""})
    project.run("update")
    project.source.commit(LIBRARY)
    project.run("update")
    [diff] = saved_diffs(project.out, REPO)
    assert "Unknown grid file" in diff.read_text()
    monkeypatch.setattr(origin, "profile_for", lambda repo: replace(profile_for(repo), exclude=("files.py",)))
    monkeypatch.setattr(build_fingerprint, "code_fingerprint", lambda: "a profile is code")
    assert "Nothing new" not in project.run("update").err
    assert "Unknown grid file" not in diff.read_text() + str(project.latest.records())


def test_with_truly_nothing_the_store_is_not_needed(project):
    project.commit("Too small")
    project.run("update")
    command = [sys.executable, "-X", "importtime", "-m", "raisebook", *project.words("update")]
    with Store(project.out):
        done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Nothing new." in imported and not imported & {"duckdb", "pydantic", "tree_sitter"}
