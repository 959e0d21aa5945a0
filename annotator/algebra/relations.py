"""Allen's (1983) thirteen relations between intervals. A relation is a set of them, held as a bit mask.

Everything here is derived from the order of the four endpoints; no table is written out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations, product
from operator import or_

Relation = int
Interval = tuple[float, float]
EndpointOrder = tuple[int, int, int, int]
"""The signs of start-start, start-end, end-start and end-end, the first interval's point less the second's."""

NAMES = ("b", "m", "o", "fi", "di", "s", "=", "si", "d", "f", "oi", "mi", "bi")
BASE = tuple(1 << position for position in range(len(NAMES)))
(
    BEFORE,
    MEETS,
    OVERLAPS,
    FINISHED_BY,
    CONTAINS,
    STARTS,
    EQUALS,
    STARTED_BY,
    DURING,
    FINISHES,
    OVERLAPPED_BY,
    MET_BY,
    AFTER,
) = BASE
NOTHING = 0
ANYTHING = sum(BASE)


@dataclass(frozen=True, slots=True)
class Constraint:
    """The claim that `source` stands in one of `relation`'s members to `target`."""

    source: str
    relation: Relation
    target: str


def _order(first: Interval, second: Interval) -> EndpointOrder:
    ss, se, es, ee = ((a > b) - (a < b) for a, b in product(first, second))
    return ss, se, es, ee


# Six points are enough to place three intervals in every possible way.
_INTERVALS: list[Interval] = list(combinations(range(6), 2))
# Sorted by their endpoint orders, the thirteen run from *before* to *after* in the order of NAMES.
ENDPOINT_ORDERS: dict[Relation, EndpointOrder] = dict(
    zip(BASE, sorted({_order(a, b) for a, b in product(_INTERVALS, repeat=2)}), strict=True)
)
_BY_ORDER = {order: relation for relation, order in ENDPOINT_ORDERS.items()}


def relation_between(first: Interval, second: Interval) -> Relation:
    """The one base relation that holds between two concrete intervals.

    >>> relation_between((0, 1), (1, 3)) == MEETS
    True
    """
    return _BY_ORDER[_order(first, second)]


def members(relation: Relation) -> Iterator[Relation]:
    return (base for base in BASE if base & relation)


def describe(relation: Relation) -> str:
    """Allen's notation, such as "{b, m}"."""
    return "{" + ", ".join(name for name, base in zip(NAMES, BASE, strict=True) if base & relation) + "}"


@cache
def converse(relation: Relation) -> Relation:
    """How the target stands to the source."""
    return sum(
        _BY_ORDER[(-ss, -es, -se, -ee)]
        for ss, se, es, ee in map(ENDPOINT_ORDERS.__getitem__, members(relation))
    )


@cache
def _base_compositions() -> dict[tuple[Relation, Relation], Relation]:
    between = {(a, b): relation_between(a, b) for a, b in product(_INTERVALS, repeat=2)}
    table = dict.fromkeys(((first, second) for first in BASE for second in BASE), NOTHING)
    for a, b, c in product(_INTERVALS, repeat=3):
        table[between[a, b], between[b, c]] |= between[a, c]
    return table


@cache
def compose(first: Relation, second: Relation) -> Relation:
    """What may hold between A and C, given A `first` B and B `second` C.

    >>> compose(BEFORE, CONTAINS) == BEFORE
    True
    """
    table = _base_compositions()
    return reduce(or_, (table[a, b] for a, b in product(members(first), members(second))), NOTHING)
