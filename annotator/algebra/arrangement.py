"""Laying intervals along a line, so that position claims only the order that follows."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

from annotator.algebra.closure import Closure, Point
from annotator.algebra.points import PointGraph

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Extent:
    """An extent gives the first and the last tick at which an interval's start, and its end, may lie."""

    start: Range
    end: Range


def arrange(graph: PointGraph, weights: Mapping[str, int]) -> tuple[dict[str, Extent], int]:
    """Return the extents of the weighted intervals that the graph knows, and the number of ticks.

    The ticks, numbered from 1, are endpoints whose order is known: the chain of them that weighs most. Tick 0
    stands for all time before them, and the one after the last for all time after. The graph must be consistent.
    """
    closure = Closure(graph)
    known = {interval: ends for interval in weights if (ends := closure.points(interval))}
    worth = [0] * len(graph.components)
    points: dict[int, Point] = {}
    for interval, ends in known.items():
        for point in ends:
            own = graph.component_of[point.number]
            worth[own], points[own] = worth[own] + weights[interval], point
    ticks = [points[own].number for own in _heaviest_chain(graph, worth) if own in points]

    def reach(point: Point) -> Range:
        return (
            bisect_left(ticks, True, key=lambda tick: not point.no_later >> tick & 1),
            bisect_left(ticks, True, key=lambda tick: bool(point.no_earlier >> tick & 1)) + 1,
        )

    return {interval: Extent(reach(start), reach(end)) for interval, (start, end) in known.items()}, len(
        ticks
    )


def _heaviest_chain(graph: PointGraph, worth: list[int]) -> list[int]:
    """Components are listed latest first, so those that follow one have been weighed before it."""
    totals: list[int] = []
    following: list[int | None] = []
    for own, component in enumerate(graph.components):
        onward = {graph.component_of[later] for point in component for later, _, _ in graph.edges[point]}
        best = max(onward - {own}, key=totals.__getitem__, default=None)
        following.append(best)
        totals.append(worth[own] + (0 if best is None else totals[best]))
    chain, at = [], max(range(len(totals)), key=totals.__getitem__, default=None)
    while at is not None:
        chain.append(at)
        at = following[at]
    return chain
