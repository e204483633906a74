"""A quick test of departures, which picks the few rules that are worth the full one."""

import numpy as np

from .arrays import Array, index_type, sums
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
        self._by_kind = design.mass is None and forecast.outcome.dtype == bool
        if self._by_kind:  # rows of one level and outcome have the same terms, so counting them is enough
            level, outcome = np.divmod(np.arange(2 * len(levels.rate)), 2)
            self._kind = levels.of_row.astype(np.int16) * 2 + forecast.outcome
        else:
            level, outcome = levels.of_row, forecast.outcome
        x, variance, residual = levels.log_odds[level], levels.variance[level], outcome - levels.rate[level]
        terms = design.weighted(np.array([residual, residual * x, variance, variance * x, variance * x**2]))
        rows = np.ones(len(level)) if design.count is None else design.count
        self._terms = np.vstack(
            [terms, rows, terms[2] if design.weight is None else terms[2] * design.weight]
        )
        self._totals = self.histogram(np.zeros(design.size, np.int8), 1)
        spread = design.row_variance(forecast.outcome - forecast.expected)
        self._dispersion = max(spread, 1e-300) / max(float(self._totals[6, 0]), 1e-300)

    def histogram(self, cell: Array, cells: int) -> Array:
        if not self._by_kind:
            cell = cell.astype(np.intp)
            return np.array([np.bincount(cell, terms, cells) for terms in self._terms])
        kinds = self._terms.shape[1]
        index = cell.astype(index_type(cells * kinds)) * kinds + self._kind
        return np.asarray(self._terms @ sums(index, cells * kinds).reshape(cells, kinds).T)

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
