"""Takes off a prefix of any form that a log put before each line of a traceback.

The frames show what it is. From `web-1  |   File "a.py", line 3`, it is "web-", a number and "|".
"""

import re
from itertools import islice

from raisebook.lookup.syntax import INLINE_FRAME, MARGIN

DIVIDER_LINE = "\n=====\n"
LONGEST_PREFIX = 300  # Characters: room for a time, a pod's name and a logger's.
MOST_FORMS = 16  # Bounds the work for each line.

_NUMBER = re.compile(r"\d+")
_TIME = re.compile(r"\d+(?::\d\d){2}(?:[.,]\d+)?|\d+\.\d{3,}")


def without_prefixes(text: str) -> str:
    """Also gathers each traceback, where several ranks or containers wrote theirs at once."""
    forms = _prefix_forms(text)
    if not forms:
        return text
    prefixed = re.compile(rf" *+(?:{'|'.join(forms)})(?:(?<!\w)|(?!\w))")
    blocks: list[tuple[bool, list[str]]] = []
    latest: dict[str | None, list[str]] = {}  # Each writer's last traceback, which its later lines join.
    for line in text.split("\n"):
        found = prefixed.match(line)
        writer, rest = (_TIME.sub("", found[0]), line[found.end() :]) if found else (None, line)
        if writer is not None and rest.strip().startswith("Traceback ("):
            latest[writer] = [rest]
            blocks.append((True, latest[writer]))
        elif writer in latest:
            latest[writer].append(rest)
        else:
            blocks.append((False, [rest]))
    return "\n".join("\n".join(lines) + DIVIDER_LINE * is_gathered for is_gathered, lines in blocks)


def _prefix_forms(text: str) -> list[str]:
    """An expression for each prefix, longest first, in which numbers and padding may vary."""
    prefixes = []
    for frame in INLINE_FRAME.finditer(text):
        before = text[max(frame.start() - LONGEST_PREFIX, 0) : frame.start()]
        prefix = before.rpartition("\n")[2].strip()
        if not prefix or "Traceback (" in prefix or 'File "' in prefix:  # The line breaks were lost.
            continue
        # A quote's ">" and pytest's "E" name no writer, and are left to MARGIN.
        if _NUMBER.search(prefix) or not MARGIN.fullmatch(prefix):
            prefixes.append(" ".join(_NUMBER.sub("0", prefix).split()))
    last_distinct = sorted(islice(dict.fromkeys(reversed(prefixes)), MOST_FORMS), key=len, reverse=True)
    return [r"\s++".join(map(re.escape, form.split())).replace("0", r" *+\d++") for form in last_distinct]
