"""The stored runs of example programs, from which verdicts are derived."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from raisebook.runtime.outcome import Outcome

if TYPE_CHECKING:
    from raisebook.store.database import Store


def stored_runs(store: Store, repo: str, release: str | None) -> dict[str, Outcome]:
    query = "SELECT program, outcome FROM example_runs WHERE repo = ? AND release = ?"
    rows = store.connection.execute(query, [repo, release]).fetchall()
    return {program: msgspec.json.decode(outcome, type=Outcome) for program, outcome in rows}


def save_runs(store: Store, repo: str, release: str, runs: Mapping[str, Outcome]) -> None:
    outcomes = [msgspec.json.encode(outcome).decode() for outcome in runs.values()]
    store.connection.execute(
        "INSERT OR REPLACE INTO example_runs SELECT ?, ?, unnest(?), unnest(?)",
        [repo, release, list(runs), outcomes],
    )
