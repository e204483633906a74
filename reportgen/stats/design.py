"""How the rows were sampled, and the one place where influence values become variances.

A row's *influence* is the derivative of a metric with respect to that row's mass. To first order the
metric's error is the sum of mass times influence, so its variance is a sum of squares: over rows if
they are independent, over groups if they are not.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from . import sorting
from .arrays import Array, inner, ratio, sums

# A variance that rests on a few rows is too small just when the estimate is far off. This many more of those
# rows make up for it, much as Student's t does, and vanish in a large sample.
EXTRA_ROWS = 2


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
        count, weight, group = (a if a is None else a[rows] for a in (self.count, self.weight, self.group))
        if group is not None:
            group = _renumbered(group, self.groups)
        return Design(
            len(rows), self.level, count, weight, group, {name: a[rows] for name, a in self.amounts.items()}
        )

    @property
    def simple(self) -> bool:
        """Whether rows are independent and equally weighted, as exact tests assume."""
        return self.weight is None and self.group is None

    @cached_property
    def mass(self) -> Array | None:
        """What each row adds to a total; None if every row adds one."""
        if self.weight is None or self.count is None:
            return self.count if self.weight is None else self.weight
        return np.asarray(self.count * self.weight)

    @cached_property
    def square(self) -> Array | None:
        """What each row adds to a total's variance."""
        return self.count if self.weight is None else np.asarray(self.mass * self.weight)

    @cached_property
    def rows(self) -> int:
        return self.size if self.count is None else int(self.count.sum())

    @cached_property
    def total(self) -> float:
        return self.size if self.mass is None else float(self.mass.sum())

    @cached_property
    def groups(self) -> int:
        return 0 if self.group is None else int(self.group.max(initial=-1)) + 1

    @cached_property
    def effective_rows(self) -> float:
        """Kish's effective number of rows, whatever their groups."""
        return (
            self.rows
            if self.square is None or self.weight is None
            else self.total**2 / float(self.square.sum())
        )

    @cached_property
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

    def group_squares(self, columns: list[Array | None], index: Array, size: int) -> list[Array]:
        """For each column (None is all ones) and index, the sum over groups of their squared sum."""
        assert self.group is not None
        if self.groups * size <= 3 * self.size:
            part = index.astype(np.intp) * self.groups + self.group
            tables = (np.bincount(part, c, size * self.groups).reshape(size, -1) for c in columns)
            return [inner(table, table).astype(float) for table in tables]
        # Most pairs of a group and an index are empty, so only those that occur are numbered.
        pairs, order = sorting.integers_with_rows(index.astype(np.int64) * self.groups + self.group)
        first = np.append(True, pairs[1:] != pairs[:-1])
        part = np.cumsum(first) - 1
        index_of_part = pairs[first] // self.groups
        tables = (np.bincount(part, c if c is None else c.take(order)) for c in columns)
        return [np.bincount(index_of_part, table**2, size) for table in tables]

    def row_variance(self, influence: Array) -> float:
        """The variance if the rows were independent."""
        return float(inner(influence, influence if self.square is None else influence * self.square))

    def extra_variance(self, influence: Array) -> float:
        """What `EXTRA_ROWS` more rows would add, of the kind that the variance mostly comes from."""
        squares = np.square(influence if self.weight is None else influence * self.weight)
        counted = squares if self.count is None else squares * self.count
        return EXTRA_ROWS * float(inner(counted, squares)) / max(float(counted.sum()), 1e-300)

    def clustering(self, influence: Array) -> Clustering:
        assert self.group is not None
        terms = self.weighted(influence)
        # Each group's gains lie beside its losses, so that one scattered pass gives both of its sums.
        index = np.left_shift(self.group, 1, dtype=np.intp)
        index += terms < 0
        gains, losses = np.bincount(index, terms, 2 * self.groups).reshape(-1, 2).T
        signed, absolute = gains + losses, gains - losses
        return Clustering.of(inner(signed, signed), absolute.sum(), inner(absolute, absolute))


def _renumbered(group: Array, groups: int) -> Array:
    """The groups that occur, numbered from 0 in their old order."""
    if groups > 16 * len(group):
        return np.unique(group, return_inverse=True)[1]
    occurs = np.zeros(groups, bool)
    occurs[group] = True
    return np.asarray((np.cumsum(occurs) - 1)[group])
