"""What holds for any jumble of the words that times are made of."""

import re
from itertools import pairwise
from string import ascii_lowercase, digits, punctuation

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.nlp.tokens import Token
from annotator.tagging.times import find_times, resolve_times
from annotator.tagging.times.resolving import RULES
from annotator.timeml.attributes import is_valid_value

AMOUNTS = "0|00|1|3rd|0th|29|30|31|99|0000|0001|1999|9999|999999999|999,999,999 billion|0.0001|2½|٣|٢٠٢٠|a|half a|few"
SHAPES = (
    "#|February #, #|# Feb|Friday, May #|#-#-#|#/#/#|#-Jan-#|#:#|#:#:# pm|#.# a.m. Friday|2020-02-30T10:00|# ~ ago|"
    "# ~ later|# ~ from now|# ~|# to # ~|every # ~|# times a ~|last ~|next ~|that ~|the following ~|the ~|#s|# BC|"
    "the # century|Easter #|Easter weekend #|Christmas|last winter|that spring|next Friday|tomorrow night|Q4 #|"
    "the fourth quarter|a year earlier|the # period|the weekend|the week of May #|early|more than|or so|on the #.|"
    "# hours # minutes|quarter to one|overnight|fiscal #|in|that Monday|next December|midnight|1999-#|year-end|"
    "the last Monday in December #|the first week of January #"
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


@given(texts(), st.dates())
def test_another_date_changes_only_the_values_marked_as_following_it(text, day):
    sentences = sentences_of(text)
    found = find_times(text, sentences, day)
    extents = [(each.start, each.end) for each in found]
    assert all(first[1] <= second[0] for first, second in pairwise(extents))
    assert resolve_times(text, sentences, extents, day) == [each.attributes for each in found]
    for dated, undated in zip(found, resolve_times(text, sentences, extents, None), strict=True):
        assert (
            "X" in undated["value"] if "temporalFunction" in dated.attributes else undated == dated.attributes
        )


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
