import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.correction.span_attributes import TaggerDescriber
from annotator.editing import spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, Refusal
from annotator.timeml.attributes import CHOICES, attribute_problem
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind
from annotator.timeml.subordination import other_links
from tests.support.documents import claims, do, parse, story, written
from tests.support.editing import any_edit, selecting, standing, tag

SLINK = (
    '<SLINK lid="l9" relType="MODAL" eventInstanceID="ei1" subordinatedEventInstance="ei2" signalID="s1"/>'
)
ALINK = '<ALINK lid="l8" relType="INITIATES" eventInstanceID="ei3" relatedToEventInstance="ei4"/>'
AWKWARD = (
    story("ei1 BEFORE ei2", "ei3 AFTER t0", "ei3 BEFORE t1", instances=4, tail=f"{SLINK}\n{ALINK}")
    .replace('relatedToEventInstance="ei2"/>', 'relatedToEventInstance="ei2" signalID="s1"/>')
    .replace(
        "</TEXT>",
        '👩‍🚒 AT&amp;T cafe\u0301s shut <SIGNAL sid="s1">on</SIGNAL> <TIMEX3 tid="t1" type="DATE" value="2024">then'
        '</TIMEX3>,\n<TIMEX3 tid="t2" type="DATE" value="2025" anchorTimeID="t1">later</TIMEX3> in the '
        "<ENAMEX>Gulf Coast</ENAMEX> war <![CDATA[as <5% left]]> by dawn.</TEXT>",
    )
    .replace("<SLINK", '<MAKEINSTANCE eventID="e1" eiid="ei9" tense="PAST" aspect="NONE"/>\n<SLINK')
    .replace("</TimeML>", '<!-- tlinker-spans {"proposed": ["ei2", "ei3", "t2"]} -->\n</TimeML>')
    .replace("\n", "\r\n")
)


@pytest.fixture
def draft():
    return Draft(parse(AWKWARD))


def text_of(draft):
    return written(draft).decode()


@pytest.mark.parametrize(
    ("words", "marked"),
    [
        ("shut", "cafe\u0301s [shut] <"),
        ("AT&T", "👩‍🚒 [AT&amp;T] c"),
        (" cafe", "T [cafe\u0301]s"),
        ("🚒", "\n[👩‍🚒] AT"),
        (",\n", "</TIMEX3>[,]\r\n"),
        ("Gulf", "<ENAMEX>[Gulf] Coast"),
        ("Gulf Coast war", "[<ENAMEX>Gulf Coast</ENAMEX> war]"),
        ("the Gulf Coast", "[the <ENAMEX>Gulf Coast</ENAMEX>]"),
        ("<5%", "as ]]>[<![CDATA[<5%]]>]<![CDATA[ left"),
    ],
)
def test_a_new_tag_goes_round_exactly_its_words(draft, words, marked):
    tag(draft, "signal", words)
    assert marked in text_of(draft).replace('<SIGNAL sid="s2">', "[").replace("</SIGNAL>", "]").replace(
        '"s1">on]', '"s1">on</SIGNAL>'
    )
    assert parse(written(draft)).text.split() == draft.document.text.split()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("café opened", "the event “opened”"),
        ("Coast war", "ENAMEX tag"),
        ("the", "“then”"),
        (" ", "Select some"),
    ],
)
def test_a_span_that_would_cross_another_is_refused_when_it_is_made(draft, words, cause):
    edit = tag(draft, "event", words)
    assert edit.action is Action.REFUSED and cause in edit.note
    assert text_of(draft) == AWKWARD


def test_a_span_cannot_cut_through_an_entity():
    declared = '<!DOCTYPE TimeML [<!ENTITY co "Acme Tools">]>\n<TimeML>'
    draft = Draft(parse(story().replace("<TimeML>", declared).replace("</TEXT>", "&co; fell</TEXT>")))
    assert "entity" in tag(draft, "event", "Acme").note
    tag(draft, "signal", "Acme Tools")
    assert '<SIGNAL sid="s1">&co;</SIGNAL> fell' in text_of(draft)


def test_offsets_counted_in_utf16_are_noticed(draft):
    start, end = selecting(draft, "shut")["extent"]
    assert "does not match" in do(draft, Action.ADD_SPAN, extent=(start + 2, end + 2), quote="shut").note


