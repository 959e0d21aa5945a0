"""Correcting another model's scores with a new head on its encoder's vectors, beside a regression on features."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from annotator.learning.adjusting import (
    FOLDS,
    MOST_FACTOR,
    SOLVER_OPTIONS,
    Evidence,
    fit_adjustment,
    log_likelihoods,
)
from annotator.learning.fitting import vectorise
from annotator.learning.linear import Floats, LinearModel
from annotator.learning.network import Weights
from annotator.learning.vector_heads import VectorHead

# These are the variances of the priors. The vectors' is for a mean length of 1, so it suits an encoder of any width.
_VECTOR_VARIANCE, _BIAS_VARIANCE, _SCALE_VARIANCE = 6.0, 1.0, 0.01
# The two corrections are about averaged, so the regression may fit more closely than it would alone.
_FEATURE_FREEDOM = 2.0
# This share of the usual spread is added to each unit's own, so that a nearly constant unit is not magnified.
_LEAST_SPREAD = 0.3
# The variation between groups is estimated as if this many more groups had shown gains that vary by their own size.
_ASSUMED_GROUPS = 2


@dataclass(frozen=True, slots=True)
class _Examples:
    """These are examples with one of their two descriptions: discrete features, or standardised vectors."""

    inputs: csr_matrix | Weights
    variance: float
    offset: Floats
    right: NDArray[np.bool_]
    weights: Floats

    def part(self, kept: NDArray[np.bool_]) -> "_Examples":
        return _Examples(
            self.inputs[kept], self.variance, self.offset[kept], self.right[kept], self.weights[kept]
        )

    def losses(self, shifts: Floats) -> tuple[Floats, Floats]:
        """Return each example's negative log-likelihood once `shifts` are added to its scores, and the slopes."""
        logs, slopes = log_likelihoods(self.offset + shifts, self.right, self.weights)
        return -self.weights * logs, slopes

    def shifts(self, fitted: Floats) -> Floats:
        table, stretch = self.unpack(fitted)
        return np.asarray(self.inputs @ table[:-1].astype(np.float32) + table[-1] + stretch * self.offset)

    def unpack(self, fitted: Floats) -> tuple[Floats, float]:
        """Return a row for each input and then the bias, and the share of the offset that is added to itself."""
        return fitted[:-1].reshape(-1, self.offset.shape[1]), float(fitted[-1])

    def blank(self) -> Floats:
        return np.zeros((self.inputs.shape[1] + 1) * self.offset.shape[1] + 1)

    def fit(self) -> Floats:
        """Return the likeliest weights. They are sought in units of their priors' spreads, which converges sooner."""
        spreads = self.blank() + self.variance**0.5
        spreads[-1 - self.offset.shape[1] :] = _BIAS_VARIANCE**0.5
        spreads[-1] = _SCALE_VARIANCE**0.5
        across = self.inputs.T

        def penalised(units: Floats) -> tuple[float, Floats]:
            losses, slopes = self.losses(self.shifts(spreads * units))
            table = np.vstack([across @ slopes.astype(np.float32), slopes.sum(axis=0)])
            slope = np.append(table, (slopes * self.offset).sum())
            return float(losses.sum() + units @ units / 2), spreads * slope + units

        found = minimize(penalised, self.blank(), jac=True, method="L-BFGS-B", options=SOLVER_OPTIONS)
        return np.asarray(spreads * found.x)

    def held_out_shifts(self, folds: NDArray[np.intp]) -> Floats:
        shifts = np.zeros_like(self.offset)
        for held in (folds == fold for fold in np.unique(folds)):
            shifts[held] = self.part(held).shifts(self.part(~held).fit())
        return shifts


