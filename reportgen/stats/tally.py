"""A score column reduced once: its distinct scores, and each class's mass at or above each of them.

Every threshold, curve, AUC and calibration figure reads this. Long tallies are read a block at a time,
which keeps memory flat and uses every core.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .arrays import Array, in_threads, inner, ratio, spans
from .counts import Counts
from .design import Design
from .intervals import Linear

R = TypeVar("R")


class Block(NamedTuple):
    """A run of distinct scores. Arrays of two rows hold the negatives, then the positives."""

    span: slice
    scores: Array
    mass: Array
    above: Array  # the mass at or above each score


class Tally:
    def __init__(self, scores: Array, truth: Array, design: Design, keep_rows: bool = False) -> None:
        """`keep_rows` says that row influences will be needed, so that one sort serves for both."""
        self.design, self.row_scores, self.truth = design, scores, truth
        self.squares: Array | None = None
        if design.mass is None and design.group is None and not keep_rows:
            self.scores, self.above = _tally_unweighted(scores, truth)
        else:
            self.scores, cell = self._ranked
            mass, square = (a.reshape(2, -1) for a in design.totals(cell, 2 * len(self.scores)))
            self.above = np.zeros((2, len(self.scores) + 1))
            np.cumsum(mass[:, ::-1], axis=1, out=self.above[:, -2::-1])
            self.squares = None if design.weight is None else square
        self.totals = self.above[:, 0].astype(float)

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def _ranked(self) -> tuple[Array, Array]:
        """The distinct scores, and each row's place in a flattened array of two rows."""
        distinct, place = np.unique(self.row_scores, return_inverse=True)
        place += self.truth * len(distinct)
        return distinct, place

    @property
    def cells(self) -> Array:
        return self._ranked[1]

    @property
    def both_classes(self) -> bool:
        return bool(self.totals.all())

    @cached_property
    def effective_sizes(self) -> Array:
        """The effective number of negative and of positive units."""
        if self.design.group is not None:
            return self.design.effective_sizes(self.truth.view(np.int8), 2)
        return self.effective_rows

    @cached_property
    def effective_rows(self) -> Array:
        if self.squares is None:
            return self.totals
        return np.nan_to_num(ratio(self.totals**2, self.squares.sum(axis=1)))

    def place(self, cuts: Any) -> Array:
        """The index of the lowest score at or above each cut."""
        return np.asarray(np.searchsorted(self.scores, cuts))

    def counts(self, places: Any) -> Counts:
        """The confusion counts when the scores from each place upwards are flagged."""
        fp, tp = self.above[:, places].astype(float)
        return Counts(self.totals[0] - fp, fp, self.totals[1] - tp, tp)

    def cut(self, place: int) -> Any:
        """The score at a place; one place past the end flags nothing."""
        return self.scores[place] if place < len(self) else np.nextafter(self.scores[-1], np.inf)

    def quantiles(self, count: int, mass: Array | None = None) -> Array:
        """Places that split the mass into about `count` equal parts, ties together, from 0 to the end."""
        rows = self.above if mass is None else mass[None]
        targets = rows[:, 0].sum() * np.arange(1, count) / count * (1 + 1e-12)
        low, high = np.zeros(count - 1, np.intp), np.full(count - 1, len(self))
        while (low < high).any():  # the first place with no more than the target at or above it
            middle = (low + high) // 2
            within = rows[:, middle].sum(axis=0) <= targets
            low, high = np.where(within, low, middle + 1), np.where(within, middle, high)
        return np.union1d(low, [0, len(self)])

    def map(self, work: Callable[[Block], R]) -> list[R]:
        def on(span: slice) -> R:
            above = self.above[:, span.start : span.stop + 1].astype(float, copy=False)
            return work(Block(span, self.scores[span], above[:, :-1] - above[:, 1:], above[:, :-1]))

        return list(in_threads(on, spans(len(self))))

    def sum(self, work: Callable[[Block], Any]) -> Array:
        return np.asarray(np.sum(self.map(work), axis=0))

    def by_row(self, terms: Callable[[Block], Array]) -> Array:
        """Each row's term, given the terms of the negatives and positives at each score."""
        return np.asarray(np.concatenate(self.map(terms), axis=1).ravel()[self.cells])


class Terms:
    """A number for each class at each score, summed in one pass into means and variances."""

    def __init__(self, tally: Tally, terms: Callable[[Block], Array]) -> None:
        def moments(block: Block) -> list[Array]:
            values = terms(block)
            weighted = values * (block.mass if tally.squares is None else tally.squares[:, block.span])
            return [inner(values, block.mass), weighted.sum(axis=1), inner(weighted, values)]

        self._tally, self._terms = tally, terms
        self.sums, self._first, self._second = tally.sum(moments)

    def linear(self, value: float, centre: Any, scale: Any) -> Linear:
        """A statistic whose influence is (term - centre) * scale, each given per class."""
        tally = self._tally
        centre, scale = np.broadcast_to(centre, 2), np.broadcast_to(scale, 2)
        squares = tally.totals if tally.squares is None else tally.squares.sum(axis=1)
        spread = self._second - 2 * centre * self._first + centre**2 * squares
        spread[spread < 1e-13 * self._second] = 0  # all that is left is rounding

        def influence() -> Array:
            return tally.by_row(lambda block: (self._terms(block) - centre[:, None]) * scale[:, None])

        return Linear(float(value), float(inner(spread, scale**2)), influence)

    def mean(self) -> Linear:
        total = self._tally.totals.sum()
        return self.linear(self.sums.sum() / total, self.sums.sum() / total, 1 / total)


def _tally_unweighted(scores: Array, truth: Array) -> tuple[Array, Array]:
    """The same tally from a plain sort, which is five times as fast as finding each row's rank."""
    negative = scores < 0
    if negative.any():
        lower, lower_truth = _sort_by_size(scores[negative], truth[negative])
        upper, upper_truth = _sort_by_size(scores[~negative], truth[~negative])
        ordered = np.concatenate([np.negative(lower, out=lower)[::-1], upper])
        truth = np.concatenate([lower_truth[::-1], upper_truth])
        del lower, upper
    else:
        ordered, truth = _sort_by_size(scores, truth)
    first = np.ones(len(ordered) + 1, bool)  # of its run of equal scores; the end counts as one too
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:-1])
    distinct = ordered[first[:-1]]
    del ordered
    above = np.empty((2, len(distinct) + 1), np.int32 if len(truth) < 2**31 else np.int64)
    positives = np.zeros(len(first), above.dtype)
    np.cumsum(truth[::-1], out=positives[-2::-1])
    above[1] = positives[first]
    above[0] = np.arange(len(truth), -1, -1, dtype=above.dtype)[first]
    above[0] -= above[1]
    return distinct, above


def _sort_by_size(scores: Array, truth: Array) -> tuple[Array, Array]:
    """Sorted absolute scores with their labels: a float's bits sort as it does, and the label rides in
    the bit that shifting out the sign frees."""
    keys = scores.view(f"u{scores.itemsize}") << 1
    keys |= truth
    keys.sort()
    truth = (keys.astype(np.uint8) & 1).view(bool)
    keys >>= 1
    return keys.view(scores.dtype), truth
