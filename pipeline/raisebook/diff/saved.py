"""The diffs that `update` leaves beside the datasets."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from raisebook.dataset.locate import repo_folder
from raisebook.diff.filters import within
from raisebook.diff.markdown import as_markdown

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Manifest
    from raisebook.diff.shapes import Diff

_FOLDER = "diffs"


def as_json(diff: Diff) -> str:
    return msgspec.json.format(msgspec.json.encode(diff)).decode() + "\n"


def saved_diffs(out: Path, repo: str) -> list[Path]:
    return sorted((repo_folder(out, repo) / _FOLDER).glob("*..*.json"))


def narrow_saved_diffs(out: Path, manifest: Manifest) -> None:
    """Takes the files that a dataset now leaves out from the saved diffs that lead to it."""
    for file in saved_diffs(out, manifest["repo"]):
        if file.stem.endswith(manifest["commit"]):
            save(within(msgspec.json.decode(file.read_bytes()), manifest["scope"]), out)


def save(diff: Diff, out: Path) -> Path:
    """Writes the JSON and the Markdown, each whole or not at all, and gives the Markdown's path."""
    folder = repo_folder(out, diff["new"]["repo"]) / _FOLDER
    folder.mkdir(exist_ok=True)
    stem = f"{diff['old']['commit']}..{diff['new']['commit']}"
    draft = folder / ".draft"
    for suffix, content in ((".json", as_json(diff)), (".md", as_markdown(diff))):
        draft.write_text(content, encoding="utf-8")
        draft.replace(folder / (stem + suffix))
    return folder / f"{stem}.md"
