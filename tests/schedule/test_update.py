import json

from raisebook.dataset.locate import built_folders, store_file
from raisebook.dataset.read import ERRORS
from raisebook.diff.saved import saved_diffs
from raisebook.store.database import Store
from tests.document.model.server import ModelServer
from tests.support import REPO, contents_of, raisebook


def diffs(project):
    found = [json.loads(path.read_text()) for path in saved_diffs(project.out, REPO)]
    return [
        (one["old"]["commit"], one["new"]["commit"], [c["kind"] for c in one["changes"]]) for one in found
    ]


def test_following_a_branch(project):
    first = project.commit("Too small")
    project.run("update")
    assert (project.latest.manifest["commit"], diffs(project)) == (first, [])
    before = contents_of(project.out)
    assert "Nothing new" in project.run("update", "--branch=main").err
    assert contents_of(project.out) == before

    second = project.commit("Negative size")
    assert project.run("update", "--keep=1").out.strip() == str(project.latest.folder)
    assert [folder.name for folder in built_folders(project.out, REPO)] == [second]
    assert diffs(project) == [(first, second, ["reworded"])]
    assert "Negative size" in saved_diffs(project.out, REPO)[0].with_suffix(".md").read_text()


def test_following_releases(project):
    project.commit("Oldest", "v0.8")
    first = project.commit("Too small", "v0.9")
    project.run("update", "--releases")
    project.commit("Negative size", "v0.10")
    last = project.commit("Below zero", "v0.11")
    project.commit("On trial", "v0.12rc1")
    project.run("update", "--releases")
    assert diffs(project) == [(first, last, ["reworded"])]
    assert [old["firstSeen"] for old in project.latest.history()[0]["wordings"]] == ["0.9", "0.10"]
    assert "Nothing new" in project.run("update", "--releases").err


def test_a_failed_run_leaves_the_last_good_dataset(project):
    good = project.commit("Too small")
    project.run("update")
    project.source.commit({"README": "The code is gone"})
    project.run("update", status=2)
    new = project.commit("Negative size")
    (obstacle := project.out / REPO / "diffs").touch()
    project.run("update", status=2)
    assert project.latest.manifest["commit"] == good
    project.latest.check()
    obstacle.unlink()
    project.run("update")
    assert (project.latest.manifest["commit"], diffs(project)) == (new, [(good, new, ["reworded"])])


def test_a_run_that_overlaps_another_changes_nothing(project):
    good = project.commit("Too small")
    project.run("update")
    project.commit("Negative size")
    with Store(project.out):
        second = raisebook(*project.words("update"))
    assert second.returncode == 2
    assert "locked by another process" in second.stderr
    assert [folder.name for folder in built_folders(project.out, REPO)] == [good]


def test_a_damaged_latest_is_built_again(project):
    project.commit("Too small")
    project.run("update")
    (project.latest.folder / ERRORS).write_text("")
    project.run("update")
    assert project.latest.records()[0]["errorMessage"] == "Too small"


def test_answers_outlive_pruning_and_only_update_asks_for_them(project, monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
        first = project.commit("The size is too small")
        project.run("update", "--model=stand-in")
        project.commit("The size is negative")
        project.run("update", "--model=stand-in", "--keep=1")
        assert first not in [folder.name for folder in built_folders(project.out, REPO)]
        project.commit("The size is below zero")
        project.run("diff", first, "main")
    assert len(server.calls) == 2
    assert project.dataset(first).evidence()[0]["provenance"] == "model"


def test_model_text_that_the_store_lacks_is_neither_pruned_nor_exported_over(project, monkeypatch):
    oldest = project.commit("The size is wrong")
    paid = project.commit("The size is too small")
    project.run("update")
    backup = store_file(project.out).read_bytes()
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        project.run("build", "--model=stand-in")
    store_file(project.out).write_bytes(backup)
    project.run("build", f"--sha={oldest}")
    newest = project.commit("The size is negative")
    assert f"Keeping {project.dataset(paid).folder}" in project.run("update", "--keep=1").err
    assert {folder.name for folder in built_folders(project.out, REPO)} == {paid, newest}
    assert project.dataset(paid).evidence()[0]["provenance"] == "model"


def test_pruning_a_repository_that_was_not_built_names_those_that_were(project):
    project.commit("Too small")
    project.run("update")
    done = raisebook("prune", "--keep=1", f"--out={project.out}")
    assert (done.returncode, f"has datasets of {REPO}" in done.stderr) == (2, True)


def test_a_release_that_is_passed_on_the_way_keeps_its_dataset(project):
    project.commit("Too small", "v1.0")
    passed = project.source.commit(project.files("Negative") | {"gridkit/old.py": "raise OSError"}, "v1.1")
    project.run("build", "--sha=v1.1", "--exclude=old.py")
    project.run("build", "--sha=v1.0")
    project.commit("Below zero", "v1.2")
    project.run("update", "--releases")
    assert [record["errorMessage"] for record in project.dataset(passed).records()] == ["Negative"]


def test_a_release_is_its_tag_however_that_is_spelled_and_never_a_branch(project):
    project.commit("Oldest", "v2024.01")
    project.run("update", "--releases")
    tagged = project.commit("Too small", "v2024.10")
    project.commit("Not released")
    project.source.git("branch", "2024.10")
    project.run("update", "--releases")
    assert project.latest.manifest["commit"] == tagged
    assert "Nothing new" in project.run("update", "--releases").err
    assert "Building" not in project.run("diff", "2024.01", "2024.10.0").err
