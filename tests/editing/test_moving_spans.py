"""What a span keeps, and what it takes from its new words, when its extent changes."""

import pytest

from annotator.correction.span_attributes import TaggerDescriber
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.timeml.markables import Kind
from tests.support.documents import do, parse, written
from tests.support.editing import selecting

STORY = """<TimeML><DCT><TIMEX3 tid="t0" type="DATE" value="2024-03-13" functionInDocument="CREATION_TIME"/></DCT>
<TEXT>The mayor <EVENT eid="e1" class="REPORTING">said</EVENT> in
<TIMEX3 tid="t1" type="DATE" value="1999" mod="START">early 1999</TIMEX3> that the strike would end.
Crews met on Monday morning and rested for three days near the old harbour.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei1" pos="VERB" tense="PAST" aspect="NONE" polarity="POS" modality="might"/>
</TimeML>"""


@pytest.fixture
def draft():
    return Draft(parse(STORY))


def advised(draft, action, **fields):
    edit = do(draft, action, TaggerDescriber("linear"), **fields)
    assert not edit.note
    return edit.spans[0].key


def moved(draft, key, words, *names):
    advised(draft, Action.MOVE_SPAN, span=key, **selecting(draft, words))
    attributes = parse(written(draft)).mentions[key].attributes
    return [attributes.get(name) for name in names]


def test_a_new_extent_keeps_what_the_person_set_and_reads_the_value_again(draft):
    key = advised(draft, Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "Monday"))
    own = {"type": "SET", "mod": "APPROX", "quant": "EVERY", "freq": "2X"}
    advised(draft, Action.CHANGE_SPAN, span=key, attributes=own)
    assert moved(draft, key, "Monday morning", "value", *own) == ["2024-03-11TMO", *own.values()]


def test_a_new_extent_changes_the_type_that_nobody_set(draft):
    key = advised(draft, Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "Monday"))
    assert moved(draft, key, "Monday morning", "type") == ["TIME"]


def test_a_new_extent_keeps_the_files_value(draft):
    assert moved(draft, "t1", "1999", "value", "mod") == ["1999", "START"]


def test_a_time_that_moves_elsewhere_takes_the_value_of_its_new_words(draft):
    assert moved(draft, "t1", "three days", "type", "value", "mod") == ["DURATION", "P3D", None]
    assert moved(draft, "t1", "old harbour", "type", "value") == ["DATE", "XXXX-XX-XX"]


def test_an_event_that_moves_elsewhere_is_described_by_its_new_word(draft):
    assert moved(draft, "ei1", "strike", "class", "pos", "tense", "modality") == [
        "OCCURRENCE",
        "NOUN",
        "NONE",
        None,
    ]


def test_a_type_that_the_person_set_gives_way_to_a_value_that_it_cannot_have(draft):
    key = advised(draft, Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "three"))
    advised(draft, Action.CHANGE_SPAN, span=key, attributes={"type": "TIME"})
    assert moved(draft, key, "three days", "type", "value") == ["DURATION", "P3D"]
