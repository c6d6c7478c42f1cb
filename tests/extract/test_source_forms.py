import pytest

from raisebook.evidence.messages.wording import MAX_LENGTH, MAX_WORDINGS
from tests.extract.catalogue import function, gathered, messages, only

CLEAN = '# a comment\ndef f(a):\n    if a:\n        raise ValueError("""café\nau lait""")\n'
FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "coding line": CLEAN.replace("a comment", "coding: latin-1").encode("latin-1"),
    "tabs": CLEAN.replace("    ", "\t").encode(),
    "form feed": CLEAN.replace("# a comment", "\f").encode(),
    "no last newline": CLEAN.rstrip().encode(),
}


@pytest.mark.parametrize("data", FORMS.values(), ids=FORMS)
def test_however_it_was_saved(data):
    error = only({"lib/core.py": data})
    assert (error.message, error.line, error.source_end) == ("café\nau lait", 4, 5)
    assert error.evidence["sites"][0]["guards"] == ["a"]


@pytest.mark.parametrize(
    "line",
    [
        "x = a[*(b or c)]",
        "lazy import os",
        "class G[T = int]: pass",
        "x = f'{a:=^10}'",
        'x = f"{a["k"]}"',
        "type A = int",
    ],
)
def test_newer_syntax_is_no_problem(line):
    found = gathered(function(f'{line}\nif a:\n    raise ValueError("after")'))
    assert ([error.message for error in found.errors], found.problems) == (["after"], [])


@pytest.mark.parametrize("broken", ["x = (1, 2", "x = = 1", "if a", 'x = "open', "def g(:", "x = [a for in]"])
def test_a_syntax_error_loses_only_its_line(broken):
    source = f'def f(a):\n    {broken}\n    if a:\n        raise ValueError("one")\n'
    source += 'def h():\n    raise TypeError("two")\n'
    found = gathered(source)
    assert [(error.message, error.line) for error in found.errors] == [("one", 4), ("two", 6)]
    assert found.errors[1].evidence["sites"][0]["function"] == "h"
    assert [problem.line for problem in found.problems] == [2]


def test_a_raise_on_a_broken_line_is_accounted_for():
    found = gathered('def f():\n    raise ValueError("open\ndef g():\n    raise TypeError("two")\n')
    assert [error.message for error in found.errors] == ["two"]
    assert [row["lineNumber"] for row in found.skipped] == [2]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b'raise ValueError("\xff")\n', "cannot be decoded"),
        (
            b"".join(b" " * n + b"if a:\n" for n in range(600)) + b" " * 600 + b'raise ValueError("x")\n',
            "indentation",
        ),
    ],
)
def test_an_unreadable_file_is_reported(data, reason):
    found = gathered({"lib/core.py": data})
    assert reason in found.problems[0].reason
    assert reason in found.skipped[0]["reason"]


def test_many_branches_that_reuse_one_variable():
    branches = "".join(
        f'if a == {n}:\n  m = "case"\n  m += " {n}"\n  raise ValueError(m)\n' for n in range(200)
    )
    assert len(messages(function(branches))) == 200


def test_many_optional_pieces_become_placeholders():
    pieces = "".join(f'if a[{n}]:\n    m += "piece {n}"\n' for n in range(40))
    [message] = messages(function(f'm = "These went wrong: "\n{pieces}raise ValueError(m)'))
    assert message == "These went wrong: " + "{m}" * 40


@pytest.mark.parametrize(
    "source",
    [
        function('m = "grow "\n' + "m = m + m\n" * 80 + "raise ValueError(m)"),
        'M0 = "grow "\n' + "".join(f"M{n + 1} = M{n} + M{n}\n" for n in range(80)) + "raise ValueError(M80)",
        function("raise ValueError(" + " + ".join(['("a" if a else "b")'] * 3000) + ")"),
        "def g(n):\n    return g(n) + 'x' + g(n)\nraise ValueError(g(1))",
        "A = B\nB = A\nclass C(C): pass\nraise C(A)",
        'M0 = "a b"\n'
        + "".join(f"M{n + 1} = M{n}\n" for n in range(600))
        + "def f(): raise ValueError(M600)",
        "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1500)) + "raise C1500('x')",
    ],
    ids=["doubling", "doubling constants", "long sum", "recursion", "cycles", "aliases", "bases"],
)
def test_explosive_messages_are_bounded(source):
    found = messages(source)
    assert 1 <= len(found) <= MAX_WORDINGS
    assert max(map(len, found)) < 4 * MAX_LENGTH
