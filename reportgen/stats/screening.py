"""A quick test of departures, which picks the few rules that are worth the full one."""

import numpy as np

from .arrays import Array, index_type
from .blocks import sums
from .departures import OFFSET_TOLERANCE, SLOPE_TOLERANCE
from .forecasts import Forecast


class Screen:
    """The score test of offset and slope, for many sets of rows at once.

    It needs five sums: of the residual, alone and times the log-odds, and of the information times the
    log-odds' first three powers. Two more count the rows and allow for weights.
    """

    def __init__(self, forecast: Forecast, min_rows: int) -> None:
        self.forecast, self._min_rows = forecast, min_rows
        levels, design = forecast.levels, forecast.design
        level, outcome = np.divmod(np.arange(2 * len(levels.rate)), 2)  # each kind of row has its own terms
        x, variance, residual = levels.log_odds[level], levels.variance[level], outcome - levels.rate[level]
        self._terms = np.array([residual, residual * x, variance, variance * x, variance * x**2])
        self._kind = levels.of_row.astype(np.int16) * 2
        if forecast.outcome.dtype == bool:
            self._kind += forecast.outcome
        self._squares = None if design.weight is None else design.square * levels.variance[levels.of_row]
        self._totals = self.histogram(np.zeros(design.size, np.int8), 1)
        spread = design.row_variance(forecast.outcome - forecast.expected)
        self._dispersion = max(spread / max(float(self._totals[6, 0]), 1e-300), 1e-6)

    def histogram(self, cell: Array, cells: int) -> Array:
        """The seven sums in each cell."""
        forecast, kinds = self.forecast, self._terms.shape[1]
        index = cell.astype(index_type(cells * kinds)) * kinds + self._kind
        if forecast.outcome.dtype == bool:
            table = sums(index, cells * kinds, forecast.design.mass).reshape(cells, kinds)
        else:  # a share of wrong labels is part a right row and part a wrong one
            mass, events = forecast.tables(index, cells * kinds)
            table = (mass - events + np.roll(events, 1)).reshape(cells, kinds)
        five = self._terms @ table.T
        if self._squares is None:
            return np.vstack([five, table.sum(axis=1).round(), five[2]])
        return np.vstack([five, sums(cell, cells, forecast.design.count), sums(cell, cells, self._squares)])

    def best(
        self, totals: Array, discounts: Array, tempered: bool = True
    ) -> tuple[float, list[tuple[float, int]]]:
        """The most evidence in any set, and the best sizeable departure among small sets and among large.

        Few expected events inflate a score test. Tempering shrinks it as Poisson's deviance would.
        """
        rows, all_rows = totals[5], self._totals[5]
        outside = 1 - totals[2] / max(float(self._totals[2, 0]), 1e-300)
        usable = (rows >= self._min_rows) & (all_rows - rows >= self._min_rows) & (totals[2] > 1e-9)
        places = np.flatnonzero(usable & (outside > 1e-9))
        if not len(places):
            return 0.0, []
        residual, moment, information, first, second, rows, squares = totals[:, places]
        information_left = information * outside[places]
        offset, tilt, spread = residual / information_left, np.zeros(len(places)), np.zeros(len(places))
        if self.forecast.about == "risk":
            spread = np.maximum(second - first**2 / information, 0) + 1e-3 * information
            tilt = np.minimum(moment - residual * first / information, 0) / (spread * outside[places])
        else:
            offset = np.maximum(offset, 0)
        size = np.sqrt(offset**2 + tilt**2 * spread / information) + 1e-6
        evidence = 2 * ((1 + size) * np.log1p(size) - size) if tempered else size**2
        evidence *= information_left * information / squares / self._dispersion * discounts[places]
        merit = evidence * ((np.abs(offset) > OFFSET_TOLERANCE) | (-tilt > SLOPE_TOLERANCE))
        sides = [merit * (2 * rows <= all_rows), merit * (2 * rows > all_rows)]
        best = [(float(side.max()), int(places[side.argmax()])) for side in sides if side.any()]
        return float(evidence.max()), best
