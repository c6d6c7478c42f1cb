"""What the first released raisebook wrote still opens whole. format1/make.py made the archive."""

import json
import subprocess
from pathlib import Path

import duckdb
import pytest
from pydantic import TypeAdapter

from raisebook.build import request_for
from raisebook.cli import main
from raisebook.dataset.evidence import Evidence
from raisebook.dataset.locate import find_built
from raisebook.dataset.manifest import Manifest
from raisebook.dataset.read import Dataset
from raisebook.dataset.record import Prose
from raisebook.publish.publish import export
from raisebook.store.database import Store
from tests.document.model.server import ModelServer
from tests.support import LIBRARY, REPO, GitRepo, contents_of
from tests.support.wheels import use_index

OUT = Path("out")
SOURCE = (f"--repo={REPO}", "--source=source")


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch, capsys):
    subprocess.run(
        ["tar", "-xf", Path(__file__).parent / "format1/format1.tar.xz", "-C", tmp_path], check=True
    )
    monkeypatch.chdir(tmp_path)
    use_index(monkeypatch, tmp_path / "index")

    def run(*words, status=0):
        assert main(list(words)) == status
        return capsys.readouterr()

    return run


def dataset(release):
    return Dataset(find_built(OUT, REPO, release))


def what_was_written(release):
    return {
        record["id"]: (
            {key: record[key] for key in ("slug", "analyzedAt", *Prose.__annotations__)},
            (line["provenance"], line["author"], (line["proof"] or {}).get("verdict", "not-run")),
        )
        for record, line in zip(dataset(release).records(), dataset(release).evidence(), strict=True)
    }


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def test_readers_open_the_datasets_as_they_are(run):
    before = contents_of(OUT / REPO)
    TypeAdapter(Manifest).validate_python(dataset("1.1").manifest)
    old_wording = "ValueError: Unsupported grid file format: a.csv"
    match = json.loads(run("lookup", "--json", old_wording).out)["matches"][0]
    assert "Unsupported grid file format" in run("history", match["id"], f"--repo={REPO}").out
    assert "last seen in 1.0" in "".join(run("lookup", "KeyError: 'Pick a colour first'", status=1))
    [saved] = (OUT / REPO / "diffs").glob("*.json")
    now = json.loads(run("diff", "1.0", "1.1", "--format=json", *SOURCE).out)
    for diff in (now, json.loads(saved.read_text())):
        assert [change["kind"] for change in diff["changes"]] == ["removed", "reworded"]
    assert contents_of(OUT / REPO) == before
    run("prune", "--keep=1", f"--repo={REPO}")  # So that only the saved diff can give the page.
    run("site", "--to=site")
    assert any(
        b"Pick a colour" in page for name, page in contents_of(Path("site")).items() if ".html" in name
    )


def test_the_migrated_store_exports_what_it_held():
    old = dataset("1.1")
    files, evidence = contents_of(old.folder), old.evidence()
    (old.folder / "errors.jsonl").unlink()
    with Store(OUT) as store:
        assert export(store, REPO, old.manifest["commit"])
    new = dataset("1.1")
    for name in ("errors.jsonl", "skipped.jsonl", "history.jsonl"):
        assert new.content(name) == files[name]
    assert without_nulls(TypeAdapter(list[Evidence]).validate_python(new.evidence())) == without_nulls(
        evidence
    )
    with duckdb.connect(OUT / "store.duckdb", read_only=True) as store:
        query = "SELECT count(*) FROM records WHERE (line ->> 'errorClass') = 'TypeError' GROUP BY sha"
        assert store.execute(query).fetchall() == [(1,), (1,)]


def test_a_rebuild_asks_nothing_and_keeps_slugs_text_and_verdicts(run, monkeypatch):
    before = {release: what_was_written(release) for release in ("1.0", "1.1")}
    history = dataset("1.1").history()
    assert {authorship for _, authorship in before["1.1"].values()} == {
        ("model", "stand-in", "not-run"),
        ("model", "stand-in", "passed"),
        ("note", "model-written", "passed"),
    }
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        run("build", "--sha=v1.0", *SOURCE)
        run("build", "--notes=notes", *SOURCE)
    assert not server.calls
    assert "raisebookVersion" in dataset("1.1").manifest
    assert {release: what_was_written(release) for release in before} == before
    assert dataset("1.1").history() == history


def test_notes_whose_folder_is_unknown_are_never_dropped_silently(run):
    before = contents_of(OUT / REPO)
    assert request_for(dataset("1.1")).ref == dataset("1.1").manifest["commit"]
    for command in ("build", "update"):
        assert "such as empty-stack.md" in run(command, *SOURCE, status=2).err
    assert contents_of(OUT / REPO) == before
    GitRepo("source").commit({**LIBRARY, "README": "More."})
    assert "such as empty-stack.md" in run("update", *SOURCE).err
