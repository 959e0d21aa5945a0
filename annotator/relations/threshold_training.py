"""Learning from people's rejections and additions how sure a model should be before it proposes a link."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotator.relations.corrections import Corrections, fitting_labels
from annotator.relations.pair_model import DocumentPairs, PairEstimator
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin

# Fewer documents than the first number say too little, and one figure does not need more than the second.
_LEAST_DOCUMENTS, _MOST_DOCUMENTS = 10, 20
# This share of the proposals always stays, since a round that halves them does not take over.
_LEAST_KEPT = 0.6


def learn_threshold(model: PairEstimator, corrected: Sequence[Corrections]) -> float | None:
    """Return the threshold that would have saved the most corrections, or None if the model's own should stay.

    It is never below the model's own, since nobody was asked about the pairs there. Only a document that records a
    rejection shows what was unwanted.
    """
    telling = [
        corrections
        for corrections in corrected
        if any(answer.label is None for answer in corrections.answers.values())
    ]
    if len(telling) < _LEAST_DOCUMENTS:
        return None
    places = np.linspace(0, len(telling), min(len(telling), _MOST_DOCUMENTS), endpoint=False, dtype=int)
    proposals = sorted(proposal for at in places for proposal in _proposals(model, telling[at]))
    weakest = proposals[: int((1 - _LEAST_KEPT) * len(proposals))]
    lost = np.cumsum([0, *(saving for strength, saving in weakest if strength < np.inf)])
    dropped = int(lost.argmin())
    return min(proposals[dropped][0], 1.0) if dropped else None


def _proposals(model: PairEstimator, corrections: Corrections) -> Iterator[tuple[float, int]]:
    """Yield for each proposal the highest threshold at which it is made, and how many corrections it saves.

    A right one saves adding its link. One with the wrong label costs as much as adding it, and one whose pair follows
    from the answers is not asked. Any other must be rejected.
    """
    document, policy = DocumentPairs(model.features(corrections.analysis)), model.policy
    links = {
        str(at): Link(source.id, answer.label, target.id, Origin.PERSON)
        for at, ((source, target), answer) in enumerate(corrections.answers.items())
        if answer.label
    }
    closure = TemporalGraph(corrections.analysis.document, corrections.scheme, links).closure
    for kind, pairs in model.candidates(document).items():
        worths = model.worths(document.for_choice(kind, pairs))
        worths[[policy.forces(pair, document.signal(pair)) for pair in pairs]] = np.inf
        worthy = {
            pair: worth
            for pair, worth in zip(pairs, worths.tolist(), strict=True)
            if worth >= policy.threshold and pair not in corrections.disputed
        }
        spreads = model.probabilities(document.for_labels(kind, list(worthy)))
        for (pair, worth), spread in zip(worthy.items(), spreads, strict=True):
            strength = worth * float(spread.max()) if policy.weighs_confidence else worth
            if strength < policy.threshold:
                continue
            answer, guess = corrections.answers.get(pair), model.labels[kind][spread.argmax()]
            if answer and answer.label:
                yield strength, len(fitting_labels(answer.label, [guess], corrections.scheme))
            elif not answer and corrections.scheme.implied(closure.relation(pair[0].id, pair[1].id)):
                yield strength, 0
            else:
                yield strength, -1
