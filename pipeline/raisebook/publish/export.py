"""Has DuckDB write the files of a stored commit."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_origin, get_type_hints

from raisebook.dataset.manifest import Description, Manifest
from raisebook.dataset.read import ERRORS, EVIDENCE, HISTORY, MANIFEST, PARQUET, SKIPPED, sha256_of
from raisebook.dataset.record import Record
from raisebook.store.database import Store

_WHOLE_NUMBERS = {"httpStatus", "lineNumber", "sourceCodeStart", "sourceCodeEnd", "schemaVersion"}
_COLUMNS = {
    name: ["VARCHAR"] if get_origin(kind) is list else "INTEGER" if name in _WHOLE_NUMBERS else "VARCHAR"
    for name, kind in get_type_hints(Record).items()
}
_AS_LINES = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"

# For each file, slowest first: what to select, from which table, and in what format.
_EXPORTS = {
    PARQUET: (f"unnest(from_json(line, '{json.dumps(_COLUMNS)}'))", "records", "FORMAT parquet"),
    ERRORS: ("""concat('{"record":', line, ',"datasetVersion":"', $version, '"}')""", "records", _AS_LINES),
    EVIDENCE: ("line", "evidence", _AS_LINES),
    SKIPPED: ("line", "skipped", _AS_LINES),
}


def write_files(store: Store, folder: Path, description: Description, version: str, history: bytes) -> str:
    """Returns the SHA-256 of the manifest."""

    def copy(name: str) -> str:
        columns, table, form = _EXPORTS[name]
        values = {"repo": description["repo"], "sha": description["commit"], "file": str(folder / name)}
        with store.reader() as connection:
            connection.execute(
                f"COPY (SELECT {columns} FROM {table} WHERE repo = $repo AND sha = $sha) TO $file ({form})",
                values | ({"version": version} if name == ERRORS else {}),
            )
        return _settle(folder / name)

    with ThreadPoolExecutor() as threads:
        copied = threads.map(copy, _EXPORTS)
        (folder / HISTORY).write_bytes(history)
        digests = {HISTORY: _settle(folder / HISTORY), **dict(zip(_EXPORTS, copied, strict=True))}
    manifest: Manifest = {
        "formatVersion": 1,
        "schemaVersion": 2,
        "datasetVersion": version,
        **description,
        "files": dict(sorted(digests.items())),
    }
    (folder / MANIFEST).write_text(
        json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
    )
    return _settle(folder / MANIFEST)


def _settle(path: Path) -> str:
    """Gives the file's SHA-256, once it would survive a power cut."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
    return sha256_of(path)
