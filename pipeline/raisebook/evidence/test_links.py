"""The library's own tests that provoke each error."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container
from functools import cache
from typing import TYPE_CHECKING

from raisebook.evidence.expected_text import TemplateIndex
from raisebook.evidence.finding import Finding
from raisebook.extract.expectations import Expectation

if TYPE_CHECKING:
    from raisebook.dataset.evidence import UpstreamTest

_MOST = 12  # Links kept for one error.
_RIVALS = 9  # Text that more statements fit tells nothing.
_CLOSE = 0.85  # A fit this near to the best may be the right one.
_TELLING = 20  # A fit of fewer characters needs a second sign.
_LEAD = 0.1  # How far the signs must put one statement ahead of the next, for each rival.
# The weights of the signs.
_WHOLE_FIT, _CALLED, _TITLE_WORD, _CODE_WORD, _PATH_WORD, _UNTESTED = 8, 3, 2, 1, 1, 0.5
_USUAL_WORDS = 20
_WORD = re.compile(r"[a-z]{3,}|[A-Z][a-z]{2,}")
_NAME = re.compile(r"\w{2,}")
_CATCH_ALL = ("Exception", "BaseException")

_Fit = tuple[int, int]  # An error's position, and how many characters of its message a test spells out.


def add_tests(errors: list[Finding], tests: dict[str, list[Expectation]]) -> None:
    if not any(tests.values()):
        return
    matches = cache(TemplateIndex([error.pattern for error in errors]).matches)
    contests = [
        (_rivals(matches(expectation.wordings), errors, expectation), path, expectation)
        for path in sorted(tests)
        for expectation in tests[path]
    ]
    links: dict[int, list[tuple[int, str, Expectation]]] = defaultdict(list)
    for rivals, path, expectation in sorted(contests, key=lambda contest: len(contest[0])):
        for position, fit in _winner(rivals, errors, path, expectation, links):
            links[position].append((fit, path, expectation))
    for position, found in links.items():
        by_test: dict[tuple[str, str], UpstreamTest] = {}
        for _, path, expectation in sorted(found, key=lambda link: -link[0]):
            by_test.setdefault((path, expectation.test), _link(path, expectation))
        errors[position].evidence["tests"] = list(by_test.values())[:_MOST]


def _link(path: str, expectation: Expectation) -> UpstreamTest:
    return {
        "filePath": path,
        "name": expectation.test,
        "lineNumber": expectation.line,
        "pattern": expectation.pattern,
        "reproducer": expectation.reproducer,
    }


def _has_class(error: Finding, expectation: Expectation) -> bool:
    if not expectation.classes or error.error_class is None:
        return True
    own = (error.error_class, *error.evidence["classBases"], *_CATCH_ALL)
    return any(name in own for name in expectation.classes)


def _rivals(matches: list[_Fit], errors: list[Finding], expectation: Expectation) -> list[list[_Fit]]:
    """The best fits of each statement that fits about as well as any."""
    fits = [match for match in matches if _has_class(errors[match[0]], expectation)]
    rivals: dict[tuple[str, int], list[_Fit]] = {}
    for position, fit in fits:
        same = rivals.get(statement := (errors[position].path, errors[position].line))
        if fit == same[0][1] if same else fit >= _CLOSE * fits[0][1]:
            rivals.setdefault(statement, []).append((position, fit))
    return list(rivals.values()) if len(rivals) <= _RIVALS else []


def _winner(
    rivals: list[list[_Fit]],
    errors: list[Finding],
    path: str,
    expectation: Expectation,
    linked: Container[int],
) -> list[_Fit]:
    """The fits of the one statement that the test runs; none if it is unclear which that is."""
    if not rivals or (len(rivals) == 1 and rivals[0][0][1] >= _TELLING):
        return rivals[0] if rivals else []
    heads = [fits[0] for fits in rivals]
    best_fit = heads[0][1]
    signs = _signs([errors[position] for position, _ in heads], path, expectation)
    # Each test is written for a check that the others leave out.
    scores = [
        sign + _WHOLE_FIT * fit / best_fit + _UNTESTED * (position not in linked)
        for sign, (position, fit) in zip(signs, heads, strict=True)
    ]
    best, *others = sorted(range(len(rivals)), key=lambda n: -scores[n])
    is_clear = not others or scores[best] - scores[others[0]] >= _LEAD * len(others)
    # A link that rests on signs goes to one wording of the statement only.
    return rivals[best][:1] if is_clear and (best_fit >= _TELLING or signs[best] >= 1) else []


def _signs(rivals: list[Finding], path: str, expectation: Expectation) -> list[float]:
    """How much each error has in common with the test, besides the expected text."""
    names = set(_NAME.findall(expectation.reproducer))
    file, expected = _words(path), _words(expectation.pattern)
    title, code = _words(expectation.test) - expected, _words(expectation.reproducer) - expected
    sites = [error.evidence["sites"][0] for error in rivals]
    own = [
        _words(" ".join([error.message, site["function"], *site["trigger"]]))
        for error, site in zip(rivals, sites, strict=True)
    ]
    holders = Counter(word for words in own for word in words)
    signs = []
    for error, words in zip(rivals, own, strict=True):
        is_called = any(api["name"].rpartition(".")[2] in names for api in error.evidence["publicApis"])
        shared = sorted(words & (title | code))
        named = sum(
            (_TITLE_WORD * (word in title) + _CODE_WORD * (word in code)) / holders[word] for word in shared
        )
        near = len(_words(error.path.partition("/")[2]) & file)
        # A long message shares more words by chance.
        signs.append(_CALLED * is_called + _PATH_WORD * near + named / (1 + len(words) / _USUAL_WORDS))
    return signs


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)}
