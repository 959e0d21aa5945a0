"""Instances, a scheme's attributes and a time's references in an adjudication."""

import json
import random
import uuid

import pytest

from annotator.correction.request import Context
from annotator.editing.deciding import open_spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.editing.span_merging import Work
from annotator.protocol.text_view import differing_details, span_details
from annotator.timeml.attributes import stated_attributes, time_references
from annotator.timeml.markables import AXIS, plain_attributes
from tests.support.documents import ask, claims, dated, do, parse, written
from tests.support.editing import OWN_SCHEME, SPAN_ACTIONS, any_edit, change, instance, selecting, tag

STORY = dated(["2024", "2025"]).replace("</TEXT>", " Rain fell soon, and winds rose later.</TEXT>")
IN_XML = STORY.replace('eid="e1" ', 'eid="e1" certainty="hedged" ')


def drafts(content=STORY):
    """Return the drafts of Ana, of Ben and of the adjudicator."""
    source = parse(content)
    return Draft(source), Draft(source), Draft(source)


def merged(adjudication, *people):
    """Merge, through JSON as in a workspace, and return the open disputes about spans."""
    works = [Work(f"person {at}", own.document, own.links, uuid.uuid4().hex) for at, own in enumerate(people)]
    edit = ask(Action.MERGE).to_edit(Context(adjudication, OWN_SCHEME, None, None, True, works))
    assert not edit.refusal
    adjudication.apply(Edit.from_json(json.loads(json.dumps(edit.to_json()))))
    return open_spans(adjudication.merge, adjudication.markables)


def decide(adjudication, dispute, choice):
    assert not do(adjudication, Action.DECIDE_SPAN, span=dispute.ids[0], choice=choice).refusal


def shown(adjudication, dispute):
    """Return the last detail that the screen gives of each side's first span."""
    firsts = (next(iter(side.markables.values())) for side in dispute.sides)
    return [
        [*span_details(span), *differing_details(adjudication.document, span, dispute)][-1] for span in firsts
    ]


def add(draft, kind, words):
    return tag(draft, kind, words).spans[0].key


def test_own_attributes_merge_where_they_agree_and_are_disputed_where_they_differ():
    ana, ben, jo = drafts()
    for person in (ana, ben):
        change(person, "ei1", **{"@certainty": "hedged"})
        change(person, add(person, "event", "fell"), **{AXIS: "generic"})
    change(ben, "ei2", **{AXIS: "negated"})
    change(ana, "ei3", **{"@note": "US"}), change(ben, "ei3", **{"@note": "us"})
    axis, note = merged(jo, ana, ben)
    assert shown(jo, axis) == ["on the timeline", "off the timeline: negated"]
    assert shown(jo, note) == ["note US", "note us"]
    decide(jo, axis, 1)
    read = parse(written(jo))
    assert read.off_timeline == {"ei2", "ei6"} and read.markables["ei1"].attributes["@certainty"] == "hedged"


def test_an_attribute_is_compared_whether_a_file_has_it_as_xml_or_in_a_comment():
    ana, _, jo = drafts(IN_XML)
    ben = Draft(parse(STORY))
    change(ben, "ei1", **{"@certainty": "hedged"})
    assert not merged(jo, ana, ben)
    (dispute,) = merged(jo, ana, Draft(parse(IN_XML.replace("hedged", "certain"))))
    assert shown(jo, dispute) == ["certainty hedged", "certainty certain"]
    (dispute,) = merged(jo, ana, Draft(parse(STORY)))
    decide(jo, dispute, 1)
    assert "certainty" not in plain_attributes(parse(written(jo)).markables["ei1"])


def test_references_are_compared_by_the_time_that_they_point_at():
    ana, ben, jo = drafts()
    soon, later = add(ana, "time", "soon"), add(ana, "time", "later")
    change(ana, "t1", anchorTimeID=later), change(ana, "t2", beginPoint=soon)
    later, soon = add(ben, "time", "later"), add(ben, "time", "soon")
    change(ben, "t1", anchorTimeID=later), change(ben, "t2", beginPoint=later)
    assert ana.markables["t2"] == ben.markables["t2"] and ana.markables["t1"] != ben.markables["t1"]
    (dispute,) = merged(jo, ana, ben)
    assert shown(jo, dispute) == ["beginPoint “soon” (t3)", "beginPoint “later” (t4)"]
    read = parse(written(jo))
    assert read.mentions[read.mentions["t1"].attributes["anchorTimeID"]].text == "later"


