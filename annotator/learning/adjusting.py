"""Fitting a linear correction to another model's scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from annotator.learning.fitting import vectorise
from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.learning.network import Weights

FOLDS = 3
# How far a label's factor may go, and how firmly it is tied to the other labels' factors.
MOST_FACTOR, _TIE = 2.5, 2.0
SOLVER_OPTIONS = {"maxiter": 60, "ftol": 1e-3, "maxcor": 5}


@dataclass
class Evidence:
    """Examples, each with the scores that the other model gives it and the labels that would be right."""

    labels: Sequence[str]
    rows: list[Row] = field(default_factory=list)
    scores: list[Sequence[float]] = field(default_factory=list)
    right: list[Sequence[bool]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    vectors: list[Weights] = field(default_factory=list)
    """There is one for each example if the other model has a tuned encoder, and otherwise none."""

    def add(
        self,
        row: Row,
        scores: Sequence[float],
        right: Sequence[bool],
        weight: float,
        group: int,
        vector: Weights | None = None,
    ) -> None:
        """Examples of one `group`, such as a document, are not taken to be independent."""
        self.rows.append(row)
        self.scores.append(scores)
        self.right.append(right)
        self.weights.append(weight)
        self.groups.append(group)
        if vector is not None:
            self.vectors.append(vector)


def row_of(vectors: Weights | None, at: int) -> Weights | None:
    """Return one example's vector, as a copy that does not keep the others in memory."""
    return None if vectors is None else vectors[at].copy()


def log_likelihoods(scores: Floats, right: NDArray[np.bool_], weights: Floats) -> tuple[Floats, Floats]:
    """Return each example's log-probability of a right label, and the weighted loss's slope in each score."""
    chances = softmax(scores)
    wanted = chances * right
    on_target = wanted.sum(axis=1, keepdims=True) + 1e-300
    return np.log(on_target[:, 0]), (chances - wanted / on_target) * weights[:, None]


@dataclass(frozen=True, slots=True)
class _Problem:
    matrix: csr_matrix
    offset: Floats
    right: NDArray[np.bool_]
    weights: Floats

    def part(self, kept: NDArray[np.bool_]) -> "_Problem":
        return _Problem(self.matrix[kept], self.offset[kept], self.right[kept], self.weights[kept])

    def loss(self, shifts: Floats) -> tuple[float, Floats]:
        """The negative log-likelihood once `shifts` are added to the scores, and its slope in each."""
        logs, slopes = log_likelihoods(self.offset + shifts, self.right, self.weights)
        return float(-self.weights @ logs), slopes

    def shifts(self, table: Floats) -> Floats:
        return np.asarray(self.matrix @ table[:-1] + table[-1])

    def solve(self, inverse_penalty: float) -> Floats:
        """A row for each feature, and then the bias."""
        shape = self.matrix.shape[1] + 1, self.offset.shape[1]
        across = self.matrix.T

        def penalised(flat: Floats) -> tuple[float, Floats]:
            loss, slopes = self.loss(self.shifts(flat.reshape(shape)))
            slope = np.vstack([across @ slopes, slopes.sum(axis=0)]).ravel()
            return loss + float(flat @ flat) / (2 * inverse_penalty), slope + flat / inverse_penalty

        found = minimize(
            penalised, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=SOLVER_OPTIONS
        )
        return np.asarray(found.x.reshape(shape))


def fit_adjustment(evidence: Evidence, *, inverse_penalty: float, caution: float) -> LinearModel:
    """The weights to add to the other model's scores, under an L2 penalty that pulls them, and the bias, to zero.

    They are then scaled by how well they carry over from some groups to others, and by n / (n + `caution`) for
    n groups. So a habit of one document changes little, and one that all share is learned. scikit-learn's logistic
    regression takes neither an offset nor an example with several right labels.
    """
    features, matrix = vectorise(evidence.rows, min_count=2)
    problem = _Problem(
        matrix, np.array(evidence.scores), np.array(evidence.right), np.array(evidence.weights)
    )
    groups, numbers = np.unique(evidence.groups, return_inverse=True)
    trust = np.full(len(evidence.labels), len(groups) / (len(groups) + caution))
    if len(groups) > 1:
        trust *= _carrying_over(problem, numbers % FOLDS, inverse_penalty)
    table = (trust * problem.solve(inverse_penalty)).astype(np.float32)
    return LinearModel(tuple(evidence.labels), features, table[:-1], table[-1])


def _carrying_over(problem: _Problem, folds: NDArray[np.intp], inverse_penalty: float) -> Floats:
    """The factor for each label that best suits adjustments applied to the fold that they did not learn from."""
    shifts = np.zeros_like(problem.offset)
    for held in (folds == fold for fold in np.unique(folds)):
        shifts[held] = problem.part(held).shifts(problem.part(~held).solve(inverse_penalty))

    def tied(factors: Floats) -> tuple[float, Floats]:
        loss, slopes = problem.loss(factors * shifts)
        apart = factors - factors.mean()
        return loss + _TIE * apart @ apart / 2, (slopes * shifts).sum(axis=0) + _TIE * apart

    labels = shifts.shape[1]
    found = minimize(tied, np.ones(labels), jac=True, bounds=[(0, MOST_FACTOR)] * labels, tol=1e-5)
    return np.asarray(found.x)
