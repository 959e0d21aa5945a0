"""Telling a text's language. The sample texts are model-written."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

import annotator
from annotator.text.direction import isolated, with_quotes_isolated
from annotator.text.language import other_language
from annotator.text.sentences import split_sentences
from annotator.timeml.language import foreign_language
from tests.support.documents import parse
from tests.support.languages import ARABIC, GERMAN, HEBREW

ENGLISH = "The ferry left the harbour on Monday. Then the crews walked out, and the talks came to an end."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "German"),
        (ARABIC, "Arabic"),
        (HEBREW, "Hebrew"),
        ("Le bateau est parti lundi, après la grève.", "French"),
        ("船は月曜日に出発した。", "Japanese"),
        ("渡輪於星期一離開港口，隨後船員開始罷工。", "Chinese"),  # noqa: RUF001
        ("غادرت السفينة", "Arabic"),
        (f"{GERMAN} {GERMAN} “We will be back,” sagte der Kapitän.", "German"),
        (f"\x00\x0c\x85\ud800\uffff\U0001fffe<b>{GERMAN}", "German"),
    ],
)
def test_another_language_is_named(text, language):
    assert other_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        ENGLISH.upper(),
        f"{ENGLISH} {GERMAN}",
        "",
        "2024-03-05 12:30",
        "\u0301.",
        "HAVANA (AP) --",
        "Malaysia finished sixth.",
        "Pt c/o SOB x3 days, POD#2, q8h, BID.",
    ],
)
def test_english_and_doubtful_texts_count_as_english(text):
    assert other_language(text) is None


@given(st.text(st.characters()))
def test_any_characters_can_be_read(text):
    assert other_language(f"{ENGLISH * 20} {text[:50]}") is None


def test_a_documents_header_is_not_read():
    content = f"<TimeML><EXTRAINFO>{ENGLISH * 5}</EXTRAINFO><TEXT>{GERMAN}</TEXT></TimeML>"
    assert foreign_language(parse(content)) == "German"


def test_the_samples_are_english():
    assert {foreign_language(document) for document in annotator.read_corpus(annotator.SAMPLE_CORPUS)} == {
        None
    }


@pytest.mark.filterwarnings("ignore:(?s).*Not carried over")
@pytest.mark.parametrize(
    ("folder", "language"),
    [
        ("timeml/tbaq-cleaned", None),
        ("timeml/wikiwars", None),
        ("formats/xmi/e3c-english", None),
        ("timeml/french", "French"),
    ],
)
def test_every_document_of_a_corpus_has_its_language(data, folder, language):
    assert {foreign_language(document) for document in annotator.read_corpus(data / folder)} == {language}


def test_the_one_line_cases_of_times_are_english(data):
    with (data / "times/cases.tsv").open(encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        assert {other_language(row["text"]) for row in rows} == {None}


@pytest.mark.parametrize(
    "sentences",
    [("هل غادرت السفينة؟", " نعم."), ("船は出た。", "「戻るか。」", "雨だ。"), ("जहाज़ चला।", " बारिश हुई।")],
)
def test_sentences_end_at_other_scripts_marks(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == [part.strip() for part in sentences]


def test_only_right_to_left_words_are_isolated():
    assert isolated("left") == "left"
    assert with_quotes_isolated("“غادرت” (ei1), “left”") == "“\u2067{}\u2069” (ei1), “left”".format("غادرت")
