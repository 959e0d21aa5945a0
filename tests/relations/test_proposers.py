"""One contract for the shipped link models, and what only the frozen encoder does."""

import re

import numpy as np
import pytest

import annotator
from annotator.errors import ModelError
from annotator.experiments.measures import calibration
from annotator.formats.timeml.reader import read_document
from annotator.neural import networks
from annotator.nlp import encoder
from annotator.proposals import registry
from annotator.proposals.registry import load_estimator, model_cautions
from annotator.relations.analysis import Analysis
from annotator.relations.encoder import mention_vectors
from annotator.resources import SAMPLE_CORPUS
from annotator.tagging.registry import load_tagger, shipped_tagger
from annotator.timeml.links import Link
from tests.support.encoder import require_extra

FERRY = SAMPLE_CORPUS / "timebank" / "ferry-strike.tml"
LINKED = SAMPLE_CORPUS / "timebank" / "dairy-takeover.tml"


def proposed(document, model):
    names = {key: mention.text for key, mention in document.mentions.items()}
    links = annotator.propose(document, model=model)
    return {
        (names[way.source], way.relation, names[way.target])
        for link in links
        for way in map(link.seen_from, link.pair)
    }


def test_signals_are_read(model):
    assert proposed(annotator.read(FERRY), model) >= {
        ("walked", "IS_INCLUDED", "Monday"),
        ("negotiated", "BEFORE", "offered"),
        ("thanked", "BEFORE", "returned"),
    }


def test_times_are_ordered_by_their_values(model):
    estimates = load_estimator(model).estimate(
        Analysis(annotator.read(FERRY)), [("t1", "t3"), ("t10", "t11")], choose=False
    )
    assert [max(estimate.probabilities, key=estimate.probabilities.get) for estimate in estimates] == [
        "AFTER",
        "BEFORE",
    ]
    assert all("their values are 2023-" in estimate.reason for estimate in estimates)


def test_proposals_do_not_depend_on_the_files_event_attributes(model):
    bare = re.sub(rb' (class|tense|aspect|polarity|pos|modality)="\w+"', b"", FERRY.read_bytes())
    assert annotator.propose(read_document(bare, "bare.tml"), model=model) == annotator.propose(
        annotator.read(FERRY), model=model
    )


@pytest.mark.parametrize(
    "body",
    [
        "",
        '<EVENT eid="e1">fell</EVENT>',
        '<EVENT eid="e1"/><EVENT eid="e2"/>',
        '<EVENT eid="e1">fell</EVENT>' + " and so on" * 400 + ' <EVENT eid="e2">rose</EVENT>',
    ],
    ids=["empty", "one", "wordless", "endless"],
)
def test_degenerate_documents_get_sound_proposals_or_none(model, body):
    document = read_document(f"<TimeML><TEXT>{body}</TEXT></TimeML>".encode(), "odd.tml")
    links = annotator.propose(document, model=model)
    assert len(links) <= 1 and all(map(document.is_sound, links))


@pytest.mark.parametrize("kind", ["linear", "encoder"])
def test_a_trained_folder_fits_what_it_was_taught(run, tmp_path, kind):
    if kind == "encoder":
        require_extra()
    assert run("train", LINKED, "--out", tmp_path, *["--encoder"] * (kind == "encoder")).code == 0
    assert load_tagger(str(tmp_path)) is shipped_tagger(kind)
    document = annotator.read(LINKED)
    gold = {link.pair: link for link in document.links.values()}
    estimates = load_estimator(str(tmp_path)).estimate(Analysis(document), gold, choose=False)
    marks = [
        gold[tuple(sorted((estimate.source, estimate.target)))].seen_from(estimate.source).relation
        == max(estimate.probabilities, key=estimate.probabilities.get)
        for estimate in estimates
    ]
    assert np.mean(marks) > 0.85


@pytest.mark.usefixtures("_extra")
def test_one_seed_trains_one_network(run, tmp_path):
    for name in "ab":
        assert run("train", LINKED, "--encoder", "--out", tmp_path / name).code == 0
    assert (tmp_path / "a" / "head.npz").read_bytes() == (tmp_path / "b" / "head.npz").read_bytes()


def test_calibration_marks_only_what_the_reference_settles():
    document = annotator.read(LINKED)
    right = next(link for link in document.links.values() if link.relation == "BEFORE")
    links = [Link(right.source, label, right.target, confidence=0.95) for label in ("BEFORE", "AFTER")]
    assert calibration([document], [links]).error == pytest.approx(0.45)
    assert calibration([annotator.read(FERRY)], [[Link("ei1", "BEFORE", "ei2", confidence=0.9)]]).judged == 0


@pytest.mark.usefixtures("_extra")
def test_a_text_is_encoded_once(tmp_path, monkeypatch):
    analysis, shared = Analysis(annotator.read(FERRY)), encoder.shared_encoder()
    monkeypatch.setattr(shared, "cache_folder", tmp_path)
    vectors = mention_vectors(analysis, shared)
    unloaded = encoder.Encoder(shared.name, tmp_path)
    assert np.array_equal(mention_vectors(analysis, unloaded), vectors)
    assert "_loaded" not in vars(unloaded)
    assert len(np.unique(vectors, axis=0)) == len(analysis.nodes)


@pytest.mark.usefixtures("_extra")
def test_the_encoder_chooses_markers(run, tmp_path):
    (tmp_path / "items.tsv").write_text(
        "id\ttext\n1\tShe washed her hands ____ she began to operate.\n"
        "2\t____ he retired in 2010, he has written six books.\n"
    )
    items = run("markers", "predict", tmp_path / "items.tsv", "--model", "encoder", "--json").json()["items"]
    assert [item["marker"] for item in items] == ["before", "since"]


def test_without_the_extra_the_user_is_told_how_to_get_it(run, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "is_installed", lambda: False)
    registry._load.cache_clear()
    networks._IN_USE.clear()
    with pytest.raises(ModelError, match=r'pip install "\.\[encoder\]"'):
        load_estimator("encoder")
    assert model_cautions()["encoder"]["usable"] is False
    assert run("annotate", FERRY, "--out", tmp_path).code == 0
