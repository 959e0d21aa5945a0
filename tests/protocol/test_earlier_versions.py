"""Requests wait in a browser, and edits in a log, while tlinker is upgraded. Never update these records."""

import json

import pytest

from annotator.correction.drafts import load_draft
from annotator.editing.edits import Action, Edit, Refusal
from annotator.timeml.links import Origin
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.schema import edits
from tests.support.documents import claims, story
from tests.support.editing import selecting
from tests.support.protocol import Tab

OVERTAKEN = "Another tab changed this first, so that was kept."
HAS_LINKS = "Links would go with it that you have not been shown, so it is not deleted."


@pytest.mark.parametrize("names_its_log", [True, False], ids=["with teams", "before teams"])
def test_a_waiting_outbox_is_carried_out_with_all_its_extra_fields(
    tab, workspace, without_taggers, names_its_log
):
    draft = load_draft(workspace, tab.number)
    (in_file,) = draft.links
    pair = {"source": "ei2", "target": "ei3"}
    offer = {"proposed": "BEFORE", "model": "linear", "confidence": 87}
    records = [
        tab.record("set-aside"),
        tab.record("bring-back"),
        tab.record("accept-all", confidence=80, count=0),
        tab.record("answer", **pair, key=None, relation="BEFORE", **offer),
        tab.answer("ei3 BEFORE ei4", proposed="BEFORE", model=None, confidence=None),
        tab.answer("ei4 BEFORE ei5", seen=None),
        tab.record("skip", source="ei1", target="ei5"),
        tab.record("undo", source="ei1", target="ei5"),
        tab.record("redo"),
        tab.record("repair", keys=["ei3 ei4"], source="ei3", target="ei4", relation="AFTER"),
        tab.record("repair", keys=["ei4 ei5"], source="ei4", target="ei5", relation=None),
        tab.record("delete", key=in_file, source="ei1", target="ei2"),
        tab.record("delete", key="a defective link has no ends"),
        tab.record("add-span", kind="signal", **selecting(draft, "The")),
        tab.record("move-span", span="ei1", **selecting(draft, "café opened"), afresh=False),
        tab.record("change-span", span="t0", attributes={"value": "2024-05-03"}, type="DATE"),
        tab.record("set-date", attributes={"value": "2024-05-04"}),
        tab.record("confirm-spans", keys=["ei1"]),
        tab.record("confirm-all"),
        tab.record("delete-span", span="ei5", keys=[]),
        tab.record("undo", restores=["ei5"]),
        tab.record("comment", about=["ei2", "ei3"], comment="Unsure."),
        tab.record("comment", about=None, comment="Done."),
        tab.record("finish"),
        tab.record("reopen"),
    ]
    for record in [] if names_its_log else records:
        del record["log"]
    assert tab.codes(*records) == [None] * len(records)
    draft = load_draft(workspace, tab.number)
    assert [edit.action for edit in draft.log] == [record["action"] for record in records]
    assert claims(draft.links) == ["ei2 BEFORE ei3", "ei3 AFTER ei4"]
    accepted = draft.links["ei2 ei3"]
    assert (accepted.origin, accepted.model, accepted.confidence) == (Origin.ACCEPTED, "linear", 0.87)
    assert draft.document.mentions["ei1"].text == "café opened"
    assert (
        draft.markables.keys() >= {"s1", "ei5"} and draft.markables["t0"].attributes["value"] == "2024-05-04"
    )
    assert draft.comments == {("ei2", "ei3"): "Unsure.", None: "Done."}


def test_an_adjudicators_waiting_outbox_is_carried_out(team):
    number = team.give(story())
    team.do("Ben", number, Action.CHANGE_SPAN, span="ei3", attributes={"class": "STATE"})
    team.annotate("Ana", number, "ei1 BEFORE ei2")
    team.annotate("Ben", number, "ei1 AFTER ei2")
    jo = Tab(team["Jo"], number, ADJUDICATION)
    records = (
        jo.record("merge"),
        jo.record("decide-span", span="ei3", choice=1, keys=["ei3", "ei3"]),
        jo.record("prefer", person=team["Ana"].id),
    )
    assert jo.codes(*records) == [None] * 3
    draft = load_draft(team.workspace, number, ADJUDICATION)
    assert claims(draft.links) == ["ei1 BEFORE ei2"] and draft.markables["ei3"].attributes["class"] == "STATE"
    assert list(draft.log[0].to_json()["merge"]["spans"][0]) == ["markings"]


@pytest.mark.parametrize(
    ("note", "code"),
    [(OVERTAKEN, "overtaken"), (HAS_LINKS, "has-links"), ("There is nothing to undo.", "unrecorded")],
)
def test_a_refusal_that_was_stored_with_a_note_alone_still_answers_its_request(tab, workspace, note, code):
    waiting = tab.answer("ei2 BEFORE ei3")
    stored = {"id": waiting["id"], "action": "refused", "changes": [], "pair": ["ei2", "ei3"], "note": note}
    with workspace.database.writing() as connection:
        row = {"document": tab.number, "person": "", "position": 0, "id": waiting["id"], "made_at": 0}
        connection.execute(edits.insert(), {**row, "record": stored})
    (receipt,) = tab.send(waiting)["receipts"]
    assert (receipt["code"], receipt["refused"]) == (code, note)
    assert tab.claims() == ["ei1 BEFORE ei2"]


def test_a_stored_code_counts_whatever_the_note_says():
    edit = Edit("one", Action.REFUSED, note=OVERTAKEN, refusal=Refusal.GONE)
    assert Edit.from_json(json.loads(json.dumps(edit.to_json()))) == edit


def test_only_a_refusal_is_stored_with_a_new_key():
    assert Edit("one", Action.FINISH).to_json() == {"id": "one", "action": "finish", "changes": ()}
