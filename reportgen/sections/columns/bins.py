"""A column of two samples in common bins, each of which may be named."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen import wording as w
from reportgen.predictions import Inspected
from reportgen.stats import drift, shift
from reportgen.stats.arrays import Array, index_type
from reportgen.stats.blocks import sums
from reportgen.stats.design import Design
from reportgen.stats.drift import Binned

from . import Bin

_CATEGORIES = 50  # the rarer ones share a bin
_SHOWN = 11  # bins in a figure


class Categories(NamedTuple):
    """All of them, and the names of those that have a bin."""

    then: Binned
    now: Binned
    size: int
    common: list[str]


class Numbers(NamedTuple):
    then: Array
    now: Array
    shown: Callable[[Array], Array]  # turns them into the numbers that a reader knows
    unit: str


@dataclass(frozen=True)
class Bins:
    """The last bin holds the empty cells. Among categories, the one before it holds those that are rare."""

    then: Binned
    now: Binned
    before: Array
    after: Array
    psi: float
    values: Categories | Numbers
    least: int  # the rows that a bin needs to be shown
    empty: str = "empty"

    @cached_property
    def excess(self) -> float:
        return drift.excess_psi(self.before, self.then.design, self.after, self.now.design)

    @cached_property
    def contrasts(self) -> Array:
        return (drift.ranges if isinstance(self.values, Numbers) else drift.single_bins)(len(self.before))

    def described(self, chosen: Array) -> str:
        """Such as: at least 3, or “north”."""
        low, high = np.flatnonzero(chosen)[[0, -1]]
        is_name = isinstance(self.values, Categories) and low < len(self.values.common)
        return w.named(self._name(low, high)) if is_name else self._name(low, high)

    def shown(self) -> list[Bin]:
        """Of many categories, those that have changed most."""
        rows = (sums(side.bins, len(self.before), side.design.count) for side in (self.then, self.now))
        used = np.flatnonzero(np.maximum(*rows) >= self.least)
        if isinstance(self.values, Categories):
            used = np.sort(used[np.argsort(-np.abs(self.after - self.before)[used], kind="stable")[:_SHOWN]])
        return [Bin(self._name(k, k), float(self.before[k]), float(self.after[k])) for k in used.tolist()]

    def _name(self, low: int, high: int) -> str:
        values = self.values
        if low == len(self.before) - 1:
            return self.empty
        if isinstance(values, Categories):
            return values.common[low] if low < len(values.common) else "one of the rarer values"
        ordered, starts = self._ordered
        tails = np.array([0.05, 0.95]) * starts[-2]
        places = [starts[low], starts[high + 1] - 1, 0, starts[-2] - 1, *tails.astype(int)]
        ends, limits, bulk = np.sort(values.shown(ordered[places]).reshape(3, 2)).tolist()
        return _range(ends, limits, bulk[1] - bulk[0], values.unit)

    @cached_property
    def _ordered(self) -> tuple[Array, Array]:
        """Both samples' numbers, and where each bin starts among them."""
        assert isinstance(self.values, Numbers)
        rows = sums(np.append(self.then.bins, self.now.bins), len(self.before))
        return np.sort(np.append(self.values.then, self.values.now)), np.append(0, np.cumsum(rows)).astype(
            int
        )


@dataclass(frozen=True)
class Binner:
    earlier: Design
    later: Design
    least: int  # the rows that a category needs to be named

    def of_column(self, then: Inspected, now: Inspected) -> Bins:
        if now.kind == "category":
            return self.of_categories(then.values, now.values, now.names)
        return self.of_numbers(then.values, now.values, unit=" characters long" if now.kind == "text" else "")

    def of_numbers(
        self, then: Array, now: Array, shown: Callable[[Array], Array] = np.asarray, unit: str = ""
    ) -> Bins:
        edges = shift.tenths(then, self.earlier)
        before, after = shift.binned(then, edges), shift.binned(now, edges)
        found = shift.of_categories(before, self.earlier, after, self.later, len(edges) + 1)
        earlier, later = self._sides(before, after, len(edges) + 1)
        numbers = Numbers(then, now, shown, unit)
        return Bins(earlier, later, found.before, found.after, found.psi, numbers, self.least)

    def of_categories(self, then: Array, now: Array, names: list[str], empty: str = "empty") -> Bins:
        """Which categories get a bin goes by both samples together, so that the choice favours neither."""
        count = len(names)
        sides = self._sides(then, now, count)
        rows = np.add(*(sums(side.bins, count + 1, side.design.count)[:-1] for side in sides))
        common = np.flatnonzero(rows >= 2 * self.least)
        common = np.sort(common[np.argsort(-rows[common], kind="stable")[:_CATEGORIES]])
        place = np.full(count + 1, len(common), index_type(len(common) + 2))
        place[common], place[-1] = np.arange(len(common)), len(common) + 1
        found = shift.of_categories(then, self.earlier, now, self.later, count)
        before, after = (sums(place, len(common) + 2, shares) for shares in (found.before, found.after))
        earlier, later = (Binned(place[side.bins], side.design) for side in sides)
        categories = Categories(*sides, count, [names[k] for k in common])
        return Bins(earlier, later, before, after, found.psi, categories, self.least, empty)

    def _sides(self, then: Array, now: Array, count: int) -> tuple[Binned, Binned]:
        """The empty cells, which are -1, get the bin after the others."""
        last = index_type(count + 1).type(count)
        return Binned(np.where(then < 0, last, then), self.earlier), Binned(
            np.where(now < 0, last, now), self.later
        )


def _range(ends: list[float], limits: list[float], spread: float, unit: str) -> str:
    """The outermost ranges are left open, since their far ends are single rows."""
    low, high = map(float, ends)
    lowest, highest = low == limits[0], high == limits[1]
    if lowest and highest:
        return "filled in"
    spread = spread or limits[1] - limits[0]
    digits = 2 - int(np.floor(np.log10(min(spread, 1e300))))
    whole = low.is_integer() and high.is_integer() and digits >= 0
    first, last = (w.decimal(round(n, digits), 0 if whole else max(digits, 0), ()) for n in (low, high))
    if low == high:
        return first + unit
    return (f"at most {last}" if lowest else f"at least {first}" if highest else f"{first} to {last}") + unit
