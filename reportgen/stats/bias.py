"""The bias of an average over many classes.

A class's ratio is off by about one part in its number of rows. Averaging shrinks the chance error but not
that bias, which with hundreds of small classes is the larger of the two.
"""

from dataclasses import replace

import numpy as np

from .arrays import Array
from .catalogue import AVERAGES, METRICS
from .counts import Counts
from .intervals import Estimates

_MANY = 10  # classes, up to which the bias is lost in the chance error
_STEP = 0.01  # of a count's standard deviation


def allowing_for_bias(estimates: Estimates, counts: Array, squares: Array) -> Estimates:
    """Stretch each macro and weighted average's interval to the side away from its bias."""
    if counts.shape[1] <= _MANY:
        return estimates
    found = dict(estimates)
    for metric in AVERAGES:
        if (own := found.get(metric.name)) and own.method and metric.average != "micro":
            bias = _bias(metric.name, counts, squares)
            low, high = np.clip([own.low - max(bias, 0), own.high - min(bias, 0)], 0, 1).tolist()
            found[metric.name] = replace(own, low=low, high=high, bias=bias)
    return found


def _bias(name: str, counts: Array, squares: Array) -> float:
    """Half of each count's variance times the average's second derivative in it."""
    how, formula = METRICS[name].average, METRICS[METRICS[name].base].formula
    assert formula

    def weights(c: Counts) -> Array:
        return c.actual if how == "weighted" else c.actual + c.flagged > 0

    def terms(table: Array) -> Array:
        return np.asarray(np.nan_to_num(formula(Counts(*table))) * weights(Counts(*table)))

    steps = np.eye(4)[1:, :, None] * _STEP * np.sqrt(squares)
    curvature = sum((terms(counts + step) + terms(counts - step) - 2 * terms(counts)).sum() for step in steps)
    return float(curvature / (2 * _STEP**2) / weights(Counts(*counts)).sum())
