"""The `linear` model: for each kind of pair, one logistic regression chooses pairs and another labels them.

With a `head`, it is the `encoder` model: each of those decisions is shared with a network over RoBERTa's vectors.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.nlp.encoder import shared_encoder
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, candidate_pairs, kind_of, orient
from annotator.relations.estimates import Estimate
from annotator.relations.examples import IMPLIED, LINKED, Source
from annotator.relations.features import PairFeatures
from annotator.relations.head import CHOICE, PairHead
from annotator.relations.reasons import explain
from annotator.relations.signals import Signal, read_signal
from annotator.relations.vectors import mention_vectors
from annotator.timeml.links import Pair


@dataclass(frozen=True, slots=True)
class Tuning:
    """Set by cross-validation on the training documents."""

    threshold: float = 0.16
    """A pair is proposed if its worth, times the probability of its likeliest label, reaches this."""
    implied_worth: float = 0.2
    """What a pair is worth whose relation an annotator would leave to be inferred, against one they would link."""
    linear_weight: float = 0.92
    head_weight: float = 0.0
    """The powers to which the two models' probabilities are raised. They also calibrate the result."""


@dataclass(eq=False)
class LinearEstimator:
    choosers: Mapping[PairKind, LinearModel]
    labellers: Mapping[PairKind, LinearModel]
    lexicon: Lexicon
    markers: MarkerModel | None = None
    head: PairHead | None = None
    tuning: Tuning = field(default_factory=Tuning)
    source: Source = Source.FILES
    """Whose conventions the labels follow."""
    name: str = "linear"
    description: str = ""

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        reading = _Reading(self, analysis)
        nodes = analysis.nodes
        wanted = dict.fromkeys(orient(nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes)
        candidates: dict[PairKind, list[NodePair]] = {kind: [] for kind in PairKind}
        for pair in candidate_pairs(analysis) if choose else ():
            candidates[kind_of(*pair)].append(pair)
        estimates = []
        for kind, labeller in self.labellers.items():
            worths = {pair: 0.0 for pair in wanted if kind_of(*pair) is kind} | reading.worths(
                kind, candidates[kind]
            )
            rows = reading.features.for_labels(list(worths))
            spreads = reading.spreads(kind, list(worths), rows)
            for (pair, worth), row, spread in zip(worths.items(), rows, spreads.tolist(), strict=True):
                probabilities = dict(zip(labeller.labels, spread, strict=True))
                if signal := read_signal(*pair):
                    probabilities = _obeying(signal, probabilities)
                label = max(probabilities, key=probabilities.__getitem__)
                chosen = worth * probabilities[label] >= self.tuning.threshold
                if chosen or pair in wanted:
                    reason = signal.reason if signal else explain(labeller.evidence(row, label), *pair)
                    estimates.append(Estimate(pair[0].id, pair[1].id, probabilities, reason, chosen))
        return estimates


def _obeying(signal: Signal, probabilities: dict[str, float]) -> dict[str, float]:
    """If the model's choice is not one that the text allows, the text wins, but only by half."""
    if max(probabilities, key=probabilities.__getitem__) in signal.labels:
        return probabilities
    stated = max(signal.labels, key=lambda label: probabilities.get(label, 0.0))
    halved = {label: p / 2 for label, p in probabilities.items()}
    return halved | {stated: halved.get(stated, 0.0) + 0.5}


class _Reading:
    """One model's view of one document."""

    def __init__(self, model: LinearEstimator, analysis: Analysis) -> None:
        self.model = model
        self.features = PairFeatures(analysis, model.lexicon, model.markers)
        self.projected = (
            model.head.project(mention_vectors(analysis, shared_encoder())) if model.head else None
        )

    def worths(self, kind: PairKind, pairs: Sequence[NodePair]) -> dict[NodePair, float]:
        """The pairs that might be proposed. One that a signal joins always is; two times need comparable values."""
        chooser, tuning = self.model.choosers.get(kind), self.model.tuning
        if chooser is None:
            return {}
        if kind is PairKind.TIME_TIME:
            pairs = [pair for pair in pairs if read_signal(*pair)]
        rows = [self.features.for_choice(*pair) for pair in pairs]
        spreads = chooser.probabilities(rows)
        if self.model.head and self.projected is not None:
            spreads = (
                spreads + self.model.head.probabilities(CHOICE, self.projected, pairs, rows, chooser.labels)
            ) / 2
        worths = spreads @ [
            {LINKED: 1.0, IMPLIED: tuning.implied_worth}.get(label, 0.0) for label in chooser.labels
        ]
        signalled = (kind is not PairKind.TIME_TIME and read_signal(*pair) for pair in pairs)
        return {
            pair: np.inf if signal else worth
            for pair, worth, signal in zip(pairs, worths.tolist(), signalled, strict=True)
            if signal or worth >= tuning.threshold
        }

    def spreads(self, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]) -> Floats:
        model = self.model
        scores = model.tuning.linear_weight * model.labellers[kind].scores(rows)
        if model.head and self.projected is not None:
            cues = [self.features.for_choice(*pair) for pair in pairs]
            chances = model.head.probabilities(
                model.source, self.projected, pairs, cues, model.labellers[kind].labels
            )
            scores += model.tuning.head_weight * np.log(chances + 1e-12)
        return softmax(scores)
