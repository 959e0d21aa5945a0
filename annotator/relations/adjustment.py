"""The link model of a round: any model as its start, and what the corrections add to that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np

from annotator.algebra.algebras import ALLEN
from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, Row, softmax
from annotator.learning.network import Weights
from annotator.learning.vector_heads import WITH_HEADS, VectorHead, load_heads, save_heads
from annotator.markers.lexicon import Lexicon
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, kind_of, orient
from annotator.relations.corrections import fitting_labels
from annotator.relations.estimates import Estimate, Estimator, likeliest, orders_any_pair, sameness, suited_to
from annotator.relations.examples import CHOICES
from annotator.relations.features import FEATURES_VERSION, PairFeatures
from annotator.relations.linear import FIRST_LABELS, load_parts, save_parts
from annotator.relations.pair_model import Candidates, DocumentPairs, PairBatch, PairEstimator, Parts, Policy
from annotator.timeml.labels import TIMEML, VAGUE, inverse, label_in
from annotator.timeml.links import Pair
from annotator.timeml.scheme import Scheme

CHOOSE, LABEL = "choose", "label"
# Nothing is taken as impossible, or corrections could never teach a relation that the model has not seen.
_FLOOR = 2e-3
# An adopted model has these labels. Saved rounds rely on their order.
_LABELS = tuple(sorted({*TIMEML, *(label_in(ALLEN, name) for name in ALLEN.classes)}))
# An adopted model says only whether it chooses a pair. Corrections can move either worth across the threshold.
_CHOSEN_WORTH, _OTHER_WORTH, _THRESHOLD = 0.7, 0.05, 0.25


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
    heads: Mapping[str, VectorHead] = field(default_factory=dict)
    """If the start gives vectors, a regression can have a head on them beside it. See `head_name`."""
    convention: str = ""
    """The start's `labelling_convention` when the round learned."""
    threshold: float | None = None
    """This takes the place of the start's under that convention. Only a round with a convention learns one."""

    @property
    def features_version(self) -> int:
        """The version that the round's manifest must give."""
        return WITH_HEADS if self.heads or self.convention else FEATURES_VERSION

    def save(self, folder: ModelFolder) -> dict[str, Any]:
        """Write the regressions, and return the settings that the round's manifest must hold."""
        parts = save_parts(self.choosers, self.labellers, folder)
        settings: dict[str, Any] = {**parts, "reread": self.reread, "unwanted": sorted(self.unwanted)}
        if self.heads or self.convention:
            settings |= {
                "heads": save_heads(self.heads, folder),
                "convention": self.convention,
                "threshold": self.threshold,
            }
        return settings

    @classmethod
    def load(cls, folder: ModelFolder) -> "Adjustment":
        settings = folder.manifest(max(FEATURES_VERSION, WITH_HEADS)).settings
        return cls(
            *load_parts(folder, settings),
            dict(settings["reread"]),
            frozenset(settings["unwanted"]),
            load_heads(settings.get("heads", ()), folder),
            settings.get("convention", ""),
            settings.get("threshold") and float(settings["threshold"]),
        )


def head_name(task: str, kind: PairKind) -> str:
    """Return the name of the head for `CHOOSE` or `LABEL` on one kind of pair."""
    return f"{task}-{kind}"


