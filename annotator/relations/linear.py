"""The `linear` model: for each kind of pair, one logistic regression chooses pairs and another labels them.

With a `head`, it is the `encoder` model: each of those decisions is shared with a network over RoBERTa's vectors.
With `adjustments`, it is the model of a retraining round.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from annotator.learning.linear import LinearModel, Row
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.relations.adjustment import CHOICES, Adjustment
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, kind_of, orient
from annotator.relations.estimates import Estimate, likeliest
from annotator.relations.examples import Source
from annotator.relations.head import PairHead
from annotator.relations.marker_estimator import MarkerEstimator
from annotator.relations.reading import DocumentPairs
from annotator.relations.reasons import explain
from annotator.relations.signals import Signal
from annotator.timeml.links import Pair

# What stands in for a regression that has had no training.
_FIRST_LABELS = ("AFTER", "BEFORE", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "BEGUN_BY", "ENDED_BY")
_FIRST_WORTH = 0.1
# In simulated projects, proposals below this cost more rejections than they saved links.
_FIRST_THRESHOLD = 0.25
# The app asks about one document again and again, a few pairs at a time.
_kept_reading = lru_cache(maxsize=8)(DocumentPairs)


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
    prior: MarkerEstimator | None = None
    """For rounds that start from the marker model: it speaks for the event pairs within a sentence."""
    adjustments: tuple[Adjustment, ...] = ()

    def labels(self, kind: PairKind) -> tuple[str, ...]:
        adjusted = (
            adjustment.labellers[kind]
            for adjustment in reversed(self.adjustments)
            if kind in adjustment.labellers
        )
        return next(adjusted, self.labellers[kind]).labels

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        reading, nodes = (DocumentPairs if choose else _kept_reading)(self, analysis), analysis.nodes
        wanted = dict.fromkeys(orient(nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes)
        estimates = []
        for pair, row, probabilities, chosen in self._judge(
            reading, wanted, reading.candidates() if choose else {}
        ):
            reason = self._reason(pair, row, likeliest(probabilities), reading.signal(pair))
            estimates.append(Estimate(pair[0].id, pair[1].id, probabilities, reason, chosen))
        return estimates

    def estimate_only(self, analysis: Analysis, pairs: Collection[NodePair]) -> list[Estimate]:
        """What `estimate` says of these oriented pairs, without the cost of other pairs or of reasons."""
        reading = DocumentPairs(self, analysis)
        candidates = {
            kind: [pair for pair in own if pair in pairs] for kind, own in reading.candidates().items()
        }
        return [
            Estimate(pair[0].id, pair[1].id, probabilities, "", chosen)
            for pair, _, probabilities, chosen in self._judge(reading, pairs, candidates)
        ]

    def _judge(
        self,
        reading: DocumentPairs,
        wanted: Collection[NodePair],
        candidates: Mapping[PairKind, Sequence[NodePair]],
    ) -> Iterator[tuple[NodePair, Row, dict[str, float], bool]]:
        """Each wanted or chosen pair, its features, its labels' probabilities, and whether it is chosen."""
        threshold = self.tuning.threshold
        for kind in self.labellers:
            worths = {pair: 0.0 for pair in wanted if kind_of(*pair) is kind}
            if pairs := candidates.get(kind):
                found = reading.worths(kind, pairs, reading.choice_rows(pairs))
                found[[reading.is_forced(pair) for pair in pairs]] = np.inf
                worths |= {pair: w for pair, w in zip(pairs, found.tolist(), strict=True) if w >= threshold}
            rows = reading.features.for_labels(list(worths))
            spreads = reading.spreads(kind, list(worths), rows)
            for (pair, worth), row, spread in zip(worths.items(), rows, spreads.tolist(), strict=True):
                probabilities = dict(zip(self.labels(kind), spread, strict=True))
                if (signal := reading.signal(pair)) and (allowed := self._allowed_by(signal)):
                    probabilities = _obeying(allowed, probabilities)
                chosen = worth * max(probabilities.values()) >= threshold
                if chosen or pair in wanted:
                    yield pair, row, probabilities, chosen

    def _allowed_by(self, signal: Signal) -> Sequence[str]:
        readings = (
            adjustment.reread[signal.name]
            for adjustment in reversed(self.adjustments)
            if signal.name in adjustment.reread
        )
        return next(readings, signal.labels)

    def _reason(self, pair: NodePair, row: Row, label: str, signal: Signal | None) -> str:
        if signal and label in signal.labels:
            return signal.reason
        if signal and label in self._allowed_by(signal):
            return f"{signal.reason}, which earlier corrections have read this way"
        kind = kind_of(*pair)
        weights: Counter[str] = Counter()
        for labellers in (self.labellers, *(adjustment.labellers for adjustment in self.adjustments)):
            if kind in labellers and label in labellers[kind].labels:
                weights.update(dict(labellers[kind].evidence(row, label)))
        return explain(weights.most_common(), pair[0], label, pair[1])


def as_start(model: LinearEstimator | MarkerEstimator) -> LinearEstimator:
    """A model that a round can adjust: one with an opinion, however blank, on every kind of pair."""
    if isinstance(model, MarkerEstimator):
        tuning = Tuning(threshold=_FIRST_THRESHOLD)
        model = LinearEstimator({}, {}, model.model.lexicon, tuning=tuning, name=model.name, prior=model)
    chooser = _constant(CHOICES, [_FIRST_WORTH, 1 - _FIRST_WORTH])
    labeller = _constant(_FIRST_LABELS, [1.0] * len(_FIRST_LABELS))
    return replace(
        model,
        choosers={kind: model.choosers.get(kind, chooser) for kind in PairKind},
        labellers={kind: model.labellers.get(kind, labeller) for kind in PairKind},
    )


def _constant(labels: tuple[str, ...], odds: Sequence[float]) -> LinearModel:
    return LinearModel(labels, (), np.zeros((0, len(labels)), np.float32), np.log(odds, dtype=np.float32))


def _obeying(allowed: Sequence[str], probabilities: dict[str, float]) -> dict[str, float]:
    """If the model's choice is not one that the text allows, the text wins, but only by half."""
    if likeliest(probabilities) in allowed:
        return probabilities
    stated = max(allowed, key=lambda label: probabilities.get(label, 0.0))
    halved = {label: p / 2 for label, p in probabilities.items()}
    return halved | {stated: halved.get(stated, 0.0) + 0.5}
