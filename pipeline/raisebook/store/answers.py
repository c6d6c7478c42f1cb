"""Replies of models, and requests on their way, in the store."""

from typing import Any

import msgspec

from raisebook.store.database import Store


class Subject(msgspec.Struct, frozen=True, omit_defaults=True):
    """An error that a request asked about."""

    facts: str  # A hash of what defines the error.
    path: str
    repair: bool = False  # The request showed an earlier answer with its faults.
    faulted: bool = False  # The answer failed a check when it arrived.
    anchor: Any = None  # Finds the error again when its facts have changed.
    version: str | None = None  # The release or commit that was asked about.


class Reply(msgspec.Struct, frozen=True):
    id: str
    model: str
    prompt_version: str
    received_at: str
    subjects: list[Subject]
    content: str
    prompt_tokens: int
    completion_tokens: int


class Batch(msgspec.Struct):
    input_file: str
    model: str
    prompt_version: str
    requests: dict[str, list[Subject]]
    batch_id: str | None = None


class FileRequest(msgspec.Struct):
    custom_id: str
    model: str | None
    prompt_version: str
    subjects: list[Subject]


def replies(store: Store, repo: str) -> list[Reply]:
    """Oldest first."""
    rows = store.connection.execute(
        "SELECT id, model, prompt_version, received_at, subjects, content, prompt_tokens, completion_tokens"
        " FROM replies WHERE repo = ? ORDER BY rowid",
        [repo],
    ).fetchall()
    subjects = msgspec.json.Decoder(list[Subject])
    return [
        Reply(id_, model, version, received_at, subjects.decode(asked), content, sent, received)
        for id_, model, version, received_at, asked, content, sent, received in rows
    ]


def add_replies(store: Store, repo: str, new: list[Reply]) -> None:
    """In one statement, so that they share one wait for the disk."""
    rows = [
        (
            r.id,
            r.model,
            r.prompt_version,
            r.received_at,
            msgspec.json.encode(r.subjects).decode(),
            r.content,
            r.prompt_tokens,
            r.completion_tokens,
        )
        for r in new
    ]
    columns = [list(column) for column in zip(*rows, strict=True)]
    store.connection.execute(
        "INSERT INTO replies (repo, id, model, prompt_version, received_at, subjects, content, prompt_tokens,"
        f" completion_tokens) SELECT ?{', unnest(?)' * len(columns)}",
        [repo, *columns],
    )


def open_batches(store: Store, repo: str, endpoint: str) -> list[Batch]:
    rows = store.connection.execute(
        "SELECT input_file, model, prompt_version, requests, batch_id"
        " FROM batches WHERE repo = ? AND endpoint = ? ORDER BY rowid",
        [repo, endpoint],
    ).fetchall()
    requests = msgspec.json.Decoder(dict[str, list[Subject]])
    return [
        Batch(file, model, version, requests.decode(asked), id_) for file, model, version, asked, id_ in rows
    ]


def add_batch(store: Store, repo: str, endpoint: str, batch: Batch) -> None:
    requests = msgspec.json.encode(batch.requests).decode()
    store.connection.execute(
        "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, NULL)",
        [batch.input_file, repo, endpoint, batch.model, batch.prompt_version, requests],
    )


def confirm_batch(store: Store, batch: Batch) -> None:
    store.connection.execute(
        "UPDATE batches SET batch_id = ? WHERE input_file = ?", [batch.batch_id, batch.input_file]
    )


def close_batch(store: Store, batch: Batch) -> None:
    store.connection.execute("DELETE FROM batches WHERE input_file = ?", [batch.input_file])


def add_file_requests(store: Store, repo: str, requests: list[FileRequest]) -> None:
    rows = [
        (r.custom_id, r.model, r.prompt_version, msgspec.json.encode(r.subjects).decode()) for r in requests
    ]
    if rows:
        store.connection.execute(
            f"INSERT OR IGNORE INTO file_requests SELECT ?{', unnest(?::VARCHAR[])' * 4}",
            [repo, *map(list, zip(*rows, strict=True))],
        )


def file_requests(store: Store, repo: str) -> dict[str, FileRequest]:
    query = "SELECT custom_id, model, prompt_version, subjects FROM file_requests WHERE repo = ?"
    subjects = msgspec.json.Decoder(list[Subject])
    return {
        custom_id: FileRequest(custom_id, model, version, subjects.decode(asked))
        for custom_id, model, version, asked in store.connection.execute(query, [repo]).fetchall()
    }
