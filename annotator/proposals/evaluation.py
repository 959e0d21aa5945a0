"""Marking a model against people's answers on documents that it has not learned from."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from annotator.proposals.decoding import rank
from annotator.relations.corrections import Corrections, fitting_labels
from annotator.relations.estimates import Estimator
from annotator.relations.linear import LinearEstimator
from annotator.scoring.evaluation import Evaluation
from annotator.timeml.labels import inverse

NO_OPINION = "(none)"


def evaluate(model: Estimator, corrected: Iterable[Corrections]) -> Evaluation:
    """Links accepted in bulk are left out: nobody looked at them, and they flatter the model that proposed them."""
    pairs: list[bool] = []
    relations: list[bool] = []
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for corrections in corrected:
        answers = {
            (a.id, b.id): answer.label for (a, b), answer in corrections.answers.items() if not answer.in_bulk
        }
        estimates = (
            model.estimate_only(corrections.analysis, corrections.answers)
            if isinstance(model, LinearEstimator)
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
