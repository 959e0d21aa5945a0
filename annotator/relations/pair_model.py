"""Prediction for the link models that score candidate pairs, which are the ones that a round can adjust.

`PairEstimator` chooses pairs, applies signals and gives reasons. A variant supplies only the scores: see `linear`,
`encoder`, `adjustment` for a round and the models that it adopts, and `marker_estimator`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from annotator.learning.linear import Floats, LinearModel, Row
from annotator.learning.network import Weights
from annotator.progress import counted
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, candidate_pairs, kind_of, orient
from annotator.relations.estimates import Estimate, likeliest
from annotator.relations.features import PairFeatures
from annotator.relations.reasons import explain
from annotator.relations.signals import Signal, cited_signal, read_signal
from annotator.timeml.links import Pair

T = TypeVar("T")
Parts = Mapping[PairKind, LinearModel]
"""One regression for each kind of pair."""
Candidates = dict[PairKind, list[NodePair]]


@dataclass(frozen=True, slots=True)
class Policy:
    """A policy says how a model's scores become proposals, and how far a round may move those scores."""

    threshold: float
    """A pair is proposed if its worth reaches this."""
    weighs_confidence: bool = True
    """Whether the worth is first multiplied by the probability of the pair's likeliest label."""
    obeys_signals: bool = True
    """Whether a signal in the text forces a proposal, and limits its relation."""
    reread: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unwanted: frozenset[str] = frozenset()
    """These two hold what rounds have learned about signals. See `Adjustment`."""
    inverse_penalty: float = 0.05
    caution: float = 8.0
    """A round passes these two to `fit_adjustment`."""

    def forces(self, pair: NodePair, signal: Signal | None) -> bool:
        """Whether the signal makes the pair a proposal, whatever its worth."""
        return bool(signal and self.obeys_signals and pair[0].is_event and signal.name not in self.unwanted)

    def allowed_by(self, signal: Signal) -> Sequence[str]:
        """Return the labels to which the signal limits its pair, or none if it sets no limit."""
        return self.reread.get(signal.name, signal.labels if self.obeys_signals else ())


