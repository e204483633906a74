"""Is one figure surely above another? Paired on the same rows, or a slice against the rest."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .blocks import Rowwise, blockwise
from .design import Design
from .distributions import fisher_p, mcnemar_p, quantile, two_sided_p
from .intervals import NO_SPREAD, ONE_GROUP, Estimate, Linear, Uncertainty, method_name
from .metric import Metric


class Difference(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    method: str = ""
    reason: str = ""


def remembering(estimate: Estimate) -> Estimate:
    """The same estimate, which keeps its influence values for use in several pairs."""
    influence = estimate.influence
    return replace(estimate, influence=cache(lambda: np.asarray(influence()))) if influence else estimate


def paired(metric: Metric, a: Estimate, b: Estimate, design: Design) -> Difference:
    """`a` minus `b`, measured on the same rows. The interval and the test allow for each one's optimism."""
    gap, optimism = _paired(metric, a, b, design), a.optimism - b.optimism
    if not (optimism and gap.method):
        return gap
    error = (gap.high - gap.low) / 2 / float(quantile(design.level))
    least = sorted([0, gap.value, gap.value - optimism])[1]  # the nearer to 0, or 0 if that lies between
    p = max(gap.p, two_sided_p(least, error))
    span = metric.range[1] - metric.range[0]
    low, high = max(gap.low - max(optimism, 0), -span), min(gap.high - min(optimism, 0), span)
    return gap._replace(low=low, high=high, p=p)


def _paired(metric: Metric, a: Estimate, b: Estimate, design: Design) -> Difference:
    if not (a.defined and b.defined):
        return Difference(math.nan, reason=a.reason if not a.defined else b.reason)
    if a.influence is None or b.influence is None:
        return Difference(a.value - b.value, reason=a.reason or b.reason)
    value, influence = a.value - b.value, Rowwise(np.subtract, a.influence(), b.influence())
    span = metric.range[1] - metric.range[0]
    if metric.paired_test == "McNemar":  # a row's influence gives away which side had it right
        lead = blockwise(lambda rows: np.rint(influence[rows] * design.total + value), design.size, np.int8)
        return accuracy_gap(lead > 0, lead < 0, design)
    variance, extra_variance = design.spread(influence)
    linear = Linear(value, variance, lambda: influence)
    one_row_variance = (a.one_row_variance + b.one_row_variance) / 2
    auc = metric.paired_test == "DeLong"
    if not metric.proportion and linear.variance > NO_SPREAD:
        if metric.kind == "scores":  # these move smoothly, but for average precision's topmost rows
            one_row_variance *= 0.5 if metric.family == "average_precision" else 0
        one_row_variance += 0 if auc and design.simple else extra_variance
    one_row_variance += (a.bias - b.bias) ** 2
    widening = a.widening[0] + b.widening[1], a.widening[1] + b.widening[0]
    return _wald(linear, design, span, one_row_variance, "DeLong" if auc else "paired Wald", widening)


def accuracy_gap(wins: Array, losses: Array, design: Design) -> Difference:
    """The difference in accuracy, from the rows that only the one or only the other side has right."""
    lead = wins.view(np.int8) - losses.view(np.int8)
    (lost, tied, won), squares = design.totals(lead + np.int8(1), 3)
    total = lost + tied + won
    value = float((won - lost) / total)
    influences = (np.array([-1, 0, 1]) - value) / total
    linear = Linear(
        value, float(influences**2 @ squares), lambda: Rowwise(influences.take, lead + np.int8(1))
    )
    one_row_variance = (
        2 * float(squares.sum() / total**2) ** 2
    )  # one more row on each side, after Bonett and Price
    gap = _wald(linear, design, 1, one_row_variance, "paired t")
    return (
        gap._replace(p=mcnemar_p(round(won), round(lost)), method="exact McNemar") if design.simple else gap
    )


def _wald(
    linear: Linear,
    design: Design,
    span: float,
    one_row_variance: float,
    name: str,
    widening: tuple[float, float] = (0, 0),
) -> Difference:
    variance, critical, degrees = Uncertainty.of(linear, design)
    if math.isnan(critical):
        return Difference(linear.value, reason=ONE_GROUP)
    if design.group is not None and variance <= NO_SPREAD:  # full agreement vouches only for so many groups
        one_row_variance = max(one_row_variance, 2 / design.effective_size**2)
    degrees = min(degrees, design.degrees_of_freedom)
    critical = float(quantile(design.level, degrees))
    below, above = (math.sqrt(variance + one_row_variance + more / critical**2) for more in widening)
    low, high = max(linear.value - critical * below, -span), min(linear.value + critical * above, span)
    p = two_sided_p(linear.value, below if linear.value > 0 else above, degrees)
    return Difference(linear.value, low, high, p, method_name(name, design))


class Share(NamedTuple):
    """A proportion, without the rows behind it."""

    value: float
    size: float  # effective
    mass: float  # of its denominator

    @classmethod
    def of(cls, estimate: Estimate, mass: float) -> "Share":
        return cls(estimate.value, estimate.size, mass)


def shortfall(part: Share, whole: Share, design: Design) -> tuple[float, float] | None:
    """A proportion in the rest of the rows, and the one-sided p that it is lower in the part.

    Fisher's exact test on effective sizes, which for independent rows are the counts themselves.
    """
    rest_mass = whole.mass - part.mass
    if not (part.size and whole.size) or rest_mass <= 1e-9 * whole.mass:
        return None
    rest = min(max((whole.value * whole.mass - part.value * part.mass) / rest_mass, 0), 1)
    rows, rest_rows = round(part.size), round(whole.size * rest_mass / whole.mass)
    if design.simple:
        rows, rest_rows = round(part.mass), round(rest_mass)
    hits = round(part.value * rows) if design.simple else math.ceil(part.value * rows - 1e-9)
    return float(rest), fisher_p(hits, rows, round(rest * rest_rows), rest_rows)
