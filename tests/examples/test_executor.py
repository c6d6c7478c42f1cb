import dataclasses
import socket
import sys

import pytest

from raisebook.errors import RaisebookError
from raisebook.runtime.executor import Executor
from raisebook.runtime.interpreter import find_interpreter
from raisebook.runtime.outcome import Outcome
from tests.notes.samples import needs_bubblewrap


@pytest.fixture
def trusting(installed):
    return Executor(installed[1], {"GRID_MODE": "test"}, confined=False)


@pytest.fixture(params=[False, pytest.param(True, marks=needs_bubblewrap)])
def executor(trusting, request):
    return dataclasses.replace(trusting, confined=request.param)


def outcomes(executor, programs, **changes):
    found = dict(dataclasses.replace(executor, **changes).run(programs))
    return [found[program] for program in programs]


def test_each_program_runs_alone(executor, monkeypatch):
    monkeypatch.setenv("GRID_SECRET", "1")
    programs = [
        "import gridkit; gridkit.mark = 1; open('left', 'w'); print('noise')",
        "import gridkit; import os; assert not hasattr(gridkit, 'mark') and not os.path.exists('left')",
        "import os; assert os.environ['GRID_MODE'] and 'GRID_SECRET' not in os.environ",
        "import os, sys; os.environ['EARLY'] = '1'; assert 'gridkit' not in sys.modules",
        "raise SystemExit(0)",
    ]
    assert outcomes(executor, programs) == [Outcome()] * len(programs)


def test_shared_imports_hide_no_missing_or_failing_import(executor):
    imports = [f"import gridkit\nimport gridkit.resize\ngridkit.resize.shrink(None, {by})" for by in (0, 1)]
    lacks = "import gridkit\ngridkit.resize.shrink(None, 0)"
    fails = [f"import gridkit.absent\n{number}" for number in (0, 1)]
    names = [each.raised and each.raised.name for each in outcomes(executor, [*imports, lacks, *fails])]
    assert names == [None, None, "AttributeError", "ModuleNotFoundError", "ModuleNotFoundError"]


def test_a_program_that_does_not_finish_never_counts_as_finished(executor):
    hangs = "import signal, time; signal.alarm(0); time.sleep(600)"
    programs = [hangs, "import os; os._exit(0)", "raise SystemExit(3)", "def"]
    hung, left, exited, broken = outcomes(executor, programs, seconds=2)
    assert (hung.stopped, left.stopped) == ("ran for over 2 s", "ended abruptly with status 0")
    assert (exited.raised.name, broken.raised.name) == ("SystemExit", "SyntaxError")


def test_a_program_that_kills_its_batch_costs_no_other_its_outcome(executor):
    programs = ["0", "__import__('os').kill(__import__('os').getppid(), 9)", "pass"]
    first, killer, last = outcomes(executor, programs)
    assert (first, killer.stopped, last) == (Outcome(), "stopped the process that ran it", Outcome())


def test_an_outcome_has_the_call_and_the_traceback_but_no_local_path(executor):
    programs = [
        "from gridkit import stack as pile\nlist(pile([]))",
        "import gridkit; open(gridkit.__file__ + 'x')",
    ]
    piled, opened = (each.raised for each in outcomes(executor, programs))
    assert piled.call == "gridkit.stack"
    assert [frame.function for frame in piled.frames] == ["<module>", "stack"]
    assert 'File "/site-packages/gridkit/_grid.py"' in piled.traceback
    assert opened.message.endswith(": 'gridkit/__init__.pyx'")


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
def test_the_sandbox_hides_files_variables_and_the_network(trusting, tmp_path, monkeypatch):
    secret = tmp_path / "secret"
    secret.write_text("key")
    monkeypatch.setenv("HOME", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as server:
        reaching = [
            f"open({str(secret)!r})",
            f"import socket; socket.create_connection({server.getsockname()})",
            "import gridkit; open(gridkit.__file__, 'a')",
        ]
        assert outcomes(trusting, reaching) == [Outcome()] * 3
        programs = [*reaching, "import os; os.environ['HOME']", "bytes(5 << 30)"]
        refused = outcomes(trusting, programs, confined=True)
    names = ["FileNotFoundError", "ConnectionRefusedError", "OSError", "KeyError", "MemoryError"]
    assert [outcome.raised.name for outcome in refused] == names


@needs_bubblewrap
def test_nothing_that_a_program_leaves_in_the_sandbox_reaches_the_next(trusting):
    wrote, read = outcomes(trusting, ["0; open('/tmp/left', 'w')", "1; open('/tmp/left')"], confined=True)
    assert (wrote, read.raised.name) == (Outcome(), "FileNotFoundError")


def test_a_sandbox_that_apparmor_forbids_gets_the_remedy(trusting, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RaisebookError, match=r"cannot run.*uid map.*apparmor_restrict_unprivileged_userns=0"):
        dataclasses.replace(trusting, confined=True).check()
