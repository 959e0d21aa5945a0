"""Training a `Network`. Importing this loads scikit-learn."""

from collections.abc import Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier

from annotator.learning.network import Network, Weights

_HIDDEN, _MEMBERS, _PENALTY, _BATCH = 128, 3, 0.3, 256


def fit_network(vectors: Weights, truth: Sequence[int], labels: int, *, epochs: int, seed: int) -> Network:
    """The mean of a few networks, which is steadier than one, laid side by side as a single wide one."""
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
