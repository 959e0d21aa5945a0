"""Training linear models and networks. scikit-learn is slow to import, and a round does not need it."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix
from scipy.special import log_softmax

from annotator.learning.linear import Floats, LinearModel, Row
from annotator.learning.network import Network, Weights

_HIDDEN, _MEMBERS, _PENALTY, _BATCH = 128, 3, 0.3, 256


def vectorise(rows: Sequence[Row], *, min_count: int = 1) -> tuple[tuple[str, ...], csr_matrix]:
    """The features seen at least `min_count` times, in sorted order, and the rows as counts of them."""
    counts = Counter(chain.from_iterable(rows))
    features = tuple(sorted(feature for feature, count in counts.items() if count >= min_count))
    index = {feature: position for position, feature in enumerate(features)}
    columns = [[at for at in map(index.get, row) if at is not None] for row in rows]
    starts = np.cumsum([0, *map(len, columns)])
    flat = np.fromiter(chain.from_iterable(columns), dtype=np.int32, count=starts[-1])
    matrix = csr_matrix((np.ones(len(flat)), flat, starts), shape=(len(rows), len(features)))
    matrix.sum_duplicates()
    return features, matrix


def fit_logistic(
    rows: Sequence[Row],
    labels: Sequence[str],
    *,
    inverse_penalty: float = 1.0,
    min_count: int = 1,
    weights: Sequence[float] | None = None,
    iterations: int = 500,
) -> LinearModel:
    """Multinomial logistic regression (maximum entropy) with an L2 penalty."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    features, matrix = vectorise(rows, min_count=min_count)
    if len(set(labels)) == 1 or not features:
        seen = Counter(labels)
        prior = np.log(list(seen.values()), dtype=np.float32)
        return LinearModel(tuple(seen), (), np.zeros((0, len(seen)), np.float32), prior)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        fitted = LogisticRegression(C=inverse_penalty, max_iter=iterations).fit(matrix, labels, weights)
    table, bias = fitted.coef_.T, fitted.intercept_
    if len(fitted.classes_) == 2:
        table, bias = np.hstack([-table / 2, table / 2]), np.hstack([-bias / 2, bias / 2])
    return LinearModel(
        tuple(map(str, fitted.classes_)), features, table.astype(np.float32), bias.astype(np.float32)
    )


def fit_scale(scores: Floats, truth: Sequence[int], offset: Floats | float = 0.0) -> float:
    """The factor on held-out `scores` whose softmax makes the true columns likeliest (temperature scaling)."""
    rows = np.arange(len(scores))
    found = minimize_scalar(
        lambda scale: -log_softmax(scores * scale + offset, axis=1)[rows, truth].mean(), bounds=(0.01, 5)
    )
    return float(found.x)


def fit_network(vectors: Weights, truth: Sequence[int], labels: int, *, epochs: int, seed: int) -> Network:
    """The mean of a few networks, which is steadier than one, laid side by side as a single wide one."""
    from sklearn.neural_network import MLPClassifier

    mean, spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-3
    standard = (vectors - mean) / spread
    hidden, outputs, biases = [], [], []
    for member in range(_MEMBERS):
        chance = np.random.RandomState([seed % 2**32, member])
        fitted = MLPClassifier(
            (_HIDDEN,), alpha=_PENALTY, batch_size=min(_BATCH, len(truth)), random_state=chance
        )
        for _ in range(epochs):
            fitted.partial_fit(standard, truth, classes=range(labels))
        # Fold the standardisation into the first layer, so that it takes the vectors as they come.
        first = fitted.coefs_[0] / spread[:, None]
        hidden.append(np.vstack([first, fitted.intercepts_[0] - mean @ first]))
        outputs.append(fitted.coefs_[1])
        biases.append(fitted.intercepts_[1])
    output = np.vstack([*outputs, np.sum(biases, axis=0)]) / _MEMBERS
    if labels == 2:
        output = np.hstack([-output / 2, output / 2])
    return Network(np.hstack(hidden).astype(np.float32), output.astype(np.float32))
