"""Fitting a head on vectors, to correct another model's scores."""

import numpy as np
import pytest

from annotator.learning.adjusting import Evidence, fit_adjustment
from annotator.learning.linear import softmax
from annotator.learning.refitting import fit_correction

SETTINGS = {"inverse_penalty": 0.05, "caution": 8.0}
VECTORS = np.random.default_rng(0).standard_normal((600, 6)).astype(np.float32)


def evidence_of(vectors, truth, scores=(0.0, 0.0), groups=20):
    evidence = Evidence(("a", "b"))
    for at, (vector, label) in enumerate(zip(vectors, truth, strict=True)):
        evidence.add(["same"], scores, [not label, bool(label)], 1.0, at % groups, vector)
    return evidence


def chances(evidence, vectors):
    regression, head = fit_correction(evidence, **SETTINGS)
    scores = np.tile(evidence.scores[0], (len(vectors), 1))
    return softmax(head.rescore(scores, vectors) + regression.scores([["same"]] * len(vectors)))[:, 1]


def test_a_label_that_the_model_rules_out_is_learned_from_the_vectors():
    truth = VECTORS[:, 0] > 0
    found = chances(evidence_of(VECTORS[:400], truth[:400], scores=(0.0, -6.0)), VECTORS[400:])
    assert ((found > 0.5) == truth[400:]).mean() > 0.9


def test_vectors_that_say_nothing_change_little():
    truth = np.random.default_rng(1).random(400) < 0.5
    assert np.abs(chances(evidence_of(VECTORS[:400], truth), VECTORS[400:]) - 0.5).max() < 0.05


def test_the_size_and_centre_of_the_vectors_do_not_matter():
    truth, moved = VECTORS[:, 0] > 0, 30 * VECTORS + 100
    plain, scaled = (chances(evidence_of(own, truth), own) for own in (VECTORS, moved))
    assert np.allclose(plain, scaled, atol=0.01)


@pytest.mark.parametrize("examples", [1, 2, 5])
@pytest.mark.parametrize("groups", [1, 2])
def test_a_few_examples_with_equal_vectors_move_the_scores_a_little(examples, groups):
    same = np.ones((examples, 6), np.float32)
    found = chances(evidence_of(same, [True] * examples, groups=groups), VECTORS)
    assert np.ptp(found) == 0 and 0.5 < found[0] < 0.8


def test_evidence_without_vectors_gets_only_the_usual_regression():
    evidence = evidence_of([None] * 60, np.arange(60) % 7 > 0)
    regression, head = fit_correction(evidence, **SETTINGS)
    assert head is None and np.array_equal(regression.bias, fit_adjustment(evidence, **SETTINGS).bias)
