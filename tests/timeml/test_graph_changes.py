"""A graph that is built upon an earlier one says just what a fresh one says."""

from itertools import combinations, permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.timeml import graph as graphs
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import NO_RELATION, TIMEML
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme
from tests.support.documents import dated, parse

MENTIONS = ("t1", "t2", "ei1", "ei2", "ei3", "ei4")
DOCUMENT = parse(dated(["1997", "1998"]))
links = st.builds(
    lambda pair, label, origin: Link(pair[0], label, pair[1], origin),
    st.sampled_from([*permutations(MENTIONS, 2), ("ei1", "gone")]),
    st.sampled_from([*TIMEML, NO_RELATION, "OVERLAP"]),
    st.sampled_from([Origin.FILE, Origin.PERSON, Origin.PROPOSED]),
)
edits = st.lists(
    st.tuples(st.sampled_from("abcdefghijkl"), st.none() | links | links), min_size=1, max_size=2
)


def all_said_by(graph):
    pairs = list(combinations(MENTIONS, 2))
    return {
        "claims": list(graph.claims.items()),
        "pairs": graph.by_pair,
        "conflicts": graph.conflicts,
        "trusted": graph.trusted,
        "relations": [graph.closure.relation(*pair) for pair in pairs],
        "known": [graph.closure.points(mention) is not None for mention in MENTIONS],
        "reasons": [graph.why(*pair) for pair in pairs],
    }


@settings(max_examples=150)
@given(st.lists(links, min_size=4, max_size=9), st.lists(edits, max_size=6), st.booleans())
def test_building_on_an_earlier_graph_changes_nothing_in_either(first, batches, dates):
    scheme, now = Scheme(dates=dates), dict(zip("abcdefghi", first, strict=False))
    graph = TemporalGraph(DOCUMENT, scheme, dict(now))
    for batch in batches:
        for key, link in batch:
            if link:
                now[key] = link
            else:
                now.pop(key, None)
        earlier, said = graph, all_said_by(graph)
        watch = {key for key, link in now.items() if link.by_person}
        graph = earlier.with_links(dict(now), watch=watch)
        assert all_said_by(graph) == all_said_by(TemporalGraph(DOCUMENT, scheme, now, watch=watch))
        assert all_said_by(earlier) == said


def test_one_changed_link_among_many_is_the_only_one_read_again(monkeypatch):
    many = {f"l{at}": Link(a, "BEFORE", b) for at, (a, b) in enumerate(combinations(MENTIONS, 2))}
    graph = TemporalGraph(DOCUMENT, Scheme(dates=False), many)
    monkeypatch.setattr(graphs, "PointGraph", None)
    changed = graph.with_links(many | {"l1": Link("t1", "AFTER", "ei1")})
    assert "l1" in changed.conflicting
    assert changed.claims["l2"] is graph.claims["l2"]
