"""Saturation by path consistency (Allen 1983), for any disjunctive relations."""

from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cache

from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.relations import ANYTHING, EQUALS, Constraint, Relation, converse
from annotator.errors import TlinkerError


class InconsistentError(TlinkerError):
    """No relation is left between the two intervals of `pair`."""

    def __init__(self, source: str, target: str) -> None:
        super().__init__(f"No relation between {source} and {target} fits the other links.")
        self.pair = source, target


def saturate(constraints: Iterable[Constraint], algebra: Algebra = ALLEN) -> dict[tuple[str, str], Relation]:
    """Narrow each pair's relation by every path of two steps, until nothing changes.

    The result holds both directions of each pair about which something is known. In a coarser algebra, the
    constraints and each composition are first converted into it. The time is cubic in the intervals.

    Raises:
        InconsistentError: the constraints cannot all hold.

    >>> from annotator.algebra.relations import BEFORE
    >>> saturate([Constraint("a", BEFORE, "b"), Constraint("b", BEFORE, "c")])["a", "c"] == BEFORE
    True
    """
    known: dict[str, dict[str, Relation]] = defaultdict(dict)
    agenda: deque[tuple[str, str]] = deque()
    waiting: set[tuple[str, str]] = set()
    compose = cache(algebra.compose)

    def narrow(source: str, relation: Relation, target: str) -> None:
        old = EQUALS if source == target else known[source].get(target, ANYTHING)
        new = old & relation
        if not new:
            raise InconsistentError(source, target)
        if new != old:
            known[source][target], known[target][source] = new, converse(new)
            if (pair := (min(source, target), max(source, target))) not in waiting:
                waiting.add(pair)
                agenda.append(pair)

    for constraint in constraints:
        narrow(constraint.source, algebra.coarsen(constraint.relation), constraint.target)
    while agenda:
        pair = agenda.popleft()
        waiting.remove(pair)
        for first, middle in (pair, pair[::-1]):
            step = known[first][middle]
            for last, onward in list(known[middle].items()):
                if last != first:
                    narrow(first, compose(step, onward), last)
    return {(source, target): relation for source, row in known.items() for target, relation in row.items()}
