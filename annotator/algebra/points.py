"""Interval constraints as a directed graph over endpoints, in which a contradiction is a cycle.

Interval number n has the points 2n (its start) and 2n + 1 (its end). An edge says "earlier than" if it is
strict and "no later than" if not; two opposite loose edges make points equal.
"""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import itemgetter

from annotator.algebra.relations import BASE, ENDPOINT_ORDERS, EQUALS, Constraint, Relation, describe, members

OWN = -1
"""Stands in place of a constraint's position on the edge from an interval's start to its end."""

Edge = tuple[int, bool, int]
"""The later point, whether the edge is strict, and the position of the constraint that gave it."""
Numbered = Sequence[Constraint] | Mapping[int, Constraint]
"""Constraints by their positions."""


@dataclass(frozen=True, slots=True)
class PointForm:
    """A relation in terms of the points 0 and 1 (the source's) and 2 and 3 (the target's)."""

    edges: tuple[tuple[int, int, bool], ...]
    distinct: bool
    """Whether it also says that the two intervals are not equal, which no edge can."""


@cache
def point_form(relation: Relation) -> PointForm:
    """Translate a relation. Every simple relation of the three algebras has a form, as has every relType.

    Raises:
        ValueError: it has none, like "before or after". Only `saturate` can reason with such a relation.
    """
    edges = endpoint_orders(relation)
    allowed = _allowed_by(edges)
    if not relation or allowed & ~relation not in (0, EQUALS):
        raise ValueError(f"{describe(relation)} cannot be written as an order of endpoints")
    return PointForm(edges, distinct=allowed != relation)


def endpoint_orders(relation: Relation) -> tuple[tuple[int, int, bool], ...]:
    """The edges that hold in every member of a relation, less those that follow from the others."""
    signs = [{ENDPOINT_ORDERS[base][slot] for base in members(relation)} for slot in range(4)]
    edges = []
    for (first, second), possible in zip(product((0, 1), (2, 3)), signs, strict=True):
        if 1 not in possible:
            edges.append((first, second, 0 not in possible))
        if -1 not in possible:
            edges.append((second, first, 0 not in possible))
    allowed = _allowed_by(edges)
    for edge in list(edges):
        if _allowed_by([other for other in edges if other != edge]) == allowed:
            edges.remove(edge)
    return tuple(edges)


def _allowed_by(edges: Sequence[tuple[int, int, bool]]) -> Relation:
    def holds(base: Relation, early: int, late: int, strict: bool) -> bool:
        order = ENDPOINT_ORDERS[base]
        sign = order[2 * early + late - 2] if early < late else -order[2 * late + early - 2]
        return sign < 0 if strict else sign <= 0

    return sum(base for base in BASE if all(holds(base, *edge) for edge in edges))


