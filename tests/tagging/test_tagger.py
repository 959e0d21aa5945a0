"""One contract for the shipped taggers, and training those without a tuned encoder."""

import shutil
from itertools import pairwise

import pytest

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.markers.lexicon import Lexicon
from annotator.neural import networks
from annotator.nlp import encoder
from annotator.resources import MODELS
from annotator.tagging import registry
from annotator.tagging.registry import SHIPPED, load_tagger
from annotator.tagging.words import parse_body
from annotator.timeml.attributes import CHOICES, attribute_problem
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind
from annotator.workflows import tagger_training
from annotator.workflows.tagger_training import read_openings
from tests.support.rounds import write_corpus
from tests.support.tagging import tagged, untagged

NEWS = "The mayor said on Monday that two bridges collapsed after the explosion. Crews re-opened one and began to dig."


def test_events_times_and_signals_are_found(model):
    found = tagged(NEWS, model)
    kinds = {words: span.kind for words, span in found.items()}
    assert kinds.items() >= {"on": Kind.SIGNAL, "Monday": Kind.TIME, "after": Kind.SIGNAL}.items()
    events = {words: span.attributes["class"] for words, span in found.items() if span.kind is Kind.EVENT}
    assert events == {
        "said": "REPORTING",
        "began": "ASPECTUAL",
        **dict.fromkeys(["collapsed", "explosion", "re-opened", "dig"], "OCCURRENCE"),
    }
    assert found["Monday"].attributes["value"] == "2024-05-06"
    assert "X" in tagged(NEWS, model, day=None)["Monday"].attributes["value"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "…",
        "🎉 They re-opened the cafe\u0301\r\nafter a 10-day strike!",
        "x" * 2500,
        "prices fell and " * 150,
    ],
    ids=["empty", "no word", "unusual", "one long word", "no full stop"],
)
def test_any_text_gives_valid_spans_in_order(model, text):
    document = untagged(text)
    sentences = parse_body(document)
    assert "".join(token.text for sentence in sentences for token in sentence) == "".join(text.split())
    found = load_tagger(model).tag(document, sentences)
    assert all(first.end <= second.start for first, second in pairwise(found))
    for span in found:
        assert span.origin is Origin.PROPOSED
        for name, value in span.attributes.items() if span.kind is Kind.EVENT else ():
            assert attribute_problem(name, value, CHOICES[Kind.EVENT]) is None


def test_no_word_of_an_address_is_tagged():
    text = "She wrote to killed@example.org about https://example.org/talks-collapsed-after-attack and #resigned."
    assert set(tagged(text)) == {"wrote"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They had not [left].", "PAST PERFECTIVE NEG VERB"),
        ("It has been [raining].", "PRESENT PERFECTIVE_PROGRESSIVE POS VERB"),
        ("She won’t [resign].", "FUTURE NONE NEG VERB"),
        ("We are going to [win].", "FUTURE NONE POS VERB"),
        ("He can't [come].", "NONE NONE NEG VERB can"),
        ("They hope to [sell] it.", "INFINITIVE NONE POS VERB"),
        ("The driver was [ill].", "PAST NONE POS ADJECTIVE"),
        ("No [decision] followed.", "NONE NONE NEG NOUN"),
        ("The plane [took off] early.", "PAST NONE POS VERB"),
        ("A gap[ ]here.", "NONE NONE POS OTHER"),
    ],
)
def test_a_selection_is_described(text, expected):
    document = untagged(text.replace("[", "").replace("]", ""))
    start, end = document.body[0] + text.index("["), document.body[0] + text.index("]") - 1
    found = load_tagger("").describe_event(parse_body(document), start, end)
    names = ("tense", "aspect", "polarity", "pos", "modality")
    assert " ".join(found[name] for name in names if name in found) == expected


def test_a_selection_gets_what_tagging_gives_it(model):
    document, tagger = untagged(NEWS), load_tagger(model)
    sentences = parse_body(document)
    events = [span for span in tagger.tag(document, sentences) if span.kind is Kind.EVENT]
    assert [tagger.describe_event(sentences, event.start, event.end) for event in events] == [
        event.attributes for event in events
    ]


@pytest.mark.usefixtures("_extra")
def test_tagging_leaves_no_vectors_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder.shared_encoder(), "cache_folder", tmp_path)
    assert "collapsed" in tagged(NEWS, SHIPPED / "encoder") and not list(tmp_path.iterdir())


def test_models_without_a_tagger_get_the_linear_one(tmp_path, monkeypatch):
    assert load_tagger("markers") is load_tagger(str(MODELS / "linear")) is not load_tagger("compact")
    assert load_tagger("") is load_tagger("compact")
    monkeypatch.setattr(encoder, "is_installed", lambda: False)
    registry._load.cache_clear()
    registry.shipped_tagger.cache_clear()
    networks._IN_USE.clear()
    for model in ("encoder", str(SHIPPED / "encoder")):
        with pytest.raises(ModelError, match="pip install"):
            load_tagger(model)
    damaged = shutil.copytree(SHIPPED / "linear", tmp_path / "damaged")
    (damaged / "classes.npz").write_text("junk")
    with pytest.raises(ModelError, match="damaged or incomplete"):
        load_tagger(str(damaged))


@pytest.mark.parametrize("name", ["linear", "encoder"])
def test_the_shipped_taggers_have_not_seen_the_development_split(name):
    assert "--hold-out tbaq-dev.txt" in ModelFolder(SHIPPED / name).manifest().command


@pytest.mark.slow
@pytest.mark.parametrize("option", ["", "--encoder", "--imitate"])
def test_a_trained_tagger_is_used_from_inside_a_model(run, tmp_path, request, monkeypatch, option):
    monkeypatch.setattr(tagger_training, "choose_lexicon", lambda _: Lexicon({"shut": "contact"}, {}, {}))
    if option:
        request.getfixturevalue("_extra")
    (tmp_path / "held.txt").write_text("report-0\n")
    (tmp_path / "more.txt").write_text("The old pier closed for repairs after a storm, two officials said.\n")
    options = {"": [], "--encoder": [option], "--imitate": [option, tmp_path / "more.txt"]}[option]
    model = shutil.copytree(MODELS / "markers-ensemble", tmp_path / "mine")
    corpus = write_corpus(tmp_path / "corpus", range(13), {})
    result = run(
        "train-tagger", corpus, "--out", model / "tagger", "--hold-out", tmp_path / "held.txt", *options
    )
    assert "24 events in 12 documents. None has a temporal SIGNAL" in result.out
    found = tagged("The pier closed on Friday, 3 officials said.", model)
    assert set(found) == {"closed", "on", "Friday", "said"}
    assert load_tagger(str(model)) is not load_tagger("markers-ensemble")
    assert (
        "proposes no links"
        in run("annotate", corpus, "--out", tmp_path / "o", "--model", model / "tagger").err
    )


def test_training_needs_events(run, tmp_path):
    (tmp_path / "bare.tml").write_bytes(untagged(NEWS).content)
    result = run("train-tagger", tmp_path / "bare.tml", "--out", tmp_path / "out")
    assert result.code == 2 and "no reviewed events" in result.err
    assert not (tmp_path / "out").exists()


def test_a_file_that_is_passed_over_among_the_texts_to_imitate_is_named(tmp_path):
    (tmp_path / "notes.docx").write_bytes(b"PK")
    (tmp_path / "story.txt").write_text(
        "The crews walked out of the yard when the talks broke down on the pay offer."
    )
    notes = []
    assert len(list(read_openings(tmp_path, 1000, notes.append))) == 1
    assert len(notes) == 1 and "notes.docx: passed over" in notes[0]
