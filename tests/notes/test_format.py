from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from raisebook.document.notes.folder import read_folder
from raisebook.document.notes.read import parse_note
from raisebook.errors import RaisebookError
from raisebook.profiles.jax import PROFILE
from tests.notes.samples import AFTER, BEFORE, note

PATH = Path("stack.md")


def test_sections_become_the_records_fields():
    text = note(header='strategy = "validation"') + "\n## Prevention\n\n- Count first.\n\n  Then stack.\n"
    assert parse_note(PATH, text + "\n## Type guard\n\n    bool(grids)\n").prose == {
        "documentation": "The `grids` to stack are missing or do not fit.\n\nA grid needs a positive size.",
        "triggerScenarios": "Calling `gridkit.stack` with grids that it cannot use.",
        "commonSituations": "A filter that kept no tiles.",
        "solutions": ["Pass a list with a grid in it.", "Skip the call when the list is empty."],
        "exampleFix": f"# Before\n{BEFORE}\n\n# After\n{AFTER}",
        "handlingStrategy": "validation",
        "validationCode": None,
        "typeGuard": "bool(grids)",
        "tryCatchPattern": None,
        "preventionTips": ["Count first.\n\nThen stack."],
    }


def test_a_heading_inside_code_is_code():
    code = "## After\n+++\nprint(1)"
    assert parse_note(PATH, note(before=code)).example["before"] == code


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("no tiles", "no\N{NO-BREAK SPACE}tiles").encode(),
        lambda text: ("\n" + text.strip()).encode(),
        lambda text: text.replace("## Meaning", "# A title\n\n### meaning  ").encode(),
        lambda text: text.replace("```", "~~~").replace("1. ", "*  ").replace("2. ", "*  ").encode(),
    ],
)
def test_other_ways_of_saving_give_the_same_note(tmp_path, saved):
    (tmp_path / PATH).write_bytes(saved(note()))
    (tmp_path / "README.md").write_text("Our notes.")
    (tmp_path / "._stack.md").write_bytes(b"\xff\x00")
    assert [each.prose for each in read_folder(tmp_path)] == [parse_note(PATH, note()).prose]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (note()[4:], "must start with a TOML header"),
        (note(header="needs = GPU"), "line 3"),
        (note(header="varients = true"), "unknown field `varients`"),
        (note(header="format = 2"), "format"),
        (note().replace('author = "model-written"', ""), "author"),
        (note().replace("## Causes", "## Reasons"), "`## Reasons` is not one of the sections"),
        (note().replace("## Causes", "## Trigger"), "two `## Trigger`"),
        (note().partition("## After")[0], "`## After` section is missing"),
        (note().replace("## Meaning", "Stray.\n\n## Meaning"), "under a heading"),
        (note().replace("## Fixes", "## Fixes\n\nTry these."), "must hold a list"),
        (note(fix="This:\n   ```\n   x\n   ```"), "no code block"),
        (note() + "\n```\nmore()\n```\n", "one code block"),
        (note() + "x" * 100_000, "at most 100,000 bytes"),
        (note().encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_a_malformed_note_is_refused_by_name(tmp_path, text, complaint):
    (tmp_path / PATH).write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(RaisebookError, match=rf"stack\.md: .*{complaint}"):
        read_folder(tmp_path)


@given(st.data())
def test_any_edit_gives_a_note_or_a_clear_error(data):
    lines = note().split("\n")
    extras = st.sampled_from([*lines, "#", "##", "- ", "> x", "    x", "[[errors]]"]) | st.text(max_size=5)
    for _ in range(3):
        at = data.draw(st.integers(0, len(lines)))
        lines[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(extras, max_size=2))
    try:
        assert parse_note(PATH, "\n".join(lines)).example["after"].strip()
    except RaisebookError as error:
        assert str(error).startswith("stack.md: ")


def test_jaxs_notes_are_labelled_and_each_has_an_error_of_its_own():
    notes = read_folder(PROFILE.notes)
    ids = [anchor.id for each in notes for anchor in each.header.errors]
    assert len(set(ids)) == len(ids) >= len(notes) >= 100
    assert all(each.header.errors and each.header.author == "model-written" for each in notes)
