import textwrap

import pytest

from raisebook.profiles.conventions import Idioms

CHECK = "def _check(x):\n    raise ValueError('boom')\n"

OPERATIONS = """
    class Operation:
        def bind(self, x): ...
        def def_rule(self, rule): ...
    slopes = {}
    wave_p = Operation()
    def wave(x):
        "A wave."
        return wave_p.bind(x)
    def is_wave(operation):
        "Whether it is one."
        return operation is wave_p
    def slope(function):
        "Differentiates."
    @wave_p.def_rule
    def _wave_shape(x):
        raise TypeError("bad shape")
    def _wave_slope(x):
        raise NotImplementedError("no slope")
    slopes[wave_p] = _wave_slope
"""
IDIOMS = Idioms(registries={"lib._core.slopes": "lib.slope"}, dispatch="bind")


def names(error):
    return [api["name"] for api in error.evidence["publicApis"]]


@pytest.mark.parametrize(
    "source",
    [
        "def run(x): _check(x)",
        "def run(xs): return list(map(_check, xs))",
        "def run(x):\n    def later(): _check(x)\n    return later",
        "from functools import partial\n_bound = partial(_check, 1)\ndef run(): _bound()",
        "from functools import partial\nrun = partial(_check, 1)",
        "_alias = _check\ndef run(x): _alias(x)",
        "_TABLE = {'a': _check}\ndef run(key): _TABLE[key](1)",
        "_TABLE = {}\n_TABLE['a'] = lambda x: _check(x)\ndef run(key): _TABLE.get(key)(1)",
        "def _safe(f):\n    def go(x): return f(_check(x))\n    return go\n@_safe\ndef run(x): ...",
        "class _Job:\n    def __init__(self): _check(1)\ndef run(): _Job()",
        "class _Job:\n    def go(self): self.step()\n    def step(self): _check(1)\ndef run(): _Job().go()",
        "class _Job:\n    def go(self): _check(1)\n_job = _Job()\ndef run(): _job.go()",
        "class _A:\n    def go(self): ...\nclass _B(_A):\n    def go(self): _check(1)\ndef run(a:_A): a.go()",
        """
        _RULES = {}
        def _register(key):
            def keep(rule):
                _RULES[key] = rule
            return keep
        @_register(int)
        def _rule(x): _check(x)
        def run(x): _RULES[type(x)](x)
        """,
    ],
)
def test_ways_to_reach_a_check(catalogue, source):
    assert names(catalogue(CHECK + textwrap.dedent(source), "run")["boom"]) == ["lib.run"]


@pytest.mark.parametrize(
    "source",
    [
        "def run(_check): _check(1)",
        "def run():\n    'Like _check(x).'  # _check(x)",
        "def run(f): f(_check=1)",
        "def check(x): _check(x)\ndef run(x):\n    check = x\n    return [check]",
        "class _Job:\n    def __init__(self): _check(1)\ndef run(x): return isinstance(x, _Job)",
        "class _Job:\n    def get(self): _check(1)\ndef run(options): return options.get()",
        "def _make():\n    _check(1)\n    return 3\n_LIMIT = _make()\ndef run(): return _LIMIT",
        "_TABLE = {1: _check}\ndef run(rule):\n    _TABLE[2] = rule",
    ],
)
def test_what_only_looks_like_a_call(catalogue, source):
    assert names(catalogue(CHECK + source, "run")["boom"]) == []


def test_nearest_first_with_signature_and_path(catalogue):
    source = CHECK + "def _step(x): _check(x)\ndef far(x): _step(x)\ndef near(x, *, axis: int = 0): _check(x)"
    near, far = catalogue(source, "far near")["boom"].evidence["publicApis"]
    assert near == {
        "name": "lib.near",
        "signature": "(x, *, axis=0)",
        "callPath": ["lib._core.near", "lib._core._check"],
        "under": None,
        "isGuess": False,
    }
    assert far["callPath"] == ["lib._core.far", "lib._core._step", "lib._core._check"]


def test_the_search_ends_at_an_api_but_for_its_namesakes(catalogue):
    files = {
        "lib/low.py": "def pad(x):\n    'Pads.'\n    raise ValueError('boom')",
        "lib/easy.py": "from lib import low\ndef pad(x): low.pad(x)\ndef blur(x): low.pad(x)",
    }
    error = catalogue("", files=files)["boom"]
    assert names(error) == ["lib.low.pad", "lib.easy.pad"]
    assert error.evidence["publicApis"][1]["callPath"] == ["lib.easy.pad", "lib.low.pad"]


