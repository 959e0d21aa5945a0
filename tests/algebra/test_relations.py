from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.algebra import relations as r
from annotator.algebra.algebras import ALGEBRAS, ALLEN, BRUCE, TEMPEVAL

relations = st.integers(0, r.ANYTHING)
intervals = st.lists(st.integers(0, 9), min_size=2, max_size=2, unique=True).map(
    lambda ends: tuple(sorted(ends))
)


@pytest.mark.parametrize(
    ("interval", "expected"),
    [
        ((0, 1), r.BEFORE),
        ((0, 2), r.MEETS),
        ((0, 3), r.OVERLAPS),
        ((0, 5), r.FINISHED_BY),
        ((0, 6), r.CONTAINS),
        ((2, 3), r.STARTS),
        ((2, 5), r.EQUALS),
        ((2, 6), r.STARTED_BY),
        ((3, 4), r.DURING),
        ((3, 5), r.FINISHES),
        ((3, 6), r.OVERLAPPED_BY),
        ((5, 6), r.MET_BY),
        ((6, 7), r.AFTER),
    ],
)
def test_each_base_relation_has_its_usual_meaning(interval, expected):
    assert r.relation_between(interval, (2, 5)) == expected


def test_composition_matches_known_entries_of_allens_table():
    assert r.compose(r.BEFORE, r.AFTER) == r.ANYTHING
    assert r.compose(r.OVERLAPS, r.OVERLAPS) == r.BEFORE | r.MEETS | r.OVERLAPS
    assert r.compose(r.MEETS, r.MET_BY) == r.FINISHES | r.FINISHED_BY | r.EQUALS
    assert r.compose(r.BEFORE, r.DURING) == r.BEFORE | r.MEETS | r.OVERLAPS | r.STARTS | r.DURING
    assert sum(r.compose(a, b).bit_count() for a, b in product(r.BASE, repeat=2)) == 409


@given(relations, relations, relations)
def test_composition_obeys_the_laws_of_a_relation_algebra(a, b, c):
    assert r.compose(a, r.EQUALS) == a
    assert r.compose(r.compose(a, b), c) == r.compose(a, r.compose(b, c))
    assert r.converse(r.compose(a, b)) == r.compose(r.converse(b), r.converse(a))


@given(intervals, intervals, intervals, st.sampled_from(list(ALGEBRAS.values())))
def test_composition_holds_of_concrete_intervals(a, b, c, algebra):
    assert r.relation_between(b, a) == r.converse(r.relation_between(a, b))
    assert r.relation_between(a, c) & algebra.compose(r.relation_between(a, b), r.relation_between(b, c))


@pytest.mark.parametrize(("algebra", "size"), [(ALLEN, 13), (BRUCE, 7), (TEMPEVAL, 4)])
def test_an_algebra_partitions_allens_relations(algebra, size):
    assert len(algebra.classes) == size
    assert all(len(algebra.names(base)) == 1 for base in r.BASE)
    assert {r.converse(members) for members in algebra.classes.values()} == set(algebra.classes.values())


def test_bruce_keeps_an_inference_that_tempeval_loses():
    assert BRUCE.simple(BRUCE.compose(r.DURING, r.BEFORE)) == "before"
    assert TEMPEVAL.names(TEMPEVAL.compose(r.DURING, r.BEFORE)) == ("before", "overlap")
