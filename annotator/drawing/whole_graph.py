"""A whole document's graph, made small enough to read."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace

import networkx as nx

from annotator.algebra.closure import Closure
from annotator.correction.review import Review
from annotator.drawing.edges import (
    Drawn,
    build_graph,
    drawable_edges,
    short_phrase,
    without_implied,
    without_repeats,
)
from annotator.drawing.labels import nearest_mentions, searched_words
from annotator.drawing.layout import lay_out_in_text_order
from annotator.timeml.filters import Filters
from annotator.timeml.labels import inverse
from annotator.timeml.links import Pair
from annotator.timeml.wording import mention_name

_NEAR_SENTENCES, _HUB_EDGES = 2, 8


def whole_graph(
    review: Review,
    filters: Filters,
    focus: Pair | None = None,
    most_nodes: int | None = None,
    most_edges: int | None = None,
    *,
    tagged: bool = True,
) -> nx.MultiDiGraph:
    """Laid out. Its own attributes say how many edges are `hidden` as implied, and whether it is only `partial`.

    If `tagged`, the long edges of a mention that has many, such as the date, become words on their other ends.
    """
    document = review.document
    passing = {key for key, mention in document.mentions.items() if filters.shows(document, mention)}
    edges = [
        edge
        for edge in drawable_edges(review)
        if filters.admits(edge[1]) and edge[1].source in passing and edge[1].target in passing
    ]
    linked = {end for _, link, _ in edges for end in link.pair} | passing.intersection(focus or ())
    found = [key for key in document.mentions if key in passing and is_found(review, key, filters.word)]
    chosen = nearest_mentions(review, {*linked, *found}, (found[0], found[0]) if found else focus, most_nodes)
    apart = {*(focus or ()), *(end for _, link, kind in edges if kind == "conflict" for end in link.pair)}
    groups = (
        fold(review.graph.closure, chosen, apart)
        if filters.folded
        else {mention: [mention] for mention in chosen}
    )
    node_of = {member: node for node, members in groups.items() for member in members}
    inside = [edge for edge in edges if edge[1].source in node_of and edge[1].target in node_of]
    between: dict[str, Drawn] = {
        key: (
            key,
            replace(link, source=node_of[link.source], target=node_of[link.target])
            if filters.folded
            else link,
            kind,
        )
        for key, link, kind in inside
        if node_of[link.source] != node_of[link.target]
    }
    distinct = without_repeats(review, list(between.values()))
    kept = {
        key
        for key, _, _ in (distinct if filters.implied else without_implied(review, distinct, focus))[
            :most_edges
        ]
    }
    graph = build_graph(review, groups, (edge for edge in inside if edge[0] in kept))
    places = {node: (document.sentence_numbers[node], document.positions[node]) for node in graph}
    for node in {node_of[key] for key in found if key in node_of}:
        graph.nodes[node]["found"] = True
    for source, target, data in graph.edges(data=True):
        is_date = document.creation_time and document.creation_time.id in (source, target)
        data["far"] = bool(is_date) or abs(places[source][0] - places[target][0]) > _NEAR_SENTENCES
    if tagged:
        _tag_hubs(graph, focus, review)
    lay_out_in_text_order(graph, places)
    is_cut = len(chosen) < len(linked) or len(kept) == most_edges
    graph.graph.update(hidden=0 if filters.implied else len(between) - len(kept), partial=is_cut)
    return graph


def is_found(review: Review, mention: str, word: str) -> bool:
    return bool(word.strip()) and word.strip().casefold() in searched_words(review, mention).casefold()


def _tag_hubs(graph: nx.MultiDiGraph, focus: Pair | None, review: Review) -> None:
    """A node's `bracket` is the link that its last line names."""
    document, algebra = review.document, review.algebra
    date = document.creation_time and document.creation_time.id
    far = [
        (source, target, key, data)
        for source, target, key, data in graph.edges(keys=True, data=True)
        if data["far"] and data["kind"] != "conflict" and {source, target} != set(focus or ())
    ]
    degrees = Counter(end for edge in far for end in edge[:2])
    tags: dict[str, list[str]] = defaultdict(list)
    for source, target, key, data in far:
        hub, other = (source, target) if degrees[source] > degrees[target] else (target, source)
        if degrees[hub] >= _HUB_EDGES:
            relation = data["relation"] if other == source else inverse(data["relation"])
            name = (
                "date" if hub == date else textwrap.shorten(mention_name(document, hub), 14, placeholder="…")
            )
            link = {"ends": data["ends"], "key": key if data["kind"] == "asserted" else None}
            graph.nodes[other].setdefault("bracket", link)
            tags[other].append(
                f"{short_phrase(relation, algebra)} {name}{'?' * (data['kind'] == 'proposed')}"
            )
            graph.remove_edge(source, target, key)
    for node, own in tags.items():
        more = f" +{len(own) - 1}" if own[1:] else ""
        graph.nodes[node]["label"] += f"\n({own[0].replace('included ', '')}{more})"


def fold(closure: Closure, mentions: Iterable[str], apart: Collection[str] = ()) -> dict[str, list[str]]:
    """The mentions that must be simultaneous, under the first of them. Those in `apart` stay on their own."""
    groups: dict[Hashable, list[str]] = {}
    for mention in mentions:
        groups.setdefault(mention if mention in apart else closure.identity(mention), []).append(mention)
    return {members[0]: members for members in groups.values()}
