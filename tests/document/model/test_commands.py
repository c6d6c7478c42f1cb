"""The stage as users meet it: `build`, its dry run, and `prompt`."""

import json
import signal
import subprocess
import sys
import time

import pytest

from raisebook.cli import main
from raisebook.document.settings import DEFAULT_MODEL
from tests.document.model.inputs import many_errors
from tests.document.model.server import completion, failure, well
from tests.support import COMMAND, REPO, ROOT, contents_of

KEY = "sk-test-0123456789abcdefghij"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_key_alone_sends_only_jax(project, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\r\n")
    project.source.commit({"jax/__init__.py": "raise ValueError('The mesh has no axes')\n"})
    assert main(project.words("build")) == 0
    assert main(project.words("build", "--model", "none", repo="jax-ml/jax")) == 0
    assert server.calls == []
    assert main(project.words("build", repo="jax-ml/jax")) == 0
    assert [(call.body["model"], call.authorization) for call in server.calls] == [
        (DEFAULT_MODEL, f"Bearer {KEY}")
    ]


def test_with_no_model_the_client_is_not_imported_and_the_summary_says_how(project):
    script = "import sys; from raisebook.cli import main; main(sys.argv[1:]); print('openai' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, *project.words("build")], capture_output=True, text=True
    )
    assert done.stdout.endswith("False\n")
    assert "set OPENAI_API_KEY and give MODEL=NAME" in done.stderr


def test_missing_answers_exit_3_and_a_rebuild_is_identical(project, server):
    server.respond = lambda call: completion(call.answers()[1:])
    assert main(project.words("build", "--model", "tiny")) == 3
    assert [line["provenance"] for line in project.lines("evidence.jsonl")].count("source") == 1
    server.respond = well
    assert main(project.words("build", "--model", "tiny")) == 0
    before, requests = contents_of(project.out / REPO / "latest"), len(server.calls)
    for model in ("tiny", "none"):
        assert main(project.words("build", "--model", model)) == 0
        assert (contents_of(project.out / REPO / "latest"), len(server.calls)) == (before, requests)


def test_a_key_that_the_server_echoes_is_never_kept_or_shown(project, server, monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url.replace("//", "//me:p4ssw0rd@"))
    server.respond = lambda call: failure(401, f"Incorrect key {KEY} and p4ssw0rd")
    assert main(project.words("build", "--model", "tiny")) == 2
    server.respond = lambda call: completion(call.answers(commonSituations=f"Your key is {KEY}."))
    assert main(project.words("build", "--model", "tiny", "--batch")) == 0
    seen = "".join(capfd.readouterr()).encode() + b"".join(contents_of(project.out).values())
    assert b"Your key is [redacted]" in seen
    assert KEY.encode() not in seen
    assert b"p4ssw0rd" not in seen


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
def test_after_a_stop_a_rerun_pays_only_for_what_was_in_flight(project, server, stop):
    project.source.commit(many_errors(12))
    words = project.words("build", "--model", "tiny", "--group", "1", "--concurrency", "2")
    server.respond = lambda call: well(call) if call in server.calls[:5] else server.hang()
    with subprocess.Popen([*COMMAND, *words], cwd=ROOT, stderr=subprocess.PIPE) as build:
        wait_until(lambda: len(server.calls) == 7)
        build.send_signal(stop)
        assert b"Traceback" not in build.communicate()[1]
    assert build.returncode == (130 if stop == signal.SIGINT else -stop)
    server.respond = well
    assert main(words) == 0
    assert len(server.calls) == 12 + 2


def test_a_killed_run_leaves_its_batch_to_the_next(project, server):
    words = project.words("build", "--model", "tiny", "--batch")
    server.batch_status = "in_progress"
    with subprocess.Popen([*COMMAND, *words], cwd=ROOT, stderr=subprocess.PIPE) as build:
        assert any(b"Submitted batch" in line for line in build.stderr)
        build.kill()
    server.batch_status = "completed"
    assert (main(words), len(server.batches)) == (0, 1)


def test_a_dry_run_sends_nothing_and_foretells_the_requests(project, server, capsys):
    words = project.words("build", "--model", "tiny", "--group", "2")

    def estimate(*more):
        capsys.readouterr()
        assert main([*words, "--dry-run", *more]) == 0
        return capsys.readouterr().out

    figures = json.loads(estimate("--json", "--prices", "2", "10"))
    assert figures["cost"] == pytest.approx(
        (2 * figures["promptTokens"] + 10 * figures["completionTokens"]) / 1e6
    )
    assert "unknown without --prices" in estimate()
    assert server.calls == []
    assert not (project.out / REPO / "latest").exists()
    main(words)
    assert (figures["requests"], figures["recordsToAsk"]) == (len(server.calls), len(server.asked()))
    later = json.loads(estimate("--json"))
    assert (later["requests"], later["cost"]) == (0, None)


def test_prompt_prints_the_request_that_is_sent(project, server, capsys):
    main(project.words("build", "--model", "tiny", "--only", "files.py"))
    record = project.lines("errors.jsonl")[-1]["record"]
    capsys.readouterr()
    assert main(project.words("prompt", record["id"], "--json", "--model", "tiny")) == 0
    body = json.loads(capsys.readouterr().out)
    assert body | {"max_tokens": body["max_completion_tokens"]} == server.calls[0].body
    assert main(project.words("prompt", "0" * 16)) == 2
    assert "has no record" in capsys.readouterr().err


@pytest.mark.parametrize("words", ["--concurrency 0", "--group 13", "--timeout nan", "--prices 1 free"])
def test_a_bad_number_is_refused(project, words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(project.words("build", *words.split()))
    assert f"argument {words.split()[0]}" in capsys.readouterr().err
