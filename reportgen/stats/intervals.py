"""Estimates, and the closed forms that give them intervals.

`critical` is always the critical value: how many standard errors an interval extends to each side.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, logit, sigmoid
from .blocks import PerRow, Rowwise
from .design import Clustering, Design
from .distributions import quantile
from .metric import Metric

Influence = Callable[[], PerRow]  # each row's influence, worked out only when groups or a pairing need it

ONE_GROUP = "the rows that it rests on all belong to one group"
ONE_CLASS = "every row has the same class, which makes it 0 however good the model is"
UNBOUNDED = "the rows or groups are too few to bound it"
NO_SPREAD = 1e-30  # a variance that is only rounding
_LARGEST_SIZE = 1e15  # past which an interval would be narrower than a float can tell
_NEAR_ONE, _FEW_MISTAKES = 0.97, 5
FEW_ROWS = 40  # in a class, below which DeLong's interval is too narrow


@dataclass(frozen=True, slots=True)
class Estimate:
    """A metric's value with its interval, and what a comparison with another estimate needs."""

    value: float  # NaN if undefined
    low: float = math.nan
    high: float = math.nan
    method: str = ""
    reason: str = ""  # why there is no value, or no interval
    se: float | None = None
    size: float = 0.0  # of a proportion: the number of independent rows that would be as precise
    one_row_variance: float = 0.0  # what one changed row would add; a paired difference always keeps it
    bias: float = 0.0  # about how much too high the value is, on average
    optimism: float = 0.0  # about how much tuning a threshold on these rows has added to the value
    widening: tuple[float, float] = (0.0, 0.0)  # of the lower and the upper end; see `widened`
    influence: Influence | None = None

    def __post_init__(self) -> None:
        """An interval has two finite ends, or else there is none."""
        if self.method and not math.isfinite(self.high - self.low):
            for name, value in (("low", math.nan), ("high", math.nan), ("method", ""), ("reason", UNBOUNDED)):
                object.__setattr__(self, name, value)

    @classmethod
    def undefined(cls, metric: Metric) -> "Estimate":
        return cls(math.nan, reason=metric.undefined)

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    def without_interval(self, reason: str) -> "Estimate":
        return Estimate(self.value, reason=reason) if self.defined else self

    def widened(self, low: float, high: float) -> "Estimate":
        """With an interval that also holds these ends, for the sake of rows that the sample may lack.

        Influence values know nothing of such rows. So what the squared distance to each end gains is kept
        in `widening`, for paired differences to add.
        """
        if not self.method:
            return self
        low, high = min(float(low), self.low), max(float(high), self.high)
        below = self.widening[0] + (self.value - low) ** 2 - (self.value - self.low) ** 2
        above = self.widening[1] + (high - self.value) ** 2 - (self.high - self.value) ** 2
        return replace(self, low=low, high=high, widening=(below, above))


Estimates = dict[str, Estimate]  # by metric name


class Linear(NamedTuple):
    """A statistic with its first-order error."""

    value: float
    variance: float  # if the rows were independent
    influence: Influence
    bias: float = 0.0
    unseen_loss: float = 0.0  # how far a heavy row that the sample lacks could lower it

    @classmethod
    def of_rows(cls, value: float, influence: PerRow, design: Design) -> "Linear":
        return cls(value, design.row_variance(influence), lambda: influence)

    @classmethod
    def mean(cls, values: Array, design: Design) -> "Linear":
        value = design.mean(values)
        return cls.of_rows(value, Rowwise(lambda own: (own - value) / design.total, values), design)


class Uncertainty(NamedTuple):
    """A variance under the design, with its critical value, which is NaN if there is only one group."""

    variance: float
    critical: float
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
            float(group_critical(clustering.groups, design.level)),
            max(float(clustering.groups) - 1, 1),
        )


def independent_units(linear: Linear, variance: float, rows: float, units: float) -> float:
    """How many independent rows stand behind a statistic in [0, 1], whose `rows` lie in `units` groups.

    A sample with hardly any mistakes cannot show whether whole groups go wrong together, so each group counts
    once. The more mistakes it has, the more the rows count, up to what the groups' `variance` leaves of them.
    """
    if linear.variance <= NO_SPREAD or units >= rows:
        return units
    mistakes = rows * min(linear.value, 1 - linear.value)
    return max(units, min(rows * linear.variance / variance, units + mistakes**2))


def group_critical(groups: Array, level: float) -> Array:
    """Student's critical value for this effective number of groups, or NaN for a single one."""
    return np.where(groups > 1 + 1e-9, quantile(level, np.maximum(groups - 1, 1)), np.nan)


def wilson(share: Any, size: Any, critical: Any) -> tuple[Array, Array]:
    """Wilson's score interval for a share of `size` rows."""
    with np.errstate(all="ignore"):
        pull = critical**2 / np.minimum(size, _LARGEST_SIZE)
        centre = (share + pull / 2) / (1 + pull)
        half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def with_interval(linear: Linear, low: Any, high: Any, method: str, **more: Any) -> Estimate:
    """The statistic as an estimate with these ends. A NaN end means that it rests on one group."""
    if math.isnan(low):
        return Estimate(linear.value, reason=ONE_GROUP, influence=linear.influence)
    return Estimate(linear.value, float(low), float(high), method, influence=linear.influence, **more)


def method_name(name: str, design: Design) -> str:
    """`name`, with what the design adds to it."""
    allowances = [word for word, a in (("weights", design.weight), ("groups", design.group)) if a is not None]
    return f"{name}, allowing for {' and '.join(allowances)}" if allowances else name


