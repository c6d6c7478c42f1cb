"""Reports for a pull request or a release note. All quoted text is in code spans, so it stays text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING
from urllib.parse import quote

from raisebook.diff import report
from raisebook.diff.compare import sides_of
from raisebook.diff.words import word_diff

if TYPE_CHECKING:
    from raisebook.diff.shapes import Change, Check, Diff

COMMENT_LIMIT = 64_000  # GitHub refuses a comment of more than 65,536 characters.
_TAGS = {"same": "{}", "old": "<del>{}</del>", "new": "<ins>{}</ins>"}


def as_markdown(diff: Diff, limit: int | None = COMMENT_LIMIT) -> str:
    """Entries past `limit` characters are counted, not listed."""
    old, new, check = diff["old"], diff["new"], diff["check"]
    title = f"{_code(new['repo'])} from {_code(old['version'])} to {_code(new['version'])}"
    if check:
        blocks = [f"## Upgrade check: {title}\n\n{report.check_tally(check, diff)}\n"]
        sections = [("Tests", list(_broken(check, diff)))] if check["broken"] else []
    else:
        blocks = [f"## Errors of {title}\n\n{report.tally(diff).capitalize()}.\n"]
        sections = [
            (heading, [_change(change, diff) for change in changes])
            for heading, changes in report.sections(diff)
        ]
    for (heading, entries), room in zip(sections, _shares(sections, limit), strict=True):
        listed = bisect_right(list(accumulate(map(len, entries))), room)
        blocks += [f"\n### {heading}\n\n", *entries[:listed]]
        if unlisted := len(entries) - listed:
            blocks.append(f"- {unlisted:,} not listed here; `raisebook diff --full` has all.\n")
    return "".join(blocks)


def _shares(sections: list[tuple[str, list[str]]], limit: int | None) -> list[int]:
    """Equal room for each section, with what the short ones leave going to the long ones."""
    sizes = [sum(map(len, entries)) for _, entries in sections]
    left = limit or sum(sizes)
    for done, at in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        sizes[at] = min(sizes[at], left // (len(sizes) - done))
        left -= sizes[at]
    return sizes


def _change(change: Change, diff: Diff) -> str:
    sides = sides_of(change)
    reads_alike = {"reworded", "class-changed"}.isdisjoint(change["kinds"])
    message = _code(report.headline(sides[-1])) if reads_alike else _compared(*map(report.headline, sides))
    lines = [f"- {message} ({_link(change, diff)})"]
    if "moved" in change["kinds"]:
        lines.append(f"  - moved from {_code(sides[0]['filePath'])}")
    if "condition-changed" in change["kinds"]:
        lines.append(f"  - when {_compared(*report.changed_conditions(change))}")
    return "\n".join(lines) + "\n"


def _broken(check: Check, diff: Diff) -> Iterator[str]:
    for broken in check["broken"]:
        where = _code(f"{broken['filePath']}:{broken['lineNumber']}")
        lines = [
            f"- {where} {'will' if broken['certain'] else 'may'} break: it expects {_code(broken['pattern'])}"
        ]
        for change in broken["changes"]:
            fate = "now" if change["new"] else "removed:"
            lines.append(f"  - {fate} {_code(report.headline(sides_of(change)[-1]))} ({_link(change, diff)})")
        yield "\n".join(lines) + "\n"


def _link(change: Change, diff: Diff) -> str:
    side, version = sides_of(change)[-1], diff["new"] if change["new"] else diff["old"]
    path = quote(f"{version['repo']}/blob/{version['commit'][:12]}/{side['filePath']}")
    return f"[{_code(side['filePath'].rpartition('/')[2])}](https://github.com/{path}#L{side['lineNumber']})"


def _compared(old: str, new: str) -> str:
    return "".join(_TAGS[owner].format(_code(text)) for owner, text in word_diff(old, new))


def _code(text: str) -> str:
    text = report.visible(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    stripped = text.strip(" ") and text[0] == text[-1] == " "  # A renderer drops one space from both ends.
    margin = " " if stripped or "`" in (text[:1], text[-1:]) else ""
    return f"{fence}{margin}{text}{margin}{fence}"
