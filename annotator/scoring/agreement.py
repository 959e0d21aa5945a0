"""Agreement among raters who each put some of the same items into categories.

Ratings are an array with a row for each rater and a column for each item, holding a category's number or
`MISSING`. The libraries' versions either refuse missing ratings or take minutes for half a million pairs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MISSING = -1
Ratings = NDArray[np.int_]
Floats = NDArray[np.float64]
Interval = tuple[float, float]

RESAMPLES = 1000
_BLOCK = 128
_LANDIS_KOCH = ((-0.01, "poor"), (0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))


@dataclass(frozen=True, slots=True)
class Agreement:
    """Means over pairs of raters, each pair compared on the items that both rated. None is undefined."""

    kappa: float | None
    """Siegel & Castellan's: chance agreement comes from the two raters' pooled choices."""
    percent: float | None
    pairs: int
    undefined: int
    """The pairs left out of `kappa`: they share no item, or could not have disagreed."""
    unshared: int
    """Of those, the ones that share no item, which are left out of `percent` too."""
    kappa_interval: Interval | None
    percent_interval: Interval | None
    """95% bootstrap intervals."""


def among(ratings: Ratings, matches: Floats, seed: int = 0) -> Agreement:
    """Every two raters. `matches` has 1 where two categories count as agreeing. The intervals resample raters."""
    raters = len(ratings)
    weights = resamples(raters, seed)
    sums, counts = np.zeros((2, 2, len(weights)))
    for first in range(0, raters, _BLOCK):
        block = slice(first, first + _BLOCK)
        scores = _pairwise(ratings[block], ratings, matches)
        own = np.arange(scores.shape[1])
        scores[:, own, first + own] = np.nan
        for at, table in enumerate(scores):
            sums[at] += (weights[:, block] @ np.nan_to_num(table) * weights).sum(axis=1)
            counts[at] += (weights[:, block] @ np.isfinite(table).astype(float) * weights).sum(axis=1)
    return _summary(sums / 2, counts / 2, raters * (raters - 1) // 2, resampled=raters > 2)


def against(ratings: Ratings, other: Ratings, matches: Floats, seed: int = 0) -> Agreement:
    """Each rater with one other, such as a gold standard. The intervals resample raters."""
    scores = _pairwise(ratings, other[None], matches)[:, :, 0]
    weights = resamples(len(ratings), seed).T
    return _summary(
        np.nan_to_num(scores) @ weights,
        np.isfinite(scores) @ weights,
        len(ratings),
        resampled=len(ratings) > 2,
    )


def between(first: Ratings, second: Ratings, matches: Floats, seed: int = 0) -> Agreement:
    """Two raters. The intervals resample items."""
    shared = (first != MISSING) & (second != MISSING)
    a, b = first[shared], second[shared]
    weights = resamples(len(a), seed)
    pooled = weights @ (_one_hot(a, len(matches)) + _one_hot(b, len(matches)))
    scores = _scores(weights @ matches[a, b], weights.sum(axis=1), pooled, matches)
    return _summary(np.nan_to_num(scores), np.isfinite(scores).astype(float), 1, resampled=len(a) > 1)


def _one_hot(ratings: Ratings, categories: int) -> Floats:
    return np.asarray(ratings[..., None] == np.arange(categories), dtype=float)


def _pairwise(rows: Ratings, columns: Ratings, matches: Floats) -> Floats:
    """Kappa and percent for each rater of `rows` with each of `columns`."""
    a, b = _one_hot(rows, len(matches)), _one_hot(columns, len(matches))
    rated_a, rated_b = a.sum(axis=2), b.sum(axis=2)
    agreed = np.tensordot(a @ matches, b, ((1, 2), (1, 2)))
    pooled = np.tensordot(a, rated_b, (1, 1)).transpose(0, 2, 1) + np.tensordot(rated_a, b, (1, 1))
    return _scores(agreed, rated_a @ rated_b.T, pooled, matches)


def _scores(agreed: Floats, shared: Floats, pooled: Floats, matches: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        observed = agreed / shared
        chance = (pooled @ matches * pooled).sum(axis=-1) / (2 * shared) ** 2
        return np.stack([np.where(chance < 1, (observed - chance) / (1 - chance), np.nan), 100 * observed])


def resamples(size: int, seed: int) -> Floats:
    """How often each of `size` things is drawn in each resample. The first row is the sample itself."""
    if not size:
        return np.zeros((1, 0))
    drawn = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    return np.vstack([np.ones(size), drawn])


def _summary(sums: Floats, counts: Floats, pairs: int, *, resampled: bool) -> Agreement:
    """From the sum and the number of the defined kappas, and percents, in each resample."""
    means: list[float | None] = []
    intervals: list[Interval | None] = []
    for total, count in zip(sums, counts, strict=True):
        means.append(float(total[0] / count[0]) if count[0] else None)
        others = (total[count > 0] / count[count > 0])[1:]
        low, high = np.percentile(others, [2.5, 97.5]) if resampled and len(others) else (None, None)
        intervals.append(None if low is None or high is None else (float(low), float(high)))
    undefined, unshared = (pairs - round(count[0]) for count in counts)
    return Agreement(means[0], means[1], pairs, undefined, unshared, intervals[0], intervals[1])


def tallies(ratings: Ratings, categories: int) -> Floats:
    """For each item, how many raters chose each category."""
    return np.asarray(_one_hot(ratings, categories).sum(axis=0))


def rater_pairs(counts: Floats) -> Floats:
    """From `tallies`: for each item and two categories, the ordered pairs of different raters who chose them."""
    return np.asarray(counts[:, :, None] * (counts[:, None, :] - np.eye(counts.shape[1])))


def fleiss_kappa(counts: Floats) -> float | None:
    """From `tallies`, over the items with two ratings or more. They need not all have as many."""
    counts = counts[counts.sum(axis=1) > 1]
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return None
    pairs = rater_pairs(counts)
    observed = (np.trace(pairs, axis1=1, axis2=2) / pairs.sum(axis=(1, 2))).mean()
    chance = ((counts.sum(axis=0) / counts.sum()) ** 2).sum()
    return float((observed - chance) / (1 - chance))


def krippendorff_alpha(counts: Floats) -> float | None:
    """From `tallies`, for nominal categories."""
    counts = counts[counts.sum(axis=1) > 1]
    totals, ratings = counts.sum(axis=0), counts.sum()
    if np.count_nonzero(totals) < 2:
        return None
    coinciding = np.trace((rater_pairs(counts) / (counts.sum(axis=1) - 1)[:, None, None]).sum(axis=0))
    return float(1 - (ratings - 1) * (ratings - coinciding) / (ratings**2 - totals @ totals))


def landis_koch(kappa: float | None) -> str:
    """Landis & Koch's (1977) word for a kappa, taken to two decimals as their bands are."""
    if kappa is None:
        return "undefined"
    return next((word for bound, word in _LANDIS_KOCH if round(kappa, 2) <= bound), "almost perfect")
