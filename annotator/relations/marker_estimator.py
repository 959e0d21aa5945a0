"""The `markers` model: event pairs within a sentence, labelled through the marker that would join them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from annotator.learning.linear import Floats
from annotator.markers.mapping import RELATIONS, relation_probabilities
from annotator.markers.model import MarkerModel
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind
from annotator.relations.clauses import clause_pair, main_first, reads_like
from annotator.relations.estimates import Estimate, likeliest
from annotator.relations.linear import LinearEstimator
from annotator.relations.pair_model import PairBatch, PairEstimator, Policy
from annotator.relations.signals import cited_signal, quote_signal
from annotator.timeml.links import Pair

# A marker in the text outweighs the model's guess, but the parse or the temporal reading may be wrong.
_TRUST_IN_OVERT_MARKER = 0.8
# The marker model's relations are far from calibrated against TimeML, so a round flattens them by this much.
_PRIOR_SMOOTHING = 0.15
# In simulated projects, proposals below this threshold cost more rejections than they saved links.
# A start that knows nothing of TimeML should also give way to corrections sooner than a trained one.
_START_POLICY = Policy(0.25, inverse_penalty=0.08, caution=0.0)


@dataclass(eq=False)
class MarkerEstimator:
    """A link model that has seen no annotated link. It guesses a marker, and maps that to relations."""

    model: MarkerModel
    name: str = "markers"

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        nodes = analysis.nodes
        chosen = dict.fromkeys(_syntactic_pairs(analysis) if choose else ())
        events = ((nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes)
        pairs = list(chosen | dict.fromkeys(main_first(a, b) for a, b in events if a.is_event and b.is_event))
        return [
            Estimate(
                pair[0].id,
                pair[1].id,
                relations,
                reason,
                pair in chosen,
                cited_signal(analysis.document, pair, reason),
            )
            for pair, (relations, reason) in zip(pairs, self.judge(pairs), strict=True)
        ]

    def as_start(self) -> PairEstimator:
        return _MarkerStart({}, {}, self.model.lexicon, name=self.name, prior=self).as_start()

    def judge(self, pairs: Sequence[NodePair]) -> Iterator[tuple[dict[str, float], str]]:
        """Yield, for each main and subordinate event, the probability of each relation, and the reason."""
        described = [clause_pair(*pair) for pair in pairs]
        spreads = self.model.probabilities([clauses for clauses, _ in described])
        for (main, subordinate), (_, overt), spread in zip(pairs, described, spreads.tolist(), strict=True):
            markers = dict(zip(self.model.labels, spread, strict=True))
            if overt:
                markers = {marker: p * (1 - _TRUST_IN_OVERT_MARKER) for marker, p in markers.items()}
                markers[overt] += _TRUST_IN_OVERT_MARKER
            relations = relation_probabilities(markers)
            label = likeliest(relations)
            behind = max(
                (marker for marker in markers if label in RELATIONS[marker]), key=markers.__getitem__
            )
            if behind == overt:
                yield relations, quote_signal(behind, subordinate)
            else:
                yield relations, reads_like(main, behind, subordinate)


@dataclass(eq=False, kw_only=True)
class _MarkerStart(LinearEstimator):
    """Blank regressions for a round to adjust. The marker model speaks for the event pairs within a sentence."""

    prior: MarkerEstimator

    @property
    def policy(self) -> Policy:
        return _START_POLICY

    def _added_scores(self, batch: PairBatch) -> Floats | float:
        if batch.kind is not PairKind.EVENT_EVENT:
            return 0.0
        labels, pairs = self.labellers[batch.kind].labels, batch.pairs
        scores = np.zeros((len(pairs), len(labels)))
        clausal = [at for at, (a, b) in enumerate(pairs) if a.sentence is b.sentence]
        for at, (relations, _) in zip(clausal, self.prior.judge([pairs[at] for at in clausal]), strict=True):
            scores[at] = np.log([relations.get(label, 0.0) + _PRIOR_SMOOTHING for label in labels])
        return scores


def _syntactic_pairs(analysis: Analysis) -> Iterator[NodePair]:
    """Each event with the event that governs it, and a sentence's ungoverned events with each other."""
    for nodes in analysis.by_sentence.values():
        previous = None
        for node in (node for node in nodes if node.is_event):
            if governor := analysis.governor(node):
                yield governor, node
            else:
                if previous and previous.token is not node.token:
                    yield previous, node
                previous = node
