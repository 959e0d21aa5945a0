"""The exhaustive search over feature combinations, and the stacking of the best of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from annotator.learning.fitting import fit_scale
from annotator.learning.linear import Floats
from annotator.markers.bayes import BayesModel
from annotator.markers.ensemble import Combination, DecisionTree, EnsembleModel, component_outputs
from annotator.markers.pairs import ClausePair

FOLDS = 10
_BEST_OVERALL = 6
_LEAF_SHARES = (0.002, 0.004, 0.008)


@dataclass(frozen=True, slots=True)
class Trial:
    classes: Combination
    accuracy: float
    recalls: Floats
    f_scores: Floats


class Search:
    """Every combination of a model's classes, scored on development pairs that are weighted to `prior`.

    Each class's log-likelihoods are computed once; a combination is then a sum of arrays.
    """

    def __init__(
        self, base: BayesModel, pairs: Sequence[ClausePair], truth: Sequence[int], prior: Floats
    ) -> None:
        self.base = replace(base, prior=prior)
        self.truth: NDArray[np.int_] = np.asarray(truth)
        self.likelihoods: Mapping[str, Floats] = base.class_likelihoods(pairs)
        weights = (prior / np.maximum(1, np.bincount(self.truth, minlength=len(prior))))[self.truth]
        self.weights = weights / weights.mean()

    @cached_property
    def trials(self) -> list[Trial]:
        """The most accurate first, and of equals the smallest."""
        names = list(self.base.tables)
        tried = (classes for size in range(1, len(names) + 1) for classes in combinations(names, size))
        return sorted(map(self._try, tried), key=lambda trial: -trial.accuracy)

    def _sum(self, classes: Combination) -> Floats:
        return np.asarray(sum(self.likelihoods[name] for name in classes))

    def _try(self, classes: Combination) -> Trial:
        size = len(self.base.labels)
        chosen = (self._sum(classes) + np.log(self.base.prior)).argmax(axis=1)
        confusion = np.bincount(self.truth * size + chosen, self.weights, size * size).reshape(size, size)
        right, actual, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
        recalls, f_scores = right / np.maximum(actual, 1e-9), 2 * right / np.maximum(actual + predicted, 1e-9)
        return Trial(classes, float(right.sum() / actual.sum()), recalls, f_scores)

    def best_for(self, label: int) -> Trial:
        """Choose by F-score. The best recall belongs merely to the combination that chooses the label most."""
        return max(self.trials, key=lambda trial: trial.f_scores[label])

    def model(self, classes: Combination | None = None, *, calibrated: bool = False) -> BayesModel:
        """The model of some classes, by default the best ones."""
        classes = classes or self.trials[0].classes
        scale = (
            fit_scale(self._sum(classes), self.truth.tolist(), np.log(self.base.prior)) if calibrated else 1.0
        )
        return replace(self.base, tables={name: self.base.tables[name] for name in classes}, scale=scale)

    def components(self) -> list[Combination]:
        """The best combinations overall, and the best for each label."""
        best = [*self.trials[:_BEST_OVERALL], *map(self.best_for, range(len(self.base.labels)))]
        return list(dict.fromkeys(trial.classes for trial in best))

    def ensemble(self, seed: int, components: Sequence[Combination] | None = None) -> EnsembleModel:
        """Stack some components, by default the best. Cross-validation sets the tree's leaf size."""
        base = self.base
        components = components or self.components()
        inputs = component_outputs(self.likelihoods, components, base.prior)

        def grow(share: float, rows: NDArray[np.int_]) -> DecisionTreeClassifier:
            leaf = max(2, round(share * len(self.truth)))
            tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=leaf, random_state=seed)
            return tree.fit(inputs[rows], self.truth[rows], self.weights[rows])

        def cross_validated(share: float) -> float:
            folds = KFold(min(FOLDS, len(inputs)), shuffle=True, random_state=seed).split(inputs)
            return sum(
                float(self.weights[held] @ (grow(share, rest).predict(inputs[held]) == self.truth[held]))
                for rest, held in folds
            )

        fitted = grow(max(_LEAF_SHARES, key=cross_validated), np.arange(len(inputs)))
        nodes = fitted.tree_
        counts = np.zeros((nodes.node_count, len(base.labels)))
        counts[:, fitted.classes_] = nodes.value[:, 0] * nodes.weighted_n_node_samples[:, None]
        tree = DecisionTree(nodes.children_left, nodes.children_right, nodes.feature, nodes.threshold, counts)
        used = tuple(name for name in base.tables if any(name in component for component in components))
        return EnsembleModel(base.labels, base.prior, base.lexicon, self.model(used), components, tree)
