from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest

from annotator.correction.background import ModelRun
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action, Refusal
from annotator.errors import WorkspaceError
from annotator.proposals.decoding import rank
from annotator.proposals.prediction import Prediction
from annotator.relations.estimates import Estimate
from annotator.timeml.links import Origin
from annotator.workspace.location import open_workspace
from annotator.workspace.store import Log
from tests.support.documents import MENTIONS, ask, claims, store, story

ESTIMATES = [
    Estimate(source, target, {"BEFORE": chance, "AFTER": 1 - chance}, "made up", chosen=True)
    for source, target, chance in [("ei2", "ei3", 0.9), ("ei3", "ei4", 0.8), ("ei4", "ei5", 0.6)]
]


def open_editor(folder):
    editor, run = Editor(open_workspace(folder)), ModelRun(Prediction("made-up", rank(ESTIMATES)))
    editor.predictor.get = lambda *_, **__: run
    return editor


@pytest.fixture
def editor(tmp_path, database):
    return open_editor(tmp_path)


@pytest.fixture
def number(editor):
    return store(editor.workspace, story("ei1 BEFORE ei2"))


def shown(editor, number):
    return claims(editor.review(number)[0].graph.links)


def test_a_request_sent_again_is_applied_once_even_after_a_restart(editor, number, tmp_path):
    requests = [ask("ei2 BEFORE ei3"), ask("ei3 BEFORE ei4"), ask(Action.UNDO)]
    edits = editor.submit(number, [*requests, requests[-1]])
    assert open_editor(tmp_path).submit(number, requests) == edits[:3]
    assert shown(open_editor(tmp_path), number) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]


def test_a_refused_request_stays_refused(editor, number):
    early = ask(Action.UNDO)
    editor.submit(number, [early, ask("ei2 BEFORE ei3")])
    assert editor.submit(number, [early])[0].action is Action.REFUSED
    assert len(shown(editor, number)) == 2


def test_a_contradictory_edit_is_saved_and_counted(editor, number):
    editor.submit(number, [ask("ei2 BEFORE ei3"), ask("ei3 BEFORE ei1")])
    progress = editor.workspace.listing(number).progress
    assert (progress.links, progress.answered, progress.conflicts) == (3, 2, 1)


def test_accepting_in_bulk_is_undone_in_one_step(editor, number):
    (edit,) = editor.submit(number, [ask(Action.ACCEPT_ALL, confidence=0.8)])
    assert shown(editor, number) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei4"]
    assert {(change.after.origin, change.after.model) for change in edit.changes} == {
        (Origin.BULK, "made-up")
    }
    editor.submit(number, [ask(Action.UNDO)])
    assert shown(editor, number) == ["ei1 BEFORE ei2"]
    assert editor.workspace.listing(number).progress.open == 3


def test_a_failed_transaction_leaves_the_draft_as_on_disk(editor, number, monkeypatch):
    def fail(*_, **__):
        raise WorkspaceError("the disk is full")

    requests = [ask("ei2 BEFORE ei3"), ask("ei3 BEFORE ei4")]
    with monkeypatch.context() as patch:
        patch.setattr(Log, "note_progress", fail)
        with pytest.raises(WorkspaceError):
            editor.submit(number, requests)
    assert shown(editor, number) == claims(load_draft(editor.workspace, number).links) == ["ei1 BEFORE ei2"]
    editor.submit(number, requests)
    assert len(load_draft(editor.workspace, number).links) == 3


def test_two_editors_see_and_respect_each_others_edits(editor, number, tmp_path):
    other = open_editor(tmp_path)
    other.review(number)
    editor.submit(number, [ask("ei2 BEFORE ei3", tab="a", seen=0)])
    assert other.submit(number, [ask("ei2 AFTER ei3", tab="b", seen=0)])[0].refusal is Refusal.OVERTAKEN
    other.submit(number, [ask("ei4 BEFORE ei5", tab="b", seen=0)])
    assert (
        shown(editor, number)
        == shown(other, number)
        == ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei4 BEFORE ei5"]
    )


def test_editors_writing_at_once_lose_nothing(editor, number, tmp_path):
    editors = [editor, open_editor(tmp_path)]
    wanted = [f"{a} BEFORE {b}" for a, b in combinations(MENTIONS, 2)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda at: editors[at % 2].submit(number, [ask(wanted[at])]), range(len(wanted))))
    assert claims(load_draft(editor.workspace, number).links) == sorted(wanted)


def test_a_finished_document_can_be_reopened(editor, number):
    editor.submit(number, [ask(Action.FINISH)])
    assert editor.workspace.listing(number).progress.finished
    editor.submit(number, [ask(Action.REOPEN)])
    assert not editor.workspace.listing(number).progress.finished


def test_reading_during_as_inclusion_recounts_removed_documents_too(editor):
    number = store(editor.workspace, story("ei1 DURING ei2", "ei1 IS_INCLUDED ei2"))
    assert editor.workspace.listing(number).progress.conflicts == 1
    editor.set_removed([number], True)
    editor.change_scheme(during_as_inclusion=True)
    assert editor.workspace.listing(number).progress.conflicts == 0
