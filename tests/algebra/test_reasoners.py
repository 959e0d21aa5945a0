from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra import relations as r
from annotator.algebra.algebras import ALGEBRAS, ALLEN, BRUCE
from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import find_conflicts
from annotator.algebra.points import is_consistent, point_form
from annotator.algebra.relations import Constraint
from annotator.algebra.saturation import InconsistentError, saturate

NODES = "abcdef"
PAIRS = list(permutations(NODES, 2))
SIMPLE = [list(algebra.classes.values()) for algebra in ALGEBRAS.values()]
NESTED = [r.EQUALS, r.STARTS, r.FINISHES, BRUCE.classes["included"], BRUCE.classes["includes"]]


def networks_of(relations, size=9):
    link = st.builds(
        lambda pair, rel: Constraint(pair[0], rel, pair[1]),
        st.sampled_from(PAIRS),
        st.sampled_from(relations),
    )
    return st.lists(link, max_size=size)


networks = st.one_of(*map(networks_of, [*SIMPLE, NESTED, [rel for rels in SIMPLE for rel in rels]]))
placements = st.fixed_dictionaries({node: st.sampled_from(list(combinations(range(6), 2))) for node in NODES})


def path_consistent(constraints):
    try:
        saturate(constraints)
    except InconsistentError:
        return False
    return True


@settings(max_examples=500)
@given(networks)
def test_both_reasoners_give_one_verdict(network):
    assert is_consistent(network) == path_consistent(network)


@given(networks_of(SIMPLE[0]))
def test_both_reasoners_infer_the_same_from_allens_relations(network):
    if is_consistent(network):
        closure, saturated = Closure(network), saturate(network)
        assert all(closure.relation(*pair) == saturated.get(pair, r.ANYTHING) for pair in PAIRS)


@settings(max_examples=200)
@given(networks, st.sampled_from(PAIRS))
def test_the_closure_allows_exactly_the_relations_that_saturation_can_add(network, pair):
    if is_consistent(network):
        addable = sum(
            base for base in r.BASE if path_consistent([*network, Constraint(pair[0], base, pair[1])])
        )
        assert Closure(network).relation(*pair) == addable


@settings(max_examples=300)
@given(networks)
def test_a_closure_grown_link_by_link_equals_one_built_at_once(network):
    grown, kept = Closure(), []
    for constraint in network:
        fits = is_consistent([*kept, constraint])
        assert grown.add(constraint) == fits
        kept += [constraint] * fits
    built = Closure(kept)
    assert all(grown.relation(*pair) == built.relation(*pair) for pair in PAIRS)


@given(placements, st.lists(st.sampled_from(PAIRS), max_size=12), st.sampled_from(list(ALGEBRAS.values())))
def test_nothing_true_of_concrete_intervals_is_ruled_out(placement, linked, algebra):
    truth = {(a, b): r.relation_between(placement[a], placement[b]) for a, b in PAIRS}
    network = [Constraint(a, algebra.coarsen(truth[a, b]), b) for a, b in linked]
    closure, saturated = Closure(network), saturate(network, algebra)
    for pair in PAIRS:
        assert truth[pair] & closure.relation(*pair)
        assert truth[pair] & saturated.get(pair, r.ANYTHING)


@settings(max_examples=400)
@given(networks, st.booleans())
def test_conflicts_are_minimal_and_the_rest_is_consistent(network, watching):
    diagnosis = find_conflicts(network, watch=range(len(network)) if watching else ())
    assert bool(diagnosis.conflicts) != path_consistent(network)
    for conflict in diagnosis.conflicts:
        assert not path_consistent([network[at] for at in conflict])
        for dropped in conflict:
            assert path_consistent([network[at] for at in conflict if at != dropped])
    if not watching:
        assert len(diagnosis.excluded) == sum(map(len, diagnosis.conflicts))
    assert path_consistent([link for at, link in enumerate(network) if at not in diagnosis.excluded])


def ring(names):
    return [Constraint(a, r.BEFORE, b) for a, b in zip(names, [*names[1:], names[0]], strict=True)]


def test_conflicts_past_the_limit_are_owned_up_to_and_still_excluded():
    network = [link for n in range(5) for link in ring([f"a{n}", f"b{n}"])]
    diagnosis = find_conflicts(network, limit=3)
    assert (len(diagnosis.conflicts), diagnosis.truncated, len(diagnosis.excluded)) == (3, True, 10)
    assert not find_conflicts(network, limit=5).truncated


def test_a_watched_link_is_reported_even_where_its_conflict_overlaps_another():
    network = [*ring(["a", "b"]), Constraint("b", r.BEFORE, "c"), Constraint("c", r.BEFORE, "a")]
    assert find_conflicts(network).conflicts == ((0, 1),)
    assert find_conflicts(network, watch=[3]).conflicts == ((0, 1), (0, 2, 3))


def test_a_cycle_of_thousands_of_links_is_one_conflict():
    assert find_conflicts(ring([f"e{n}" for n in range(5000)])).conflicts == (tuple(range(5000)),)


def test_saturation_handles_disjunctions_that_endpoints_cannot():
    apart = r.BEFORE | r.AFTER
    with pytest.raises(ValueError, match="order of endpoints"):
        point_form(apart)
    saturated = saturate([Constraint("a", apart, "b"), Constraint("c", r.DURING, "a")], ALLEN)
    assert saturated["c", "b"] == apart
