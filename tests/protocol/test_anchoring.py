"""What a tab is told of recomputed values, and what the editor does before it locks the workspace."""

from contextlib import contextmanager

import pytest

from annotator.access import Access
from annotator.correction import span_attributes
from annotator.correction.editor import Editor
from annotator.errors import ModelError
from annotator.tagging import words
from tests.support.anchors import tagged_story
from tests.support.documents import store
from tests.support.protocol import Tab


@pytest.fixture
def tab(workspace, monkeypatch):
    """The tab shows the history, which the editor has not yet parsed."""
    monkeypatch.setattr(span_attributes, "_STORIES", span_attributes._Stories())
    return Tab(Access(Editor(workspace), None, local=True), store(workspace, tagged_story().content.decode()))


def change(tab, span, **attributes):
    (receipt,) = tab.send(tab.record("change-span", span=span, attributes=attributes))["receipts"]
    assert not receipt["code"]
    return receipt.get("recomputed")


def test_a_receipt_lists_the_recomputed_values_and_a_reply_says_who_chose_an_anchor(tab):
    assert change(tab, "t1", value="1782-06-02") == ["t2", "t3"]
    assert change(tab, "t3", mod="APPROX") is None
    change(tab, "t3", anchorTimeID="t4")
    standing = tab.look()["standing"]
    assert (standing["t2"], standing["t3"]) == (["proposed", True], ["person", True, True])


def test_the_anchoring_is_set_and_shown_and_an_unknown_one_is_unreadable(tab):
    assert tab.look()["anchoring"] == "text"
    requests = (tab.record("set-anchoring", anchoring=name) for name in ("saga", "story"))
    assert tab.codes(*requests) == ["unreadable", None]
    assert tab.look()["anchoring"] == "story"


def test_a_story_is_parsed_once_and_before_the_workspace_is_locked(tab, workspace, monkeypatch):
    steps, log, parse_body = [], workspace.log, words.parse_body

    @contextmanager
    def noting_writes(*arguments, **options):
        steps.extend(["write"] if options.get("write") else [])
        with log(*arguments, **options) as opened:
            yield opened

    monkeypatch.setattr(workspace, "log", noting_writes)
    monkeypatch.setattr(words, "parse_body", lambda document: steps.append("parse") or parse_body(document))
    change(tab, "ei1", polarity="NEG")
    change(tab, "t1", value="1782-06-02")
    change(tab, "t4", value="1791-05-09")
    assert steps == ["write", "parse", "write", "write"]


def test_values_follow_without_spacy(tab, monkeypatch):
    def missing(_document):
        raise ModelError("There is no pipeline.")

    monkeypatch.setattr(words, "parse_body", missing)
    assert change(tab, "t1", value="1782-06-02")[:2] == ["t2", "t3"]