@dataclass(eq=False)
class RoundEstimator(PairEstimator):
    """A link model with one adjustment. Its start can be an earlier round's model.

    A start may label by another convention under another scheme. What the round learned about labels corrects the
    mistakes of one convention, so under any other it is not applied.
    """

    start: PairEstimator
    adjustment: Adjustment
    name: str

    @property
    def policy(self) -> Policy:
        earlier, own = self.start.policy, self.adjustment
        policy = replace(earlier, unwanted=earlier.unwanted | own.unwanted)
        if not self._adjusts_labels:
            return policy
        return replace(
            policy, threshold=own.threshold or earlier.threshold, reread={**earlier.reread, **own.reread}
        )

    @property
    def _adjusts_labels(self) -> bool:
        return self.adjustment.convention in ("", self.start.labelling_convention())

    @property
    def _labellers(self) -> Parts:
        return self.adjustment.labellers if self._adjusts_labels else {}

    @property
    def labels(self) -> Mapping[PairKind, tuple[str, ...]]:
        return {**self.start.labels, **{kind: part.labels for kind, part in self._labellers.items()}}

    def labelling_convention(self) -> str:
        return self.start.labelling_convention()

    @property
    def orders_any_pair(self) -> bool:
        return orders_any_pair(self.start)

    def sameness(self, analysis: Analysis, pairs: Sequence[Pair]) -> Sequence[float] | None:
        return sameness(self.start, analysis, pairs)

    def choice_vectors(self, batch: PairBatch) -> Weights | None:
        return self.start.choice_vectors(batch)

    def label_vectors(self, batch: PairBatch) -> Weights | None:
        return self.start.label_vectors(batch)

    def for_scheme(self, scheme: Scheme) -> "RoundEstimator":
        start = suited_to(self.start, scheme)
        return self if start is self.start else self._variants.setdefault(start, replace(self, start=start))

    @cached_property
    def _variants(self) -> dict[PairEstimator, "RoundEstimator"]:
        return {}

    def features(self, analysis: Analysis) -> PairFeatures:
        return self.start.features(analysis)

    def candidates(self, document: DocumentPairs) -> Candidates:
        return self.start.candidates(document)

    def worths(self, batch: PairBatch) -> Floats:
        worths = self.start.worths(batch)
        if chooser := self.adjustment.choosers.get(batch.kind):
            scores = choice_scores(worths)
            if head := self.adjustment.heads.get(head_name(CHOOSE, batch.kind)):
                scores = head.rescore(scores, self.choice_vectors(batch))
            return softmax(scores + chooser.scores(batch.rows))[:, 0]
        return worths

    def probabilities(self, batch: PairBatch) -> Floats:
        labeller = self._labellers.get(batch.kind)
        if labeller is None:
            return self.start.probabilities(batch)
        scores, fixed = starting_scores(self.start, batch, len(labeller.labels))
        if head := self.adjustment.heads.get(head_name(LABEL, batch.kind)):
            scores = head.rescore(scores, self.label_vectors(batch))
        adjusted = softmax(scores + labeller.scores(batch.rows))
        return np.asarray(fixed + (1 - fixed.sum(axis=1, keepdims=True)) * adjusted)

    def reason(
        self, document: DocumentPairs, pair: NodePair, row: Row, label: str, labellers: Sequence[Parts] = ()
    ) -> str:
        return self.start.reason(document, pair, row, label, (self._labellers, *labellers))


def starting_scores(start: PairEstimator, batch: PairBatch, labels: int) -> tuple[Floats, Floats]:
    """Return the scores that a round adjusts, and the probabilities that it leaves alone, each this many labels wide.

    A start that orders any pair keeps its probability of VAGUE. Its round learns labels only from the pairs that
    people could order, and would otherwise conclude that all can be.
    """
    probabilities, fixed = start.probabilities(batch), np.zeros((len(batch.pairs), labels))
    if orders_any_pair(start) and VAGUE in start.labels[batch.kind]:
        column = start.labels[batch.kind].index(VAGUE)
        fixed[:, column] = probabilities[:, column]
        definite = probabilities - fixed[:, : probabilities.shape[1]]
        probabilities = definite / (definite.sum(axis=1, keepdims=True) + 1e-12)
    return label_scores(probabilities, labels), fixed


def choice_scores(worths: Floats) -> Floats:
    """Return log-probabilities, with a column for each of `CHOICES`."""
    return label_scores(np.column_stack([worths, 1 - worths]), len(CHOICES))


def label_scores(probabilities: Floats, labels: int) -> Floats:
    """Return log-probabilities, widened to this many labels."""
    return np.log(np.pad(probabilities, ((0, 0), (0, labels - probabilities.shape[1]))) + _FLOOR)


@runtime_checkable
class _HasOwnStart(Protocol):
    """A model may offer this method, to say how a round should see it."""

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

    def worths(self, batch: PairBatch) -> Floats:
        said = batch.document.once(self._ask)
        return np.where(
            [pair in said and said[pair].chosen for pair in batch.pairs], _CHOSEN_WORTH, _OTHER_WORTH
        )

    def probabilities(self, batch: PairBatch) -> Floats:
        said = batch.document.once(self._ask)
        if unasked := [pair for pair in batch.pairs if pair not in said]:
            said |= self._ask(batch.document, unasked)
        table = np.zeros((len(batch.pairs), len(_LABELS)))
        for row, pair in zip(table, batch.pairs, strict=True):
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

    def _ask(self, document: DocumentPairs, pairs: Sequence[NodePair] = ()) -> dict[NodePair, Estimate]:
        """Return the model's estimates for these pairs, or else for its own choice. Each is turned to be oriented."""
        analysis, said = document.analysis, {}
        for estimate in self.model.estimate(analysis, [(a.id, b.id) for a, b in pairs], choose=not pairs):
            source, target = pair = orient(analysis.nodes[estimate.source], analysis.nodes[estimate.target])
            if source.id != estimate.source:
                turned = {inverse(label): chance for label, chance in estimate.probabilities.items()}
                estimate = replace(estimate, source=source.id, target=target.id, probabilities=turned)
            said[pair] = estimate
        return said
