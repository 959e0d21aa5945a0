"""Connections, transactions and the schema's version, on SQLite or PostgreSQL."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from annotator.errors import OutputError, TlinkerError, WorkspaceError
from annotator.files import write_atomically
from annotator.workspace.postgres import Postgres
from annotator.workspace.schema import REVISION
from annotator.workspace.sqlite import Sqlite

SIGNPOST = "on-postgresql.txt"
"""Left in a folder that is used with a server, so that forgetting the URL does not start a second workspace."""
_WAIT_SECONDS = 30


class OutageError(WorkspaceError):
    """The database's server cannot be reached now. The same request may succeed later."""


class Database:
    """The SQLite file in `folder`, or else the PostgreSQL database at `url`."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder, self.url = folder, url or None
        if not url:
            _heed_signpost(folder)
        self.backend = Postgres(url, _WAIT_SECONDS) if url else Sqlite(folder, _WAIT_SECONDS)
        self.engine, self.place = self.backend.engine, self.backend.place
        # Writers that collide in SQLite sleep and retry, and in PostgreSQL each would hold a connection.
        self._queue = threading.Lock()
        try:
            if isinstance(self.backend, Sqlite):
                with self._explaining():
                    self.backend.prepare()
            self._migrate()
        except TlinkerError:
            self.close()
            raise
        if url:
            # Only rounds need the folder, so one that cannot be written is no reason to stop.
            with suppress(OutputError):
                write_atomically(folder / SIGNPOST, f"{self.place}\n".encode())

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Each statement sees all that has been committed before it."""
        with self._explaining(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """Every statement sees the same moment, and no writer waits."""
        with self.reading() as connection:
            connection.exec_driver_sql(self.backend.begin_snapshot)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that excludes other writers from its start, on any host, and is on disk when it ends."""
        if not self._queue.acquire(timeout=_WAIT_SECONDS):
            raise self._busy()
        try:
            with self.reading() as connection:
                connection.exec_driver_sql(self.backend.begin_writing)
                yield connection
                connection.commit()
        finally:
            self._queue.release()

    @contextmanager
    def round_lock(self, wait_seconds: float = 0) -> Iterator[bool]:
        """Whether the lock was had. It is let go when the process ends, however it ends."""
        with self._explaining(), self.backend.round_lock(wait_seconds) as held:
            yield held

    def purge_deleted(self, *tables: sa.Table) -> None:
        """Clear what deleted rows leave in the database's files."""
        with self.reading() as connection:
            self.backend.purge_deleted(connection, tables)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            raise self._failure(error.orig) from error
        except sa.exc.TimeoutError as error:
            raise self._busy() from error

    def _failure(self, error: BaseException | None) -> TlinkerError:
        cause, remedy = self.backend.explain(error)
        kind = OutageError if self.backend.is_outage(error) else WorkspaceError
        return kind(f"{self.place}: the workspace cannot be used ({cause}). {remedy}")

    def _busy(self) -> WorkspaceError:
        return WorkspaceError(
            f"{self.place}: the workspace has been busy for {_WAIT_SECONDS} seconds. Try again."
        )

    def _is_current(self, connection: sa.Connection) -> bool:
        tables = set(sa.inspect(connection).get_table_names())
        if not tables:
            return False
        found = ""
        if {"alembic_version", "documents", "edits"} <= tables:
            found = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""
        if not re.fullmatch(r"[0-9]{4}", found):
            raise WorkspaceError(
                f"{self.place}: this database holds tables that are not tlinker's ({', '.join(sorted(tables)[:3])}), "
                f"so it is left alone. Choose {'an empty database' if self.url else 'another folder'}."
            )
        if found > REVISION:
            raise WorkspaceError(
                f"{self.place}: a newer tlinker made this workspace. Upgrade tlinker to open it; "
                "nothing in it has been changed."
            )
        return found == REVISION

    def _migrate(self) -> None:
        with self.reading() as connection:
            if self._is_current(connection):
                return
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).parent / "migrations").replace("%", "%%")
        )
        with self.writing() as connection:
            # Another process may have got there first.
            if not self._is_current(connection):
                config.attributes["connection"] = connection
                command.upgrade(config, "head")


def _heed_signpost(folder: Path) -> None:
    try:
        place = (folder / SIGNPOST).read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return
    raise WorkspaceError(
        f"{folder}: this workspace is kept on PostgreSQL, at {place}. Give its URL with --database or "
        f"TLINKER_DATABASE. To use SQLite instead, name another folder or delete {SIGNPOST} from this one."
    )
