import math
import random
from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given, settings

from annotator.algebra import relations as r
from annotator.algebra.algebras import ALGEBRAS
from annotator.algebra.arrangement import arrange
from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import MAX_CONFLICTS
from annotator.algebra.explanation import explain
from annotator.algebra.local_search import unsatisfied
from annotator.algebra.matrices import Orders
from annotator.algebra.points import PointGraph, is_consistent
from annotator.algebra.relations import Constraint
from annotator.algebra.removal import fewest_removals
from tests.algebra.test_reasoners import NODES, PAIRS, networks, networks_of


def consistent_part(network):
    closure = Closure()
    return list(filter(closure.add, network))


def without(network, positions):
    return [each for at, each in enumerate(network) if at not in positions]


@given(networks)
def test_a_chain_implies_its_relation_and_needs_every_link(network):
    network = consistent_part(network)
    graph, closure = PointGraph(enumerate(network)), Closure(network)
    for a, b in combinations(NODES, 2):
        claim = Constraint(a, closure.relation(a, b), b)
        chain = [network[at] for at in explain(network, claim, graph)]
        assert Closure(chain).implies(claim)
        assert not any(Closure(without(chain, {at})).implies(claim) for at in range(len(chain)))


@given(networks_of([r.BEFORE], 14))
def test_a_chain_of_befores_is_as_short_as_any(network):
    network = consistent_part(network)
    arrows = nx.DiGraph((each.source, each.target) for each in network)
    for a, lengths in nx.all_pairs_shortest_path_length(arrows):
        for b in lengths.keys() - {a}:
            assert (
                len(explain(network, Constraint(a, r.BEFORE, b), PointGraph(enumerate(network))))
                == lengths[b]
            )


@settings(max_examples=60)
@given(networks)
def test_a_removal_is_as_small_as_trying_every_one_finds(network):
    facts = [Constraint("a", r.BEFORE, "b")]
    smallest = next(
        size
        for size in range(len(network) + 1)
        if any(
            is_consistent([*without(network, each), *facts])
            for each in combinations(range(len(network)), size)
        )
    )
    exact = fewest_removals(network, [0.5] * len(network), facts)
    hurried = fewest_removals(network, [0.5] * len(network), facts, seconds=0)
    assert exact.is_exact and hurried.at_least <= smallest == len(exact.positions) <= len(hurried.positions)
    assert all(is_consistent([*without(network, each.positions), *facts]) for each in (exact, hurried))


@pytest.mark.parametrize("share", [0.02, 0.1])
def test_in_a_dense_network_no_more_is_removed_than_was_reversed(share):
    chance = random.Random(0)
    ends = {f"e{n}": sorted(chance.sample(range(40), 2)) for n in range(60)}
    by_order = {order: base for base, order in r.ENDPOINT_ORDERS.items()}
    network = [
        Constraint(a, by_order[tuple((x > y) - (x < y) for x in ends[a] for y in ends[b])], b)
        for a, b in combinations(ends, 2)
    ]
    planted = chance.sample(range(len(network)), round(share * len(network)))
    for at in planted:
        network[at] = Constraint(network[at].target, network[at].relation, network[at].source)
    removed = unsatisfied(network, [1] * len(network), math.inf)
    assert len(removed) <= len(planted) and is_consistent(without(network, removed))
    if len(planted) > MAX_CONFLICTS:
        removal = fewest_removals(network, [0.5] * len(network), seconds=600)
        assert removal.is_exact and MAX_CONFLICTS < len(removal.positions) <= len(planted)


def test_one_believed_link_goes_before_two_doubted_ones():
    network = [Constraint(a, r.BEFORE, b) for a, b in ("ab", "bc", "ca", "bd", "da")]
    assert fewest_removals(network, [1, 0, 0, 0, 0]).positions == {0}


@given(networks)
def test_the_matrices_say_what_the_closure_says(network):
    closure = Closure(consistent_part(network))
    orders = Orders(closure, NODES)
    for a, b in PAIRS:
        cell, relation = (NODES.index(a), NODES.index(b)), closure.relation(a, b)
        assert orders.relations[cell] & relation == relation
        assert closure.has_inequalities or orders.relations[cell] == relation
        for algebra in ALGEBRAS.values():
            assert orders.settled(algebra)[cell] == bool(algebra.simple(int(orders.relations[cell])))


@given(networks)
def test_an_arrangement_claims_only_the_order_that_follows(network):
    network = consistent_part(network)
    closure = Closure(network)
    extents, ticks = arrange(PointGraph(enumerate(network)), dict.fromkeys(NODES, 1))
    assert extents.keys() == {end for link in network for end in (link.source, link.target)}
    for (a, first), (b, second) in permutations(extents.items(), 2):
        assert 0 <= first.start[0] <= first.end[1] <= ticks + 1
        if first.end[1] <= second.start[0]:
            assert not closure.relation(a, b) & ~(r.BEFORE | r.MEETS)
