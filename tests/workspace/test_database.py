import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from annotator.errors import WorkspaceError
from annotator.workspace import migrations, schema
from annotator.workspace.database import Database
from annotator.workspace.records import Settings
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace
from tests.support.documents import store, story


def test_the_migrations_build_the_schema(tmp_path, database):
    with Database(tmp_path, database).reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    assert ScriptDirectory(str(Path(migrations.__file__).parent)).get_current_head() == schema.REVISION


def test_a_newer_workspace_is_refused_and_left_alone(tmp_path):
    Workspace(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(WorkspaceError, match="newer tlinker"):
        Workspace(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_workspace_that_cannot_be_opened_says_why(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database " * 100)
    with pytest.raises(WorkspaceError, match="Restore it from a backup"):
        Workspace(tmp_path)
    with pytest.raises(WorkspaceError, match="cannot be made"):
        Workspace(tmp_path / FILE_NAME)


@pytest.mark.parametrize("left", [-1, -1000, -1024, -4096, 4096, 100, 1, 0])
def test_a_database_that_was_cut_short_is_called_damaged_and_left_alone(run, tmp_path, left):
    with closing(Workspace(tmp_path / "work")) as workspace:
        store(workspace, story(tail=f"<!-- {'x' * 20000} -->"))
    file = tmp_path / "work" / FILE_NAME
    file.write_bytes(cut := file.read_bytes()[:left])
    result = run("export", "--workspace", file.parent, "--out", tmp_path / "out")
    assert result.code == 2 and "is damaged" in result.err and "Restore it from a backup" in result.err
    assert file.read_bytes() == cut


@pytest.mark.slow
def test_a_cut_is_also_found_beside_the_log_of_an_app_that_was_killed(tmp_path):
    with closing(Workspace(tmp_path / "work")) as workspace:
        for number in range(40):
            store(workspace, story(tail=f"<!-- {number} -->"), f"{number}.tml")
    running = Workspace(workspace.folder)
    running.change_settings(algebra="bruce")
    shutil.copytree(workspace.folder, tmp_path / "copy")
    file = tmp_path / "copy" / FILE_NAME
    os.truncate(file, file.stat().st_size - 1000)
    assert file.with_name(f"{FILE_NAME}-wal").stat().st_size
    with pytest.raises(WorkspaceError, match="is damaged"):
        Workspace(file.parent)


def test_half_a_page_that_the_log_holds_whole_is_no_damage(tmp_path):
    """A disk that fills while the log is being copied into the file leaves this."""
    workspace = Workspace(tmp_path / "work")
    number = store(workspace, story())
    shutil.copytree(workspace.folder, tmp_path / "copy")
    file = tmp_path / "copy" / FILE_NAME
    os.truncate(file, file.stat().st_size + 1000)
    assert Workspace(file.parent).source(number) == workspace.source(number)


def test_a_commit_reaches_the_drive_itself_on_macos(tmp_path):
    with Database(tmp_path).reading() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


def test_importing_needs_no_returning_clause(tmp_path):
    workspace, statements = Workspace(tmp_path), []
    # This is what SQLAlchemy sets for SQLite before 3.35.
    workspace.database.engine.dialect.insert_returning = False
    sa.event.listen(
        workspace.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2])
    )
    assert [store(workspace, story(claim), claim) for claim in ("ei1 BEFORE ei2", "ei1 AFTER ei2")] == [1, 2]
    assert statements and not any("RETURNING" in statement for statement in statements)


def test_settings_and_identity_last_whatever_the_folder_is_called(tmp_path, database):
    folder = tmp_path / "50% of #1 é"
    first = Workspace(folder, database)
    first.change_settings(algebra="bruce")
    second = Workspace(folder, database)
    assert second.settings() == Settings(algebra="bruce")
    assert first.id == second.id != Workspace(tmp_path / "other").id


def test_search_needs_every_word_and_takes_them_literally(tmp_path, database):
    workspace = Workspace(tmp_path, database)
    store(workspace, story(), "first.tml")
    store(workspace, story().replace("café", "5% bond"), "second.tml")
    found = {
        words: [listing.name for listing in workspace.listings(search=words)]
        for words in ("CAFÉ opened", "%", "second", "café bond", "_", "\\", "/", "\0zebra")
    }
    assert list(found.values()) == [["first.tml"], ["second.tml"], ["second.tml"], *[[]] * 5]
