"""A column of two samples in common bins, each of which may be named."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen import wording as w
from reportgen.predictions import Inspected
from reportgen.stats import drift, shift
from reportgen.stats.arrays import Array, index_type, sums
from reportgen.stats.design import Design
from reportgen.stats.drift import Binned

from . import Bin

_CATEGORIES = 50  # the rarer ones share a bin
_SHOWN = 11  # bins in a figure


class Categories(NamedTuple):
    then: Binned
    now: Binned
    names: list[str]


@dataclass(frozen=True)
class Bins:
    """The last bin holds the empty cells. Among categories, the one before it holds those that are rare."""

    then: Binned
    now: Binned
    before: Array
    after: Array
    psi: float
    names: list[str]  # of the categories that have a bin, or of the edges between ranges
    ordered: bool
    empty: str = "empty"
    unit: str = ""
    all_categories: Categories | None = None

    @cached_property
    def excess(self) -> float:
        return drift.excess_psi(self.before, self.then.design, self.after, self.now.design)

    @cached_property
    def contrasts(self) -> Array:
        return (drift.ranges if self.ordered else drift.single_bins)(len(self.before))

    def described(self, chosen: Array) -> str:
        """Such as: over 3, or “north”."""
        low, high = np.flatnonzero(chosen)[[0, -1]]
        return (
            w.named(self.names[low]) if not self.ordered and low < len(self.names) else self._name(low, high)
        )

    def shown(self) -> list[Bin]:
        """Of many categories, those that have changed most."""
        used = np.flatnonzero(self.before + self.after)
        if not self.ordered and len(used) > _SHOWN:
            used = np.sort(np.argsort(-np.abs(self.after - self.before), kind="stable")[:_SHOWN])
        return [Bin(self._name(k, k), float(self.before[k]), float(self.after[k])) for k in used]

    def _name(self, low: int, high: int) -> str:
        names = self.names
        if low > len(names):
            return self.empty
        if not self.ordered:
            return names[low] if low < len(names) else "one of the rarer values"
        if low == 0:
            return f"at most {names[high]}{self.unit}" if high < len(names) else "filled in"
        return f"over {names[low - 1]}{f' and up to {names[high]}' if high < len(names) else ''}{self.unit}"


@dataclass(frozen=True)
class Binner:
    earlier: Design
    later: Design
    least: int  # the rows that a category needs to be named

    def of_column(self, then: Inspected, now: Inspected) -> Bins:
        if now.kind == "category":
            return self.of_categories(then.values, now.values, now.names)
        bins = self.of_numbers(then.values, now.values)
        return replace(bins, unit=" characters long") if now.kind == "text" else bins

    def of_numbers(self, then: Array, now: Array, shown: Callable[[Array], Array] = np.asarray) -> Bins:
        """`shown` turns an edge into the number that a reader knows."""
        edges = shift.tenths(then, self.earlier)
        before, after = shift.binned(then, edges), shift.binned(now, edges)
        found = shift.of_categories(before, self.earlier, after, self.later, len(edges) + 1)
        names = _edge_names(shown(edges), edges, then)
        return Bins(*self._sides(before, after, len(edges) + 1), *found, names, ordered=True)

    def of_categories(self, then: Array, now: Array, names: list[str], empty: str = "empty") -> Bins:
        """Which categories get a bin goes by both samples together, so that the choice favours neither."""
        count = len(names)
        sides = self._sides(then, now, count)
        rows = sum(sums(side.bins, count + 1, side.design.count)[:-1] for side in sides)
        common = np.flatnonzero(rows >= 2 * self.least)
        common = np.sort(common[np.argsort(-np.asarray(rows)[common], kind="stable")[:_CATEGORIES]])
        place = np.full(count + 1, len(common), index_type(len(common) + 2))
        place[common], place[-1] = np.arange(len(common)), len(common) + 1
        found = shift.of_categories(then, self.earlier, now, self.later, count)
        before, after = (sums(place, len(common) + 2, shares) for shares in (found.before, found.after))
        earlier, later = (Binned(place[side.bins], side.design) for side in sides)
        named = [names[k] for k in common]
        return Bins(
            earlier, later, before, after, found.psi, named, False, empty, "", Categories(*sides, names)
        )

    def _sides(self, then: Array, now: Array, count: int) -> tuple[Binned, Binned]:
        """The empty cells, which are -1, get the bin after the others."""
        last = index_type(count + 1).type(count)
        return Binned(np.where(then < 0, last, then), self.earlier), Binned(
            np.where(now < 0, last, now), self.later
        )


def _edge_names(shown: Array, edges: Array, values: Array) -> list[str]:
    """With as few digits as tell them apart. An edge just under a tie is named after the value below."""
    numbers = shown.tolist()
    if len(edges) > 1 and edges[-2] == np.nextafter(edges[-1], -np.inf):
        below = values[values < edges[-1]]
        numbers[-2] += float(below.max() - edges[-1]) if len(below) and shown[-1] == edges[-1] else -1e-9
    for digits in range(3, 16):
        names = [w.threshold(float(f"{n:.{digits}g}")) if abs(n) < 1000 else f"{n:,.0f}" for n in numbers]
        if len(set(names)) == len(names):
            break
    return [name.replace("-", "−") for name in names]
