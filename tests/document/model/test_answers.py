"""What becomes of an answer: checks, one repair, and reuse."""

import re

import pytest

from raisebook.document.checks import wording
from raisebook.document.model import answer_cache, writing
from tests.document.model.inputs import entry_for, findings_of, unwritten
from tests.document.model.server import completion, well
from tests.support import LIBRARY

GRID = LIBRARY["gridkit/_grid.py"]
RECORDS = len(findings_of(LIBRARY).errors)
INVENTED = "import gridkit\ngridkit.pile([])"


def changed(old, new):
    assert old in GRID
    return LIBRARY | {"gridkit/_grid.py": GRID.replace(old, new)}


def inventing(call):
    answers = call.answers()
    for answer in answers:
        if "Need at least" in call.headings[answer["id"]]:
            answer["exampleFix"] = INVENTED
    return completion(answers)


def test_a_model_writes_prose_and_nothing_else(write, server):
    server.respond = lambda call: completion(call.answers(errorMessage="Other", lineNumber=1))
    source_derived = entry_for(write(model=None), "Need at least")
    documented = write()
    entry = entry_for(documented, "Need at least")
    assert "ValueError Need at least one grid" in entry.prose["documentation"]
    assert list(entry.prose) == list(source_derived.prose)
    assert entry.authorship == {"provenance": "model", "author": "tiny", "rejected": []}
    assert (documented.incomplete, documented.settled) == (0, True)
    assert documented.spent == sum(call.tokens for call in server.calls)


def test_a_faulty_answer_goes_back_with_its_faults(write, server):
    server.respond = lambda call: well(call) if "faults:" in call.evidence else inventing(call)
    entry = entry_for(write(), "Need at least")
    repair = server.calls[-1]
    assert list(repair.headings.values()) == ["ValueError: Need at least one grid to stack"]
    assert "faults: exampleFix: `gridkit.pile` does not exist" in repair.evidence
    assert entry.prose["exampleFix"].startswith("# Before")
    assert entry.authorship["rejected"] == []


def test_a_field_that_fails_every_round_keeps_its_source_derived_value(write, server):
    derived = entry_for(write(model=None), "Need at least").prose
    server.respond = inventing
    documented = write()
    entry = entry_for(documented, "Need at least")
    assert len(server.asked()) == RECORDS + 3
    assert entry.prose["exampleFix"] == derived["exampleFix"]
    assert entry.prose["documentation"] != derived["documentation"]
    assert [(each["field"], each["check"]) for each in entry.authorship["rejected"]] == [
        ("exampleFix", "name")
    ]
    assert documented.usage["rejected"] == {"name": 1}
    assert (write().usage, server.calls) == (documented.usage, [])


def test_a_repair_that_spoils_a_field_loses_nothing(write, server):
    spoiled = {"commonSituations": "Cut off in the"}
    server.respond = lambda call: (
        completion(call.answers(**spoiled)) if "faults:" in call.evidence else inventing(call)
    )
    entry = entry_for(write(), "Need at least")
    assert entry.prose["commonSituations"].startswith("An earlier step")
    assert entry.authorship["rejected"] == []


def test_a_new_check_judges_stored_replies_without_a_request(write, server, monkeypatch):
    write()
    monkeypatch.setattr(wording, "_FILLER", re.compile("earlier step"))
    assert write().usage["rejected"] == {"filler": RECORDS}
    assert server.calls == []


def test_a_run_with_no_model_keeps_what_was_paid_for(write, server):
    paid = write()
    free = write(changed("index, int)", "index, (int, bool))"), model=None)
    assert unwritten(free) == ["Row index must be an int, not {type(index).__name__}"]
    assert entry_for(free, "Need at least").written_at == entry_for(paid, "Need at least").written_at
    assert (server.calls, free.incomplete) == ([], 0)


SAME_FACTS = {
    "nothing": LIBRARY,
    "lines": changed("MAX_CELLS = ", "\n\n# A comment.\nMAX_CELLS  = "),
    "layout": changed("if rows <= 0 or columns <= 0:", "if (\n  (rows<=0)  # Why.\n  or columns <= 0\n):"),
    "function": changed("def row(", "def line("),
    "file": {
        path.replace("_grid.", "_cells."): text.replace("._grid", "._cells") for path, text in LIBRARY.items()
    },
}


@pytest.mark.parametrize("files", SAME_FACTS.values(), ids=SAME_FACTS)
def test_an_error_that_only_moved_costs_nothing(write, server, files):
    write()
    assert (unwritten(write(files)), server.calls) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "asked"),
    [
        ("rows <= 0", "rows < 0", "positive size"),
        ("1_000_000", "2_000_000", "holds at most"),
        ('ValueError("Need', 'TypeError("Need', "Need at least"),
        ("at least one grid", "one or more grids", "one or more"),
    ],
)
def test_an_error_whose_facts_changed_is_asked_again(write, server, old, new, asked):
    write()
    write(changed(old, new))
    assert [asked in heading for heading in server.asked()] == [True]


def test_a_twin_in_another_file_gets_its_own_answer(write, server):
    write()
    write(LIBRARY | {"gridkit/more.py": LIBRARY["gridkit/files.py"]})
    assert len(server.asked()) == 1
    assert "gridkit/more.py" in server.calls[0].evidence


def test_each_model_and_prompt_version_has_its_own_answers(write, server, monkeypatch):
    write()
    assert write(model="large").usage["models"] == {"large": RECORDS}
    assert (write().usage["models"], server.calls) == ({"tiny": RECORDS}, [])
    assert write(model=None).usage["models"] == {"large": RECORDS}
    for module in (writing, answer_cache):
        monkeypatch.setattr(module, "PROMPT_VERSION", "next")
    write()
    assert len(server.asked()) == RECORDS


def test_a_useless_newer_answer_does_not_hide_an_older_one(write, server):
    write()
    nothing = dict.fromkeys(("documentation", "triggerScenarios", "commonSituations"), "Unknown.")
    server.respond = lambda call: completion(call.answers(**nothing))
    assert write(model="worse").usage["models"] == {"tiny": RECORDS}
