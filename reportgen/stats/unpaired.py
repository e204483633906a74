"""The difference between two figures from different rows, worked out from their intervals alone.

This is Zou and Donner's method of recovered variances, which for two Wilson intervals is Newcombe's. Each
end takes its variance from the ends that face it, so whatever those intervals allow for (skew, weights,
groups, a tuned threshold) carries over, and a stored report has all that is needed.
"""

import math
from typing import NamedTuple

from .differences import Difference
from .distributions import quantile, two_sided_p
from .intervals import Estimate

METHOD = "unpaired, from both intervals"


class Measured(NamedTuple):
    """A figure, with the level and the degrees of freedom of its interval."""

    estimate: Estimate
    level: float
    degrees: float = math.inf

    def errors(self) -> tuple[float, float]:
        """The standard errors that the lower and the upper end imply."""
        estimate, critical = self.estimate, float(quantile(self.level, self.degrees))
        return (estimate.value - estimate.low) / critical, (estimate.high - estimate.value) / critical


def unpaired(a: Measured, b: Measured) -> Difference:
    """`a` minus `b`, at the level of `a`."""
    value = a.estimate.value - b.estimate.value
    for estimate in (a.estimate, b.estimate):
        if not estimate.defined:
            return Difference(math.nan, reason=estimate.reason)
    for estimate in (a.estimate, b.estimate):
        if math.isnan(estimate.high - estimate.low):
            return Difference(value, reason=estimate.reason)
    (a_down, a_up), (b_down, b_up) = a.errors(), b.errors()
    down, up = _joined(a_down, a.degrees, b_up, b.degrees), _joined(a_up, a.degrees, b_down, b.degrees)
    below, above = (error * float(quantile(a.level, degrees)) for error, degrees in (down, up))
    return Difference(
        value, value - below, value + above, two_sided_p(value, *(down if value > 0 else up)), METHOD
    )


def _joined(error: float, degrees: float, other: float, other_degrees: float) -> tuple[float, float]:
    """The standard error of a sum, with Welch and Satterthwaite's degrees of freedom."""
    total = math.hypot(error, other)
    spread = (error / total) ** 4 / degrees + (other / total) ** 4 / other_degrees if total else 0
    return total, 1 / spread if spread else math.inf
