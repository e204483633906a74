"""Seeded samples of the rows, which bound some work."""

import numpy as np

from .arrays import Array
from .blocks import sums
from .design import Design


def scattered(size: int, most: int) -> Array | slice:
    """A row from each of `most` equal stretches. Every k-th row would miss a pattern that repeats."""
    if size <= most:
        return slice(None)
    ends = np.arange(most + 1) * size // most
    return np.random.default_rng(0).integers(ends[:-1], ends[1:])


def subsample(truth: Array, design: Design, most: int, random: np.random.Generator) -> tuple[Array, Design]:
    """Returns about `most` rows, with enough of a rare class, and weights by which they stand for all.

    A counted row is repeated.
    """
    if design.rows <= most and design.count is None:
        return np.arange(design.size), design
    kind = truth if truth.ndim == 1 else np.asarray(truth.any(axis=0), np.int8)
    sizes = sums(kind, int(kind.max()) + 1, design.count)
    chances = np.minimum(_quota(sizes, most) / np.maximum(sizes, 1), 1)
    if even := chances[sizes > 0].max() < 2 * most / design.rows:  # not worth the weights
        chances[:] = min(most / design.rows, 1)
    if design.count is None:
        rows = np.flatnonzero(random.random(design.size) < chances[kind])
    else:
        rows = np.repeat(
            np.arange(design.size), random.binomial(design.count.astype(np.int64), chances[kind])
        )
    taken = design.take(rows)
    weight = taken.weight
    if not even and design.rows > most:
        weight = (1 if weight is None else weight) * chances.min() / chances[kind[rows]]
    return rows, Design(len(rows), design.level, None, weight, taken.group)


def _quota(sizes: Array, most: int) -> float:
    """The rows to take of each class, where the smaller classes leave their room to the others."""
    ordered = np.sort(sizes)
    return float(((most - np.cumsum(ordered) + ordered) / np.arange(len(sizes), 0, -1)).max())
