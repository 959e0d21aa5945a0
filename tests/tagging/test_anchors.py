"""Proposed times name their anchors on each way in, and keep them on each way out."""

import json

import pytest
from lxml import etree

import annotator
from annotator.editing.edits import Action
from annotator.formats.inputs import from_text
from annotator.formats.output.choice import OutputFormat
from annotator.formats.sources import find_files, read_all
from annotator.formats.timeml.writer import write_document
from annotator.formats.walking import PassedOver
from annotator.tagging.adjustment import RoundTagger, SpanAdjustment
from annotator.tagging.phrases import Phrases
from annotator.tagging.registry import load_tagger
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.converting import write_documents
from annotator.workflows.export_links import select_links
from annotator.workflows.tagging import tag_document
from tests.support.anchors import DAY, HISTORY, correct, edit, key_of, new_draft, times
from tests.support.documents import do, parse, written

SIEGE = "The siege began on 2 June 1781. The town surrendered on 19 July."
BY_ANCHORING = [("date", ("2023-07-19", "DCT")), ("story", ("1781-07-19", "2 June 1781"))]


@pytest.mark.parametrize(("anchoring", "expected"), BY_ANCHORING)
def test_the_api_takes_an_anchoring(anchoring, expected):
    story = annotator.tag(SIEGE, date=DAY, model="linear", anchoring=anchoring)
    assert (times(story)["19 July"], story.anchoring) == (expected, anchoring)


def test_the_api_names_the_anchorings_if_it_is_given_another():
    with pytest.raises(
        annotator.InputError, match=r"“saga” is not an anchoring\. Give one of text, date, story"
    ):
        annotator.tag(SIEGE, model="linear", anchoring="saga")


@pytest.mark.parametrize(("anchoring", "expected"), BY_ANCHORING)
def test_annotate_takes_an_anchoring(run, tmp_path, anchoring, expected):
    (tmp_path / "siege.txt").write_text(SIEGE)
    options = "--model", "linear", "--date", DAY, "--anchoring", anchoring
    assert run("annotate", tmp_path / "siege.txt", "--out", tmp_path / "out", *options).code == 0
    story = annotator.read(tmp_path / "out" / "siege.tml")
    assert (times(story)["19 July"], story.anchoring) == (expected, anchoring)


def test_a_time_that_a_round_drops_is_no_anchor(monkeypatch):
    adjustment = SpanAdjustment({}, Phrases(dropped={"three days later"}), Phrases())
    tagger = RoundTagger(load_tagger("linear"), adjustment)
    monkeypatch.setattr("annotator.tagging.registry.load_tagger", lambda _: tagger)
    story, _ = tag_document(from_text(HISTORY, "story", DAY).read(), "round")
    assert times(story)["the next day"] == ("1781-06-03", "2 June 1781")


def test_exports_are_valid_even_without_the_unreviewed_anchors(data):
    draft = new_draft()
    edit(draft, Action.SET_ANCHORING, anchoring=Anchoring.STORY)
    correct(draft, "two days later", anchorTimeID=key_of(draft, "2 June 1781"))
    do(draft, Action.CONFIRM_SPANS, keys=(key_of(draft, "the next day"),))
    selected = select_links(draft, LINKS_ONLY, LINKS_ONLY, reviewed_only=True)
    reviewed = write_document(selected.answers.document, selected.links)
    assert times(parse(reviewed)) == {
        "the next day": ("1781-06-06", None),
        "two days later": ("1781-06-04", None),
    }
    assert parse(reviewed).anchoring is Anchoring.STORY
    for content in (written(draft), reviewed):
        etree.XMLSchema(file=data / "schemas" / "tempeval3.xsd").assertValid(etree.fromstring(content))


@pytest.mark.parametrize("to", ["jsonl", "brat"])
def test_anchors_and_the_anchoring_come_back_from_other_formats(tmp_path, to):
    draft = new_draft()
    edit(draft, Action.SET_ANCHORING, anchoring=Anchoring.STORY)
    correct(draft, "the next day", anchorTimeID=key_of(draft, "9 May 1790"))
    write_documents([draft.document], tmp_path, OutputFormat(to), LINKS_ONLY)
    ((_, back),) = (found for found in read_all(find_files([tmp_path])) if not isinstance(found, PassedOver))
    assert (times(back), back.anchoring) == (times(draft.document), Anchoring.STORY)
    assert [key for key, span in back.markables.items() if span.anchor_chosen] == [
        key_of(draft, "the next day")
    ]


def test_a_line_of_json_with_an_unknown_anchoring_is_refused(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(
        json.dumps({"text": SIEGE, "spans": [], "links": [], "anchoring": "saga"})
    )
    result = run("convert", tmp_path / "in.jsonl", "--out", tmp_path / "out")
    assert result.code and "“anchoring” must be one of text, date, story." in result.err
