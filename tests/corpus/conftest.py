import pytest

from annotator.workspace.store import Workspace
from tests.support.team import Team


@pytest.fixture
def team(tmp_path, database):
    return Team(Workspace(tmp_path / "workspace", database))
