"""Evaluating a link model against people's answers on documents that it has not learned from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Protocol, runtime_checkable

from annotator.proposals.decoding import rank
from annotator.proposals.listing import list_pairs
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair
from annotator.relations.corrections import Corrections, fitting_labels
from annotator.relations.estimates import Estimate, Estimator, suited_to
from annotator.scoring.evaluation import Evaluation
from annotator.scoring.naming import reported_name
from annotator.timeml.labels import CANNOT_TELL, VAGUE, inverse
from annotator.timeml.links import Pair
from annotator.timeml.scheme import LINKS_ONLY, Scheme

NO_OPINION = "(none)"


@runtime_checkable
class _Selective(Protocol):
    """A model may offer this shortcut, which says the same of these pairs as `estimate` and skips the others."""

    def estimate_only(self, analysis: Analysis, pairs: Collection[NodePair]) -> list[Estimate]: ...


def evaluate(model: Estimator, corrected: Iterable[Corrections]) -> Evaluation:
    """Count the answers that the model would have given itself, in the labels of the corrections' scheme.

    Links accepted in bulk are left out: nobody looked at them, and they flatter the model that proposed them.
    """
    pairs: list[bool] = []
    relations: list[bool] = []
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for corrections in corrected:
        scheme, answers = corrections.scheme, _judged_answers(corrections)
        said = _opinions(suited_to(model, scheme), corrections, answers)
        for pair, label in answers.items():
            chosen, guess = said.get(pair, (False, NO_OPINION))
            if not scheme.pairs.lists:
                pairs.append(chosen == bool(label))
            if label:
                relations.append(guess != NO_OPINION and bool(fitting_labels(label, [guess], scheme)))
                given, guessed = (_name(own, scheme) for own in (label, guess))
                confusion[given][given if relations[-1] else guessed] += 1
    table = {label: dict(counts) for label, counts in confusion.items()}
    return Evaluation(len(pairs), sum(pairs), len(relations), sum(relations), table)


def _judged_answers(corrections: Corrections) -> dict[Pair, str | None]:
    """Where the scheme lists the pairs, only those count, each in the direction in which it is listed."""
    analysis, policy = corrections.analysis, corrections.scheme.pairs
    answers = {
        (source.id, target.id): answer.label
        for (source, target), answer in corrections.answers.items()
        if not answer.in_bulk
    }
    if not policy.lists:
        return answers
    answers |= {(target, source): label and inverse(label) for (source, target), label in answers.items()}
    listed = list_pairs(analysis.document, policy, analysis).pairs
    return {pair: answers[pair] for pair in listed if pair in answers}


def _opinions(
    model: Estimator, corrections: Corrections, pairs: Iterable[Pair]
) -> dict[Pair, tuple[bool, str]]:
    """Say for each direction of each pair whether the model would propose it, and with which label."""
    analysis, scheme = corrections.analysis, corrections.scheme
    if scheme.pairs.lists:
        estimates = model.estimate(analysis, pairs, choose=False)
    elif isinstance(model, _Selective):
        estimates = model.estimate_only(analysis, corrections.answers)
    else:
        estimates = model.estimate(analysis, pairs)
    said = {}
    for ranked in rank(estimates, scheme if scheme.has_own_labels or scheme.pairs.lists else LINKS_ONLY):
        estimate, likeliest = ranked.estimate, ranked.options[0].label
        likeliest = VAGUE if likeliest == CANNOT_TELL else likeliest
        said[estimate.source, estimate.target] = estimate.chosen, likeliest
        said[estimate.target, estimate.source] = estimate.chosen, inverse(likeliest)
    return said


def _name(label: str, scheme: Scheme) -> str:
    return reported_name(scheme.vague if label == VAGUE else label, scheme)
