"""One way of laying consistent intervals along a line, and how far each could move."""

from dataclasses import dataclass

from annotator.algebra.points import PointGraph


@dataclass(frozen=True, slots=True)
class Extent:
    """Positions from 0 to 1, which show order and not duration."""

    start: float
    end: float
    earliest: float | None
    """Where the last thing is that is known to come before its start; None if nothing is."""
    latest: float | None
    """Likewise, the first thing known to come after its end."""


def arrange(graph: PointGraph) -> dict[str, Extent]:
    """Each point stands midway between the first and the last step at which it could. The graph must be consistent.

    A point that may or may not equal the next is put before it, so that only what must be equal lines up by force.
    """
    number = graph.component_of
    onward = [
        {number[later] for point in component for later, _, _ in graph.edges[point]} - {own}
        for own, component in enumerate(graph.components)
    ]
    # Components are listed latest first.
    after, before = [0] * len(onward), [0] * len(onward)
    for own, successors in enumerate(onward):
        after[own] = max((after[successor] + 1 for successor in successors), default=0)
    for own in reversed(range(len(onward))):
        for successor in onward[own]:
            before[successor] = max(before[successor], before[own] + 1)
    steps = max(after, default=0)
    doubled = [first + steps - last for first, last in zip(before, after, strict=True)]
    ranks = {value: rank for rank, value in enumerate(sorted(set(doubled)))}
    places = [ranks[value] / max(1, len(ranks) - 1) for value in doubled]
    floor: dict[int, float] = {}
    for own, successors in enumerate(onward):
        for other in successors:
            floor[other] = max(floor.get(other, 0.0), places[own])
    return {
        interval: Extent(
            places[number[start]],
            places[number[start + 1]],
            floor.get(number[start]),
            min((places[point] for point in onward[number[start + 1]]), default=None),
        )
        for interval, start in graph.starts.items()
    }
