import dataclasses
import subprocess
import sys

import pytest

from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.correction.requests import REQUEST_TYPES
from annotator.editing.edits import Action
from annotator.errors import WorkspaceError
from annotator.protocol import messages
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.store import Log
from tests.support.documents import ask, store, story
from tests.support.protocol import Tab

SKIP = {"action": "skip", "source": "ei1", "target": "ei2"}


def test_every_action_has_one_frozen_type():
    assert REQUEST_TYPES.keys() == set(Action) - {Action.REFUSED, Action.IMPORT_LINKS, Action.MEND}
    for action, request_type in REQUEST_TYPES.items():
        request = ask(action)
        assert type(request) is request_type and request.action is action
        with pytest.raises(dataclasses.FrozenInstanceError):
            request.tab = "another"


def test_a_receipt_says_what_was_saved(tab, workspace):
    record = tab.answer("ei2 BEFORE ei3")
    receipt = {
        "id": record["id"],
        "pair": ["ei2", "ei3"],
        "changed": 1,
        "spans": [],
        "code": None,
        "refused": "",
    }
    assert tab.send(record) == {"receipts": [receipt], "error": None}
    assert [edit.id for edit in load_draft(workspace, tab.number).log] == [record["id"]]
    assert tab.claims() == ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]


def test_a_repeat_gets_the_same_receipts_even_after_a_restart(tab, workspace):
    records = [
        tab.record("undo"),
        tab.answer("ei2 BEFORE ei3"),
        tab.answer("ei3 BEFORE ei4"),
        tab.record("undo"),
    ]
    first = tab.send(*records)
    assert [receipt["code"] for receipt in first["receipts"]] == ["nothing-to-do", None, None, None]
    assert tab.send(*records) == first
    tab.access = Access(Editor(workspace), None, local=True)
    assert tab.send(*records) == first
    assert tab.claims() == ["ei1 BEFORE ei2", "ei2 BEFORE ei3"] and tab.seen == 4


def test_one_message_can_hold_requests_for_several_documents(tab, workspace):
    other = Tab(tab.access, store(workspace, story(), "other.tml"))
    records = tab.answer("ei2 BEFORE ei3"), other.answer("ei4 AFTER ei5"), tab.record("undo")
    assert tab.codes(*records) == [None] * 3
    assert (tab.claims(), other.claims()) == (["ei1 BEFORE ei2"], ["ei4 AFTER ei5"])


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "dance"},
        {"action": "refused"},
        {"action": None},
        {"action": ["undo"]},
        {"action": "answer", "source": "ei1", "target": "ei2"},
        {**SKIP, "source": {"id": "ei1"}},
        {**SKIP, "document": "first"},
        {**SKIP, "document": None},
        {**SKIP, "log": ["adjudication"]},
        {**SKIP, "seen": "long ago"},
        {"action": "accept-all", "confidence": "nan"},
        {"action": "add-span", "kind": "place", "extent": [1, 2], "quote": "a"},
        {"action": "add-span", "kind": "event", "extent": [1], "quote": "a"},
        {"action": "confirm-spans", "keys": "ei1"},
        {"action": "change-span", "span": "ei1", "attributes": {"class": None}},
        {"action": "comment", "comment": "Odd.", "about": ["ei1"]},
    ],
)
def test_a_malformed_record_is_refused_and_holds_up_no_other(tab, fields):
    bad, good = tab.record(**fields), tab.answer("ei2 BEFORE ei3")
    receipts = tab.send(bad, good)["receipts"]
    assert [(receipt["id"], receipt["code"]) for receipt in receipts] == [
        (bad["id"], "unreadable"),
        (good["id"], None),
    ]
    assert "cannot be read" in receipts[0]["refused"]
    assert tab.look()["revision"] == 1


def test_a_record_without_an_id_is_not_applied(tab):
    record = tab.answer("ei2 BEFORE ei3")
    del record["id"]
    assert tab.codes(record, None, "undo", []) == ["unreadable"] * 4
    assert tab.look()["revision"] == 0


def test_half_an_emoji_in_a_comment_is_kept(tab, workspace):
    assert tab.codes(tab.record("comment", comment=" Cut \ud83d ", about=None)) == [None]
    assert load_draft(workspace, tab.number).comments == {None: "Cut \ud83d"}


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("bad-link", {"action": "answer", "source": "ei1", "relation": "BEFORE", "target": "ei99"}),
        ("bad-extent", {"action": "add-span", "kind": "event", "extent": [0, 3], "quote": "other words"}),
        ("bad-value", {"action": "change-span", "span": "ei1", "attributes": {"class": "ODD"}}),
        ("bad-value", {"action": "set-date", "attributes": {"value": "soon"}}),
        ("has-links", {"action": "delete-span", "span": "ei1", "keys": []}),
        ("gone", {"action": "delete-span", "span": "ei99", "keys": []}),
        ("gone", {"action": "repair", "source": "ei1", "target": "ei2", "keys": ["lost"]}),
        ("gone", {"action": "decide-span", "span": "ei1", "choice": 0}),
        ("not-available", {"action": "delete-span", "span": "t0", "keys": []}),
        ("not-available", {"action": "merge"}),
        ("not-available", {"action": "prefer", "person": ""}),
        ("nothing-to-do", {"action": "redo"}),
        ("out-of-date", {"action": "accept-all", "confidence": 50, "count": 3}),
        ("forbidden", {"action": "finish", "document": 99}),
    ],
)
def test_a_refusal_has_a_code_and_words(tab, without_taggers, code, fields):
    (receipt,) = tab.send(tab.record(**fields))["receipts"]
    assert receipt["code"] == code and receipt["refused"]
    assert tab.claims() == ["ei1 BEFORE ei2"] and not tab.look()["canUndo"]


