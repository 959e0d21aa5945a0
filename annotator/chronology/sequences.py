"""Listing a partial order so that only what is numbered claims an order."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from annotator.algebra.closure import Point
from annotator.chronology.places import bits

# A reader cannot hold more lists than this side by side.
_MOST_SEQUENCES = 6


@dataclass(frozen=True, slots=True)
class Listing:
    """A listing has each event once: in a step of a sequence, or among the loose ones."""

    sequences: list[list[list[str]]]
    """Every event of a step begins before every event of the next. Nothing is claimed within a step."""
    loose: list[str]
    neighbours: dict[str, tuple[str | None, str | None]]
    """For a loose event, this names one that begins before it and one that begins after it, if any does."""


def list_in_order(starts: Mapping[str, Point]) -> Listing:
    """Take the longest chain, give the other events a step of it where they fit one, and repeat on the rest.

    `starts` is in the order of the text, which decides whatever the links leave open.
    """
    names = {point.number: event for event, point in starts.items()}
    ranks = {point.number: rank for rank, point in enumerate(starts.values())}
    all_levels = levels = _levels(list(starts.values()))
    left = dict(starts)
    sequences: list[list[list[str]]] = []
    while len(levels) > 1 and len(sequences) < _MOST_SEQUENCES:
        steps, allowed = [], -1
        for level in reversed(levels):
            point = left.pop(names[min(bits(level & allowed), key=ranks.__getitem__)])
            steps.append(1 << point.number)
            allowed = point.later
        left = {event: point for event, point in left.items() if not _join(steps, point)}
        sequences.append([[names[at] for at in sorted(bits(step), key=ranks.__getitem__)] for step in steps])
        levels = _levels(list(left.values()))

    def nearest(points: int, among: Sequence[int]) -> str | None:
        found = next((level & points for level in among if level & points), 0)
        return names[found.bit_length() - 1] if found else None

    everyone, earliest_first = sum(all_levels), all_levels[::-1]
    neighbours = {
        event: (nearest(point.earlier, all_levels), nearest(point.later, earliest_first))
        for event, point in left.items()
        if (point.earlier | point.later) & everyone
    }
    return Listing(sequences, list(left), neighbours)


def _levels(points: Sequence[Point]) -> list[int]:
    """Level n holds the points from which the longest chain of later ones has n steps."""
    levels: list[int] = []
    for point in sorted(points, key=lambda point: point.later.bit_count()):
        height = bisect_left(levels, True, key=lambda level: not level & point.later)
        if height == len(levels):
            levels.append(0)
        levels[height] |= 1 << point.number
    return levels


def _join(steps: list[int], point: Point) -> bool:
    """Add the point to a step if it is after all of the step before, and before all of the next."""
    at = bisect_left(steps, True, key=lambda step: step & point.earlier != step)
    if at == len(steps) or (at + 1 < len(steps) and steps[at + 1] & point.later != steps[at + 1]):
        return False
    steps[at] |= 1 << point.number
    return True
