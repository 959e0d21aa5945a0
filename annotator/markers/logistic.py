"""Beyond the paper: logistic regression on the same pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, LinearModel
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import ClausePair
from annotator.markers.rich import rich_features

OTHER_USE = " (not temporal)"
# The share of a marker's uses that is taken not to be temporal: what the paper found for *as* in its corpus.
_OTHER_SHARE = 0.25
_UNSEEN = -30.0


@dataclass(eq=False)
class LogisticModel(MarkerModel):
    kind = "marker-logistic"
    classifier: LinearModel
    """Its bias has the classes' frequencies taken out. A marker's non-temporal uses are a class of their own."""

    def log_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        return self._columns(self._scores(pairs), "")

    def any_use_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        scores = self._scores(pairs)
        temporal, other = self._columns(scores, ""), self._columns(scores, OTHER_USE)
        mixed = np.logaddexp(temporal + np.log(1 - _OTHER_SHARE), other + np.log(_OTHER_SHARE))
        return np.where(
            [label + OTHER_USE in self.classifier.labels for label in self.labels], mixed, temporal
        )

    def _scores(self, pairs: Sequence[ClausePair]) -> Floats:
        return self.classifier.scores(rich_features(pair, self.lexicon) for pair in pairs)

    def _columns(self, scores: Floats, suffix: str) -> Floats:
        known = self.classifier.labels
        padded = np.column_stack([scores, np.full(len(scores), _UNSEEN)])
        return padded[
            :, [known.index(label + suffix) if label + suffix in known else -1 for label in self.labels]
        ]

    def evidence(self, pair: ClausePair, label: str) -> list[tuple[str, float]]:
        row = rich_features(pair, self.lexicon)
        uses = [use for use in (label, label + OTHER_USE) if use in self.classifier.labels]
        scores = dict(zip(self.classifier.labels, self.classifier.scores([row])[0], strict=True))
        return self.classifier.evidence(row, max(uses, key=scores.__getitem__)) if uses else []

    def save_parts(self, folder: ModelFolder) -> dict[str, Any]:
        folder.write_linear("classifier", self.classifier)
        return {}

    @classmethod
    def load_parts(cls, folder: ModelFolder, settings: dict[str, Any], *shared: Any) -> Self:
        labels, prior, lexicon = shared
        return cls(labels, prior, lexicon, folder.read_linear("classifier"))
