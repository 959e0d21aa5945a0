"""The paper's stacked ensembles: a decision tree over the outputs of several feature combinations."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats
from annotator.markers.bayes import BayesModel
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import ClausePair

Combination = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """A fitted tree as plain arrays, so that it can be stored without a pickle.

    Each array has an entry for each node; the root is node 0, and a leaf's `left` is negative.
    """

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


def component_outputs(
    likelihoods: Mapping[str, Floats], components: Sequence[Combination], prior: Floats
) -> Floats:
    """The label that each component chooses, one-hot and side by side.

    A tree grown on their probabilities instead does worse than the best component alone.
    """
    scores = (np.log(prior) + sum(likelihoods[name] for name in component) for component in components)
    return np.hstack([np.eye(len(prior))[score.argmax(axis=1)] for score in scores])


@dataclass(eq=False)
class EnsembleModel(MarkerModel):
    """A decision tree chooses the marker from the choices of several naive Bayes models."""

    kind = "marker-ensemble"
    base: BayesModel
    """It holds the table of each feature class that some component uses."""
    components: Sequence[Combination]
    tree: DecisionTree

    def log_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        counts = self.tree.leaf_counts(
            component_outputs(self.base.class_likelihoods(pairs), self.components, self.prior)
        )
        # The tree was grown under `prior`. A few pairs' worth of it keeps a leaf from ruling a label out.
        return np.asarray(np.log(counts / self.prior + len(self.labels) / 2))

    def evidence(self, pair: ClausePair, label: str) -> list[tuple[str, float]]:
        """Weigh each feature by the share of the components that use its class."""
        users = Counter(name for component in self.components for name in component)
        weighed = [
            (feature, weight * (users[feature.split()[0]] / len(self.components)))
            for feature, weight in self.base.evidence(pair, label)
        ]
        return sorted(weighed, key=lambda item: -item[1])

    def save_parts(self, folder: ModelFolder) -> dict[str, Any]:
        folder.write_arrays("tree.npz", vars(self.tree))
        return self.base.save_parts(folder) | {"components": list(map(" ".join, self.components))}

    @classmethod
    def load_parts(cls, folder: ModelFolder, settings: dict[str, Any], *shared: Any) -> Self:
        labels, prior, lexicon = shared
        base = BayesModel.load_parts(folder, settings, *shared)
        components = [tuple(component.split()) for component in settings["components"]]
        return cls(labels, prior, lexicon, base, components, DecisionTree(**folder.read_arrays("tree.npz")))
