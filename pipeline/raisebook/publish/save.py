"""Validates a commit's dataset and puts it in the store."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import cache
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from pydantic import TypeAdapter, ValidationError

from raisebook.dataset.evidence import Evidence, Skipped
from raisebook.dataset.manifest import Description
from raisebook.dataset.record import Record
from raisebook.errors import RaisebookError
from raisebook.store.database import Store

_SHAPES = {"records": Record, "evidence": Evidence, "skipped": Skipped}
_USUAL_LINE_LIMIT = 250_000

# A file is DuckDB's quickest way in, and JSON holds no raw control character to clash with the delimiter.
_READ_LINES = """
    read_csv($file, columns = {'line': 'VARCHAR'}, auto_detect = false, header = false, delim = chr(1),
             quote = '', escape = '', new_line = '\\n', max_line_size = $longest)
"""


def save(
    store: Store,
    description: Description,
    records: list[Record],
    evidence: list[Evidence],
    skipped: list[Skipped],
) -> None:
    """Call this in a transaction. It writes nothing if the store has the same content already."""
    key = {"repo": description["repo"], "sha": description["commit"]}
    contents: list[Iterable[Mapping[str, Any]]] = [records, evidence, skipped]
    described = _encoder(Description)(description)
    digest = hashlib.sha256(described)
    with ExitStack() as cleanup:
        files = {}
        for (table, shape), rows in zip(_SHAPES.items(), contents, strict=True):
            file = cleanup.enter_context(TemporaryFile(dir=store.out, buffering=1 << 20))
            longest = _write(map(_encoder(shape), rows), file, digest.update)
            files[table] = {"file": f"/dev/fd/{file.fileno()}", "longest": longest}
        stored = store.connection.execute(
            "SELECT content FROM datasets WHERE repo = $repo AND sha = $sha", key
        )
        if stored.fetchall() == [(digest.hexdigest(),)]:
            return
        forget(store, **key)
        for table, source in files.items():
            store.connection.execute(
                f"INSERT INTO {table} SELECT $repo, $sha, line FROM {_READ_LINES}", {**key, **source}
            )
    store.connection.execute(
        "INSERT INTO datasets VALUES (?, ?, ?, ?)", [*key.values(), digest.hexdigest(), described.decode()]
    )


def forget(store: Store, repo: str, sha: str) -> None:
    for table in ("datasets", *_SHAPES):
        store.connection.execute(f"DELETE FROM {table} WHERE repo = ? AND sha = ?", [repo, sha])


def _write(lines: Iterable[bytes], file: IO[bytes], digest: Callable[[bytes], None]) -> int:
    """Returns a length that no line reaches."""
    longest = _USUAL_LINE_LIMIT
    for line in lines:
        digest(line)
        file.writelines((line, b"\n"))
        longest = max(longest, len(line) + 2)
    file.seek(0)
    return longest


@cache
def _encoder(shape: type) -> Callable[[Mapping[str, Any]], bytes]:
    """Validation also puts the keys in the shape's order."""
    validate, encode = TypeAdapter[Any](shape).validator.validate_python, msgspec.json.Encoder().encode

    def checked(row: Mapping[str, Any]) -> bytes:
        try:
            return encode(validate(row))
        except ValidationError as error:
            fault = error.errors()[0]
            subject = " ".join(str(row[key]) for key in ("id", "filePath") if key in row)
            raise RaisebookError(
                f"nothing was published, as {shape.__name__} {subject} breaks the format at "
                f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}. This is a bug in raisebook; until it "
                "is fixed, --exclude can leave the file out."
            ) from None

    return checked
