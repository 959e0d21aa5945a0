"""The link model of a round: the model that it starts from, and what the corrections add to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, Row, softmax
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind
from annotator.relations.examples import CHOICES
from annotator.relations.features import FEATURES_VERSION, PairFeatures
from annotator.relations.linear import load_parts, save_parts
from annotator.relations.pair_model import Candidates, DocumentPairs, PairEstimator, Parts, Policy

# Nothing is taken as impossible, or corrections could never teach a relation that the model has not seen.
_FLOOR = 2e-3


@dataclass(frozen=True, eq=False)
class Adjustment:
    """An adjustment holds regressions whose scores are added to the starting model's log-probabilities."""

    choosers: Parts
    labellers: Parts
    """Each has the starting model's labels first, then any that people have brought in."""
    reread: Mapping[str, Sequence[str]]
    """The signals that people read in their own way, each with the relations that it now allows, if any."""
    unwanted: frozenset[str]
    """The signals whose pairs people mostly reject, and which therefore no longer force a proposal."""

    def save(self, folder: ModelFolder) -> dict[str, Any]:
        """Write the regressions, and return the settings that the round's manifest must hold."""
        parts = save_parts(self.choosers, self.labellers, folder)
        return {**parts, "reread": self.reread, "unwanted": sorted(self.unwanted)}

    @classmethod
    def load(cls, folder: ModelFolder) -> "Adjustment":
        settings = folder.manifest(FEATURES_VERSION).settings
        return cls(*load_parts(folder, settings), dict(settings["reread"]), frozenset(settings["unwanted"]))


@dataclass(eq=False)
class RoundEstimator(PairEstimator):
    """A link model with one adjustment. Its start can be an earlier round's model."""

    start: PairEstimator
    adjustment: Adjustment
    name: str

    @property
    def policy(self) -> Policy:
        earlier, own = self.start.policy, self.adjustment
        return replace(
            earlier, reread={**earlier.reread, **own.reread}, unwanted=earlier.unwanted | own.unwanted
        )

    @property
    def labels(self) -> Mapping[PairKind, tuple[str, ...]]:
        return {
            **self.start.labels,
            **{kind: part.labels for kind, part in self.adjustment.labellers.items()},
        }

    def features(self, analysis: Analysis) -> PairFeatures:
        return self.start.features(analysis)

    def candidates(self, document: DocumentPairs) -> Candidates:
        return self.start.candidates(document)

    def worths(
        self, document: DocumentPairs, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]
    ) -> Floats:
        worths = self.start.worths(document, kind, pairs, rows)
        if chooser := self.adjustment.choosers.get(kind):
            return softmax(choice_scores(worths) + chooser.scores(rows))[:, 0]
        return worths

    def probabilities(
        self, document: DocumentPairs, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]
    ) -> Floats:
        probabilities = self.start.probabilities(document, kind, pairs, rows)
        if labeller := self.adjustment.labellers.get(kind):
            return softmax(label_scores(probabilities, len(labeller.labels)) + labeller.scores(rows))
        return probabilities

    def reason(
        self, document: DocumentPairs, pair: NodePair, row: Row, label: str, labellers: Sequence[Parts] = ()
    ) -> str:
        return self.start.reason(document, pair, row, label, (self.adjustment.labellers, *labellers))


def choice_scores(worths: Floats) -> Floats:
    """Return log-probabilities, with a column for each of `CHOICES`."""
    return label_scores(np.column_stack([worths, 1 - worths]), len(CHOICES))


def label_scores(probabilities: Floats, labels: int) -> Floats:
    """Return log-probabilities, widened to this many labels."""
    return np.log(np.pad(probabilities, ((0, 0), (0, labels - probabilities.shape[1]))) + _FLOOR)
