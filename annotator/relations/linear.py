"""The `linear` model: for each kind of pair, one logistic regression chooses pairs and another labels them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.markers.storage import load_marker_model, save_marker_model
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind
from annotator.relations.examples import CHOICES, IMPLIED, LINKED
from annotator.relations.features import FEATURES_VERSION, PairFeatures
from annotator.relations.pair_model import Candidates, DocumentPairs, PairBatch, PairEstimator, Parts, Policy

# These stand in for a regression that has had no training.
FIRST_LABELS = ("AFTER", "BEFORE", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "BEGUN_BY", "ENDED_BY")
_FIRST_WORTH = 0.1
_MARKERS = "markers"


@dataclass(frozen=True, slots=True)
class Tuning:
    """These settings were chosen by cross-validation on the training documents."""

    threshold: float = 0.16
    """A pair is proposed if its worth, times the probability of its likeliest label, reaches this."""
    implied_worth: float = 0.2
    """What a pair is worth whose relation an annotator would leave to be inferred, against one they would link."""
    linear_weight: float = 0.92
    head_weight: float = 0.0
    """The powers to which the two models' probabilities are raised. They also calibrate the result."""


@dataclass(eq=False)
class LinearEstimator(PairEstimator):
    """A link model that scores pairs by logistic regressions over their features."""

    choosers: Parts
    labellers: Parts
    lexicon: Lexicon
    markers: MarkerModel | None = None
    """The model whose guesses at a marker are among the features."""
    tuning: Tuning = field(default_factory=Tuning)
    name: str = "linear"

    @property
    def policy(self) -> Policy:
        return Policy(self.tuning.threshold)

    @property
    def labels(self) -> Mapping[PairKind, tuple[str, ...]]:
        return {kind: labeller.labels for kind, labeller in self.labellers.items()}

    def features(self, analysis: Analysis) -> PairFeatures:
        return PairFeatures(analysis, self.lexicon, self.markers)

    def candidates(self, document: DocumentPairs) -> Candidates:
        return document.candidates(self.choosers)

    def worths(self, batch: PairBatch) -> Floats:
        chooser = self.choosers[batch.kind]
        return chooser.probabilities(batch.rows) @ self._choice_values(chooser.labels)

    def _choice_values(self, choices: Sequence[str]) -> list[float]:
        values = {LINKED: 1.0, IMPLIED: self.tuning.implied_worth}
        return [values.get(label, 0.0) for label in choices]

    def probabilities(self, batch: PairBatch) -> Floats:
        scores = self.tuning.linear_weight * self.labellers[batch.kind].scores(batch.rows)
        return softmax(scores + self._added_scores(batch))

    def _added_scores(self, batch: PairBatch) -> Floats | float:
        """Return what a variant adds to the labeller's scores."""
        return 0.0

    def reason(
        self, document: DocumentPairs, pair: NodePair, row: Row, label: str, labellers: Sequence[Parts] = ()
    ) -> str:
        return super().reason(document, pair, row, label, (self.labellers, *labellers))

    def as_start(self) -> PairEstimator:
        chooser = _constant(CHOICES, [_FIRST_WORTH, 1 - _FIRST_WORTH])
        labeller = _constant(FIRST_LABELS, [1.0] * len(FIRST_LABELS))
        return replace(
            self,
            choosers={kind: self.choosers.get(kind, chooser) for kind in PairKind},
            labellers={kind: self.labellers.get(kind, labeller) for kind in PairKind},
        )

    def save(self, folder: ModelFolder, marker_manifest: Manifest | None = None) -> dict[str, Any]:
        """Write everything but the manifest, and return the settings that it must hold."""
        parts = save_parts(self.choosers, self.labellers, folder)
        self.lexicon.save(folder)
        if self.markers and marker_manifest:
            inner = ModelFolder(folder.path / _MARKERS)
            save_marker_model(self.markers, inner)
            inner.write_manifest(marker_manifest)
        return {**parts, "markers": bool(self.markers), "tuning": asdict(self.tuning)}


def load_linear(folder: ModelFolder) -> LinearEstimator:
    settings = folder.manifest(FEATURES_VERSION).settings
    return LinearEstimator(
        *load_parts(folder, settings),
        Lexicon.load(folder),
        load_marker_model(ModelFolder(folder.path / _MARKERS)) if settings["markers"] else None,
        Tuning(**settings["tuning"]),
        folder.path.name,
    )


def save_parts(choosers: Parts, labellers: Parts, folder: ModelFolder) -> dict[str, list[PairKind]]:
    """Write the regressions, and return the settings by which `load_parts` finds them."""
    tasks = {"choose": choosers, "label": labellers}
    for task, parts in tasks.items():
        for kind, part in parts.items():
            folder.write_linear(f"{task}-{kind}", part)
    return {task: list(parts) for task, parts in tasks.items()}


def load_parts(folder: ModelFolder, settings: Mapping[str, Any]) -> tuple[Parts, Parts]:
    choosers, labellers = (
        {PairKind(kind): folder.read_linear(f"{task}-{kind}") for kind in settings[task]}
        for task in ("choose", "label")
    )
    return choosers, labellers


def _constant(labels: tuple[str, ...], odds: Sequence[float]) -> LinearModel:
    return LinearModel(labels, (), np.zeros((0, len(labels)), np.float32), np.log(odds, dtype=np.float32))
