"""Intervals, paired tests and ranks. Each function works along the last axis, where NaN is a missing score."""

import numpy as np
from numpy.typing import ArrayLike

from harness.core.types import Bools, Floats, Ints

ALPHA = 0.05
# Scores closer than this differ by rounding alone.
TOLERANCE = 1e-12


def moments(scores: ArrayLike) -> tuple[Ints, Floats, Floats]:
    """The number of scores, their mean, and their sample standard deviation, which needs two of them.

    >>> [float(value) for value in moments([1, 2, 3, np.nan])]
    [3.0, 2.0, 1.0]
    """
    values = np.asarray(scores, np.float64)
    count = np.count_nonzero(~np.isnan(values), axis=-1)
    mean = np.nansum(values, axis=-1) / np.where(count > 0, count, np.nan)
    squares = np.nansum((values - mean[..., None]) ** 2, axis=-1)
    deviation = np.sqrt(squares / np.where(count > 1, count - 1, np.nan))
    return count, mean, np.where(deviation < TOLERANCE, 0.0, deviation)


def interval(scores: ArrayLike, floor: ArrayLike = 0.0, ceiling: ArrayLike = 1.0) -> tuple[Floats, Floats]:
    """A 95% interval for the mean of scores that lie between a floor and a ceiling; NaN for a single score.

    It spans Student's interval and the same interval on the logit scale. The second reaches further away from a bound
    that the scores pile up against, which is where the rare bad seed lies that a small sample has missed. Both are
    widened by 1 + 1/n, since the coverage that skew costs a two-sided interval is of the order of 1/n.

    >>> np.round(interval([0.50, 0.52, 0.48, 0.51, 0.49]), 3).tolist()
    [0.476, 0.524]
    >>> np.round(interval([1, 1, 1, 1, 0.95]), 3).tolist()
    [0.774, 1.0]

    Scores that all agree show no spread to measure. All they rule out is a large share of seeds that would disagree,
    and the interval lets the largest share left (45%, after five seeds) score anything at all.

    >>> np.round(interval([1, 1, 1, 1, 1]), 3).tolist()
    [0.549, 1.0]
    """
    from scipy.special import expit, logit, stdtrit

    count, mean, deviation = moments(scores)
    span = np.subtract(ceiling, floor)
    centre = np.clip((mean - floor) / span, TOLERANCE, 1 - TOLERANCE)
    seeds = np.maximum(count, 1)
    margin = stdtrit(count - 1, 1 - ALPHA / 2) * (1 + 1 / seeds) * deviation / span / np.sqrt(seeds)
    stretched = margin / (centre * (1 - centre))
    low = np.minimum(centre - margin, expit(logit(centre) - stretched))
    high = np.maximum(centre + margin, expit(logit(centre) + stretched))
    agreeing = ALPHA ** (1 / seeds)
    low = np.where(deviation == 0, agreeing * centre, low)
    high = np.where(deviation == 0, 1 - agreeing * (1 - centre), high)
    return np.minimum(floor + span * low.clip(0, 1), mean), np.maximum(floor + span * high.clip(0, 1), mean)


def paired_p(one: ArrayLike, other: ArrayLike) -> Floats:
    """The two-sided p-value of the paired t-test, over the seeds that both have; NaN with fewer than two.

    Where the difference is the same on every seed, this is the test's limit: 1 if there is none, and 0 otherwise.

    >>> round(float(paired_p([3, 5, 7], [2, 3, 4])), 4)
    0.0742
    """
    from scipy.special import stdtr

    count, mean, deviation = moments(np.subtract(one, other))
    t = np.abs(mean) * np.sqrt(count) / np.where(deviation == 0, np.nan, deviation)
    return np.where(deviation == 0, np.abs(mean) < TOLERANCE, 2 * stdtr(count - 1, -t))


def holm(p_values: ArrayLike) -> Floats:
    """P-values adjusted by Holm's step-down method, for the family of those that are not NaN.

    >>> holm([0.01, 0.04, np.nan, 0.03]).tolist()
    [0.03, 0.06, nan, 0.06]
    """
    values = np.asarray(p_values, np.float64)
    order = np.argsort(values, axis=-1)
    remaining = np.count_nonzero(~np.isnan(values), axis=-1, keepdims=True) - np.arange(values.shape[-1])
    adjusted = np.maximum.accumulate(np.take_along_axis(values, order, -1) * remaining, axis=-1).clip(max=1)
    return np.take_along_axis(adjusted, np.argsort(order, axis=-1), -1)


def ranks(scores: ArrayLike) -> Floats:
    """Ranks from 1 for the highest score. Equal scores share their mean rank, and missing ones share the last ranks.

    >>> ranks([0.9, np.nan, 1.0, 0.9]).tolist()
    [2.5, 4.0, 1.0, 2.5]
    """
    values = -np.nan_to_num(np.asarray(scores, np.float64), nan=-1e300)
    order, place = np.argsort(values, axis=-1), np.arange(values.shape[-1])
    steps = np.diff(np.take_along_axis(values, order, -1), prepend=-np.inf, append=np.inf) > TOLERANCE
    first = np.maximum.accumulate(np.where(steps[..., :-1], place, 0), axis=-1)
    last = np.minimum.accumulate(np.where(steps[..., 1:], place, len(place))[..., ::-1], axis=-1)[..., ::-1]
    return np.take_along_axis(1 + (first + last) / 2, np.argsort(order, axis=-1), -1)


def against_best(scores: Floats, eligible: Bools) -> tuple[Bools, Floats]:
    """Which eligible methods have the highest mean, and each other one's Holm-corrected p against the first of those.

    ``scores`` has a row per method and a column per seed.
    """
    means = np.where(eligible, moments(scores)[1], -np.inf)
    best = eligible & (means >= means.max(axis=-1, keepdims=True) - TOLERANCE)
    leader = np.take_along_axis(scores, best.argmax(axis=-1)[..., None, None], -2)
    return best, holm(np.where(eligible & ~best, paired_p(scores, leader), np.nan))


def friedman_p(table: Floats) -> float:
    """The p-value of Friedman's test, corrected for ties, from ranks with a row per dataset and a column per method."""
    from scipy.special import chdtrc

    centred = table - table.mean()
    spread, freedom = (centred**2).sum(), table.shape[1] - 1
    return float(chdtrc(freedom, freedom * (centred.sum(axis=0) ** 2).sum() / spread)) if spread else 1.0


def critical_difference(methods: int, datasets: int) -> float:
    """How far apart two mean ranks must be for Nemenyi's test to tell them apart at the 5% level.

    >>> round(critical_difference(2, 1), 2)
    1.96
    """
    from scipy.special import ndtr

    # The distribution of the range of normal variables, integrated here since scipy.stats is slow to import.
    lowest, widths = np.linspace(-8, 8, 161), np.linspace(2, 8, 301)
    density = np.exp(-(lowest**2) / 2) / np.sqrt(2 * np.pi)
    within = (ndtr(lowest + widths[:, None]) - ndtr(lowest)) ** (methods - 1)
    quantile = np.interp(1 - ALPHA, methods * np.trapezoid(density * within, lowest), widths)
    return float(quantile * np.sqrt(methods * (methods + 1) / (12 * datasets)))
