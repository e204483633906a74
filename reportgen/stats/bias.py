"""What the interval of an average over classes must allow for, when some classes are small.

A class's ratio is off by about one part in its number of rows. Averaging shrinks the chance error but not
that bias, which with hundreds of small classes is the larger of the two. A class of a row or two also shows
too little of its variance, its ratio may be undefined and count as 0, and others like it are not in the
sample at all.
"""

import math
from dataclasses import replace

import numpy as np

from .arrays import Array, ratio
from .catalogue import METRICS
from .counts import Counts, balanced_accuracy
from .distributions import quantile
from .intervals import Estimate, Estimates
from .metric import Metric

RARE = 10  # rows, below which a class is rare
_MOST_UNKNOWN = 0.25  # the share of an average that may rest on classes of which the sample says nothing
_HIGHER_ORDERS = 1.5  # at a few rows a class, simulated biases are up to this many times the second-order one
_STEP = 0.01  # of a count's standard deviation


def allowing_for_small_classes(
    metrics: list[Metric], estimates: Estimates, counts: Array, squares: Array, level: float
) -> Estimates:
    """Widen the interval of each macro and weighted average. `counts` and `squares` are (4, K)."""
    if counts.shape[1] <= 2:
        return estimates
    table, square = Counts(*counts), Counts(*squares)
    actual = np.nan_to_num(ratio(table.actual**2, square.actual))
    flagged = np.nan_to_num(ratio(table.flagged**2, square.flagged))
    rare, found = np.maximum(actual, flagged) < RARE, dict(estimates)
    weights_by_average = {"macro": actual + flagged > 0, "weighted": table.actual}
    for metric in metrics:
        own = estimates[metric.name]
        weights = (
            actual > 0 if metric.formula is balanced_accuracy else weights_by_average.get(metric.average)
        )
        if weights is None or not own.method:
            continue
        if metric.base in ("precision", "f1"):  # recall is a mean over its own rows, and has no bias
            bias = _HIGHER_ORDERS * _bias(metric, counts, squares)
            low, high = np.clip([own.low - max(bias, 0), own.high - min(bias, 0)], 0, 1).tolist()
            own = replace(own, low=low, high=high, bias=bias)
        rows = flagged if metric.base == "precision" else actual
        unseen = (
            0
            if metric.average == "weighted"
            else unseen_classes(actual, int(np.count_nonzero(weights[actual == 0])))
        )
        found[metric.name] = allowing_for_rare_classes(own, weights, rows, rare, unseen, level)
    return found


def unseen_classes(rows: Array, known: int = 0) -> float:
    """Chao's estimate of the classes without a row, from those with one or two, less any that are `known`."""
    once, twice = (np.count_nonzero(np.rint(rows) == size) for size in (1, 2))
    return float(max(once * (once - 1) / (2 * (twice + 1)) - known, 0))


def allowing_for_rare_classes(
    average: Estimate,
    weights: Array,
    rows: Array,
    rare: Array,
    unseen: float,
    level: float,
    spread: float = 0.25,
) -> Estimate:
    """Widen the interval of an average of terms in [0, 1], each from so many `rows` that vary by `spread`.

    The term of an unseen class, or of a rare one with no row, may lie anywhere. If there are too many of
    those, there is no interval.
    """
    classes, shares = np.count_nonzero(weights), weights / weights.sum()
    if not (average.method and shares[rare].any()):
        return average
    empty, unseen_share = float(shares[rare & (rows == 0)].sum()), unseen / (classes + unseen)
    if empty + unseen_share > _MOST_UNKNOWN:
        small = np.count_nonzero(shares[rare])
        return average.without_interval(
            f"{small:,} of the {classes:,} classes that it averages have under {RARE} rows, which biases it"
        )
    thin = rare & (rows > 0)
    hidden = float(quantile(level) ** 2 * spread * np.square(shares[thin] / rows[thin]).sum())
    low = average.value - math.sqrt((average.value - average.low) ** 2 + hidden)
    high = average.value + math.sqrt((average.high - average.value) ** 2 + hidden) + empty
    return average.widened(max(low, 0) * (1 - unseen_share), 1 - max(1 - high, 0) * (1 - unseen_share))


def _bias(average: Metric, counts: Array, squares: Array) -> float:
    """Half of each count's variance times the average's second derivative in it."""
    formula = METRICS[average.base].formula
    assert formula
    steps = np.eye(4)[:, 1:, None] * _STEP * np.sqrt(squares)[:, None]
    moved = Counts(*(counts[:, None] + np.concatenate([0 * steps[:, :1], steps, -steps], axis=1)))
    weights = moved.actual if average.average == "weighted" else moved.actual + moved.flagged > 0
    terms = np.nan_to_num(formula(moved)) * weights
    return float((terms[1:] - terms[0]).sum() / (2 * _STEP**2) / weights[0].sum())
