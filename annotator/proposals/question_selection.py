"""Choosing the question whose answer is expected to settle most of a document.

No model has a part in this. Each way of weighing a model's opinions that was measured led to as many questions or more.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.algebra import relations as allen
from annotator.algebra.algebras import BRUCE, Algebra
from annotator.algebra.closure import Closure
from annotator.algebra.matrices import Orders, Truths
from annotator.timeml.links import Pair

Floats = NDArray[np.floating]

WINDOW = 200
"""The work is cubic in the mentions, so a longer document is completed a stretch at a time."""
_OUTCOMES = [BRUCE.classes[name] for name in ("before", "after", "includes", "included", "equals")]
# How often each is the answer between any two mentions, and how much likelier a good question makes it.
_USUAL = np.array([0.36, 0.36, 0.09, 0.09, 0.10])
_ASKED = _USUAL * [1, 1, 1, 1, 4]
# An answer that would settle many pairs at once says much, and so is unlikely: by this power of its gain.
_SURPRISE = 2.5
# A mention starts as this likely to be unplaceable. An answer that places it counts for little, as even one
# that is vague against most others can be placed against some.
_VAGUENESS, _REASSURANCE = 0.15, 0.2


@dataclass(frozen=True, slots=True)
class BestQuestion:
    """The pair whose relation is expected to settle most of a document."""

    source: str
    target: str
    most: int
    """About how many other pairs the most telling answer would settle."""


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Knowledge is what has been said of a document so far."""

    closure: Closure
    linked: Collection[Pair]
    untold: Collection[Pair]
    """Pairs answered with "cannot tell", "no relation" or VAGUE."""
    skipped: Collection[Pair] = ()


def best_question(known: Knowledge, mentions: Sequence[str], algebra: Algebra) -> BestQuestion | None:
    """Choose a pair that is neither answered nor implied. A skipped one is chosen only when no other is left."""
    starts = range(0, max(1, len(mentions) - WINDOW // 2), WINDOW // 2)
    for avoided in (known.skipped, ()) if known.skipped else ((),):
        for start in starts:
            if question := _Stretch(known, mentions[start : start + WINDOW], algebra).best(avoided):
                return question
    return None


class _Stretch:
    """A stretch is a run of mentions that is short enough to weigh every pair of them."""

    def __init__(self, known: Knowledge, mentions: Sequence[str], algebra: Algebra) -> None:
        self.mentions, self.closure, self.algebra = mentions, known.closure, algebra
        self.numbers = {mention: at for at, mention in enumerate(mentions)}
        self.orders = Orders(known.closure, mentions)
        self.linked, self.untold = self._mask(known.linked), self._mask(known.untold)
        self.same = (self.orders.relations == allen.EQUALS).astype(np.float32)
        # What cannot be told of one mention cannot be told of another that is simultaneous with it.
        self.open = ~self.orders.settled(algebra) & (self.same @ self.untold @ self.same == 0)

    def _mask(self, pairs: Collection[Pair]) -> Truths:
        mask = np.zeros((len(self.mentions),) * 2, dtype=bool)
        for first, second in pairs:
            if first in self.numbers and second in self.numbers:
                mask[self.numbers[first], self.numbers[second]] = True
        return mask | mask.T

    def best(self, avoided: Collection[Pair]) -> BestQuestion | None:
        rows, columns = np.nonzero(np.triu(self.open & ~self.linked & ~self._mask(avoided)))
        if not len(rows):
            return None
        placeable = 1 - self._vagueness()
        tellable = np.outer(placeable, placeable)
        gains = self._gains((self.open * tellable).astype(np.float32))[rows, columns]
        possible = self.orders.relations[rows, columns, None] & _OUTCOMES > 0
        odds = _ASKED * possible * (gains + 0.3) ** -_SURPRISE + 1e-15
        # What has been found to include several things will probably include the next.
        breadth = 1 + ((self.orders.relations & ~_OUTCOMES[2] == 0) & self.linked).sum(axis=1) ** 2
        odds[:, 2:4] *= np.column_stack([breadth[rows], breadth[columns]])
        # Of equally good questions, the one about mentions that stand together is the easiest to answer.
        ease = tellable[rows, columns] * (1 - 1e-5 * (columns - rows))
        best = int(np.argmax(_value(odds, gains) * ease))
        pair = self.mentions[rows[best]], self.mentions[columns[best]]
        if self.algebra.simple(self.closure.relation(*pair)):
            return self.best([*avoided, pair])
        counted = self._gains(self.open.astype(np.float32))[rows[best], columns[best]]
        return BestQuestion(*pair, max(0, round(float((counted * possible[best]).max())) - 1))

    def _vagueness(self) -> Floats:
        """How likely each mention is to bring "cannot tell". Each such answer is blamed on its likelier end."""
        placed = _REASSURANCE * self.same @ self.linked.sum(axis=1)
        vagueness = np.full(len(self.mentions), _VAGUENESS)
        for _ in range(3):
            either = 1 - np.outer(1 - vagueness, 1 - vagueness)
            blame = self.same @ (self.untold * vagueness[:, None] / either).sum(axis=1)
            vagueness = (blame + _VAGUENESS) / (blame + placed + 1)
        return vagueness

    def _gains(self, weights: Floats) -> Floats:
        """Return, for each pair and each of `_OUTCOMES`, the weight of the pairs that this answer would settle."""
        no_later = self.orders.no_later.astype(np.float32)
        # In the row of each mention, the others that stand so to it.
        ends_by, starts_from, after = no_later[1::2, 1::2].T, no_later[::2, ::2], no_later[1::2, ::2]
        before, inside = after.T, starts_from * ends_by
        up_to_end, up_to_start = ends_by @ weights, before @ weights
        apart = up_to_end @ starts_from.T
        at_starts, at_ends = up_to_start @ starts_from.T, up_to_end @ after.T
        nested = inside.T @ weights @ inside.T
        including = at_starts + at_ends.T + nested
        merging = at_starts + at_ends - up_to_start @ after.T + nested
        gains: Floats = np.stack(
            [apart, apart.T, including, including.T, merging + merging.T - weights], axis=-1
        )
        return gains.clip(0)


def _value(odds: Floats, gains: Floats) -> Floats:
    """The expected gain, times how open the answer is. A foregone conclusion settles little beyond its own pair."""
    chances = odds / odds.sum(axis=1, keepdims=True)
    return np.asarray((chances * gains).sum(axis=1) * (1e-3 - (chances * np.log(chances)).sum(axis=1)))
