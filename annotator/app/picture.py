"""The temporal graph as a picture: which nodes and edges to draw, as pyvis data."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import networkx as nx
from pyvis.network import Network

from annotator.algebra import relations as allen
from annotator.algebra.relations import Relation
from annotator.app.layout import lay_out
from annotator.timeml.labels import label_in
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.wording import link_phrase, mention_name
from annotator.workflows.review import Review

NEIGHBOURHOOD_NODES = 9
MOST_NODES = 600
MOST_EDGES = 1500
_MOST_CONFLICT_NODES = 30
_FILLER_WORDS = re.compile(r"^is (the (?=same))?| (with|as)$")
_PRECEDENCE = ("conflict", "asserted", "proposed")
# Arrows run from the earlier to the later, and from the whole to the part.
_BACKWARD = allen.AFTER | allen.MET_BY | allen.DURING | allen.STARTS | allen.FINISHES | allen.OVERLAPPED_BY

Drawn = tuple[str, Link, str]
"""An edge's id, its link, and its kind."""


def picture(review: Review, focus: Pair | None, *, whole: bool) -> dict[str, Any]:
    """The whole graph, or what lies around the pair in question and the conflicts that bear on it."""
    edges = list(_edges(review))
    chosen = _everything(review, edges, focus) if whole else _neighbourhood(review, edges, focus)
    inside = [each for each in edges if each[1].source in chosen and each[1].target in chosen]
    shown = _without_repeats(review, inside)
    graph = nx.MultiDiGraph()
    for node in chosen:
        graph.add_node(node, label=_label(review, node), kind=_node_kind(review, node))
    inferred = (
        _inferred(review, chosen, focus, {link.pair for _, link, _ in shown}) if focus and not whole else ()
    )
    for key, link, kind in (*shown[:MOST_EDGES], *inferred):
        forward = link if review.graph.meaning(link) & ~_BACKWARD else link.seen_from(link.target)
        words = _FILLER_WORDS.sub("", link_phrase(forward.relation, review.algebra)).replace(
            "immediately", "just"
        )
        graph.add_edge(
            forward.source, forward.target, key, label=words, kind=kind, ends=[link.source, link.target]
        )
    lay_out(graph, review.likely_order, review.document.positions)
    network = Network(directed=True, cdn_resources="in_line")
    for node, data in graph.nodes(data=True):
        network.add_node(node, shape="box", **data)
    for source, target, key, data in graph.edges(keys=True, data=True):
        network.add_edge(source, target, id=key, **data)
    nodes, lines, *_ = network.get_network_data()
    cut = whole and (len(shown) > MOST_EDGES or len(inside) < len(edges))
    return {"nodes": nodes, "edges": lines, "whole": whole, "partial": cut}


def _edges(review: Review) -> Iterator[Drawn]:
    graph = review.graph
    for keys in graph.by_pair.values():
        for key in keys:
            link = graph.links[key]
            if link.asserted and graph.meaning(link) != allen.ANYTHING:
                yield key, link, "conflict" if key in graph.conflicting else "asserted"
    for link in review.open_proposals:
        yield f"proposed {' '.join(link.pair)}", link, "proposed"


def _without_repeats(review: Review, edges: list[Drawn]) -> list[Drawn]:
    """One edge for links that say the same of the same pair, the ones that matter most first."""
    unique: dict[tuple[Pair, Relation], Drawn] = {}
    for each in sorted(edges, key=lambda each: _PRECEDENCE.index(each[2])):
        link = each[1]
        unique.setdefault((link.pair, review.graph.meaning(link.seen_from(link.pair[0]))), each)
    return list(unique.values())


def _everything(review: Review, edges: list[Drawn], focus: Pair | None) -> dict[str, None]:
    positions = review.document.positions
    linked = {end for _, link, _ in edges for end in link.pair}.union(focus or ())
    centre = max(map(positions.__getitem__, focus)) if focus else 0
    nearest = sorted(
        linked, key=lambda node: (node not in (focus or ()), abs(positions[node] - centre), node)
    )
    return dict.fromkeys(nearest[:MOST_NODES])


def _neighbourhood(review: Review, edges: list[Drawn], focus: Pair | None) -> dict[str, None]:
    """Up to two steps from the pair, nearest in the text first. The date leads everywhere, so not through it."""
    if focus is None:
        return dict.fromkeys(islice(_everything(review, edges, None), NEIGHBOURHOOD_NODES))
    positions = review.document.positions
    date = review.document.creation_time.id if review.document.creation_time else None
    neighbours: dict[str, dict[str, bool]] = defaultdict(dict)
    for _, link, kind in edges:
        neighbours[link.source][link.target] = neighbours[link.target][link.source] = kind == "proposed"
    conflicts = dict.fromkeys(islice(_conflict_nodes(review, focus), _MOST_CONFLICT_NODES))
    chosen = dict.fromkeys(focus) | conflicts
    frontier = [node for node in focus if node != date]
    centre = positions[frontier[0]]
    # A conflict is easier to read without much around it.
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
    passed = (node for node in neighbours if node != date and positions[node] <= centre)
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


def _node_kind(review: Review, node: str) -> str:
    return review.document.mentions[node].kind.value


def _label(review: Review, node: str) -> str:
    date = review.document.creation_time
    return "document\ndate" if date and date.id == node else _wrapped(mention_name(review.document, node))


@lru_cache(maxsize=4096)
def _wrapped(name: str) -> str:
    return textwrap.fill(name, 14, max_lines=2, placeholder="…")
