"""Estimates, and the closed forms that give them intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, logit, sigmoid
from .catalogue import Metric
from .design import Clustering, Design
from .distributions import quantile

Influence = Callable[[], Array]  # each row's influence, worked out only when groups or a pairing need it

ONE_GROUP = "the rows that it rests on all belong to one group"
NO_SPREAD = 1e-30  # a variance that is only rounding
_LARGEST_SIZE = 1e15  # past which an interval would be narrower than a float can tell
FEW_ROWS = 40  # in a class, below which DeLong's interval is too narrow


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float  # NaN if undefined
    low: float = math.nan
    high: float = math.nan
    method: str = ""
    reason: str = ""  # why there is no value, or no interval
    se: float | None = None
    size: float = 0.0  # of a proportion: the number of independent rows that would be as precise
    grain: float = 0.0  # the variance that a paired difference keeps even if no row disagrees
    bias: float = 0.0  # about how much too high the value is, on average
    influence: Influence | None = None

    @classmethod
    def undefined(cls, metric: Metric) -> "Estimate":
        return cls(math.nan, reason=metric.undefined)

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    def without_interval(self, reason: str) -> "Estimate":
        return Estimate(self.value, reason=reason) if self.defined else self


Estimates = dict[str, Estimate]  # by metric name


class Linear(NamedTuple):
    """A statistic with its first-order error."""

    value: float
    variance: float  # if the rows were independent
    influence: Influence
    bias: float = 0.0

    @classmethod
    def of_rows(cls, value: float, influence: Array, design: Design) -> "Linear":
        return cls(value, design.row_variance(influence), lambda: influence)

    @classmethod
    def mean(cls, values: Array, design: Design) -> "Linear":
        value = design.mean(values)
        return cls.of_rows(value, (values - value) / design.total, design)


class Uncertainty(NamedTuple):
    """A variance under the design, and how many standard errors the interval reaches (NaN: none can)."""

    variance: float
    reach: float
    degrees: float = math.inf

    @classmethod
    def of(cls, linear: Linear, design: Design) -> "Uncertainty":
        if design.group is None:
            return cls(linear.variance, float(quantile(design.level)))
        clustering = design.clustering(linear.influence())
        if linear.variance == 0:
            clustering = Clustering(np.zeros(()), np.asarray(design.effective_size))
        # Groups never make an estimate surer: with few of them, a small spread between them may be luck.
        variance = max(linear.variance, float(clustering.variance))
        return cls(
            variance,
            float(group_reach(clustering.groups, design.level)),
            max(float(clustering.groups) - 1, 1),
        )


def group_reach(groups: Array, level: float) -> Array:
    return np.where(groups > 1 + 1e-9, quantile(level, np.maximum(groups - 1, 1)), np.nan)


def wilson(share: Any, size: Any, reach: Any) -> tuple[Array, Array]:
    with np.errstate(all="ignore"):
        pull = reach**2 / np.minimum(size, _LARGEST_SIZE)
        centre = (share + pull / 2) / (1 + pull)
        half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def estimate(linear: Linear, low: Any, high: Any, method: str, **more: Any) -> Estimate:
    if math.isnan(low):
        return Estimate(linear.value, reason=ONE_GROUP, influence=linear.influence)
    return Estimate(linear.value, float(low), float(high), method, influence=linear.influence, **more)


def method_name(name: str, design: Design) -> str:
    """`name`, with what the design adds to it."""
    allowances = [word for word, a in (("weights", design.weight), ("groups", design.group)) if a is not None]
    return f"{name}, allowing for {' and '.join(allowances)}" if allowances else name


def bounded(
    linear: Linear, design: Design, units: float, extra_variance: float = 0.0, steadying: float = 0.5
) -> Estimate:
    """Wilson's interval on the effective size, for a statistic in [0, 1] that rests on `units` units.

    The size that the variance implies is steadied by `steadying` units at the far end of the range. The
    lower end allows for the statistic's bias.
    """
    value = min(max(linear.value, 0.0), 1.0)
    variance, reach, _ = Uncertainty.of(linear, design)
    if linear.variance <= NO_SPREAD:  # nothing shows how alike a group's rows are
        units = min(units, design.effective_size)
    size = (value * (1 - value) + steadying / units) / (variance + extra_variance + steadying / units**2)
    (low, _), (_, high) = wilson(np.array([max(value - linear.bias, 0), value]), size, reach)
    method = method_name("Wilson on the effective size", design)
    return estimate(linear._replace(value=value), low, high, method, grain=1 / units**2, bias=linear.bias)


def auc_interval(linear: Linear, design: Design, negatives: float, positives: float) -> Estimate:
    """DeLong's interval on the logit scale, joined with Newcombe's where it cannot be trusted alone."""
    value = min(max(linear.value, 0.0), 1.0)
    variance, reach, _ = Uncertainty.of(linear, design)
    low = high = value
    method = "DeLong, logit scale"
    if spread := variance > NO_SPREAD and 0 < value < 1:
        half = reach * math.sqrt(variance) / (value * (1 - value))
        low, high = sigmoid(logit(value) + np.array([-half, half]))
    if not spread or min(negatives, positives) < FEW_ROWS - 1e-9:
        wide = _newcombe(value, negatives, positives, float(quantile(design.level)))
        low, high = np.minimum(low, wide[0]), np.maximum(high, wide[1])
        method = "DeLong, widened to Newcombe's score interval"
    if math.isnan(reach):
        low = math.nan
    grain = 1 / min(negatives, positives) ** 2
    linear = linear._replace(value=value)
    return estimate(linear, low, high, method_name(method, design), se=math.sqrt(variance), grain=grain)


def _newcombe(auc: float, negatives: float, positives: float, reach: float) -> tuple[float, float]:
    """The AUCs within `reach` of the observed one by Hanley and McNeil's variance (Newcombe's method 5)."""
    others = (negatives + positives) / 2 - 1

    def end(outside: float) -> float:
        inside = auc
        for _ in range(50):
            a = (inside + outside) / 2
            variance = (
                a * (1 - a) * (1 + others * ((1 - a) / (2 - a) + a / (1 + a))) / (negatives * positives)
            )
            inside, outside = (a, outside) if (a - auc) ** 2 <= reach**2 * variance else (inside, a)
        return outside

    return end(0.0), end(1.0)


def loss_interval(linear: Linear, design: Design, surprise: float, most: float = math.inf) -> Estimate:
    """For a mean loss, whose spread rests on rare confident mistakes that the sample may lack.

    Each end is that of a gamma distribution (Wilson and Hilferty's form). The upper end allows for half
    a row more that loses `surprise`, after Fay and Feuer; the lower, for an unseen share that loses nothing.
    """
    variance, reach, _ = Uncertainty.of(linear, design)
    linear = linear._replace(value=min(linear.value, most))
    unseen = surprise / design.effective_rows

    def gamma(mean: float, variance: float, reach: float) -> float:
        ninth = variance / mean**2 / 9 if mean > 1e-100 else 0.0
        return mean * float(np.maximum(1 - ninth + reach * math.sqrt(ninth), 0)) ** 3

    share = wilson(1, design.effective_rows, reach)[0]
    low = np.minimum(gamma(linear.value, variance, -reach), linear.value * share)
    high = min(max(gamma(linear.value + unseen / 2, variance + unseen**2 / 2, reach), linear.value), most)
    return estimate(linear, low, high, method_name("gamma", design), grain=unseen**2)


def wald_interval(linear: Linear, design: Design) -> Estimate:
    variance, reach, _ = Uncertainty.of(linear, design)
    half = reach * math.sqrt(variance)
    wald = estimate(linear, linear.value - half, linear.value + half, method_name("Wald", design))
    return replace(wald, se=math.sqrt(variance))
