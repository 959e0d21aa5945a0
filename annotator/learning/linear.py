"""A linear scorer over named, binary features. Using one needs NumPy alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Row = Sequence[str]
"""The names of the features that are on. A name given twice counts twice."""
# With this many labels, adding up each row by itself is several times as quick as `reduceat`.
_MANY_LABELS = 64


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A linear model gives each label a bias, plus a weight for each feature that is on."""

    labels: tuple[str, ...]
    features: tuple[str, ...]
    weights: NDArray[np.float32]
    """A row for each feature and a column for each label."""
    bias: NDArray[np.float32]

    def __post_init__(self) -> None:
        features, labels = len(self.features), len(self.labels)
        if self.weights.shape != (features, labels) or self.bias.shape != (labels,):
            raise ValueError("the weights do not match the features and labels")

    @cached_property
    def _index(self) -> dict[str, int]:
        return {feature: position for position, feature in enumerate(self.features)}

    @cached_property
    def _table(self) -> NDArray[np.float32]:
        return np.vstack([self.weights, self.bias])

    def scores(self, rows: Iterable[Row]) -> Floats:
        """The bias plus the weights of each row's features. Unknown features count for nothing."""
        find, bias = self._index.get, len(self.features)
        columns: list[int] = []
        starts = []
        for row in rows:
            starts.append(len(columns))
            columns.append(bias)
            columns += [position for position in map(find, row) if position is not None]
        if not starts:
            return np.zeros((0, len(self.labels)))
        if len(self.labels) >= _MANY_LABELS:
            ranges = pairwise([*starts, len(columns)])
            positions = np.array(columns)
            return np.array([self._table[positions[a:b]].sum(axis=0) for a, b in ranges], dtype=np.float64)
        return np.asarray(np.add.reduceat(self._table[columns], starts), dtype=np.float64)

    def probabilities(self, rows: Iterable[Row]) -> Floats:
        return softmax(self.scores(rows))

    def evidence(self, row: Row, label: str) -> list[tuple[str, float]]:
        """Return each known feature with how much more it gives `label` than the average label, strongest first."""
        known = [feature for feature in dict.fromkeys(row) if feature in self._index]
        weights = self.weights[[self._index[feature] for feature in known]]
        margins = weights[:, self.labels.index(label)] - weights.mean(axis=1)
        return sorted(zip(known, margins.tolist(), strict=True), key=lambda item: -item[1])


def combine(first: LinearModel, second: LinearModel) -> LinearModel:
    """The model whose scores are the sum of these two's. They have the same labels."""
    index = {name: at for at, name in enumerate(dict.fromkeys((*first.features, *second.features)))}
    weights = np.zeros((len(index), len(first.labels)), np.float32)
    for model in (first, second):
        weights[[index[name] for name in model.features]] += model.weights
    return LinearModel(first.labels, tuple(index), weights, first.bias + second.bias)


def softmax(scores: Floats) -> Floats:
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))
