"""The interval of any formula over a confusion matrix's counts.

Every interval is Wilson's on an effective size, which comes from the formula's variance on the table
with half a row added to each cell. For a proportion of independent rows that size is exactly the
denominator; the half rows keep it finite when a cell is empty.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from .arrays import Array, ratio
from .blocks import PerRow
from .counts import Counts, gradient
from .design import Design
from .intervals import ONE_GROUP, Estimate, Estimates, Influence, method_name, wilson
from .metric import Metric

_WIDEST = np.log(1e9)  # a ratio that may be a billion times as large is not bounded at all


class Linearised:
    """M formulas with their `slopes` (M, 4, K): the derivatives in each cell of each of K classes.

    The padded ones are taken on the table with the half rows added.
    """

    def __init__(self, metrics: list[Metric], counts: Array, padding: Array) -> None:
        formulas = [metric.formula for metric in metrics if metric.formula]
        self.metrics, self.counts, self.padding = metrics, counts, padding
        # Complex division rounds differently, and 4 / 5 must be exactly 0.8 to meet a gate.
        self.values = np.array([formula(Counts(*counts)) for formula in formulas])
        values, slopes = gradient(formulas, np.array([counts, counts + padding]))
        self.slopes, self.padded_values, self.padded_slopes = slopes[0], values[1], slopes[1]

    def slopes_for_groups(
        self, axis: int | tuple[int, int], used: Callable[[Array], Array] | None = None
    ) -> Array:
        """The derivatives from which to measure how alike a group's rows are.

        They are the observed table's. A perfect score has no spread to measure, and takes the padded
        table's, which treat each group as one row.
        """
        spread = used(self.slopes) if used else (self.slopes**2 * self.counts).sum(axis=axis)
        has_spread = np.expand_dims(spread * self.counts.sum() > 1e-20, axis)
        return np.asarray(np.where(has_spread, self.slopes, self.padded_slopes))

    def unpadded_share(self, axis: int | tuple[int, int]) -> Array:
        """How much of the mass that each formula reads is real."""
        reads = np.abs(self.padded_slopes) * self.counts.sum() > 1e-13
        return ratio(
            (reads * self.counts).sum(axis=axis), (reads * (self.counts + self.padding)).sum(axis=axis)
        )

    def extra_variance(self, squares: Array, row_mass: Array, axis: int | tuple[int, int]) -> Array:
        """One more row of the kind that the variance mostly comes from. A proportion needs none."""
        parts = self.padded_slopes**2 * squares
        typical = ratio((parts * (self.padded_slopes * row_mass) ** 2).sum(axis=axis), parts.sum(axis=axis))
        typical[[metric.proportion for metric in self.metrics]] = 0
        return np.asarray(np.fmax(typical, 0))

    def one_row_variances(self, row_mass: Array) -> Array:
        """The squared effect of one row of each true class changing its answer."""
        steps = np.diff(self.padded_slopes.reshape(len(self.metrics), 2, 2, -1), axis=2)[:, :, 0]
        return np.asarray(((steps * row_mass[::2]) ** 2).sum(axis=1))

    def estimates(
        self,
        design: Design,
        variance: Array,
        group_effect: Array,
        critical: Array,
        unpadded: Array,
        one_row_variance: Array,
        influence: Callable[[int, int], PerRow],
    ) -> list[Estimates]:
        """One set of estimates for each column of `variance` (M, columns)."""
        columns = variance.shape[1]
        bottom, top = np.array([metric.range for metric in self.metrics], float).T[:, :, None]
        value, padded = np.clip(self.values[:, :columns], bottom, top), self.padded_values[:, :columns]
        variance = variance * np.fmax(group_effect, 1)
        with np.errstate(all="ignore"):
            size = (padded - bottom) * (top - padded) / variance * unpadded
            size = np.where(size > 0, size, design.effective_size)
            ends = bottom + (top - bottom) * np.array(
                wilson((value - bottom) / (top - bottom), size, critical)
            )
            half = critical * np.sqrt(variance) / padded  # a ratio's interval is symmetric in its logarithm
            half[half > _WIDEST] = np.inf
            low, high = np.where(np.isinf(top), padded * np.exp([-half, half]), ends)
        table = np.stack(
            [value, np.clip(low, bottom, value), np.clip(high, value, top), size, one_row_variance], axis=-1
        )
        found: list[Estimates] = [{} for _ in range(columns)]
        for m, (metric, row) in enumerate(zip(self.metrics, table.tolist())):
            method = _method(metric, design)
            for column, numbers in enumerate(row):
                found[column][metric.name] = _estimate(
                    metric, method, partial(influence, m, column), *numbers
                )
        return found


def _method(metric: Metric, design: Design) -> str:
    if metric.range[1] == np.inf:
        return method_name("log scale", design)
    return method_name("Wilson" if metric.proportion else "Wilson on the effective size", design)


def _estimate(metric: Metric, method: str, influence: Influence, *numbers: float) -> Estimate:
    value, low, high, size, one_row_variance = numbers
    if not math.isfinite(value):
        return Estimate.undefined(metric)
    if math.isnan(low):
        return Estimate(value, reason=ONE_GROUP, influence=influence)
    return Estimate(
        value, low, high, method, size=size, one_row_variance=one_row_variance, influence=influence
    )
