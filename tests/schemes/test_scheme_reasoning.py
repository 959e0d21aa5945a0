"""Each preset's reasoning, held against concrete intervals."""

from dataclasses import replace
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra.arrangement import arrange
from annotator.algebra.relations import ANYTHING, relation_between
from annotator.editing.clashes import clashing_labels
from annotator.formats.schemes import preset
from annotator.formats.timeml.writer import write_document
from annotator.proposals.prediction import Prediction
from annotator.proposals.repairs import find_repairs
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import PRESETS
from annotator.timeml.sheet import Sheet
from tests.support.documents import parse, story

pytestmark = pytest.mark.slow

DOCUMENT = parse(story())
EVENTS = ("ei1", "ei2", "ei3", "ei4", "ei5")
INTERVALS = list(combinations(range(6), 2))
"""Six points can place three intervals in every possible way."""
TRIANGLE = list(combinations(EVENTS[:3], 2))
WORLDS = {
    (relation_between(a, b), relation_between(a, c), relation_between(b, c))
    for a in INTERVALS
    for b in INTERVALS
    for c in INTERVALS
}
each_preset = pytest.mark.parametrize("name", PRESETS)


def graph_of(scheme, links):
    return TemporalGraph(DOCUMENT, scheme, {f"{at}": link for at, link in enumerate(links)})


def true_answers(data, scheme, world):
    """Some labels that hold in a world, on some of its pairs and in either direction."""
    links = []
    for pair in data.draw(
        st.lists(st.sampled_from(list(permutations(EVENTS, 2))), max_size=9, unique_by=frozenset)
    ):
        relation = relation_between(world[pair[0]], world[pair[1]])
        holding = [choice.label for choice in scheme.choices if choice.meaning & relation] or [scheme.vague]
        links.append(Link(pair[0], data.draw(st.sampled_from(holding)), pair[1], Origin.PERSON))
    return links


@each_preset
def test_on_every_triangle_conflicts_marks_and_implied_answers_are_exactly_what_intervals_allow(name):
    scheme = preset(name)
    meanings = {choice.label: choice.meaning for choice in scheme.choices}
    for first, second in ((first, second) for first in meanings for second in meanings):
        given = [Link("ei1", first, "ei2"), Link("ei2", second, "ei3")]
        possible = sum({ac for ab, ac, bc in WORLDS if ab & meanings[first] and bc & meanings[second]})
        graph = graph_of(scheme, given)
        ruled_out = [label for label in meanings if not meanings[label] & possible]
        assert clashing_labels(graph, "ei1", "ei3", meanings) == ruled_out
        for label in meanings:
            assert bool(graph_of(scheme, [*given, Link("ei1", label, "ei3")]).conflicts) == (
                label in ruled_out
            )
        holding = [
            label for label, meaning in meanings.items() if meaning != ANYTHING and not possible & ~meaning
        ]
        fitting = [label for label, meaning in meanings.items() if meaning != ANYTHING and meaning & possible]
        implied = [link.relation for link in Sheet(graph, [("ei1", "ei3")]).implied.values()]
        assert set(implied) <= set(holding) or not fitting
        if len(fitting) == 1:
            assert implied == holding


@each_preset
@settings(max_examples=60, deadline=None)
@given(st.fixed_dictionaries(dict.fromkeys(EVENTS, st.sampled_from(INTERVALS))), st.data())
def test_true_answers_never_conflict_and_all_that_is_filled_in_is_true_and_explained(name, world, data):
    scheme = preset(name)
    links = true_answers(data, scheme, world)
    graph = graph_of(scheme, links)
    assert not graph.conflicts
    sheet = Sheet(graph, combinations(EVENTS, 2))
    assert len(sheet.answered) == len(links)
    for link in sheet.implied.values():
        assert relation_between(world[link.source], world[link.target]) & scheme.meanings[link.relation]
        premises = graph_of(scheme, [graph.links[key] for key in graph.why(link.source, link.target).keys])
        assert list(Sheet(premises, [(link.source, link.target)]).links()) == [link]


@each_preset
@settings(max_examples=40, deadline=None)
@given(st.fixed_dictionaries(dict.fromkeys(EVENTS, st.sampled_from(INTERVALS))), st.data())
def test_the_bars_put_one_event_before_another_only_if_it_is(name, world, data):
    scheme = preset(name)
    graph = graph_of(scheme, true_answers(data, scheme, world))
    drawn, _ = arrange(graph.points, dict.fromkeys(EVENTS, 1))
    for (a, first), (b, second) in permutations(drawn.items(), 2):
        assert first.start[1] > second.start[0] or world[a][0] <= world[b][0]


@each_preset
@settings(max_examples=60, deadline=None)
@given(st.data())
def test_each_repair_is_in_the_schemes_labels_and_does_what_it_says(name, data):
    scheme = preset(name)
    labels = st.sampled_from([label for label in scheme.by_label if label != "DURING"])
    graph = graph_of(scheme, [Link(a, data.draw(labels), b) for a, b in combinations(EVENTS[:4], 2)])
    for conflict in graph.conflicts:
        repairs = find_repairs(graph, conflict, Prediction(), scheme.algebra)
        assert repairs
        for repair in repairs:
            rest = {key: link for key, link in graph.links.items() if key not in repair.keys}
            if repair.new:
                assert repair.new.relation in scheme.by_label
                assert "mended" not in graph.with_links({**rest, "mended": repair.new}).conflicting
            assert len(graph.with_links(rest).conflicts) == repair.conflicts_left


@each_preset
def test_every_label_survives_a_file_and_keeps_its_meaning(name):
    scheme = preset(name)
    for choice in scheme.choices:
        link = Link("ei1", choice.label, "ei2", Origin.PERSON)
        (read,) = parse(write_document(DOCUMENT, {"new": link})).links.values()
        assert replace(read, id=None) == link
        assert choice.meaning == scheme.meanings[read.relation]
