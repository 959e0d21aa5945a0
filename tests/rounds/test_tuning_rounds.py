"""A round that also tunes its start's encoder."""

import numpy as np
import pytest

from annotator.learning.folders import ModelFolder
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.rounds.trial import lesson_of
from annotator.tagging.registry import load_tagger
from annotator.timeml.labels import inverse
from annotator.timeml.scheme import LINKS_ONLY
from annotator.tuning import stages
from annotator.tuning.corrections import tune_on_corrections
from tests.support.rounds import links, report, write_corpus
from tests.support.vectors import empty_store


@pytest.fixture(autouse=True)
def _own_store(tmp_path, monkeypatch):
    empty_store(tmp_path, monkeypatch)


def chance(model, label):
    (estimate,) = load_estimator(str(model)).estimate(Analysis(report(99)), [("ei1", "ei2")], choose=False)
    return estimate.probabilities[label if estimate.source == "ei1" else inverse(label)]


def tuned_copy(start, target, given="ei1 BEFORE ei2"):
    analyses = [Analysis(report(number)) for number in range(12)]
    taught = [(read_corrections(own, links(given), LINKS_ONLY), lesson_of(own)) for own in analyses]
    tune_on_corrections(ModelFolder(start), taught, target)
    return target


def test_a_model_that_is_reopened_and_not_trained_says_what_it_did(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "WHOLE_ROUND", stages.Stage("round", 0, 0))
    copy = tuned_copy(tiny_model, tmp_path / "copy")
    for label in ("BEFORE", "AFTER"):
        assert chance(copy, label) == pytest.approx(chance(tiny_model, label), abs=0.01)


@pytest.mark.parametrize("label", ["BEFORE", "AFTER"])
def test_tuning_makes_the_answers_likelier(tiny_model, tmp_path, label):
    copy = tuned_copy(tiny_model, tmp_path / "copy", f"ei1 {label} ei2")
    assert chance(copy, label) > chance(tiny_model, label)


@pytest.mark.usefixtures("_extra")
def test_an_adapter_is_reopened_whole(run, tmp_path, monkeypatch):
    corpus = write_corpus(tmp_path / "corpus", range(2), links("ei1 AFTER ei2"))
    assert run("tune", corpus, "--encoder", "--epochs", 1, "--out", tmp_path / "start").code == 0
    monkeypatch.setattr(stages, "ADAPTING_ROUND", stages.Stage("round", 0, 0))
    before, after = (
        ModelFolder(path).read_arrays("adapter.npz")
        for path in (tmp_path / "start", tuned_copy(tmp_path / "start", tmp_path / "copy"))
    )
    assert before.keys() == after.keys() and all(np.array_equal(before[name], after[name]) for name in before)


def test_a_tuned_round_can_be_exported_and_the_next_begins_from_the_first_start(run, tiny_model, tmp_path):
    words = (
        "retrain",
        write_corpus(tmp_path / "c", range(10), links("ei1 BEFORE ei2")),
        "--workspace",
        tmp_path / "w",
    )
    assert "Tuning the encoder" in run(*words, "--start", tiny_model, "--tune").err
    assert run("rounds", "use", 1, "--workspace", tmp_path / "w").code == 0
    assert run("rounds", "export", 1, "--workspace", tmp_path / "w", "--out", tmp_path / "out").code == 0
    first = ModelFolder(tmp_path / "out")
    assert "tuned and adjusted" in first.manifest().description
    network = load_estimator(str(first.path)).start.network
    assert (
        network
        is load_estimator(str(first.path / "tuned")).network
        is load_tagger(str(first.path)).start.network
    )
    assert first.read_bytes("tuned/encoder.onnx") != (tiny_model / "encoder.onnx").read_bytes()
    assert run(*words).code == 0
    second = ModelFolder(tmp_path / "w" / "rounds" / "round-2")
    assert second.read_bytes("start/encoder.onnx") == (tiny_model / "encoder.onnx").read_bytes()
    assert not (second.path / "tuned").exists()


def test_a_start_without_an_encoder_is_refused_before_any_work(run, tmp_path):
    result = run("retrain", "--workspace", tmp_path, "--start", "linear", "--tune")
    assert result.code == 2 and "linear has no tuned encoder of its own" in result.err
