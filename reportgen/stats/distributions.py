"""Quantiles and tests.

Every run needs the normal distribution and McNemar's test, so they do without scipy, whose import takes a
fifth of a small run. Fisher's test shares McNemar's tail sum, because the time of scipy's hypergeometric tail
grows with the number of rows, and counted rows can be trillions.
"""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from .arrays import Array

SMALLEST_P = 5e-324  # a p-value is never 0
_NORMAL_VARIANCE = 1e9  # of a count, past which its exact tail is the normal one to many digits


def quantile(level: float, degrees: Any = math.inf) -> Array:
    """The critical value of a two-sided interval: normal, or Student's t."""
    if np.all(np.isinf(degrees)):
        return np.asarray(NormalDist().inv_cdf((1 + level) / 2))
    from scipy.special import stdtrit

    return np.asarray(stdtrit(degrees, (1 + level) / 2))


def two_sided_p(difference: float, error: float, degrees: float = math.inf) -> float:
    if difference == 0:
        return 1.0
    statistic = abs(difference) / error if error else math.inf
    if math.isinf(degrees):
        return max(math.erfc(statistic / math.sqrt(2)), SMALLEST_P)
    from scipy.special import stdtr

    return max(2 * float(stdtr(degrees, -statistic)), SMALLEST_P)


def mcnemar_p(wins: int, losses: int) -> float:
    """Exact two-sided McNemar test, from the rows on which only one side is right."""
    n, fewer = wins + losses, min(wins, losses)
    if n - 2 * fewer <= 1:
        return 1.0
    mass = _log_binomial(fewer, n, 0.5)
    return min(2 * _lower_tail(fewer, n / 2, n / 4, mass, lambda k: k / (n - k + 1)), 1.0)


def binomial_p(hits: int, rows: int, share: float) -> float:
    """One-sided exact test that hits are commoner than `share`; 1 where they are not."""
    if hits <= rows * share:
        return 1.0
    odds, mass = share / (1 - share), _log_binomial(hits, rows, share)
    misses, variance = rows * (1 - share), rows * share * (1 - share)
    return _lower_tail(rows - hits, misses, variance, mass, lambda k: odds * k / (rows - k + 1))


def fisher_p(hits: int, rows: int, other_hits: int, other_rows: int) -> float:
    """One-sided Fisher test that the first share of hits is the lower one; 1 where it is not."""
    if hits * other_rows >= other_hits * rows:
        return 1.0
    both, total = hits + other_hits, rows + other_rows
    share = both / total
    mass = _log_binomial(hits, rows, share) + _log_binomial(other_hits, other_rows, share)
    return _lower_tail(
        hits,
        rows * share,
        share * (1 - share) * rows * other_rows / total,
        mass - _log_binomial(both, total, share),
        lambda k: k * np.maximum(other_rows - both + k, 0) / ((rows - k + 1) * (both - k + 1)),
    )


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _log_binomial(k: int, n: int, share: float) -> float:
    """Loader's saddle-point form, in which nothing large cancels however many the rows."""
    if k in (0, n):
        return n * (math.log(share) if k else math.log1p(-share))
    excess = k - n * share
    deviance = k * math.log1p(excess / (n * share)) + (n - k) * math.log1p(-excess / (n * (1 - share)))
    return _past_stirling(n) - _past_stirling(k) - _past_stirling(n - k) - deviance


def _past_stirling(n: int) -> float:
    """What ln n! exceeds n ln n - n by."""
    if n < 1000:
        return math.lgamma(n + 1) - n * math.log(n) + n
    return math.log(2 * math.pi * n) / 2 + 1 / (12 * n)


def _lower_tail(
    at: int, mean: float, variance: float, log_mass: float, step_down: Callable[[Array], Array]
) -> float:
    """P(X <= at) below the mean, from log P(at) and P(k - 1) / P(k). Farther terms are negligible."""
    if variance > _NORMAL_VARIANCE:
        tail = math.erfc((mean - at - 0.5) / math.sqrt(2 * variance)) / 2
    else:
        k = np.arange(at, max(at - 50 - int(10 * math.sqrt(variance)), 0), -1, dtype=float)
        tail = math.exp(log_mass) * (1 + float(np.cumprod(step_down(k)).sum()))
    return min(max(tail, SMALLEST_P), 1.0)
