"""What a round learns from corrected events, times and signals."""

import json
from dataclasses import replace

import pytest

from annotator.formats.timeml.writer import write_document
from annotator.rounds.trial import is_held_out
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.retagging import add_markables
from annotator.workspace.rounds import Round, Rounds
from annotator.workspace.store import Workspace
from tests.support.tagging import tagged, untagged


@pytest.fixture
def retrain(run, tmp_path):
    """Runs a round on drafts without links. `correct` changes a document's spans, which are keyed by their words."""

    def call(numbers, correct, origin=Origin.BULK):
        (tmp_path / "corpus").mkdir()
        for number in numbers:
            document = untagged(text(number))
            spans = {words: replace(span, origin=origin) for words, span in tagged(text(number)).items()}
            correct(document, spans)
            draft = add_markables(document, spans.values())
            (tmp_path / "corpus" / f"{number}.tml").write_bytes(write_document(draft, {}))
        return run("retrain", tmp_path / "corpus", "--workspace", tmp_path / "work")

    return call


@pytest.fixture
def first_round(tmp_path):
    return tmp_path / "work" / "rounds" / "round-1"


def text(number):
    return f"The tram stopped on Monday, {number + 2} riders said. The fog now lifts at first light."


def add(document, spans, words, kind, attributes):
    start = document.text.index(f" {words}") + 1
    spans[words] = Markable(kind, start, start + len(words), attributes, Origin.PERSON)


def habits(document, spans):
    for words in ("said", "on", "now"):
        del spans[words]
    add(document, spans, "fog", Kind.EVENT, {"class": "STATE"})
    add(document, spans, "stopped", Kind.EVENT, {"class": "PERCEPTION"})
    add(document, spans, "at", Kind.SIGNAL, {})
    add(document, spans, "first light", Kind.TIME, {"type": "TIME", "value": "XXXX-XX-XXTMO"})


@pytest.mark.slow
def test_habits_are_learned_from_documents_without_links_and_travel(retrain, run, tmp_path):
    result = retrain(range(24), habits)
    assert "to 100.0%" in result.out and "It is now the current model." in result.out
    run("rounds", "export", 1, "--out", tmp_path / "mine", "--workspace", tmp_path / "work")
    found = tagged(
        "A ferry stopped on Friday at first light, police said. Fog now covers the bay.", tmp_path / "mine"
    )
    assert not {"said", "on", "now"} & found.keys()
    assert [found[words].attributes["class"] for words in ("stopped", "Fog")] == ["PERCEPTION", "STATE"]
    assert found["first light"].attributes == {"type": "TIME", "value": "XXXX-XX-XXTMO"}
    assert found["Friday"].kind is Kind.TIME


def test_two_documents_change_nothing(retrain, first_round):
    numbers = [number for number in range(9) if not is_held_out(untagged(text(number)))]
    assert "too early to tell" in retrain(numbers[:2], habits).out
    assert tagged(text(99), first_round) == tagged(text(99))


def test_a_tagger_that_is_worse_on_the_held_out_documents_is_dropped(retrain, first_round):
    result = retrain(range(24), lambda document, spans: is_held_out(document) or habits(document, spans))
    assert "so the starting tagger is kept" in result.out
    assert tagged(text(99), first_round) == tagged(text(99))


def test_a_sentence_with_an_unreviewed_span_teaches_nothing(retrain, first_round):
    def half_done(document, spans):
        habits(document, spans)
        spans["Monday"] = replace(spans["Monday"], origin=Origin.PROPOSED)
        spans["lifts"] = replace(spans["lifts"], origin=Origin.ACCEPTED)

    retrain(range(12), half_done, Origin.PROPOSED)
    found = tagged(text(99), first_round)
    assert {"said", "on", "fog"} <= found.keys() and "now" not in found


def test_untouched_drafts_are_nothing_to_learn_from(retrain):
    result = retrain(range(5), lambda *_: None, Origin.PROPOSED)
    assert result.code == 2 and "nothing to learn from" in result.err


def test_a_record_from_before_spans_were_learned_opens(retrain, tmp_path):
    retrain(range(4), habits)
    record = Rounds(Workspace(tmp_path / "work")).get(1).to_json()
    for part in (record, *record["documents"]):
        del part["spans"]
    made = Round.from_json(record)
    assert (made.spans, made.documents[0].spans) == (None, 0)


@pytest.mark.slow
def test_a_round_that_halves_the_spans_waits_to_be_chosen(retrain, tmp_path):
    def only_monday(_document, spans):
        for words in spans.keys() - {"Monday"}:
            del spans[words]

    said = retrain(range(24), only_monday).out
    counted = Rounds(Workspace(tmp_path / "work")).get(1).proposed_spans
    assert "It is no worse." in said and "The current model is unchanged." in said
    assert f"proposes {counted.new} spans where compact proposes {counted.rival}." in said


def test_no_class_is_wrong_for_an_event_that_was_given_none(run, tmp_path):
    lines = [
        {
            "text": f"The bridge collapsed, {number + 2} riders said.",
            "spans": [{"type": "EVENT", "start": 11, "end": 20}, {"type": "EVENT", "start": 32, "end": 36}],
        }
        for number in range(10, 30)
    ]
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert run("retrain", tmp_path / "events.jsonl", "--workspace", tmp_path / "work").code == 0
    assert Rounds(Workspace(tmp_path / "work")).get(1).spans.start_f1 == 1
