"""A score column reduced once: its distinct scores, and each class's mass at or above each of them.

Every threshold, curve, AUC and calibration figure reads this. Long tallies are read a block at a time,
which keeps memory flat and uses every core.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import sorting
from .arrays import Array, index_type, inner, ratio
from .blocks import Rowwise, gather, in_threads, lazy, spans
from .counts import Counts
from .design import Design
from .intervals import Linear

R = TypeVar("R")
RowTerm = Callable[[Array, Array], Array]  # of scores and their boolean classes, which broadcast together

_RARE = 8  # rows for each positive, from which merging the negatives between them pays
_CLASSES = np.array([[False], [True]])


class Block(NamedTuple):
    """A run of distinct scores. Arrays of two rows hold the negatives, then the positives."""

    span: slice
    scores: Array
    mass: Array
    above: Array  # the mass at or above each score


class Tally:
    def __init__(
        self, scores: Array, truth: Array, design: Design, keep_rows: bool = False, for_ranking: bool = False
    ) -> None:
        """`keep_rows` says that row influences will be needed, so that one sort serves for both.

        A tally `for_ranking` may take the negatives between two positives as one score. That changes no AUC
        or average precision, and leaves a rare class a short tally.
        """
        self.design, self.row_scores, self.truth = design, scores, truth
        self._order: Array | None = None
        if design.mass is None and design.group is None and not keep_rows:
            ordered, positive = sorting.with_labels(scores, truth)
        else:
            ordered, self._order = sorting.with_rows(scores)
            positive = gather(truth, self._order)
        # Which of the sorted rows begin a score of the tally. The end counts as one too.
        merged = for_ranking and _RARE * np.count_nonzero(positive) < len(positive)
        self._first = _first_beside_positives(ordered, positive) if merged else _first_of_ties(ordered)
        self._positive, starts = positive, _starts(self._first)
        self.scores = ordered if isinstance(starts, slice) else gather(ordered, starts[:-1])
        del ordered
        self.squares: Array | None = None
        if design.mass is None:
            self.above = _rows_above(positive, starts)
        else:
            assert self._order is not None
            mass = gather(design.mass, self._order)
            self.above = _from_the_top(_by_class(mass, positive, starts))
            if design.weight is not None:
                weight = mass if design.count is None else gather(design.weight, self._order)
                self.squares = _by_class(mass * weight, positive, starts)
        self.totals = self.above[:, 0].astype(float)

    def __len__(self) -> int:
        return len(self.scores)

    @lazy
    def cells(self) -> Array:
        """Each row's place in a flattened array of two rows."""
        order = sorting.with_rows(self.row_scores)[1] if self._order is None else self._order
        cells = np.empty(len(order), index_type(2 * len(self)))
        places = np.cumsum(self._first[:-1], dtype=cells.dtype)

        def scatter(span: slice) -> None:
            cells[order[span]] = places[span]

        list(in_threads(scatter, spans(len(order))))
        cells += self.truth * cells.dtype.type(len(self)) - 1
        self._order = None
        return cells

    @lazy
    def rows_above(self) -> Array:
        """Like `above`, whatever the rows' weights."""
        if self.design.weight is None:
            return self.above
        if self.design.count is None:
            return _rows_above(self._positive, _starts(self._first))
        return Tally(self.row_scores, self.truth, Design(self.design.size, count=self.design.count)).above

    @property
    def both_classes(self) -> bool:
        return bool(self.totals.all())

    @lazy
    def effective_sizes(self) -> Array:
        """The effective number of negative and of positive units."""
        if self.design.group is not None:
            return self.design.effective_sizes(self.truth.view(np.int8), 2)
        return self.effective_rows

    @lazy
    def effective_rows(self) -> Array:
        if self.squares is None:
            return self.totals
        return np.nan_to_num(ratio(self.totals**2, self.squares.sum(axis=1)))

    def place(self, cuts: Any) -> Array:
        """The index of the lowest score at or above each cut."""
        return np.asarray(np.searchsorted(self.scores, cuts))

    def counts(self, places: Any) -> Counts:
        return counts_at(self.above, places)

    def cut(self, place: int) -> Any:
        """The score at a place; one place past the end flags nothing."""
        return self.scores[place] if place < len(self) else np.nextafter(self.scores[-1], np.inf)

    def quantiles(self, count: int) -> Array:
        return quantiles(self.above, count)

    def map(self, work: Callable[[Block], R]) -> list[R]:
        def on(span: slice) -> R:
            above = self.above[:, span.start : span.stop + 1].astype(float, copy=False)
            return work(Block(span, self.scores[span], above[:, :-1] - above[:, 1:], above[:, :-1]))

        return list(in_threads(on, spans(len(self))))

    def sum(self, work: Callable[[Block], Any]) -> Array:
        return np.asarray(np.sum(self.map(work), axis=0))

    def by_row(self, terms: Callable[[Block], Array]) -> Rowwise:
        """Each row's term, given the terms of the negatives and positives at each score."""
        table = np.empty((2, len(self)))
        self.map(lambda block: np.copyto(table[:, block.span], terms(block)))
        return Rowwise(table.take, self.cells)

    def of_rows(self, term: RowTerm) -> Rowwise:
        """Each row's term where it follows from that row alone, which needs no ranks."""
        return Rowwise(term, self.row_scores, self.truth)

    def linear(self, term: RowTerm, value: float, scale: float) -> Linear:
        """A statistic whose influence is a row's term times `scale`."""
        linear = Terms(self, lambda block: term(block.scores, _CLASSES)).linear(value, 0, scale)
        return linear._replace(influence=lambda: self.of_rows(lambda *row: term(*row) * scale))

    def mean(self, term: RowTerm) -> Linear:
        terms, total = Terms(self, lambda block: term(block.scores, _CLASSES)), self.totals.sum()
        mean = terms.sums.sum() / total
        linear = terms.linear(mean, mean, 1 / total)
        return linear._replace(influence=lambda: self.of_rows(lambda *row: (term(*row) - mean) / total))


