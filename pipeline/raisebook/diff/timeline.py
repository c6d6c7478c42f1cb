"""One error's history, as `raisebook history` shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from raisebook.dataset.read import Dataset
from raisebook.diff.errors import read_errors
from raisebook.diff.lineage import form_of, wording_of
from raisebook.diff.report import headline, visible

if TYPE_CHECKING:
    from raisebook.dataset.history import History


def timelines(dataset: Dataset, wanted: str) -> list[History]:
    """Each error that has or had an id starting with `wanted`, with its present wording as the last."""
    found = [
        line
        for line in dataset.history()
        if line["id"].startswith(wanted)
        or any(wording["id"].startswith(wanted) for wording in line["wordings"])
    ]
    errors = {error.id: error for error in read_errors(dataset)} if found else {}
    for line in found:
        if since := line["currentSince"]:
            line["wordings"].append(wording_of(form_of(errors[line["id"]]), since, line["lastSeen"]))
    return found


def as_text(line: History) -> str:
    fate = (
        f"last seen in {line['lastSeen']}, then removed"
        if line["removed"]
        else f"still in {line['lastSeen']}"
    )
    lines = [f"{line['id']}: first seen in {line['firstSeen']}, {fate}"]
    for wording in line["wordings"]:
        span = " to ".join(dict.fromkeys((wording["firstSeen"], wording["lastSeen"])))
        lines.append(f"  {span}  {wording['filePath']} in {wording['function']}  {wording['id']}")
        lines.append(f"    {headline(wording)}")
    return "\n".join(map(visible, lines))
