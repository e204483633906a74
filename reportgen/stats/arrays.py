"""Array types, and the few array helpers that every statistic shares."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
T = TypeVar("T")
R = TypeVar("R")

BLOCK = 1 << 16  # elements that are worked on at a time, so that temporaries stay in the cache

# glibc hands freed memory back to the system, only to fault it in again, unless it has seen a larger block
# freed. That would cost a fifth of the time for blocks of rows and for figures.
np.empty(31 << 20, np.uint8)


@np.errstate(all="ignore")
def ratio(numerator: Any, denominator: Any) -> Array:
    """Division in which x/0 is NaN, the mark of an undefined value."""
    return np.where(denominator == 0, np.nan, np.true_divide(numerator, denominator))


def clamped(values: Array, low: float, high: float) -> Array:
    """`np.clip`, which on long arrays is several times as slow."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


def sigmoid(logit: Any) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-logit)))


def logit(probability: Any) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.divide(probability, 1 - probability)))


def inner(a: Array, b: Array) -> Array:
    """Sum of products along the last axis. Unlike BLAS, the same bits whatever the number of cores."""
    return np.asarray(np.einsum("...i,...i->...", a, b))


def spans(size: int, step: int = BLOCK) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def sums(index: Array, size: int, values: Array | None = None) -> Array:
    """The sum of `values` (or the number of rows) at each index, without widening the whole index."""
    if values is None and size <= 4 and index.itemsize == 1:  # comparing bytes is five times as fast
        return np.array([np.count_nonzero(index == value) for value in range(size)], float)

    def of(span: slice) -> Array:
        return np.bincount(index[span], None if values is None else values[span], size)

    return sum(in_threads(of, spans(len(index), max(4 * BLOCK, 8 * size))), np.zeros(size))


def blockwise(work: Callable[[slice], Array], size: int, kind: DTypeLike = float) -> Array:
    """A long array, made a block at a time on all cores."""
    found = np.empty(size, kind)
    list(in_threads(lambda span: np.copyto(found[span], work(span), "unsafe"), spans(size)))
    return found


def gather(table: Array, index: Array) -> Array:
    """`table[..., index]`, which numpy does slowly unless the index is widened."""
    if table.ndim > 1:
        return table.take(index, axis=-1)
    return blockwise(lambda span: table.take(index[span], mode="wrap"), len(index), table.dtype)


def index_type(size: int) -> np.dtype[Any]:
    """The smallest signed type that can number `size` things."""
    return np.min_scalar_type(-max(size, 1) - 1)


def members(index: Array, size: int) -> list[Array]:
    """The rows that have each index."""
    return np.split(np.argsort(index, kind="stable"), np.cumsum(sums(index, size)[:-1]).astype(np.intp))


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def free_cores() -> int:
    """Those that `in_threads` would use. Nested calls stay serial."""
    return 1 if threading.current_thread().name.startswith(__name__) else min(cores(), 8)


def in_threads(work: Callable[[T], R], items: Sequence[T], size: int = BLOCK) -> Iterator[R]:
    """`map` on all cores, for numpy work on arrays of about this `size`. On short ones, threads would only
    wait for each other."""
    if len(items) < 2 or size < BLOCK // 2 or size * len(items) < 4 * BLOCK or free_cores() == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(free_cores(), thread_name_prefix=__name__)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


class lazy(cached_property[R]):
    """A `cached_property` for work in threads. Python 3.11's has one lock for all instances."""

    def __init__(self, compute: Callable[[Any], R]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()
