"""What example programs did on each release."""

from collections.abc import Mapping

from raisebook.store.database import Store


def stored_runs(store: Store, repo: str, release: str | None) -> dict[str, str]:
    """Each program's outcome, as JSON."""
    query = "SELECT program, outcome FROM example_runs WHERE repo = ? AND release = ?"
    return dict(store.connection.execute(query, [repo, release]).fetchall())


def save_runs(store: Store, repo: str, release: str, outcomes: Mapping[str, str]) -> None:
    _replace(store, "example_runs", repo, release, outcomes)


def stored_verdicts(store: Store, repo: str) -> list[tuple[str, str, bool]]:
    """An example's hash, a release, and whether it passed there."""
    query = "SELECT example, release, passed FROM example_verdicts WHERE repo = ? ORDER BY release"
    return store.connection.execute(query, [repo]).fetchall()


def save_verdicts(store: Store, repo: str, release: str, passed: Mapping[str, bool]) -> None:
    _replace(store, "example_verdicts", repo, release, passed)


def _replace(store: Store, table: str, repo: str, release: str, rows: Mapping[str, object]) -> None:
    store.connection.execute(
        f"INSERT OR REPLACE INTO {table} SELECT ?, ?, unnest(?), unnest(?)",
        [repo, release, list(rows), list(rows.values())],
    )
