"""The key that an answer is stored under: its error's facts, and never a commit, a line or a layout."""

import hashlib
import re

from raisebook.dataset.conditions import conditions_key, tokens
from raisebook.dataset.evidence import SourceEvidence

TELLING_WORDS = 4

_WORD = re.compile(r"[^\W\d]{2,}")
_LAYOUT = re.compile(r"""(?m)^\s*r?(\"\"\"|''')(?s:.*?)\1|("[^"\n]*"|'[^'\n]*')|#.*|[\s,()\\]""")


def facts_key(error_class: str | None, message: str, pattern: str, evidence: SourceEvidence) -> str:
    # "Not implemented" means one thing in each function, so there the function is among the facts.
    vague = len(_WORD.findall(pattern)) < TELLING_WORDS
    facts = (
        error_class,
        pattern if evidence["values"] else message,
        [tokens(value["expression"]) for value in evidence["values"]],
        conditions_key(evidence["sites"]),
        sorted(_without_layout(definition["source"]) for definition in evidence["definitions"]),
        sorted({site["function"].rpartition(".")[2] for site in evidence["sites"]}) if vague else None,
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _without_layout(source: str) -> str:
    """Drops docstrings, comments, white space, commas and round brackets, outside strings."""
    return _LAYOUT.sub(lambda found: f'"{found[2][1:-1]}"' if found[2] else "", source)
