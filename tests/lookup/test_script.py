"""The static site's script gives the package's answers."""

import pytest

from raisebook.lookup.browser import search_script
from tests.lookup.sample import BLEND, FROZEN, TAPS, frame, traceback
from tests.lookup.test_forms import FORMS

SAME_FORMS = ["message", "no class", "traceback", "ipython", "colab", "log prefix", "colour", "windows"]
PASTES = [
    *(FORMS[form] for form in SAME_FORMS),
    f"{TAPS[:80]}...",
    f"PermissionError: {FROZEN}",
    traceback(f"RuntimeError: {FROZEN}", frame("pin_view", file="gridkit/core/views.py")),
    traceback("NotImplementedError", frame("blend", "raise NotImplementedError")),
    "ValueError: Cannot crop along edge 'n': margin 9 exceeds the width 4",
    "TypeError: blend requires two layers of equal extent; received (2, 3) and (4, 5)",
    "IndexError: Mirroring supports at most three planes of symmetry, not 4",
    "TypeError: unhashable type: 'list'",
    "ValueError: Cannot crop along edge 'n': margin 9\nexceeds the width 4",
    "Some of the inks came with origin (1, 2), which lies beyond the canvas",
    "module json has no attribute lods",
    "constructor __proto__ toString",
    "",
]


@pytest.fixture(scope="module")
def search(browser, catalogue):
    page = browser.new_page()
    page.add_script_tag(content=search_script(catalogue))
    yield lambda text: page.evaluate("text => raisebookLookup(text, 1)", text)
    page.close()


def without_scores(answer):
    return answer | {"matches": [match | {"score": None} for match in answer["matches"]]}


def test_the_answers_are_the_same(search, catalogue):
    for text in PASTES:
        assert without_scores(search(text)) == without_scores(catalogue.lookup(text, 1)), text


def test_a_value_that_it_cannot_be_sure_of_is_left_out(search):
    (match,) = search(BLEND)["matches"]
    assert (match["matchType"], match["values"]) == ("pattern", [])


def test_an_earlier_wording(search):
    (match,) = search("ValueError: Call compact() first; g has holes")["matches"]
    assert match["wording"]["lastSeen"] == "1.0"
