from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.algebra import relations as r
from annotator.algebra.algebras import ALLEN, TEMPEVAL
from annotator.algebra.closure import Closure
from annotator.algebra.relations import Constraint
from annotator.scoring.graphs import (
    ScoredGraph,
    Tally,
    awareness,
    awareness_in_file_order,
    macro,
    micro,
    strict_and_relaxed,
)


def graph(*links):
    return ScoredGraph(Constraint(*link) for link in links)


def test_the_example_of_denis_and_mullers_section_3_2():
    shared = ("e1", r.BEFORE, "e2"), ("e3", r.DURING, "e2")
    system, gold = graph(*shared, ("e3", r.BEFORE, "e4")), graph(*shared, ("e2", r.BEFORE, "e4"))
    strict, relaxed = strict_and_relaxed(gold, system, ALLEN)
    assert strict == Tally(5, 5, 5, 6)
    assert (relaxed.system_credit, relaxed.system, relaxed.gold_credit, relaxed.gold) == (
        pytest.approx(5.2),
        6,
        6,
        6,
    )


def test_a_near_miss_in_allens_terms_is_right_in_tempevals():
    gold, system = graph(("a", r.MEETS, "b")), graph(("b", r.AFTER, "a"))
    assert [strict_and_relaxed(gold, system, each)[0].score.f1 for each in (ALLEN, TEMPEVAL)] == [0, 1]


def test_saying_nothing_earns_nothing():
    assert [
        each.score.recall for each in strict_and_relaxed(graph(("a", r.BEFORE, "b")), graph(), ALLEN)
    ] == [0, 0]


@pytest.mark.parametrize(
    "order", list(permutations([("a", r.BEFORE, "b"), ("c", r.AFTER, "b"), ("a", r.BEFORE, "c")]))
)
def test_awareness_counts_reduced_links_against_the_closure_in_any_order(order):
    assert awareness(graph(*order), graph(("a", r.BEFORE, "c"))) == Tally(1, 1, 0, 2)
    assert awareness(graph(*order), graph(("a", r.BEFORE, "b"), ("a", r.ANYTHING, "c"))) == Tally(1, 1, 1, 2)


def test_in_file_order_a_link_is_dropped_only_after_those_that_imply_it():
    chain, shortcut = [("a", r.BEFORE, "b"), ("b", r.BEFORE, "c")], ("a", r.BEFORE, "c")
    assert awareness_in_file_order(graph(*chain, shortcut), graph(shortcut)) == Tally(1, 1, 0, 2)
    assert awareness_in_file_order(graph(shortcut, *chain), graph(shortcut)) == Tally(1, 1, 1, 3)


def test_an_inconsistent_graph_matches_itself():
    links = ("a", r.BEFORE, "b"), ("b", r.BEFORE, "c"), ("c", r.BEFORE, "a")
    assert awareness(graph(*links), graph(*links)) == Tally(3, 3, 3, 3)


@given(
    st.lists(st.sampled_from(list(combinations(range(6), 2))), min_size=5, max_size=5),
    st.randoms(use_true_random=False),
)
def test_the_reduced_links_imply_all_the_rest_and_none_is_spare(intervals, chance):
    links = [
        Constraint(str(a), r.relation_between(intervals[a], intervals[b]), str(b))
        for a, b in combinations(range(5), 2)
    ]
    chance.shuffle(links)
    reduced = ScoredGraph(links).reduced
    assert all(Closure(reduced).relation(each.source, each.target) == each.relation for each in links)
    for each in reduced:
        assert (
            Closure(other for other in reduced if other != each).relation(each.source, each.target)
            != each.relation
        )


def test_macro_weighs_documents_alike_and_micro_weighs_links_alike():
    tallies = [Tally(1, 1, 1, 1), Tally(0, 9, 0, 9), Tally(0, 0, 0, 10)]
    assert (macro(tallies).precision, macro(tallies).recall) == (0.5, pytest.approx(1 / 3))
    assert (micro(tallies).precision, micro(tallies).recall) == (0.1, 0.05)
