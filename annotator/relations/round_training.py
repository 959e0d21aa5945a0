"""Learning from corrections on top of a model, without the corpora that it was trained on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from annotator.learning.adjusting import Evidence, row_of
from annotator.learning.refitting import fit_correction
from annotator.learning.vector_heads import VectorHead
from annotator.relations.adjustment import (
    CHOOSE,
    LABEL,
    Adjustment,
    RoundEstimator,
    as_start,
    choice_scores,
    head_name,
    starting_scores,
)
from annotator.relations.candidates import NodePair, PairKind, kind_of
from annotator.relations.corrections import Corrections, fitting_labels
from annotator.relations.estimates import Estimator, suited_to
from annotator.relations.examples import CHOICES, LINKED, UNLINKED
from annotator.relations.pair_model import DocumentPairs, PairEstimator, Parts, Policy
from annotator.relations.threshold_training import learn_threshold
from annotator.timeml.labels import MEANINGS, VAGUE
from annotator.timeml.pairs import Chooser
from annotator.timeml.scheme import LINKS_ONLY, Scheme

# A document with more answers than this counts for less than their number, as they share its subject and annotator.
_USUAL_ANSWERS = 40
# A pair that somebody turned down says more than one that nobody thought of.
_REJECTION_WEIGHT = 1.5
# A pair is proposed about when its worth is this many times the threshold, given the usual confidence in its label.
_PROPOSED_FROM = 1.5
# Unanswered pairs that span sentences, or are worth less than this, are many and alike: one in a few stands for all.
_NEGLIGIBLE, _ONE_IN = 0.04, 3
_LEAST_AGAINST_SIGNAL = 5
# The share of a signal's links at which a relation is one of its readings.
_USUAL = 0.3
_WANTED, _UNWANTED = ([label == choice for label in CHOICES] for choice in (LINKED, UNLINKED))


def train_round(
    model: Estimator, corrected: Sequence[Corrections], report: Callable[[int], None] = lambda _: None
) -> RoundEstimator:
    """Return any link model, adjusted to make these answers likelier. `report` is told how many documents are read.

    The corrections must all have been read under one scheme. If it lists its pairs, only the labels are learned.
    """
    scheme = corrected[0].scheme if corrected else LINKS_ONLY
    start = as_start(suited_to(model, scheme))
    choosing = {kind: Evidence(CHOICES) for kind in PairKind}
    labelling = {kind: Evidence(_labels(start, kind, corrected, scheme)) for kind in PairKind}
    signals = _SignalTally(scheme, {label for evidence in labelling.values() for label in evidence.labels})
    for number, corrections in enumerate(corrected):
        document = DocumentPairs(start.features(corrections.analysis))
        answers = _DocumentEvidence(start, document, corrections, number)
        candidates = {} if scheme.pairs.lists else start.candidates(document)
        for kind, pairs in candidates.items():
            answers.add_choices(choosing[kind], kind, pairs)
        for kind in PairKind if scheme.pairs.lists else candidates:
            answers.add_labels(labelling[kind], kind)
        signals.add(document, corrections)
        report(number + 1)
    choosers, choice_heads = _fit(CHOOSE, choosing, start.policy)
    labellers, label_heads = _fit(LABEL, labelling, start.policy)
    adjustment = Adjustment(
        choosers,
        labellers,
        signals.reread(),
        signals.unwanted(),
        choice_heads | label_heads,
        start.labelling_convention(),
    )
    adjusted = RoundEstimator(start, adjustment, start.name)
    # A round on any other start must stay readable by versions that know of no learned threshold.
    if adjustment.convention and scheme.pairs.chooser is Chooser.MODEL:
        return replace(
            adjusted, adjustment=replace(adjustment, threshold=learn_threshold(adjusted, corrected))
        )
    return adjusted


def _fit(
    task: str, evidence: Mapping[PairKind, Evidence], policy: Policy
) -> tuple[Parts, dict[str, VectorHead]]:
    """Return a regression for each kind of pair that has evidence, and by their names the heads that go with them."""
    fitted = {
        kind: fit_correction(own, inverse_penalty=policy.inverse_penalty, caution=policy.caution)
        for kind, own in evidence.items()
        if own.rows
    }
    heads = {head_name(task, kind): head for kind, (_, head) in fitted.items() if head}
    return {kind: regression for kind, (regression, _) in fitted.items()}, heads


def _labels(
    start: PairEstimator, kind: PairKind, corrected: Iterable[Corrections], scheme: Scheme
) -> list[str]:
    """Return the model's labels, and then each answer that it cannot yet give."""
    known = start.labels[kind]
    given = {
        answer.label
        for corrections in corrected
        for pair, answer in corrections.answers.items()
        if kind_of(*pair) is kind
    }
    # A rare label that the scheme cannot say is proposed as VAGUE, but it cannot stand for every vague answer.
    new = (label for label in given if label and (label == VAGUE or not fitting_labels(label, known, scheme)))
    return [*known, *sorted(set(new) - set(known))]


