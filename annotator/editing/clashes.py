"""Which answers for a pair would end up in a conflict, so that they can be marked before one is chosen."""

from collections.abc import Iterable
from itertools import chain

from annotator.algebra.closure import Closure
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import ANYTHING, Relation
from annotator.editing.changes import chosen_links, overwrite
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin, pair_of

# Among more links than this, trials are slow, so an answer that the trusted links rule out is marked without one.
_MOST_LINKS_TRIED = 500


def clashing_labels(
    graph: TemporalGraph, source: str, target: str, labels: Iterable[str], key: str | None = None
) -> list[str]:
    """The labels that, given as the answer for the pair or for its link `key`, leave that link in a conflict."""
    on_pair = {own: graph.links[own] for own in graph.by_pair.get(pair_of(source, target), ())}
    replaced = chosen_links(on_pair, key)
    if graph.conflicts or not replaced.keys().isdisjoint(graph.claims):
        entangled = graph.all_points.entangled_with(source, target)
        others = chain((claim for own, claim in graph.claims.items() if own not in replaced), graph.facts)
        points = PointGraph(
            enumerate(claim for claim in others if claim.source in entangled and claim.target in entangled)
        )
        if not points.is_consistent():
            return _by_trial(graph, source, target, labels, replaced, entangled)
        closure = Closure(points)
    else:
        closure = graph.closure
    possible = closure.relation(source, target)
    return [label for label in labels if not graph.meanings[label] & possible]


def _by_trial(
    graph: TemporalGraph,
    source: str,
    target: str,
    labels: Iterable[str],
    replaced: dict[str, Link],
    entangled: set[str],
) -> list[str]:
    """Where other links contradict each other, nothing follows from them, so each answer has to be tried."""
    nearby = {key: link for key, link in graph.links.items() if entangled.issuperset(link.pair)}
    is_dense = len(nearby) > _MOST_LINKS_TRIED
    possible = graph.closure_without(replaced).relation(source, target) if is_dense else ANYTHING
    verdicts: dict[Relation, bool] = {}

    def clashes(label: str) -> bool:
        if not graph.meanings[label] & possible:
            return True
        answer = Link(source, label, target, Origin.PERSON)
        changed = {change.key: change.after for change in overwrite(replaced, answer) if change.after}
        changed = changed if replaced else {"": answer}
        trial = graph.with_links(nearby | changed, watch={*graph.watch, *changed})
        return not trial.conflicting.isdisjoint(replaced or changed)

    for label in (labels := list(labels)):
        if graph.meanings[label] not in verdicts:
            verdicts[graph.meanings[label]] = clashes(label)
    return [label for label in labels if verdicts[graph.meanings[label]]]
