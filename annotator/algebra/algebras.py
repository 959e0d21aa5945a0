"""The three algebras that Denis & Muller (2010) compare. Each is a partition of Allen's relations."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any

from annotator.algebra import relations as allen
from annotator.algebra.relations import Relation


@dataclass(frozen=True, eq=False)
class Algebra:
    """An algebra groups Allen's relations into the simple relations that it can tell apart."""

    name: str
    title: str
    classes: Mapping[str, Relation]
    """The algebra's simple relations, each a set of Allen's."""

    def coarsen(self, relation: Relation) -> Relation:
        """The most precise thing that this algebra can say of `relation`, as a set of Allen's relations.

        >>> BRUCE.coarsen(allen.MEETS) == allen.BEFORE | allen.MEETS
        True
        """
        return _coarsened(self, relation)

    def names(self, relation: Relation) -> tuple[str, ...]:
        """The simple relations that `relation` leaves possible: its conversion into this algebra."""
        return _names(self, relation)

    def simple(self, relation: Relation) -> str | None:
        """The name of the one simple relation that `relation` implies, if there is one."""
        names = self.names(relation)
        return names[0] if len(names) == 1 else None

    def nearest(self, relation: Relation) -> str | None:
        """The name of the narrowest simple relation that holds whenever `relation` does, if there is one."""
        return self.simple(relation)

    def __reduce_ex__(self, protocol: Any) -> str | tuple[Any, ...]:
        """The three algebras are told apart by identity, which must survive being sent to another process."""
        return self.name.upper() if ALGEBRAS.get(self.name) is self else super().__reduce_ex__(protocol)

    def compose(self, first: Relation, second: Relation) -> Relation:
        return self.coarsen(allen.compose(self.coarsen(first), self.coarsen(second)))


@cache
def _coarsened(algebra: Algebra, relation: Relation) -> Relation:
    return reduce(or_, (members for members in algebra.classes.values() if members & relation), 0)


@cache
def _names(algebra: Algebra, relation: Relation) -> tuple[str, ...]:
    return tuple(name for name, members in algebra.classes.items() if members & relation)


ALLEN = Algebra(
    "allen",
    "Allen",
    {
        "before": allen.BEFORE,
        "after": allen.AFTER,
        "contains": allen.CONTAINS,
        "during": allen.DURING,
        "equals": allen.EQUALS,
        "starts": allen.STARTS,
        "started-by": allen.STARTED_BY,
        "finishes": allen.FINISHES,
        "finished-by": allen.FINISHED_BY,
        "meets": allen.MEETS,
        "met-by": allen.MET_BY,
        "overlaps": allen.OVERLAPS,
        "overlapped-by": allen.OVERLAPPED_BY,
    },
)
BRUCE = Algebra(
    "bruce",
    "Bruce",
    {
        "before": allen.BEFORE | allen.MEETS,
        "after": allen.AFTER | allen.MET_BY,
        "includes": allen.STARTED_BY | allen.CONTAINS | allen.FINISHED_BY,
        "included": allen.STARTS | allen.DURING | allen.FINISHES,
        "equals": allen.EQUALS,
        "overlaps": allen.OVERLAPS,
        "overlapped-by": allen.OVERLAPPED_BY,
    },
)
# TempEval's three relations, with equality split from *overlap* as in the paper's footnote 5.
TEMPEVAL = Algebra(
    "tempeval",
    "TempEval",
    {
        "before": BRUCE.classes["before"],
        "after": BRUCE.classes["after"],
        "overlap": allen.ANYTHING & ~(BRUCE.classes["before"] | BRUCE.classes["after"] | allen.EQUALS),
        "equals": allen.EQUALS,
    },
)
APART = BRUCE.classes["before"] | BRUCE.classes["after"]
"""The relations of intervals that share no time."""
ALGEBRAS = {algebra.name: algebra for algebra in (ALLEN, BRUCE, TEMPEVAL)}