class DocumentPairs:
    """The features and signals of one document's pairs, and whatever else a model keeps about the document."""

    def __init__(self, features: PairFeatures) -> None:
        self.features, self.analysis = features, features.analysis
        self._signals: dict[NodePair, Signal | None] = {}
        self._kept: dict[Callable[[DocumentPairs], Any], Any] = {}

    def once(self, compute: Callable[["DocumentPairs"], T]) -> T:
        """Return `compute(self)`, which is computed only the first time."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        return cast(T, self._kept[compute])

    def signal(self, pair: NodePair) -> Signal | None:
        if pair not in self._signals:
            self._signals[pair] = read_signal(*pair)
        return self._signals[pair]

    def candidates(self, kinds: Iterable[PairKind]) -> Candidates:
        """Return the usual candidates of these kinds. Two times are one only if their values can be compared."""
        found: Candidates = {kind: [] for kind in kinds}
        for pair in candidate_pairs(self.analysis):
            kind = kind_of(*pair)
            if kind in found and (kind is not PairKind.TIME_TIME or self.signal(pair)):
                found[kind].append(pair)
        return found

    def for_choice(self, kind: PairKind, pairs: Sequence[NodePair]) -> "PairBatch":
        """Return the pairs with the features that bear on whether each is worth a link."""
        rows = map(self.choice_row, counted(pairs, len(pairs), f"weighing {kind} pairs"))
        return PairBatch(self, kind, pairs, list(rows))

    def choice_row(self, pair: NodePair) -> list[str]:
        row = self.features.for_choice(*pair)
        if signal := self.signal(pair):
            row.append(f"read={signal.name}")
        return row

    def for_labels(self, kind: PairKind, pairs: Sequence[NodePair]) -> "PairBatch":
        """Return the pairs with the features that bear on their relations."""
        return PairBatch(self, kind, pairs, self.features.for_labels(pairs))


class PairBatch(NamedTuple):
    """Oriented pairs of one kind from one document, with a row of features for each."""

    document: DocumentPairs
    kind: PairKind
    pairs: Sequence[NodePair]
    rows: Sequence[Row]


class PairEstimator(ABC):
    """A link model that gives each candidate pair a worth, and a probability for each label."""

    name: str

    @property
    @abstractmethod
    def policy(self) -> Policy: ...

    @property
    @abstractmethod
    def labels(self) -> Mapping[PairKind, tuple[str, ...]]:
        """The labels for each kind of pair on which the model has an opinion."""

    @abstractmethod
    def features(self, analysis: Analysis) -> PairFeatures: ...

    @abstractmethod
    def candidates(self, document: DocumentPairs) -> Candidates:
        """Return the pairs that might be proposed."""

    @abstractmethod
    def worths(self, batch: PairBatch) -> Floats:
        """Return how much each pair is worth a link, from 0 to 1."""

    @abstractmethod
    def probabilities(self, batch: PairBatch) -> Floats:
        """Return a row for each pair, with a column for each of the kind's `labels`."""

    def choice_vectors(self, batch: PairBatch) -> Weights | None:
        """Return a row for each pair, on which a round fits a head for its worth, if the model has such vectors."""
        return None

    def label_vectors(self, batch: PairBatch) -> Weights | None:
        """Return a row for each pair, on which a round fits a head for its relation, if the model has such vectors."""
        return None

    def labelling_convention(self) -> str:
        """Return the name of its present way of labelling, if that depends on the scheme."""
        return ""

    def reason(
        self, document: DocumentPairs, pair: NodePair, row: Row, label: str, labellers: Sequence[Parts] = ()
    ) -> str:
        """Say which feature speaks most for the label in `labellers`. A variant puts its own before them."""
        kind = kind_of(*pair)
        weights: Counter[str] = Counter()
        for parts in labellers:
            if kind in parts and label in parts[kind].labels:
                weights.update(dict(parts[kind].evidence(row, label)))
        return explain(weights.most_common(), pair[0], label, pair[1])

    def as_start(self) -> "PairEstimator":
        """Return the model with an opinion, however blank, on every kind of pair, so that a round can adjust it."""
        return self

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        document = DocumentPairs(self.features(analysis)) if choose else _kept_pairs(self, analysis)
        nodes, policy = analysis.nodes, self.policy
        wanted = dict.fromkeys(orient(nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes)
        candidates = self.candidates(document) if choose else {}
        estimates = []
        for pair, row, probabilities, chosen in self._judge(document, wanted, candidates):
            label, signal = likeliest(probabilities), document.signal(pair)
            if signal and label in signal.labels:
                reason = signal.reason
            elif signal and label in policy.allowed_by(signal):
                reason = f"{signal.reason}, which earlier corrections have read this way"
            else:
                reason = self.reason(document, pair, row, label)
            cited = cited_signal(analysis.document, pair, reason)
            estimates.append(Estimate(pair[0].id, pair[1].id, probabilities, reason, chosen, cited))
        return estimates

    def estimate_only(self, analysis: Analysis, pairs: Collection[NodePair]) -> list[Estimate]:
        """Return what `estimate` says of these oriented pairs, without the cost of other pairs or of reasons."""
        document = DocumentPairs(self.features(analysis))
        candidates = {
            kind: [pair for pair in own if pair in pairs] for kind, own in self.candidates(document).items()
        }
        return [
            Estimate(pair[0].id, pair[1].id, probabilities, "", chosen)
            for pair, _, probabilities, chosen in self._judge(document, pairs, candidates)
        ]

    def _judge(
        self, document: DocumentPairs, wanted: Collection[NodePair], candidates: Candidates
    ) -> Iterator[tuple[NodePair, Row, dict[str, float], bool]]:
        """Yield each wanted or chosen pair, its features, its labels' probabilities, and whether it is chosen."""
        policy, threshold = self.policy, self.policy.threshold
        for kind, labels in self.labels.items():
            worths = {pair: 0.0 for pair in wanted if kind_of(*pair) is kind}
            if pairs := candidates.get(kind):
                found = self.worths(document.for_choice(kind, pairs))
                found[[policy.forces(pair, document.signal(pair)) for pair in pairs]] = np.inf
                worths |= {pair: w for pair, w in zip(pairs, found.tolist(), strict=True) if w >= threshold}
            batch = document.for_labels(kind, list(worths))
            spreads = self.probabilities(batch).tolist()
            judged = zip(worths.items(), batch.rows, spreads, strict=True)
            for (pair, worth), row, spread in counted(judged, len(worths), f"labelling {kind} pairs"):
                probabilities = {label: p for label, p in zip(labels, spread, strict=True) if p}
                if (signal := document.signal(pair)) and (allowed := policy.allowed_by(signal)):
                    probabilities = _obeying(allowed, probabilities)
                chosen = worth * (max(probabilities.values()) if policy.weighs_confidence else 1) >= threshold
                if chosen or pair in wanted:
                    yield pair, row, probabilities, chosen


# The app asks about one document again and again, a few pairs at a time.
@lru_cache(maxsize=8)
def _kept_pairs(model: PairEstimator, analysis: Analysis) -> DocumentPairs:
    return DocumentPairs(model.features(analysis))


def _obeying(allowed: Sequence[str], probabilities: dict[str, float]) -> dict[str, float]:
    """If the model's choice is not one that the text allows, the text wins, but only by half."""
    if likeliest(probabilities) in allowed:
        return probabilities
    stated = max(allowed, key=lambda label: probabilities.get(label, 0.0))
    halved = {label: p / 2 for label, p in probabilities.items()}
    return halved | {stated: halved.get(stated, 0.0) + 0.5}
