import pytest

from annotator.correction.background import ModelRun
from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.proposals.decoding import rank
from annotator.proposals.prediction import Prediction
from annotator.relations.estimates import Estimate
from annotator.workspace.records import ADJUDICATION
from tests.support.documents import story
from tests.support.protocol import Tab

PANELS = {"near": "picture", "whole": "picture", "timeline": "timeline", "links": "links", "spans": None}


def with_run(tab, run):
    tab.access.as_lead().predictor.get = lambda *_, **__: run


def test_a_reply_follows_the_log(tab):
    before = tab.look()
    assert (before["revision"], before["canUndo"], before["team"]) == (
        0,
        False,
        None,
    )
    tab.send(tab.answer("ei2 BEFORE ei3"))
    after = tab.look()
    assert (after["revision"], after["lastEditTab"], after["progress"]["links"]) == (1, tab.id, 2)


@pytest.mark.parametrize("panel", PANELS)
def test_only_the_open_panel_is_drawn(tab, panel):
    reply = tab.look(panel=panel, focus=["ei1", "ei2"])
    drawn = {name for name in ("picture", "timeline", "links") if reply[name]}
    assert drawn == {PANELS[panel]} - {None}


def test_the_table_of_links_can_be_searched(tab):
    tab.send(tab.answer("ei3 BEFORE ei4"))
    table = tab.look(panel="links", search="DRIED")["links"]
    assert (table["total"], [row["key"] for row in table["rows"]]) == (1, ["ei3 ei4"])


def test_a_pair_in_focus_has_what_follows_and_why(tab):
    tab.send(tab.answer("ei2 BEFORE ei3"))
    focus = tab.look(focus=["ei3", "ei1"])["focus"]
    assert (focus["inferred"]["relation"], focus["why"]["size"]) == ("AFTER", 2)
    assert "BEFORE" in focus["clashing"] and "AFTER" not in focus["clashing"]


@pytest.mark.parametrize("focus", [["ei1", "ei1"], ["ei1", "ei99"], ["ei1"], "ei1", [1, 2], None])
def test_a_focus_that_is_no_pair_is_ignored(tab, focus):
    assert tab.look(focus=focus)["focus"] is None


def test_a_conflict_comes_with_repairs_that_can_be_sent_back(tab):
    tab.send(tab.answer("ei2 BEFORE ei3"), tab.answer("ei3 BEFORE ei1"))
    (conflict,) = tab.look()["conflicts"]
    assert conflict["fresh"] and conflict["size"] == 3
    repair = {name: conflict["repairs"][0][name] for name in ("keys", "source", "target", "relation")}
    assert tab.codes(tab.record("repair", **repair)) == [None]
    assert tab.look()["conflicts"] == []


def test_proposals_are_asked_and_accepted_by_their_percentages(tab):
    estimates = [
        Estimate(source, target, {"BEFORE": chance, "AFTER": 1 - chance}, "made up", chosen=True)
        for source, target, chance in [("ei2", "ei3", 0.9), ("ei4", "ei5", 0.6)]
    ]
    with_run(tab, ModelRun(Prediction("made-up", rank(estimates))))
    reply = tab.look()
    asked = [
        (question["kind"], question["source"], question["confidence"]) for question in reply["questions"]
    ]
    assert asked == [("proposal", "ei2", 90), ("proposal", "ei4", 60)]
    assert reply["focus"]["question"] == reply["questions"][0]
    assert tab.codes(tab.record("accept-all", confidence=90, count=1)) == [None]
    assert tab.claims() == ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]


@pytest.mark.parametrize(
    ("run", "said"), [(ModelRun(), (True, "")), (ModelRun(problem="Broken."), (False, "Broken."))]
)
def test_a_reply_says_whether_the_model_is_at_work_or_has_failed(tab, run, said):
    with_run(tab, run)
    reply = tab.look()
    assert (reply["estimating"], reply["modelProblem"]) == said


def test_completing_the_timeline_asks_one_open_pair(tab):
    reply = tab.look(mode="complete")
    (question,) = reply["questions"]
    assert question["kind"] == "probe" and {question["source"], question["target"]} != {"ei1", "ei2"}
    assert 0 < reply["settled"] < 100


def test_the_text_is_sent_only_when_the_tab_holds_another_version(tab):
    first = tab.look()
    held = {"shape": first["shape"], "stamp": first["stamp"]}
    assert (tab.look(held)["text"], tab.look(held)["standing"]) == (None, None)
    tab.send(tab.record("delete-span", span="ei5", keys=[]))
    assert "ei5" not in [mention["id"] for mention in tab.look(held)["text"]["mentions"]]


def test_the_links_shown_with_a_span_are_those_needed_to_delete_it(tab):
    keys = [link["key"] for link in tab.look(span="ei1")["span"]["links"]]
    assert tab.codes(tab.record("delete-span", span="ei1", keys=keys)) == [None]
    assert tab.claims() == [] and tab.look(span="ei1")["span"] is None


def test_a_removed_document_is_not_shown(tab):
    tab.access.as_lead().set_removed([tab.number], True)
    with pytest.raises(AccessError, match="removed"):
        tab.look()


def test_a_lead_reads_an_annotators_work_and_comments(team):
    number = team.give(story())
    team.do("Ana", number, Action.COMMENT, comment="Unsure.")
    shown = Tab(team["Lea"], number, team["Ana"].id).look()["team"]
    assert (shown["readOnly"], shown["owner"]) == (True, "Ana")
    assert shown["comments"] == [{"by": "Ana", "pair": None, "text": "Unsure."}]


def test_an_adjudication_shows_each_side_of_its_disputes(team):
    number = team.give(story())
    team.do("Ben", number, Action.CHANGE_SPAN, span="ei3", attributes={"class": "STATE"})
    team.annotate("Ana", number, "ei1 BEFORE ei2")
    team.annotate("Ben", number, "ei1 AFTER ei2")
    reply = Tab(team["Jo"], number, ADJUDICATION).look()
    names, (question,) = reply["team"]["names"], reply["questions"]
    opinions = {names[opinion["people"][0]]: opinion["relation"] for opinion in question["opinions"]}
    assert opinions == {"Ana": "BEFORE", "Ben": "AFTER"}
    sides = {names[side["people"][0]]: side["words"] for side in reply["team"]["spanDisputes"]["ei3"]}
    assert sides == {"Ana": "event “closed” · OCCURRENCE · PAST", "Ben": "event “closed” · STATE · PAST"}
