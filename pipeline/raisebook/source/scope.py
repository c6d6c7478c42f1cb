"""Sorts a repository's Python files into library code, tests and the rest."""

import re
from collections.abc import Callable, Iterable, Sequence

from pathspec import PathSpec

from raisebook.errors import RaisebookError
from raisebook.source.files import SourceFile

_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests|conftest)\.py\Z")
# Named like tests, but shipped for users to import.
_TEST_HELPER = re.compile(r"(?:^|/)test_(?:[^/]*(?:util|helper)s?|case|client)\.py\Z")
_EXAMPLE = re.compile(r"(?:^|/)examples?/")
_TOOLING = re.compile(
    r"\.|(?:bench|benchmarks?|asv_bench|build|ci|demos?|docs?|samples|scripts|third_party|tools|tutorials)/"
    r"|(?:setup|noxfile|tasks|fabfile|versioneer|hatch_build|manage|runtests)\.py\Z"
)


def split_scope(
    files: Iterable[SourceFile], include: Sequence[str], exclude: Sequence[str], all_shipped: bool
) -> tuple[list[SourceFile], list[SourceFile]]:
    """The code and the tests, by path. `all_shipped` says that no file is mere tooling, as in a wheel."""
    excluded = matcher(exclude)
    python = {file.path: file for file in sorted(files, key=lambda file: file.path)}
    is_test = _test_finder(python)
    if include:
        included = matcher(include)
    elif all_shipped:
        included = matcher(["*"])
    else:
        included = _library_finder([path for path in python if not is_test(path)])
    code, tests = [], []
    for path, file in python.items():
        if excluded(path):
            continue
        if path in include:  # A file that is named outright is wanted, whatever it looks like.
            code.append(file)
        elif is_test(path):
            tests.append(file)
        elif included(path) and not _EXAMPLE.search(path):
            code.append(file)
    return code, tests


def matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    try:
        return PathSpec.from_lines("gitignore", [glob.removeprefix("./") for glob in globs]).match_file
    except (ValueError, re.error) as error:
        raise RaisebookError(f"cannot use the globs {', '.join(globs)}: {error}") from None


def _test_finder(paths: Iterable[str]) -> Callable[[str], bool]:
    def named_as_test(path: str) -> bool:
        return bool(_TEST_FILE.search(path)) and not _TEST_HELPER.search(path)

    # Inside a package, `test/` is a suite only if it holds tests: `django/test/` is library code.
    suites = {path[: path.index("/test/") + 6] for path in paths if "/test/" in path and named_as_test(path)}
    roots = ("test/", "testing/", *suites)
    return lambda path: "/tests/" in f"/{path}" or path.startswith(roots) or named_as_test(path)


def _library_finder(paths: list[str]) -> Callable[[str], bool]:
    """All of `src/` and the packages at the top; failing those, whatever is not tooling."""
    candidates = [path for path in paths if not _TOOLING.match(path) and not _EXAMPLE.search(path)]
    starts = (re.match(r"src/|(?:lib/|python/)?[^/]+/(?=__init__\.py\Z)", path) for path in candidates)
    roots = tuple({start[0] for start in starts if start})
    return {path for path in candidates if not roots or path.startswith(roots)}.__contains__
