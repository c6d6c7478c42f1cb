"""Each case binds a note on one version, and matches it on another with no history between them."""

import dataclasses

import pytest

from raisebook.diff.anchor import anchor_for
from raisebook.diff.errors import error_of
from raisebook.document.notes.match import match_notes
from raisebook.document.notes.write import set_errors
from raisebook.errors import RaisebookError
from raisebook.profiles import profile_for
from tests.document.model.inputs import findings_of
from tests.notes.samples import note
from tests.support import REPO

WIDTHS = "Cannot stack grids whose widths differ between layers"
PLAIN = profile_for(REPO)


def function(message=WIDTHS, condition="top.width != bottom.width", name="stack"):
    return f"def {name}(top, bottom):\n    if {condition}:\n        raise ValueError({message!r})\n"


def errors_of(files):
    return findings_of({"gridkit/__init__.py": ""} | {f"gridkit/{n}.py": t for n, t in files.items()}).errors


def bind(path, finding, header=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(note(header=header))
    set_errors(path, [anchor_for(error_of(finding))], "1.0")


# What the first release of raisebook wrote for `function()` in gridkit/a.py.
KEY_WORDS = """
[[errors]]
id = "46f5a850e8934567"
file = "gridkit/a.py"
function = "stack"
message = "b199a469e61546d6"
words = "between cannot differ grids layers widths"
conditions = ["daddd8a4cbdf48c6"]
"""


@pytest.fixture(params=["sketch", "key words"])
def bound(request, tmp_path):
    """A folder with a note on `function()`, by either kind of anchor."""
    if request.param == "sketch":
        bind(tmp_path / "widths.md", errors_of({"a": function()})[0])
    else:
        (tmp_path / "widths.md").write_text(note(header=KEY_WORDS))
    return tmp_path


def followed(folder, old, new, header=""):
    bind(folder / "widths.md", errors_of(old)[0], header)
    return applied_in(folder, new)


def applied_in(folder, new):
    errors = errors_of(new)
    matched = match_notes(errors, PLAIN, [folder])
    return [(f.path, f.message) for f in errors if f.id in matched.by_id], matched.problems


NEIGHBOUR = "    if not top.cells:\n        raise ValueError('Cannot stack grids whose cells are empty')\n"
REWORDED = "Cannot stack grids: their widths differ"


@pytest.mark.parametrize(
    ("new", "file", "message"),
    [
        ({"a": "\n\n" + function(condition="(top.width!=bottom.width)")}, "a", WIDTHS),
        ({"b": function()}, "b", WIDTHS),
        ({"b": function(name="pile")}, "b", WIDTHS),
        ({"a": function(REWORDED) + NEIGHBOUR}, "a", REWORDED),
        ({"a": function("Mismatched columns")}, "a", "Mismatched columns"),
        ({"a": function("Mismatched") + NEIGHBOUR.replace("cells are", "layers are")}, "a", "Mismatched"),
        ({"a": function(REWORDED, name="pile")}, "a", REWORDED),
        ({"b": function(REWORDED)}, "b", REWORDED),
        ({"a": function(REWORDED), "b": function(name="pile")}, "a", REWORDED),
        ({"b": function(), "c": function(name="pile")}, "b", WIDTHS),
        ({"a": function() + function(condition="top is None", name="pile")}, "a", WIDTHS),
    ],
)
def test_a_note_follows_its_error(bound, new, file, message):
    assert applied_in(bound, new) == ([(f"gridkit/{file}.py", message)], [])


@pytest.mark.parametrize(
    ("new", "report"),
    [
        ({"a": function("Nothing can change while locked", "LOCK.held")}, "is gone"),
        ({"a": "", "b": function("Paths must not cross", name="route")}, "is gone"),
        ({"b": function(), "c": function()}, "several errors"),
    ],
)
def test_a_stale_note_is_reported_and_not_applied(bound, new, report):
    applied, (problem,) = applied_in(bound, new)
    assert applied == []
    assert problem.startswith("widths.md: not applied") and report in problem


@pytest.mark.parametrize(("file", "message"), [("a", WIDTHS), ("b", WIDTHS), ("a", REWORDED)])
def test_a_note_knows_when_its_errors_condition_has_changed(bound, file, message):
    (error,) = errors_of({file: function(message, "top.width > bottom.width")})
    assert match_notes([error], PLAIN, [bound]).changed == {error.id}


def test_a_short_message_elsewhere_is_another_error(tmp_path):
    old, new = {"a": function("Bad size")}, {"b": function("Bad size", "not steps", name="route")}
    applied, (problem,) = followed(tmp_path, old, new)
    assert applied == [] and "is gone" in problem


VARIANTS = """
def stack(top, bottom):
    if top.width != bottom.width:
        hint = " Pad the top one." if top.width < bottom.width else " Crop the top one."
        raise ValueError("The widths of the grids differ." + hint)
"""


@pytest.mark.parametrize(("header", "count"), [("variants = true", 2), ("", 1)])
def test_a_note_serves_its_statements_other_wordings_only_if_it_says_so(tmp_path, header, count):
    files = {"a": VARIANTS + NEIGHBOUR}
    assert len(followed(tmp_path, files, files, header)[0]) == count


def test_a_note_of_its_own_outranks_a_variant(tmp_path):
    first, second = errors = errors_of({"a": VARIANTS})
    bind(tmp_path / "all.md", first, "variants = true")
    bind(tmp_path / "one.md", second)
    matched = match_notes(errors, PLAIN, [tmp_path])
    assert [matched.by_id[f.id].path.stem for f in errors] == ["all", "one"]
    assert matched.problems == []


def test_a_note_of_its_own_outranks_a_variant_when_only_its_condition_has_changed(tmp_path):
    files = {"a": VARIANTS.replace("!=", "is not")}
    bind(tmp_path / "one.md", errors_of({"a": VARIANTS})[1])
    first, second = errors = errors_of(files)
    bind(tmp_path / "all.md", first, "variants = true")
    matched = match_notes(errors, PLAIN, [tmp_path])
    assert (matched.by_id[second.id].path.stem, matched.changed) == ("one", {second.id})


def test_a_users_folder_outranks_the_profiles(tmp_path):
    (error,) = errors_of({"a": function()})
    bind(tmp_path / "ours" / "a.md", error)
    bind(tmp_path / "theirs" / "b.md", error)
    profile = dataclasses.replace(PLAIN, notes=tmp_path / "ours")
    assert match_notes([error], profile).by_id[error.id].path.name == "a.md"
    assert match_notes([error], profile, [tmp_path / "theirs"]).by_id[error.id].path.name == "b.md"


def test_two_notes_in_a_folder_cannot_name_one_record(tmp_path):
    (error,) = errors_of({"a": function()})
    bind(tmp_path / "a.md", error)
    bind(tmp_path / "b.md", error)
    with pytest.raises(RaisebookError, match=r"a\.md and .*b\.md both document"):
        match_notes([error], PLAIN, [tmp_path])
