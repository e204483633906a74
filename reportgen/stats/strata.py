"""Runs of scores in a tally with their stated and observed rates, and the smooth calibration curve."""

from functools import cached_property

import numpy as np

from . import curves
from .arrays import Array, logit, sigmoid
from .calibration import Reliability
from .rates import Rates, rounding_slack
from .scales import Scale
from .tally import Tally

_FAR = 14.0  # log-odds past which the curve tells no probabilities apart
_CELLS, _POINTS = 300, 40
_WIDEST = 2.0  # a window's radius in log-odds, where rows are not sparse
_WINDOW_ROWS = (20, 50)  # the fewest behind a point: as many as the rarer class has, within these limits


class Strata:
    """`edges` are places in the tally, from 0 to its end. A run of fewer than `least` rows is too small."""

    def __init__(self, tally: Tally, scale: Scale, least: int) -> None:
        self.tally, self.scale, self.least = tally, scale, least

    def rows(self, edges: Array) -> Array:
        """The negative and the positive rows (2, runs), whatever their weights."""
        return np.rint(-np.diff(self.tally.rows_above[:, edges])).astype(np.int64)

    def mass(self, edges: Array) -> Array:
        return -np.diff(self.tally.above[:, edges].astype(float))

    def merged(self, edges: Array, least: float = 0) -> Array:
        """These edges without those that would make a run too small, going down from the highest scores."""
        edges = np.union1d(edges, [0, len(self.tally)])
        above, least = self.tally.rows_above[:, edges].sum(axis=0).tolist(), max(least, self.least)
        mass = self.tally.above[:, edges].sum(axis=0, dtype=float).tolist()
        light = 1e-12 * mass[0]  # a mass that the running sums cannot tell from none
        kept = [len(edges) - 1]
        for at in range(len(edges) - 2, 0, -1):
            rows = min(above[at] - above[kept[-1]], above[0] - above[at])
            if rows >= least and min(mass[at] - mass[kept[-1]], mass[0] - mass[at]) > light:
                kept.append(at)
        return edges[[0, *reversed(kept)]]

    def rates(self, edges: Array) -> Rates:
        """The edges must rise strictly. Raw scores state no rate, which is then NaN."""
        tally, stated = self.tally, np.full(len(edges) - 1, np.nan)
        if self.scale.calibrated:
            stated = Reliability.between(tally, self.scale, edges).predicted
        return Rates.of_runs(tally, edges, stated)

    @cached_property
    def slack(self) -> float:
        """How far rounding may have moved a probability."""
        ends = np.concatenate([self.tally.scores[:50], self.tally.scores[-50:]])
        return rounding_slack(self.scale.probability(ends))

    def curve(self) -> Rates:
        """Running means of the stated and the observed rate, through a window sliding over the log-odds.

        Since both are averaged alike, smoothing takes no calibrated model off the diagonal. The window is
        narrower the more events there are, and widens where rows are sparse, as at the highest risks.
        """
        tally = self.tally
        edges = self.merged(self._even_edges(None))
        cells, mass = Reliability.between(tally, self.scale, edges), self.mass(edges).sum(axis=0)
        place = np.clip(logit(cells.predicted), -_FAR, _FAR)
        spread = np.sqrt(np.cov(place, aweights=mass, ddof=0))
        rarer = max(tally.effective_rows.min(), 1)
        radius = float(np.clip(3 * spread * rarer**-0.2, 1e-6, _WIDEST))
        fewest = min(float(np.clip(rarer, *_WINDOW_ROWS)), tally.design.rows / 3)
        kernel = _windows(place, self.rows(edges).sum(axis=0), radius, fewest)
        weights = kernel * mass
        total = weights.sum(axis=1)
        stated, observed = (np.clip((weights * a).sum(axis=1) / total, 0, 1) for a in cells[2:])
        size, groups = total**2 / (kernel * weights).sum(axis=1), np.full(len(total), np.inf)
        if not tally.design.simple:  # weights and groups cost a window what they cost a run as wide as it
            wide = self.merged(self._even_edges(1.4 * radius), fewest)
            runs, run = self.rates(wide), np.searchsorted(wide, edges[:-1], side="right") - 1
            cost = (self.mass(wide).sum(axis=0) / runs.size)[run]
            size = total**2 / (kernel * weights * cost).sum(axis=1)
            if tally.design.group is not None:
                groups = (weights * runs.groups[run]).sum(axis=1) / total
        _, order = np.unique(logit(stated).round(6), return_index=True)
        return Rates(stated[order], observed[order], size[order], groups[order])

    def _even_edges(self, width: float | None) -> Array:
        """Edges that are evenly spaced in log-odds: about this far apart, or else finely."""
        low, high = np.clip(logit(self.scale.probability(self.tally.scores[[0, -1]])), -_FAR, _FAR)
        runs = _CELLS if width is None else int(np.clip((high - low) / width, 1, _CELLS))
        return curves.places_at(self.tally, self.scale, sigmoid(np.linspace(low, high, runs + 1)[:-1]))


def _windows(place: Array, rows: Array, radius: float, fewest: float) -> Array:
    """Biweight kernels (points, cells), each of which reaches well past its nearest `fewest` rows."""
    centres = np.interp(np.linspace(0, len(place) - 1, _POINTS), np.arange(len(place)), place)
    centres = np.union1d(centres[::2], np.linspace(place[0], place[-1], _POINTS))
    distance = np.abs(place - centres[:, None])
    order = np.argsort(distance, axis=1, kind="stable")
    enough = np.argmax(np.cumsum(rows[order], axis=1) >= fewest, axis=1)
    reach = np.take_along_axis(distance, order, axis=1)[np.arange(len(centres)), enough]
    return np.asarray(np.maximum(1 - (distance / np.maximum(1.3 * reach, radius)[:, None]) ** 2, 0) ** 2)