def test_classes_methods_and_instances_go_by_the_names_that_users_write(catalogue):
    source = """
        class _Base:
            def shrink(self, by): raise ValueError("inherited")
        class Grid(_Base):
            def __init__(self, rows): raise ValueError("made")
        def _flip(grid, axis): raise ValueError("attached")
        Grid.flip = _flip
        class _Settings:
            def update(self, key): raise ValueError("instance")
        settings = _Settings()
    """
    found = {
        message: [api["name"] + api["signature"] for api in error.evidence["publicApis"]]
        for message, error in catalogue(source, "Grid settings").items()
    }
    assert found == {
        "inherited": ["lib.Grid.shrink(by)"],
        "made": ["lib.Grid(rows)"],
        "attached": ["lib.Grid.flip(axis)"],
        "instance": ["lib.settings.update(key)"],
    }


def test_a_name_is_not_taken_from_a_module_that_merely_imports_it(catalogue):
    files = {
        "lib/style.py": "def parse(): raise ValueError('boom')",
        "lib/a.py": "from lib.style import parse",
    }
    assert names(catalogue("", files=files)["boom"]) == ["lib.style.parse"]


def test_a_rule_is_reached_by_its_operation_under_its_transformation(catalogue):
    errors = catalogue(OPERATIONS, "wave slope", idioms=IDIOMS)
    routes = {
        message: [(api["name"], api["under"]) for api in error.evidence["publicApis"]]
        for message, error in errors.items()
    }
    assert routes == {
        "bad shape": [("lib.wave", None)],
        "no slope": [("lib.wave", "lib.slope"), ("lib.slope", None)],
    }


def test_running_an_operation_counts_for_more_than_naming_it(catalogue):
    assert names(catalogue(OPERATIONS, "is_wave wave", idioms=IDIOMS)["bad shape"])[0] == "lib.wave"


def test_a_profile_names_methods_that_a_table_attaches(catalogue):
    source = "def _grow(self, by): raise ValueError('boom')\n_METHODS = {'grow': _grow}"
    idioms = Idioms(entries={"lib._core._METHODS": "lib.Grid.{}", "lib._gone.Missing": "lib.absent"})
    [api] = catalogue(source, idioms=idioms)["boom"].evidence["publicApis"]
    assert (api["name"], api["signature"]) == ("lib.Grid.grow", "(by)")


def test_a_low_level_name_gives_way_to_its_usual_caller(catalogue):
    files = {"lib/extend.py": "from lib._core import lower as lower"}
    source = CHECK + "def lower(x): _check(x)\ndef run(x): lower(x)"
    errors = catalogue(source, "run", files, idioms=Idioms(low_level=("lib.extend.",)))
    assert names(errors["boom"]) == ["lib.run"]


def test_text_passed_to_a_shared_helper_belongs_to_its_writer(catalogue):
    source = """
        def _require(holds, message):
            if not holds:
                raise ValueError(message)
        def cut(n): _require(n > 0, "cut needs a positive size")
        def join(n): _require(n > 1, "join needs two pieces")
    """
    assert names(catalogue(source, "cut join")["cut needs a positive size"]) == ["lib.cut"]


def test_a_removed_name_is_its_own_api(catalogue):
    files = {"lib/old.py": "_gone = {'spin': ('lib.old.spin was removed', None)}"}
    errors = catalogue("", files=files, deprecation_table="_gone")
    assert names(errors["lib.old.spin was removed"]) == ["lib.old.spin"]


def test_cycles_end_and_lists_stay_short(catalogue):
    callers = "".join(f"def api{n}(): _ping()\n" for n in range(40))
    source = CHECK + "def _ping(): _pong()\ndef _pong(): _ping(); _check(1)\n" + callers
    assert len(names(catalogue(source, " ".join(f"api{n}" for n in range(40)))["boom"])) == 5


@pytest.mark.parametrize(
    ("source", "is_guess"),
    [
        ("def run(x): _check(x)", False),
        ("class _Job:\n    def go_on(self): _check(1)\ndef run(job): job.go_on()", True),
        ("def _a(): _check(1)\ndef _b(): _check(1)\ndef run(x): _check(x)", True),
    ],
)
def test_an_inferred_step_or_other_callers_make_a_guess(catalogue, source, is_guess):
    [api] = catalogue(CHECK + source, "run")["boom"].evidence["publicApis"]
    assert api["isGuess"] is is_guess


def test_a_rule_that_the_profile_declares_is_no_guess(catalogue):
    apis = catalogue(OPERATIONS, "wave slope", idioms=IDIOMS)["no slope"].evidence["publicApis"]
    assert [api["isGuess"] for api in apis] == [False, False]


def test_one_backend_does_not_reach_the_code_of_another(catalogue):
    files = {
        f"lib/{name}.py": "from lib import _core\ndef load(x): _core._check(x)" for name in ("fast", "slow")
    }
    idioms = Idioms(backends=(("lib.fast.", "lib._core."), ("lib.slow.",)))
    assert names(catalogue(CHECK, files=files, idioms=idioms)["boom"]) == ["lib.fast.load"]
