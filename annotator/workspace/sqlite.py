"""A workspace in one file of its folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock, Timeout

from annotator.errors import WorkspaceError

FILE_NAME = "workspace.sqlite"
_RESTORE = "Restore it from a backup into another folder, with `tlinker restore`."
_REMEDIES = {
    "SQLITE_FULL": "The disk is full. Free some space; nothing that was saved is lost.",
    "SQLITE_IOERR": "The disk may be full or failing. Free some space, and check it; what was saved is kept.",
    "SQLITE_READONLY": "The folder is read-only. Make it writable, or copy it elsewhere.",
    "SQLITE_CANTOPEN": "The folder may be read-only. Make it writable, or copy it elsewhere.",
    "SQLITE_BUSY": "Another program is keeping it locked. Close that and try again.",
    "SQLITE_NOTADB": f"Its {FILE_NAME} is not a database. {_RESTORE}",
    "SQLITE_CORRUPT": _RESTORE,
}


class Sqlite:
    begin_writing = "BEGIN IMMEDIATE"
    begin_snapshot = "BEGIN"

    def __init__(self, folder: Path, wait_seconds: int) -> None:
        self.place, self._lock_file = str(folder), folder / "rounds" / "lock"
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WorkspaceError(
                f"{folder}: the workspace cannot be made ({error.strerror}). Choose another folder."
            ) from error
        url = sa.URL.create("sqlite", database=str(folder / FILE_NAME))
        self.engine = sa.create_engine(url, connect_args={"timeout": wait_seconds}, max_overflow=-1)
        sa.event.listen(self.engine, "connect", _configure)

    def explain(self, error: BaseException | None) -> tuple[str, str]:
        """The cause, and what to do."""
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        return str(error), _REMEDIES.get(code, "Check the disk and the folder's permissions.")

    def purge_deleted(self, connection: sa.Connection, _tables: tuple[sa.Table, ...]) -> None:
        """Deleted rows are overwritten, but copies would linger in the write-ahead log."""
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def continue_numbering(self, _connection: sa.Connection, _column: sa.Column[int]) -> None:
        """SQLite always counts on from the highest number."""

    @contextmanager
    def round_lock(self, wait_seconds: float) -> Iterator[bool]:
        lock = FileLock(self._lock_file)
        try:
            lock.acquire(wait_seconds)
        except Timeout:
            pass
        except OSError as error:
            raise WorkspaceError(
                f"{self._lock_file.parent}: cannot be written ({error.strerror}). Make it writable."
            ) from error
        try:
            yield lock.is_locked
        finally:
            lock.release()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
