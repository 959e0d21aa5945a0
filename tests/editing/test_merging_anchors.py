"""An anchor that the rules chose is nobody's opinion, and one that a person chose is."""

import uuid

from annotator.correction.request import Context
from annotator.editing.deciding import open_spans
from annotator.editing.edits import Action
from annotator.editing.span_merging import Work
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY
from tests.support.anchors import correct, edit, key_of, new_draft, times
from tests.support.documents import ask, do, parse, written
from tests.support.editing import selecting

TWICE = "The siege began on 2 June 1781. It rained on June 2, 1781. The walls fell three days later."


def merged(adjudication, *people):
    """Merge the work of people who have finished, and return the ids of each dispute's spans."""
    for person in people:
        do(person, Action.FINISH)
    works = [Work(f"person {at}", own.document, own.links, uuid.uuid4().hex) for at, own in enumerate(people)]
    adjudication.apply(ask(Action.MERGE).to_edit(Context(adjudication, LINKS_ONLY, None, None, True, works)))
    return [dispute.ids for dispute in open_spans(adjudication.merge, adjudication.markables)]


def test_one_value_with_two_computed_anchors_is_agreed_and_leaves_nothing_dangling():
    ana, ben, jo = (new_draft(TWICE) for _ in range(3))
    second = key_of(ana, "June 2, 1781")
    edit(ben, Action.DELETE_SPAN, "June 2, 1781")
    assert times(ana.document)["three days later"] == ("1781-06-05", "June 2, 1781")
    assert times(ben.document)["three days later"] == ("1781-06-05", "2 June 1781")
    assert merged(jo, ana, ben) == [[second]]
    do(jo, Action.DECIDE_SPAN, span=second, choice=1)
    assert times(parse(written(jo)))["three days later"] == ("1781-06-05", None)


def test_typing_the_value_that_the_rules_gave_is_no_dispute():
    ana, ben, jo = (new_draft() for _ in range(3))
    correct(ben, "the next day", value="1781-06-06")
    assert merged(jo, ana, ben) == []


def test_a_chosen_anchor_is_disputed_only_if_the_other_has_a_different_one():
    for words, is_disputed in (("June 2, 1781", False), ("2 June 1781", True)):
        ana, ben, jo = (new_draft(TWICE) for _ in range(3))
        correct(ben, "three days later", anchorTimeID=key_of(ben, words))
        assert merged(jo, ana, ben) == [[key_of(jo, "three days later")]] * is_disputed


def test_an_anchor_that_both_added_gets_its_merged_id():
    ana, ben, jo = (new_draft() for _ in range(3))
    edit(ben, Action.ADD_SPAN, kind=Kind.TIME, **selecting(ben, "museum"))
    edit(ben, Action.DELETE_SPAN, "museum")
    for person in (ana, ben):
        edit(person, Action.ADD_SPAN, kind=Kind.TIME, **selecting(person, "town"))
        correct(person, "town", value="1781-08-31")
    assert merged(jo, ben, ana) == []
    assert times(parse(written(jo)))["the next day"] == ("1781-09-01", "town")


def test_the_adjudication_takes_the_anchoring_that_everyone_has_unless_it_has_its_own():
    ana, ben, jo = (new_draft(TWICE) for _ in range(3))
    edit(ana, Action.SET_ANCHORING, anchoring=Anchoring.STORY)
    merged(jo, ana, ben)
    assert jo.anchoring is Anchoring.TEXT
    edit(ben, Action.SET_ANCHORING, anchoring=Anchoring.STORY)
    merged(jo, ana, ben)
    assert parse(written(jo)).anchoring is Anchoring.STORY
    edit(jo, Action.SET_ANCHORING, anchoring=Anchoring.DATE)
    merged(jo, ana, ben)
    assert jo.anchoring is Anchoring.DATE
