"""Stated against observed rates in cells of rows, and whether the two surely differ."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, index_type, logit, ratio, sigmoid
from .blocks import Rowwise, gather, sums
from .design import Design
from .intervals import ONE_GROUP, Estimate, group_critical, method_name, wilson
from .tally import Tally

_UNSEEN_WEIGHT = 2  # how many times too light an outcome's rows may look by chance
COARSEST_STEP = 0.1  # probabilities further apart than this were not merely rounded


class Rates(NamedTuple):
    """Each array has an item for each cell. The rates of an empty cell are NaN."""

    stated: Array  # the mean probability
    observed: Array
    size: Array  # the number of independent rows that would be as precise
    groups: Array  # the effective number of groups; infinite where rows are independent

    @classmethod
    def of(cls, stated: Array, mass: Array, squares: Array | None) -> "Rates":
        """For independent rows, from the mass (2, cells) of either outcome and, with weights, its squares.

        Weights may depend on the outcome, and a cell may lack its heavy rows by chance. So each outcome's
        typical weight in a cell is steadied by one row of that outcome's typical weight overall, and is
        then raised towards that of all rows.
        """
        total = mass.sum(axis=0)
        observed, size = ratio(mass[1], total), total
        if squares is not None:
            usual = typical_weights(mass.sum(axis=1), squares.sum(axis=1))[:, None]
            own = (squares + usual**2) / (mass + usual)
            pooled = np.fmax(ratio(squares.sum(axis=0), total), squares.sum() / mass.sum())
            negative, positive = np.clip(pooled, own, _UNSEEN_WEIGHT * own)
            size = total / np.fmax(*(rate * negative + (1 - rate) * positive for rate in (observed, stated)))
        return cls(stated, observed, size, np.full(len(total), np.inf))

    @classmethod
    def of_rows(
        cls, stated: Array, outcome: Array, design: Design, cell: Array, cells: int
    ) -> tuple["Rates", Array]:
        """From arrays with an item for each row. The mass (2, cells) of either outcome comes with them."""
        index = cell + index_type(2 * cells).type(cells) * outcome
        mass, squares = (a.reshape(2, -1) for a in design.totals(index, 2 * cells))
        mean = np.clip(ratio(sums(cell, cells, design.weighted(stated)), mass.sum(axis=0)), 0, 1)
        rates = cls.of(mean, mass, None if design.weight is None else squares)
        return rates if design.group is None else rates.in_groups(design, cell, outcome), mass

    @classmethod
    def of_runs(cls, tally: Tally, edges: Array, stated: Array) -> "Rates":
        """Between places in a tally, which rise strictly from 0 to its end."""
        squares = None if tally.squares is None else np.add.reduceat(tally.squares, edges[:-1], axis=1)
        rates = cls.of(stated, -np.diff(tally.above[:, edges].astype(float)), squares)
        if tally.design.group is None:
            return rates
        run_of_score = np.repeat(np.arange(len(stated), dtype=index_type(len(stated))), np.diff(edges))
        return rates.in_groups(tally.design, gather(np.tile(run_of_score, 2), tally.cells), tally.truth)

    def in_groups(self, design: Design, cell: Array, outcome: Array) -> "Rates":
        """The same rates, no surer than the spread between groups allows. The arrays have an item a row."""
        cells = len(self.size)
        errors = Rowwise(lambda had, own: had - self.observed.take(own), outcome, cell)
        if design.mass is not None:
            errors = Rowwise(np.multiply, errors, design.mass)
        mass = sums(cell, cells, design.mass)
        mass_squares, squares = design.group_squares([design.mass, errors], cell, cells)
        groups = np.nan_to_num(ratio(mass**2, mass_squares))
        squares *= groups / np.maximum(groups - 1, 1)
        size = grouped_size(self.observed, ratio(squares, mass**2), groups)
        return self._replace(size=np.fmin(self.size, size), groups=groups)

    def interval(self, level: float) -> tuple[Array, Array]:
        """Wilson's, for the observed rates. Its ends are NaN in a cell of one group."""
        return wilson(self.observed, self.size, group_critical(self.groups, level))

    def estimates(self, design: Design) -> list[Estimate]:
        method = method_name("Wilson", design)
        lows, highs = self.interval(design.level)
        return [
            Estimate(rate, reason=ONE_GROUP) if np.isnan(low) else Estimate(rate, low, high, method)
            for rate, low, high in zip(self.observed.tolist(), lows.tolist(), highs.tolist())
        ]

    def departure(self, slack: Any = 0.0) -> Array:
        """By how many standard errors each observed rate lies further than `slack` from the stated one.

        It is the signed root of the binomial deviance, less half a row, which holds for rare events too.
        """
        with np.errstate(all="ignore"):
            nearest = np.clip(self.observed, self.stated - slack, self.stated + slack)
            gap = self.observed - nearest
            rate = nearest + np.sign(gap) * np.maximum(np.abs(gap) - 0.5 / self.size, 0)
            terms = [
                a * np.log(a / np.maximum(b, 1e-300)) for a, b in ((rate, nearest), (1 - rate, 1 - nearest))
            ]
            deviance = 2 * self.size * np.nansum(terms, axis=0)
            return np.asarray(np.nan_to_num(np.sign(gap) * np.sqrt(np.maximum(deviance, 0))))

    def surely_off(self, alpha: float, slack: Any = 0.0) -> Array:
        """Whether a two-sided test puts each observed rate further than `slack` from the stated one."""
        return np.asarray(np.abs(self.departure(slack)) > group_critical(self.groups, 1 - alpha))

    def surely_above(self, alpha: float, slack: float) -> Array:
        """Whether that test finds the risk understated."""
        return np.asarray(self.surely_off(alpha, slack) & (self.observed > self.stated))

    def odds_apart(self, factor: float) -> Array:
        """The slack that changes each stated rate's odds by this factor, towards the observed rate."""
        shift = np.sign(self.observed - self.stated) * np.log(factor)
        return np.asarray(np.abs(sigmoid(logit(self.stated) + shift) - self.stated))


def joined(parts: list[Rates]) -> Rates:
    return Rates(*map(np.concatenate, zip(*parts)))


def typical_weights(mass: Array, squares: Array) -> Array:
    """The weight of a typical row of either outcome, steadied by one typical row of all."""
    overall = squares.sum() / mass.sum()
    return np.asarray((squares + overall**2) / (mass + overall))


def grouped_size(rate: Any, variance: Any, groups: Any) -> Array:
    """The effective size of a rate that has this variance between groups.

    Few events cannot show how alike a group's rows are. So one more group counts, all of whose rows have the
    rarer outcome, and it fades as the events that were seen grow in number.
    """
    spread = rate * (1 - rate)
    unseen = 1 / (1 + np.nan_to_num(ratio(spread**2, variance)) / 4)
    return ratio(spread + ratio(unseen, groups), variance + ratio(unseen, groups**2))


def rounding_slack(probabilities: Array) -> float:
    """Half the step to which probabilities were rounded, where some were rounded to 0 or 1; otherwise 0."""
    if not (probabilities.min() == 0 or probabilities.max() == 1):
        return 0.0
    steps = [
        (distances + (distances == 0)).min(initial=COARSEST_STEP)
        for distances in (probabilities, 1 - probabilities)
        if distances.min() == 0
    ]
    return float(max(steps)) / 2