def test_moving_an_event_keeps_its_links_and_takes_its_other_instance(draft):
    before = claims(draft.links)
    do(draft, Action.MOVE_SPAN, span="ei1", **selecting(draft, "shut"))
    read = parse(written(draft))
    assert [read.mentions[key].text for key in ("ei1", "ei9")] == ["shut", "shut"]
    assert claims(read.links) == before and SLINK in text_of(draft) and "The café opened." in text_of(draft)


def test_a_class_belongs_to_the_event_and_a_tense_to_one_instance(draft):
    do(draft, Action.CHANGE_SPAN, span="ei9", attributes={"class": "STATE", "tense": "FUTURE"})
    for document in (draft.document, parse(written(draft))):
        both = [document.mentions[key].attributes for key in ("ei1", "ei9")]
        assert [(markable["class"], markable["tense"]) for markable in both] == [
            ("STATE", "PAST"),
            ("STATE", "FUTURE"),
        ]


def test_an_event_is_deleted_only_with_the_links_that_were_shown(draft):
    assert do(draft, Action.DELETE_SPAN, span="ei3").refusal is Refusal.HAS_LINKS
    shown = spans.attached(draft, "ei3")
    assert len(shown) == 3
    do(draft, Action.DELETE_SPAN, span="ei3", keys=tuple(shown))
    assert "ei3" not in text_of(draft) and "The café closed." in text_of(draft) and SLINK in text_of(draft)
    assert claims(draft.links) == ["ei1 BEFORE ei2"]
    do(draft, Action.UNDO)
    assert text_of(draft) == AWKWARD


@pytest.mark.parametrize("deleted", ["s1", "t1"])
def test_nothing_points_at_what_was_deleted(draft, deleted):
    do(draft, Action.DELETE_SPAN, span=deleted, keys=tuple(spans.attached(draft, deleted)))
    assert f'"{deleted}"' not in text_of(draft)
    assert len(other_links(parse(written(draft)))) == 2 and "ei1 BEFORE ei2" in claims(draft.links)


def test_links_set_aside_do_not_come_back_to_a_deleted_event(draft):
    do(draft, Action.SET_ASIDE)
    do(draft, Action.DELETE_SPAN, span="ei3", keys=tuple(spans.attached(draft, "ei3")))
    do(draft, Action.BRING_BACK)
    assert claims(draft.links) == ["ei1 BEFORE ei2"]


def test_a_span_is_unreviewed_until_it_is_confirmed_or_the_document_finished(draft):
    def origins():
        return [parse(written(draft)).markables[key].origin for key in ("ei1", "ei2", "ei3")]

    do(draft, Action.CONFIRM_SPANS, keys=("ei1", "ei2"))
    assert origins() == [Origin.FILE, Origin.ACCEPTED, Origin.PROPOSED]
    do(draft, Action.FINISH)
    assert origins() == [Origin.FILE, Origin.ACCEPTED, Origin.BULK]


def test_another_tabs_change_to_a_span_is_not_overwritten_unseen(draft):
    do(draft, Action.CHANGE_SPAN, span="t1", attributes={"value": "2001"}, tab="one", seen=0)
    assert (
        do(draft, Action.CHANGE_SPAN, span="t1", attributes={"value": "2002"}, tab="two", seen=0).refusal
        is Refusal.OVERTAKEN
    )
    assert do(draft, Action.CHANGE_SPAN, span="t2", attributes={"value": "2002"}, tab="two", seen=0).spans


@pytest.mark.parametrize(
    "value", ["5 March", "", "2023-02-29", "2024-13", "2024-3-5", "2024-W60", "2024-03-05T25:00", "P"]
)
def test_an_impossible_value_is_refused(value):
    assert attribute_problem("value", value, CHOICES[Kind.TIME])


@pytest.mark.parametrize(
    "value", ["2024-02-29", "XXXX-02-29", "2024-03-XX", "2024-W09-WE", "199X", "2024-WI", "PT1.5H"]
)
def test_a_vague_or_partial_value_is_allowed(value):
    assert attribute_problem("value", value, CHOICES[Kind.TIME]) is None


