"""Putting any link model into the form that a round adjusts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np

from annotator.algebra.algebras import ALLEN
from annotator.learning.linear import Floats, Row
from annotator.markers.lexicon import Lexicon
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, kind_of, orient
from annotator.relations.corrections import fitting_labels
from annotator.relations.estimates import Estimate, Estimator, likeliest
from annotator.relations.features import PairFeatures
from annotator.relations.linear import FIRST_LABELS
from annotator.relations.pair_model import Candidates, DocumentPairs, PairEstimator, Parts, Policy
from annotator.timeml.labels import TIMEML, inverse, label_in

# Saved rounds rely on this order.
_LABELS = tuple(sorted({*TIMEML, *(label_in(ALLEN, name) for name in ALLEN.classes)}))
# A model says only whether it chooses a pair. Corrections can move either worth across the threshold.
_CHOSEN_WORTH, _OTHER_WORTH, _THRESHOLD = 0.7, 0.05, 0.25


@runtime_checkable
class _HasOwnStart(Protocol):
    def as_start(self) -> PairEstimator: ...


def as_start(model: Estimator) -> PairEstimator:
    """Return a model that a round can adjust. A model with an `as_start` method makes it, and any other is adopted."""
    return model.as_start() if isinstance(model, _HasOwnStart) else AdoptedStart(model, model.name)


@dataclass(eq=False)
class AdoptedStart(PairEstimator):
    """Any link model, known only by its estimates. It chooses the same pairs until a round adjusts it.

    The probability of a coarse label, such as "bruce:before", is shared among the labels that it covers.
    """

    model: Estimator
    name: str

    @property
    def policy(self) -> Policy:
        return Policy(_THRESHOLD, weighs_confidence=False, obeys_signals=False)

    @property
    def labels(self) -> Mapping[PairKind, tuple[str, ...]]:
        return dict.fromkeys(PairKind, _LABELS)

    def features(self, analysis: Analysis) -> PairFeatures:
        # There are no word classes, because a round must not depend on a lexicon that its folder lacks.
        return PairFeatures(analysis, Lexicon({}, {}, {}))

    def candidates(self, document: DocumentPairs) -> Candidates:
        found = document.candidates(PairKind)
        for pair, estimate in document.once(self._ask).items():
            found[kind_of(*pair)] += [pair] if estimate.chosen else []
        return {kind: list(dict.fromkeys(pairs)) for kind, pairs in found.items()}

    def worths(
        self, document: DocumentPairs, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]
    ) -> Floats:
        said = document.once(self._ask)
        return np.where([pair in said and said[pair].chosen for pair in pairs], _CHOSEN_WORTH, _OTHER_WORTH)

    def probabilities(
        self, document: DocumentPairs, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]
    ) -> Floats:
        said = document.once(self._ask)
        if unasked := [pair for pair in pairs if pair not in said]:
            said |= self._ask(document.analysis, unasked)
        table = np.zeros((len(pairs), len(_LABELS)))
        for row, pair in zip(table, pairs, strict=True):
            chances = said[pair].probabilities if pair in said else dict.fromkeys(FIRST_LABELS, 1.0)
            for label, chance in chances.items():
                columns = [_LABELS.index(covered) for covered in fitting_labels(label, _LABELS)]
                row[columns] += chance / len(columns)
        return np.asarray(table / table.sum(axis=1, keepdims=True))

    def reason(
        self, document: DocumentPairs, pair: NodePair, row: Row, label: str, labellers: Sequence[Parts] = ()
    ) -> str:
        estimate = document.once(self._ask).get(pair)
        if estimate and likeliest(estimate.probabilities) == label:
            return estimate.reason
        return super().reason(document, pair, row, label, labellers)

    def _ask(self, analysis: Analysis, pairs: Sequence[NodePair] = ()) -> dict[NodePair, Estimate]:
        """Return the model's estimates for these pairs, or else for its own choice. Each is turned to be oriented."""
        said = {}
        for estimate in self.model.estimate(analysis, [(a.id, b.id) for a, b in pairs], choose=not pairs):
            source, target = pair = orient(analysis.nodes[estimate.source], analysis.nodes[estimate.target])
            if source.id != estimate.source:
                turned = {inverse(label): chance for label, chance in estimate.probabilities.items()}
                estimate = replace(estimate, source=source.id, target=target.id, probabilities=turned)
            said[pair] = estimate
        return said
