import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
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
        words: [each.name for each in workspace.listings(search=words)]
        for words in ("CAFÉ opened", "%", "second", "café bond", "_", "\\", "/", "\0zebra")
    }
    assert list(found.values()) == [["first.tml"], ["second.tml"], ["second.tml"], *[[]] * 5]
