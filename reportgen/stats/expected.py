"""Observed over expected: the events that happened, over the sum of their probabilities."""

import math
from typing import NamedTuple

import numpy as np

from .arrays import Array, ratio
from .blocks import Rowwise
from .catalogue import METRICS
from .design import Design
from .intervals import Estimate, Linear, Uncertainty, method_name, with_interval
from .rates import Rates, grouped_size, typical_weights
from .scales import Scale
from .tally import Tally

_LEAST_STATED = 1e-100  # a mean probability below which the ratio's square would overflow


class Overall(NamedTuple):
    rates: Rates  # of one cell, which holds all rows
    oe_ratio: Estimate


def of_tally(tally: Tally, scale: Scale, stated: float) -> Overall:
    """`stated` is the mean probability."""
    total = float(tally.totals.sum())
    value, slope = _ratio_and_slope(tally.totals[1] / total, stated, total)
    linear = tally.linear(lambda scores, truth: truth - value * scale.probability(scores), value, slope)
    squares = tally.totals if tally.squares is None else tally.squares.sum(axis=1)
    return _overall(linear, stated, tally.totals, squares, tally.design)


def of_column(scores: Array, scale: Scale, truth: Array, design: Design, label: int) -> Overall:
    """For one class or label. Its rows are read anew for a paired test, so that nothing long is kept."""

    def outcome() -> Array:
        return np.asarray(truth == label if truth.ndim == 1 else truth[label])

    def influence() -> Rowwise:
        return Rowwise(
            lambda had, own: (had - value * scale.probability(own)) * slope, outcome(), scores[label]
        )

    mass, squares = design.totals(outcome().view(np.int8), 2)
    stated = design.mean(scale.probability(scores[label]))
    value, slope = _ratio_and_slope(mass[1] / design.total, stated, design.total)
    return _overall(Linear(value, design.row_variance(influence()), influence), stated, mass, squares, design)


def _ratio_and_slope(observed: float, stated: float, total: float) -> tuple[float, float]:
    """The ratio, and what one more event adds to it."""
    if stated < _LEAST_STATED:
        return 0.0, 0.0
    return float(observed / stated), 1 / (stated * total)


def _overall(linear: Linear, stated: float, mass: Array, squares: Array, design: Design) -> Overall:
    """The interval is Wilson's for the observed rate, on the size that gives the ratio its variance."""
    observed = mass[1] / mass.sum()
    rates = Rates.of(np.array([stated]), mass[:, None], None if design.weight is None else squares[:, None])
    if stated < _LEAST_STATED:
        return Overall(rates, Estimate.undefined(METRICS["oe_ratio"]))
    one_row = typical_weights(mass, squares)[int(observed <= 0.5)] / mass.sum()  # of the rarer outcome
    size = ratio(observed * (1 - observed) + one_row, linear.variance * stated**2 + one_row**2)
    groups = math.inf
    if design.group is not None:
        variance, critical, degrees = Uncertainty.of(linear, design)
        groups = 1 if math.isnan(critical) else degrees + 1
        size = np.fmin(size, grouped_size(observed, variance * stated**2, design.effective_size))
    own = rates._replace(size=size.reshape(1), groups=np.array([groups]))
    low, high = (end.item() / stated for end in own.interval(design.level))
    # Far out in a test's tail, a variance that rests on a few heavy rows cannot be trusted.
    rates = own if design.weight is None else own._replace(size=np.fmin(own.size, rates.size))
    method = method_name("Wilson on the effective size", design)
    low, high = np.minimum(low, linear.value), np.maximum(high, linear.value)
    return Overall(rates, with_interval(linear, low, high, method, one_row_variance=(one_row / stated) ** 2))
