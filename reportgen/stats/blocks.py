"""Long arrays, worked on a block at a time, which keeps memory flat and uses every core.

Blocks are cut and added up in one order, so the number of cores changes no digit.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .arrays import Array, index_type

T = TypeVar("T")
R = TypeVar("R")

BLOCK = 1 << 16  # elements that are worked on at a time, so that temporaries stay in the cache
_STEPS = 1 << 14

# glibc hands freed memory back to the system, only to fault it in again, unless it has seen a larger block
# freed. That would cost a fifth of the time for blocks of rows and for figures.
np.empty(31 << 20, np.uint8)


def spans(size: int, step: int = BLOCK) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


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


def blockwise(work: Callable[[slice], Array], size: int, kind: DTypeLike = float) -> Array:
    """A long array, made a block at a time on all cores."""
    found = np.empty(size, kind)
    list(in_threads(lambda span: np.copyto(found[span], work(span), "unsafe"), spans(size)))
    return found


def summed(work: Callable[[slice], Any], size: int) -> Array:
    return np.asarray(np.sum(list(in_threads(work, spans(size))), axis=0))


class Rowwise:
    """A formula of some columns, worked out for the rows that are read and never kept."""

    def __init__(self, formula: Callable[..., Array], *columns: "PerRow") -> None:
        self._formula, self._columns = formula, columns

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, rows: slice) -> Array:
        return self._formula(*(column[rows] for column in self._columns))

    def __array__(self, dtype: None = None, copy: None = None) -> Array:
        return blockwise(self.__getitem__, len(self))


PerRow: TypeAlias = Array | Rowwise


def gather(table: Array, index: Array) -> Array:
    """`table[..., index]`, which numpy does slowly unless the index is widened. It checks no bounds."""
    if table.ndim > 1:
        return table.take(index, axis=-1)
    table = np.ascontiguousarray(table)  # or `take` would copy it for each block
    return blockwise(lambda span: table.take(index[span], mode="wrap"), len(index), table.dtype)


def sums(index: Array, size: int, values: Array | None = None) -> Array:
    """The sum of `values` (or the number of rows) at each index, without widening the whole index."""
    if values is None and size <= 4 and index.itemsize == 1:  # comparing bytes is five times as fast
        return np.array([np.count_nonzero(index == value) for value in range(size)], float)

    def of(span: slice) -> Array:
        return np.bincount(index[span], None if values is None else values[span], size)

    return sum(in_threads(of, spans(len(index), max(4 * BLOCK, 8 * size))), np.zeros(size))


def members(index: Array, size: int) -> list[Array]:
    """The rows that have each index."""
    return np.split(np.argsort(index, kind="stable"), np.cumsum(sums(index, size)[:-1]).astype(np.intp))


def bins_of(values: Array, edges: Array) -> Array:
    """How many of a few rising edges each value reaches, as `np.searchsorted` would say slowly.

    An even grid over the edges settles most values, and only those in a step that holds an edge are sought.
    """
    if (
        len(values) < BLOCK
        or len(edges) < 2
        or not 1e-300 < (span := float(edges[-1]) - float(edges[0])) < 1e300
    ):
        return np.searchsorted(edges, values, side="right").astype(index_type(len(edges)))

    @np.errstate(over="ignore")
    def step(of: Array) -> Array:
        return np.fmax(np.fmin((of - np.float64(edges[0])) * (_STEPS / span) + 1, _STEPS + 2), 0).astype(
            np.intp
        )

    held = np.bincount(step(edges), minlength=_STEPS + 3)
    settled = np.where(held, -1, np.cumsum(held)).astype(index_type(len(edges)))

    def bins(rows: slice) -> Array:
        found = settled.take(step(values[rows]))
        sought = np.flatnonzero(found < 0)
        found[sought] = np.searchsorted(edges, values[rows][sought], side="right")
        return found

    return blockwise(bins, len(values), settled.dtype)
