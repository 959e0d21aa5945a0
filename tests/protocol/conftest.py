from concurrent.futures import Future

import pytest

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.editing.spans import SpanDescriber
from annotator.workspace.store import Workspace
from tests.support.documents import store, story
from tests.support.protocol import Tab
from tests.support.team import Team

NO_PHRASES = Future()
NO_PHRASES.set_result({})


@pytest.fixture(autouse=True)
def _phrases_at_once(monkeypatch):
    """Phrases from a parse would arrive between two replies that a test compares."""
    monkeypatch.setattr("annotator.correction.background.BackgroundPredictor.phrases", lambda *_: NO_PHRASES)


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.change_settings(model="")
    return workspace


@pytest.fixture
def tab(workspace):
    """The tab of someone who works alone, on a document with one link."""
    return Tab(Access(Editor(workspace), None, local=True), store(workspace, story("ei1 BEFORE ei2")))


@pytest.fixture
def team(workspace):
    return Team(workspace)


@pytest.fixture
def without_taggers(monkeypatch):
    """Spans get their default attributes, which spares loading spaCy."""

    class Describer(SpanDescriber):
        def __init__(self, model):
            self.prepare = lambda: None

    monkeypatch.setattr("annotator.correction.editor.TaggerDescriber", Describer)
