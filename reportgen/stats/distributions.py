"""Quantiles and tests. Independent rows need no scipy, whose import takes a fifth of a small run."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from .arrays import Array

_SMALLEST_P = 5e-324  # a p-value is never 0


def quantile(level: float, degrees: Any = math.inf) -> Array:
    """How many standard errors a two-sided interval reaches: normal, or Student's t."""
    if np.all(np.isinf(degrees)):
        return np.asarray(NormalDist().inv_cdf((1 + level) / 2))
    from scipy.special import stdtrit

    return np.asarray(stdtrit(degrees, (1 + level) / 2))


def two_sided_p(difference: float, error: float, degrees: float = math.inf) -> float:
    if difference == 0:
        return 1.0
    statistic = abs(difference) / error if error else math.inf
    if math.isinf(degrees):
        return max(math.erfc(statistic / math.sqrt(2)), _SMALLEST_P)
    from scipy.special import stdtr

    return max(2 * float(stdtr(degrees, -statistic)), _SMALLEST_P)


def mcnemar_p(wins: int, losses: int) -> float:
    """Exact two-sided McNemar test, from the rows on which only one side is right."""
    n, fewer = wins + losses, min(wins, losses)
    if n - 2 * fewer <= 1:
        return 1.0
    at = _log_choose(n, fewer) - n * math.log(2)
    return min(2 * _lower_tail(at, fewer, lambda k: k / (n - k + 1)), 1.0)


def fisher_p(hits: int, rows: int, other_hits: int, other_rows: int) -> float:
    """One-sided Fisher test that the first share of hits is the lower one; 1 where it is not."""
    if hits * other_rows >= other_hits * rows:
        return 1.0
    both = hits + other_hits
    at = _log_choose(rows, hits) + _log_choose(other_rows, other_hits) - _log_choose(rows + other_rows, both)
    return _lower_tail(
        at, hits, lambda k: k * np.maximum(other_rows - both + k, 0) / ((rows - k + 1) * (both - k + 1))
    )


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _lower_tail(log_mass: float, at: int, step_down: Callable[[Array], Array]) -> float:
    """P(X <= at) below the mean, from log P(at) and P(k - 1) / P(k). Farther terms are negligible."""
    k = np.arange(at, max(at - 50 - 8 * math.isqrt(at), 0), -1, dtype=float)
    return min(max(math.exp(log_mass) * (1 + float(np.cumprod(step_down(k)).sum())), _SMALLEST_P), 1.0)
