import dataclasses
import socket
import sys

import pytest

from raisebook.errors import RaisebookError
from raisebook.runtime.example import model_example
from raisebook.runtime.executor import Runner
from raisebook.runtime.interpreter import find_interpreter
from raisebook.runtime.outcome import Outcome
from tests.document.model.server import ModelServer, completion
from tests.notes.samples import AFTER, BEFORE, EMPTY_STACK, needs_bubblewrap


@pytest.fixture
def runner(installed):
    return Runner(installed[1], "gridkit", {"GRID_MODE": "test"})


def outcomes(batches):
    return [outcome for batch in batches for outcome in batch.values()]


def test_each_program_runs_alone(runner, monkeypatch):
    monkeypatch.setenv("GRID_SECRET", "1")
    programs = [
        "import gridkit; gridkit.mark = 1; open('left', 'w'); print('noise')",
        "import gridkit, os; assert not hasattr(gridkit, 'mark') and not os.path.exists('left')",
        "import os; assert os.environ['GRID_MODE'] and 'GRID_SECRET' not in os.environ",
        "import os, sys; os.environ['EARLY'] = '1'; assert 'gridkit' not in sys.modules",
        "raise SystemExit(0)",
    ]
    assert outcomes(runner.run(programs)) == [Outcome()] * len(programs)


def test_a_program_that_does_not_finish_never_counts_as_finished(runner):
    programs = ["while True: pass", "import os; os._exit(0)", "raise SystemExit(3)", "def"]
    hung, left, exited, broken = outcomes(dataclasses.replace(runner, seconds=1).run(programs))
    assert (hung.stopped, left.stopped) == ("ran for over 1 s", "ended abruptly with status 0")
    assert (exited.raised.name, broken.raised.name) == ("SystemExit", "SyntaxError")


def test_a_message_holds_no_local_path(runner):
    (outcome,) = outcomes(runner.run(["import gridkit; raise OSError(gridkit.__file__)"]))
    assert outcome.raised.message == "gridkit/__init__.py"


def test_an_interpreter_is_found_among_pyenvs_versions(tmp_path, monkeypatch):
    python = tmp_path / "versions" / "3.99.0" / "bin" / "python3"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho 3.99.0 "$0"\n')
    python.chmod(0o755)
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_interpreter(">=3.99", "gridkit", None).path == python
    assert find_interpreter(">=3.11", "gridkit", None).version.release == sys.version_info[:3]


@needs_bubblewrap
def test_the_sandbox_hides_files_variables_and_the_network(runner, tmp_path, monkeypatch):
    secret = tmp_path / "secret"
    secret.write_text("key")
    monkeypatch.setenv("HOME", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as server:
        reaching = [
            f"open({str(secret)!r})",
            f"import socket; socket.create_connection({server.getsockname()})",
            "import gridkit; open(gridkit.__file__, 'a')",
        ]
        assert outcomes(runner.run(reaching)) == [Outcome()] * 3
        refused = outcomes(
            runner.run_confined([*reaching, "import os; os.environ['HOME']", "bytes(5 << 30)"])
        )
    names = ["FileNotFoundError", "ConnectionRefusedError", "OSError", "KeyError", "MemoryError"]
    assert [outcome.raised.name for outcome in refused] == names


@needs_bubblewrap
def test_the_time_limit_holds_when_a_program_cancels_its_alarm(runner):
    program = "import signal, time; signal.alarm(0); time.sleep(600)"
    (outcome,) = outcomes(dataclasses.replace(runner, seconds=2).run_confined([program]))
    assert outcome.stopped == "was stopped by the sandbox"


def test_a_sandbox_that_cannot_start_is_not_the_programs_fault(runner, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no namespaces here' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RaisebookError, match=r"bubblewrap cannot run.*no namespaces here"):
        outcomes(runner.run_confined(["pass"]))


def test_without_bubblewrap_model_fixes_are_refused(released, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert released.verify("--model-fixes") == 2
    assert "`bwrap` is not on PATH" in released.stderr


@needs_bubblewrap
def test_a_models_failing_fix_is_withdrawn_for_good(released, monkeypatch, tmp_path):
    touch = (
        f"import contextlib\nwith contextlib.suppress(OSError): open({str(tmp_path / 'touched')!r}, 'w')\n"
    )
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        fix = f"# Before\n{BEFORE}\n\n# After\n{touch}{AFTER}"
        server.respond = lambda call: completion(call.answers(exampleFix=fix))
        released.build(model="tiny")
    assert released.verify() == 0
    assert released.line("widths")[0]["exampleFix"] == fix

    assert released.verify("--model-fixes") == 1
    assert not (tmp_path / "touched").exists()
    verified = released.dataset.manifest
    record, evidence = released.line(EMPTY_STACK)
    assert (record["exampleFix"], evidence["proof"]["verdict"]) == (fix, "passed")
    record, evidence = released.line("widths")
    assert (record["exampleFix"], evidence["proof"]) == (None, None)
    assert [(each["field"], each["check"]) for each in evidence["rejected"]] == [("exampleFix", "run")]

    released.build()
    assert released.dataset.manifest["files"] == verified["files"]
    assert released.verify("--model-fixes") == 0


@pytest.mark.parametrize(
    ("fix", "path", "expected"),
    [
        (
            "import a\n# before: fails\nf(0)\n# after\nf(1)",
            "a.py",
            ("import a\nf(0)", "import a\nf(1)", None),
        ),
        ("f(1)  # Also on a GPU.", "a/output.py", (None, "f(1)  # Also on a GPU.", None)),
        ("f(1)", "a/mosaic_gpu/b.py", (None, "f(1)", "GPU")),
        ("devices('tpu')", "a.py", (None, "devices('tpu')", "TPU")),
    ],
)
def test_a_models_fix_is_split_and_its_hardware_noticed(fix, path, expected):
    example = model_example(fix, path)
    assert (example["before"], example["after"], example["needs"]) == expected
