import subprocess
import sys

import pytest

from raisebook import build
from raisebook.cli import main
from raisebook.document.settings import ModelSettings
from raisebook.publish import build_fingerprint
from raisebook.store.database import Store
from tests.support import ROOT


def test_nothing_is_written_and_no_stage_is_loaded(project):
    assert main(project.words()) == 0
    before = project.published()
    command = [sys.executable, "-X", "importtime", "-m", "raisebook", *project.words()]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "duckdb" in imported and not imported & {"pydantic", "openai", "tree_sitter"}
    assert "is unchanged: 7 records" in done.stderr
    assert project.published() == before


@pytest.fixture
def stages_ran(project, monkeypatch):
    calls, analyse = [], build.analyse
    monkeypatch.setattr(build, "analyse", lambda *arguments: calls.append(1) or analyse(*arguments))

    def ran(**options):
        calls.clear()
        project.build(**options)
        return bool(calls)

    return ran


def test_each_input_is_noticed(project, stages_ran, tmp_path, monkeypatch):
    prompts, notes = tmp_path / "prompts", tmp_path / "notes"
    for folder in (prompts, notes):
        folder.mkdir()
    monkeypatch.setattr(build_fingerprint, "PROMPTS", prompts)
    options = {"notes": (notes,)}

    def write_to_the_store():
        with Store(project.out) as store:
            store.connection.execute("INSERT INTO first_seen_times VALUES ('a', 'b')")

    changes = {
        "first build": lambda: None,
        "prompt": lambda: (prompts / "system.md").write_text("Be brief."),
        "note": lambda: (notes / "README.md").write_text("Later."),
        "store": write_to_the_store,
        "release": lambda: project.repo.git("tag", "v1.1"),
        "scope": lambda: options.update(exclude=("files.py",)),
        "model": lambda: options.update(model=ModelSettings(limit=3)),
    }
    for name, change in changes.items():
        change()
        assert [stages_ran(**options), stages_ran(**options)] == [True, False], name
