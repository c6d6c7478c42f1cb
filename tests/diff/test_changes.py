import pytest

from raisebook.diff.compare import compare


def check(
    guard="size < 0", message='"The size must not be negative"', cls="ValueError", name="f", args="size"
):
    return f"def {name}({args}):\n    if {guard}:\n        raise {cls}({message})\n\n"


SIZED = 'f"The size must not be negative, got {size}"'
OTHER = check("mode not in MODES", '"Unknown rounding mode"', name="g", args="mode")
HINTED = """\
def f(size, hint):
    if size < 0:
        message = "The size must not be negative"
        if hint:
            message += ". Did you mean to pass a shape?"
        raise ValueError(message)
"""
TWICE = check() + check(name="resize")

CASES = {
    "shifted": (check(), "\n" * 153 + check(), []),
    "reformatted": (check(), check("(size<0)", "'The size must '\n 'not be negative',"), []),
    "function renamed": (check(), check(name="make"), []),
    "variable renamed": (check(message=SIZED), check("n < 0", SIZED.replace("{size}", "{n}"), args="n"), []),
    "percent to f-string": (
        check(message='"The size must not be negative, got %s" % size'),
        check(message=SIZED),
        [],
    ),
    "loop variable renamed": (
        check("any(x < 0 for x in size)"),
        check("any(n < 0 for n in size)"),
        [],
    ),
    "no message, function renamed": (check(message=""), check(message="", name="make"), []),
    "added": (check(), check() + OTHER, [["added"]]),
    "removed": (check() + OTHER, check(), [["removed"]]),
    "unrelated": (check(), OTHER, [["removed"], ["added"]]),
    "another check in the same function": (
        check(),
        check("not isinstance(size, int)", '"Expected an integer"', "TypeError"),
        [["removed"], ["added"]],
    ),
    "reworded": (check(), check(message='"The size cannot be negative"'), [["reworded"]]),
    "rewritten": (check(), check(message='"Give zero or more cells"'), [["reworded"]]),
    "given a message": (check(message=""), check(), [["reworded"]]),
    "prints another value": (
        check(message='f"Bad size {size.shape}"'),
        check(message='f"Bad size {size.dtype}"'),
        [["reworded"]],
    ),
    "prints its repr": (check(message=SIZED), check(message=SIZED.replace("e}", "e!r}")), [["reworded"]]),
    "renamed under a format": (
        check(message='f"Bad size {a!r:>{w}} of {a[1:]:.2f}"'),
        check(message='f"Bad size {b!r:>{n}} of {b[1:]:.2f}"'),
        [],
    ),
    "values swapped": (
        check(message='f"Expected {a}, got {b}"', args="size, a, b"),
        check(message='f"Expected {b}, got {a}"', args="size, a, b"),
        [["reworded"]],
    ),
    "moved": ({"a": check(), "b": OTHER}, {"a": "", "b": OTHER + check()}, [["moved"]]),
    "moved without a message": ({"a": check(message="")}, {"b": check(message="")}, [["moved"]]),
    "moved and reworded": (
        {"a": check()},
        {"b": check(message='"The size cannot be negative"')},
        [["reworded", "moved"]],
    ),
    "copied": ({"a": check()}, {"a": check(), "b": check()}, [["added"]]),
    "a common message elsewhere": (
        {"a": check(message='"Not implemented"')},
        {"b": check("mode", '"Not implemented"', name="g", args="mode")},
        [["removed"], ["added"]],
    ),
    "class": (check(), check(cls="TypeError"), [["class-changed"]]),
    "class, no message": (check(message=""), check(message="", cls="TypeError"), [["class-changed"]]),
    "condition": (check(), check("size <= 0"), [["condition-changed"]]),
    "operands swapped": (check("a > b", args="a, b"), check("b > a", args="a, b"), [["condition-changed"]]),
    "another parameter": (check("a < 0", args="a, b"), check("b < 0", args="a, b"), [["condition-changed"]]),
    "another type": (check("isinstance(size, int)"), check("isinstance(size, str)"), [["condition-changed"]]),
    "another constant": (check("size > LOW"), check("size > HIGH"), [["condition-changed"]]),
    "another predicate": (check("odd(size)"), check("even(size)"), [["condition-changed"]]),
    "an outer guard": (
        check(),
        check().replace("    if", "  if STRICT:\n    if"),
        [["condition-changed"]],
    ),
    "a second statement": (check(), check() + check("size is None", name="g"), [["condition-changed"]]),
    "one of two statements reworded": (
        TWICE,
        check() + check(message='"The new size must not be negative"', name="resize"),
        [["reworded"]],
    ),
    "one of two statements moved": ({"a": TWICE}, {"a": check(), "b": check(name="resize")}, [["moved"]]),
    "like checks folded into a helper": (
        "".join(check(message=f'"The {n} must not be negative here"', name=n) for n in ("width", "height")),
        check("not value >= 0", 'f"The {what} must not be negative here"', name="need", args="what, value"),
        [["reworded", "condition-changed"]] * 2,
    ),
    "written anew under another guard": (
        check("a.dtype != b.dtype", '"Dtypes of keys and values need to match"'),
        check("not alike(a, b)", '"Keys and values should have one dtype and one shape"'),
        [["reworded", "condition-changed"]],
    ),
    "reworded, and copied to a new function": (
        check(message='"old pad: the size must not be negative"', name="pad"),
        "".join(check(message=f'"{n}: the size must not be negative"', name=n) for n in ("pad", "tile")),
        [["reworded"], ["added"]],
    ),
    "like entries of a table": (
        'if name == "pad":\n    raise AttributeError("gridkit.pad was removed in version 2")',
        'if name == "tile":\n    raise AttributeError("gridkit.tile was removed in version 2")',
        [["removed"], ["added"]],
    ),
    "a conditional hint": (check(), HINTED, [["reworded", "condition-changed"], ["condition-changed"]]),
}


@pytest.mark.parametrize(("old", "new", "kinds"), CASES.values(), ids=CASES)
def test_kinds_of_change(errors_in, old, new, kinds):
    before, after = errors_in(old), errors_in(new)
    assert before
    changes, _ = compare(before, after)
    assert [change["kinds"] for change in changes] == kinds


def test_a_renamed_placeholder_is_accounted_for(errors_in):
    (old,), (new,) = (errors_in(source) for source in CASES["variable renamed"][:2])
    assert old.id != new.id
    assert compare([old], [new]) == ([], [{"oldId": old.id, "newId": new.id}])


def test_like_messages_follow_their_functions(errors_in):
    def module(verb, *names):
        return "".join(check(message=f'"{name} {verb} a size of zero or more"', name=name) for name in names)

    changes, _ = compare(errors_in(module("needs", "pad", "tile")), errors_in(module("takes", "tile", "pad")))
    assert [(c["old"]["function"], c["new"]["function"]) for c in changes] == [
        ("tile", "tile"),
        ("pad", "pad"),
    ]


def test_a_large_move_of_like_errors_is_still_a_move(errors_in):
    module = "".join(check(message=f'"Bad size {n}"', name=f"f{n}") for n in range(300))
    changes, _ = compare(errors_in({"a": module}), errors_in({"b": module}))
    assert [change["kinds"] for change in changes] == [["moved"]] * 300
