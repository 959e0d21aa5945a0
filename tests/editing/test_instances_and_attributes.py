"""Further instances, a scheme's own attributes, events off the timeline, and a time's references."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.editing import spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Refusal
from annotator.protocol.text_view import text_view
from annotator.timeml.attributes import suggested_axis, time_references
from annotator.timeml.markables import AXIS, plain_attributes
from tests.editing.test_spans import AWKWARD, check_round_trip
from tests.support.documents import claims, dated, do, parse, story, written
from tests.support.editing import OWN_SCHEME, SPAN_ACTIONS, any_edit, change, instance, selecting, tag

STORY = dated(["2024", "2025"], "ei1 BEFORE ei2", "ei3 BEFORE t1").replace(
    "</TEXT>", " Rain fell soon.</TEXT>"
)
IN_XML = STORY.replace('eid="e1" ', 'eid="e1" certainty="hedged" ')


@pytest.fixture
def draft():
    return Draft(parse(STORY))


def read_back(draft):
    read = parse(written(draft))
    assert not read.warnings
    return read


def delete(draft, key):
    return do(draft, Action.DELETE_SPAN, span=key, keys=tuple(spans.attached(draft, key)))


def test_a_further_instance_has_its_own_attributes_and_links_and_shares_its_tag(draft):
    key = instance(draft, "ei1")
    change(draft, key, tense="FUTURE", **{"class": "STATE"})
    do(draft, f"{key} AFTER ei2")
    read = read_back(draft)
    first, second = read.mentions["ei1"].attributes, read.mentions[key].attributes
    assert (first["tense"], second["tense"], first["class"], second["eid"]) == (
        "PAST",
        "FUTURE",
        "STATE",
        "e1",
    )
    assert written(draft).count(b"<EVENT") == 5
    assert claims(read.links) == ["ei1 BEFORE ei2", "ei3 BEFORE t1", f"{key} AFTER ei2"]
    assert [span["id"] for span in text_view(draft.document)["mentions"] if span["repeats"]] == [key]
    delete(draft, key)
    assert claims(draft.links) == ["ei1 BEFORE ei2", "ei3 BEFORE t1"] and key not in read_back(draft).mentions
    check_round_trip(draft)


def test_an_event_whose_first_instance_is_deleted_lives_on_in_the_added_one(draft):
    key = instance(draft, "ei1")
    delete(draft, "ei1")
    change(draft, key, **{"class": "STATE"})
    assert b'<EVENT eid="e1" class="STATE">opened</EVENT>' in written(draft)
    do(draft, Action.MOVE_SPAN, span=key, **selecting(draft, "café opened"))
    assert '<EVENT eid="e1" class="STATE">café opened</EVENT>' in written(draft).decode()
    assert "ei1" not in read_back(draft).mentions


def test_the_instances_of_an_added_event_move_together_under_one_tag(draft):
    first = tag(draft, "event", "fell").spans[0].key
    second = instance(draft, first)
    do(draft, Action.MOVE_SPAN, span=second, **selecting(draft, "Rain fell"))
    read = read_back(draft)
    assert read.mentions[first].text == "Rain fell" and read.tags[first] is read.tags[second]


def test_an_event_with_no_makeinstance_gets_two():
    draft = Draft(parse(story(instances=4)))
    key = instance(draft, "ei5")
    read = read_back(draft)
    assert read.tags["ei5"] is read.tags[key] and read.instances[key].attributes["tense"] == "NONE"


def test_only_an_event_that_can_have_a_makeinstance_gets_a_further_instance(draft):
    assert "this is a time" in do(draft, Action.ADD_INSTANCE, span="t1").note
    assert do(draft, Action.ADD_INSTANCE, span="ei9").refusal is Refusal.GONE
    inline = Draft(parse('<TimeML><EVENT eid="e1" eiid="ei1" class="STATE">Rain</EVENT></TimeML>'))
    assert "no place for a further instance" in do(inline, Action.ADD_INSTANCE, span="ei1").note
    assert text_view(inline.document)["mentions"][0]["single"]


def test_a_schemes_attributes_go_in_a_comment_and_come_back(draft):
    note = 'a -- "b" --> <é>'
    change(draft, "ei1", **{"@certainty": "hedged", "@note": note})
    change(draft, "t1", **{"@source": "guessed"})
    read = read_back(draft)
    assert plain_attributes(read.markables["ei1"]).items() >= {"certainty": "hedged", "note": note}.items()
    assert plain_attributes(read.markables["t1"])["source"] == "guessed"
    assert b"certainty=" not in written(draft) and read.model_shape == draft.document.source.model_shape

    again = Draft(read)
    change(again, "ei1", **{"@certainty": "", "@note": ""})
    assert written(again).count(b"tlinker-attributes") == 1 and b"hedged" not in written(again)
    change(again, "t1", **{"@source": ""})
    assert b"tlinker-attributes" not in written(again)


@pytest.mark.parametrize(
    ("key", "values", "cause"),
    [
        ("ei1", {"@certainty": "sure"}, "The certainty must be one of certain, hedged."),
        ("t1", {"@certainty": "hedged"}, "There is no attribute certainty here."),
        ("ei1", {"@note": "a\u200bb"}, "The note holds an invisible character"),
        ("ei1", {AXIS: "main"}, "The axis must be one of hypothetical, negated, generic, intended."),
        ("t1", {AXIS: "negated"}, "There is no attribute axis here."),
        ("t1", {"anchorTimeID": "t1"}, "A time cannot be its own anchorTimeID"),
        ("t1", {"beginPoint": "t9"}, "“t9” is not one"),
        ("t1", {"endPoint": "ei1"}, "“ei1” is not one"),
        ("ei1", {"anchorTimeID": "t1"}, "There is no attribute anchorTimeID here."),
    ],
)
def test_a_value_that_does_not_fit_is_refused_with_its_cause(draft, key, values, cause):
    assert cause in change(draft, key, **values).note
    assert written(draft) == STORY.encode()


def test_an_attribute_that_the_scheme_has_lost_is_kept_and_can_only_be_cleared(draft):
    change(draft, "ei1", **{"@certainty": "hedged"})
    assert do(draft, Action.CHANGE_SPAN, span="ei1", attributes={"@certainty": "certain"}).refusal
    do(draft, Action.CHANGE_SPAN, span="ei1", attributes={"tense": "NONE"})
    assert "certainty hedged" in text_view(draft.document)["mentions"][1]["details"]
    do(draft, Action.CHANGE_SPAN, span="ei1", attributes={"@certainty": ""})
    assert "certainty" not in plain_attributes(draft.markables["ei1"])


def test_own_attributes_stay_when_a_span_moves_to_other_words(draft):
    change(draft, "ei1", **{"@certainty": "hedged", AXIS: "generic"})
    change(draft, "t1", **{"@source": "guessed"})
    do(draft, Action.MOVE_SPAN, span="ei1", **selecting(draft, "fell"))
    do(draft, Action.MOVE_SPAN, span="t1", **selecting(draft, "soon"))
    read = read_back(draft)
    assert read.off_timeline == {"ei1"} and read.markables["ei1"].attributes["@certainty"] == "hedged"
    assert read.markables["t1"].attributes["@source"] == "guessed"


def test_an_attribute_that_the_file_has_as_xml_is_changed_where_it_stands():
    draft = Draft(parse(IN_XML))
    key = instance(draft, "ei1")
    change(draft, key, **{"@certainty": "certain"})
    assert b'<EVENT eid="e1" certainty="certain" ' in written(draft)
    assert plain_attributes(draft.markables["ei1"])["certainty"] == "certain"
    change(draft, "ei1", **{"@certainty": ""})
    assert b"certainty" not in written(draft) and "certainty" not in plain_attributes(draft.markables[key])
    change(draft, "ei1", **{"@certainty": "hedged"})
    assert draft.markables["ei1"].attributes == draft.document.source.markables["ei1"].attributes


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"ei1": {"axis": "neg', "damaged"),
        ('{"ei1": {"axis": 1}}', "damaged"),
        ('["ei1"]', "damaged"),
        ('{"ei9": {"axis": "negated"}}', "'ei9', which this file does not define"),
    ],
)
def test_a_faulty_comment_gives_a_warning_and_no_attributes(record, cause):
    draft = Draft(parse(story(tail=f"<!-- tlinker-attributes {record} -->")))
    assert cause in str(draft.document.warnings[0]) and not draft.document.off_timeline
    change(draft, "ei2", **{AXIS: "generic"})
    assert (record.encode() in written(draft)) == (cause == "damaged")
    assert parse(written(draft)).off_timeline == {"ei2"}


def test_an_event_off_the_timeline_keeps_its_links_and_undo_puts_it_back(draft):
    edit = do(draft, Action.CHANGE_SPAN, span="ei1", attributes={AXIS: "negated"}, about=("ei1", "ei4"))
    read = read_back(draft)
    assert read.off_timeline == {"ei1"} and "ei1 BEFORE ei2" in claims(read.links)
    assert do(draft, Action.UNDO).pair == edit.pair == ("ei1", "ei4")
    assert written(draft) == STORY.encode()


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        ({"polarity": "NEG", "modality": "would"}, "negated"),
        ({"polarity": "POS", "modality": "COULD"}, "hypothetical"),
        ({"modality": "'d"}, "hypothetical"),
        ({"modality": "HAVE_TO"}, "intended"),
        ({"tense": "INFINITIVE"}, "intended"),
        ({"cardinality": "EVERY"}, "generic"),
        ({"modality": "will", "tense": "FUTURE"}, None),
        ({"modality": "none"}, None),
    ],
)
def test_a_reason_is_suggested_from_the_attributes(attributes, reason):
    assert suggested_axis(attributes) == reason


def test_a_times_references_are_exported_and_go_and_come_back_with_their_time(draft):
    soon = tag(draft, "time", "soon").spans[0].key
    references = {"anchorTimeID": "t0", "beginPoint": soon, "endPoint": "t2"}
    change(draft, "t1", **references)
    assert time_references(read_back(draft).markables["t1"]) == references
    delete(draft, soon), delete(draft, "t2")
    assert time_references(read_back(draft).markables["t1"]) == {"anchorTimeID": "t0"}
    do(draft, Action.UNDO), do(draft, Action.UNDO)
    assert time_references(read_back(draft).markables["t1"]) == references


@settings(max_examples=100)
@given(st.data(), st.integers(1, 25))
def test_any_edits_of_spans_read_back_equal(choices, length):
    draft = Draft(parse(AWKWARD))
    for _ in range(length):
        any_edit(draft, lambda options: choices.draw(st.sampled_from(options)), SPAN_ACTIONS, OWN_SCHEME)
    check_round_trip(draft)


@pytest.mark.parametrize(
    ("corpus", "schema"), [("tbaq-cleaned", "tempeval3"), ("timebank-1.1", "timeml_1.1")]
)
def test_a_valid_file_stays_valid_under_any_edits_of_spans(data, corpus, schema):
    validator = etree.XMLSchema(file=data / "schemas" / f"{schema}.xsd")
    for path in sorted((data / "timeml" / corpus).rglob("*.tml*"))[::40]:
        draft, choose = Draft(parse(path.read_bytes())), random.Random(path.name).choice
        for _ in range(100):
            any_edit(draft, choose, SPAN_ACTIONS, OWN_SCHEME)
        tree = etree.fromstring(written(draft))
        if schema == "timeml_1.1":
            # A frequency is written as in TimeML 1.2, but this schema wants a duration.
            etree.strip_attributes(tree, "freq")
        validator.assertValid(tree)
        check_round_trip(draft)
