"""`build --requests` and `--replies`."""

import json

import pytest

from tests.document.model.server import failure
from tests.examples.model import RIGHT, WRONG, answer_file, giving
from tests.notes.samples import EMPTY_STACK, needs_bubblewrap


@pytest.fixture
def build(released, server, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    yield lambda *words: released.run("build", "--source", released.source.path, *words)
    assert server.calls == []


@needs_bubblewrap
def test_a_wrong_example_is_repaired_and_proven_through_files(released, build, tmp_path):
    requests, replies = tmp_path / "requests", tmp_path / "replies"
    words = ("--distribution", "gridkit", "--requests", requests)
    assert build(*words) == 0
    line = json.loads(requests.read_text().splitlines()[0])
    assert (line["method"], line["url"]) == ("POST", "/v1/chat/completions")
    answer_file(requests, replies, giving(WRONG))
    assert build(*words, "--replies", replies) == 0
    assert released.line(EMPTY_STACK)[0]["exampleFix"] is None

    (repair,) = answer_file(requests, replies, giving(WRONG, RIGHT))
    assert len(repair.headings) == 1 and "got 0 by 2" in repair.evidence
    assert build(*words, "--replies", replies) == 0
    record, evidence = released.line(EMPTY_STACK)
    assert (record["exampleFix"], evidence["proof"]["verdict"], evidence["author"]) == (
        RIGHT,
        "passed",
        "offline",
    )
    assert (requests.read_text(), released.dataset.manifest["modelUsage"]["promptTokens"]) == ("", 0)


def test_batches_come_back_in_any_order_and_any_encoding_and_count_once(released, build, tmp_path):
    for name in ("files", "_grid"):
        assert build("--requests", name, "--only", f"gridkit/{name}.py") == 0
        answer_file(tmp_path / name, tmp_path / f"{name}.out", giving(None))
    saved = tmp_path / "_grid.out"
    saved.write_text(saved.read_text() + "\n", encoding="utf-16", newline="\r\n")
    for name in ("_grid", "files"):
        assert build("--replies", f"{name}.out") == 0
    manifest = released.dataset.manifest
    written = {
        record["filePath"] for record in released.dataset.records() if "reports" in record["documentation"]
    }
    assert written == {"gridkit/_grid.py", "gridkit/files.py"}
    assert build("--replies", "files.out") == 0
    assert "1 already stored" in released.stderr and released.dataset.manifest == manifest


def test_a_failed_request_is_left_for_the_next_file(released, build, tmp_path):
    only = ("--only", "gridkit/files.py")
    build("--requests", "first", *only)
    answer_file(tmp_path / "first", tmp_path / "replies", lambda call: failure(500))
    assert build("--replies", "replies", "--requests", "second", *only) == 3
    assert (tmp_path / "second").read_text() == (tmp_path / "first").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not JSON", "is a Batch API result"),
        ('{"custom_id": "other", "response": {"status_code": 200}}', "a request that this store wrote"),
    ],
)
def test_a_file_that_answers_nothing_is_refused(released, build, tmp_path, line, cause):
    (tmp_path / "replies").write_text(line)
    assert build("--replies", "replies") == 2
    assert cause in released.stderr
    assert build("--replies", "replies", "--requests", "./replies") == 2
    assert (tmp_path / "replies").read_text() == line


def test_the_requests_in_a_file_stay_within_the_cap(released, build, tmp_path):
    assert build("--requests", "requests", "--max-tokens", 20_000, "--group", 1) == 0
    bodies = [json.loads(line)["body"] for line in (tmp_path / "requests").read_text().splitlines()]
    assert 0 < len(bodies) < released.dataset.manifest["counts"]["records"]
    assert "no room" in released.stderr
