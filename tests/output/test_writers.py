"""JSON lines and tables of pairs, made from a document's links with no model."""

import csv
import io
import json
from dataclasses import replace

import pytest

from annotator.formats.inputs import from_text
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.parts import Tally
from annotator.formats.pair_tables import read_rows
from annotator.formats.schemes import preset
from annotator.timeml.answers import arrange_answers
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import AXIS
from annotator.timeml.retagging import with_markables
from annotator.timeml.scheme import PRESETS
from annotator.workflows.output_paths import writer_for
from tests.support.documents import parse, story, tlink

SLINK = '<SLINK lid="l7" relType="MODAL" eventInstanceID="ei1" subordinatedEventInstance="{}"/>'


def write(to, name, document, *claims, listed=None):
    """Write the document's links and a person's claims. Return the file's text and the remarks on it."""
    scheme, links = preset(name), dict(document.links)
    for claim in claims:
        source, relation, target = claim.split()
        links[claim] = Link(source, scheme.label_named(relation) or relation, target, Origin.PERSON)
    writer = writer_for(OutputFormat(to), scheme)
    pairs = listed and [tuple(pair.split()) for pair in listed]
    part, tally = writer.write(arrange_answers(document, scheme, links, pairs)), Tally(writer)
    tally.include(part)
    return (writer.opening + part.content).decode("utf-8-sig"), tally.remarks()


def record(*arguments, **options):
    (line,) = write("jsonl", *arguments, **options)[0].splitlines()
    return json.loads(line)


def claims(links):
    return [f"{link['source']} {link['relation']} {link['target']}" for link in links]


def with_attributes(document, key, attributes):
    span = document.markables[key]
    changed = replace(span, attributes={**span.attributes, **attributes})
    return with_markables(document, {**document.markables, key: changed})


def test_a_record_has_the_story_its_spans_and_its_links():
    proposal = tlink("ei1 BEFORE t0", 2, ' origin="tlinker:proposed model=mine confidence=0.90"')
    written = record("timeml", parse(story("ei1 DURING ei2", tail=proposal).replace("café", "☕😀")))
    assert (written["id"], written["date"], written["scheme"]) == ("story", "2024-05-02", "timeml")
    text = written["text"]
    assert text[slice(*written["sentences"][1])] == "The ☕😀 flooded."
    assert [text[span["start"] : span["end"]] for span in written["spans"]][:2] == ["opened", "flooded"]
    assert written["spans"][0] == {
        "id": "ei1",
        "eid": "e1",
        "type": "EVENT",
        "start": 8,
        "end": 14,
        "attributes": {"class": "OCCURRENCE", "tense": "PAST", "aspect": "NONE"},
        "origin": "file",
    }
    assert claims(written["links"]) == ["ei1 DURING ei2", "ei1 BEFORE DCT"]
    assert written["links"][1].items() >= {"origin": "proposed", "model": "mine", "confidence": 0.9}.items()
    assert "other_links" not in written


def test_a_plain_story_is_exactly_its_text_on_one_line():
    text = "Crews left.\r\nThey\u2028came\x85back."
    written = record("timeml", from_text(text, "crews", None).read())
    assert (written["text"], written["date"], written["spans"]) == (text, None, [])


def test_the_text_takes_in_the_sentence_of_a_span_outside_the_story():
    headline = '<TITLE>Rain <EVENT eid="e9">shuts</EVENT> café</TITLE><TEXT>'
    written = record("timeml", parse(story().replace("<TEXT>", headline)))
    assert written["text"].startswith("Rain shuts café")
    assert written["text"][written["spans"][0]["start"] : written["spans"][0]["end"]] == "shuts"


def test_signals_slinks_and_a_schemes_attributes_are_written():
    tail = "\n".join(
        [tlink("ei1 BEFORE ei2", 1, ' signalID="s1"'), SLINK.format("ei2"), SLINK.format("ei99")]
    )
    document = parse(story(tail=tail).replace("The", '<SIGNAL sid="s1">The</SIGNAL>', 1))
    written = record("timeml", with_attributes(document, "ei3", {AXIS: "negated", "@certainty": "hedged"}))
    spans = {span["id"]: span for span in written["spans"]}
    assert spans["s1"]["type"] == "SIGNAL"
    assert spans["ei3"]["attributes"].items() >= {"axis": "negated", "certainty": "hedged"}.items()
    assert [(link["type"], link.get("signal")) for link in written["links"]] == [
        ("TLINK", "s1"),
        ("SLINK", None),
    ]
    assert [(link["target"], link["reason"]) for link in written["other_links"]] == [("ei99", "defective")]


