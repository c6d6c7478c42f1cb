import pytest

from raisebook.errors import RaisebookError
from raisebook.source.files import SourceFile
from raisebook.source.scope import split_scope


def split(paths, include=(), exclude=(), all_shipped=False):
    files = [SourceFile(path, "", 0) for path in paths.split()]
    return [{file.path for file in part} for part in split_scope(files, include, exclude, all_shipped)]


@pytest.mark.parametrize(
    ("code", "tests", "neither"),
    [
        pytest.param(
            "kit/__init__.py kit/tools/cut.py kit/docs/render.py",
            "tests/__init__.py tests/helpers.py conftest.py",
            "setup.py docs/conf.py docs/__init__.py examples/__init__.py misc/plot.py release.py",
            id="flat",
        ),
        pytest.param("src/kit/core.py src/space/kit/a.py", "test/check.py", "scripts/x.py", id="src"),
        pytest.param("lib/kit/__init__.py lib/kit/a.py", "lib/kit/tests/a.py", "galleries/a.py", id="lib"),
        pytest.param("six.py", "test_six.py", "setup.py .github/x.py", id="one module"),
        pytest.param("space/kit/a.py", "", "docs/conf.py", id="namespace"),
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
