"""The interval of a ratio of two shares, from the interval of each (Donner and Zou's MOVER-R)."""

import math

from .intervals import Estimate


def lowest_ratio(a: Estimate, b: Estimate) -> float:
    """The lower end for `a` over `b`, which is finite even where `b` is 0."""
    if a.low == 0:
        return 0.0
    product, above, below = a.value * b.value, a.low * (2 * a.value - a.low), b.high * (2 * b.value - b.high)
    return above / (product + math.sqrt(max(product**2 - above * below, 0)))
