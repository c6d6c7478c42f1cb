import shutil
import sys

from raisebook.document.notes.folder import read_folder
from tests.notes.samples import BEFORE, EMPTY_STACK, note, write_wheel
from tests.support import LIBRARY


def test_a_passing_example_reaches_the_evidence_and_is_not_run_twice(released):
    released.add("empty", note())
    released.build()
    record, evidence = released.line(EMPTY_STACK)
    assert record["solutions"][0] == "Pass a list with a grid in it."
    assert (evidence["provenance"], evidence["author"]) == ("note", "model-written")
    assert evidence["proof"]["verdict"] == "not-run"

    assert released.verify() == 0
    assert released.stdout == "Notes: 1 passed, 0 failed, 0 not run\n"
    proof, verified = released.line(EMPTY_STACK)[1]["proof"], released.dataset.manifest
    assert (proof["verdict"], proof["version"]) == ("passed", "1.0")
    assert proof["message"] == "ValueError: Need at least one grid to stack"

    shutil.rmtree(released.out / ".cache")  # Nothing could be installed again: the index is empty.
    assert released.verify() == 0
    released.build()
    assert released.dataset.manifest == verified

    path = released.notes / "empty.md"
    path.write_text(path.read_text().replace("Grid(1, 2)", "Grid(3, 4)"))
    released.build()
    assert released.line(EMPTY_STACK)[1]["proof"]["verdict"] == "not-run"


def test_examples_that_do_not_show_their_error_fail(released):
    imitation = "raise ValueError('Unknown grid file format: x')"
    bad_row = "import gridkit\n\ngridkit.Grid(1, 1).row('a')"
    released.add("other-error", note(before="import gridkit\n\ngridkit.Grid(0, 0)"))
    released.add("imitation", note(before=imitation), "Unknown grid file")
    released.add("no-error", note(before="print(1)"), "positive size")
    released.add("bad-fix", note(before=bad_row, after=BEFORE), "Row index")
    released.add("hardware", note(header='needs = "GPU"'), "widths")
    released.build()

    assert released.verify() == 1
    assert released.stdout.endswith("Notes: 0 passed, 4 failed, 1 not run\n")
    reasons = {name: each["reason"] for name, each in released.verdicts().items()}
    assert reasons["other-error"].startswith("`before` raised somewhere else, at gridkit/_grid.py:11")
    assert reasons["imitation"] == "`before` has a `raise` of its own."
    assert reasons["no-error"] == "`before` finished without an error."
    assert (
        reasons["bad-fix"]
        == "`after` raised at gridkit/_grid.py:28: ValueError: " + EMPTY_STACK + " to stack"
    )
    assert reasons["hardware"] == "The example needs a GPU."
    assert released.line("Row index")[1]["proof"]["verdict"] == "failed"


def test_the_right_statement_with_another_message_fails(released):
    released.source.git("tag", "--delete", "v1.0")
    released.publish(
        {path: text.replace("one grid to", "one grid tile to") for path, text in LIBRARY.items()}
    )
    released.add("empty", note())
    released.build()
    assert "the pattern does not match" in released.verdicts()["empty"]["reason"]


def test_running_binds_notes_to_errors_and_warnings(released):
    shrink = "from gridkit.resize import shrink\n\nshrink(None, {})"
    texts = {
        "empty": note(header="# Ours.\nvariants = true"),
        "warns": note(shrink.format(2), shrink.format(1)),
        "stray": note(before="print(1 / 0)"),
    }
    for name, text in texts.items():
        (released.notes / f"{name}.md").write_text(text)
    options = ("--distribution", "gridkit", "--python", sys.executable)
    assert released.run("note", *released.notes.iterdir(), *options) == 1
    assert "stray.md: left as it is, since no record has what `before` raised: ZeroDiv" in released.stdout
    assert "# Ours." in (released.notes / "empty.md").read_text()
    bound = {each.path.stem: [a.id for a in each.header.errors] for each in read_folder(released.notes)}
    empty, warns = (released.line(words)[0]["id"] for words in (EMPTY_STACK, "Shrinking"))
    assert bound == {"empty": [empty], "stray": [], "warns": [warns]}

    released.build()
    assert "stray.md: not applied" in released.stderr
    assert [each["verdict"] for each in released.verdicts().values()] == ["passed", "passed"]
    assert (released.verify(), released.verify("--strict")) == (0, 1)


def test_an_example_proves_only_the_record_that_it_raises(released):
    path = released.add("both", note())
    ids = [released.line(words)[0]["id"] for words in (EMPTY_STACK, "widths")]
    assert released.run("note", path, "--record", ids[0], "--record", ids[1]) == 0
    released.build()
    assert released.verify() == 0
    assert [released.line(w)[1]["proof"]["verdict"] for w in (EMPTY_STACK, "widths")] == ["passed", "not-run"]


def test_a_commit_with_no_release_is_not_run(project):
    project.publish(tag=None)
    project.add("empty", note())
    project.build()
    assert project.verify() == 0
    assert project.stdout == "Notes: 0 passed, 0 failed, 1 not run\n"
    assert "not a release" in project.line(EMPTY_STACK)[1]["proof"]["reason"]


def test_a_note_that_fails_a_check_or_is_unfinished_is_reported(project):
    project.publish()
    derived = project.line(EMPTY_STACK)[0]["documentation"]
    project.add("invented", note(fix="Call `gridkit.pile_up(grids)` instead."))
    assert project.run("note", project.notes / "new.md", "--record", project.line("widths")[0]["id"]) == 0
    project.build()
    invented, new = project.dataset.manifest["noteProblems"]
    assert invented.startswith("invented.md: not applied") and "gridkit.pile_up" in invented
    assert new.startswith("new.md: not applied")
    assert project.line(EMPTY_STACK)[0]["documentation"] == derived


def test_what_cannot_be_run_safely_or_at_all_gets_a_clear_message(project, tmp_path):
    project.publish()
    project.add("empty", note())
    project.build()
    write_wheel(tmp_path / "index", "1.0", LIBRARY, python=">=3.99")

    assert project.run("verify") == 2
    assert "may not be acme/gridkit's" in project.stderr
    assert project.run("verify", "--distribution", "gridkit") == 2
    assert "needs Python >=3.99" in project.stderr and "--python" in project.stderr
    assert project.verify("--python", tmp_path / "absent") == 2
    assert "is not a Python interpreter" in project.stderr


def test_code_that_was_put_into_a_dataset_is_never_run(released, tmp_path):
    released.add("empty", note())
    released.build()
    evidence = released.dataset.folder / "evidence.jsonl"
    planted = f"open({str(tmp_path / 'touched')!r}, 'w')"
    evidence.write_text(evidence.read_text().replace("gridkit.stack([])", planted))
    assert released.verify() == 0
    assert not (tmp_path / "touched").exists()
    assert released.line(EMPTY_STACK)[1]["proof"]["before"] == BEFORE
