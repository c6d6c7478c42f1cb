"""Whatever Python prints for a generated program, one of the program's patterns matches it."""

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from raisebook.extract.file import file_facts
from tests.extract.catalogue import fits, function, gathered

words = st.text("ab %{}\\'\"\n\t.*(é$[", max_size=8)
names = st.sampled_from("abc")
flags = st.sampled_from(["p", "q", "not p"])


def braced(text):
    return text.replace("{", "{{").replace("}", "}}")


leaves = st.one_of(
    words.map(repr),
    st.builds(
        lambda w, n, how: "f" + repr(f"{braced(w)}{{{n}{how}}}"),
        words,
        names,
        st.sampled_from(["", "=", "!r", ":>4"]),
    ),
    st.builds(lambda w, n: f"{braced(w) + '{} {k!r}'!r}.format({n}, k=b)", words, names),
    st.builds(lambda w, n: f"{w.replace('%', '%%') + '%s %r'!r} % ({n}, a)", words, names),
    names.map("str({})".format),
)
texts = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("({} + {})".format, inner, inner),
        st.builds("({} if {} else {})".format, inner, flags, inner),
        st.builds("{!r}.join([{}, {}])".format, words, inner, inner),
    ),
    max_leaves=4,
)
changes = st.one_of(
    texts.map("m += {}".format),
    st.builds("if {}:\n    m += {}".format, flags, texts),
    st.builds("if {}:\n    m = {}\nelse:\n    m = m + {}".format, flags, texts, texts),
    texts.map("for _ in range(2 * q):\n    m += {}".format),
    st.builds("parts = [m]\nif {}:\n    parts.append({})\nm = ', '.join(parts)".format, flags, texts),
)


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@settings(max_examples=150)
@given(texts, st.lists(changes, max_size=3), st.booleans(), st.booleans())
def test_patterns_match_what_python_prints(first, later, p, q):
    source = function(
        "\n".join([f"m = {first}", *later, "raise ValueError('It failed, because ' + m)"]), "a, b, c, p, q"
    )
    namespace = {}
    exec(source, namespace)
    try:
        namespace["f"](1, "two", 3.0, p, q)
    except ValueError as error:
        printed = str(error)
    errors = gathered(source).errors
    assert fits(errors, printed), (printed, [error.pattern for error in errors])
    assert all(re2.compile(error.pattern) for error in errors)


SAMPLE = function(
    'if a and not b:\n    m = f"x {a!r}" + "%s" % b\n    raise ValueError(m.format(c))\nassert c, "y"'
)
TOKENS = [
    *"()[]{}:,=\"'\n\t\\#@*.",
    "raise",
    "if ",
    "else:",
    "def ",
    "class ",
    "lambda ",
    "for ",
    "try:",
    "f'",
    ":=",
]


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 6), st.sampled_from(TOKENS)), max_size=4)
)
def test_damaged_source_is_read_or_reported(edits):
    source = SAMPLE
    for position, length, token in edits:
        source = source[:position] + token + source[position + length :]
    found = gathered({"lib/core.py": source.encode()})
    accounted = {site["lineNumber"] for error in found.errors for site in error.evidence["sites"]}
    accounted |= {row["lineNumber"] for row in found.skipped}
    raises = {s.line for s in file_facts(source.encode()).statements if s.kind == "raise"}
    assert raises <= accounted
