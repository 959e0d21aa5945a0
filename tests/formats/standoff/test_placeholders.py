"""A value that is in the TimeML only to make it valid is nobody's answer."""

import json

import pytest
from lxml import etree

import annotator
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.formats.timeml.reader import read_document
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.words import parse_body
from annotator.timeml.attributes import REQUIRED
from tests.support.documents import do, written
from tests.support.standoff import TOOLS, brat, only


def required(document):
    return {
        key: {name: span.attributes[name] for name in REQUIRED[span.kind] if name in span.attributes}
        for key, span in document.markables.items()
    }


def with_lines(*lines):
    files = brat()
    return only(files | {"a.ann": files["a.ann"] + "\n".join(lines)}).read()


@pytest.mark.parametrize("tool", TOOLS)
def test_no_span_has_an_attribute_that_its_file_did_not_give(tool, tmp_path):
    document = only(TOOLS[tool]()).read()
    assert list(required(document).values()) == [{}, {}, {}]
    assert b'class="OCCURRENCE"' in document.content
    annotator.write(document, tmp_path / "a.jsonl", to="jsonl")
    assert [span["attributes"] for span in json.loads((tmp_path / "a.jsonl").read_text())["spans"]] == [
        {}
    ] * 3
    annotator.write(document, tmp_path / "a.ann", to="brat")
    assert "OCCURRENCE" not in (tmp_path / "a.ann").read_text()


def test_a_persons_choice_counts_even_if_it_is_the_placeholder_and_the_file_stays_valid(data):
    draft = Draft(with_lines())
    do(draft, Action.CHANGE_SPAN, span="ei1", attributes={"class": "OCCURRENCE", "tense": "PAST"})
    do(draft, Action.CHANGE_SPAN, span="t2", attributes={"type": "DURATION"})
    do(draft, Action.ADD_INSTANCE, span="ei3")
    content = written(draft)
    assert required(read_document(content, "a.tml")) == {
        "ei1": {"class": "OCCURRENCE", "tense": "PAST"},
        "t2": {"type": "DURATION"},
        "ei3": {},
        "ei4": {},
    }
    assert (b'value="PXX"' in content, content.count(b"tlinker-placeholders")) == (True, 1)
    etree.XMLSchema(file=data / "schemas" / "tempeval3.xsd").assertValid(etree.fromstring(content))


def test_a_value_that_another_tool_has_changed_counts_and_a_damaged_comment_is_named():
    content = with_lines().content
    changed = read_document(content.replace(b'class="OCCURRENCE"', b'class="STATE"', 1), "a.tml")
    assert (required(changed)["ei1"], required(changed)["ei3"]) == ({"class": "STATE"}, {})
    damaged = read_document(content.replace(b'tlinker-placeholders {"', b"tlinker-placeholders {"), "a.tml")
    assert any("comment is damaged" in warning.message for warning in damaged.warnings)


def test_only_the_attributes_that_the_gold_files_give_are_scored():
    gold = with_lines("A1\tclass T1 STATE")
    system = with_lines("A1\tclass T1 STATE", "A2\tclass T3 REPORTING", "A3\ttense T1 PAST")
    scores = annotator.score(gold, system)
    assert list(scores["events"]["attributes"]) == ["class", "polarity", "modality"]
    assert set(scores["events"]["attributes"]["class"].values()) == {1}
    assert scores["times"]["attributes"] == {}
    assert annotator.score(system, gold)["events"]["attributes"]["class"]["recall"] == 0.5


def test_two_placeholders_are_no_agreement():
    first, second = with_lines("A1\tclass T1 STATE"), with_lines("A1\tclass T1 REPORTING")
    attributes = annotator.agreement(first, second)["spans"]["events"]["attributes"]
    assert (attributes["class"]["observed"], attributes["tense"]["observed"]) == (0, None)


def test_a_round_learns_no_class_that_nobody_gave():
    document = with_lines("A1\tclass T1 STATE")
    events = [event for _, event in SpanLesson(document, parse_body(document)).words() if event]
    assert [event.attributes.get("class") for event in events] == ["STATE", None]
