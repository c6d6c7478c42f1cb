"""One job does not undo another's work."""

import json
import shutil
import signal
import subprocess

import pytest

from raisebook.cli import main
from raisebook.dataset.read import Dataset
from raisebook.errors import RaisebookError
from raisebook.store.database import Store
from tests.support import COMMAND, LIBRARY, ROOT, contents_of
from tests.support.wheels import use_index, write_wheel

FORMAT = b"Unknown grid file"  # Raised in files.py.


def command(project, name, *words):
    return main([name, *words, *project.words()[1:]])


def test_a_wheel_keeps_the_test_links_of_a_git_build(project, tmp_path, monkeypatch):
    shipped = {path: text for path, text in LIBRARY.items() if path.startswith("gridkit/")}
    write_wheel(use_index(monkeypatch, tmp_path / "index"), "gridkit", "1.0", shipped)

    def links(**options):
        built = project.build(**options)
        return [test["name"] for line in Dataset(built.folder).evidence() for test in line["tests"]]

    assert links(release="1.0") == []
    assert links() == links(release="1.0") == ["test_stack_needs_equal_widths"]
    assert links(release="1.0", exclude=("files.py",)) == ["test_stack_needs_equal_widths"]
    assert links(release="1.0", exclude=("tests/",)) == []


def test_the_summary_says_when_latest_goes_back(project):
    project.repo.commit({**LIBRARY, "README": "More."}, tag="v2.0")
    remarks = [" ".join(project.build(ref=tag).remarks) for tag in ("v1.0", "v2.0", "v1.0", "v1.0")]
    assert ["went back from 2.0 to 1.0" in text for text in remarks] == [False, False, True, False]


def test_a_release_is_new_only_if_it_follows_an_untagged_latest(project):
    tip = project.repo.commit({**LIBRARY, "README": "More."})
    project.build()
    latest = project.folder.with_name("latest")
    assert command(project, "update", "--releases") == 0
    assert (latest.resolve().name, latest.with_name("diffs").exists()) == (tip, False)
    newer = project.repo.commit({**LIBRARY, "README": "Still more."}, tag="v1.1")
    assert command(project, "update", "--releases") == 0
    assert latest.resolve().name == newer


@pytest.mark.parametrize("globs", ["--exclude=files.py", "--include=gridkit/_*.py"])
def test_an_error_that_is_left_out_is_neither_removed_nor_quoted(project, tmp_path, capsys, globs):
    assert command(project, "update") == 0
    reworded = {**LIBRARY, "gridkit/files.py": LIBRARY["gridkit/files.py"].replace("format:", "type:")}
    project.repo.commit(reworded, tag="v1.1")
    assert command(project, "update") == 0  # Saves a diff that quotes the error.
    project.repo.commit({**reworded, "README": "More."}, tag="v2.0")
    assert command(project, "update", globs) == 0
    assert main(["site", f"--out={project.out}", f"--to={tmp_path / 'site'}"]) == 0
    for folder in (tmp_path / "site", project.folder.with_name("latest").resolve()):
        assert [name for name, content in contents_of(folder).items() if FORMAT in content] == []
    for sides in (("1.1", "2.0"), ("2.0", "1.1")):
        capsys.readouterr()
        assert command(project, "diff", *sides, "--format=json") == 0
        assert json.loads(capsys.readouterr().out)["changes"] == []


def test_a_build_for_a_diff_keeps_the_datasets_globs(project):
    sha = project.repo.commit({**LIBRARY, "README": "More."})
    folder = project.build(exclude=("files.py",)).folder
    project.repo.git("tag", "v2.0", sha)
    assert command(project, "diff", "1.0", "2.0") == 0
    assert Dataset(folder).manifest["release"] == "2.0"
    assert FORMAT not in b"".join(contents_of(folder).values())


WRITES_AND_WAITS = """
import sys, time
from raisebook import build, cli

def write_and_wait(request, store):
    store.connection.execute("INSERT INTO slugs VALUES ('a/b', 'id', 'paid-for')")
    print(flush=True)
    time.sleep(60)

build._build = write_and_wait
sys.exit(cli.main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("number", "status", "backup"),
    [(signal.SIGTERM, 143, "store.duckdb"), (signal.SIGHUP, 129, "store.duckdb"), (9, -9, "store.duckdb*")],
)
def test_a_backup_after_a_stopped_build_has_all_that_was_stored(project, tmp_path, number, status, backup):
    words = [COMMAND[0], "-c", WRITES_AND_WAITS, *project.words()]
    as_in_a_terminal = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, preexec_fn=as_in_a_terminal) as process:
        process.stdout.readline()
        process.send_signal(number)
    assert process.returncode == status
    (restored := tmp_path / "restored").mkdir()
    for file in project.out.glob(backup):
        shutil.copy(file, restored)
    with Store(restored) as store:
        assert store.connection.execute("SELECT slug FROM slugs").fetchall() == [("paid-for",)]
    if number == signal.SIGKILL:
        project.store.unlink()
        with pytest.raises(RaisebookError, match="wal belongs to another store"):
            project.build()
