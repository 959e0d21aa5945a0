"""The fast reasoner: all that a consistent set of constraints implies, as bit sets over endpoints."""

from collections.abc import Hashable, Iterable
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

from annotator.algebra.points import PointGraph, point_form
from annotator.algebra.relations import ANYTHING, BASE, ENDPOINT_ORDERS, EQUALS, Constraint, Relation, members

_EARLIER, _SAME, _LATER = 1, 2, 4
_ENDPOINT_PAIRS = ((0, 0), (0, 1), (1, 0), (1, 1))
_TOUCHING = sum(base for base in BASE if 0 in ENDPOINT_ORDERS[base])


@cache
def allowed_by_orders(*possible: int) -> Relation:
    """The base relations that fit what is possible for each of the four pairs of endpoints.

    For each, 1 says that the first point may be earlier, 2 that it may be the same, and 4 that it may be later.
    """
    return sum(
        base
        for base, order in ENDPOINT_ORDERS.items()
        if all(signs >> (sign + 1) & 1 for signs, sign in zip(possible, order, strict=True))
    )


class Point(NamedTuple):
    """A point is the start or the end of an interval. The other fields are bit sets of points' numbers."""

    number: int
    earlier: int
    no_later: int
    no_earlier: int
    later: int


class Closure:
    """Answers exactly which relations remain possible between two intervals, and grows by `add`.

    Raises:
        ValueError: the constraints contradict each other. `find_conflicts` says which to leave out.

    >>> from annotator.algebra.relations import BEFORE, DURING
    >>> closure = Closure([Constraint("a", BEFORE, "b"), Constraint("c", DURING, "b")])
    >>> closure.relation("a", "c") == BEFORE
    True
    """

    def __init__(self, constraints: Iterable[Constraint] | PointGraph = ()) -> None:
        graph = constraints if isinstance(constraints, PointGraph) else PointGraph(enumerate(constraints))
        if not graph.is_consistent():
            raise ValueError("the constraints are inconsistent")
        self._starts = dict(graph.starts)
        self._distinct = [(a, b) for a, b, _ in graph.distinct]
        self._graph = graph
        # For each point: those known to be no earlier, and those strictly later.
        self._onward, self._later = onwards, laters = [0] * len(graph.edges), [0] * len(graph.edges)
        edges = graph.edges
        for component in graph.components:
            onward = later = 0
            for point in component:
                onward |= 1 << point
                for successor, strict, _ in edges[point]:
                    if strict:
                        later |= onwards[successor]
                    else:
                        onward |= onwards[successor]
                        later |= laters[successor]
            for point in component:
                onwards[point] = onward | later
                laters[point] = later

    @cached_property
    def _mirror(self) -> tuple[list[int], list[int]]:
        """For each point: those known to be no later, and strictly earlier. Only growing and placing need these."""
        graph = self._graph
        backwards, earliers = [0] * len(graph.edges), [0] * len(graph.edges)
        for component in reversed(graph.components):
            backward = earlier = 0
            for point in component:
                backward |= backwards[point] | 1 << point
                earlier |= earliers[point]
            for point in component:
                backwards[point], earliers[point] = backward, earlier
                for successor, strict, _ in graph.edges[point]:
                    backwards[successor] |= backward
                    earliers[successor] |= backward if strict else earlier
        return backwards, earliers

    def copy(self) -> "Closure":
        twin = Closure.__new__(Closure)
        for name in ("_starts", "_distinct", "_onward", "_later"):
            setattr(twin, name, getattr(self, name).copy())
        twin._mirror = self._mirror[0].copy(), self._mirror[1].copy()
        return twin

    def relation(self, source: str, target: str) -> Relation:
        """Every base relation in which `source` can stand to `target`."""
        if source == target:
            return EQUALS
        a, b = self._starts.get(source), self._starts.get(target)
        if a is None or b is None:
            return ANYTHING
        order = self._order
        possible = allowed_by_orders(order(a, b), order(a, b + 1), order(a + 1, b), order(a + 1, b + 1))
        if self._distinct and possible & (possible - 1):
            possible -= sum(base for base in members(possible & _TOUCHING) if self._collapses(a, base, b))
        return possible

    def implies(self, constraint: Constraint) -> bool:
        return not self.relation(constraint.source, constraint.target) & ~constraint.relation

    def add(self, constraint: Constraint) -> bool:
        """Add the constraint if it is consistent with the rest, and say whether it was."""
        possible = self.relation(constraint.source, constraint.target)
        if not possible & constraint.relation:
            return False
        if possible & ~constraint.relation:
            a, b = self._start(constraint.source), self._start(constraint.target)
            points = a, a + 1, b, b + 1
            form = point_form(constraint.relation)
            for early, late, strict in form.edges:
                self._add_edge(points[early], points[late], strict)
            if form.distinct:
                self._distinct.append((a, b))
        return True

    def place(self, interval: str) -> float:
        """A position from -1 to 1 that is smaller for an interval that is before another; 0 if unknown."""
        start = self._starts.get(interval)
        if start is None:
            return 0.0
        earlier, later = self._mirror[0][start].bit_count(), self._onward[start + 1].bit_count()
        return (earlier - later) / (earlier + later)

    def identity(self, interval: str) -> Hashable:
        """The same for two intervals just when they must be equal."""
        start = self._starts.get(interval)
        return interval if start is None else (self._onward[start], self._onward[start + 1])

    def endpoints(self, interval: str) -> list[tuple[int, int, int]]:
        """For its start and its end: the point's number, and as bit sets the points no earlier and strictly later.

        An interval that the closure has not met is added.
        """
        start = self._start(interval)
        return [(point, self._onward[point], self._later[point]) for point in (start, start + 1)]

    def points(self, interval: str) -> tuple[Point, Point] | None:
        """Return an interval's start and its end, which has the next number, or None if nothing is known of it."""
        if (start := self._starts.get(interval)) is None:
            return None
        backward, earlier = self._mirror
        first, last = (
            Point(at, earlier[at], backward[at], self._onward[at], self._later[at])
            for at in (start, start + 1)
        )
        return first, last

    @property
    def has_inequalities(self) -> bool:
        """Whether it knows of intervals that must differ, which the order of their endpoints does not show."""
        return bool(self._distinct)

    def _order(self, first: int, second: int) -> int:
        if self._onward[first] >> second & 1:
            if self._later[first] >> second & 1:
                return _EARLIER
            return _SAME if self._onward[second] >> first & 1 else _EARLIER | _SAME
        if self._onward[second] >> first & 1:
            return _LATER if self._later[second] >> first & 1 else _LATER | _SAME
        return _EARLIER | _SAME | _LATER

    def _collapses(self, a: int, base: Relation, b: int) -> bool:
        """Whether merging the endpoints that `base` equates would equate two intervals that must differ."""
        onward, backward = self._onward, self._mirror[0]
        merged = [
            (onward[a + i] | onward[b + j]) & (backward[a + i] | backward[b + j])
            for (i, j), sign in zip(_ENDPOINT_PAIRS, ENDPOINT_ORDERS[base], strict=True)
            if sign == 0
        ]

        def same(p: int, q: int) -> bool:
            return onward[p] == onward[q] or any(points >> p & points >> q & 1 for points in merged)

        # Two intervals differ now, so they can only be equated if each has an end among the merged points.
        moved = reduce(or_, merged)
        touched = [(x, y) for x, y in self._distinct if moved >> x & 3 and moved >> y & 3]
        return any(same(x, y) and same(x + 1, y + 1) for x, y in touched)

    def _start(self, interval: str) -> int:
        start = self._starts.get(interval)
        if start is None:
            backward, earlier = self._mirror
            start = self._starts[interval] = len(self._onward)
            self._onward += [3 << start, 2 << start]
            self._later += [2 << start, 0]
            backward += [1 << start, 3 << start]
            earlier += [0, 1 << start]
        return start

    def _add_edge(self, early: int, late: int, strict: bool) -> None:
        onward, later, (backward, earlier) = self._onward, self._later, self._mirror
        if (later if strict else onward)[early] >> late & 1:
            return
        before, strictly_before = backward[early], earlier[early]
        after, strictly_after = onward[late], later[late]
        # What is already strictly before the late point, or strictly after the early one, learns nothing.
        sources, targets = before & ~earlier[late], after & ~later[early]
        while sources:
            point = sources.bit_length() - 1
            sources ^= 1 << point
            later[point] |= after if strict or strictly_before >> point & 1 else strictly_after
            onward[point] |= after
        while targets:
            point = targets.bit_length() - 1
            targets ^= 1 << point
            earlier[point] |= before if strict or strictly_after >> point & 1 else strictly_before
            backward[point] |= before