class PointGraph:
    """The graph of some numbered constraints, with its strongly connected components.

    Points in one component must be equal, so a strict edge inside a component is a contradiction, and so are
    two intervals that are said to differ but have both ends in the same components. There is no other kind
    (Nebel & Bürckert 1995: these relations are ORD-Horn).
    """

    def __init__(self, constraints: Iterable[tuple[int, Constraint]]) -> None:
        self.starts: dict[str, int] = {}
        self.edges: list[list[Edge]] = []
        self.distinct: list[tuple[int, int, int]] = []
        """The starts of two intervals that must differ, and the constraint that says so."""
        self._add(constraints)
        self._find_components()

    def changed(self, dropped: Mapping[int, Constraint], added: Mapping[int, Constraint]) -> "PointGraph":
        """Return the graph with some constraints taken out and others put in. Only their own edges are made anew."""
        twin = copy.copy(self)
        twin.starts, twin.edges = dict(self.starts), list(self.edges)
        twin.distinct = [entry for entry in self.distinct if entry[2] not in dropped]
        touched = {end for own in (*dropped.values(), *added.values()) for end in (own.source, own.target)}
        points = [self.starts[name] + end for name in touched if name in self.starts for end in (0, 1)]
        for point in points:
            twin.edges[point] = [edge for edge in self.edges[point] if edge[2] not in dropped]
        twin._add(added.items())
        # Ties between paths are then broken as in a graph that is built afresh.
        for point in points:
            twin.edges[point].sort(key=itemgetter(2))
        twin.distinct.sort(key=itemgetter(2))
        twin._forget_unconstrained(touched if dropped else ())
        twin._find_components()
        return twin

    def _forget_unconstrained(self, names: Iterable[str]) -> None:
        """Their points stay, so that the other points keep their numbers."""
        edges = self.edges
        idle = {at: name for name in names if len(edges[at := self.starts[name]]) + len(edges[at + 1]) == 1}
        if idle:
            used = {later & ~1 for own in edges for later, _, position in own if position != OWN}
            for start in idle.keys() - used - {start for entry in self.distinct for start in entry[:2]}:
                del self.starts[idle[start]]

    def positions(self) -> set[int]:
        """Return the positions of the constraints that say anything."""
        found = {position for own in self.edges for _, _, position in own}
        return found.union(position for _, _, position in self.distinct) - {OWN}

    def _add(self, constraints: Iterable[tuple[int, Constraint]]) -> None:
        starts, edges = self.starts, self.edges
        for position, constraint in constraints:
            if (a := starts.setdefault(constraint.source, len(edges))) == len(edges):
                edges += [(a + 1, True, OWN)], []
            if (b := starts.setdefault(constraint.target, len(edges))) == len(edges):
                edges += [(b + 1, True, OWN)], []
            points = a, a + 1, b, b + 1
            form = point_form(constraint.relation)
            for early, late, strict in form.edges:
                edges[points[early]].append((points[late], strict, position))
            if form.distinct:
                self.distinct.append((a, b, position))

    def _find_components(self) -> None:
        self.components = _strong_components(self.edges)
        """Latest first: an edge never leads to a component further down this list."""
        self.component_of = [0] * len(self.edges)
        for number, component in enumerate(self.components):
            for point in component:
                self.component_of[point] = number
        self._cyclic = [
            component
            for component in self.components
            if len(component) > 1 and self._has_strict_edge(component)
        ]

    def _has_strict_edge(self, component: list[int]) -> bool:
        number, own = self.component_of, self.component_of[component[0]]
        for point in component:
            for later, strict, _ in self.edges[point]:
                if strict and number[later] == own:
                    return True
        return False

    def inner_edges(self, component: Iterable[int]) -> Iterator[tuple[int, Edge]]:
        """The edges that stay inside a component, each with the point it leaves."""
        number = self.component_of
        return (
            (point, edge)
            for point in component
            for edge in self.edges[point]
            if number[edge[0]] == number[point]
        )

    def cyclic_components(self) -> list[list[int]]:
        """Those that hold a strict edge."""
        return self._cyclic

    def collapsed_pairs(self) -> list[tuple[int, int, int]]:
        """The entries of `distinct` whose intervals the edges force to be equal."""
        number = self.component_of
        return [
            (a, b, position)
            for a, b, position in self.distinct
            if number[a] == number[b] and number[a + 1] == number[b + 1]
        ]

    def entangled_with(self, first: str, second: str) -> set[str]:
        """Return the intervals that could be in a contradiction with a new constraint on these two.

        Such a contradiction is a cycle, so they have a point on a path from the pair's points back to those points.
        """
        ends = {self.starts[name] + end for name in (first, second) if name in self.starts for end in (0, 1)}
        leading_back = set(ends)
        for component in self.components:
            if any(
                point in leading_back or any(edge[0] in leading_back for edge in self.edges[point])
                for point in component
            ):
                leading_back.update(component)
        reached, frontier = set(ends), list(ends)
        while frontier:
            found = ({edge[0] for edge in self.edges[frontier.pop()]} & leading_back) - reached
            reached |= found
            frontier += found
        # Two intervals that must differ may lack only one more equality, anywhere in the graph.
        if self.distinct:
            reached.update(*(component for component in self.components if len(component) > 1))
        return {first, second} | {
            name for name, at in self.starts.items() if at in reached or at + 1 in reached
        }

    def is_consistent(self) -> bool:
        return not self.cyclic_components() and not self.collapsed_pairs()


def is_consistent(constraints: Iterable[Constraint]) -> bool:
    """Whether the constraints, each between two different intervals, can all hold. Takes linear time."""
    return PointGraph(enumerate(constraints)).is_consistent()


def _strong_components(edges: list[list[Edge]]) -> list[list[int]]:
    """Tarjan's algorithm on adjacency lists. This runs at every edit, too often to build a networkx graph."""
    done = len(edges) + 1
    rank = [0] * len(edges)
    components: list[list[int]] = []
    open_points: list[int] = []
    for root in range(len(edges)):
        if rank[root]:
            continue
        open_points.append(root)
        rank[root] = 1
        path = [(root, 1, iter(edges[root]))]
        while path:
            point, entered, remaining = path[-1]
            for later, _, _ in remaining:
                if not rank[later]:
                    if not edges[later]:
                        rank[later] = done
                        components.append([later])
                        continue
                    open_points.append(later)
                    rank[later] = len(open_points)
                    path.append((later, len(open_points), iter(edges[later])))
                    break
                if rank[later] < rank[point]:
                    rank[point] = rank[later]
            else:
                path.pop()
                if rank[point] == entered == len(open_points):
                    components.append([open_points.pop()])
                    rank[point] = done
                elif rank[point] == entered:
                    components.append(open_points[entered - 1 :])
                    del open_points[entered - 1 :]
                    for member in components[-1]:
                        rank[member] = done
                elif rank[point] < rank[path[-1][0]]:
                    rank[path[-1][0]] = rank[point]
    return components
