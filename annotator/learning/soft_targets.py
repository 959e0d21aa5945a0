"""Logistic regression on probabilities as targets, in which features with like vectors share what they learn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from annotator.learning.fitting import vectorise
from annotator.learning.linear import Floats, LinearModel, Row, combine

_OPTIONS = {"maxiter": 120, "maxcor": 5}
# A feature with no weight as large as this is dropped, which makes a model several times smaller.
_NEGLIGIBLE = 0.02


@dataclass(frozen=True, eq=False)
class Kinship:
    """Vectors for features. Each row's first feature must be among them."""

    features: tuple[str, ...]
    vectors: NDArray[np.float32]
    groups: NDArray[np.intp]
    """Only features of one group, numbered from 0, are kin."""


def fit_soft(
    rows: Sequence[Row],
    targets: Floats,
    labels: tuple[str, ...],
    *,
    inverse_penalty: float,
    kinship: Kinship | None = None,
) -> LinearModel:
    """`targets` has a probability for each row and label, which scikit-learn's regression does not take.

    With `kinship`, a feature's weights are its own plus a learned linear function of its vector. That sum is what
    the model keeps, so it needs no vectors, and has weights even for features that no row had.
    """
    features, matrix = vectorise(rows, min_count=2)
    kin = kinship or Kinship(("",), np.zeros((1, 0), np.float32), np.zeros(1, np.intp))
    index = {name: at for at, name in enumerate(kin.features)}
    firsts = np.array([index[row[0]] if kinship else 0 for row in rows])
    members = [np.flatnonzero(kin.groups == group) for group in range(kin.groups.max() + 1)]
    blocks = [kin.vectors[member] for member in members]
    own, width = len(features), kin.vectors.shape[1]

    def inherited(table: Floats) -> Floats:
        weights = np.zeros((len(index), len(labels)))
        for member, block, part in zip(members, blocks, np.split(table[own:-1], len(blocks)), strict=True):
            weights[member] = block @ part.astype(np.float32)
        return weights

    def penalised(flat: Floats) -> tuple[float, Floats]:
        table = flat.reshape(-1, len(labels))
        logs = log_softmax(matrix @ table[:own] + inherited(table)[firsts] + table[-1], axis=1)
        slopes = np.exp(logs) - targets
        by_first = np.array([np.bincount(firsts, column, len(index)) for column in slopes.T], np.float32).T
        shared = [block.T @ by_first[member] for member, block in zip(members, blocks, strict=True)]
        slope = np.vstack([matrix.T @ slopes, *shared, slopes.sum(axis=0)]).ravel()
        return flat @ flat / (2 * inverse_penalty) - (targets * logs).sum(), slope + flat / inverse_penalty

    start = np.zeros((own + width * len(blocks) + 1) * len(labels))
    table = minimize(penalised, start, jac=True, method="L-BFGS-B", options=_OPTIONS).x.reshape(
        -1, len(labels)
    )
    model = combine(
        LinearModel(labels, features, table[:own].astype(np.float32), table[-1].astype(np.float32)),
        LinearModel(
            labels, kin.features, inherited(table).astype(np.float32), np.zeros(len(labels), np.float32)
        ),
    )
    kept = np.flatnonzero(np.abs(model.weights).max(axis=1) >= _NEGLIGIBLE)
    return LinearModel(labels, tuple(model.features[at] for at in kept), model.weights[kept], model.bias)
