"""Questions come before the model has finished: from the last visit, or from one part of a long text."""

import threading
from concurrent.futures import wait

import pytest

from annotator.access import Access
from annotator.correction import background
from annotator.correction.editor import PROPOSALS_FOLDER, Editor
from annotator.formats.schemes import preset
from annotator.workspace.store import Workspace
from benchmarks.large import made_document
from tests.support.documents import store
from tests.support.protocol import Tab

pytestmark = pytest.mark.slow


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.change_settings(model="linear")
    return workspace


class Visit:
    """A visit is a new server with one tab. Its model's full run waits until it is let go."""

    def __init__(self, workspace, number, monkeypatch):
        self.editor, self.began, self.go = Editor(workspace), threading.Event(), threading.Event()
        self.tab = Tab(Access(self.editor, None, local=True), number)
        monkeypatch.setattr(background, "run_model", self._run)
        self.tab.look()
        assert self.began.wait(120)

    def _run(self, *arguments, run_model=background.run_model):
        self.began.set()
        assert self.go.wait(120)
        return run_model(*arguments)

    def finish(self):
        self.go.set()
        wait([self.editor.predictor._pool.submit(int)])
        return self.tab.look()


def pairs(reply):
    return [(question["source"], question["target"]) for question in reply["questions"]]


@pytest.mark.parametrize("scheme", ["timeml", "timeline", "matres"])
def test_a_second_visit_has_the_first_ones_questions_at_once(workspace, monkeypatch, scheme):
    workspace.adopt_scheme(preset(scheme))
    number = store(workspace, made_document(12).decode())
    first = Visit(workspace, number, monkeypatch)
    assert (first.tab.look()["early"], first.tab.look()["questions"]) == (False, [])
    whole = first.finish()

    second = Visit(workspace, number, monkeypatch)
    early = second.tab.look()
    assert early["early"] and early["estimating"] and early["questions"]
    assert all(question in whole["questions"] for question in early["questions"])
    assert early["phrases"]["stamp"] == whole["phrases"]["stamp"]
    assert second.finish() == whole


@pytest.mark.parametrize("change", ["model", "scheme", "damage", "nonsense"])
def test_stored_proposals_are_not_used_once_anything_behind_them_has_changed(workspace, monkeypatch, change):
    number = store(workspace, made_document(12).decode())
    Visit(workspace, number, monkeypatch).finish()
    (stored,) = (workspace.folder / PROPOSALS_FOLDER).iterdir()
    if change == "model":
        workspace.change_settings(model="markers")
    elif change == "scheme":
        workspace.adopt_scheme(preset("tempeval"))
    else:
        stored.write_bytes(stored.read_bytes()[:-30] if change == "damage" else b"nonsense")
    visit = Visit(workspace, number, monkeypatch)
    assert not visit.tab.look()["early"]
    assert not visit.finish()["estimating"]


def test_a_long_document_begins_with_the_part_that_was_last_worked_on(workspace, monkeypatch):
    monkeypatch.setattr(background, "LONG_MENTIONS", 100)
    number = store(workspace, made_document(240).decode())
    workspace.change_settings(model="")
    tab = Tab(Access(Editor(workspace), None, local=True), number)
    assert tab.codes(tab.answer("ei201 BEFORE ei203")) == [None]
    workspace.change_settings(model="linear")

    visit = Visit(workspace, number, monkeypatch)
    early = visit.tab.look()
    events = [int(end[2:]) for pair in pairs(early) for end in pair if end.startswith("ei")]
    assert early["early"] and 180 < min(events) < 201
    assert early["confidences"] == []

    (source, target), relation = pairs(early)[0], early["questions"][0]["relation"]
    assert visit.tab.codes(visit.tab.answer(f"{source} {relation} {target}")) == [None]
    assert workspace.listing(number).progress.open is None
    whole = visit.finish()
    assert not whole["early"] and {"ei0", "ei1"} & set(pairs(whole)[0])
    assert workspace.listing(number).progress.open == whole["progress"]["open"] > len(early["questions"])
