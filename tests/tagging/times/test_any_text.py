"""What holds for any jumble of the words that times are made of."""

import random
import re
from datetime import date
from itertools import pairwise
from string import ascii_lowercase, digits, punctuation

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.nlp.tokens import Token
from annotator.tagging.times import find_times, read_times, resolve_times
from annotator.tagging.times.resolving import RULES
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.attributes import is_valid_value

AMOUNTS = "0|00|1|3rd|0th|29|30|31|99|0000|0001|1999|9999|999999999|999,999,999 billion|0.0001|2½|٣|٢٠٢٠|a|half a|few"
SHAPES = (
    "#|February #, #|# Feb|Friday, May #|#-#-#|#/#/#|#-Jan-#|#:#|#:#:# pm|#.# a.m. Friday|2020-02-30T10:00|# ~ ago|"
    "# ~ later|# ~ from now|# ~|# to # ~|every # ~|# times a ~|last ~|next ~|that ~|the following ~|the ~|#s|# BC|"
    "the # century|Easter #|Easter weekend #|Christmas|last winter|that spring|next Friday|tomorrow night|Q4 #|"
    "the fourth quarter|a year earlier|the # period|the weekend|the week of May #|early|more than|or so|on the #.|"
    "# hours # minutes|quarter to one|overnight|fiscal #|in|that Monday|next December|midnight|1999-#|year-end|"
    "the last Monday in December #|the first week of January #|# May #|#, # and # May #|March, April and May|at #|"
    "at # last night|# hours|week # of #|the # ~ of #|the last ~ of next ~|# ~ and # ~|# ~ and # ~ ago|#h #m|1/# ~|"
    "# to # BC|AD #|#/#|q#h|x# ~|day #|POD##|tmrw|# wks|Sep\u00adtember|Sep-\ntember|\ufb01ve ~|"
    'It was in|"|.|all night'
)
UNITS = "second hours day weeks month quarters year decades century millennia".split()


@st.composite
def texts(draw):
    def one_of(options):
        return draw(st.sampled_from(options))

    pieces = draw(st.lists(st.sampled_from(SHAPES.split("|")) | st.text(max_size=3), min_size=2, max_size=10))
    fillers = {"#": AMOUNTS.split("|"), "~": UNITS, " ": [" ", " ", "\r\n", "\u00a0 "]}
    return re.sub("[#~ ]", lambda found: one_of(fillers[found[0]]), " ".join(pieces))


def sentences_of(text):
    words = re.finditer(r"\w+|\S", text)
    return [[Token(at, word.start(), word[0], word[0], "NN", "ROOT") for at, word in enumerate(words)]]


@pytest.fixture(scope="module")
def schema(data):
    return etree.XMLSchema(file=str(data / "schemas" / "tempeval3.xsd"))


@given(texts(), st.none() | st.dates())
def test_attributes_meet_the_schema(schema, text, day):
    for each in find_times(text, sentences_of(text), day):
        schema.assertValid(etree.Element("TIMEX3", tid="t1", **each.attributes))
        assert is_valid_value(each.attributes["value"])


def test_seeded_jumbles_meet_the_schema_however_they_are_anchored(schema):
    chance, count = random.Random(20), 0
    fillers = {"#": AMOUNTS.split("|"), "~": UNITS}
    for _ in range(1500):
        shapes = " ".join(chance.choices(SHAPES.split("|"), k=chance.randint(2, 10)))
        text = re.sub("[#~]", lambda found: chance.choice(fillers[found[0]]), shapes)
        day = chance.choice([None, date.min, date.max, date(2024, 2, 29)])
        for each in find_times(text, sentences_of(text), day, chance.choice(list(Anchoring))):
            assert schema.validate(etree.Element("TIMEX3", tid="t1", **each.attributes)), (text, day)
            count += 1
    assert count > 3000


@given(texts(), st.data(), st.none() | st.dates())
def test_any_corrections_and_anchors_give_valid_values(text, choices, day):
    sentences = sentences_of(text)
    extents = [(each.start, each.end) for each in find_times(text, sentences, day)]
    times = st.integers(0, max(0, len(extents) - 1))
    values = st.sampled_from(
        ["1781", "BC0001-12-31", "9999-W52", "XXXX-SU", "P1D", "PAST_REF", "19", "words", ""]
    )
    settled = choices.draw(st.dictionaries(times, values))
    anchors = choices.draw(st.dictionaries(times, st.none() | times))
    for reading in filter(None, read_times(text, sentences, extents, day, settled=settled, anchors=anchors)):
        assert is_valid_value(reading.attributes["value"])


@given(texts(), st.dates())
def test_another_date_changes_only_the_values_marked_as_counted(text, day):
    sentences = sentences_of(text)
    found = find_times(text, sentences, day)
    extents = [(each.start, each.end) for each in found]
    assert all(first[1] <= second[0] for first, second in pairwise(extents))
    assert resolve_times(text, sentences, extents, day) == [each.attributes for each in found]
    for dated, undated in zip(found, resolve_times(text, sentences, extents, None), strict=True):
        assert "temporalFunction" in dated.attributes or undated == dated.attributes


@given(texts(), st.data(), st.none() | st.dates())
def test_any_selection_is_refused_or_given_a_valid_value(text, choices, day):
    edges = st.sampled_from([at for word in re.finditer(r"\S+|$", text) for at in word.span()])
    (found,) = resolve_times(text, [], [tuple(sorted((choices.draw(edges), choices.draw(edges))))], day)
    assert found is None or is_valid_value(found["value"])


LETTERS = ascii_lowercase + digits + punctuation + " ½¼¾"


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.read.__name__)
@settings(max_examples=40)
@given(choices=st.data(), day=st.none() | st.dates())
def test_whatever_a_rule_matches_is_refused_or_given_a_valid_value(rule, choices, day):
    # Hypothesis would spell out a lookahead as well as the words that it looks at, so each is made optional.
    pattern = rule.source.replace("(?=", "(?:|")
    words = choices.draw(st.from_regex(pattern, fullmatch=True, alphabet=LETTERS))
    text = f"They met for {words}."
    found = [time.attributes for time in find_times(text, sentences_of(text), day)]
    found += filter(None, resolve_times(words, [], [(0, len(words))], day))
    assert all(is_valid_value(attributes["value"]) for attributes in found)


def test_a_pile_of_modifiers_is_cut_short():
    text = "late " * 2000 + "1998"
    assert [text[each.start :] for each in find_times(text, sentences_of(text), None)] == [
        "late late late 1998"
    ]
