"""How the rows were sampled, and the one place where influence values become variances.

A row's *influence* is the derivative of a metric with respect to that row's mass. To first order the
metric's error is the sum of mass times influence, so its variance is a sum of squares: over rows if
they are independent, over groups if they are not.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from . import sorting
from .arrays import Array, index_type, inner, ratio
from .blocks import BLOCK, PerRow, gather, in_threads, lazy, summed, sums

# A variance that rests on a few rows is too small just when the estimate is far off. This many more of those
# rows make up for it, much as Student's t does, and vanish in a large sample.
EXTRA_ROWS = 2


class Spread(NamedTuple):
    variance: float  # if the rows were independent
    extra: float  # what `EXTRA_ROWS` more rows would add, of the kind that the variance mostly comes from


class Clustering(NamedTuple):
    """What grouping does to an estimate."""

    variance: Array
    groups: Array  # the effective number of groups that the estimate rests on

    @classmethod
    def of(cls, squares: Array, absolute_sum: Array, absolute_squares: Array) -> "Clustering":
        """From the groups' summed influence (squared), and their summed absolute influence."""
        groups = np.fmax(ratio(absolute_sum**2, absolute_squares), 1)
        return cls(squares * groups / np.maximum(groups - 1, 1), groups)


@dataclass(frozen=True, eq=False)
class Design:
    size: int
    level: float = 0.95  # of every interval
    count: Array | None = None
    weight: Array | None = None
    group: Array | None = None  # numbered from 0
    amounts: Mapping[str, Array] = field(
        default_factory=dict
    )  # what each row is worth, by the costs' columns

    def take(self, rows: Array) -> "Design":
        count, weight, group = (
            a if a is None else gather(a, rows) for a in (self.count, self.weight, self.group)
        )
        if group is not None:
            group = _renumbered(group, self.groups)
        return Design(
            len(rows), self.level, count, weight, group, {name: a[rows] for name, a in self.amounts.items()}
        )

    @property
    def simple(self) -> bool:
        """Whether rows are independent and equally weighted, as exact tests assume."""
        return self.weight is None and self.group is None

    @lazy
    def mass(self) -> Array | None:
        """What each row adds to a total; None if every row adds one."""
        if self.weight is None or self.count is None:
            return self.count if self.weight is None else self.weight
        return np.asarray(self.count * self.weight)

    @lazy
    def square(self) -> Array | None:
        """What each row adds to a total's variance."""
        return self.count if self.weight is None else np.asarray(self.mass * self.weight)

    @lazy
    def rows(self) -> int:
        return self.size if self.count is None else int(self.count.sum())

    @lazy
    def total(self) -> float:
        return self.size if self.mass is None else float(self.mass.sum())

    @lazy
    def groups(self) -> int:
        return 0 if self.group is None else int(self.group.max(initial=-1)) + 1

    @lazy
    def effective_rows(self) -> float:
        """Kish's effective number of rows, whatever their groups."""
        return (
            self.rows
            if self.square is None or self.weight is None
            else self.total**2 / float(self.square.sum())
        )

    @lazy
    def effective_size(self) -> float:
        """Kish's effective number of independent units: rows, or groups if there are any."""
        if self.group is None:
            return self.effective_rows
        mass = sums(self.group, self.groups, self.mass)
        return float(np.nan_to_num(ratio(mass.sum() ** 2, inner(mass, mass))))

    @property
    def degrees_of_freedom(self) -> float:
        return inf if self.simple else max(self.effective_size - 1, 1)

    def weighted(self, values: Array) -> Array:
        return values if self.mass is None else values * self.mass

    def mean(self, values: Array) -> float:
        return float(self.weighted(values).sum()) / self.total

    def totals(self, index: Array, size: int) -> tuple[Array, Array]:
        """The mass and the squared mass at each index."""
        mass = sums(index, size, self.mass)
        return mass, mass if self.weight is None else sums(index, size, self.square)

    def effective_sizes(self, index: Array, size: int) -> Array:
        """Kish's effective number of units at each index."""
        if self.group is None:
            mass, squares = self.totals(index, size)
        else:
            mass, squares = sums(index, size, self.mass), self.group_squares([self.mass], index, size)[0]
        return np.nan_to_num(ratio(mass**2, squares))

    def squared_sums(self, values: Array, index: Array, size: int) -> Array:
        """At each index, the sum over units of the square of their mass times value."""
        if self.group is None:
            return sums(index, size, values**2 if self.square is None else values**2 * self.square)
        return self.group_squares([self.weighted(values)], index, size)[0]

    def group_squares(self, columns: list[PerRow | None], index: Array, size: int) -> list[Array]:
        """For each column (None is all ones) and index, the sum over groups of their squared sum."""

        def squares(rows: slice, group: Array, groups: int) -> list[Array]:
            own = [column if column is None else column[rows] for column in columns]
            pair = index[rows].astype(np.intp) * groups + group
            if groups * size <= 8 * len(group):
                tables = (np.bincount(pair, c, size * groups).reshape(size, -1) for c in own)
                return [inner(table, table).astype(float) for table in tables]
            # Most pairs of a group and an index are empty, so only those that occur are numbered.
            pairs, order = sorting.integers_with_rows(pair)
            first = np.append(True, pairs[1:] != pairs[:-1])
            part, index_of_part = np.cumsum(first) - 1, index[rows].take(order.compress(first))
            tables = (np.bincount(part, c if c is None else c.take(order)) for c in own)
            return [np.bincount(index_of_part, table**2, size) for table in tables]

        return list(self.sum_over_groups(squares))

    def sum_over_groups(self, work: Callable[[slice, Array, int], Any]) -> Array:
        """Adds up `work(rows, their groups numbered from 0, how many)` over runs of whole groups.

        `work` may overwrite the group numbers.
        """

        def on(rows: slice) -> Any:
            assert self.group is not None
            own = self.group[rows]
            group = np.subtract(own, first := own.min(), dtype=np.intp)
            return work(rows, group, int(own.max() - first) + 1)

        return np.asarray(np.sum(list(in_threads(on, self._whole_groups)), axis=0))

    @lazy
    def _whole_groups(self) -> list[slice]:
        """Rows in the order of their groups part into runs that stay in the cache. Others are one run."""
        group = self.group
        assert group is not None
        if (group[1:] < group[:-1]).any():
            return [slice(None)]
        starts = sorted(set(np.searchsorted(group, group[::BLOCK]).tolist()))
        return [slice(*ends) for ends in pairwise([*starts, self.size])]

    def row_variance(self, influence: PerRow) -> float:
        """The variance if the rows were independent."""

        def squares(rows: slice) -> Array:
            own = influence[rows]
            return inner(own, own if self.square is None else own * self.square[rows])

        return float(summed(squares, self.size))

    def spread(self, influence: PerRow) -> Spread:
        def moments(rows: slice) -> list[Array]:
            squares = np.square(
                influence[rows] if self.weight is None else influence[rows] * self.weight[rows]
            )
            counted = squares if self.count is None else squares * self.count[rows]
            return [counted.sum(), inner(counted, squares)]

        variance, fourth = summed(moments, self.size).tolist()
        return Spread(variance, EXTRA_ROWS * fourth / max(variance, 1e-300))

    def clustering(self, influence: PerRow) -> Clustering:
        def moments(rows: slice, group: Array, groups: int) -> list[Array]:
            terms = influence[rows] if self.mass is None else influence[rows] * self.mass[rows]
            # Each group's gains lie beside its losses, so that one pass gives both of its sums.
            group <<= 1
            group += terms < 0
            gains, losses = np.bincount(group, terms, 2 * groups).reshape(-1, 2).T
            signed, absolute = gains + losses, gains - losses
            return [inner(signed, signed), absolute.sum(), inner(absolute, absolute)]

        return Clustering.of(*self.sum_over_groups(moments))


def _renumbered(group: Array, groups: int) -> Array:
    """The groups that occur, numbered from 0 in their old order."""
    if groups > 16 * len(group):
        return np.unique(group, return_inverse=True)[1]
    occurs = np.zeros(groups, bool)
    occurs[group] = True
    return group if occurs.all() else gather(np.cumsum(occurs, dtype=index_type(groups)) - 1, group)
