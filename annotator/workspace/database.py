"""Connections, transactions and the schema's version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from annotator.errors import WorkspaceError
from annotator.workspace.schema import REVISION

FILE_NAME = "workspace.sqlite"
_WAIT_SECONDS = 30
_REMEDIES = {
    "SQLITE_FULL": "The disk is full. Free some space; nothing that was saved is lost.",
    "SQLITE_READONLY": "The folder is read-only. Make it writable, or copy it elsewhere.",
    "SQLITE_CANTOPEN": "Check that the folder exists and is writable.",
    "SQLITE_BUSY": "Another program is keeping it locked. Close that and try again.",
    "SQLITE_NOTADB": f"Its {FILE_NAME} is not a database. Restore it from a backup, or choose another folder.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
}


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WorkspaceError(
                f"{folder}: the workspace cannot be made ({error.strerror}). Choose another folder."
            ) from error
        url = sa.URL.create("sqlite", database=str(folder / FILE_NAME))
        self.engine = sa.create_engine(url, connect_args={"timeout": _WAIT_SECONDS}, max_overflow=-1)
        sa.event.listen(self.engine, "connect", _configure)
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.DatabaseError as error:
            code = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
            remedy = _REMEDIES.get(code, "Check the disk and the folder's permissions.")
            raise WorkspaceError(
                f"{self.folder}: the workspace cannot be used ({error.orig}). {remedy}"
            ) from error

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that excludes other writers from its start, and is on disk when it ends."""
        with self.reading() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def purge_deleted(self) -> None:
        """Empty the write-ahead log, where copies of deleted rows would linger."""
        with self.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self) -> None:
        with self.reading() as connection:
            has_version = sa.inspect(connection).has_table("alembic_version")
            found = (
                connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if has_version else None
            )
        if found == REVISION:
            return
        if found is not None and found > REVISION:
            raise WorkspaceError(
                f"{self.folder}: a newer tlinker made this workspace. Upgrade tlinker to open it; "
                "nothing in it has been changed."
            )
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).parent / "migrations").replace("%", "%%")
        )
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
