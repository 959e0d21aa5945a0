import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from annotator.correction.drafts import load_draft
from annotator.workflows.studies.making import from_defaults
from annotator.workspace import backups, schema, sqlite
from annotator.workspace.attendance import Attendance
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies
from tests.support.documents import store, story
from tests.support.team import Team


def rows(workspace):
    with workspace.database.reading() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(table.select())))
            for table in schema.metadata.sorted_tables
        }


def busy_team(folder, url=None):
    team = Team(Workspace(folder, url))
    team.annotate("Ana", team.give(story()), "ei1 BEFORE ei2")
    team.bring("Cy", story("ei2 AFTER ei3"))
    with team.workspace.documents() as documents:
        documents.keep_original(1, [("Zoë 😊.txt", b"\xff\xfe\0a"), ("a.ann", b"")])
    team.people.sign_in(team.people.new_link(team.people.named("Ana")))
    study = Studies(team.workspace.database).add("study", from_defaults())
    attendance = Attendance(team.workspace.database, study.id)
    attendance.consent("key", "a\0b")
    attendance.finish_practice("key")
    attendance.describe("key", False, {"z": "1", "a": "2"})
    attendance.answer("key", attendance.place("key").ticket, "when", 5)
    return team


def rewritten(path, database, **manifest):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(backups.MANIFEST, json.dumps({"format": 1, "schema": "0001", **manifest}))
        archive.writestr(FILE_NAME, database)
    return path


