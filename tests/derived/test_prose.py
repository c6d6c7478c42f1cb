import pytest

from raisebook.document.derived import derive
from raisebook.document.derived.conditions import all_of, any_broken
from raisebook.document.derived.docstrings import as_markdown
from raisebook.evidence.reach.arguments import ArgumentTracer
from tests.extract.catalogue import function, gathered, only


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
            "`x` is not `None` for each `x` in `xs`",
        ),
        (["len(xs) <= 1"], "`len(xs)` is at most `1`", "`len(xs)` is greater than `1`"),
        (["match a: not case 1"], "`a` does not match `1`", "`a` matches `1`"),
        (["try: t[k]", "except KeyError as e"], "`t[k]` raises `KeyError`", None),
    ],
)
def test_conditions_in_words(guards, holds, remedy):
    assert (all_of(guards), any_broken(guards)) == (holds, remedy)


def prose(source):
    findings = gathered(source)
    [error] = findings.errors
    return derive(error, ArgumentTracer(findings.library))


def test_it_names_the_call_the_condition_the_values_and_the_change():
    text = prose(function('if a.ndim != 2:\n    raise ValueError(f"Got {a.shape}. Try reshaping.")'))
    assert text["documentation"].startswith("`lib.core.f` raises `ValueError` when `a.ndim` is not `2`.")
    assert "`{a.shape}` is the shape of the `a` argument of `f`" in text["documentation"]
    assert text["solutions"] == ["Try reshaping.", "In `lib.core.f`, change `a` so that `a.ndim` is `2`."]
    assert (text["handlingStrategy"], text["exampleFix"], text["preventionTips"]) == ("validation", None, [])


CHECK = "def _check(n):\n    if n < 0:\n        raise ValueError('odd')\n"
SIZE_FIX = "In `lib.core.run`, change `size` so that it is not less than `0`."


@pytest.mark.parametrize(
    "caller",
    [
        "def run(size): _check(size)",
        "def run(size): _check(n=size)",
        "class _Base:\n    def __init__(self, *args, **kwargs): ...\n"
        "class run(_Base):\n    size: int\n    def __call__(self): _check(self.size)",
        "def run(size):\n    size = asarray(size)\n    _check(size)\n    size += 1",
        "def _step(a, b): _check(b)\ndef run(size, other): _step(other, size)",
        "def run(size):\n    def later(): _check(size)\n    return later",
        "class run:\n    def __init__(self, size): _check(size)",
        "class run:\n    size: int\n    def __post_init__(self): _check(self.size)",
    ],
)
def test_a_fix_names_the_argument_that_flows_to_the_condition(caller):
    text = prose(CHECK + caller)
    assert text["solutions"] == [SIZE_FIX]
    assert "misuse" in text["documentation"]


@pytest.mark.parametrize(
    "caller",
    [
        "",
        "def run(n): _check(-1)",
        "def run(n): _check(n - 5)",
        "def run(n):\n    n = n - 5\n    _check(n)",
        "def run(ns):\n    for n in ns: _check(n)",
        "def run(a, b):\n    _check(a)\n    _check(b)",
        "class run:\n    def __getattr__(self, n): _check(n)",
        "def run(n, ns): return [_check(n) for n in ns]",
        "def run(n):\n    if n := 4: _check(n)",
        "def run(n):\n    with open(n) as n: _check(n)",
        "def run(rest, n): _check(*rest, n)",
        "def run(n):\n    def later(n): _check(n)\n    return later",
        "class run:\n    size: int\n    def __init__(self): _check(self.size)",
    ],
)
def test_what_the_reader_does_not_control_gives_no_fix_and_no_blame(caller):
    error = only(CHECK + caller)
    text = prose(CHECK + caller)
    assert (text["solutions"], text["handlingStrategy"], error.evidence["nature"]) == ([], None, None)
    assert "misuse" not in text["documentation"]
    assert all(text[field] for field in ("documentation", "triggerScenarios", "commonSituations"))


@pytest.mark.parametrize("guard", ["a > _LIMIT", "a > hidden", "_is_odd(a)"])
def test_a_fix_uses_no_private_name(guard):
    body = f"hidden = b.size\nif {guard}:\n    raise ValueError('odd')"
    assert prose("_LIMIT = 3\ndef _is_odd(x): ...\n" + function(body))["solutions"] == []


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("No fold. Use one of:\n\n  fold(x)\n  crease(x)", "Use one of:\n\n  fold(x)\n  crease(x)"),
        ("No fold. Try `crease`; it is slow. It copies.", "Try `crease`; it is slow. It copies."),
        ("`fold` is deprecated, use `crease`.", "Use `crease`."),
        ("No fold. To fold anyway pass force=True.", "To fold anyway pass force=True."),
        ("No fold. For rings use:\n\n  cut(x)", "For rings use:\n\n  cut(x)"),
        ("No fold.Pass a list. Got {a}.", "Pass a list."),
    ],
)
def test_advice_is_quoted_whole(message, advice):
    assert prose(function(f"raise ValueError(f{message!r})"))["solutions"] == [advice]


@pytest.mark.parametrize(
    ("statement", "nature"),
    [
        ('raise TypeError("a is odd")', "misuse"),
        ('assert b, "b is empty"', "misuse"),
        ('assert b.pop() > _TOP, "too low"', None),
        ("raise NotImplementedError", "limitation"),
        ('raise ValueError("Folding does not work for rings")', "limitation"),
        ('raise TypeError("unsupported operand type for +")', "misuse"),
        ('raise RuntimeError("This should never happen")', "internal"),
        ('raise ValueError("Plots require `ink` to be installed")', "environment"),
    ],
)
def test_whose_doing_it_is(statement, nature):
    source = function(f"if a:\n    {statement}")
    error = only(source)
    assert error.evidence["nature"] == nature
    assert bool(prose(source)["solutions"]) == (nature in ("misuse", "limitation"))


def test_a_guessed_caller_is_marked_in_the_evidence_and_left_out_of_the_text():
    source = CHECK + "".join(f"def api{n}(x): _check(x)\n" for n in range(8))
    error = only(source)
    assert [api["isGuess"] for api in error.evidence["publicApis"]] == [True] * 5
    assert "api" not in str(prose(source))


def test_a_class_docstring_is_quoted_to_its_end():
    source = '''
        class FoldError(Exception):
            """Rings cannot be

            folded. Cut them first::

                ring = cut(ring)

                fold(ring)

            See :func:`~lib.cut`.
            """
        def fold(): raise FoldError("no")
    '''
    assert prose(source)["documentation"].endswith(
        "Rings cannot be\n\nfolded. Cut them first:\n\n"
        "```python\nring = cut(ring)\n\nfold(ring)\n```\n\nSee `lib.cut`."
    )


@pytest.mark.parametrize(
    ("doc", "markdown"),
    [
        ("One\nline:\n- a\n  b\n- c", "One line:\n- a b\n- c"),
        ("So:\n  >>> f(\n  ...   1)\n  2\n\n  Done.", "So:\n\n```python\n>>> f(\n...   1)\n2\n```\n\nDone."),
        (".. code-block:: python\n\n  f(``1``)\nDone.", "```python\nf(``1``)\n```\n\nDone."),
        ("Rings\n  They bend.\n\n1. | Cut\n   | it.", "Rings\n\nThey bend.\n\n1. Cut it."),
        ("```py\nif a:\n  b\n```", "```python\nif a:\n  b\n```"),
    ],
)
def test_docstrings_as_markdown(doc, markdown):
    assert as_markdown(doc) == markdown
