"""Setting a share of some rows against the same share of others."""

import math

from .arrays import Array, inner
from .blocks import sums
from .design import Design
from .distributions import fisher_p
from .intervals import Estimate

_METHOD = "from both Wilson intervals"


def differ_p(share: float, size: float, other: float, other_size: float) -> float:
    """Fisher's test on effective sizes, doubled to be two-sided. Rounding never widens the gap."""
    (low, rows), (high, other_rows) = sorted([(share, round(size)), (other, round(other_size))])
    hits, other_hits = math.ceil(low * rows - 1e-6), math.floor(high * other_rows + 1e-6)
    return min(2 * fisher_p(hits, rows, other_hits, other_rows), 1.0)


def correlation(a: Estimate, a_rows: Array, b: Estimate, b_rows: Array, design: Design) -> float:
    """Of two estimates from different rows, which only groups that have rows in both can tie together.

    It narrows an interval, so one standard error is taken off it.
    """
    if design.group is None or a.influence is None or b.influence is None:
        return 0.0
    first, second = (
        sums(design.group[rows], design.groups, own()[:] * (1 if design.mass is None else design.mass[rows]))
        for own, rows in ((a.influence, a_rows), (b.influence, b_rows))
    )
    products, scale = first * second, math.sqrt(inner(first, first) * inner(second, second))
    return max(float(products.sum() - math.sqrt(inner(products, products))) / scale, -1) if scale > 0 else 0.0


def gap(a: Estimate, b: Estimate, tie: float = 0.0) -> Estimate:
    """`a` minus `b` by Newcombe's method, where `tie` is their correlation."""
    if unbounded := _unbounded(a.value - b.value, a, b):
        return unbounded
    below, above = (
        math.sqrt(max(x**2 + y**2 - 2 * tie * x * y, 0))
        for x, y in ((a.value - a.low, b.high - b.value), (a.high - a.value, b.value - b.low))
    )
    value = a.value - b.value
    return Estimate(value, max(value - below, -1), min(value + above, 1), _METHOD)


def ratio_of(a: Estimate, b: Estimate, tie: float = 0.0) -> Estimate:
    """`a` over `b`, which is not 0, by Donner and Zou's form of Fieller's interval."""
    if unbounded := _unbounded(a.value / b.value, a, b):
        return unbounded
    inverse = _least_ratio(b, a, tie)
    return Estimate(a.value / b.value, _least_ratio(a, b, tie), 1 / inverse if inverse else math.inf, _METHOD)


def _least_ratio(a: Estimate, b: Estimate, tie: float) -> float:
    """The ratio r at which the interval of a - r b just starts at 0."""
    down, up = a.value - a.low, b.high - b.value
    middle, constant = a.value * b.value - tie * down * up, a.value**2 - down**2
    root = middle + math.sqrt(max(middle**2 - constant * (b.value**2 - up**2), 0))
    return constant / root if constant > 0 and root > 0 else 0.0


def _unbounded(value: float, a: Estimate, b: Estimate) -> Estimate | None:
    lacking = [estimate for estimate in (a, b) if not estimate.method]
    return Estimate(value, reason=min(lacking, key=lambda e: e.defined).reason) if lacking else None
