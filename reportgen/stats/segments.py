"""The search for rules, on one column or two, that pick out rows where the scores mean something else.

Every rule is screened by a score test whose sums come from histograms. The most promising ones then take the
test of `departures`, at a level that allows for all the rules that could have been chosen. A segment that is
found is set aside and the search runs again, so that neither its complement nor a rewording of it is another.
"""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .blocks import in_threads
from .conditions import Among, Condition, Grid, Range, finer_grid, grids
from .departures import Departure, departures
from .forecasts import Forecast
from .screening import Screen

MOST_SEGMENTS = 5
_PAIRED_COLUMNS = 14  # those that look the most promising alone
_TOLERANCE = 0.5  # of an offset: the worst of many rules shows more of any model's small flaws than a slice
_TESTED = 4  # rules of each length that pass from the screen to the test, in each round
_SIMPLER = 0.9  # a rule's evidence is discounted by this for each of its cut points and categories

Rule = dict[str, Condition]  # all must hold


class Segment(NamedTuple):
    rule: Rule
    rows: Array
    departure: Departure  # against the rows that are in no segment


class Search(NamedTuple):
    segments: list[Segment]  # the surest first
    tests: float  # how many independent rules the level allows for; 0 if there were none to try


class _Candidate(NamedTuple):
    merit: float
    rule: Rule


def search(forecast: Forecast, columns: Mapping[str, Array], min_rows: int, alpha: float) -> Search:
    """The segments at fault, with a chance of `alpha` that a sound model has any.

    Columns of floats are numbers, with NaN for an empty cell. Columns of integers are categories, with -1.
    """
    searcher = _Searcher(forecast, columns, min_rows, alpha)
    rules: list[tuple[Rule, Departure]] = []
    covered = np.zeros(forecast.design.size, bool)
    for _ in range(2 * MOST_SEGMENTS):
        if len(rules) == MOST_SEGMENTS or not (found := searcher.best()):
            break
        inside = holds(found[0], columns)
        if not _merge(rules, *found) and 2 * np.count_nonzero(inside & covered) < np.count_nonzero(inside):
            rules.append(found)
        covered |= inside
        searcher.keep(np.flatnonzero(~covered))
    segments = []
    for rule, departure in rules:
        inside = holds(rule, columns)
        compared = np.flatnonzero(inside | ~covered)
        final = departures(forecast.take(compared), inside[compared], 2)[1]
        final = final._replace(share=forecast.design.mean(inside), fault=final.fault or departure.fault)
        segments.append(Segment(rule, np.flatnonzero(inside), final))
    return Search(sorted(segments, key=lambda segment: -segment.departure.deviance), sum(searcher.tests))


def holds(rule: Rule, columns: Mapping[str, Array]) -> Array:
    return np.asarray(np.logical_and.reduce([part.holds(columns[name]) for name, part in rule.items()]))


def _merge(rules: list[tuple[Rule, Departure]], new: Rule, departure: Departure) -> bool:
    """Widen an earlier rule with the same fault to take this one in, if they differ in one column."""
    for rule, earlier in rules:
        differing = [name for name in rule if rule[name] != new.get(name)]
        if earlier.fault != departure.fault or rule.keys() != new.keys() or len(differing) != 1:
            continue
        one, other = rule[differing[0]], new[differing[0]]
        if isinstance(one, Among) and isinstance(other, Among) and not (one.negated or other.negated):
            rule[differing[0]] = Among(one.codes + other.codes)
            return True
        if isinstance(one, Range) and isinstance(other, Range) and one.touches(other):
            rule[differing[0]] = Range(min(one.low, other.low), max(one.high, other.high))
            return True
    return False


def _discount(condition: Condition) -> float:
    bounded = isinstance(condition, Range) and math.isfinite(condition.low) and math.isfinite(condition.high)
    return _SIMPLER ** (1 + bounded)


def _discounts(grid: Grid) -> Array:
    return np.array([_discount(condition) for condition in grid.conditions])


