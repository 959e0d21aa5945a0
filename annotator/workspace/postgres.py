"""A workspace on a PostgreSQL server. Its URL may hold a password, so no message ever quotes it."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from annotator.errors import WorkspaceError

if TYPE_CHECKING:
    from psycopg import Connection

_URL = re.compile(
    r"postgres(?:ql)?(?:\+psycopg2?)?://(?:(?P<who>[^/:?]*(?::(?!\d*\?\w+=)[^/]*)?)@)?(?P<where>[^@]*)", re.I
)
_BAD_URL = (
    "The database URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %2F for "
    "a / in the password, %25 for a % and %40 for an @. For SQLite, give no URL."
)
_POOLER = "Connect directly, or through a pooler in session mode; transaction mode does not work."
# Advisory locks are the whole database's, and each of its schemas can hold a workspace.
_WRITER_LOCK, _ROUND_LOCK = (f"{0x746C6B00 + offset}, hashtext(current_schema())" for offset in range(2))
# The lock's connection is idle for a whole round. Servers before version 14 do not have this setting.
_IDLE_LIMIT = "SELECT set_config(name, {}, false) FROM pg_settings WHERE name = 'idle_session_timeout'"
_SERVER_DOWN = (
    "Check that the server is running, and the URL's host and port. Nothing that was saved is lost."
)
_SERVER_FULL = "The server has no connection to spare. Try again, or raise its max_connections."
_RIGHTS = "Ask the server's administrator to make this user the database's owner."
# A failure to connect comes with no code.
_REMEDIES_BY_WORDS = {
    "password": "Check the user and the password in the URL.",
    "role .* does not exist": "Check the user in the URL.",
    "database .* does not exist": "Check its name in the URL, or make it with `createdb`.",
    "pg_hba": "Ask the server's administrator to let this user connect from this machine.",
    "too many|connection slots": _SERVER_FULL,
    "permission denied": _RIGHTS,
    "ssl": "Check the URL's sslmode and the server's certificate.",
}
_REMEDIES_BY_CODE = {
    "25006": "This database is read-only. Give the URL of the primary server.",
    "3F000": "Make the schema that the URL names, or leave it out.",
    "42501": _RIGHTS,
    "53100": "The server's disk is full. Free some space; nothing that was saved is lost.",
    "55P03": "Another program is keeping it locked. Close that and try again.",
    "57P": _SERVER_DOWN,
    "08": _SERVER_DOWN,
}


class Postgres:
    # Each later statement must see what the writer before this one committed, whatever the server's default.
    begin_writing = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
    begin_snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

    def __init__(self, url: str, wait_seconds: int) -> None:
        given = _parameters(url)
        self.place = _without_secrets(given)
        patience = {
            "connect_timeout": 10,
            "keepalives_idle": 30,
            "keepalives_interval": 10,
            "keepalives_count": 3,
        }
        parameters = {"fallback_application_name": "tlinker", **patience, **given, "client_encoding": "utf8"}
        self.engine = sa.create_engine(
            "postgresql+psycopg://",
            # Transactions are begun explicitly, as on SQLite.
            connect_args={**parameters, "autocommit": True},
            pool_pre_ping=True,
            pool_size=10,
            max_overflow=5,
            pool_timeout=wait_seconds,
            use_native_hstore=False,
        )
        sa.event.listen(self.engine, "connect", partial(self._configure, wait_seconds), insert=True)

    def explain(self, error: BaseException | None) -> tuple[str, str]:
        """The cause, and what to do."""
        cause = str(error).strip().partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
        if code := getattr(error, "sqlstate", None):
            fitting = (remedy for start, remedy in _REMEDIES_BY_CODE.items() if code.startswith(start))
            return cause, next(fitting, "The server's log may say more.")
        fitting = (remedy for words, remedy in _REMEDIES_BY_WORDS.items() if re.search(words, cause, re.I))
        return cause, next(fitting, _SERVER_DOWN)

    def is_outage(self, error: BaseException | None) -> bool:
        """Whether the server is away or full, so that the same request may succeed later."""
        return self.explain(error)[1] in (_SERVER_DOWN, _SERVER_FULL)

    def purge_deleted(self, connection: sa.Connection, tables: tuple[sa.Table, ...]) -> None:
        """Rewrite the tables' files and statistics, unless that would keep others waiting behind a backup."""
        connection.exec_driver_sql("SET lock_timeout = '500ms'")
        # The rows are deleted whether or not this succeeds.
        with suppress(sa.exc.DBAPIError):
            connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(table.name for table in tables)}")
        connection.invalidate()

    def continue_numbering(self, connection: sa.Connection, column: sa.Column[int]) -> None:
        sequence = sa.func.pg_get_serial_sequence(column.table.name, column.name)
        following = sa.func.coalesce(sa.func.max(column), 0) + 1
        connection.execute(sa.select(sa.func.setval(sequence, following, False)))

    @contextmanager
    def round_lock(self, wait_seconds: float) -> Iterator[bool]:
        """It belongs to a connection of its own, so the server lets go of it when the process or its host dies."""
        deadline = time.monotonic() + wait_seconds
        attempt = sa.text(f"SELECT pg_try_advisory_lock({_ROUND_LOCK})")
        with self.engine.connect() as connection:
            while not (held := bool(connection.scalar(attempt))) and time.monotonic() < deadline:
                time.sleep(0.05)
            try:
                if held:
                    connection.exec_driver_sql(_IDLE_LIMIT.format("'0'"))
                yield held
            finally:
                if held and not connection.invalidated:
                    # This fails only if the connection has gone, and the lock with it.
                    with suppress(sa.exc.DBAPIError):
                        connection.execute(sa.text(f"SELECT pg_advisory_unlock({_ROUND_LOCK})"))
                        connection.exec_driver_sql(_IDLE_LIMIT.format("reset_val"))

    def _configure(self, wait_seconds: int, connection: "Connection[Any]", _record: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise WorkspaceError(
                f"{self.place}: this database's encoding is {encoding}, which cannot hold every text. "
                "Make one with `createdb --encoding UTF8 --template template0`."
            )
        # An acknowledged edit is on disk, a time is exact, and a host that vanishes does not keep its locks.
        connection.execute(
            f"SET lock_timeout = '{wait_seconds}s'; SET extra_float_digits = 3; SET tcp_keepalives_idle = 30; "
            "SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; "
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
        )


def _parameters(url: str) -> dict[str, Any]:
    """An unescaped / or @ could make part of a password pass for the host, and so be shown."""
    parts = _URL.fullmatch(url.strip())
    if parts is None:
        raise WorkspaceError(_BAD_URL)
    try:
        from psycopg import Error
        from psycopg.conninfo import conninfo_to_dict
        from psycopg.pq import Conninfo
    except ImportError as error:
        raise WorkspaceError(
            'A database URL needs the PostgreSQL driver. In tlinker\'s folder, run: pip install ".[postgres]"'
        ) from error
    who = f"{parts['who'].replace('@', '%40')}@" if parts["who"] else ""
    with suppress(Error, UnicodeError):
        return conninfo_to_dict(f"postgresql://{who}{parts['where']}")
    known = {option.keyword.decode() for option in Conninfo.get_defaults()}
    # Whatever follows a password may be part of it.
    query = parts["where"].partition("?")[2].partition("password=")[0]
    for name in re.findall(r"(?:^|&)([\w-]+)=", query):
        if name not in known:
            remedy = f"Remove it. {_POOLER}" if name == "pgbouncer" else "Correct it or remove it."
            raise WorkspaceError(
                f"The database URL has the parameter {name}, which PostgreSQL does not know. {remedy}"
            )
    raise WorkspaceError(_BAD_URL)


def _without_secrets(parameters: dict[str, Any]) -> str:
    user, host, port, name = (
        parameters.get(key) or os.environ.get(variable, "")
        for key, variable in (
            ("user", "PGUSER"),
            ("host", "PGHOST"),
            ("port", "PGPORT"),
            ("dbname", "PGDATABASE"),
        )
    )
    # Without a host, "user:password" reads as a host and its port.
    if not re.fullmatch(r"[0-9,]*", port):
        raise WorkspaceError(_BAD_URL)
    host = f"[{host}]" if ":" in host else host
    return f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{name}"
