"""Array types, and the few array helpers that every statistic shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@np.errstate(all="ignore")
def ratio(numerator: Any, denominator: Any) -> Array:
    """Division in which x/0 is NaN, the mark of an undefined value."""
    return np.where(denominator == 0, np.nan, np.true_divide(numerator, denominator))


def clamped(values: Array, low: float, high: float) -> Array:
    """`np.clip`, which on long arrays is several times as slow."""
    found = np.asarray(np.maximum(values, low))
    np.minimum(found, high, out=found)
    return found


def sigmoid(logit: Any) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-logit)))


def logit(probability: Any) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.divide(probability, 1 - probability)))


def inner(a: Array, b: Array) -> Array:
    """Sum of products along the last axis. Unlike BLAS, the same bits whatever the number of cores."""
    return np.asarray(np.einsum("...i,...i->...", a, b))


def index_type(size: int) -> np.dtype[Any]:
    """The smallest signed type that can number `size` things."""
    return np.min_scalar_type(-max(size, 1) - 1)
