"""How far a column's distribution has moved between two samples: bins, and the population stability index."""

from typing import NamedTuple

import numpy as np

from .arrays import Array, index_type
from .blocks import sums
from .design import Design

_TENTHS = np.arange(1, 10) / 10


class Shift(NamedTuple):
    """Each bin's share of the earlier and of the later mass. The last bin holds the empty cells."""

    before: Array
    after: Array
    psi: float


def tenths(values: Array, design: Design) -> Array:
    """The edges between the tenths of these numbers, each of which belongs to the bin below it.

    Tied values stay together, so there may be fewer. A tie at the top gets a bin of its own.
    """
    known = ~np.isnan(values)
    if not known.any():
        return np.zeros(0)
    numbers = values[known].astype(float, copy=False)
    if design.mass is None:  # a whole sort is thrice as fast as the partitions of `quantile`
        numbers.sort()
        edges = numbers[np.ceil(_TENTHS * len(numbers)).astype(np.intp) - 1]
    else:
        edges = np.quantile(numbers, _TENTHS, method="inverted_cdf", weights=design.mass[known])
    if edges[-1] == numbers.max():
        edges = np.append(edges, np.nextafter(edges[-1], -np.inf))
    return np.unique(edges)


def binned(values: Array, edges: Array) -> Array:
    """Each number's bin, and -1 for NaN."""
    bins = np.zeros(len(values), index_type(len(edges) + 1))
    for edge in edges:  # for so few, quicker than a search
        bins += values > edge
    bins[np.isnan(values)] = -1
    return bins


def of_numbers(before: Array, earlier: Design, after: Array, later: Design) -> Shift:
    edges = tenths(before, earlier)
    return of_categories(binned(before, edges), earlier, binned(after, edges), later, len(edges) + 1)


def of_categories(before: Array, earlier: Design, after: Array, later: Design, categories: int) -> Shift:
    """A code of -1 is an empty cell. In the index, a bin that one side lacks has half a row."""
    then, now = (
        np.roll(sums(codes + 1, categories + 1, design.mass), -1) / design.total
        for codes, design in ((before, earlier), (after, later))
    )
    used = (then > 0) | (now > 0)
    a, b = np.where(then > 0, then, 0.5 / earlier.rows)[used], np.where(now > 0, now, 0.5 / later.rows)[used]
    return Shift(then, now, float(((a - b) * np.log(a / b)).sum()))
