import msgspec
import pytest
from hypothesis import given

from raisebook.diff.anchor import Anchor, anchor_for, follow
from raisebook.diff.pairing import pair
from tests.diff.test_changes import CASES, OTHER, check
from tests.diff.test_properties import LIBRARIES


def stored(errors):
    return msgspec.json.decode(msgspec.json.encode(list(map(anchor_for, errors))), type=list[Anchor])


# That one template can print another shows only in their text.
FOLLOWED = {name: case for name, case in CASES.items() if name != "like checks folded into a helper"}


@pytest.mark.parametrize(("old", "new"), [case[:2] for case in FOLLOWED.values()], ids=FOLLOWED)
def test_anchors_lead_where_diff_does(errors_in, old, new):
    before, after = errors_in(old), errors_in(new)
    pairs = pair(before, after)
    for error, matches in zip(before, follow(stored(before), after), strict=True):
        partners = [found.new.id for found in pairs if found.old is error]
        assert [match.error.id for match in matches][:1] == partners[:1]


@pytest.mark.parametrize(
    ("new", "same"),
    [
        ({"b": check("(size<0)")}, True),
        (check() + check("size is None", name="g"), True),
        (check(message='"The size cannot be negative"'), True),
        (check(cls="TypeError"), True),
        (check("size <= 0"), False),
    ],
)
def test_a_match_says_whether_the_conditions_are_unchanged(errors_in, new, same):
    ((match,),) = follow(stored(errors_in(check())), errors_in(new))
    assert match.same_conditions == same


def test_an_error_with_its_own_anchor_is_no_successor(errors_in):
    twin = check(message='"The size must not be negative here"', name="resize")
    gone, kept = follow(stored(errors_in(check() + twin)), errors_in(twin))
    assert (len(gone), len(kept)) == (0, 1)


def test_an_error_that_took_over_a_statement_is_its_successor(errors_in):
    message = '"The size cannot be negative"'
    twin = check("size < -1", message, name="resize")
    new = errors_in(check(message=message) + twin)
    followed = follow(stored(errors_in(check() + twin)), new)
    assert [[match.error for match in matches] for matches in followed] == [new, new]


def test_an_anchor_keeps_its_value_and_holds_no_text(errors_in):
    """Packs and notes in users' repositories hold these hashes."""
    (anchor,) = stored(errors_in(check()))
    assert msgspec.to_builtins(anchor) == {
        "id": "23a07e8468cd7888",
        "file": "gridkit/a.py",
        "function": "f",
        "message": "626839f0",
        "conditions": ("7d3a6f50",),
        "sketch": "NT.M3QrPv11n4MT.QrkmH8.Jkby",
    }


def test_a_long_message_does_not_make_a_long_anchor(errors_in):
    words = " ".join(f"w{number}" for number in range(500))
    (anchor,) = stored(errors_in(check(words.replace(" ", " or "), repr(words))))
    assert len(msgspec.json.encode(anchor)) < 250


def test_a_damaged_sketch_is_refused(errors_in):
    fields = msgspec.to_builtins(stored(errors_in(OTHER))[0])
    with pytest.raises(msgspec.ValidationError, match="sketch"):
        msgspec.convert(fields | {"sketch": "ab.cd"}, Anchor)


@given(LIBRARIES, LIBRARIES)
def test_an_id_that_is_still_there_leads_to_itself_alone(errors_in, one, other):
    anchors, errors = stored(errors_in(one)), errors_in(other)
    by_id = {error.id: error for error in errors}
    for anchor, matches in zip(anchors, follow(anchors, errors), strict=True):
        found = [match.error for match in matches]
        assert all(error in errors for error in found)
        assert anchor.id not in by_id or found == [by_id[anchor.id]]
