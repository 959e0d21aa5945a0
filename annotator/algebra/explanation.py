"""Finding the few constraints from which a relation follows."""

from collections.abc import Collection

from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import shortest_path
from annotator.algebra.points import Numbered, PointGraph, endpoint_orders
from annotator.algebra.relations import Constraint

# Paring is quadratic, and a longer chain is one path, of which every step is needed anyway.
_MOST_PARED = 40


def explain(
    constraints: Numbered, claim: Constraint, graph: PointGraph, free: Collection[int] = ()
) -> list[int]:
    """The positions of constraints that imply `claim`, as all of them together must. `graph` is theirs.

    Each order of endpoints that the claim states gets its shortest path, in which the `free` are not counted. So a
    chain for "before" is as short as any. One for "includes" joins two paths, less what the other makes needless.

    >>> from annotator.algebra.relations import BEFORE
    >>> links = [Constraint(a, BEFORE, b) for a, b in ("ab", "bc", "cd", "bd")]
    >>> explain(links, Constraint("a", BEFORE, "d"), PointGraph(enumerate(links)))
    [0, 3]
    """

    def suffices(positions: Collection[int]) -> bool:
        return Closure(constraints[at] for at in positions).implies(claim)

    def needed(given: list[int], candidates: list[int]) -> list[int]:
        """Those of the candidates that must join the given, found by halving (Junker's QuickXplain)."""
        if suffices(given):
            return []
        if len(candidates) <= 1:
            return candidates
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        of_second = needed(given + first, second)
        return needed(given + of_second, first) + of_second

    found: set[int] = set()
    for early, late, strict in endpoint_orders(claim.relation):
        points = [graph.starts[end] + side for end in (claim.source, claim.target) for side in (0, 1)]
        found |= shortest_path(graph, points[early], points[late], strict=strict, free=free)[0]
    if not suffices(found):
        # That two intervals differ is no path.
        found.update(needed(sorted(found), sorted(graph.positions() - found)))
    return sorted(needed([], sorted(found)) if len(found) <= _MOST_PARED else found)
