"""The sentences are model-written."""

import re

import pytest

from annotator.nlp.phrases import phrase_of, phrases_from_neighbours
from annotator.relations.analysis import Analysis
from tests.support.documents import parse


def document_of(sentence):
    """The event is in square brackets, and a time is in curly ones."""
    text = re.sub(r"\[(.+)]", r'<EVENT eid="e1" class="OCCURRENCE">\1</EVENT>', sentence)
    text = re.sub(r"{(.+)}", r'<TIMEX3 tid="t1" type="DATE" value="2024">\1</TIMEX3>', text)
    return parse(f'<TimeML><TEXT>{text}</TEXT><MAKEINSTANCE eventID="e1" eiid="ei1"/></TimeML>')


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("The crews [walked] out on {Monday}.", "crews walked out"),
        ("The company, which lost money, [offered] more pay {last week}.", "company offered more pay"),
        ("The union [said] that the talks had failed.", "union said talks had failed"),
        ("The ferries did not [sail].", "ferries did not sail"),
        ("The mayor resigned and [left] the city.", "mayor left city"),
        ("They met the sailors who [rescued] the child.", "sailors rescued child"),
        ("Nobody expected the [collapse] of the bridge.", "the collapse of bridge"),
        ("A London-based firm [bought] the port.", "London-based firm bought port"),
        ("The roads were [icy].", "roads were icy"),
    ],
)
def test_a_phrase_says_who_did_what(sentence, phrase):
    document = document_of(sentence)
    assert phrase_of(document, Analysis(document).phrases(), "ei1") == phrase


def test_without_a_parse_it_is_the_neighbouring_words():
    document = document_of("Hier, les marins de l'île ont\n[quitté] le port du nord.")
    assert phrase_of(document, phrases_from_neighbours(document), "ei1") == "l'île ont quitté le port"
