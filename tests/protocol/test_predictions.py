"""Another model's predictions, as the proposals of the correction screen."""

import json
from pathlib import Path

import pytest

from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.formats.schemes import preset
from annotator.workflows.changing_scheme import change_scheme
from annotator.workflows.exporting import prepare_exports
from tests.support.documents import claims, store, story, tlink
from tests.support.predictions import CYCLE, predictions
from tests.support.protocol import Tab


@pytest.fixture
def open_tab(workspace):
    def call(content, name="story.jsonl"):
        number, editor = store(workspace, content, name), Editor(workspace)
        editor.review(number, wait=True)
        return Tab(Access(editor, None, local=True), number)

    return call


def proposals(tab):
    asked = (question for question in tab.look()["questions"] if question["kind"] == "proposal")
    return {"{source} {relation} {target} {confidence}".format(**question) for question in asked}


def models(tab):
    review, _ = tab.access._editor.review(tab.number, wait=True)
    return {link.model for link in review.open_proposals}


def test_of_contradictory_predictions_the_least_sure_is_held_back_wherever_it_stands(open_tab):
    tab = open_tab(predictions(*CYCLE))
    assert proposals(tab) == {"ei1 BEFORE ei2 90", "ei2 BEFORE ei3 80"}
    assert tab.look()["predictions"] == {"model": "mine", "unfit": 1}
    assert tab.look()["conflicts"] == []
    tab.send(tab.answer("ei1 NO_RELATION ei2"))
    assert proposals(tab) == {"ei2 BEFORE ei3 80", "ei3 BEFORE ei1 60"}


def test_a_pair_falls_back_to_its_next_prediction_unless_that_is_unlikely(open_tab):
    def fallback(confidence):
        tab = open_tab(predictions(f"ei1 BEFORE ei3 {confidence}", *CYCLE))
        return tab.look(focus=["ei1", "ei3"])["focus"]["question"]

    question = fallback(0.3)
    assert (question["relation"], question["confidence"], question["model"]) == ("BEFORE", 30, "mine")
    assert question["reason"].endswith("would contradict other links or proposals")
    assert fallback(0.05) is None


def test_an_answer_replaces_all_of_a_pairs_predictions_and_records_the_model(open_tab, workspace):
    tab = open_tab(predictions("ei1 AFTER ei2 0.3", "ei1 BEFORE ei2 0.7"))
    assert proposals(tab) == {"ei1 BEFORE ei2 70"}
    tab.send(tab.answer("ei1 BEFORE ei2", proposed="BEFORE", model="mine", confidence=70))
    (link,) = load_draft(workspace, tab.number).links.values()
    assert (link.relation, link.origin, link.model, link.confidence) == ("BEFORE", "accepted", "mine", 0.7)
    tab.look()
    tab.send(tab.record("undo"))
    assert len(load_draft(workspace, tab.number).links) == 2


def test_an_export_after_an_edit_holds_the_predictions_that_were_proposed(open_tab, workspace):
    tab = open_tab(predictions(*CYCLE))
    tab.send(tab.answer("ei4 BEFORE ei5"))
    (export,) = prepare_exports(workspace, [tab.number])
    assert sorted(claims(export.links)) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei4 BEFORE ei5"]
    assert export.dropped == 1


def test_under_a_scheme_a_pair_whose_prediction_does_not_fit_is_asked_without_one(open_tab, workspace):
    change_scheme(workspace, preset("dense"))
    tab = open_tab(predictions("ei1 BEFORE ei2 0.9", "ei2 BEFORE DCT 0.8", "ei1 AFTER DCT 0.6"))
    assert proposals(tab) == {"ei1 BEFORE ei2 90", "ei2 BEFORE t0 80"}
    assert tab.look(focus=["ei1", "t0"])["focus"]["question"]["kind"] == "pair"


def test_our_model_mixes_in_only_when_it_is_asked_to(open_tab, workspace):
    workspace.change_settings(model="linear")
    tab = open_tab(predictions("ei1 BEFORE ei2 0.9"))
    assert (models(tab), tab.look()["model"]) == ({"mine"}, "")
    tab.send(settings={"mix": True, "model": "linear"})
    assert models(tab) == {"mine", "linear"}
    tab.send(settings={"mix": False})
    tab.send(tab.record("accept-all", confidence=0))
    assert (tab.claims(), models(tab)) == (["ei1 BEFORE ei2"], set())
    assert workspace.settings().model == "linear"


def test_setting_the_predictions_aside_starts_afresh_with_our_model(open_tab, workspace):
    workspace.change_settings(model="linear")
    tab = open_tab(predictions("ei1 BEFORE ei2 0.9"))
    tab.send(tab.record("set-aside"))
    assert (models(tab), tab.look()["predictions"]) == ({"linear"}, None)


@pytest.mark.parametrize(("model", "theirs"), [("linear", None), ("round-2", None), ("llm", "llm")])
def test_a_file_that_our_own_model_annotated_is_no_other_models(open_tab, model, theirs):
    proposed = tlink("ei1 BEFORE ei2", 1, f' origin="tlinker:proposed model={model} confidence=0.60"')
    shown = open_tab(story(tail=proposed), "story.tml").look()["predictions"]
    assert (shown and shown["model"]) == theirs


def test_predictions_without_a_name_are_still_kept_apart(open_tab):
    record = json.loads(predictions("ei1 BEFORE ei2 0.9"))
    del record["links"][0]["model"]
    assert open_tab(json.dumps(record)).look()["predictions"]["model"] == "an unnamed model"


def test_the_surest_of_a_listed_pairs_predictions_is_its_exported_answer(workspace):
    change_scheme(workspace, preset("dense"))
    number = store(workspace, predictions("ei1 AFTER ei2 0.3", "ei1 BEFORE ei2 0.7"), "story.jsonl")
    (export,) = prepare_exports(workspace, [number])
    assert claims(export.answers.rows) == ["ei1 BEFORE ei2"]


def test_the_manuals_recipe_works(run, open_tab, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "predictions.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    Path("story.tml").write_text(story("ei4 AFTER ei5"), "utf-8")
    run("annotate", "story.tml", "--model", "linear", "--to", "jsonl", "--out", "export")
    exec(manual.partition("```python")[2].partition("```")[0], {})
    tab = open_tab(Path("predicted.jsonl").read_text())
    assert proposals(tab) == {f"ei{number} BEFORE ei{number + 1} 70" for number in (1, 2, 3)}
    assert models(tab) == {"mine"}
