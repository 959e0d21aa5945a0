"""A review's links and proposals as the edges of a graph to be drawn."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import networkx as nx

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.closure import Closure
from annotator.algebra.relations import Relation
from annotator.correction.review import Review
from annotator.drawing.labels import mention_label
from annotator.timeml.label_sets import LabelSet
from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.wording import link_phrase

_FILLER_WORDS = re.compile(r"^is (the (?=same))?| (with|as)$")
_LETTERS = 15
_PRECEDENCE = ("conflict", "asserted", "proposed")
# Arrows run from the earlier to the later, and from the whole to the part.
_BACKWARD = allen.AFTER | allen.MET_BY | allen.DURING | allen.STARTS | allen.FINISHES | allen.OVERLAPPED_BY

Drawn = tuple[str, Link, str]
"""An edge's id, its link, and its kind."""


def drawable_edges(review: Review) -> Iterator[Drawn]:
    graph = review.graph
    for key in graph.claims:
        yield key, graph.links[key], "conflict" if key in graph.conflicting else "asserted"
    for link in review.open_proposals:
        if graph.meaning(link) != allen.ANYTHING:
            yield f"proposed {' '.join(link.pair)}", link, "proposed"


def without_repeats(review: Review, edges: list[Drawn]) -> list[Drawn]:
    """One edge for links that say the same of the same pair, the ones that matter most first."""
    unique: dict[tuple[Pair, Relation], Drawn] = {}
    for drawn in sorted(edges, key=lambda edge: _PRECEDENCE.index(edge[2])):
        link = drawn[1]
        unique.setdefault((link.pair, review.graph.meaning(link.seen_from(link.pair[0]))), drawn)
    return list(unique.values())


def without_implied(review: Review, edges: list[Drawn], focus: Pair | None) -> list[Drawn]:
    """Leave out each edge that follows from shorter ones. A proposal hides no link, and a conflict is never hidden."""
    place = lru_cache(None)(review.likely_order.place)

    def turn(edge: Drawn) -> tuple[bool, bool, float]:
        _, link, kind = edge
        return (
            kind == "proposed",
            review.graph.meaning(link) != allen.EQUALS,
            abs(place(link.source) - place(link.target)),
        )

    closure, kept = Closure(), []
    for edge in sorted(edges, key=turn):
        constraint = review.graph.constraint(edge[1])
        if (
            edge[2] == "conflict"
            or not closure.implies(constraint)
            or (focus and edge[1].pair == pair_of(*focus))
        ):
            kept.append(edge)
            if edge[2] != "conflict":
                closure.add(constraint)
    return kept


def build_graph(
    review: Review, groups: Mapping[str, Sequence[str]], edges: Iterable[Drawn]
) -> nx.MultiDiGraph:
    """`groups` gives each node with the mentions that it stands for."""
    graph = nx.MultiDiGraph()
    node_of = {member: node for node, members in groups.items() for member in members}
    for node, members in groups.items():
        graph.add_node(
            node,
            label=_label(review, members),
            kind=review.document.mentions[node].kind.value,
            members=list(members),
        )
    for key, link, kind in edges:
        meaning = review.graph.meaning(link)
        forward = link if meaning & ~_BACKWARD else link.seen_from(link.target)
        words = short_phrase(forward.relation, review.algebra)
        data = {
            "label": words,
            "kind": kind,
            "ends": [link.source, link.target],
            "relation": forward.relation,
        }
        directed = allen.converse(meaning) != meaning
        graph.add_edge(
            node_of[forward.source],
            node_of[forward.target],
            key,
            **data,
            origin=link.origin.value,
            arrow=directed,
        )
    return graph


def short_phrase(label: str, algebra: Algebra = ALLEN) -> str:
    """Return the few words on an edge. A scheme's own label has those of its button."""
    phrase = link_phrase(label, algebra)
    own = algebra.choices if isinstance(algebra, LabelSet) else ()
    title = next((choice.title for choice in own if choice.phrase == phrase), None)
    return title or _FILLER_WORDS.sub("", phrase).replace("immediately", "just")


def _label(review: Review, members: Sequence[str]) -> str:
    if len(members) == 1:
        return mention_label(review, members[0], _LETTERS, 2)
    first, second = (mention_label(review, member, _LETTERS) for member in members[:2])
    return f"{first}\n= {second}{f' +{len(members) - 2}' if members[2:] else ''}"