def test_an_answer_that_was_overtaken_can_be_insisted_on(tab):
    late = Tab(tab.access, tab.number)
    tab.send(tab.answer("ei2 BEFORE ei3"))
    records = late.answer("ei3 BEFORE ei2"), late.record("undo"), late.answer("ei4 BEFORE ei5")
    assert late.codes(*records) == ["overtaken", "out-of-date", None]
    assert "ei2 BEFORE ei3" in tab.claims()
    assert late.codes(late.answer("ei3 BEFORE ei2", seen=None)) == [None]
    assert "ei2 AFTER ei3" in tab.claims()


def test_only_the_span_that_another_tab_changed_is_overtaken(tab):
    late = Tab(tab.access, tab.number)
    tab.send(tab.record("change-span", span="ei3", attributes={"class": "STATE"}))
    records = (late.record("delete-span", span=span, keys=[]) for span in ("ei3", "ei4"))
    assert late.codes(*records) == ["overtaken", None]


def test_a_comment_or_a_refusal_overtakes_nothing(tab):
    late = Tab(tab.access, tab.number)
    assert tab.codes(tab.record("comment", comment="Odd."), tab.record("undo")) == [None, "nothing-to-do"]
    assert late.codes(late.record("set-aside")) == [None]


def test_a_message_for_another_workspace_is_left_waiting(tab, workspace):
    outcome = tab.exchange(tab.answer("ei2 BEFORE ei3"), workspace="another", settings={"algebra": "bruce"})
    assert (outcome.keys(), outcome["receipts"]) == ({"receipts", "error"}, [])
    assert "on another workspace" in outcome["error"]
    assert (tab.look()["revision"], workspace.settings().algebra) == (0, "allen")


def test_what_could_not_be_saved_gets_no_receipt(tab, monkeypatch):
    def fail(*_):
        raise WorkspaceError("the disk is full")

    record = tab.answer("ei2 BEFORE ei3")
    with monkeypatch.context() as patch:
        patch.setattr(Log, "append", fail)
        assert tab.send(record) == {"receipts": [], "error": "the disk is full"}
    assert tab.codes(record) == [None]


def test_settings_change_only_to_what_is_on_offer(tab, workspace):
    assert tab.send(settings={"algebra": "bruce", "model": "linear"})["error"] is None
    assert tab.send(settings={"algebra": "unknown", "model": "/somewhere"})["error"] is None
    assert (workspace.settings().algebra, workspace.settings().model) == ("bruce", "linear")


def test_an_annotator_cannot_change_settings_but_their_edits_are_saved(team):
    ana = Tab(team["Ana"], team.give(story()))
    outcome = ana.send(ana.answer("ei1 BEFORE ei2"), settings={"algebra": "bruce"})
    assert "Only a lead" in outcome["error"] and len(outcome["receipts"]) == 1
    assert ana.look()["algebra"] == "allen"


def test_nobody_can_write_in_another_persons_log(team):
    number = team.give(story())
    ana, ben = Tab(team["Ana"], number), Tab(team["Ben"], number)
    records = ana.answer("ei1 BEFORE ei2", log=ben.owner), ana.answer("ei3 BEFORE ei4")
    assert ana.codes(*records) == ["forbidden", None]
    assert ben.exchange(*records, workspace=ana.access.outbox)["receipts"] == []
    assert (ana.claims(), ben.claims()) == (["ei3 BEFORE ei4"], [])


def test_an_adjudication_has_its_own_rules(team):
    number = team.give(story())
    team.annotate("Ana", number, "ei1 BEFORE ei2")
    team.annotate("Ben", number, "ei1 AFTER ei2")
    jo, late = (Tab(team["Jo"], number, ADJUDICATION) for _ in range(2))
    jo.look(), late.look()
    refused = (jo.record(action) for action in ("finish", "set-aside", "merge"))
    assert jo.codes(*refused) == ["unfinished", "not-available", "nothing-to-do"]
    assert jo.codes(jo.record("prefer", person=team["Ben"].id), jo.record("finish")) == [None, None]
    assert late.codes(late.record("prefer", person=team["Ana"].id)) == ["out-of-date"]
    assert jo.claims() == ["ei1 AFTER ei2"]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["--help"], ["check", "story.tml"]])
def test_quick_commands_do_not_load_the_protocol_and_its_validators(tmp_path, arguments):
    (tmp_path / "story.tml").write_text(story(), encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "annotator", *arguments]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "annotator.cli" in imports and "annotator.protocol" not in imports


def test_in_a_dense_graph_the_repairs_follow_the_receipt(tab, monkeypatch):
    monkeypatch.setattr(messages, "DENSE_LINKS", 1)
    view = {"focus": ["ei3", "ei5"]}
    cycle = [tab.answer(claim) for claim in ("ei3 BEFORE ei4", "ei4 BEFORE ei5", "ei5 BEFORE ei3")]
    first, second = tab.exchange(*cycle, view=view), tab.exchange(view=view)
    assert (len(first["receipts"]), first["hurried"], first["conflicts"][0]["repairs"]) == (3, True, None)
    assert not second["hurried"]
    assert second["conflicts"][0]["repairs"] and "AFTER" in second["focus"]["clashing"]
