"""The logistic regression of the outcome on a model's log-odds: the calibration slope and intercept."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from .arrays import Array, inner, logit, sigmoid
from .intervals import Linear
from .tally import Block, Tally

_THINNED = 4096
_TOLERANCE = 1e-4  # of Newton's last step, after which the error is about its square

LogOdds = Callable[[Array], Array]


class _Fit(NamedTuple):
    intercept: float
    slope: float
    fits_slope: bool  # or else it stays as it is, and the intercept is the statistic


def recalibrations(tally: Tally, log_odds: LogOdds) -> dict[str, Linear]:
    """The slope, and the intercept at a slope of 1, of those that exist. Both classes must occur."""
    # A long tally is first fitted on a thinned copy, after which one pass over all of it is mostly enough.
    edges = np.linspace(0, len(tally), min(len(tally), _THINNED) + 1).astype(np.intp)
    x, mass = log_odds(tally.scores[(edges[:-1] + edges[1:]) // 2]), -np.diff(tally.above[:, edges])
    base = float(logit(tally.totals[1] / tally.totals.sum()))
    starts = {"calibration_slope": _Fit(base, 0, True)} if _overlap(tally, log_odds) else {}
    starts["calibration_intercept"] = _Fit(base - float(np.average(x, weights=mass.sum(axis=0))), 1, False)
    thinned = partial(_moments, x, mass, None)
    rough = {name: _newton(thinned, fit, thinned(fit)) for name, fit in starts.items()}

    def whole(*fits: _Fit) -> Array:
        return tally.sum(partial(_block_moments, tally, log_odds, fits))

    near = {name: found[0] if (found := rough[name]) else fit for name, fit in starts.items()}
    moments = whole(*near.values())
    best = {name: _newton(lambda fit: whole(fit)[0], near[name], own) for name, own in zip(near, moments)}
    return {name: _linear(tally, log_odds, *found) for name, found in best.items() if found}


def _overlap(tally: Tally, log_odds: LogOdds) -> bool:
    """Whether the classes' scores overlap. If not, the likelihood has no maximum."""
    lowest = [int(np.argmax(above < above[0])) - 1 for above in tally.above]
    highest = [int(np.argmax(above == 0)) - 1 for above in tally.above]
    return bool((log_odds(tally.scores[highest]) > log_odds(tally.scores[lowest[::-1]])).all())


def _linear(tally: Tally, log_odds: LogOdds, fit: _Fit, moments: Array) -> Linear:
    """The statistic, with the larger of the model's variance and the sandwich's."""
    inverse = _inverse_information(moments, fit)
    assert inverse
    a, b = inverse[1:] if fit.fits_slope else inverse[:2]  # the statistic's row of it

    def influence(scores: Array, truth: Array) -> Array:
        x = log_odds(scores)
        return np.asarray((truth - sigmoid(fit.intercept + fit.slope * x)) * (a + b * x))

    typical_row = 1 if tally.squares is None else float(tally.squares.sum() / tally.totals.sum())
    value, modelled = (fit.slope, b) if fit.fits_slope else (fit.intercept, a)
    sandwich = float(inner(moments[5:], np.array([a * a, 2 * a * b, b * b])))
    return Linear(value, max(sandwich, modelled * typical_row), lambda: tally.of_rows(influence))


def _block_moments(tally: Tally, log_odds: LogOdds, fits: tuple[_Fit, ...], block: Block) -> list[Array]:
    """For a slope on plain rows the model's own variance holds, so that needs no sandwich."""
    x, simple = log_odds(block.scores), tally.design.simple
    squares = block.mass if tally.squares is None else tally.squares[:, block.span]
    return [_moments(x, block.mass, None if fit.fits_slope and simple else squares, fit) for fit in fits]


def _moments(x: Array, mass: Array, squares: Array | None, fit: _Fit) -> Array:
    """The log-likelihood's gradient (2 numbers), its information (3) and, given `squares`, its spread (3)."""
    fitted = sigmoid(fit.intercept + fit.slope * x)
    expected, rest = (mass[0] + mass[1]) * fitted, 1 - fitted
    residual, weight = mass[1] - expected, expected * rest
    spread = None if squares is None else squares[0] * fitted**2 + squares[1] * rest**2

    def powers(values: Array | None) -> list[float]:
        """The sums of the values, and of their products with x and its square where the slope is fitted."""
        if values is None or not fit.fits_slope:
            return [0 if values is None else values.sum(), 0, 0]
        return [values.sum(), (moment := values * x).sum(), float(inner(moment, x))]

    return np.array([residual.sum(), inner(residual, x), *powers(weight), *powers(spread)])


def _inverse_information(moments: Array, fit: _Fit) -> tuple[float, float, float] | None:
    """The three numbers of a symmetric matrix, or None if the information is singular."""
    ones, x, xx = moments[2:5].tolist()
    if not fit.fits_slope:
        return (1 / ones, 0, 0) if ones > 1e-300 else None
    determinant = ones * xx - x * x
    return (
        (xx / determinant, -x / determinant, ones / determinant)
        if determinant > 1e-13 * ones * xx > 0
        else None
    )


def _newton(moments_at: Callable[[_Fit], Array], fit: _Fit, moments: Array) -> tuple[_Fit, Array] | None:
    """The maximum, from a fit and its moments, with the moments one short step before it."""
    for _ in range(200):
        if (inverse := _inverse_information(moments, fit)) is None:
            return None
        by_intercept, by_slope = moments[:2].tolist()
        up, tilt = (inverse[k] * by_intercept + inverse[k + 1] * by_slope for k in (0, 1))
        length, size = max(abs(up), abs(tilt)), max(abs(fit.intercept), abs(fit.slope))
        if length < _TOLERANCE * max(1, size):
            return _Fit(fit.intercept + up, fit.slope + tilt, fit.fits_slope), moments
        share, climb = min(1, (2 + size) / length), up * by_intercept + tilt * by_slope
        while True:
            moved = _Fit(fit.intercept + share * up, fit.slope + share * tilt, fit.fits_slope)
            moments = moments_at(moved)
            if not up * moments[0] + tilt * moments[1] < -climb / 2 or share * length <= _TOLERANCE:
                break
            share /= 2  # it overshot the maximum
        fit = moved
    return None
