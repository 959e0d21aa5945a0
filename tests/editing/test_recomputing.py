"""An edit to a time, to the date or to the anchoring works out again the uncorrected values that hang on it."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.correction.span_attributes import TaggerDescriber
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, Refusal
from annotator.editing.recomputing import recomputed_values
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind
from tests.support.anchors import correct, edit, key_of, new_draft, tagged_story, times
from tests.support.documents import do, parse, written
from tests.support.editing import selecting

AS_TAGGED = {
    "2 June 1781": ("1781-06-02", None),
    "three days later": ("1781-06-05", "2 June 1781"),
    "the next day": ("1781-06-06", "three days later"),
    "9 May 1790": ("1790-05-09", None),
    "two days later": ("1790-05-11", "9 May 1790"),
    "yesterday": ("2024-03-12", "DCT"),
}
SIEGE = "The siege began on 2 June 1781. The town surrendered on 19 July."


@pytest.fixture
def draft():
    return new_draft()


def exported(draft):
    return times(parse(written(draft)))


def rewritten(old, new):
    """Return a draft of the history, with a change to the bytes of its file."""
    content = tagged_story().content.decode()
    assert re.search(old, content)
    return Draft(parse(re.sub(old, new, content)))


def test_a_correction_reaches_the_values_that_hang_on_it_in_one_undoable_step(draft):
    assert exported(draft) == AS_TAGGED
    made = correct(draft, "2 June 1781", value="1782-06-29")
    assert exported(draft) == AS_TAGGED | {
        "2 June 1781": ("1782-06-29", None),
        "three days later": ("1782-07-02", "2 June 1781"),
        "the next day": ("1782-07-03", "three days later"),
    }
    followers = [key_of(draft, "three days later"), key_of(draft, "the next day")]
    assert recomputed_values(made.spans) == followers
    assert [draft.markables[key].origin for key in followers] == [Origin.PROPOSED] * 2
    do(draft, Action.UNDO)
    assert written(draft) == draft.document.content


def test_a_corrected_value_loses_the_rules_anchor_and_shields_those_after_it(draft):
    correct(draft, "three days later", value="1781-06-10")
    made = correct(draft, "2 June 1781", value="1700-01-01")
    assert len(made.spans) == 1
    assert exported(draft)["three days later"] == ("1781-06-10", None)
    assert exported(draft)["the next day"] == ("1781-06-11", "three days later")


def test_the_values_of_a_file_never_change():
    draft = rewritten("<!-- tlinker-spans .*-->", "")
    correct(draft, "2 June 1781", value="1700-01-01")
    edit(draft, Action.SET_DATE, attributes={"value": "2001-01-01"})
    edit(draft, Action.SET_ANCHORING, anchoring=Anchoring.DATE)
    assert exported(draft) == AS_TAGGED | {"2 June 1781": ("1700-01-01", None)}


def test_a_value_that_follows_keeps_the_modifier_that_a_person_gave_it(draft):
    assert len(correct(draft, "the next day", mod="APPROX").spans) == 1
    correct(draft, "2 June 1781", value="1782-06-02")
    attributes = draft.markables[key_of(draft, "the next day")].attributes
    assert (attributes["value"], attributes["mod"]) == ("1782-06-06", "APPROX")


def test_deleting_adding_and_moving_a_time_each_move_its_followers(draft):
    edit(draft, Action.DELETE_SPAN, "three days later")
    assert exported(draft)["the next day"] == ("1781-06-03", "2 June 1781")
    edit(draft, Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "three days later"))
    assert exported(draft) == AS_TAGGED
    edit(draft, Action.MOVE_SPAN, "three days later", **selecting(draft, "three days"))
    assert exported(draft)["three days"] == ("P3D", None)
    assert exported(draft)["the next day"] == ("1781-06-03", "2 June 1781")


def test_a_time_that_the_rules_cannot_read_counts_once_it_has_a_value(draft):
    assert len(edit(draft, Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "town")).spans) == 1
    correct(draft, "town", value="1781-08-31")
    assert exported(draft)["the next day"] == ("1781-09-01", "town")


def test_a_first_date_becomes_the_anchor_of_the_times_that_waited_for_it():
    draft = new_draft(day=None)
    assert exported(draft)["yesterday"] == ("XXXX-XX-XX", None)
    edit(draft, Action.SET_DATE, attributes={"value": "2024-03-13"})
    assert exported(draft) == AS_TAGGED


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [("9 May 1790", ("1790-05-10", "9 May 1790")), ("2024-03-13", ("2024-03-14", "DCT"))],
)
def test_a_value_follows_the_anchor_that_a_person_chooses_until_it_is_automatic_again(
    draft, anchor, expected
):
    correct(draft, "the next day", anchorTimeID=key_of(draft, anchor))
    assert exported(draft) == AS_TAGGED | {"the next day": expected}
    correct(draft, "the next day", anchorTimeID="")
    assert exported(draft) == AS_TAGGED


def test_a_chosen_anchor_survives_an_export_and_goes_with_its_time(draft):
    correct(draft, "the next day", anchorTimeID=key_of(draft, "9 May 1790"))
    again = Draft(parse(written(draft)))
    correct(again, "9 May 1790", value="1791-05-09")
    assert exported(again)["the next day"] == ("1791-05-10", "9 May 1790")
    edit(again, Action.DELETE_SPAN, "9 May 1790")
    assert exported(again)["the next day"] == AS_TAGGED["the next day"]
    assert not any(time.anchor_chosen for time in again.markables.values())


def test_a_chosen_anchor_stays_when_the_value_is_corrected_and_then_changes_nothing(draft):
    correct(draft, "the next day", anchorTimeID=key_of(draft, "9 May 1790"))
    correct(draft, "the next day", value="1790-05-12")
    assert exported(draft)["the next day"] == ("1790-05-12", "9 May 1790")
    correct(draft, "the next day", anchorTimeID=key_of(draft, "2 June 1781"))
    assert exported(draft)["the next day"] == ("1790-05-12", "2 June 1781")


def test_a_time_cannot_count_from_one_that_counts_from_it(draft):
    refused = correct(draft, "three days later", anchorTimeID=key_of(draft, "the next day"))
    assert refused.refusal is Refusal.BAD_VALUE and "is counted from this one" in refused.note


def test_a_value_from_older_rules_stays_until_an_edit_bears_on_it():
    draft = rewritten(
        ' anchorTimeID="t\\d+"|(?<=value=")1781(?=-06-0[56])', lambda old: "2023" * old[0].isdigit()
    )
    assert len(correct(draft, "9 May 1790", value="1791-05-09").spans) == 2
    correct(draft, "two days later", anchorTimeID=key_of(draft, "three days later"))
    assert exported(draft)["three days later"] == ("2023-06-05", None)
    assert exported(draft)["two days later"] == ("2023-06-07", "three days later")
    correct(draft, "three days later", value="1781-06-05")
    assert exported(draft)["the next day"] == AS_TAGGED["the next day"]
    assert exported(draft)["two days later"] == ("1781-06-07", "three days later")


def test_the_anchoring_is_undone_redone_and_exported():
    draft = new_draft(SIEGE)
    edit(draft, Action.SET_ANCHORING, anchoring=Anchoring.DATE)
    as_news = exported(draft)["19 July"]
    assert as_news == ("2023-07-19", "DCT")
    edit(draft, Action.SET_ANCHORING, anchoring=Anchoring.STORY)
    assert exported(draft)["19 July"] == ("1781-07-19", "2 June 1781")
    assert edit(draft, Action.SET_ANCHORING, anchoring=Anchoring.STORY).refusal is Refusal.NOTHING_TO_DO
    do(draft, Action.UNDO)
    again = Draft(parse(written(draft)))
    do(draft, Action.UNDO)
    assert written(draft) == draft.document.content
    do(draft, Action.REDO)
    assert written(draft) == again.document.content and again.anchoring is Anchoring.DATE
    correct(again, "2 June 1781", value="1782-06-02")
    assert exported(again)["19 July"] == as_news
    edit(again, Action.SET_ANCHORING, anchoring=Anchoring.TEXT)
    assert b"tlinker-anchoring" not in written(again)


def test_a_damaged_anchoring_is_reported_and_the_text_decides():
    document = rewritten("</TimeML>", "<!-- tlinker-anchoring saga --></TimeML>").document
    assert document.anchoring is Anchoring.TEXT
    assert [warning.message for warning in document.warnings] == [
        "This tlinker comment is damaged. It is kept but ignored."
    ]


def any_edit_to_times(draft, choose):
    keys = [key for key, span in draft.markables.items() if span.kind is Kind.TIME]
    words = selecting(draft, choose([*AS_TAGGED, "June 1781", "town"]))
    action, fields = choose(
        [
            (Action.CHANGE_SPAN, {"attributes": {"value": choose(["1500-02-28", "1600", "P3D"])}}),
            (Action.CHANGE_SPAN, {"attributes": {"anchorTimeID": choose(["", *keys])}}),
            (Action.ADD_SPAN, {"kind": Kind.TIME, **words}),
            (Action.MOVE_SPAN, words),
            (Action.DELETE_SPAN, {}),
            (Action.SET_DATE, {"attributes": {"value": "1999-12-31"}}),
            (Action.SET_ANCHORING, {"anchoring": choose(list(Anchoring))}),
            (Action.UNDO, {}),
        ]
    )
    edit(draft, action, span=choose(keys), **fields)


@settings(max_examples=40)
@given(st.data())
def test_after_any_edits_each_computed_value_is_the_rules_and_the_log_replays(choices):
    draft = new_draft()
    for _ in range(6):
        any_edit_to_times(draft, lambda options: choices.draw(st.sampled_from(options)))
    read = parse(written(draft))
    assert times(read) == times(draft.document)
    for key, reading in TaggerDescriber("linear").resolve_times(read).items():
        own = read.markables[key].attributes
        assert (own["value"], own.get("anchorTimeID")) == (reading["value"], reading.get("anchorTimeID"))
    stored = [Edit.from_json(json.loads(json.dumps(made.to_json()))) for made in draft.log]
    assert stored == draft.log and written(Draft(draft.document.source, stored)) == written(draft)
    while draft.done:
        do(draft, Action.UNDO)
    assert written(draft) == draft.document.content
