"""What a closure says of every two of some intervals, as arrays."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from annotator.algebra.algebras import APART, Algebra
from annotator.algebra.closure import Closure, allowed_by_orders
from annotator.algebra.relations import ANYTHING, EQUALS

Truths = NDArray[np.bool_]
_MOST_MEASURED = 200


@cache
def _relations_by_orders() -> NDArray[np.int_]:
    return np.array([allowed_by_orders(*orders) for orders in product(range(8), repeat=4)]).reshape((8,) * 4)


@cache
def _is_simple(algebra: Algebra) -> Truths:
    relations = np.arange(ANYTHING + 1)
    within = np.any([relations & ~members == 0 for members in algebra.classes.values()], axis=0)
    # Where one simple relation is narrower than another, lying within the wider one is not enough.
    for relation in np.flatnonzero(within)[1:].tolist():
        within[relation] = algebra.simple(relation) is not None
    return np.asarray(within)


class Orders:
    """Interval number n has the points 2n and 2n + 1. Time and memory are quadratic in the intervals."""

    def __init__(self, closure: Closure, intervals: Sequence[str]) -> None:
        closure = closure.copy()
        points = [point for interval in intervals for point in closure.endpoints(interval)]
        numbers = [number for number, _, _ in points]
        self.no_later = _unpack([onward for _, onward, _ in points], numbers)
        """Whether the row's point is known to be no later than the column's."""
        earlier = _unpack([later for _, _, later in points], numbers)
        orders = 1 * ~self.no_later.T + 2 * ~(earlier | earlier.T) + 4 * ~self.no_later
        self.relations = _relations_by_orders()[
            tuple(orders[i::2, j::2] for i, j in product((0, 1), repeat=2))
        ]
        """The base relations that remain possible. Where intervals must differ, a rare one may be left in wrongly."""
        if closure.has_inequalities:
            for a, b in np.argwhere((self.relations & EQUALS > 0) & (self.relations & APART == 0)):
                self.relations[a, b] = closure.relation(intervals[a], intervals[b])

    def settled(self, algebra: Algebra) -> Truths:
        """Whether a pair is known to stand in one of the algebra's simple relations."""
        return np.asarray(_is_simple(algebra)[self.relations])


def _unpack(sets: Sequence[int], members: Sequence[int]) -> Truths:
    size = max(map(int.bit_length, sets), default=0) // 8 + 1
    packed = np.frombuffer(b"".join(bits.to_bytes(size, "little") for bits in sets), np.uint8).reshape(
        -1, size
    )
    bytes_at, bits_at = np.divmod(np.array(members, dtype=int), 8)
    return np.asarray(packed[:, bytes_at] >> bits_at.astype(np.uint8) & 1, dtype=bool)


def settled_share(closure: Closure, mentions: Sequence[str], algebra: Algebra) -> float:
    """Return the share of pairs that are settled. Of very many mentions, a fixed random sample is measured."""
    sample = random.Random(0).sample(mentions, min(len(mentions), _MOST_MEASURED))
    if len(sample) < 2:
        return 1.0
    return float(Orders(closure, sample).settled(algebra)[np.triu_indices(len(sample), 1)].mean())
