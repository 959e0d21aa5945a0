"""A quick way to satisfy most constraints: lay the intervals on a line, and move each in turn to its best place.

It proves nothing, but on a dense graph it comes close to the best, because each interval has many witnesses.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.algebra.points import point_form
from annotator.algebra.relations import Constraint

# The places of an interval are a table whose side is twice this, so one with more different neighbours stays put.
_MOST_LEVELS = 1000
Line = NDArray[np.float64]


def unsatisfied(constraints: Sequence[Constraint], weights: Sequence[float], deadline: float) -> set[int]:
    """Return the positions of the constraints that a good layout breaks. It ignores that two intervals must differ.

    >>> from annotator.algebra.relations import BEFORE
    >>> unsatisfied([Constraint(a, BEFORE, b) for a, b in ("ab", "bc", "ca")], [2, 1, 2], float("inf"))
    {1}
    """
    starts: dict[str, int] = {}
    edges = []
    for position, constraint in enumerate(constraints):
        a, b = (starts.setdefault(end, 2 * len(starts)) for end in (constraint.source, constraint.target))
        points = a, a + 1, b, b + 1
        edges += [
            (points[early], points[late], strict, position)
            for early, late, strict in point_form(constraint.relation).edges
        ]
    if not edges:
        return set()
    earlier, later, strict, owner = np.array(edges).T
    line = _by_votes(earlier, later, 2 * len(starts))
    intervals = _intervals(edges, weights)
    while time.monotonic() < deadline and sum([interval.move(line) for interval in intervals]):
        line = np.unique(line, return_inverse=True)[1].astype(float)
    return set(owner[np.where(strict, line[earlier] >= line[later], line[earlier] > line[later])].tolist())


def _by_votes(earlier: NDArray[np.int_], later: NDArray[np.int_], points: int) -> Line:
    """Put each interval by the share of its edges that lead to it."""
    after, before = (np.bincount(ends // 2, minlength=points // 2) for ends in (later, earlier))
    places = np.unique((after + 1) / (after + before + 2), return_inverse=True)[1]
    return np.stack([2.0 * places, 2.0 * places + 1], axis=1).ravel()


@dataclass(frozen=True, slots=True)
class _Interval:
    """An interval has one entry in each array for each edge that touches it."""

    start: int
    end: NDArray[np.int_]
    """This is 0 where the edge is at its start, and 1 where it is at its end."""
    other: NDArray[np.int_]
    leaves: NDArray[np.bool_]
    strict: NDArray[np.int_]
    constraint: NDArray[np.int_]
    """This indexes `weights`."""
    weights: Line

    def move(self, line: Line) -> bool:
        """Move to the place that satisfies the most weight, and say whether that was a gain."""
        levels, level = np.unique(line[self.other], return_inverse=True)
        if len(levels) > _MOST_LEVELS:
            return False
        # The odd slots are the levels, and the even ones are the gaps around them.
        gains = self._gains(2 * level + 1, 2 * len(levels) + 1)
        own = line[self.start : self.start + 2]
        now = np.searchsorted(levels, own) + np.searchsorted(levels, own, side="right")
        best = np.array(np.unravel_index(gains.argmax(), gains.shape))
        if gains[tuple(best)] <= gains[tuple(now)] + 1e-9:
            return False
        fences = np.concatenate([[levels[0] - 1], levels, [levels[-1] + 1]])
        below, above = fences[(best + 1) // 2], fences[best // 2 + 1]
        own[:] = below + (above - below) * np.array([1, 2]) / 3
        return True

    def _gains(self, slot: NDArray[np.int_], slots: int) -> Line:
        """Return the satisfied weight for each slot of the start and of the end. A constraint allows a rectangle."""
        first, past = np.zeros((2, len(self.weights)), int), np.full((2, len(self.weights)), slots)
        np.maximum.at(first, (self.end, self.constraint), np.where(self.leaves, 0, slot + self.strict))
        np.minimum.at(past, (self.end, self.constraint), np.where(self.leaves, slot + 1 - self.strict, slots))
        past = np.maximum(first, past)
        corners = np.zeros((slots + 1, slots + 1))
        for rows, columns, sign in ((first, first, 1), (first, past, -1), (past, first, -1), (past, past, 1)):
            np.add.at(corners, (rows[0], columns[1]), sign * self.weights)
        gains = corners.cumsum(0).cumsum(1)[:slots, :slots]
        # An interval ends after it starts, so both ends can share a gap but not a level.
        each = np.arange(slots)
        return np.where(each[:, None] + each[:, None] % 2 <= each, gains, -1.0)


def _intervals(edges: Sequence[tuple[int, int, bool, int]], weights: Sequence[float]) -> list[_Interval]:
    touching = defaultdict(list)
    for early, late, strict, position in edges:
        touching[early - early % 2].append((early % 2, late, True, strict, position))
        touching[late - late % 2].append((late % 2, early, False, strict, position))
    intervals, all_weights = [], np.array(weights, float)
    for start, own in touching.items():
        end, other, leaves, is_strict, owner = np.array(own).T
        positions, constraint = np.unique(owner, return_inverse=True)
        intervals.append(
            _Interval(start, end, other, leaves > 0, is_strict, constraint, all_weights[positions])
        )
    return intervals
