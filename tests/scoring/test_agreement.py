from itertools import combinations

import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from statsmodels.stats import inter_rater

from annotator.scoring import agreement
from annotator.scoring.agreement import MISSING

EXACT = np.eye(8)


def ratings(raters, missing=0.0, items=40):
    chance = np.random.default_rng(raters)
    truth, noise = chance.integers(8, size=items), chance.integers(8, size=(raters, items))
    table = np.where(chance.random(noise.shape) < 0.6, truth, noise)
    return np.where(chance.random(noise.shape) < missing, MISSING, table)


def task(table):
    return AnnotationTask(
        [(r, i, int(table[r, i])) for r, i in zip(*np.nonzero(table != MISSING), strict=True)]
    )


def scotts_pi(first, second):
    shared = (first != MISSING) & (second != MISSING)
    pair = task(np.array([first[shared], second[shared]]))
    return pair.pi(), 100 * pair.avg_Ao()


@pytest.mark.parametrize("missing", [0.0, 0.3])
def test_mean_pairwise_figures_match_nltk(missing, monkeypatch):
    monkeypatch.setattr(agreement, "_BLOCK", 4)
    table = ratings(9, missing)
    found = {
        "among": agreement.among(table, EXACT),
        "against": agreement.against(table[1:], table[0], EXACT),
        "between": agreement.between(table[0], table[1], EXACT),
    }
    pairs = {
        "among": combinations(table, 2),
        "against": ((each, table[0]) for each in table[1:]),
        "between": [table[:2]],
    }
    for name, ours in found.items():
        assert [ours.kappa, ours.percent] == pytest.approx(
            np.mean([scotts_pi(*each) for each in pairs[name]], axis=0)
        )
        assert ours.kappa_interval[0] < ours.kappa < ours.kappa_interval[1]


def test_fleiss_matches_statsmodels_and_alpha_matches_nltk():
    full, holed = ratings(12), ratings(5, 0.4)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(full.T)[0])
    assert agreement.fleiss_kappa(agreement.tallies(full, 8)) == pytest.approx(expected)
    for table in (full, holed):
        assert agreement.krippendorff_alpha(agreement.tallies(table, 8)) == pytest.approx(task(table).alpha())


def test_an_interval_matches_resampling_the_raters_one_by_one():
    table = ratings(12)
    kappas = {(a, b): scotts_pi(table[a], table[b])[0] for a, b in combinations(range(12), 2)}
    draws = np.sort(np.random.default_rng(1).integers(12, size=(2000, 12)))
    means = [np.mean([kappas[pair] for pair in combinations(draw, 2) if pair in kappas]) for draw in draws]
    assert agreement.among(table, EXACT).kappa_interval == pytest.approx(
        np.percentile(means, [2.5, 97.5]), abs=0.01
    )


def test_leniency_applies_to_chance_too():
    matches = EXACT.copy()
    matches[0, 1] = matches[1, 0] = 1
    table = ratings(2)
    lenient = agreement.between(*table, matches)
    assert [lenient.kappa, lenient.percent] == pytest.approx(scotts_pi(*np.maximum(table, 1)))


def test_undefined_kappas_are_counted_and_left_out():
    table = np.array([[0, 0, MISSING], [0, 0, MISSING], [0, 1, MISSING], [MISSING, MISSING, 2]])
    found = agreement.among(table, EXACT)
    assert (found.pairs, found.undefined, found.unshared) == (6, 4, 3)
    assert [found.kappa, found.percent] == pytest.approx([-1 / 3, 200 / 3])
    alike = table[:2]
    assert (agreement.among(alike, EXACT).kappa, agreement.among(alike, EXACT).percent) == (None, 100)
    counts = agreement.tallies(alike, 8)
    assert agreement.fleiss_kappa(counts) is agreement.krippendorff_alpha(counts) is None
    assert (
        agreement.among(table[:0], EXACT).percent
        is agreement.against(table[:0], table[0], EXACT).kappa
        is None
    )
    assert agreement.between(table[0], table[3], EXACT).percent is None


def test_landis_and_kochs_bands():
    words = [agreement.landis_koch(each) for each in (None, -0.1, 0, 0.204, 0.21, 0.41, 0.8, 0.81)]
    assert words == [
        "undefined",
        "poor",
        "slight",
        "slight",
        "fair",
        "moderate",
        "substantial",
        "almost perfect",
    ]
