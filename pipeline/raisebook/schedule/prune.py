"""Deletes old dataset folders. The store keeps their answers, slugs and history."""

from pathlib import Path

from raisebook.dataset.locate import locate, store_file
from raisebook.dataset.versions import built_in_order
from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.publish.publish import delete_dataset, foreign_model_text
from raisebook.store.database import Store


def prune(out: Path, repo: str, keep: int, dry_run: bool = False) -> list[Path]:
    """Deletes all but the `keep` newest versions and `latest`, and returns their folders."""
    if not store_file(out).is_file():
        raise RaisebookError(f"{out} has no store to keep the answers and history, so nothing was deleted.")
    deleted = []
    with Store(out) as store:
        latest = locate(None, out, repo)
        for folder in built_in_order(out, repo)[:-keep]:
            if folder.resolve() == latest:
                continue
            if foreign_model_text(store, folder):
                say(f"Keeping {folder}: it holds text by a model, and {store.path} did not export it.")
                continue
            if not dry_run:
                delete_dataset(store, repo, folder.name)
            deleted.append(folder)
    return deleted
