"""Figures pooled over documents, with 95% intervals from resampling the documents."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.scoring.agreement import Floats, resamples

FEW_DOCUMENTS = 10
"""Below this, a percentile interval is much too narrow."""
Confusion = Counter[tuple[str, str]]
"""How often the first rater chose one category and the second the other."""


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A figure is a measured value together with its value in each resample of the documents."""

    values: Floats
    """On the documents as they are, then on each resample. NaN is undefined."""
    documents: int
    """How many have a part in it."""

    def __sub__(self, other: "Figure") -> "Figure":
        return Figure(self.values - other.values, min(self.documents, other.documents))

    def to_json(self, name: str) -> dict[str, Any]:
        """The interval is over the resamples in which the figure is defined. One document gives none."""
        value, others = self.values[0], self.values[1:][np.isfinite(self.values[1:])]
        has_interval = np.isfinite(value) and self.documents > 1 and len(others)
        return {
            name: float(value) if np.isfinite(value) else None,
            f"{name}_interval": np.percentile(others, [2.5, 97.5]).tolist() if has_interval else None,
        }


class Bootstrap:
    """Each method takes counts for each document. All figures share the resamples, so they can be subtracted."""

    def __init__(self, documents: int, seed: int = 0) -> None:
        self._weights = resamples(documents, seed)

    def ratio(self, parts_and_wholes: Sequence[tuple[float, float]]) -> Figure:
        parts, wholes = np.reshape(parts_and_wholes, (-1, 2)).T
        return Figure(_divide(self._weights @ parts, self._weights @ wholes), int(np.count_nonzero(wholes)))

    def f1(self, precision: Figure, recall: Figure) -> Figure:
        """If only one side has anything, none of it is confirmed, and the result is 0."""
        p, r = np.nan_to_num(precision.values), np.nan_to_num(recall.values)
        neither = np.isnan(precision.values) & np.isnan(recall.values)
        values = np.where(neither, np.nan, np.nan_to_num(_divide(2 * p * r, p + r)))
        return Figure(values, max(precision.documents, recall.documents))

    def observed(self, confusions: Sequence[Confusion]) -> Figure:
        return self.ratio([(agreed(confusion), confusion.total()) for confusion in confusions])

    def kappa(self, confusions: Sequence[Confusion]) -> Figure:
        """Cohen's (1960): chance agreement comes from each rater's own choices.

        >>> confusion = Counter({("a", "a"): 20, ("a", "b"): 5, ("b", "a"): 10, ("b", "b"): 15})
        >>> Bootstrap(1).kappa([confusion]).to_json("kappa")
        {'kappa': 0.4, 'kappa_interval': None}
        """
        names = sorted({name for confusion in confusions for cell in confusion for name in cell})
        columns = {name: at for at, name in enumerate(names)}
        margins = np.zeros((2, len(confusions), len(names)))
        for row, confusion in enumerate(confusions):
            for cell, number in confusion.items():
                for side, name in enumerate(cell):
                    margins[side, row, columns[name]] += number
        first, second = self._weights @ margins
        total, chance = first.sum(axis=1), (first * second).sum(axis=1)
        same = self._weights @ np.array([agreed(confusion) for confusion in confusions], dtype=float)
        return Figure(_divide(total * same - chance, total**2 - chance), sum(map(bool, confusions)))


def agreed(confusion: Mapping[tuple[str, str], int]) -> int:
    return sum(number for (first, second), number in confusion.items() if first == second)


def _divide(parts: Floats, wholes: Floats) -> Floats:
    return np.asarray(np.divide(parts, wholes, out=np.full(len(wholes), np.nan), where=wholes != 0))
