"""Write, check, run and repair, with a loopback model and the real sandbox."""

import shutil

import pytest

from tests.examples.model import RIGHT, WRONG, giving
from tests.notes.samples import EMPTY_STACK, needs_bubblewrap, note, write_wheel
from tests.support.released import RELEASED

pytestmark = needs_bubblewrap
KNOWN = ("--distribution", "gridkit")


def repairs(server):
    return [call.evidence for call in server.calls if "faults:" in call.evidence]


def test_a_wrong_example_goes_back_with_what_happened_and_is_then_proven(released, server):
    corrected = "Calling `gridkit.stack` with no grid at all."
    server.respond = giving(WRONG, RIGHT, triggerScenarios=corrected)
    released.build(*KNOWN, model="tiny")
    (repair,) = repairs(server)
    assert "`before` raised somewhere else, at gridkit/_grid.py:11" in repair
    assert "example.py:3 in <module>: gridkit.stack([gridkit.Grid(0, 2)])" in repair
    assert "GridError: A grid needs a positive size, got 0 by 2" in repair
    record, evidence = released.line(EMPTY_STACK)
    assert (record["exampleFix"], record["triggerScenarios"], evidence["rejected"]) == (RIGHT, corrected, [])
    proof = evidence["proof"]
    assert (proof["verdict"], proof["version"], proof["lowered"]) == ("passed", "1.0", False)
    assert proof["message"] == "ValueError: Need at least one grid to stack"

    server.calls.clear()
    released.build(*KNOWN, model="tiny")
    assert server.calls == []


def test_an_example_that_never_passes_is_published_on_no_version(released, server):
    server.respond = giving(WRONG)
    released.build(*KNOWN, model="tiny")
    assert len(repairs(server)) == 3
    for _ in ("the release", "a later commit, where nothing can run"):
        record, evidence = released.line(EMPTY_STACK)
        assert (record["exampleFix"], evidence["proof"], evidence["provenance"]) == (None, None, "model")
        assert [(each["field"], each["check"]) for each in evidence["rejected"]] == [("exampleFix", "run")]
        released.publish(RELEASED | {"README": "More."}, tag=None)


def test_a_models_code_cannot_touch_the_users_files(released, server, tmp_path):
    touch = f"try:\n    open({str(tmp_path / 'touched')!r}, 'w')\nexcept OSError:\n    pass\n"
    server.respond = giving(RIGHT.replace("import gridkit\n", "import gridkit\n" + touch))
    released.build(*KNOWN, model="tiny")
    assert released.verify("--again") == 0
    assert released.line(EMPTY_STACK)[1]["proof"]["verdict"] == "passed"
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(("quiet", "is_proven"), [(False, True), (True, False)])
def test_an_error_that_is_raised_again_counts_if_its_text_is_seen(released, server, quiet, is_proven):
    program = "from gridkit import layout\nlayout.checked({}, quiet=" + f"{quiet})"
    server.respond = giving(
        f"# Before\n{program.format(0)}\n# After\n{program.format(1)}", error="positive size"
    )
    released.build(*KNOWN, model="tiny")
    record, evidence = released.line("positive size")
    assert (record["exampleFix"] is not None) == is_proven
    if is_proven:
        assert evidence["proof"]["message"] == "GridError: A grid needs a positive size, got 0 by 1"
        assert [api["name"] for api in evidence["publicApis"][:2]] == [
            "gridkit.layout.checked",
            "gridkit.Grid",
        ]


def test_an_example_of_a_longer_wording_does_not_prove_the_shorter(released, server):
    program = "from gridkit import layout\nlayout.{}"
    fix = f"# Before\n{program.format('trim(1, True)')}\n# After\n{program.format('pad(1)')}"
    server.respond = giving(fix, error="Cannot trim")
    released.build(*KNOWN, model="tiny")
    proven = [each["errorMessage"] for each in released.dataset.records() if each["exampleFix"]]
    assert proven == ["Cannot trim to {width}. Turn strict mode off"]


def test_a_logged_warning_can_be_proven(released, server):
    program = "from gridkit import layout\nlayout.pad({})"
    server.respond = giving(f"# Before\n{program.format(10)}\n# After\n{program.format(9)}", error="Padding")
    released.build(*KNOWN, model="tiny")
    assert released.line("Padding")[1]["proof"]["message"] == "WARNING: Padding by 10 cells is slow"


def test_a_prompt_has_the_earlier_checks_and_a_neighbours_working_program(released):
    released.add("empty", note())
    released.build()
    assert released.verify() == 0
    assert released.run("prompt", released.line("widths")[0]["id"]) == 0
    assert "earlier: not grids" in released.stdout
    assert (
        "from a nearby error\n```\nimport gridkit\n\ngridkit.stack([gridkit.Grid(1, 2)])" in released.stdout
    )


def test_without_a_sandbox_the_summary_says_so_and_verify_runs_them_later(released, server, tmp_path):
    server.respond = giving(WRONG)
    (tmp_path / "bin").mkdir()
    for program in ("env", "git"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(tmp_path / "bin"))
        released.build(*KNOWN, model="tiny")
        assert "published unproven" in released.stderr and "`bwrap` is not on PATH" in released.stderr
        assert released.line(EMPTY_STACK)[1]["proof"]["verdict"] == "not-run"
        assert (released.verify(), released.verify("--model-fixes")) == (0, 2)
    assert released.verify() == 1
    assert "fix withdrawn" in released.stdout
    assert (released.line(EMPTY_STACK)[0]["exampleFix"], released.verify()) == (None, 0)


@pytest.mark.parametrize("writer", ["model", "note"])
@pytest.mark.parametrize(("condition", "still_passes"), [("len(grids) < 1", True), ("len(grids) < 2", False)])
def test_text_outlives_a_changed_condition(released, server, tmp_path, writer, condition, still_passes):
    server.respond = giving(RIGHT)
    if writer == "note":
        released.add("empty", note())
    released.build(*KNOWN, model="tiny" if writer == "model" else "none")
    written = released.line(EMPTY_STACK)[0]["documentation"]
    changed = {path: text.replace("not grids", condition) for path, text in RELEASED.items()}
    write_wheel(tmp_path / "index", "2.0", changed)
    released.publish(changed, "v2.0")
    record, evidence = released.line(EMPTY_STACK)
    assert (evidence["writtenFor"], evidence["proof"]["verdict"]) == ("1.0", "not-run")
    assert record["documentation"].startswith("Written for gridkit 1.0")
    assert record["documentation"].endswith(written)

    assert released.verify() == (0 if still_passes else 1)
    record, evidence = released.line(EMPTY_STACK)
    assert (record["documentation"] == written, not evidence.get("writtenFor")) == (
        still_passes,
        still_passes,
    )
    assert bool(released.dataset.manifest["noteProblems"]) == (writer == "note" and not still_passes)


def test_update_proves_what_it_publishes(released):
    released.add("empty", note())
    assert released.run("update", "--source", released.source.path, "--tags", *KNOWN) == 0, released.stderr
    assert released.line(EMPTY_STACK)[1]["proof"]["verdict"] == "passed"
