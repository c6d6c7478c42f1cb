import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from raisebook.dataset.pattern import filled, values_in
from raisebook.document.examples.example import model_example
from raisebook.document.examples.rules import broken_rule

START = "import gridkit\n\ngrids = []\n"
BEFORE = START + "gridkit.stack(grids)"
AFTER = START + "grids.append(gridkit.Grid(1, 2))\ngridkit.stack(grids)"


def rule(before=BEFORE, after=AFTER):
    return broken_rule({"note": None, "before": before, "after": after, "needs": None}, {"gridkit"})


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("raise ValueError('Need at least one grid')", "`raise` of its own"),
        ("from gridkit._grid import stack", "private name `gridkit._grid.stack`"),
        ("from gridkit import _grid", "private name"),
        ("gridkit._grid.stack([])", "private name `_grid`"),
        ("getattr(gridkit, '_grid')", "private name `_grid`"),
        ("gridkit.Grid.row = None", "patches `gridkit.Grid.row`"),
        ("del gridkit.load", "patches `gridkit.load`"),
        ("setattr(gridkit, 'load', None)", "`setattr`"),
        ("from unittest import mock", "patches"),
        ("import importlib; importlib.import_module('gridkit.x')", "`import_module`"),
        ("exec('1')", "`exec`"),
    ],
)
def test_code_that_no_user_would_write_is_no_proof(line, fault):
    assert fault in rule(before=f"{START}{line}\ngridkit.stack(grids)")


@pytest.mark.parametrize(
    "line",
    [
        "grid = gridkit.Grid(1, 2); grid.rows = 3",
        "class Own:\n    def __init__(self):\n        self._cells = gridkit.__version__",
        "print('raise', gridkit.Size(1)._replace(rows=2))",
    ],
)
def test_ordinary_code_is_allowed(line):
    assert rule(f"{BEFORE}\n{line}", f"{AFTER}\n{line}") is None


@pytest.mark.parametrize(
    ("after", "fault"),
    [
        (START + "try:\n    gridkit.stack(grids)\nexcept ValueError:\n    pass", "hides the error"),
        (START.strip(), "leaves out the call"),
        ("print(sum(n * n for n in range(100)))", "another program"),
    ],
)
def test_a_fix_must_do_the_same_job(after, fault):
    assert fault in rule(after=after)


def test_a_models_fix_is_split_at_its_headings():
    example = model_example("import a\n# before: fails\nf(0)\n# after\nf(1)")
    assert (example["before"], example["after"]) == ("import a\nf(0)", "import a\nf(1)")
    assert "needs a line `# Before`" in broken_rule(model_example("f(1)"), ())


@given(
    st.lists(st.sampled_from(["a", "b", r"\.", r"\\", r"\(", "(.+?)", "(.*?)"]), min_size=1, max_size=6),
    st.text("ab.\\(\n", max_size=8),
)
def test_values_are_found_just_when_the_regex_matches_and_give_the_text_back(pieces, message):
    pattern = "".join(pieces)
    values = values_in(message, pattern)
    assert (values is not None) == bool(re.search(pattern, message, re.DOTALL))
    assert values is None or filled(pattern, values) in message
