"""Naming a server, and what goes wrong with one."""

import socket
import sys
import uuid
from urllib.parse import urlsplit

import psycopg
import pytest
import typer

from annotator.cli.main import cli
from annotator.cli.output import this_command
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.errors import WorkspaceError
from annotator.resources import SAMPLE_CORPUS
from annotator.rounds import jobs
from annotator.workspace import location
from annotator.workspace.database import SIGNPOST
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Log, Workspace
from tests.support.database import SERVER, administer, drop_connections
from tests.support.documents import ask, store, story

STORY = SAMPLE_CORPUS / "timebank" / "ferry-strike.tml"


@pytest.fixture
def refusal(run, tmp_path):
    def call(url):
        result = run("import", STORY, "--workspace", tmp_path / "workspace", "--database", url)
        assert result.code == 2 and "s3cr" not in result.out + result.err
        assert not (tmp_path / "workspace").exists()
        return result.err

    return call


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_every_command_with_a_workspace_takes_a_database():
    commands, seen = [typer.main.get_command(cli)], 0
    for command in commands:
        commands += getattr(command, "commands", {}).values()
        flags = [flag for option in command.params for flag in option.opts]
        assert flags.count("--database") == flags.count("--workspace")
        seen += "--database" in flags
    assert seen > 10


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("postgres://ana:s3cret@{}/work", "server is running"),
        ("postgresql://ana:x@s3cr#t?@{}/work", "server is running"),
        ("postgresql://{}/work?user=ana&password=s3cret", "server is running"),
        ("postgresql://ana:12/s3cret@{}/work", "cannot be read"),
        ("postgresql://ana:%s3cret@{}/work", "cannot be read"),
        (
            "postgresql://ana:s3cret@{}/work?colour=red",
            "the parameter colour, which PostgreSQL does not know",
        ),
        ("postgresql://ana:s3cret@{}/work?sslmode=require&pgbouncer=true", "pooler in session mode"),
        ("postgresql://{}/work?password=a&s3cret=b", "cannot be read"),
        ("postgresql://127.0.0.1:s3cret/work", "cannot be read"),
        ("mysql://ana:s3cret@{}/work", "cannot be read"),
    ],
)
def test_a_bad_url_or_an_absent_server_is_explained_without_the_password(refusal, closed_port, url, words):
    assert words in refusal(url.format(closed_port))


def test_a_missing_driver_says_what_to_install(refusal, closed_port, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert ".[postgres]" in refusal(f"postgres://ana:s3cret@{closed_port}/work")


def test_a_url_becomes_neither_a_folder_nor_part_of_a_manifest(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("import", STORY, "--workspace", "postgres://127.0.0.1/work?password=s3cret")
    assert "with --database" in result.err and not any(tmp_path.iterdir())
    assert this_command() == "tlinker import ferry-strike.tml --workspace URL"


def test_the_servers_refusals_are_explained(refusal, postgres):
    assert "password in the URL" in refusal(f"{postgres}&password=s3cret")
    assert "createdb" in refusal(f"{postgres}&dbname=absent")
    assert "Make the schema" in refusal(f"{postgres}&options=-csearch_path%3Dabsent")
    name = f"tlinker_{uuid.uuid4().hex}"
    administer(f"CREATE DATABASE {name} ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    try:
        assert "LATIN1" in refusal(f"{postgres}&dbname={name}")
    finally:
        administer(f"DROP DATABASE {name} WITH (FORCE)")


def test_another_programs_database_is_left_alone(refusal, postgres):
    with psycopg.connect(postgres, autocommit=True) as connection:
        for table in ("documents (id int)", "alembic_version AS SELECT 'ae1027a6acf' AS version_num"):
            connection.execute(f"CREATE TABLE {table}")
            assert "not tlinker's" in refusal(postgres)
        assert connection.execute("SELECT FROM pg_tables WHERE schemaname = current_schema()").rowcount == 2


def test_forgetting_the_url_does_not_start_an_empty_workspace(run, tmp_path, postgres):
    told = run("import", STORY, "--workspace", tmp_path, "--database", postgres).out
    forgot = run("import", STORY, "--workspace", tmp_path)
    assert forgot.code == 2 and "kept on PostgreSQL" in forgot.err and not (tmp_path / FILE_NAME).exists()
    shown = told + forgot.err + (tmp_path / SIGNPOST).read_text()
    assert shown.count("postgresql://") == 3 and f":{urlsplit(SERVER).password}@" not in shown


def test_a_teams_database_does_not_hide_ones_own_default_workspace(run, tmp_path, postgres, monkeypatch):
    monkeypatch.setattr(location, "user_data_path", lambda _: tmp_path)
    monkeypatch.delenv("TLINKER_WORKSPACE", raising=False)
    run("import", STORY)
    assert "1 document added" in run("import", STORY, "--database", postgres).out
    assert "1 document written" in run("export", "--out", tmp_path / "out").out


def test_a_round_gets_the_url_from_its_environment(tmp_path, postgres, monkeypatch):
    started = []
    monkeypatch.setattr(jobs.subprocess, "Popen", lambda words, env, **_: started.append((words, env)))
    jobs.Launcher(Workspace(tmp_path, postgres)).launch()
    ((words, environment),) = started
    assert environment["TLINKER_DATABASE"] == postgres and "://" not in " ".join(map(str, words))


def test_a_rounds_lock_outlasts_the_servers_limit_on_idle_sessions(tmp_path, postgres):
    impatient = postgres.replace("options=", "options=-cidle_session_timeout%3D300%20")
    database = Workspace(tmp_path, impatient).database
    with database.round_lock() as held, psycopg.connect(impatient, autocommit=True) as witness:
        # The server has now ended a session that has been idle for less time than the lock's.
        while administer("SELECT FROM pg_stat_activity WHERE pid = %s", witness.info.backend_pid):
            pass
        with Workspace(tmp_path, postgres).database.round_lock() as held_twice:
            assert (held, held_twice) == (True, False)
    with database.reading() as connection:
        assert connection.exec_driver_sql("SHOW idle_session_timeout").scalar() == "300ms"


def test_work_goes_on_after_the_connections_are_dropped_even_within_an_edit(tmp_path, postgres, monkeypatch):
    editor = Editor(Workspace(tmp_path, postgres))
    editor.workspace.change_settings(model="")
    number, requests = store(editor.workspace, story()), [ask("ei1 BEFORE ei2"), ask(Action.FINISH)]
    assert drop_connections(postgres)
    editor.submit(number, requests[:1])
    with monkeypatch.context() as patch, pytest.raises(WorkspaceError, match="server is running"):
        patch.setattr(Log, "note_progress", lambda *_, **__: drop_connections(postgres))
        editor.submit(number, requests)
    assert not editor.review(number)[0].progress.finished
    editor.submit(number, requests)
    assert list(load_draft(editor.workspace, number).by_id) == [request.id for request in requests]
