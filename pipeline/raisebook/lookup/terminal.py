"""An answer as text for a terminal. Rich is not used: importing it would take half the time allowed."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from raisebook.dataset.record import Record
    from raisebook.lookup.answer import Answer, Match

BOLD, DIM = "1", "2"
LONGEST_VALUE = 300  # Characters: a few lines, so that a printed array does not push the advice away.
HOW = {
    "pattern": "the message fits exactly",
    "partial": "the message fits as far as it goes",
    "fuzzy": "the message is similar",
    "frame": "found by its frame",
    "class": "found by its class",
}
EXAMPLE = {
    "passed": "Example (run and verified)",
    "failed": "Example (it failed when run)",
    "not-run": "Example (not run)",
    None: "Example (not run)",
}
LOWERED = "Example (the error is verified; the fix was only lowered, and not run on a device)"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spells out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def render(answer: Answer, record: Record, width: int, colour: bool) -> str:
    lines = []
    for style, text in _lines(answer, record, width):
        lines.append(f"\x1b[{style}m{inert(text)}\x1b[0m" if style and colour else inert(text))
    return "\n".join(lines)


def _lines(answer: Answer, record: Record, width: int) -> Iterator[tuple[str, str]]:
    best, *others = answer["matches"]
    yield BOLD, _wrap(_headline(best), width, "")
    yield DIM, f"{_place(best)}, {HOW[best['matchType']]} (score {best['score']:.2f})"
    example = record["exampleFix"]
    example_title = LOWERED if best["lowered"] and best["verdict"] == "passed" else EXAMPLE[best["verdict"]]
    written_for = f" (written for {best['writtenFor']})" if best["writtenFor"] else ""
    sections = {
        "Values": [
            f"  {{{value['expression']}}} = {_clipped(value['value'], LONGEST_VALUE)}"
            for value in best["values"]
        ],
        f"What it means{written_for}": [_wrap(record["documentation"], width, "  ")],
        f"What to do{written_for}": [
            _wrap(solution, width, "     ").replace("     ", f"{number:3}. ", 1)
            for number, solution in enumerate(record["solutions"], start=1)
        ],
        example_title: [textwrap.indent(example, "  ")] if example else [],
        "Source": [f"  {record['githubUrl']}"],
        "Other matches": [
            f"  {_clipped(_headline(match), width - 2)}\n    {_place(match)} (score {match['score']:.2f})"
            for match in others
        ],
    }
    if wording := best["wording"] or answer["removed"]:
        versions = " to ".join(dict.fromkeys([wording["firstSeen"], wording["lastSeen"]]))
        sections = {f"Worded so in {versions}": [_wrap(wording["message"], width, "  ")]} | sections
    for title, paragraphs in sections.items():
        if paragraphs:
            yield "", ""
            yield BOLD, title
            yield "", "\n".join(paragraphs)


def _headline(match: Match) -> str:
    error_class, message = match["errorClass"], match["message"]
    return f"{error_class}: {message}" if error_class and not message.startswith(error_class) else message


def _place(match: Match) -> str:
    return f"{match['id']} at {match['filePath']}:{match['lineNumber']}"


def _clipped(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 3]}..."


def _wrap(text: str, width: int, indent: str) -> str:
    wrapper = textwrap.TextWrapper(width, indent, indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) for line in text.strip().split("\n"))