class Terms:
    """A number for each class at each score, summed in one pass into means and variances."""

    def __init__(self, tally: Tally, terms: Callable[[Block], Array]) -> None:
        def moments(block: Block) -> list[Array]:
            values = terms(block)
            weighted = values * (block.mass if tally.squares is None else tally.squares[:, block.span])
            first = weighted.sum(axis=1)
            return [
                first if tally.squares is None else inner(values, block.mass),
                first,
                inner(weighted, values),
            ]

        self._tally, self._terms = tally, terms
        self.sums, self._first, self._second = tally.sum(moments)

    def linear(self, value: float, centre: Any, scale: Any) -> Linear:
        """A statistic whose influence is (term - centre) * scale, each given per class."""
        tally = self._tally
        centre, scale = np.broadcast_to(centre, 2), np.broadcast_to(scale, 2)
        squares = tally.totals if tally.squares is None else tally.squares.sum(axis=1)
        spread = self._second - 2 * centre * self._first + centre**2 * squares
        spread[spread < 1e-13 * self._second] = 0  # all that is left is rounding

        def influence() -> Rowwise:
            return tally.by_row(lambda block: (self._terms(block) - centre[:, None]) * scale[:, None])

        return Linear(float(value), float(inner(spread, scale**2)), influence)


def quantiles(above: Array, count: int) -> Array:
    """Places that split the mass of some of a tally's classes into about `count` equal parts, ties together,
    from 0 to the end."""
    end = above.shape[1] - 1
    targets = above[:, 0].sum() * np.arange(1, count) / count * (1 + 1e-12)
    low, high = np.zeros(count - 1, np.intp), np.full(count - 1, end)
    while (low < high).any():  # the first place with no more than the target at or above it
        middle = (low + high) // 2
        within = above[:, middle].sum(axis=0) <= targets
        low, high = np.where(within, low, middle + 1), np.where(within, middle, high)
    return np.union1d(low, [0, end])


def counts_at(above: Array, places: Any) -> Counts:
    """The confusion counts when the scores from each place upwards are flagged."""
    (fp, tp), (negatives, positives) = above[:, places].astype(float), above[:, 0].astype(float)
    return Counts(negatives - fp, fp, positives - tp, tp)


def _first_of_ties(ordered: Array) -> Array:
    first = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:-1])
    return first


def _first_beside_positives(ordered: Array, positive: Array) -> Array:
    """Only the boundaries between scores of which at least one has a positive row."""
    first = _first_of_ties(ordered)
    if first.all():
        np.logical_or(positive[1:], positive[:-1], out=first[1:-1])
        return first
    starts = np.flatnonzero(first)
    held = np.diff(_rows_above(positive, starts)[1]) < 0
    first[starts[1:-1]] = held[1:] | held[:-1]
    return first


def _starts(first: Array) -> Array | slice:
    """The positions that are marked. Without ties that is all of them, which a slice takes without a copy."""
    return slice(None) if first.all() else np.flatnonzero(first)


def _rows_above(positive: Array, starts: Array | slice) -> Array:
    """The negative and the positive rows from each start upwards."""
    rows = len(positive)
    kind = np.int32 if rows < 2**31 else np.int64
    below = np.zeros(rows + 1, kind)
    np.cumsum(positive, dtype=kind, out=below[1:])
    at = np.arange(rows + 1, dtype=kind) if isinstance(starts, slice) else starts
    above = np.empty((2, len(at)), kind)
    np.subtract(below[-1], below[starts], out=above[1])
    np.subtract(rows, at, out=above[0], casting="unsafe")
    above[0] -= above[1]
    return above


def _by_class(values: Array, positive: Array, starts: Array | slice) -> Array:
    """The sums of the negatives' and of the positives' values from each start to the next."""
    table = np.empty((2, len(values)))
    np.multiply(values, positive, out=table[1])
    np.subtract(values, table[1], out=table[0])
    return table if isinstance(starts, slice) else np.add.reduceat(table, starts[:-1], axis=1)


def _from_the_top(mass: Array) -> Array:
    above = np.zeros((2, mass.shape[1] + 1))
    np.cumsum(mass[:, ::-1], axis=1, out=above[:, -2::-1])
    return above
