import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.inputs import from_text
from annotator.text.sentences import split_sentences
from tests.support.documents import parse, story


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Okoro paid 3.5 million. |She left.",
        "It joined Acme Inc. |The deal closed on Jan. 4 in the U.S. Senate.",
        '"Why?" he asked. |"Go!" |They went.',
        "A headline\n\n|The story\nruns on.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("|", "")
    assert [text[a:b] for a, b in split_sentences(text)] == [piece.strip() for piece in marked.split("|")]


@given(st.text('aB1.!" \n\t', max_size=40))
def test_sentences_hold_all_the_visible_text_once(text):
    assert "".join("".join(text[a:b] for a, b in split_sentences(text)).split()) == "".join(text.split())


def test_no_sentence_of_a_document_ends_inside_a_mention():
    document = parse(story().replace("flooded", "flooded. Badly"))
    assert "The café flooded. Badly." in [document.text[a:b] for a, b in document.sentences]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "marked",
    [
        "Ferry strike ends\n|By Ana Holm\n|Crews went back to work. |They had been out since Monday.\n"
        "|Prices\n|None rose",
        "Ferry strike ends\n|Crews on the island ferries went back to work early\n"
        "on Thursday after a three-day strike, said Mayor\n"
        "Ana Holm. |Shops had run short of bread, milk and\nmedicine.\n\n|What next\n|Talks go on.",
        "    Crews on the island ferries went back to work\n"
        "    on Thursday. |They had been out since the\n    Monday before.",
    ],
)
def test_plain_text_may_have_headlines_and_be_hard_wrapped(marked, line_end):
    marked = marked.replace("\n", line_end)
    document = from_text(marked.replace("|", "")).read()
    sentences = [document.text[a:b] for a, b in document.sentences if a >= document.body[0]]
    assert sentences == [piece.strip() for piece in marked.split("|")]
