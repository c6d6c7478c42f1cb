"""The DuckDB file that holds every commit built under one output folder."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Self

import duckdb

from raisebook.dataset.locate import cache_folder, store_file
from raisebook.errors import RaisebookError
from raisebook.store.signals import termination_as_exception

MIGRATIONS = Path(__file__).parent / "migrations"

# To append to a table, DuckDB rewrites its last row group, so small groups keep each build's write small.
_OPTIONS = "TYPE duckdb, ROW_GROUP_SIZE 2048"
_QUERY_ERRORS = (duckdb.ProgrammingError, duckdb.IntegrityError, duckdb.DataError)


class Store:
    """While it is open, no other process can write to the output folder. `with` blocks may be nested."""

    connection: duckdb.DuckDBPyConnection

    def __init__(self, out: Path) -> None:
        self.out = out.resolve()
        self.path = store_file(self.out)

    def __enter__(self) -> Self:
        if "?" in str(self.out) or not str(self.out).isprintable():  # DuckDB takes `?` for a URL's query.
            raise RaisebookError(
                f"the store cannot be kept in {str(self.out)!r}, as that path has a `?` or an unprintable "
                "character. Choose another --out."
            )
        try:
            cache_folder(self.out).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._explain(error) from None
        # Connections to one named in-memory database share what is attached to it, and so its lock.
        self.connection = duckdb.connect(
            f":memory:{hashlib.sha256(bytes(self.path)).hexdigest()}",
            config={
                "autoinstall_known_extensions": False,
                "temp_directory": str(cache_folder(self.out) / "spill"),
            },
        )
        try:
            if not self.path.exists():
                self._create()
            self.connection.execute(f"ATTACH IF NOT EXISTS {_quoted(self.path)} AS store ({_OPTIONS})")
            self.connection.execute("USE store; SET enable_progress_bar = false")
            self._migrate()
        except (duckdb.Error, OSError) as error:
            self.connection.close()
            raise self._explain(error) from None
        except BaseException:
            self.connection.close()
            raise
        self._cleanup = ExitStack()
        self._cleanup.enter_context(termination_as_exception())
        self._cleanup.callback(self.connection.close)  # This moves the write-ahead log into the file.
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self._cleanup.close()
        if error and (_is_storage_error(error) or (isinstance(error, OSError) and _cannot_write(error))):
            raise self._explain(error) from None
        if error and isinstance(error.__cause__, KeyboardInterrupt):  # DuckDB wraps a Ctrl-C in a query.
            raise error.__cause__

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):  # After a fatal error there is nothing left to roll back.
                self.connection.rollback()
            raise
        self.connection.commit()

    def reader(self) -> duckdb.DuckDBPyConnection:
        """A connection for another thread."""
        return self.connection.cursor().execute("USE store; SET enable_progress_bar = false")

    def flush(self) -> None:
        self.connection.execute("CHECKPOINT store")

    def _create(self) -> None:
        """Links a finished draft into place: unlike a rename, that cannot replace another process's store."""
        with TemporaryDirectory(dir=self.out, prefix=".new-") as folder:
            draft = store_file(Path(folder))
            self.connection.execute(f"ATTACH {_quoted(draft)} AS draft ({_OPTIONS})")
            self.connection.execute("CREATE TABLE draft.format AS SELECT 0 AS version; DETACH draft")
            try:
                os.link(draft, self.path)
            except FileExistsError:
                return

    def _migrate(self) -> None:
        ((version,),) = self.connection.execute("SELECT version FROM format").fetchall()
        newest = max(int(folder.name) for folder in MIGRATIONS.glob("[0-9]*"))
        if version > newest:
            raise RaisebookError(
                f"{self.path} has format {version}, and this raisebook knows formats up to {newest}. "
                "Upgrade raisebook, or choose another --out."
            )
        for step in range(version + 1, newest + 1):
            with self.transaction():
                for script in sorted((MIGRATIONS / str(step)).glob("*.sql")):
                    self.connection.execute(script.read_text(encoding="utf-8"))
                self.connection.execute("UPDATE format SET version = ?", [step])
                if step == newest:
                    from raisebook.store.dataset_tables import fit_tables  # Late, as it loads pydantic.

                    fit_tables(self.connection)

    def _explain(self, error: BaseException) -> RaisebookError:
        text = str(error).partition("\n")[0]
        if "Could not set lock" in text:
            holder = re.search(r" \(PID \d+\)", text)
            return RaisebookError(
                f"{self.path} is locked by another process{holder[0] if holder else ''}. Wait for it to "
                "finish, or choose another --out."
            )
        if isinstance(error, duckdb.OutOfMemoryException):
            return RaisebookError(f"there is too little memory for the store: {text}")
        if cause := _cannot_write(error):
            return RaisebookError(
                f"cannot write to {self.out}: {cause}. Make room or allow writing there, or choose another "
                "--out. Earlier datasets are whole."
            )
        if "WAL does not match" in text:
            return RaisebookError(
                f"{self.path}.wal belongs to another store than {self.path}. Put it beside its own store, "
                "as it may hold that store's newest answers."
            )
        if "newer version of DuckDB" in str(error):
            return RaisebookError(f"{self.path} was written by a newer DuckDB. Upgrade raisebook.")
        return RaisebookError(
            f"{self.path} is damaged ({text}). Restore it from a backup, or move it and any .wal "
            "file aside to start a new store, which will lack its model answers and history. The datasets "
            "can still be read."
        )


def _is_storage_error(error: BaseException) -> bool:
    return isinstance(error, duckdb.Error) and not isinstance(error, _QUERY_ERRORS)


def _cannot_write(error: BaseException) -> str | None:
    # DuckDB gives the system's reason only as text.
    found = re.search(
        r"No space left on device|quota exceeded|File too large|Read-only file system|Permission denied"
        r"|Operation not permitted|Not a directory|Is a directory|File exists",
        str(error),
    )
    return found[0] if found else None


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"  # ATTACH takes no parameters.