def test_a_new_date_recomputes_the_values_that_nobody_has_corrected():
    text = 'It shut yesterday, opens tomorrow and burned <TIMEX3 tid="t1" type="DATE" value="1980">last year</TIMEX3>.'
    draft = Draft(parse(f"<TimeML><TEXT>{text}</TEXT></TimeML>"))

    def advised(action, **fields):
        do(draft, action, TaggerDescriber("linear"), **fields)
        return {
            mention.text: mention.attributes["value"] for mention in parse(written(draft)).mentions.values()
        }

    advised(Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "yesterday"))
    assert (
        advised(Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "tomorrow"))["tomorrow"] == "XXXX-XX-XX"
    )
    assert advised(Action.SET_DATE, attributes={"value": "2024-03-01"})["yesterday"] == "2024-02-29"
    advised(Action.CHANGE_SPAN, span="t3", attributes={"value": "2024-03-04"})
    assert advised(Action.SET_DATE, attributes={"value": "2025-01-01"}) == {
        "2025-01-01": "2025-01-01",
        "yesterday": "2024-12-31",
        "tomorrow": "2024-03-04",
        "last year": "1980",
    }
    assert not draft.document.warnings and not parse(written(draft)).warnings


def check_round_trip(draft):
    read = parse(written(draft))
    for ours, theirs in zip(
        standing(draft.document, draft.links)[0], standing(read, read.links)[0], strict=True
    ):
        # An instance that had to be declared gets the attributes that the schema requires.
        assert ours[:4] == theirs[:4] and ours[4].items() <= theirs[4].items()
    assert standing(draft.document, draft.links)[1] == standing(read, read.links)[1]
    stored = [Edit.from_json(json.loads(json.dumps(edit.to_json()))) for edit in draft.log]
    assert written(Draft(draft.document.source, stored)) == written(draft)
    do(draft, Action.REOPEN)
    while draft.done:
        do(draft, Action.UNDO)
    assert written(draft) == draft.document.content


@settings(max_examples=150)
@given(st.data(), st.integers(1, 25))
def test_any_edits_read_back_equal_and_undoing_them_restores_the_bytes(choices, length):
    draft = Draft(parse(AWKWARD))
    for _ in range(length):
        any_edit(draft, lambda options: choices.draw(st.sampled_from(options)))
    check_round_trip(draft)


def test_every_inline_dialect_takes_any_edits(data):
    paths = [path for path in sorted((data / "dialects").iterdir()) if "standoff" not in path.name]
    assert len(paths) > 5
    for seed, path in enumerate(paths):
        draft = Draft(parse(path.read_bytes()))
        for _ in range(80):
            any_edit(draft, random.Random(f"{seed} {draft.revision}").choice)
        assert (b"MAKEINSTANCE" in written(draft)) == (
            b"MAKEINSTANCE" in path.read_bytes()
        ) or "heidel" in path.name
        check_round_trip(draft)


@pytest.mark.parametrize(
    ("corpus", "schema"), [("tbaq-cleaned", "tempeval3"), ("timebank-1.1", "timeml_1.1")]
)
def test_a_valid_file_stays_valid_under_any_edits(data, corpus, schema):
    validator = etree.XMLSchema(file=data / "schemas" / f"{schema}.xsd")
    for path in sorted((data / "timeml" / corpus).rglob("*.tml*"))[::25]:
        draft, choose = Draft(parse(path.read_bytes())), random.Random(path.name).choice
        for _ in range(60):
            any_edit(draft, choose)
        validator.assertValid(etree.fromstring(written(draft)))
        check_round_trip(draft)


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("t1", {"type": "DURATION"}, "2024 is not a length of time"),
        ("t1", {"type": "DATE", "value": "P1M"}, "P1M is a length of time"),
        ("t0", {"value": "P3D"}, "P3D cannot be the document's date"),
    ],
)
def test_a_value_and_a_type_that_do_not_fit_are_refused(draft, key, change, cause):
    assert cause in do(draft, Action.CHANGE_SPAN, span=key, attributes=change).note
    assert text_of(draft) == AWKWARD


def test_a_new_value_brings_its_type_along(draft):
    for value, expected in (("P1M", "DURATION"), ("2024-03-05T14:30", "TIME"), ("2024-03-05", "TIME")):
        do(draft, Action.CHANGE_SPAN, span="t1", attributes={"value": value})
        assert draft.markables["t1"].attributes["type"] == expected
