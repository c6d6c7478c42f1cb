"""Whether an error is misuse, a limitation, an internal fault, the environment's or a deprecation."""

import re

from raisebook.dataset.evidence import Kind, Nature
from raisebook.evidence.finding import Finding
from raisebook.evidence.library import Library, is_public
from raisebook.extract.syntax import names_in

_DEPRECATION = re.compile(r"deprecated|(?:was|were|been) removed|no longer (?:supported|accept|available)")
_INTERNAL = re.compile(
    r"internal (?:\w+ )?error|unreachable|^bug\b|^should(?:n't| not) have"
    r"|(?:should|must|can) ?(?:never|not|n't) (?:happen|be reached|get here|reach)"
    r"|(?:is|be|likely|probably) (?:a|an internal)(?: \w+)? bug"
)
_ENVIRONMENT = re.compile(
    r"not installed|pip install|please install|(?:unable|failed) to (?:initialize|load|import)|no visible"
    r"|(?:requires?|needs?) [\w.`' -]{0,30}to be installed|(?:is|are) (?:too old|installed)"
    r"|(?:upgrade|update) (?:your )?\w*lib|environment variable .{0,40}(?:not set|not found|missing)"
)
_LIMITATION = re.compile(
    r"not (?:yet |currently )?implemented|unimplemented|not (?:\w+ )?yet|(?:ed|support) yet|feature request"
    r"|unsupported(?! operand)|not (?:\w+ )?support|only (?:\w+ )?(?:implemented|support)|does not work"
)
_REPORT = re.compile(r"(?:file|open|report) (?:a|an|this)(?: \w+)? (?:bug|issue)|please report")
_MISUSE_CLASSES = {"ValueError", "TypeError", "LookupError", "AttributeError", "OverflowError", "NameError"}
_MISUSE = re.compile(r"\b(?:must be|can only|invalid|already)\b")


def nature(kind: Kind, classes: list[str], literal: str) -> Nature | None:
    """What the class, its bases and the wording suggest."""
    words = literal.lower()
    if kind == "deprecation" or "DeprecationWarning" in classes or _DEPRECATION.search(words):
        return "deprecation"
    if "ImportError" in classes or _ENVIRONMENT.search(words):
        return "environment"
    if _INTERNAL.search(words):
        return "internal"
    if "NotImplementedError" in classes or _LIMITATION.search(words):
        return "limitation"
    if "AssertionError" in classes:
        return None if _MISUSE.search(words) else "internal"
    if kind == "warning" or _REPORT.search(words):
        return None
    return "misuse" if _MISUSE_CLASSES.intersection(classes) or _MISUSE.search(words) else None


def reconsider_assertion(error: Finding, library: Library) -> None:
    """`assert n > 0` in a public function may check the caller, and does if `n` is an argument."""
    evidence = error.evidence
    if evidence["nature"] == "internal" and not _INTERNAL.search(error.message.lower()):
        if _tests_public_argument(error, library):
            evidence["nature"] = "misuse"
        elif any(len(api["callPath"]) == 1 for api in evidence["publicApis"]):
            evidence["nature"] = None


def withdraw_unsupported_misuse(errors: list[Finding], library: Library) -> None:
    """A `ValueError` deep in the library may be the library's own fault, so its class is not enough.

    Call this after tagging: `shape-mismatch` describes the message, whoever is at fault.
    """
    for error in errors:
        evidence = error.evidence
        is_reached = any(not api.get("isGuess") for api in evidence["publicApis"])
        advice = " ".join(evidence["upstream"]["advice"])
        is_shown = advice or (evidence["tests"] and is_reached)
        if evidence["nature"] == "misuse" and not (is_shown or _tests_public_argument(error, library)):
            evidence["nature"] = None


def _tests_public_argument(error: Finding, library: Library) -> bool:
    """Whether a public function raises it, on a test of its parameters and of no private name or local."""
    site = error.evidence["sites"][0]
    module = library.by_path[site["filePath"]]
    function = module.outline.functions.get(site["function"])
    apis = (api for api in error.evidence["publicApis"] if not api.get("isGuess") and not api["under"])
    # The path to a constructor starts at its class.
    steps = 1 + site["function"].endswith((".__init__", ".__new__"))
    if not (function and site["trigger"] and any(len(api["callPath"]) <= steps for api in apis)):
        return False
    roots = {name.partition(".")[0] for name in names_in(site["trigger"][-1])}
    others = roots - {parameter.name for parameter in function.parameters if parameter.name != "self"}
    return others != roots and all(is_public(name) and library.resolve(module, name) for name in others)
