"""The `linear` model: for each kind of pair, one logistic regression chooses pairs and another labels them.

With a `head`, it is the `encoder` model: each of those decisions is shared with a network over RoBERTa's vectors.
With `adjustments`, it is the model of a retraining round.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.nlp.encoder import shared_encoder
from annotator.relations.adjustment import CHOICES, Adjustment
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, candidate_pairs, kind_of, orient
from annotator.relations.estimates import Estimate
from annotator.relations.examples import IMPLIED, LINKED, Source
from annotator.relations.features import PairFeatures
from annotator.relations.head import CHOICE, PairHead
from annotator.relations.marker_estimator import MarkerEstimator
from annotator.relations.reasons import explain
from annotator.relations.signals import Signal, read_signal
from annotator.relations.vectors import mention_vectors
from annotator.timeml.links import Pair

# What stands in for a regression that has had no training.
_FIRST_LABELS = ("AFTER", "BEFORE", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "BEGUN_BY", "ENDED_BY")
_FIRST_WORTH = 0.1
# In simulated projects, proposals below this cost more rejections than they saved links.
_FIRST_THRESHOLD = 0.25
# The marker model's relations are far from calibrated against TimeML, so they are flattened by this much.
_PRIOR_SMOOTHING = 0.15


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
        adjusted = (each.labellers[kind] for each in reversed(self.adjustments) if kind in each.labellers)
        return next(adjusted, self.labellers[kind]).labels

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        reading, nodes = Reading(self, analysis), analysis.nodes
        wanted = dict.fromkeys(orient(nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes)
        estimates = []
        for pair, row, probabilities, chosen in self._judge(
            reading, wanted, reading.candidates() if choose else {}
        ):
            label, signal = max(probabilities, key=probabilities.__getitem__), reading.signal(pair)
            is_stated = signal and label in self._allowed_by(signal)
            reason = signal.reason if signal and is_stated else self._reason(pair, row, label)
            estimates.append(Estimate(pair[0].id, pair[1].id, probabilities, reason, chosen))
        return estimates

    def estimate_only(self, analysis: Analysis, pairs: Collection[NodePair]) -> list[Estimate]:
        """What `estimate` says of these oriented pairs, without the cost of other pairs or of reasons."""
        reading = Reading(self, analysis)
        candidates = {
            kind: [each for each in own if each in pairs] for kind, own in reading.candidates().items()
        }
        return [
            Estimate(pair[0].id, pair[1].id, probabilities, "", chosen)
            for pair, _, probabilities, chosen in self._judge(reading, pairs, candidates)
        ]

    def estimate_from(self, reading: "Reading", pairs: Collection[NodePair]) -> list[Estimate]:
        """The relations of some oriented pairs, for a document that is asked about again and again."""
        return [
            Estimate(pair[0].id, pair[1].id, probabilities, "", False)
            for pair, _, probabilities, _ in self._judge(reading, pairs, {})
        ]

    def _judge(
        self,
        reading: "Reading",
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
            each.reread[signal.name] for each in reversed(self.adjustments) if signal.name in each.reread
        )
        return next(readings, signal.labels)

    def _reason(self, pair: NodePair, row: Row, label: str) -> str:
        kind = kind_of(*pair)
        weights: Counter[str] = Counter()
        for labellers in (self.labellers, *(each.labellers for each in self.adjustments)):
            if kind in labellers and label in labellers[kind].labels:
                weights.update(dict(labellers[kind].evidence(row, label)))
        return explain(weights.most_common(), *pair)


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
    if max(probabilities, key=probabilities.__getitem__) in allowed:
        return probabilities
    stated = max(allowed, key=lambda label: probabilities.get(label, 0.0))
    halved = {label: p / 2 for label, p in probabilities.items()}
    return halved | {stated: halved.get(stated, 0.0) + 0.5}


class Reading:
    """One model's view of one document."""

    def __init__(self, model: LinearEstimator, analysis: Analysis) -> None:
        self.model, self.analysis = model, analysis
        self.features = PairFeatures(analysis, model.lexicon, model.markers)
        self.projected = (
            model.head.project(mention_vectors(analysis, shared_encoder())) if model.head else None
        )
        self._signals: dict[NodePair, Signal | None] = {}

    def signal(self, pair: NodePair) -> Signal | None:
        if pair not in self._signals:
            self._signals[pair] = read_signal(*pair)
        return self._signals[pair]

    def candidates(self) -> dict[PairKind, list[NodePair]]:
        """The pairs that might be proposed. Two times need comparable values."""
        found: dict[PairKind, list[NodePair]] = {kind: [] for kind in self.model.choosers}
        for pair in candidate_pairs(self.analysis):
            kind = kind_of(*pair)
            if kind in found and (kind is not PairKind.TIME_TIME or self.signal(pair)):
                found[kind].append(pair)
        return found

    def is_forced(self, pair: NodePair) -> bool:
        """A pair that a signal joins is proposed whatever its worth, unless people have tired of that signal."""
        signal = self.signal(pair) if pair[0].is_event else None
        return signal is not None and not any(signal.name in each.unwanted for each in self.model.adjustments)

    def choice_rows(self, pairs: Sequence[NodePair]) -> list[list[str]]:
        rows = [self.features.for_choice(*pair) for pair in pairs]
        for pair, row in zip(pairs, rows, strict=True):
            if signal := self.signal(pair):
                row.append(f"read={signal.name}")
        return rows

    def worths(self, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]) -> Floats:
        """From 0 to 1, how much each pair is worth a link."""
        model, chooser = self.model, self.model.choosers[kind]
        spreads = chooser.probabilities(rows)
        if model.head and self.projected is not None and chooser.features:
            spreads = (
                spreads + model.head.probabilities(CHOICE, self.projected, pairs, rows, chooser.labels)
            ) / 2
        values = {LINKED: 1.0, IMPLIED: model.tuning.implied_worth}
        worths: Floats = spreads @ [values.get(label, 0.0) for label in chooser.labels]
        for adjustment in model.adjustments:
            worths = adjustment.worths(kind, rows, worths)
        return worths

    def spreads(self, kind: PairKind, pairs: Sequence[NodePair], rows: Sequence[Row]) -> Floats:
        """A column for each of the model's labels for this kind of pair."""
        model, labeller = self.model, self.model.labellers[kind]
        scores = model.tuning.linear_weight * labeller.scores(rows)
        if model.head and self.projected is not None and labeller.features:
            cues = [self.features.for_choice(*pair) for pair in pairs]
            chances = model.head.probabilities(model.source, self.projected, pairs, cues, labeller.labels)
            scores += model.tuning.head_weight * np.log(chances + 1e-12)
        if model.prior and kind is PairKind.EVENT_EVENT:
            clausal = [at for at, (a, b) in enumerate(pairs) if a.sentence is b.sentence]
            for at, guess in zip(clausal, model.prior.judge([pairs[at] for at in clausal]), strict=True):
                scores[at] += np.log(
                    [guess[0].get(label, 0.0) + _PRIOR_SMOOTHING for label in labeller.labels]
                )
        spreads = softmax(scores)
        for adjustment in model.adjustments:
            spreads = adjustment.spreads(kind, rows, spreads)
        return spreads
