"""What brat and spaCy find in the files that are written for them."""

import json
import re

import pytest
import spacy
from spacy.tokens import DocBin

from annotator.nlp.doc_bins import as_doc_bin
from tests.support.documents import story, tlink

TIME = '<TIMEX3 tid="t1" type="DATE" value="2024-W17" anchorTimeID="t0">last&#13;\nweek</TIMEX3>'
TAIL = "\n".join(
    [
        '<MAKEINSTANCE eventID="e1" eiid="again" tense="ODD" modality="may &quot;well&quot;"/>',
        '<SLINK lid="l7" relType="MODAL" eventInstanceID="ei1" subordinatedEventInstance="ei2"/>',
        tlink("ei2 BEFORE ei99", 8),
    ]
)
STORY = story("ei1 BEFORE t0", "ei2 OVERLAP t1", tail=TAIL).replace("</TEXT>", f"😀 {TIME}.\n</TEXT>")


@pytest.fixture
def convert(run, tmp_path):
    def call(*words, content=STORY):
        (tmp_path / "story.tml").write_text(content, "utf-8")
        result = run("convert", tmp_path / "story.tml", "--out", tmp_path / "out", *words)
        assert result.code == 0, result.err
        return result

    return call


def brat_lines(folder, prefix):
    lines = (folder / "out" / "story.ann").read_bytes().decode().splitlines()
    return [line.split("\t") for line in lines if line.startswith(prefix)]


def test_each_brat_span_quotes_its_text_and_the_date_is_a_last_line(convert, tmp_path):
    convert("--to", "brat")
    text = (tmp_path / "out" / "story.txt").read_bytes().decode()
    assert text.endswith("😀 last\r\nweek.\n\n2 May")
    spans = brat_lines(tmp_path, "T")
    for _, place, words in spans:
        fragments = re.findall(r"(\d+) (\d+)(?:;|$)", place)
        assert " ".join(text[int(start) : int(end)] for start, end in fragments) == words
    assert [words for *_, words in spans[:2]] == ["opened", "opened"]
    assert [(place.split()[0], words) for _, place, words in spans[-2:]] == [
        ("TIMEX3", "last week"),
        ("DCT", "2 May"),
    ]


def test_brat_links_join_spans_and_one_with_a_missing_end_is_counted(convert, tmp_path):
    result = convert("--to", "brat")
    assert [link for _, link in brat_lines(tmp_path, "R")] == [
        "BEFORE Arg1:T1 Arg2:T8",
        "OVERLAP Arg1:T3 Arg2:T7",
        "MODAL Arg1:T1 Arg2:T3",
    ]
    assert "Left out of the brat files: 1 link with a missing end" in result.err


def test_annotation_conf_declares_all_that_is_used_and_other_values_are_notes(convert, tmp_path):
    convert("--to", "brat")
    rows = (line.partition("\t") for line in (tmp_path / "out" / "annotation.conf").read_text().splitlines())
    declared = {name: arguments for name, _, arguments in rows}
    assert {"[entities]", "[relations]", "[events]", "[attributes]"} <= declared.keys()
    assert {line[1].split()[0] for line in brat_lines(tmp_path, ("T", "R"))} <= declared.keys()
    for _, attribute in brat_lines(tmp_path, "A"):
        name, _, value = attribute.split()
        assert value in declared[name].partition("Value:")[2].split("|")
    notes = [note for _, kind, note in brat_lines(tmp_path, "#") if kind.startswith("AnnotatorNotes")]
    assert notes[:2] == [r'tense="ODD" modality="may \"well\""', 'value="2024-W17" anchorTimeID="t0"']


def test_a_projects_own_annotation_conf_stays(convert, tmp_path):
    convert("--to", "brat")
    conf = tmp_path / "out" / "annotation.conf"
    assert "\nEQUAL\t" not in conf.read_text()
    convert("--to", "brat", "--scheme", "matres")
    assert "\nEQUAL\t" in conf.read_text()
    conf.write_text("[entities]\nPerson\n")
    assert "annotation.conf is not tlinker's, so it stays" in convert("--to", "brat").err
    assert conf.read_text() == "[entities]\nPerson\n"


def test_spacy_loads_the_text_with_its_sentences_spans_and_links(convert, tmp_path):
    inside_a_word = STORY.replace(">reopened</EVENT>", ">open</EVENT>ed").replace(">dried<", "> dried <")
    convert("--to", "spacy", content=inside_a_word)
    (doc,) = DocBin().from_disk(tmp_path / "out" / "documents.spacy").get_docs(spacy.blank("en").vocab)
    assert doc.text.endswith("The café opened.\n😀 last\r\nweek.\n")
    assert [sentence.text.strip() for sentence in doc.sents][:2] == ["The café opened.", "The café flooded."]
    assert [(entity.text, entity.label_, entity.id_) for entity in doc.ents][3:] == [
        ("dried", "EVENT", "ei4"),
        ("open", "EVENT", "ei5"),
        ("last\r\nweek", "TIMEX3", "t1"),
    ]
    assert [span.id_ for span in doc.spans["sc"]][:3] == ["ei1", "again", "ei2"]
    assert (doc.user_data["id"], doc.user_data["date"]) == ("story", "2024-05-02")
    assert [link["relation"] for link in doc.user_data["links"]] == ["BEFORE", "OVERLAP", "MODAL"]


def test_each_doc_of_a_doc_bin_keeps_its_own_words_and_spans():
    texts = ["Crews left. Zoë 😊 stayed.", "", "Ferries  resailed\r\n"]
    spans = [[(6, 10)], [], [(0, 7), (11, 17)]]
    rows = [
        {
            "id": at,
            "text": text,
            "sentences": [[0, 11], [12, 25]] if at == 0 else [],
            "spans": [{"id": f"e{start}", "type": "EVENT", "start": start, "end": end} for start, end in own],
        }
        for at, (text, own) in enumerate(zip(texts, spans, strict=True))
    ]
    packed = b"".join(as_doc_bin(json.dumps(row).encode() for row in rows))
    docs = list(DocBin().from_bytes(packed).get_docs(spacy.blank("xx").vocab))
    assert [(doc.user_data["id"], doc.text) for doc in docs] == list(enumerate(texts))
    assert [[span.text for span in doc.spans["sc"]] for doc in docs] == [["left"], [], ["Ferries", "sailed"]]
    assert [sentence.text for sentence in docs[0].sents] == ["Crews left.", "Zoë 😊 stayed."]
    assert [token.ent_iob_ for token in docs[0][:3]] == ["O", "B", "O"]
    merged = DocBin().from_bytes(packed)
    merged.merge(DocBin(["SENT_START", "ENT_IOB", "ENT_TYPE", "ENT_ID"], docs=docs))
    assert len(merged) == 6
