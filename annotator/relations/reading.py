"""The scores that a `linear` model, its head and its adjustments give to the pairs of one document."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from annotator.learning.linear import Floats, Row, softmax
from annotator.nlp.encoder import shared_encoder
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, candidate_pairs, kind_of
from annotator.relations.examples import IMPLIED, LINKED
from annotator.relations.features import PairFeatures
from annotator.relations.head import CHOICE
from annotator.relations.signals import Signal, read_signal
from annotator.relations.vectors import mention_vectors

if TYPE_CHECKING:
    from annotator.relations.linear import LinearEstimator

# The marker model's relations are far from calibrated against TimeML, so they are flattened by this much.
_PRIOR_SMOOTHING = 0.15


class DocumentPairs:
    """One model's view of one document."""

    def __init__(self, model: "LinearEstimator", analysis: Analysis) -> None:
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
        return signal is not None and not any(
            signal.name in adjustment.unwanted for adjustment in self.model.adjustments
        )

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