class _DocumentEvidence:
    """This turns one document's answers into evidence."""

    def __init__(
        self, start: PairEstimator, document: DocumentPairs, corrections: Corrections, number: int
    ) -> None:
        self.start, self.document, self.corrections, self.number = start, document, corrections, number
        self.share = (_USUAL_ANSWERS / max(_USUAL_ANSWERS, len(corrections.answers))) ** 0.5

    def add_labels(self, evidence: Evidence, kind: PairKind) -> None:
        linked = {
            pair: (answer.label, answer.weight)
            for pair, answer in self.corrections.answers.items()
            if answer.label and kind_of(*pair) is kind
        }
        batch = self.document.for_labels(kind, list(linked))
        scores, _ = starting_scores(self.start, batch, len(evidence.labels))
        vectors = self.start.label_vectors(batch)
        for at, (row, own, (label, weight)) in enumerate(
            zip(batch.rows, scores.tolist(), linked.values(), strict=True)
        ):
            fitting = fitting_labels(label, evidence.labels, self.corrections.scheme)
            right = [known in fitting for known in evidence.labels]
            evidence.add(row, own, right, weight * self.share, self.number, row_of(vectors, at))

    def add_choices(self, evidence: Evidence, kind: PairKind, pairs: Sequence[NodePair]) -> None:
        """Links count for their pairs and rejections against. A pair with no answer is to be left as it was.

        So one that the starting model passes over stays passed over, and one that it proposes teaches nothing. If
        the document records no rejection, its links say nothing of those proposals either: all would seem wanted.
        """
        answers, document, policy = self.corrections.answers, self.document, self.start.policy
        counts: dict[NodePair, int] = {}
        for at, pair in enumerate(pair for pair in pairs if pair not in self.corrections.disputed):
            if pair in answers or pair[1].is_date or pair[0].sentence is pair[1].sentence:
                counts[pair] = 1
            elif at % _ONE_IN == 0:
                counts[pair] = _ONE_IN
        batch = document.for_choice(kind, list(counts))
        worths, vectors = self.start.worths(batch), self.start.choice_vectors(batch)
        line = policy.threshold * _PROPOSED_FROM
        has_rejections = any(answer.label is None for answer in answers.values())
        for at, (pair, row, worth, scores) in enumerate(
            zip(batch.pairs, batch.rows, worths.tolist(), choice_scores(worths).tolist(), strict=True)
        ):
            answer = answers.get(pair)
            is_proposed = worth >= line or policy.forces(pair, document.signal(pair))
            if is_proposed and not has_rejections:
                lessons = [(_WANTED, worth), (_UNWANTED, 1 - worth)]
            elif answer:
                lessons = [(_WANTED, answer.weight) if answer.label else (_UNWANTED, _REJECTION_WEIGHT)]
            elif is_proposed or (worth < _NEGLIGIBLE and at % _ONE_IN):
                continue
            else:
                lessons = [(_UNWANTED, _ONE_IN if worth < _NEGLIGIBLE else 1)]
            for right, weight in lessons:
                evidence.add(
                    row, scores, right, weight * counts[pair] * self.share, self.number, row_of(vectors, at)
                )


class _SignalTally:
    """How people answer the pairs that each signal joins."""

    def __init__(self, scheme: Scheme, model_labels: Iterable[str]) -> None:
        self.scheme, self.model_labels = scheme, sorted(model_labels)
        self.answered: Counter[str] = Counter()
        self.rejected: Counter[str] = Counter()
        self.relabelled: Counter[str] = Counter()
        self.labels: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, document: DocumentPairs, corrections: Corrections) -> None:
        for pair, answer in corrections.answers.items():
            if not answer.in_bulk and (signal := document.signal(pair)):
                self.answered[signal.name] += 1
                if answer.label is None:
                    self.rejected[signal.name] += 1
                elif readings := self._readings(answer.label):
                    self.labels[signal.name][answer.label] += 1
                    self.relabelled[signal.name] += set(readings).isdisjoint(signal.labels)

    def _readings(self, answer: str) -> list[str]:
        """Return the labels as which an answer reads a signal. One in a coarser algebra is no reading."""
        if self.scheme.has_own_labels or answer == VAGUE:
            return fitting_labels(answer, self.model_labels, self.scheme)
        return fitting_labels(answer, self.model_labels) if MEANINGS[answer].bit_count() == 1 else []

    def reread(self) -> dict[str, list[str]]:
        return {
            name: sorted(
                reading
                for answer, times in self.labels[name].items()
                if times >= _USUAL * self.labels[name].total()
                for reading in self._readings(answer)
            )
            for name in self._mostly(
                self.relabelled, {name: labels.total() for name, labels in self.labels.items()}
            )
        }

    def unwanted(self) -> frozenset[str]:
        return frozenset(self._mostly(self.rejected, self.answered))

    @staticmethod
    def _mostly(counts: Counter[str], totals: Mapping[str, int]) -> list[str]:
        return sorted(
            name for name, n in counts.items() if n >= _LEAST_AGAINST_SIGNAL and 2 * n > totals[name]
        )
