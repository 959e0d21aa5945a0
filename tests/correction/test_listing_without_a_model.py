import pytest

from annotator.correction.editor import Editor
from annotator.formats.schemes import preset
from annotator.timeml import pairs
from annotator.workflows.changing_scheme import change_scheme
from annotator.workflows.guidelines import save_guidelines
from annotator.workflows.next_documents import Suggester
from annotator.workspace.store import Workspace
from tests.support.documents import ask, store, story
from tests.support.team import Team


def editor_in(name, folder, model=""):
    workspace = Workspace(folder)
    workspace.change_settings(model=model)
    change_scheme(workspace, preset(name))
    return Editor(workspace), store(workspace, story())


def counts(listing):
    return listing.progress.answered, listing.progress.open


def test_pairs_that_need_no_parse_are_listed_at_once_and_counted(tmp_path):
    editor, number = editor_in("dense", tmp_path)
    editor.submit(number, [ask("ei1 BEFORE ei2"), ask("ei2 BEFORE t0")])
    assert counts(editor.workspace.listing(number)) == (3, 6)
    review, run = editor.review(number)
    assert not run.pending and len(review.questions) == 6


@pytest.mark.slow
def test_an_annotator_without_proposals_gets_the_parsed_pairs_and_their_count(tmp_path):
    team = Team(Workspace(tmp_path))
    team.workspace.change_settings(model="linear")
    team["Lea"].change_scheme(preset("matres"))
    number = team.give(story(), proposals=False)
    listed = team.editor.review(number, wait=True, owner=team["Ana"].id, proposals=False)[1]
    save_guidelines(team.workspace, "Editing these lists nothing again.", "")
    _, review, run = team["Ana"].review(number)
    assert run.prediction is listed.prediction and not review.proposals
    assert counts(*team["Ana"].assigned()) == (0, len(review.questions)) != (0, 0)


@pytest.mark.parametrize("model", ["", pytest.param("linear", marks=pytest.mark.slow)])
def test_too_many_pairs_end_the_wait_with_the_cause(tmp_path, monkeypatch, model):
    monkeypatch.setattr(pairs, "MOST_PAIRS", 5)
    editor, number = editor_in("dense", tmp_path, model)
    editor.review(number, wait=True)
    review, run = editor.review(number)
    assert not run.pending and not review.sheet
    assert "lists more than 5 pairs in it. Split it, or lower `sentences`" in run.problem


@pytest.mark.slow
def test_the_pairs_are_still_asked_when_the_model_fails(tmp_path):
    editor, number = editor_in("dense", tmp_path, str(tmp_path / "missing"))
    review, run = editor.review(number, wait=True)
    assert len(review.questions) == 9 and "missing" in run.problem
    assert "The model could not run" in review.prediction.listed.remark
    assert counts(editor.workspace.listing(number)) == (0, 9)


def test_progress_is_noted_again_when_only_a_setting_has_changed(tmp_path):
    editor, number = editor_in("dense", tmp_path)
    editor.submit(number, [ask("ei1 DURING ei2"), ask("ei2 DURING ei3"), ask("ei1 SIMULTANEOUS ei3")])
    assert editor.review(number)[0].progress.conflicts == 0
    editor.workspace.change_settings(during_as_inclusion=True)
    editor.review(number)
    assert editor.workspace.listing(number).progress.conflicts == 1


@pytest.mark.slow
def test_reading_a_document_for_suggestions_also_counts_its_pairs(tmp_path):
    editor, number = editor_in("matres", tmp_path, "linear")
    editor.predictor.when_idle = lambda chores: [chore() for chore in chores]
    assert counts(editor.workspace.listing(number)) == (0, None)
    Suggester(editor).suggestions()
    assert counts(editor.workspace.listing(number)) == (0, 4)
