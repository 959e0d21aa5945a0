"""The fewest constraints whose removal leaves the rest consistent.

This is NP-hard, as it contains the feedback arc set. It is solved as an implicit hitting set: an integer program
picks the cheapest way to break the conflicts known so far, and what is left is searched for more. A large
removal is first sought by local search, whose answer bounds the exact search and gives it its first conflicts.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import MAX_CONFLICTS, find_conflicts, suspects
from annotator.algebra.points import PointGraph, is_consistent
from annotator.algebra.relations import Constraint

SECONDS = 20.0
_FEW = 10


@dataclass(frozen=True, slots=True)
class Removal:
    positions: frozenset[int]
    at_least: int
    """No removal is smaller than this."""

    @property
    def is_exact(self) -> bool:
        return len(self.positions) == self.at_least


def fewest_removals(
    constraints: Sequence[Constraint],
    beliefs: Sequence[float],
    facts: Sequence[Constraint] = (),
    seconds: float = SECONDS,
) -> Removal:
    """Of equally small removals, the one with the least belief, each from 0 to 1. The `facts` always stay.

    When time runs out, the result is the best found: consistent, and with nothing that could be put back.

    >>> from annotator.algebra.relations import BEFORE
    >>> cycle = [Constraint(a, BEFORE, b) for a, b in ("ab", "bc", "ca")]
    >>> set(fewest_removals(cycle, [0.9, 0.2, 0.8]).positions)
    {1}
    """
    deadline = time.monotonic() + seconds
    everything = [*constraints, *facts]
    tangle = sorted(suspects(PointGraph(enumerate(everything))))
    movable = sorted((at for at in tangle if at < len(constraints)), key=lambda at: -beliefs[at])
    firm = [everything[at] for at in tangle if at >= len(constraints)]

    def completed(removed: Collection[int]) -> set[int]:
        """Keep what fits, the most believed first and the `removed` last."""
        closure = Closure(firm)
        return {at for at in sorted(movable, key=removed.__contains__) if not closure.add(constraints[at])}

    known: list[list[int]] = []
    removed: set[int] = set()
    best, at_least = completed(removed), 0
    if len(best) > _FEW:
        from annotator.algebra.local_search import unsatisfied

        weights = [*(1 + beliefs[at] / len(movable) for at in movable), *[2.0 * len(movable)] * len(firm)]
        broken = unsatisfied([*(constraints[at] for at in movable), *firm], weights, deadline)
        best = min(best, completed({movable[at] for at in broken if at < len(movable)}), key=len)
        known = list(_separate_triangles(constraints, movable, best))
        at_least = len(known)
        # No search could end in time on so many, and it could only choose among equally small removals.
        if at_least == len(best) > MAX_CONFLICTS:
            return Removal(frozenset(best), at_least)
    while True:
        left = [at for at in movable if at not in removed]
        found = find_conflicts(
            [*(constraints[at] for at in left), *firm], facts=range(len(left), len(left) + len(firm))
        ).conflicts
        if not found:
            return Removal(frozenset(removed), len(removed))
        # These share no constraint, so each needs a removal of its own.
        at_least = max(at_least, len(found))
        known += ([left[at] for at in conflict if at < len(left)] for conflict in found)
        hitting = _cheapest_hitting_set(known, beliefs, deadline - time.monotonic())
        if hitting is None:
            return Removal(frozenset(best), at_least)
        removed, at_least = hitting, max(at_least, len(hitting))
        best = min(best, completed(removed), key=len)


def _separate_triangles(
    constraints: Sequence[Constraint], among: Sequence[int], removed: Collection[int]
) -> Iterator[list[int]]:
    """For each removed constraint, find two kept ones that contradict it. No two triangles share a constraint."""
    free: dict[str, dict[str, int]] = defaultdict(dict)
    for at in among:
        if at not in removed:
            source, target = constraints[at].source, constraints[at].target
            free[source][target] = free[target][source] = at
    for at in sorted(removed):
        ends = constraints[at].source, constraints[at].target
        for third in [third for third in free[ends[0]] if third in free[ends[1]]]:
            triangle = [at, *(free[end][third] for end in ends)]
            if not is_consistent(constraints[side] for side in triangle):
                yield triangle
                for end in ends:
                    del free[end][third], free[third][end]
                break


def _cheapest_hitting_set(sets: list[list[int]], beliefs: Sequence[float], seconds: float) -> set[int] | None:
    """None if it is not found in time."""
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_matrix

    if seconds <= 0:
        return None
    members, columns = np.unique(np.concatenate(sets), return_inverse=True)
    matrix = csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, sets)])))
    # All the beliefs of a hitting set together weigh less than one more member.
    costs = len(sets) + 1 + np.array([beliefs[at] for at in members])
    options = {"time_limit": seconds, "mip_rel_gap": 0}
    solved = milp(
        costs, integrality=1, bounds=Bounds(0, 1), constraints=LinearConstraint(matrix, 1), options=options
    )
    return set(members[solved.x > 0.5].tolist()) if solved.success else None