class _Searcher:
    def __init__(self, forecast: Forecast, columns: Mapping[str, Array], min_rows: int, alpha: float) -> None:
        self._whole, self._columns, self._min_rows, self._alpha = forecast, columns, min_rows, alpha
        made = in_threads(lambda name: grids(columns[name], forecast.design.count, min_rows), list(columns))
        self._grids = {name: both for name, both in zip(columns, made) if both[0].conditions}
        paired = np.array([grid.tests for _, grid in self._grids.values()])
        self.tests = (
            sum(grid.tests for grid, _ in self._grids.values()),
            float(paired.sum() ** 2 - paired @ paired) / 2,
        )
        self._rows: Array | slice = slice(None)
        self._screen = Screen(forecast, min_rows)

    def keep(self, rows: Array) -> None:
        self._rows, self._screen = rows, Screen(self._whole.take(rows), self._min_rows)

    def best(self) -> tuple[Rule, Departure] | None:
        """The rule with the most evidence for its length, if any is surely at fault."""
        singles = dict(zip(self._grids, in_threads(self._alone, list(self._grids))))
        promising = sorted(singles, key=lambda name: -singles[name][0])[:_PAIRED_COLUMNS]
        pairs = in_threads(self._together, list(combinations(sorted(promising, key=list(singles).index), 2)))
        passed = []
        for tests, groups in zip(self.tests, ([found for _, found in singles.values()], pairs)):
            level = self._alpha / 2 / max(tests, 1)
            price = -2 * math.log(level)  # about the deviance that it takes
            ranked = sorted((one for group in groups for one in group), key=lambda one: -one.merit)
            for merit, rule in ranked[:_TESTED]:
                if merit > price / 4 and (found := self._test(rule)).fault and found.p <= level:
                    discount = math.prod(map(_discount, rule.values()))
                    passed.append((found.deviance * discount - price, rule, found))
        for _, rule, found in sorted(passed, key=lambda entry: -entry[0])[:_TESTED]:
            sharpened = self._sharpen(rule, found)
            if (found := self._test(sharpened, _TOLERANCE)).fault:
                return sharpened, found
        return None

    def _test(self, rule: Rule, tolerance: float = _TOLERANCE / 2) -> Departure:
        """Less is asked of a rule until it is sharpened, since coarse cut points dilute a fault."""
        return departures(self._screen.forecast, holds(rule, self._columns)[self._rows], 2, tolerance)[1]

    def _alone(self, name: str) -> tuple[float, list[_Candidate]]:
        """How promising a column is, whatever the size of its departures, and its best rules."""
        grid = self._grids[name][0]
        totals = self._screen.histogram(grid.cell[self._rows], grid.cells) @ grid.members.T
        discounts = _discounts(grid)
        evidence, best = self._screen.best(totals, discounts)
        promise = evidence - 2 * math.log(grid.tests + 1)
        return promise, [_Candidate(merit, {name: grid.conditions[at]}) for merit, at in best]

    def _together(self, names: tuple[str, str]) -> list[_Candidate]:
        one, other = (self._grids[name][1] for name in names)
        cell = one.cell[self._rows].astype(np.int16) * other.cells + other.cell[self._rows]
        table = self._screen.histogram(cell, one.cells * other.cells).reshape(-1, one.cells, other.cells)
        totals = one.members @ table @ other.members.T
        discounts = np.outer(_discounts(one), _discounts(other))
        found = []
        for merit, at in self._screen.best(totals.reshape(len(table), -1), discounts.ravel())[1]:
            first, second = divmod(at, len(other.conditions))
            found.append(
                _Candidate(merit, dict(zip(names, (one.conditions[first], other.conditions[second]))))
            )
        return found

    def _sharpen(self, rule: Rule, found: Departure) -> Rule:
        """Move the cut points of a rule that has passed to where the fault begins."""
        for name, condition in list(rule.items()):
            if not isinstance(condition, Range) or condition == Range():
                continue
            grid = finer_grid(self._columns[name], condition)
            others = holds(rule | {name: Range()}, self._columns)
            cell = np.where(others, grid.cell, grid.cells)[self._rows]
            totals = self._screen.histogram(cell, grid.cells + 1)[:, :-1] @ grid.members.T
            for _, at in self._screen.best(totals, np.ones(totals.shape[1]), tempered=False)[1]:
                sharper = self._test(moved := rule | {name: grid.conditions[at]})
                if sharper.fault and sharper.deviance > found.deviance + 2:
                    rule, found = moved, sharper
        return rule
