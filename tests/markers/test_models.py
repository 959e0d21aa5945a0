from dataclasses import replace

import numpy as np
import pytest
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from annotator.learning.fitting import vectorise
from annotator.learning.folders import ModelFolder
from annotator.markers import paper
from annotator.markers.bayes import Form, m_estimate
from annotator.markers.ensemble import DecisionTree
from annotator.markers.kinds import ModelKind
from annotator.markers.mapping import relation_probabilities
from annotator.markers.mining import mine, read_mined
from annotator.markers.pairs import MARKERS
from annotator.markers.splits import resample, split_by_document, without_repeats
from annotator.markers.storage import load_marker_model
from annotator.markers.training import Trainer
from annotator.workflows.marker_training import evaluate, train_marker_model
from annotator.workflows.training import choose_lexicon
from tests.support.trees import write_bllip


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    mine([write_bllip(tmp_path_factory.mktemp("bllip"))], folder, jobs=1)
    return folder


@pytest.fixture(scope="module")
def trainer(pairs):
    return Trainer(split_by_document(read_mined(pairs)[0], 0), choose_lexicon(None), 0)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ModelKind)
def test_every_kind_learns_and_is_the_same_after_saving(kind, pairs, trainer, tmp_path):
    manifest = train_marker_model(pairs, kind, trainer.lexicon, tmp_path, 0, "tlinker markers train")
    loaded, test = load_marker_model(ModelFolder(tmp_path)), [example.pair for example in trainer.split.test]
    assert manifest.scores["accuracy"] == (1 / 8 if kind is ModelKind.MAJORITY else 1)
    assert "stand in" not in manifest.description
    assert loaded.probabilities(test) == pytest.approx(
        trainer.train(kind, calibrated=True).probabilities(test), abs=0.02
    )
    assert loaded.probabilities([]).shape == (0, 8)
    assert bool(loaded.evidence(test[0], "until")) == (kind is not ModelKind.MAJORITY)
    assert {path.suffix for path in tmp_path.iterdir()} <= {".json", ".npz"}


def test_the_m_estimate_is_add_one_smoothing_within_each_clause():
    rows, truth = [["main=a", "main=b"], ["main=a"], ["main=c"]], [0, 0, 1]
    reference = MultinomialNB(alpha=1).fit(vectorise(rows)[1], truth).feature_log_prob_.T
    with_other_clause = m_estimate([[*row, "subordinate=z"] for row in rows], truth, "xy")
    assert with_other_clause.weights[:3] == pytest.approx(reference, abs=1e-3)


@pytest.mark.parametrize("form", Form)
def test_the_search_scores_each_combination_as_its_own_model_would(trainer, form):
    search = trainer.search(form)
    assert len({trial.classes for trial in search.trials}) == 1023
    for trial in search.trials[::-200]:
        direct = evaluate(trainer.bayes(form, trial.classes), trainer.temporal.development)
        assert trial.accuracy == pytest.approx(direct.accuracy)


def test_a_stored_tree_decides_as_scikit_learns_did():
    chance = np.random.default_rng(0)
    inputs, truth = chance.random((300, 4)), chance.integers(0, 3, 300)
    fitted = DecisionTreeClassifier(min_samples_leaf=5, random_state=0).fit(inputs, truth)
    nodes = fitted.tree_
    tree = DecisionTree(
        nodes.children_left, nodes.children_right, nodes.feature, nodes.threshold, nodes.value[:, 0]
    )
    assert tree.leaf_counts(inputs) == pytest.approx(fitted.predict_proba(inputs))


def test_no_document_or_repeated_sentence_is_on_two_sides_of_the_split(pairs):
    examples = read_mined(pairs)[0]
    reprints = [
        replace(example, document=f"reprint {at}", text=f"{example.text} 12")
        for at, example in enumerate(examples)
    ]
    assert without_repeats([*examples, *reprints]) == without_repeats(examples)
    split = split_by_document([*examples, *reprints], 3)
    for field in ("document", "text"):
        train, development, test = (
            {getattr(example, field) for example in part} for part in vars(split).values()
        )
        assert test and development
        assert not (train & development or train & test or development & test)


def test_resampling_gives_the_papers_shares_without_repeating_a_pair(pairs):
    sample = resample(read_mined(pairs)[0], paper.TABLE_1, 0)
    assert len(set(map(id, sample))) == len(sample)
    shares = [sum(example.marker == marker for example in sample) / len(sample) for marker in MARKERS]
    assert shares == pytest.approx(paper.PRIOR, abs=0.01)


def test_markers_map_to_directed_relations():
    assert relation_probabilities({"since": 0.4, "until": 0.3, "when": 0.3}) == pytest.approx(
        {"BEGUN_BY": 0.4, "ENDED_BY": 0.3, "AFTER": 0.1, "IS_INCLUDED": 0.1, "SIMULTANEOUS": 0.1}
    )
