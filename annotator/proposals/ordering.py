"""The order in which a scheme's listed pairs are asked, so that earlier answers settle later pairs."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, islice

from annotator.algebra.closure import Closure
from annotator.algebra.relations import Relation, compose, converse
from annotator.proposals.decoding import Proposal
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Pair

# The work is quadratic in the pairs that are weighed against each other, and is done at every key press.
_MOST_WEIGHED = 16
_LEAST_CHANCE = 0.05


def order_pairs(
    graph: TemporalGraph,
    waiting: Sequence[Pair],
    proposals: Mapping[Pair, Proposal],
    newest: Callable[[Pair], str],
    ahead: int,
) -> list[Pair]:
    """Reorder the first `ahead` of the `waiting` pairs, which are in reading order and keyed by `pair_of`.

    The reader still meets the mentions in order: `newest` gives the end of a pair that they meet last. But of one
    mention's pairs, the first to be asked is the one whose answer is expected to settle most of the others. A pair
    is left out if accepting the proposals before it would settle it.
    """
    rest = deque(waiting)
    accepted, ordered = graph.closure.copy(), list[Pair]()
    while rest and len(ordered) < ahead:
        mention, run = next(groupby(islice(rest, _MOST_WEIGHED), newest))
        together = list(run)
        unsettled = [pair for pair in together if not graph.scheme.implied(accepted.relation(*pair))]
        for _ in together:
            rest.popleft()
        if unsettled:
            best = _most_telling(graph, accepted, mention, unsettled, proposals)
            ordered.append(best)
            rest.extendleft(pair for pair in reversed(unsettled) if pair != best)
            if best in proposals:
                accepted.add(graph.constraint(proposals[best].link))
    return [*ordered, *rest]


def _most_telling(
    graph: TemporalGraph,
    known: Closure,
    mention: str,
    pairs: Sequence[Pair],
    proposals: Mapping[Pair, Proposal],
) -> Pair:
    """Of equally good pairs, the first is chosen, whose ends stand closest together."""
    partners = {pair: pair[1] if pair[0] == mention else pair[0] for pair in pairs}
    possible = {partner: known.relation(mention, partner) for partner in partners.values()}
    settles = graph.scheme.algebra.simple

    def gain(pair: Pair) -> float:
        partner = partners[pair]
        onward = [(known.relation(partner, other), possible[other]) for other in possible if other != partner]
        chances = _chances(graph, proposals.get(pair), mention)
        fitting = {
            answer & possible[partner]: chance
            for answer, chance in chances.items()
            if answer & possible[partner]
        }
        settled = sum(
            chance * sum(bool(settles(compose(answer, step) & before)) for step, before in onward)
            for answer, chance in fitting.items()
        )
        return settled / (sum(fitting.values()) or 1)

    return max(pairs, key=gain) if len(pairs) > 1 else pairs[0]


def _chances(graph: TemporalGraph, proposal: Proposal | None, mention: str) -> dict[Relation, float]:
    """Return how likely each answer is, read from `mention`. Without a model, all are equally likely."""
    if proposal is None or proposal.ranked is None:
        return dict.fromkeys(graph.scheme.algebra.classes.values(), 1.0)
    likely = [option for option in proposal.ranked.options if option.probability >= _LEAST_CHANCE]
    is_forward = proposal.ranked.estimate.source == mention
    return {
        option.constraint.relation if is_forward else converse(option.constraint.relation): option.probability
        for option in likely
    }
