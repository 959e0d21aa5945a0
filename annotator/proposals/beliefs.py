"""Asking a model about any pair of one document, as the need arises."""

import threading
from collections.abc import Iterable, Mapping

from annotator.algebra.relations import Constraint, Relation, converse
from annotator.proposals.decoding import Ranked, rank
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import orient
from annotator.relations.estimates import Estimate, Estimator
from annotator.relations.linear import LinearEstimator
from annotator.relations.reading import Reading
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Pair, pair_of


class Beliefs:
    """Each pair is estimated once. Without a model there are no beliefs, and whatever uses them does without."""

    def __init__(
        self,
        estimator: Estimator | None = None,
        analysis: Analysis | None = None,
        meanings: Mapping[str, Relation] = MEANINGS,
    ) -> None:
        self._estimator, self._analysis, self._meanings = estimator, analysis, meanings
        self._known: dict[Pair, Ranked | None] = {}
        self._reading: Reading | None = None
        self._lock = threading.Lock()

    def about(self, pairs: Iterable[Pair]) -> dict[Pair, Ranked]:
        """By `pair_of`, for those of the pairs on which the model has an opinion."""
        wanted = [pair_of(*pair) for pair in pairs]
        with self._lock:
            if new := dict.fromkeys(pair for pair in wanted if pair not in self._known):
                ranked = rank(self._estimates(list(new)), self._meanings)
                self._known |= new | {
                    pair_of(each.estimate.source, each.estimate.target): each for each in ranked
                }
            return {pair: found for pair in wanted if (found := self._known[pair])}

    def chance(self, claim: Constraint) -> float | None:
        """The probability that the claim holds."""
        for ranked in self.about([(claim.source, claim.target)]).values():
            return ranked.chance(
                claim.relation if ranked.estimate.source == claim.source else converse(claim.relation)
            )
        return None

    def _estimates(self, pairs: list[Pair]) -> list[Estimate]:
        if self._estimator is None or self._analysis is None or not (nodes := self._analysis.nodes):
            return []
        if not isinstance(self._estimator, LinearEstimator):
            return self._estimator.estimate(self._analysis, pairs, choose=False)
        self._reading = self._reading or Reading(self._estimator, self._analysis)
        return self._estimator.estimate_from(
            self._reading, {orient(nodes[a], nodes[b]): None for a, b in pairs}
        )
