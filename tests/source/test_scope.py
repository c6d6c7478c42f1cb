import pytest

from raisebook.errors import RaisebookError
from raisebook.source.files import SourceFile
from raisebook.source.scope import split_scope, tally_by_folder
from tests.support import LIBRARY, GitRepo, raisebook

A_TEST = "def test_it(): pass\n"


def split(paths, include=(), exclude=(), all_shipped=False, texts=None):
    def read(file):
        return (texts or {}).get(file.path, A_TEST).encode()

    files = [SourceFile(path, "", 0) for path in paths.split()]
    parts = split_scope(files, read, include, exclude, all_shipped, project="owner/acme-kit")
    return [{file.path for file in part} for part in parts]


@pytest.mark.parametrize(
    ("code", "tests", "neither"),
    [
        pytest.param(
            "kit/__init__.py kit/tools/cut.py kit/docs/render.py",
            "tests/__init__.py tests/helpers.py conftest.py",
            "setup.py docs/conf.py docs/__init__.py examples/__init__.py misc/plot.py",
            id="flat",
        ),
        pytest.param("src/kit/core.py src/space/kit/a.py", "test/check.py", "scripts/x.py", id="src"),
        pytest.param("lib/kit/__init__.py lib/kit/a.py", "lib/kit/tests/a.py", "galleries/a.py", id="lib"),
        pytest.param("six.py", "test_six.py", "setup.py .github/x.py", id="one module"),
        pytest.param("space/kit/a.py", "", "docs/conf.py", id="namespace"),
        pytest.param("space/io/__init__.py space/a.py dev/__init__.py", "", "", id="namespace and package"),
        pytest.param("acme/core.py dev/__init__.py", "", "misc/a.py", id="namespace named as the project"),
        pytest.param("grid.py plugins/__init__.py", "", "noxfile.py", id="module and package"),
        pytest.param("libs/a/src/a/__init__.py dev/__init__.py", "libs/a/tests/b.py", "", id="monorepo"),
        pytest.param(
            "kit/__init__.py kit/test_util.py kit/public_test_util.py kit/testing/a.py kit/test/client.py "
            "kit/example_libraries/a.py kit/latest.py kit/contest/a.py",
            "kit/test_core.py kit/core_test.py kit/io/test/test_a.py kit/io/test/data.py kit/tests.py",
            "kit/examples/a.py kit/gpu/example/b.py",
            id="shipped helpers",
        ),
    ],
)
def test_layouts(code, tests, neither):
    assert split(f"{code} {tests} {neither}") == [set(code.split()), set(tests.split())]


def test_globs_narrow_the_code_and_keep_the_tests():
    paths = "kit/__init__.py kit/a/x.py kit/a/x_pb2.py kit/a/x_test.py extra/y.py tests/t.py tests/slow/u.py"
    code, tests = split(paths, include=["./kit/a", "extra/**"], exclude=["*_pb2.py", "tests/slow/"])
    assert code == {"kit/a/x.py", "extra/y.py"}
    assert tests == {"kit/a/x_test.py", "tests/t.py"}


def test_a_file_named_outright_is_code():
    assert split("kit/test_plan.py kit/test_a.py", include=["kit/test_plan.py"])[0] == {"kit/test_plan.py"}


def test_a_wheel_has_no_tooling():
    assert split("build/__init__.py tasks.py", all_shipped=True)[0] == {"build/__init__.py", "tasks.py"}


def test_a_malformed_glob_is_named():
    with pytest.raises(RaisebookError, match="cannot use the globs !"):
        split("a.py", include=["!"])


@pytest.mark.parametrize(
    "statement",
    [
        "from .rank_test import run",
        "from . import (\n    other,  # first\n    rank_test as ranks,\n)",
        "from ..stats.rank_test import *",
        "def late():\n    import os, kit.stats.rank_test",
        "from kit.stats import other, \\\n    rank_test",
    ],
)
def test_a_module_that_the_library_imports_is_code_whatever_its_name(statement):
    texts = {
        "src/kit/stats/__init__.py": statement,
        "src/kit/stats/rank_test.py": "from kit import test_base\n" + A_TEST,
    }
    code, tests = split(" ".join(texts) + " src/kit/test_base.py src/kit/rank_test.py", texts=texts)
    assert (code, tests) == ({*texts, "src/kit/test_base.py"}, {"src/kit/rank_test.py"})


def test_a_module_with_a_tests_name_and_no_test_is_code():
    texts = {"kit/__init__.py": "", "kit/ab_test.py": "def ab_test(): pass", "kit/conftest.py": ""}
    assert split(" ".join(texts), texts=texts) == [{"kit/__init__.py", "kit/ab_test.py"}, {"kit/conftest.py"}]


def test_a_suite_that_the_library_can_run_is_still_tests():
    texts = {"kit/__init__.py": "from . import self_test", "kit/self_test.py": "import unittest\n" + A_TEST}
    assert split(" ".join(texts), texts=texts) == [{"kit/__init__.py"}, {"kit/self_test.py"}]


def test_an_import_brings_in_a_bare_folder_but_no_test_suite_or_excluded_file():
    texts = {"kit/__init__.py": "import shared.units, kit.tests.run, kit.x_test"}
    paths = "kit/__init__.py shared/units.py kit/tests/run.py kit/x_test.py"
    code, tests = split(paths, exclude=["x_test.py"], texts=texts)
    assert (code, tests) == ({"kit/__init__.py", "shared/units.py"}, {"kit/tests/run.py"})


def test_a_build_says_what_it_left_out(tmp_path):
    repo = GitRepo(tmp_path / "repo")
    repo.commit({**LIBRARY, "gridkit/examples/a.py": "", "gridkit/examples/b.py": "", "setup.py": ""})
    done = raisebook("build", "--repo=acme/gridkit", f"--source={repo.path}", f"--out={tmp_path / 'out'}")
    assert "Python files out of scope: gridkit/examples/ (2), examples/ (1), setup.py.\n" in done.stderr


def test_that_list_stays_short():
    assert tally_by_folder([f"f{n}/a.py" for n in range(900)], []).endswith("f4/ (1) and 895 more")
