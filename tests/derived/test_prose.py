import pytest

from raisebook.document.derived import derive
from raisebook.document.derived.conditions import all_of, any_broken
from raisebook.profiles import profile_for
from tests.extract.catalogue import function, only


@pytest.mark.parametrize(
    ("guards", "holds", "remedy"),
    [
        (["n % 8"], "`n` is not a multiple of `8`", "`n` is a multiple of `8`"),
        (["not (0 < n)"], "`0` is not less than `n`", "`0` is less than `n`"),
        (["k != 1", "k != 2"], "`k` is not `1` or `2`", "`k` is `1` or `2`"),
        (
            ["not isinstance(é, int) or é > b"],
            "`é` is not an instance of `int` or `é` is greater than `b`",
            "`é` is an instance of `int` and `é` is not greater than `b`",
        ),
        (
            ["any(x is None for x in xs)"],
            "`x` is `None` for some `x` in `xs`",
            "`x` is not `None` for every `x` in `xs`",
        ),
        (["match a: not case 1"], "`a` does not match `1`", "`a` matches `1`"),
        (["try: t[k]", "except KeyError as e"], "`t[k]` raises `KeyError`", None),
    ],
)
def test_conditions_in_words(guards, holds, remedy):
    assert (all_of(guards), any_broken(guards)) == (holds, remedy)


def prose(source):
    return derive(only(source), profile_for("acme/lib"))


def test_it_names_the_call_the_condition_the_values_and_the_change():
    text = prose(function('if a.ndim != 2:\n    raise ValueError(f"Got {a.shape}. Try reshaping.")'))
    assert text["documentation"].startswith("`lib.core.f` raises `ValueError` when `a.ndim` is not `2`.")
    assert "`{a.shape}` is the shape of the `a` argument of `f`" in text["documentation"]
    assert "`lib.core.f(a, b, c)`" in text["triggerScenarios"]
    assert text["solutions"] == ["Try reshaping.", "Make sure that `a.ndim` is `2`."]
    assert (text["handlingStrategy"], text["exampleFix"], text["preventionTips"]) == ("validation", None, [])


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ('raise TypeError("a is odd")', "misuse"),
        ("raise NotImplementedError", "limitation"),
        ('raise ValueError("Folding does not work for rings")', "limitation"),
        ('raise RuntimeError("This should never happen")', "internal fault"),
        ('raise ImportError("no backend")', "installation"),
    ],
)
def test_it_says_whose_doing_it_is(statement, verdict):
    assert verdict in prose(function(f"if a:\n    {statement}"))["documentation"]


def test_what_is_not_known_is_left_out():
    text = prose('def _f():\n    raise RuntimeError("Stopped")\n')
    assert (text["solutions"], text["handlingStrategy"]) == ([], None)
    assert "This is" not in text["documentation"]
