"""Evaluating a link model against people's answers on documents that it has not learned from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Protocol, runtime_checkable

from annotator.proposals.decoding import rank
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair
from annotator.relations.corrections import Corrections, fitting_labels
from annotator.relations.estimates import Estimate, Estimator
from annotator.scoring.evaluation import Evaluation
from annotator.timeml.labels import inverse

NO_OPINION = "(none)"


@runtime_checkable
class _Selective(Protocol):
    """A model may offer this shortcut, which says the same of these pairs as `estimate` and skips the others."""

    def estimate_only(self, analysis: Analysis, pairs: Collection[NodePair]) -> list[Estimate]: ...


def evaluate(model: Estimator, corrected: Iterable[Corrections]) -> Evaluation:
    """Count the answers that the model would have given itself.

    Links accepted in bulk are left out: nobody looked at them, and they flatter the model that proposed them.
    """
    pairs: list[bool] = []
    relations: list[bool] = []
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for corrections in corrected:
        answers = {
            (a.id, b.id): answer.label for (a, b), answer in corrections.answers.items() if not answer.in_bulk
        }
        estimates = (
            model.estimate_only(corrections.analysis, corrections.answers)
            if isinstance(model, _Selective)
            else model.estimate(corrections.analysis, answers)
        )
        said = {}
        for ranked in rank(estimates):
            estimate, likeliest = ranked.estimate, ranked.options[0].label
            said[estimate.source, estimate.target] = estimate.chosen, likeliest
            said[estimate.target, estimate.source] = estimate.chosen, inverse(likeliest)
        for pair, label in answers.items():
            chosen, guess = said.get(pair, (False, NO_OPINION))
            pairs.append(chosen == bool(label))
            if label:
                relations.append(guess != NO_OPINION and bool(fitting_labels(label, [guess])))
                confusion[label][label if relations[-1] else guess] += 1
    table = {label: dict(counts) for label, counts in confusion.items()}
    return Evaluation(len(pairs), sum(pairs), len(relations), sum(relations), table)
