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
_SMALLEST_PAGE = 512
_PRAGMAS = (
    # On macOS, a plain fsync leaves the data in the drive's cache.
    "fullfsync = ON",
    "synchronous = FULL",
    "journal_mode = WAL",
    "foreign_keys = ON",
    "secure_delete = ON",
)
_REMEDIES = {
    "SQLITE_FULL": "The disk is full. Free some space; nothing that was saved is lost.",
    "SQLITE_IOERR": "The disk may be full or failing. Free some space, and check it; what was saved is kept.",
    "SQLITE_READONLY": "The folder is read-only. Make it writable, or copy it elsewhere.",
    "SQLITE_CANTOPEN": "The folder may be read-only. Make it writable, or copy it elsewhere.",
    "SQLITE_BUSY": "Another program is keeping it locked. Close that and try again.",
    "SQLITE_NOTADB": f"Its {FILE_NAME} is not a database. {_RESTORE}",
    "SQLITE_CORRUPT": f"Its {FILE_NAME} is damaged. {_RESTORE}",
}


class Sqlite:
    begin_writing = "BEGIN IMMEDIATE"
    begin_snapshot = "BEGIN"

    def __init__(self, folder: Path, wait_seconds: int) -> None:
        self.place, self._lock_file = str(folder), folder / "rounds" / "lock"
        self._file = folder / FILE_NAME
        url = sa.URL.create("sqlite", database=str(self._file))
        self.engine = sa.create_engine(url, connect_args={"timeout": wait_seconds}, max_overflow=-1)
        sa.event.listen(self.engine, "connect", _configure)

    def prepare(self) -> None:
        """Make the file if it is missing, and refuse one that has been cut short.

        SQLite would take an empty file for a new database, and the lost end of a page for zeros.
        """
        try:
            if _size(self._file) < _SMALLEST_PAGE:
                self._create()
            # A full disk can leave half a page at the end, of which the log still has the whole.
            size, has_log = _size(self._file), bool(_size(self._file.with_name(f"{FILE_NAME}-wal")))
        except OSError as error:
            raise WorkspaceError(
                f"{self.place}: the workspace cannot be made ({error.strerror}). Choose another folder."
            ) from error
        with self.engine.connect() as connection:
            if size % connection.exec_driver_sql("PRAGMA page_size").scalar_one() and not (
                has_log and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok"
            ):
                raise self._cut_short()

    def _create(self) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        # A new file is empty for an instant, in which no other process may judge it.
        with FileLock(self._file.with_name("creation.lock")):
            if not self._file.exists():
                try:
                    self.engine.connect().close()
                finally:
                    if not _size(self._file):
                        self._file.unlink(missing_ok=True)
            elif _size(self._file) < _SMALLEST_PAGE:
                raise self._cut_short()

    def _cut_short(self) -> WorkspaceError:
        return WorkspaceError(
            f"{self.place}: the workspace is damaged, as its {FILE_NAME} has been cut short "
            f"({_size(self._file):,} bytes are left). {_RESTORE} If it never held work, delete the file."
        )

    def explain(self, error: BaseException | None) -> tuple[str, str]:
        """The cause, and what to do."""
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        return str(error), _REMEDIES.get(code, "Check the disk and the folder's permissions.")

    def is_outage(self, _error: BaseException | None) -> bool:
        """There is no server that could be away."""
        return False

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


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
