"""Accuracy, F-scores and significance for a classifier's choices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import chi2_contingency
from sklearn.metrics import precision_recall_fscore_support


@dataclass(frozen=True, eq=False)
class LabelScores:
    right: NDArray[np.bool_]
    """For each item, whether it was labelled correctly."""
    recalls: list[float | None]
    """For each label; None where no item has it."""
    f_scores: list[float | None]
    f_score: float
    """The labels' F-scores, weighted by their frequency."""

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())


def score_labels(truth: Sequence[int], chosen: Sequence[int], labels: int) -> LabelScores:
    _, recalls, f_scores, support = precision_recall_fscore_support(
        truth, chosen, labels=range(labels), zero_division=0
    )
    recalls_seen, f_seen = (
        [float(v) if n else None for v, n in zip(scores, support, strict=True)]
        for scores in (recalls, f_scores)
    )
    return LabelScores(
        np.equal(truth, chosen), recalls_seen, f_seen, float(np.average(f_scores, weights=support))
    )


def chi_square(first: LabelScores, second: LabelScores) -> tuple[float, float]:
    """Pearson's statistic and its p-value for a difference in accuracy, from the counts right and wrong."""
    table = np.array([[system.right.sum(), (~system.right).sum()] for system in (first, second)])
    if not table.sum(axis=0).all():
        return 0.0, 1.0
    result = chi2_contingency(table, correction=False)
    return float(result.statistic), float(result.pvalue)
