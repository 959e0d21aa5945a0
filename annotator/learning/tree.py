"""A fitted decision tree as plain arrays, so that it can be stored without a pickle."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.learning.linear import Floats


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """Each array has an entry for each node; the root is node 0, and a leaf's `left` is negative."""

    left: NDArray[Any]
    right: NDArray[Any]
    feature: NDArray[Any]
    threshold: NDArray[Any]
    counts: NDArray[Any]
    """The weight of each label's training examples that reached the node."""

    def __post_init__(self) -> None:
        inner = np.flatnonzero(self.left >= 0)
        children = np.stack([self.left[inner], self.right[inner]])
        if ((children <= inner) | (children >= len(self.counts))).any():
            raise ValueError("the tree's nodes are out of order")

    def leaf_counts(self, inputs: Floats) -> Floats:
        nodes = np.zeros(len(inputs), dtype=int)
        while (moving := np.flatnonzero(self.left[nodes] >= 0)).size:
            at = nodes[moving]
            goes_left = inputs[moving, self.feature[at]].astype(np.float32) <= self.threshold[at]
            nodes[moving] = np.where(goes_left, self.left[at], self.right[at])
        return np.asarray(self.counts[nodes], dtype=np.float64)