def fit_correction(
    evidence: Evidence, *, inverse_penalty: float, caution: float
) -> tuple[LinearModel, VectorHead | None]:
    """Return a regression whose scores are to be added to the other model's, and a head to rescore those first.

    Evidence without vectors gets no head, and the regression of `fit_adjustment`. Otherwise the two are fitted apart,
    and cross-validation between the groups gives each the factor with which it carries over best (stacking).
    """
    if not evidence.vectors:
        return fit_adjustment(evidence, inverse_penalty=inverse_penalty, caution=caution), None
    features, matrix = vectorise(evidence.rows, min_count=2)
    vectors, mean, spread = _standardised(np.array(evidence.vectors, np.float32))
    scores = np.array(evidence.scores)
    by_features = _Examples(
        matrix.astype(np.float32),
        _FEATURE_FREEDOM * inverse_penalty,
        scores - scores.mean(axis=1, keepdims=True),
        np.array(evidence.right),
        np.array(evidence.weights),
    )
    members = by_features, replace(by_features, inputs=vectors, variance=_VECTOR_VARIANCE)
    factors = _factors(members, np.unique(evidence.groups, return_inverse=True)[1], caution)
    (sparse, sparse_stretch), (dense, dense_stretch) = (
        member.unpack(factor * member.fit() if factor else member.blank())
        for member, factor in zip(members, factors.tolist(), strict=True)
    )
    weights = dense[:-1] / spread[:, None]
    bias = sparse[-1] + dense[-1] - mean @ weights
    return (
        LinearModel(
            tuple(evidence.labels), features, sparse[:-1].astype(np.float32), bias.astype(np.float32)
        ),
        VectorHead(weights.astype(np.float32), 1 + sparse_stretch + dense_stretch),
    )


def _standardised(vectors: Weights) -> tuple[Weights, Weights, Weights]:
    """Return the vectors centred and with a mean length of about 1, and what was subtracted and divided by."""
    mean, own = vectors.mean(axis=0), vectors.std(axis=0)
    if own.max() < 1e-4:
        return np.zeros_like(vectors), mean, np.ones_like(mean)
    spread = own + _LEAST_SPREAD * own.mean()
    spread *= np.linalg.norm(own / spread)
    return (vectors - mean) / spread, mean, spread


def _factors(members: tuple[_Examples, _Examples], groups: NDArray[np.intp], caution: float) -> Floats:
    """Return how much of each member's correction to apply. One group alone cannot show what carries over."""
    even: Floats = np.full(len(members), 1 / len(members))
    if not groups.any():
        return even / (1 + caution)
    shifts = np.array([member.held_out_shifts(groups % FOLDS) for member in members])
    examples = members[0]

    def loss(factors: Floats) -> tuple[float, Floats]:
        losses, slopes = examples.losses(np.tensordot(factors, shifts, 1))
        return float(losses.sum()), (shifts * slopes).sum(axis=(1, 2))

    # Each member has a bias of its own, so they share the limit.
    bounds = [(0, MOST_FACTOR / len(members))] * len(members)
    best: Floats = minimize(loss, even, jac=True, bounds=bounds, tol=1e-5).x
    before, after = (examples.losses(np.tensordot(factors, shifts, 1))[0] for factors in (0 * best, best))
    gains, sizes = (np.bincount(groups, own).astype(np.float64) for own in (before - after, examples.weights))
    return best * trust(gains, sizes, caution)


def trust(gains: Floats, sizes: Floats, caution: float) -> float:
    """Return n / (n + `caution` * v) for n groups, where v is the squared relative variation of their gains.

    So a gain that every group shows is soon believed in full, and one that comes from a few is not.

    >>> round(trust(np.ones(30), np.ones(30), 8), 2), round(trust(np.eye(30)[0], np.ones(30), 8), 2)
    (0.98, 0.12)
    """
    if gains.sum() <= 0:
        return 0.0
    surprises = (gains - sizes * gains.sum() / sizes.sum()) / gains.mean()
    variation = (surprises @ surprises + _ASSUMED_GROUPS) / (len(gains) - 1 + _ASSUMED_GROUPS)
    return float(len(gains) / (len(gains) + caution * variation))