def test_every_link_that_is_no_answer_of_the_scheme_is_kept_apart_with_its_reason():
    document = parse(
        story("ei2 IS_INCLUDED ei1", "ei2 OVERLAP ei3", "ei3 AFTER ei4", "ei1 BEFORE t0", "ei1 X ei4")
    )
    document = with_attributes(document, "ei5", {AXIS: "generic"})
    listed = ["ei1 ei2", "ei2 ei3", "ei3 ei4", "ei4 ei5"]
    written = record("matres", document, "ei3 EQUAL ei4", "ei4 AFTER ei5", listed=listed)
    assert claims(written["links"]) == ["ei1 BEFORE ei2", "ei3 EQUAL ei4"]
    assert [link.get("translated_from") for link in written["links"]] == ["INCLUDES", None]
    assert [(link["relation"], link["reason"]) for link in written["other_links"]] == [
        ("OVERLAP", "no label in the scheme"),
        ("AFTER", "pair has another answer"),
        ("BEFORE", "pair not listed"),
        ("X", "defective"),
        ("AFTER", "event off the timeline"),
    ]
    assert written["other_links"][2]["means"] == ["b"]


def test_another_schemes_label_is_not_passed_off_as_timemls():
    written = record("timeml", parse(story()), f"ei1 {preset('matres').label_named('BEFORE')} ei2")
    assert written["links"] == []
    (link,) = written["other_links"]
    assert (link["relation"], link["means"]) == ("BEFORE", ["b", "m", "o", "fi", "di"])


def test_rows_follow_the_list_and_then_peoples_other_answers():
    answers = "ei5 EQUAL ei1", "ei1 BEFORE ei2", "ei3 VAGUE ei4"
    text, remarks = write("table", "matres", parse(story()), *answers, listed=["ei3 ei4", "ei2 ei1"])
    assert text == (
        "story\tclosed\tdried\t3\t4\tVAGUE\nstory\tflooded\topened\t2\t1\tAFTER\nstory\treopened\topened\t5\t1\tEQUAL\n"
    )
    assert remarks == []


def test_denses_layout_names_events_and_the_dates_own_id():
    text, _ = write("table", "dense", parse(story()), "ei1 INCLUDES t0", listed=["t0 ei1"])
    assert text == "story\tt0\te1\tii\n"


@pytest.mark.parametrize(
    ("scheme", "claim", "reason"),
    [
        ("matres", "ei1 BEFORE t0", "to a time"),
        ("matres", "ei1 BEFORE again", "of events whose id is not"),
        ("dense", "ei2 BEFORE again", "of an event's further instance"),
        ("dense", "ei1 OVERLAP ei2", "that the scheme has no label for"),
        ("thyme", "ei1 CANNOT_TELL ei2", "that the scheme has no label for"),
    ],
)
def test_what_a_layout_cannot_hold_is_counted(scheme, claim, reason):
    document = parse(story(tail='<MAKEINSTANCE eventID="e1" eiid="again"/>'))
    text, (remark,) = write("table", scheme, document, claim, "ei3 BEFORE ei4")
    assert len(list(read_rows(text, "pairs"))) == 1
    assert remark.startswith(f"Left out of the table: 1 link {reason}")
    assert remark.endswith("in story.")


@pytest.mark.parametrize("name", PRESETS)
def test_every_label_of_a_preset_is_read_back_from_its_table(name):
    for choice in preset(name).choices:
        text, _ = write("table", name, parse(story()), f"ei2 {choice.name} ei1")
        (row,) = read_rows(text, "pairs")
        assert (row.story, row.source[-1], row.relation, row.target[-1]) == ("story", "2", choice.name, "1")


@pytest.mark.parametrize(("name", "delimiter"), [("matres", "\t"), ("tempeval", ",")])
def test_words_do_not_run_in_a_spreadsheet(name, delimiter):
    document = parse(story().replace("opened<", "=1+1<", 1).replace("flooded<", '"=2+2"<'))
    text, _ = write("table", name, document, "ei1 BEFORE ei2")
    *_, cells = csv.reader(io.StringIO(text), delimiter=delimiter)
    assert {"'=1+1", '"=2+2"'} <= set(cells)
