import dataclasses
import json
import shutil

import pytest

from raisebook.cli import main
from raisebook.profiles import DEFAULT_REPO, profile_for
from raisebook.store.pack_folder import read_pack
from tests.document.model.server import completion
from tests.examples.model import RIGHT, WRONG, answer_file, giving
from tests.notes.samples import EMPTY_STACK, needs_bubblewrap, note
from tests.support import LIBRARY, REPO, contents_of
from tests.support.released import RELEASED

pytestmark = needs_bubblewrap
BAD_SIZE = "# Before\nimport gridkit\ngridkit.Grid(0, 2)\n\n# After\nimport gridkit\ngridkit.Grid(1, 2)"


@pytest.fixture
def pack(released, server, tmp_path):
    """Every record is written; one has a proven example, and a note has another."""
    released.add("empty", note())
    server.respond = giving(BAD_SIZE, error="positive size")
    released.build("--distribution", "gridkit", model="tiny")
    assert released.run("pack", "export", tmp_path / "pack") == 0
    server.calls.clear()
    return tmp_path / "pack"


def move_to_new_store(project, pack, name="new"):
    project.out = project.out.with_name(name)
    assert project.run("pack", "import", pack) == 0, project.stderr


def test_a_pack_gives_an_empty_store_the_same_dataset(released, pack, server, monkeypatch):
    first = released.dataset
    move_to_new_store(released, pack)
    released.build()
    second = released.dataset
    for one, other, line in zip(first.records(), second.records(), first.evidence(), strict=True):
        assert one == other | ({"analyzedAt": one["analyzedAt"]} if line["provenance"] == "note" else {})
    assert second.evidence() == first.evidence()
    assert released.line("positive size")[1]["proof"]["message"].endswith("got 0 by 2")
    assert released.line(EMPTY_STACK)[1]["proof"]["verdict"] == "passed"
    assert (server.calls, second.manifest["modelUsage"]["requests"]) == ([], 0)

    exported = contents_of(pack)
    assert released.run("pack", "export", pack) == 0
    assert contents_of(pack) == exported


def test_a_pack_holds_none_of_the_librarys_text(released, server, tmp_path):
    text = {"documentation": "A grid must have some rows.", "exampleFix": BAD_SIZE}
    server.respond = lambda call: completion(call.answers(**text))
    released.build("--distribution", "gridkit", "--only", "gridkit/_grid.py", model="tiny")
    assert released.run("pack", "export", tmp_path / "pack") == 0
    content = b"".join(contents_of(tmp_path / "pack").values()).decode().lower().replace("-", " ")
    assert "a grid must have some rows" in content and "raised somewhere else" in content
    for words in ("positive size", "at least one", "rows <= 0", "split it into"):
        assert words not in content


def test_only_a_named_model_is_paid_for_what_a_pack_has(released, pack, server, tmp_path):
    move_to_new_store(released, pack)
    files = RELEASED | {
        "gridkit/more.py": "def fill(n):\n    raise ValueError('Cannot fill a sealed grid')\n"
    }
    released.publish(files, tag=None)
    assert released.run("build", "--source", released.source.path, "--requests", tmp_path / "requests") == 0
    (call,) = answer_file(tmp_path / "requests", tmp_path / "replies", giving(None))
    assert list(call.headings.values()) == ["ValueError: Cannot fill a sealed grid"]
    released.build(model="large")
    assert len(server.asked()) == released.dataset.manifest["counts"]["records"] - 1


def test_own_text_outranks_a_packs_but_an_unproven_example_does_not(released, pack, server):
    move_to_new_store(released, pack)
    server.respond = giving(RIGHT, error="positive size")
    released.build(model="large")  # The package is not named, so nothing runs.
    record, evidence = released.line("positive size")
    assert (evidence["author"], record["exampleFix"], evidence["proof"]["verdict"]) == (
        "large",
        BAD_SIZE,
        "passed",
    )


def test_a_packs_entries_are_checked_and_its_verdicts_can_be_disproved(released, pack):
    file = pack / "errors" / "gridkit._grid.json"
    content = json.loads(file.read_text())
    (entry,) = (each for each in content["entries"] if "exampleFix" in each["text"])
    entry["text"] |= {
        "solutions": ["Call `gridkit.invented()`."],
        "exampleFix": WRONG.replace("0, 2", "1, 2"),
    }
    file.write_text(json.dumps(content))
    cache = released.out / ".cache"
    move_to_new_store(released, pack)
    shutil.copytree(cache, released.out / ".cache", symlinks=True, dirs_exist_ok=True)
    released.build()
    record, evidence = released.line("positive size")
    assert "invented" not in str(record) and evidence["proof"]["verdict"] == "not-run"
    assert released.verify() == 1
    assert released.line("positive size")[0]["exampleFix"] is None


def test_a_version_that_lacks_a_name_takes_nothing_out_of_the_pack(project, server, tmp_path):
    server.respond = lambda call: completion(call.answers(documentation="The grid came from `gridkit.load`."))
    project.publish(model="tiny")
    project.run("pack", "export", tmp_path / "pack")
    exported = contents_of(tmp_path / "pack" / "errors")
    project.publish(LIBRARY | {"gridkit/__init__.py": "from gridkit._grid import Grid, stack\n"}, "v2.0")
    assert project.dataset.manifest["modelUsage"]["rejected"]["name"]
    assert project.run("pack", "export", tmp_path / "pack") == 0
    assert contents_of(tmp_path / "pack" / "errors") == exported


def test_a_profile_can_ship_a_pack(released, pack, monkeypatch):
    profile = dataclasses.replace(profile_for(REPO), pack=pack)
    monkeypatch.setattr("raisebook.source.origin.profile_for", lambda repo: profile)
    released.out = released.out.with_name("new")
    released.build()
    assert released.dataset.manifest["counts"]["provenance"]["source"] == 0
    assert released.line("positive size")[1]["proof"]["verdict"] == "passed"


def test_stores_with_one_pack_give_the_same_slugs_whatever_they_built_before(project, tmp_path):
    check = "def f():\n    raise ValueError('The grid is sealed')\n"
    versions = {
        names: project.source.commit({f"gridkit/{name}.py": check for name in names})
        for names in ("b", "c", "ab")
    }

    def slugs_after(*builds):
        for names in builds:
            project.sha = versions[names]
            project.build()
        return {record["id"]: record["slug"] for record in project.dataset.records()}

    expected = slugs_after("ab")
    assert project.run("pack", "export", tmp_path / "pack") == 0
    for first in ("b", "c"):
        move_to_new_store(project, tmp_path / "pack", f"after-{first}")
        assert slugs_after(first, "ab") == expected


def test_what_is_no_pack_is_refused_and_left_alone(released, pack, tmp_path, capsys):
    assert released.run("pack", "export", released.notes) == 2
    assert [path.name for path in released.notes.iterdir()] == ["empty.md"]
    assert released.run("pack", "import", released.notes) == 2
    assert "is not a pack" in released.stderr
    assert main(["pack", "import", str(pack), "--repo", "acme/other", "--out", str(tmp_path / "other")]) == 2
    file = pack / "errors" / "gridkit.files.json"
    file.write_text("<<<<<<< HEAD\n" + file.read_text())
    assert released.run("pack", "import", pack) == 2
    assert "gridkit.files.json" in released.stderr


def test_jaxs_pack_can_be_read_and_credits_a_model():
    pack = read_pack(profile_for(DEFAULT_REPO).pack)
    assert pack.repo == DEFAULT_REPO and len(set(pack.slugs.values())) == len(pack.slugs) > 5000
    assert {entry.author for entry in pack.entries} == {"model-written"}
