"""The public names and signatures that an answer will need, so that the model need not guess them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from raisebook.dataset.evidence import PublicApi
from raisebook.document.checks.calls import parameter_lists
from raisebook.document.model.statements import clipped
from raisebook.evidence.finding import Finding
from raisebook.evidence.library import Library, Symbol, signature
from raisebook.extract.syntax import names_in

MOST_APIS = 3
MOST_SIGNATURES = 2
MOST_NAMES = 3
LONGEST_SIGNATURE = 360
LONGEST_MEMBERS = 300

_DOTTED = re.compile(r"(?<![\w./{])[A-Za-z]\w*+(?:\.[A-Za-z]\w*+)+")


def nearest_apis(finding: Finding) -> list[PublicApi]:
    """A public function that raises the error itself makes its callers beside the point."""
    apis = finding.evidence["publicApis"][:MOST_APIS]
    return [api for api in apis if len(api["callPath"]) == 1] or apis


def public_lines(finding: Finding, library: Library) -> Iterator[str]:
    for api in nearest_apis(finding)[:MOST_SIGNATURES]:
        if api["signature"]:
            yield clipped(api["name"] + api["signature"], LONGEST_SIGNATURE)
        if api["under"] and (symbol := library.find(api["under"])):
            yield clipped(api["under"] + _signature(library, symbol), LONGEST_SIGNATURE)
    module = library.by_path[finding.evidence["sites"][0]["filePath"]]
    lines = (
        _describe(library, name, symbol)
        for name in _mentioned(finding, library)
        if (symbol := library.resolve(module, name) or library.find(name))
    )
    yield from islice(filter(None, lines), MOST_NAMES)


def _mentioned(finding: Finding, library: Library) -> dict[str, None]:
    """What the message and the condition name, then the types of the parameters that they depend on."""
    site = finding.evidence["sites"][0]
    condition = names_in(" ".join(reversed(site["guards"][-3:])))
    function = library.by_path[site["filePath"]].outline.functions.get(site["function"])
    roots = {name.partition(".")[0] for name in condition}
    types = " ".join(p.annotation or "" for p in (function.parameters if function else ()) if p.name in roots)
    return dict.fromkeys([*_DOTTED.findall(finding.message), *condition, *names_in(types)])


@lru_cache(maxsize=4096)
def _describe(library: Library, name: str, symbol: Symbol) -> str | None:
    public = library.public_names(symbol) if symbol.kind in ("class", "function") else None
    if not public:
        return None
    line = name if name in public else f"{name} is {public[0]}"
    line = clipped(line + _signature(library, symbol), LONGEST_SIGNATURE)
    functions = library.modules[symbol.module].outline.functions if symbol.kind == "class" else {}
    methods = [
        each.rpartition(".")[2] for each, function in functions.items() if function.owner == symbol.name
    ]
    members = " ".join(method for method in methods if not method.startswith("_"))
    return f"{line}, with {clipped(members, LONGEST_MEMBERS)}" if members else line


def _signature(library: Library, symbol: Symbol) -> str:
    lists = parameter_lists(library, symbol)
    return signature(lists[0]) if lists else ""
