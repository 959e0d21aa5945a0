"""Choosing the fewest links that say all that a model is sure of, among the pairs that stand near each other."""

from collections.abc import Iterable, Iterator, Sequence

from networkx.utils import UnionFind

from annotator.algebra.closure import Closure
from annotator.algebra.points import point_form
from annotator.algebra.relations import Constraint
from annotator.proposals.decoding import Option
from annotator.relations.analysis import Analysis, Node
from annotator.relations.narration import is_narrative
from annotator.timeml.links import Pair, pair_of

SURE = 1 / 3
"""A relation that is this probable is about as often right as wrong, among the pairs that a person can order."""
REACH = 20
"""A mention is weighed against this many of the mentions before it."""


def nearby_pairs(analysis: Analysis) -> Iterator[Pair]:
    """Yield each event with the events and dates within `REACH`, in the text's order, and with the document's date.

    In a narrative, a date is paired only within its sentence. All its dates are past, so the tenses do not help, and
    a model would go by where the date stands in the text.
    """
    nodes = [node for node in analysis.nodes.values() if not node.is_date and _has_a_place(node)]
    is_local = is_narrative(analysis)
    for at, node in enumerate(nodes):
        for other in nodes[max(0, at - REACH) : at]:
            least_events = 2 if is_local and other.sentence is not node.sentence else 1
            if other.is_event + node.is_event >= least_events and other.token is not node.token:
                yield other.id, node.id
        if node.is_event and analysis.date:
            yield node.id, analysis.date.id


def _has_a_place(node: Node) -> bool:
    return node.is_event or node.mention.attributes.get("type") not in ("DURATION", "SET")


def sure_links(facts: Sequence[Constraint], given: Sequence[Option], guesses: Iterable[Option]) -> set[Pair]:
    """Return the pairs of the `guesses` that are needed beside the `given` links, which are taken in their order.

    The guesses are taken surest first, while they fit. One that is not `SURE` is taken only to join two parts that
    are still separate. Then each is left out that follows from the others.
    """
    closure, parts = Closure(facts), UnionFind()
    for fact in facts:
        parts.union(fact.source, fact.target)
    for option in given:
        if closure.add(option.constraint):
            parts.union(option.constraint.source, option.constraint.target)
    fewest, taken = closure.copy(), []
    for option in sorted(guesses, key=lambda option: -option.probability):
        claim = option.constraint
        is_wanted = option.probability >= SURE or parts[claim.source] != parts[claim.target]
        if is_wanted and not closure.implies(claim) and closure.add(claim):
            parts.union(claim.source, claim.target)
            taken.append(claim)
    needed = set()
    for claim in sorted(taken, key=lambda claim: _looseness(closure, claim)):
        if not fewest.implies(claim):
            fewest.add(claim)
            needed.add(pair_of(claim.source, claim.target))
    return needed


def _looseness(closure: Closure, claim: Constraint) -> tuple[bool, int]:
    """Return a key that puts a claim after those from which it follows.

    A claim follows from others through the points that lie between its own, so it is the looser the more there are.
    """
    points = (point for end in (claim.source, claim.target) for point in closure.endpoints(end))
    onward = [no_earlier.bit_count() for _, no_earlier, _ in points]
    edges = point_form(claim.relation).edges
    return len(edges) == 1, max((onward[early] - onward[late] for early, late, _ in edges), default=0)