@pytest.fixture
def backup(tmp_path):
    """Of a SQLite workspace in the folder `first`."""
    backups.back_up(busy_team(tmp_path / "first").workspace, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.mark.slow
def test_every_row_survives_the_way_there_and_back(run, tmp_path, backup, database):
    told = run("restore", backup, "--workspace", tmp_path / "second").out
    assert "1 document, 3 edits, 5 team members and 1 study response" in told
    assert run("backup", tmp_path / "again.zip", "--workspace", tmp_path / "second").code == 0
    run("restore", tmp_path / "again.zip", "--workspace", tmp_path / "third", "--database", "")
    second = Workspace(tmp_path / "second", database)
    assert rows(Workspace(tmp_path / "first")) == rows(second) == rows(Workspace(tmp_path / "third"))
    assert [kept[1:] for kept in second.originals(1)] == [("Zoë 😊.txt", b"\xff\xfe\0a"), ("a.ann", b"")]
    assert store(second, story(), "new.tml") == 2


@pytest.mark.slow
def test_a_backup_is_of_one_moment_and_nobody_waits_for_it(tmp_path, database, monkeypatch):
    team, batches = busy_team(tmp_path / "first", database), backups._batches
    before = rows(team.workspace)

    def read_while_people_work(source):
        remaining = batches(source)
        yield next(remaining)
        team.annotate("Ben", team.give(story(), name="late.tml"), "ei1 AFTER ei2")
        yield from remaining

    with monkeypatch.context() as patch:
        patch.setattr(backups, "_batches", read_while_people_work)
        backups.back_up(team.workspace, tmp_path / "backup.zip")
    with backups.opened_backup(tmp_path / "backup.zip") as opened:
        backups.restore(opened, restored := Workspace(tmp_path / "second"))
    assert rows(restored) == before != rows(team.workspace)


def test_a_restore_is_all_or_nothing_and_never_covers_work(run, tmp_path, backup, database, monkeypatch):
    workspace = Workspace(tmp_path / "second", database)
    empty = rows(workspace)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(backups, "_inventory", lambda _: 1 / 0)
        run("restore", backup, "--workspace", workspace.folder)
    assert rows(workspace) == empty
    Studies(workspace.database).add("mine", from_defaults())
    before, result = rows(workspace), run("restore", backup, "--workspace", workspace.folder)
    assert result.code == 2 and "already work here" in result.err and rows(workspace) == before


def test_a_bad_backup_is_refused_before_a_workspace_is_made(run, tmp_path, backup):
    whole, path = backup.read_bytes(), tmp_path / "bad.zip"
    middle = len(whole) // 2

    def refusal():
        result = run("restore", path, "--workspace", tmp_path / "new")
        assert result.code == 2 and result.err.startswith(str(path)) and not (tmp_path / "new").exists()
        return result.err

    assert "No such file" in refusal()
    for content, words in {
        b"": "not a backup",
        story().encode(): "not a backup",
        whole[:middle]: "cut short",
        whole[:middle] + bytes([whole[middle] ^ 0xFF]) + whole[middle + 1 :]: "damaged",
    }.items():
        path.write_bytes(content)
        assert words in refusal()
    for manifest in ({"format": 2}, {"schema": "9999"}):
        rewritten(path, b"", **manifest)
        assert "newer tlinker" in refusal()
    for content in (b"", b"junk" * 100):
        rewritten(path, content)
        assert "damaged" in refusal()


@pytest.mark.slow
def test_a_backup_covers_only_an_earlier_one_and_only_whole(run, tmp_path, backup, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    earlier, first = backup.read_bytes(), ("--workspace", tmp_path / "first")
    assert "give --replace" in run("backup", backup, *first).err
    assert "not a backup" in run("backup", tmp_path / "first" / FILE_NAME, "--replace", *first).err
    assert "is empty" in run("backup", backup, "--replace", "--workspace", tmp_path / "mistyped").err
    with monkeypatch.context() as patch:
        patch.setattr(backups.os, "fsync", full)
        assert "No space left" in run("backup", backup, "--replace", *first).err
    assert backup.read_bytes() == earlier and not list(tmp_path.glob("tlinker-*"))
    assert run("backup", backup, "--replace", *first).code == 0


@pytest.mark.parametrize("pages", [3, 60])
def test_a_backup_to_a_full_disk_blames_that_disk(run, tmp_path, database, monkeypatch, pages):
    """The disk fills while the copy's tables are made, or while their rows are copied."""
    store(Workspace(tmp_path / "first", database), story(tail=f"<!-- {'x' * 500_000} -->"))
    target, configure = tmp_path / "stick" / "backup.zip", sqlite._configure

    def on_a_small_disk(connection, record):
        configure(connection, record)
        if "stick" in connection.execute("PRAGMA database_list").fetchone()[2]:
            connection.execute(f"PRAGMA max_page_count = {pages}")

    monkeypatch.setattr(sqlite, "_configure", on_a_small_disk)
    result = run("backup", target, "--workspace", tmp_path / "first")
    assert result.code == 2 and not any(target.parent.iterdir())
    assert result.err.startswith(f"{target}: cannot be written (database or disk is full). Free some space")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "file", "folder"), [("backup", "scratch/new.zip", "first"), ("restore", "backup.zip", "new")]
)
def test_a_killed_backup_or_restore_leaves_no_copy_behind(tmp_path, backup, command, file, folder):
    pausing = (
        "from annotator.cli.main import main\n"
        "from annotator.workspace import backups\n"
        "backups._inventory = lambda _: input('copied\\n')\n"
        "main()"
    )
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-u", "-c", pausing, command, tmp_path / file, "--workspace", tmp_path / folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(scratch)},
    ) as process:
        assert process.stdout.readline().strip() == b"copied"
        assert len(list(scratch.glob(f"tlinker-unfinished-{command}-*/{FILE_NAME}"))) == 1
        process.kill()
        # The process that cleans up has the same output, which ends when it does.
        process.stdout.read()
    assert not any(scratch.iterdir())


def test_a_backup_of_an_older_schema_is_migrated(run, tmp_path, database):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(
            (Path(__file__).parent / "released" / "0001.sql").read_text(encoding="utf-8")
        )
        old = rewritten(tmp_path / "old.zip", connection.serialize())
    assert run("restore", old, "--workspace", tmp_path / "new").code == 0
    assert load_draft(Workspace(tmp_path / "new", database), 1).finished