def test_a_reference_to_a_time_that_the_adjudicator_rejects_is_not_exported():
    ana, ben, jo = drafts()
    change(ben, "t1", endPoint=add(ben, "time", "soon"))
    reference, time = merged(jo, ana, ben)
    decide(jo, reference, 1), decide(jo, time, 0)
    assert b"endPoint" not in written(jo)
    do(jo, Action.UNDO)
    assert time_references(parse(written(jo)).markables["t1"]) == {"endPoint": "t3"}


def test_instances_that_were_added_in_different_orders_agree_and_keep_their_links():
    ana, ben, jo = drafts()
    add(ben, "event", "rose"), do(ben, Action.UNDO)
    for person, tenses in ((ana, ("FUTURE", "PRESENT")), (ben, ("PRESENT", "FUTURE"))):
        keys = {tense: instance(person, "ei1") for tense in tenses}
        for tense, key in keys.items():
            change(person, key, tense=tense)
        do(person, f"{keys['FUTURE']} AFTER t0")
        instance(person, add(person, "event", "fell"))
    assert not merged(jo, ana, ben) and not jo.merge.links
    read = parse(written(jo))
    (link,) = read.links.values()
    assert read.mentions[link.source].attributes["tense"] == "FUTURE"
    words = [mention.text for mention in read.mentions.values()]
    assert (words.count("opened"), words.count("fell"), written(jo).count(b"<EVENT")) == (3, 2, 6)


def test_an_instance_that_one_person_added_is_disputed_and_the_decision_outlasts_another_merge():
    ana, ben, jo = drafts()
    do(ben, f"{instance(ben, 'ei1')} BEFORE ei2")
    (dispute,) = merged(jo, ana, ben)
    assert [len(side.markables) for side in dispute.sides] == [1, 2]
    assert "Decide the dispute" in do(jo, Action.ADD_INSTANCE, span="ei1").note
    decide(jo, dispute, 1)
    do(jo, f"{dispute.ids[1]} BEFORE ei2")
    decided = dict(jo.markables), claims(jo.links)
    do(ana, "ei4 BEFORE ei5")
    assert not merged(jo, ana, ben) and (jo.markables, claims(jo.links)) == decided

    change(ben, "ei6", **{AXIS: "intended"})
    (reopened,) = merged(jo, ana, ben)
    assert reopened.reopened and reopened.ids == dispute.ids


def test_an_instance_that_a_decision_parts_from_its_event_becomes_an_event():
    ana, ben, jo = drafts()
    change(ben, "ei1", tense="FUTURE")
    (dispute,) = merged(jo, ana, ben)
    do(jo, Action.MOVE_SPAN, span="ei1", **selecting(jo, "fell"))
    key = instance(jo, "ei1")
    decide(jo, dispute, 1)
    read = parse(written(jo))
    assert (read.mentions["ei1"].text, read.mentions[key].text, read.warnings) == ("opened", "fell", ())


def said(document):
    """List what the spans say, whatever their ids and the order of an event's instances."""

    def words(key):
        span = document.markables[key]
        return (
            document.mentions[key].text if key in document.mentions else document.text[span.start : span.end]
        )

    return sorted(
        (
            words(key),
            sorted(stated_attributes(span)),
            [(name, words(to)) for name, to in time_references(span).items()],
        )
        for key, span in document.markables.items()
    )


@pytest.mark.parametrize("seed", range(25))
def test_taking_one_persons_side_throughout_gives_their_spans(seed):
    ana, ben, jo = drafts()
    choose = random.Random(seed).choice
    for person in (ana, ben):
        for _ in range(40):
            any_edit(person, choose, SPAN_ACTIONS, OWN_SCHEME)
    for dispute in merged(jo, ana, ben):
        decide(jo, dispute, 1)
    read = parse(written(jo))
    assert said(read) == said(ben.document) and not read.warnings
    decided = dict(jo.markables)
    assert not merged(jo, ana, ben) and jo.markables == decided
