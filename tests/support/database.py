"""Running a test on both databases. `.ci/with-postgres make test` provides a server."""

import os
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from filelock import FileLock

from annotator.resources import DATABASE_VARIABLE

SERVER = os.environ.get("TLINKER_TEST_DATABASE")


def administer(statement, *values):
    with psycopg.connect(SERVER, autocommit=True) as connection:
        return connection.execute(statement, values or None).rowcount


def drop_connections(url):
    """As a restart of the server does. Returns how many there were."""
    name = url.rpartition("=")[2]
    return administer(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = %s", name
    )


@contextmanager
def empty_database():
    """The URL of a new schema, which is much quicker to make than a database."""
    name = f"tlinker_{uuid.uuid4().hex}"
    url = f"{SERVER}{'&' if '?' in SERVER else '?'}options=-csearch_path%3D{name}&application_name={name}"
    administer(f"CREATE SCHEMA {name}")
    try:
        yield url
    finally:
        administer("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = %s", name)
        administer(f"DROP SCHEMA {name} CASCADE")


@pytest.fixture
def postgres(tmp_path_factory):
    """The URL of an empty database. Tests take turns, as any open transaction keeps deleted rows in the files."""
    if not SERVER:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no PostgreSQL server; run `.ci/with-postgres make test`, or set TLINKER_TEST_DATABASE")
    with FileLock(tmp_path_factory.getbasetemp().parent / "postgres.lock"), empty_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, monkeypatch):
    """None, and then a URL, which commands and `open_workspace` use too."""
    if request.param == "sqlite":
        return None
    monkeypatch.setenv(DATABASE_VARIABLE, url := request.getfixturevalue("postgres"))
    return url


def stored_bytes(workspace):
    """What the database's files hold, deleted rows included. On a server, reading them takes a superuser."""
    if not workspace.database.url:
        return b"".join(path.read_bytes() for path in workspace.folder.glob("workspace.*"))
    files = (
        "SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class "
        "WHERE relnamespace = current_schema()::regnamespace"
    )
    with workspace.database.reading() as connection:
        connection.exec_driver_sql("CHECKPOINT")
        return b"".join(connection.exec_driver_sql(files).scalars())
