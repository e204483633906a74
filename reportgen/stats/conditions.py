"""The conditions on one column from which a segment's rule is built."""

import math
from typing import NamedTuple

import numpy as np

from .arrays import Array, index_type
from .blocks import bins_of, sums
from .subsample import scattered

_SAMPLE = 1 << 16  # values from which cut points are taken
_COARSE = np.array([2.5, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 85, 90, 95, 97.5]) / 100
_FINE = np.arange(1, 200) / 200
_MOST_CATEGORIES = 500  # the commonest ones are searched
_PAIRED_CATEGORIES = 24
_COMMON = 0.15  # the share from which a category's absence is a condition too


class Range(NamedTuple):
    """Numbers from `low` up to, but not including, `high`. The widest range is every cell that is filled."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, values: Array) -> Array:
        inside = values >= np.float64(self.low)
        return inside if self.high == math.inf else inside & (values < np.float64(self.high))

    def touches(self, other: "Range") -> bool:
        return self.low <= other.high and other.low <= self.high


class Among(NamedTuple):
    """Rows in any of these categories or, if `negated`, in none. -1 is an empty cell."""

    codes: tuple[int, ...]
    negated: bool = False

    def holds(self, values: Array) -> Array:
        found = np.isnan(values) if values.dtype.kind == "f" else np.isin(values, self.codes)
        return np.asarray(found != self.negated)


Condition = Range | Among
EMPTY = Among((-1,))


class Grid(NamedTuple):
    """A column's rows in a few cells, and the conditions that are unions of cells."""

    cell: Array
    conditions: list[Condition]
    members: Array  # (conditions, cells)

    @property
    def cells(self) -> int:
        return int(self.members.shape[1])

    @property
    def tests(self) -> float:
        """How many independent tests its conditions amount to. Ranges overlap, so each counts as half."""
        return sum(0.5 if isinstance(condition, Range) else 1 for condition in self.conditions)


def grids(values: Array, count: Array | None, min_rows: int) -> tuple[Grid, Grid]:
    """A column's conditions as a rule by themselves, and the fewer that are tried in pairs.

    Floats are numbers, with NaN for an empty cell. Integers are categories, with -1.
    """
    if values.dtype.kind != "f":
        rows = sums(values.astype(np.intp) + 1, int(values.max()) + 2, count)
        common = [int(code) - 1 for code in np.argsort(-rows, kind="stable") if rows[code] >= min_rows]
        alone = _categories(values, common[:_MOST_CATEGORIES], rows)
        if len(common) <= _PAIRED_CATEGORIES:
            return alone, alone
        return alone, _categories(values, common[:_PAIRED_CATEGORIES], rows)
    alone = _ranges(values, _cut_points(values, _COARSE, 0.01))
    last = alone.cells - 2  # the cell after it holds the empty ones
    first_cell, last_cell = alone.members.argmax(axis=1), last + 1 - alone.members[:, ::-1].argmax(axis=1)
    paired = (first_cell == 0) | (last_cell >= last) | (first_cell % 2 == 1) & (last_cell % 2 == 0)
    conditions = [condition for condition, kept in zip(alone.conditions, paired) if kept]
    return alone, Grid(alone.cell, conditions, alone.members[paired])


def finer_grid(values: Array, like: Range) -> Grid:
    """Ranges between many more cut points, open at the same ends as this one."""
    cuts = _cut_points(values, _FINE, 0.0025)
    lows, highs = (cuts if math.isfinite(end) else [end] for end in like)
    ranges: list[Condition] = [Range(low, high) for low in lows for high in highs if low < high]
    return _on_cuts(values, cuts, ranges)


def _categories(values: Array, codes: list[int], rows: Array) -> Grid:
    cell_of = np.full(len(rows), len(codes), index_type(len(codes) + 1))  # rare categories share the last
    cell_of[codes] = np.arange(len(codes))
    conditions: list[Condition] = [Among((code,)) for code in codes]
    members = list(np.eye(len(codes), len(codes) + 1, dtype=bool))
    if np.count_nonzero(rows) > 2:
        for position, code in enumerate(codes):
            if code == -1 or rows[code + 1] >= _COMMON * rows.sum():
                conditions.append(Among((code,), negated=True))
                members.append(~members[position])
    return Grid(cell_of[values], conditions, np.array(members, bool).reshape(-1, len(codes) + 1))


def _ranges(values: Array, cuts: list[float]) -> Grid:
    ends = [-math.inf, *cuts, math.inf]
    ranges: list[Condition] = [Range(low, high) for i, low in enumerate(ends) for high in ends[i + 1 :]]
    if np.isnan(values).any():
        return _on_cuts(values, cuts, [*ranges, EMPTY])
    return _on_cuts(values, cuts, [condition for condition in ranges if condition != Range()])


def _on_cuts(values: Array, cuts: list[float], conditions: list[Condition]) -> Grid:
    if len(cuts) < 40:  # comparing with each is several times as fast as a search
        cell = np.zeros(len(values), np.int8)
        for cut in cuts:
            cell += values >= np.float64(cut)
    else:
        cell = bins_of(values, np.array(cuts)).astype(np.int16)
    cell[np.isnan(values)] = len(cuts) + 1
    lowest = np.array([-math.inf, *cuts, math.nan])
    members = np.array([condition.holds(lowest) for condition in conditions], bool)
    return Grid(cell, conditions, members.reshape(-1, len(lowest)))


def _cut_points(values: Array, ranks: Array, slack: float) -> list[float]:
    """Round numbers within `slack` of these quantiles. A value of many rows is cut off on both sides."""
    sample = values[scattered(len(values), _SAMPLE)]
    sample = np.sort(sample[np.isfinite(sample)]).astype(float)
    if not len(sample):
        return []
    lower, upper = (sample[((ranks + side) * (len(sample) - 1)).astype(np.intp)] for side in (-slack, slack))
    gaps = list(zip(lower[lower < upper], upper[lower < upper]))
    for shared in np.unique(lower[lower == upper]):
        places = np.searchsorted(sample, shared, "left"), np.searchsorted(sample, shared, "right")
        gaps += [(sample[place - 1], sample[place]) for place in places if 0 < place < len(sample)]
    cuts = np.unique([_roundest(float(low), float(high)) for low, high in gaps])
    distinct = np.unique(np.searchsorted(sample, cuts), return_index=True)[1]
    return [float(cut) for cut in cuts[distinct]]


def _roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits that is more than `above` and at most `up_to`."""
    if above < 0 <= up_to:
        return 0.0
    for digits in range(17):
        for near in (up_to, above / 2 + up_to / 2):
            if above < (rounded := float(f"{near:.{digits}e}")) <= up_to:
                return rounded
    return up_to
