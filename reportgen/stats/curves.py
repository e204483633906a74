"""Curves and histograms from a tally, thinned for drawing. Every point on them is exact."""

import numpy as np

from . import counts
from .arrays import Array, logit, sigmoid
from .counts import Counts
from .scales import Scale
from .tally import Tally, counts_at, quantiles

_BINS = 40
_OUTLINE = 2048  # places
_WHOLE_RANGE = 10_000  # of whole scores, past which no bin gains visibly from one more
_BUNCHED = 0.8  # of all rows within 0.03 of 0 or 1, at which a linear axis shows nothing


def drawn_counts(above: Array, points: int) -> Counts:
    """From a tally's `above` or its outline: enough counts to draw any curve, from the highest score down."""
    end = above.shape[1] - 1
    if end <= 2 * points:
        return counts_at(above, slice(None, None, -1))
    by_class = [quantiles(own[None], points) for own in above if own[0]]
    return counts_at(above, np.unique(np.concatenate([*by_class, _near_top(end, points // 2)]))[::-1])


def outline(tally: Tally) -> Array:
    """A tally's `above` at so few places that every class can keep its own."""
    if (end := len(tally)) <= _OUTLINE:
        return tally.above
    by_class = [quantiles(own[None], _OUTLINE // 4) for own in tally.above if own[0]]
    return tally.above[:, np.unique(np.concatenate([*by_class, _near_top(end, _OUTLINE // 4)]))]


def _near_top(end: int, points: int) -> Array:
    """Places that crowd where precision moves fastest."""
    return np.asarray(end - np.geomspace(1, end, points).astype(int))


def bunched(tally: Tally, scale: Scale) -> bool:
    """Whether the probabilities crowd the ends, so that they are best shown by their log-odds."""
    if not scale.calibrated or len(tally) < 10:
        return False
    low, high = counts.alert_rate(tally.counts(places_at(tally, scale, np.array([0.03, 0.97]))))
    return bool(1 - low + high > _BUNCHED)


def places_at(tally: Tally, scale: Scale, thresholds: Array) -> Array:
    return tally.place(np.array([scale.cut(t, tally.scores.dtype) for t in thresholds.tolist()]))


def score_range(tally: Tally, scale: Scale, log_odds: bool, marks: list[float]) -> tuple[float, float]:
    """The stretch of thresholds worth drawing, with the marked ones in it."""
    if scale.calibrated and not log_odds:
        return 0.0, 1.0
    ends = np.append(scale.probability(tally.scores[[0, -1]]), marks)
    if log_odds:
        low = float(np.clip(ends.min(), 1e-6, 0.5))
        return low, float(np.clip(ends.max(), sigmoid(logit(low) + 2), 1 - 1e-6))
    low, high = float(ends.min()), float(ends.max())
    return (low, high) if high > low else (low - max(abs(low), 1) / 2, high + max(abs(low), 1) / 2)


def spaced(low: float, high: float, points: int, log_odds: bool) -> Array:
    return (
        sigmoid(np.linspace(logit(low), logit(high), points)) if log_odds else np.linspace(low, high, points)
    )


def threshold_grid(low: float, high: float, log_odds: bool) -> Array:
    """About a hundred round thresholds."""
    grid = spaced(low, high, 101, log_odds)
    digits = np.ceil(-np.log10(np.gradient(grid)) - 1e-6).astype(int)
    return np.unique([round(t, d) for t, d in zip(grid.tolist(), digits.tolist())])


def histogram_edges(tally: Tally, scale: Scale, log_odds: bool, marks: list[float]) -> Array:
    """Even bins. For raw whole scores, such as deciles or points, each spans as many whole numbers."""
    low, high = score_range(tally, scale, log_odds, marks)
    bins = _BINS // 2 if tally.design.rows < 1000 else _BINS
    if not scale.calibrated and len(tally) - 1 <= high - low < _WHOLE_RANGE and not (tally.scores % 1).any():
        width = 1 if high - low < _BINS else np.ceil((high - low + 1) / bins)
        edges = np.arange(np.floor(low), np.ceil(high) + 1 + width, width)
        return edges - 1 if scale is Scale.NEGATED else edges
    return np.array([float(f"{edge:.12g}") for edge in spaced(low, high, bins + 1, log_odds)])


def histogram(tally: Tally, scale: Scale, edges: Array) -> Array:
    """Each class's share of its rows between the edges; the outer bins take all that lies beyond."""
    step = -1 if scale is Scale.NEGATED else 1
    places = np.concatenate([[0], places_at(tally, scale, edges[1:-1][::step]), [len(tally)]])
    return np.asarray(-np.diff(tally.above[:, places])[:, ::step] / np.maximum(tally.totals, 1e-300)[:, None])


def gains(tally: Tally, shares: Array) -> Array:
    """The share of positives among the top-scored shares of all rows, with a tie shared out evenly."""
    around = tally.quantiles(round(1 / shares[0]))
    at = tally.counts(np.union1d(around, np.maximum(around - 1, 0))[::-1])
    return np.asarray(np.interp(shares, counts.alert_rate(at), counts.recall(at)))
