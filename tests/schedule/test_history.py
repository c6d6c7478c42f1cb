import json

from raisebook.cli import main
from raisebook.dataset.locate import built_folders
from raisebook.dataset.read import HISTORY
from raisebook.publish import history
from tests.support import REPO
from tests.support.wheels import use_index, write_wheel

RELEASES = {"0.9": "Too small", "0.10": "Negative size", "0.11": "The size is negative"}


def release_all(project):
    return [project.commit(message, f"v{release}") for release, message in RELEASES.items()]


def wordings(dataset):
    (line,) = dataset.history()
    return [(old["errorMessage"], old["firstSeen"]) for old in line["wordings"]]


def test_history_does_not_depend_on_the_order_of_builds(project, tmp_path):
    shas = release_all(project)
    project.run("backfill", "0.9")
    assert project.latest.manifest["release"] == "0.11"
    assert wordings(project.latest) == [("Too small", "0.9"), ("Negative size", "0.10")]
    expected = [project.dataset(sha).content(HISTORY) for sha in shas]
    project.out = tmp_path / "another"
    for release in ("0.10", "0.11", "0.9"):
        project.run("build", f"--sha={release}")
    assert [project.dataset(sha).content(HISTORY) for sha in shas] == expected


def test_a_build_pairs_only_its_own_step(project, monkeypatch):
    release_all(project)
    project.run("backfill", "0.9", "0.11")
    steps, step_between = [], history.step_between
    monkeypatch.setattr(history, "step_between", lambda *sides: steps.append(sides) or step_between(*sides))
    project.commit("Below zero")
    project.run("build")
    assert [[error.message for error in side] for step in steps for side in step] == [
        ["The size is negative"],
        ["Below zero"],
    ]


def test_the_command_finds_a_removed_error_by_any_of_its_ids(project):
    project.commit("Too small", "v1.0")
    project.run("build")
    first_id = project.latest.records()[0]["id"]
    project.commit("Negative size", "v1.1")
    project.commit(None, "v1.2")
    project.run("backfill", "1.0")
    assert project.latest.manifest["release"] == "1.0"
    shown = project.run("history", first_id[:8].upper()).out
    assert "first seen in 1.0, last seen in 1.1, then removed" in shown
    assert shown.index("ValueError: Too small") < shown.index("ValueError: Negative size")
    (then,) = json.loads(project.run("history", first_id, "--json", f"--dataset={project.latest.folder}").out)
    assert (then["removed"], [old["errorMessage"] for old in then["wordings"]]) == (False, ["Too small"])
    assert "No version up to 1.2" in project.run("history", "0" * 16, status=1).err
    assert "is not an id" in project.run("history", "Too small", status=2).err


def test_pruning_loses_no_history(project):
    shas = release_all(project)
    project.run("build", "--sha=0.9")
    project.run("backfill", "0.9")
    assert shas[1] in project.run("prune", "--keep=1", "--dry-run").out
    assert len(built_folders(project.out, REPO)) == 3
    project.run("prune", "--keep=1")
    assert {folder.name for folder in built_folders(project.out, REPO)} == {shas[0], shas[2]}
    assert "of which 0 to build" in project.run("backfill", "0.9").err
    project.commit("Below zero")
    project.run("build")
    assert wordings(project.latest) == [(message, release) for release, message in RELEASES.items()]


def test_datasets_without_their_store_are_not_pruned(project):
    release_all(project)
    project.run("backfill", "0.10")
    (project.out / "store.duckdb").unlink()
    assert "nothing was deleted" in project.run("prune", "--keep=1", status=2).err
    assert len(built_folders(project.out, REPO)) == 2


def test_a_release_that_fails_stops_no_other(project):
    project.source.commit({"README": "No code yet"}, "v0.8")
    release_all(project)
    assert "could not build 0.8" in project.run("backfill", "0.1", status=2).err
    assert len(wordings(project.latest)) == 2
    assert "They run from 0.8 to 0.11" in project.run("backfill", "1.0", status=2).err
    assert "older release first" in project.run("backfill", "0.10", "0.9", status=2).err


def test_wheels_that_name_no_commit_take_it_from_the_tags(project, tmp_path, monkeypatch):
    sha = release_all(project)[0]
    write_wheel(use_index(monkeypatch, tmp_path / "index"), "gridkit", "0.9", project.files("Too small"))
    project.run("backfill", "0.9", "--distribution=gridkit")
    assert (project.latest.manifest["commit"], project.latest.manifest["sourceKind"]) == (sha, "wheel")


def test_building_releases_again_can_keep_their_notes(project, tmp_path):
    project.commit("The size is too small", "v1.0")
    project.run("build")
    note, record = tmp_path / "notes/size.md", project.latest.records()[0]["id"]
    assert main(["note", str(note), f"--record={record}", f"--out={project.out}"]) == 0
    call = "```python\nimport gridkit\n\ngridkit.pad({})\n"
    blank = "```python\n...\n"
    note.write_text(note.read_text().replace(blank, call.format(-1), 1).replace(blank, call.format(1)))
    project.run("backfill", "1.0", "--again", f"--notes={note.parent}")
    assert project.latest.evidence()[0]["provenance"] == "note"
