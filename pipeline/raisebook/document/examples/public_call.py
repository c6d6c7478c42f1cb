"""The public call that a run really made, which outranks those that the call graph suggests."""

from itertools import takewhile

from raisebook.dataset.evidence import PublicApi
from raisebook.document.checks.calls import parameter_lists
from raisebook.document.examples.judge import is_in
from raisebook.evidence.finding import Finding
from raisebook.evidence.library import Library, is_public, signature
from raisebook.runtime.outcome import PROGRAM_FILE, Raised


def call_made(raised: Raised, finding: Finding, library: Library) -> str | None:
    """For a method or an operator, the program's text does not name it, but a frame may."""
    if raised.call and raised.call.partition(".")[0] in library.packages and is_public(raised.call):
        return raised.call
    entered = list(takewhile(lambda frame: frame.path != PROGRAM_FILE, reversed(raised.frames)))
    for frame in reversed(entered):
        for api in finding.evidence["publicApis"]:
            symbol = library.find(api["callPath"][0])
            function = symbol and library.function(symbol)
            in_file = symbol and function and is_in(frame, library.modules[symbol.module].path)
            if in_file and function and function.line <= frame.first <= function.end_line:
                return api["name"]
    return None


def with_call_first(call: str, finding: Finding, library: Library) -> list[PublicApi]:
    apis = finding.evidence["publicApis"]
    known = next((api for api in apis if api["name"] == call), None)
    first: PublicApi = {**(known or _described(call, finding, library)), "isGuess": False}
    return [first, *(api for api in apis if api is not known)]


def _described(call: str, finding: Finding, library: Library) -> PublicApi:
    site, symbol = finding.evidence["sites"][0], library.find(call)
    lists = parameter_lists(library, symbol) if symbol and symbol.kind != "module" else []
    ends = (symbol.dotted if symbol else call, f"{library.by_path[site['filePath']].name}.{site['function']}")
    return {
        "name": call,
        "signature": signature(lists[0]) if lists else None,
        "callPath": list(dict.fromkeys(ends)),
        "under": None,
    }
