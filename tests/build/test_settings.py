import shutil
from dataclasses import replace

import pytest

from raisebook.build import build, request_for
from raisebook.cli import main
from raisebook.dataset.read import Dataset
from raisebook.errors import RaisebookError
from raisebook.publish.build_settings import storable
from raisebook.source.origin import Origin
from raisebook.store.database import Store
from tests.support import LIBRARY, REPO
from tests.support.notes import write_note
from tests.support.wheels import use_index, write_wheel


def notes_in(built):
    return built.manifest["counts"]["provenance"]["note"]


@pytest.fixture
def notes(project, tmp_path):
    folder = write_note(tmp_path / "notes", project.build().folder).parent
    assert notes_in(project.build(notes=(folder,))) == 1
    return folder


def test_notes_apply_to_every_later_build_until_they_are_forgotten(project, notes, capsys):
    assert not project.build().changed
    project.repo.commit({**LIBRARY, "README": "More."})
    assert notes_in(project.build()) == 1
    assert main(project.words("--no-notes")) == 0
    assert f"notes in {notes} are no longer applied" in capsys.readouterr().err
    assert notes_in(project.build()) == 0


def test_a_folder_that_has_gone_stops_the_build_until_its_new_place_is_given(project, notes, tmp_path):
    before, moved = project.published(), shutil.move(notes, tmp_path / "moved")
    with pytest.raises(RaisebookError, match=f"{notes}, which has gone"):
        project.build()
    assert project.published() == before
    project.build(notes=(moved,))
    assert notes_in(project.build()) == 1


def test_a_misspelt_folder_is_not_remembered(project, notes, tmp_path):
    with pytest.raises(RaisebookError, match="no folder of notes"):
        project.build(notes=(tmp_path / "ntoes",))
    assert notes_in(project.build()) == 1


def test_notes_from_an_unknown_folder_are_not_dropped(project, notes):
    with Store(project.out) as store:
        store.connection.execute("DELETE FROM note_folders; DELETE FROM origins")
    with pytest.raises(RaisebookError, match=r"empty-stack\.md.* --notes DIR"):
        project.build()


@pytest.mark.parametrize("release", [None, "1.0"])
def test_a_dataset_is_built_again_as_it_was(project, notes, tmp_path, monkeypatch, release):
    write_wheel(use_index(monkeypatch, tmp_path / "index"), "gridkit", "1.0", LIBRARY)
    monkeypatch.chdir(tmp_path)
    old = project.build(source="source", exclude=("files.py",), release=release)
    monkeypatch.chdir(project.out)
    project.repo.commit({**LIBRARY, "README": "More."})
    newer = project.build().folder
    request = request_for(Dataset(old.folder))
    again = build(replace(request, model=replace(request.model, limit=1)))  # So that the stages run.
    assert (again.folder, again.changed, notes_in(again)) == (old.folder, False, 1)
    assert newer.with_name("latest").resolve() == newer


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("https://me:pass/word@git.invalid/a.git?token=1", "https://git.invalid/a.git"),
        ("https://token@git.invalid/a.git", "https://git.invalid/a.git"),
        ("ssh://git:secret@git.invalid:22/a.git", "ssh://git@git.invalid:22/a.git"),
        ("git@git.invalid:a/b.git", "git@git.invalid:a/b.git"),
        ("file:///srv/a@b", "file:///srv/a@b"),
    ],
)
def test_a_source_is_kept_without_credentials(given, kept):
    assert storable(Origin(REPO, given)).source == kept