def _keeping_skew(estimate: Estimate, half_width: float, units: float) -> Estimate:
    """Near 1, with few mistakes, the lower end lies much further out than the variance's `half_width`.

    That counts as widening, so that paired differences, which start from the variance, lean the same way.
    """
    if not (estimate.method and estimate.value > _NEAR_ONE and units * (1 - estimate.value) < _FEW_MISTAKES):
        return estimate
    below = max((estimate.value - estimate.low) ** 2 - half_width**2, estimate.widening[0])
    return replace(estimate, widening=(below, estimate.widening[1]))


def effective_wilson(
    linear: Linear,
    design: Design,
    rows: float,
    units: float,
    extra_variance: float = 0.0,
    pseudo_units: float = 0.5,
) -> Estimate:
    """Wilson's interval on the effective size, for a statistic in [0, 1] of `rows` rows in `units` groups.

    The variance counts `pseudo_units` more units at the far end of the range, so that the size stays finite
    where the sample shows no spread. The lower end allows for the statistic's bias and its unseen loss.
    """
    linear = linear._replace(value=min(max(linear.value, 0.0), 1.0))
    variance, critical, _ = Uncertainty.of(linear, design)
    if linear.variance <= NO_SPREAD:  # nothing shows how alike a group's rows are
        units = min(units, design.effective_size)
    value, units = linear.value, independent_units(linear, variance, rows, units)
    size = (value * (1 - value) + pseudo_units / units) / (
        variance + extra_variance + pseudo_units / units**2
    )
    (low, _), (_, high) = wilson(np.array([max(value - linear.bias, 0), value]), size, critical)
    method = method_name("Wilson on the effective size", design)
    found = with_interval(linear, low, high, method, one_row_variance=1 / units**2, bias=linear.bias)
    found = found.widened(max(value - math.hypot(value - low, linear.unseen_loss), 0), high)
    return _keeping_skew(found, critical * math.sqrt(variance), units)


def auc_interval(linear: Linear, design: Design, rows: Array, units: Array) -> Estimate:
    """DeLong's interval on the logit scale, widened where it cannot be trusted alone.

    `rows` and `units` are the effective numbers of rows and of groups in each class.
    """
    linear = linear._replace(value=min(max(linear.value, 0.0), 1.0))
    variance, critical, _ = Uncertainty.of(linear, design)
    sizes = [independent_units(linear, variance, *pair) for pair in zip(rows.tolist(), units.tolist())]
    value, normal = linear.value, float(quantile(design.level))
    low = high = value
    method = "DeLong, logit scale"
    if spread := variance > NO_SPREAD and 0 < value < 1:
        half = critical * math.sqrt(variance) / (value * (1 - value))
        low, high = sigmoid(logit(value) + np.array([-half, half]))
    if not spread or min(sizes) < FEW_ROWS - 1e-9:
        wide = _newcombe(value, sizes[0], sizes[1], normal)
        low, high = np.minimum(low, wide[0]), np.maximum(high, wide[1])
        method = "DeLong, widened to Newcombe's score interval"
    # A share of the smaller class that is too small to show in the sample may be ranked by chance alone.
    with_strays = value + (0.5 - value) * normal**2 / (min(sizes) + normal**2)
    if not low <= with_strays <= high:
        method = "DeLong, widened for rows that the sample may lack"
    if math.isnan(critical):
        low = math.nan
    more = {"se": math.sqrt(variance), "one_row_variance": 1 / min(sizes) ** 2}
    found = with_interval(linear, low, high, method_name(method, design), **more)
    return _keeping_skew(found.widened(with_strays, with_strays), critical * math.sqrt(variance), min(sizes))


def _newcombe(auc: float, negatives: float, positives: float, critical: float) -> tuple[float, float]:
    """Newcombe's method 5: a score interval on Hanley and McNeil's variance."""
    others = (negatives + positives) / 2 - 1

    def end(outside: float) -> float:
        inside = auc
        for _ in range(50):
            a = (inside + outside) / 2
            variance = (
                a * (1 - a) * (1 + others * ((1 - a) / (2 - a) + a / (1 + a))) / (negatives * positives)
            )
            inside, outside = (a, outside) if (a - auc) ** 2 <= critical**2 * variance else (inside, a)
        return outside

    return end(0.0), end(1.0)


def loss_interval(linear: Linear, design: Design, heavy_loss: float, most: float = math.inf) -> Estimate:
    """For a mean loss, whose spread rests on rare confident mistakes that the sample may lack.

    Each end is that of a gamma distribution (Wilson and Hilferty's form). The upper end allows for half
    a row more that loses `heavy_loss`, after Fay and Feuer; the lower, for an unseen share that loses
    nothing.
    """
    variance, critical, _ = Uncertainty.of(linear, design)
    linear = linear._replace(value=min(linear.value, most))
    unseen = heavy_loss / design.effective_rows

    def gamma(mean: float, variance: float, critical: float) -> float:
        ninth = variance / mean**2 / 9 if mean > 1e-100 else 0.0
        return mean * float(np.maximum(1 - ninth + critical * math.sqrt(ninth), 0)) ** 3

    share = wilson(1, design.effective_rows, critical)[0]
    low = np.minimum(gamma(linear.value, variance, -critical), linear.value * share)
    high = min(max(gamma(linear.value + unseen / 2, variance + unseen**2 / 2, critical), linear.value), most)
    return with_interval(linear, low, high, method_name("gamma", design), one_row_variance=unseen**2)


def wald_interval(linear: Linear, design: Design) -> Estimate:
    """The value plus and minus so many standard errors."""
    variance, critical, _ = Uncertainty.of(linear, design)
    half = critical * math.sqrt(variance)
    wald = with_interval(linear, linear.value - half, linear.value + half, method_name("Wald", design))
    return replace(wald, se=math.sqrt(variance))
