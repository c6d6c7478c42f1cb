from pydantic import TypeAdapter

from raisebook.dataset.history import History
from raisebook.diff.lineage import follow, step_between


def check(message, name="f", cls="ValueError", guard="size < 0"):
    return f"def {name}(size):\n    if {guard}:\n        raise {cls}({message!r})\n"


def told(errors_in, *versions):
    """Each error's span, and its other wordings with theirs. The versions are named 1, 2, ..."""
    sides = [[], *map(errors_in, versions)]
    lines = follow([str(n) for n in range(1, len(sides))], list(map(step_between, sides, sides[1:])))
    TypeAdapter(list[History]).validate_python(lines)
    messages = {error.id: error.message for error in sides[-1]}
    return {
        messages.get(line["id"], "removed"): (
            line["firstSeen"] + line["lastSeen"],
            [(old["errorMessage"], old["firstSeen"] + old["lastSeen"]) for old in line["wordings"]],
        )
        for line in lines
    }


def test_wordings_are_followed_through_a_move(errors_in):
    history = told(
        errors_in, check("Too small"), check("Too small"), check("Negative"), {"b": check("Negative")}
    )
    assert history == {"Negative": ("14", [("Too small", "12"), ("Negative", "33")])}


def test_a_removed_error_keeps_all_its_wordings(errors_in):
    history = told(errors_in, "", check("Too small"), check("Negative"), "", "")
    assert history == {"removed": ("23", [("Too small", "22"), ("Negative", "33")])}


def test_an_error_that_comes_back_is_the_same_error(errors_in):
    assert told(errors_in, check("Negative"), "", check("Negative")) == {
        "Negative": ("13", [("Negative", "11")])
    }


def test_a_change_of_class_is_a_wording(errors_in):
    history = told(errors_in, check("Negative"), check("Negative", cls="TypeError"))
    assert history == {"Negative": ("12", [("Negative", "11")])}


def test_merged_and_split_messages_share_their_past(errors_in):
    apart = check("Bad width") + check("Bad height", "g", guard="not size")
    together = check("Bad extent") + check("Bad extent", "g", guard="not size")
    span, wordings = told(errors_in, apart, together)["Bad extent"]
    assert (span, sorted(wordings)) == ("12", [("Bad height", "11"), ("Bad width", "11")])
    assert told(errors_in, together, apart) == dict.fromkeys(
        ["Bad width", "Bad height"], ("12", [("Bad extent", "11")])
    )
