"""The temporal graph as a picture: which nodes and edges to draw, as pyvis data."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

import networkx as nx
from pyvis.network import Network

from annotator.correction.review import Review
from annotator.drawing.edges import Drawn, build_graph, drawable_edges, without_implied, without_repeats
from annotator.drawing.labels import nearest_mentions
from annotator.drawing.layout import bounding_box, lay_out
from annotator.drawing.whole_graph import whole_graph
from annotator.timeml.filters import Filters
from annotator.timeml.labels import label_in
from annotator.timeml.links import Link, Origin, Pair, pair_of

NEIGHBOURHOOD_NODES = 9
MOST_NODES = 300
MOST_EDGES = 700
_MOST_NEAR_EDGES = 16
_MOST_CONFLICT_NODES = 30


def picture(
    review: Review,
    focus: Pair | None,
    *,
    whole: bool,
    filters: Filters | None = None,
    chain: Sequence[str] = (),
) -> dict[str, Any]:
    """The whole graph, or what lies around the pair in question, its conflicts and the mentions of a `chain`."""
    graph = (
        whole_graph(review, filters or Filters(), focus, MOST_NODES, MOST_EDGES)
        if whole
        else _near(review, focus, chain)
    )
    network = Network(directed=True, cdn_resources="in_line")
    for node, data in graph.nodes(data=True):
        network.add_node(node, shape="box", **data)
    for source, target, key, data in graph.edges(keys=True, data=True):
        network.add_edge(source, target, id=key, **data)
    nodes, lines, *_ = network.get_network_data()
    return {
        "nodes": nodes,
        "edges": lines,
        "whole": whole,
        "partial": False,
        "box": bounding_box(graph),
        **graph.graph,
    }


def _near(review: Review, focus: Pair | None, chain: Sequence[str]) -> nx.MultiDiGraph:
    edges = list(drawable_edges(review))
    chosen = _neighbourhood(review, edges, focus, chain)
    shown = without_repeats(
        review, [edge for edge in edges if edge[1].source in chosen and edge[1].target in chosen]
    )
    inferred = list(_inferred(review, chosen, focus, {link.pair for _, link, _ in shown})) if focus else []
    if len(shown) > _MOST_NEAR_EDGES:
        shown = without_implied(review, shown, focus)
    graph = build_graph(review, {node: [node] for node in chosen}, [*shown, *inferred])
    lay_out(graph, review.likely_order, review.document.positions, by_starts=review.scheme.orders_starts_only)
    return graph


def _neighbourhood(
    review: Review, edges: list[Drawn], focus: Pair | None, chain: Sequence[str]
) -> dict[str, None]:
    """Up to two steps from the pair, nearest in the text first. The date leads everywhere, so not through it."""
    if focus is None:
        linked = {end for _, link, _ in edges for end in link.pair}
        return dict.fromkeys(nearest_mentions(review, linked, None, NEIGHBOURHOOD_NODES))
    positions = review.document.positions
    date = review.document.creation_time.id if review.document.creation_time else None
    neighbours: dict[str, dict[str, bool]] = defaultdict(dict)
    for _, link, kind in edges:
        neighbours[link.source][link.target] = neighbours[link.target][link.source] = kind == "proposed"
    conflicts = dict.fromkeys(islice([*chain, *_conflict_nodes(review, focus)], _MOST_CONFLICT_NODES))
    chosen = dict.fromkeys(focus) | conflicts
    frontier = [node for node in focus if node != date]
    centre = positions[frontier[0]]
    # A conflict or a chain is easier to read without much around it.
    room = NEIGHBOURHOOD_NODES - 3 if conflicts else NEIGHBOURHOOD_NODES
    for _ in range(2):
        found = {
            other: proposed
            for node in frontier
            for other, proposed in neighbours[node].items()
            if other not in chosen
        }
        nearest = sorted(found, key=lambda node: (found[node], node != date, abs(positions[node] - centre)))
        nearest = nearest[: max(0, room - len(chosen))]
        chosen |= dict.fromkeys(nearest)
        frontier = [node for node in nearest if node != date]
    # An isolated pair is shown among the links that the reader has just passed.
    passed = (node for node in neighbours if neighbours[node] and node != date and positions[node] <= centre)
    for node in sorted(passed, key=positions.__getitem__, reverse=True)[:NEIGHBOURHOOD_NODES]:
        if len(chosen) < room - 2 and not conflicts:
            chosen |= dict.fromkeys([node, next(iter(neighbours[node]))])
    return chosen


def _conflict_nodes(review: Review, focus: Pair) -> Iterator[str]:
    just_edited = {change.key for change in review.last_edit.changes[:2]} if review.last_edit else set()
    for conflict in review.graph.conflicts:
        if just_edited.intersection(conflict.keys) or any(
            link.pair == pair_of(*focus) for link in conflict.links
        ):
            yield from (end for link in conflict.links for end in link.pair)


def _inferred(review: Review, nodes: Collection[str], focus: Pair, drawn: set[Pair]) -> Iterator[Drawn]:
    """Only for the two mentions in question: all of them would bury the links."""
    for source in focus:
        for target in nodes:
            pair = pair_of(source, target)
            name = review.algebra.simple(review.graph.closure.relation(source, target))
            if name and source != target and pair not in drawn:
                drawn.add(pair)
                link = Link(source, label_in(review.algebra, name), target, Origin.INFERRED)
                yield f"inferred {' '.join(pair)}", link, "inferred"
