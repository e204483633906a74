"""Whether a model's scores mean the same in a part of the rows as in the rest.

The outcome is regressed on its recalibrated log-odds, inside the part and outside it. A part whose rows are
merely harder or riskier has the same offset and slope as the rest. The test is the likelihood ratio, which
unlike the score test holds far into the tail when few events are expected.
"""

import math
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from .arrays import Array, index_type, inner, logit, ratio, sigmoid
from .blocks import sums
from .forecasts import Forecast

# A fault's size, less two standard errors, must pass these, so that many rows do not make a trifle one.
OFFSET_TOLERANCE = 0.4  # in log-odds: half as much again in the odds
SLOPE_TOLERANCE = 0.3  # the share of the slope that is lost
_LEAST_GAIN = 0.1  # deviance for each row of the part, over the variance of an average row's outcome
_MOST = 2 / 3  # a part with more of the rows than this is the norm, unless it is plainly the one at fault
_PRIOR = 0.25  # information that pulls each fit towards no departure, and so keeps it finite
_PEELINGS = 3


class Fault(StrEnum):
    UNDERSTATED = "understated"  # more positives than the same scores have elsewhere
    OVERSTATED = "overstated"
    WEAKER = "weaker"  # the scores tell the classes apart less well
    MISTAKES = "mistakes"  # more wrong answers than elsewhere, at the same confidence or in the same class


class Departure(NamedTuple):
    """A part against the rest. Rates are of the forecast's outcome."""

    share: float  # of the mass
    stated: float  # NaN where the model gives no probabilities
    expected: float  # had the scores meant what they do in the rest
    observed: float
    offset: float  # in log-odds, less that of the rest
    slope: float  # over that of the rest; NaN where the outcome is mistakes
    deviance: float  # the evidence, which still orders parts whose p is too small to tell apart
    p: float  # not adjusted for the number of parts
    fault: Fault | None  # the departure that is sizeable and this part's own, whatever `p` is


def departures(
    forecast: Forecast, part: Array, parts: int, tolerance: float = OFFSET_TOLERANCE
) -> list[Departure]:
    """Each part against all other rows. `part` numbers the part of every row, from 0."""
    levels = forecast.levels
    count = len(levels.rate)
    part = part.astype(index_type(parts * count))
    index = part * count + levels.of_row
    mass, events = (table.reshape(parts, count) for table in forecast.tables(index, parts * count))
    own = _Fit.of(forecast, mass, events)
    rest = _Fit.of(forecast, *(np.maximum(table.sum(0) - table, 0) for table in (mass, events)))
    overlap = _overlap(forecast.levels.variance, own.mass, rest.mass)
    evidence = (own.deviance + rest.deviance) / forecast.fitting_effect
    evidence[:, 0] /= overlap
    own = own._replace(offset=own.offset / overlap)
    rest = rest._replace(offset=rest.offset / overlap)
    if not (forecast.design.simple and forecast.outcome.dtype == bool):
        evidence = _allow_for_design(evidence, forecast, part, own, rest)
    stated = _stated_rates(forecast, part, mass.sum(1))
    return [
        _judge(forecast, own.of_part(i), rest.of_part(i), evidence[i], stated[i], tolerance)
        for i in range(parts)
    ]


def faulty_parts(
    forecast: Forecast, part: Array, parts: int, alpha: float, eligible: Array | None = None
) -> dict[int, Departure]:
    """The parts that are at fault, the surest first, with a chance of `alpha` that any is blamed by luck.

    A faulty part makes sound ones look odd beside it, so the worst is set aside before the others are judged.
    """
    remaining = np.ones(parts, bool) if eligible is None else eligible.copy()
    tests = 1 if parts == 2 and forecast.about == "risk" else max(int(remaining.sum()), 1)
    found: dict[int, Departure] = {}
    while True:
        faulty = [
            (number, departure)
            for number, departure in enumerate(departures(forecast, part, parts))
            if remaining[number] and departure.fault and departure.p * tests <= alpha
        ]
        faulty.sort(key=lambda item: -item[1].deviance)
        if len(faulty) < 2 or len(found) == _PEELINGS:
            return found | dict(faulty)
        worst, found[worst] = faulty[0]
        remaining[worst] = False
        others = np.flatnonzero(part != worst)
        forecast, part = forecast.take(others), part[others]


class _Fit(NamedTuple):
    """Logistic regressions on the levels' log-odds, one for each part."""

    mass: Array  # by part and level, as are the next two
    events: Array
    fitted: Array
    offset: Array  # at a slope of 1
    slope: Array
    deviance: Array  # what the offset gains, and what the slope then adds

    @classmethod
    def of(cls, forecast: Forecast, mass: Array, events: Array) -> "_Fit":
        levels, x = forecast.levels, forecast.levels.log_odds
        variance, row = levels.variance, forecast.design.total / forecast.design.effective_rows
        prior = np.nan_to_num(ratio(levels.mass * _PRIOR * row, levels.mass @ variance))
        trials, hits = (mass + prior) * (variance > 0), (events + prior * levels.rate) * (variance > 0)
        start = np.tile(x, (len(mass), 1))
        shifted = _climb(trials, hits, start, None)
        tilted = _climb(trials, hits, shifted, x) if forecast.about == "risk" else shifted
        losses = [_deviance(trials, hits, log_odds) for log_odds in (start, shifted, tilted)]
        low, high = np.argmin(x), np.argmax(x)
        return cls(
            mass,
            events,
            np.where(variance > 0, sigmoid(tilted), levels.rate),
            shifted[:, 0] - x[0],
            ratio(tilted[:, high] - tilted[:, low], x[high] - x[low]),
            np.maximum(-np.diff(losses, axis=0).T, 0),
        )

    def of_part(self, number: int) -> "_Fit":
        return _Fit(*(values[number] for values in self))


def _overlap(variance: Array, own: Array, rest: Array) -> Array:
    """The share of a part's offset that recalibration leaves, which is less where it fills its levels.

    Past a half this is not made up for: a part that is a range of scores is a matter for calibration.
    """
    within = np.nan_to_num(ratio(own * rest, own + rest)) @ variance
    overall = ratio((own @ variance) * (rest @ variance), (own + rest) @ variance)
    return np.asarray(np.clip(np.nan_to_num(ratio(within, overall), nan=1), 0.5, 1))


def _deviance(trials: Array, hits: Array, log_odds: Array) -> Array:
    return np.asarray(2 * (trials * np.logaddexp(0, log_odds) - hits * log_odds).sum(axis=1))


def _centred(x: Array, information: Array) -> Array:
    return np.asarray(x - np.nan_to_num(ratio(information @ x, information.sum(axis=-1)))[..., None])


def _climb(trials: Array, hits: Array, log_odds: Array, x: Array | None) -> Array:
    """Newton's method for an offset and, given `x`, a slope. No step moves a level's log-odds past 1."""
    for _ in range(40):
        fitted = sigmoid(log_odds)
        residual, information = hits - trials * fitted, trials * fitted * (1 - fitted)
        total = information.sum(axis=1, keepdims=True) + 1e-300
        step = residual.sum(axis=1, keepdims=True) / total
        if x is not None:
            centred = _centred(x, information)
            spread = inner(information, centred**2)[:, None] + 1e-9 * total
            step = step + centred * inner(residual, centred)[:, None] / spread
        longest = np.abs(step).max(axis=1, keepdims=True)
        log_odds = log_odds + step / np.maximum(longest, 1)
        if longest.max() < 1e-6:
            break
    return log_odds


def _allow_for_design(deviance: Array, forecast: Forecast, part: Array, own: _Fit, rest: _Fit) -> Array:
    """The deviances over their design effects (after Rao and Scott), and shrunk where groups are few.

    A part's design effect is the larger of its own sandwich's and the one that its weights lead one to
    expect, since a sandwich cannot know of a heavy row that happened to have no event.
    """
    design, levels, x = forecast.design, forecast.levels, forecast.levels.log_odds
    parts, level, whole = len(deviance), levels.of_row, np.zeros(design.size, np.int8)
    variance = levels.variance
    information = own.mass * own.fitted * (1 - own.fitted)
    own_residual, residual = forecast.outcome - own.fitted[part, level], forecast.outcome - forecast.expected
    groups = design.effective_sizes(part, parts)
    columns = [(np.ones_like(own.mass), np.ones_like(x))]
    if forecast.about == "risk":
        columns.append((_centred(x, information), _centred(x, levels.mass * variance)))
    adjusted = np.zeros_like(deviance)
    for column, (own_x, whole_x) in enumerate(columns):
        total = levels.mass @ (variance * whole_x**2)
        if total <= 1e-12 * (levels.mass @ variance):
            continue
        terms, row_x = residual * whole_x[level], own_x[part, level]
        row_information = variance[level] * row_x**2
        part_information = sums(part, parts, design.weighted(row_information))
        effect = np.full(parts, design.row_variance(terms) / total)
        if design.weight is not None:
            assert design.square is not None
            typical_weight = (design.square @ (variance * whole_x**2)[level]) / total
            effect *= ratio(sums(part, parts, design.square * row_information), part_information)
            effect /= typical_weight
            promised = sums(part, parts, design.weighted(row_information * _promised_weight(forecast)))
            effect = np.fmax(effect, ratio(promised, part_information))
        sandwich = ratio(
            design.squared_sums(own_residual * row_x, part, parts), (information * own_x**2).sum(axis=1)
        )
        overall = max(design.squared_sums(terms, whole, 1)[0], design.row_variance(terms)) / total
        if design.group is not None:
            sandwich *= groups / np.maximum(groups - 1, 1)
        share = np.clip(own.mass @ variance / (levels.mass @ variance), 0, 1)
        effect = (1 - share) * np.fmax(effect, sandwich) + share * overall
        adjusted[:, column] = np.nan_to_num(ratio(deviance[:, column], effect))
    if design.group is None:
        return adjusted
    others = design.effective_size * rest.mass.sum(axis=1) / design.total
    degrees = np.maximum(np.minimum(groups, np.maximum(others, design.effective_size - groups)) - 1, 0.5)
    return np.asarray((degrees[:, None] - 0.5) * np.log1p(adjusted / degrees[:, None]))  # t² as a normal's


def _promised_weight(forecast: Forecast) -> Array | float:
    """Where weights follow the outcome, as with thinned negatives, a part may lack the heavy rows that its
    scores promise. This is each row's weight as its share of the variance would have it."""
    design, outcome = forecast.design, forecast.outcome
    if outcome.dtype != bool:
        return 0.0
    mass, square = design.totals(outcome.view(np.int8), 2)
    without, with_outcome = np.nan_to_num(ratio(square, mass))
    return np.asarray(without * forecast.expected + with_outcome * (1 - forecast.expected))


def _stated_rates(forecast: Forecast, part: Array, mass: Array) -> Array:
    """The mean stated probability in each part, beside that of its rest."""
    if forecast.stated is None:
        return np.full((len(mass), 2), np.nan)
    stated = sums(part, len(mass), forecast.design.weighted(forecast.stated))
    return np.column_stack([ratio(stated, mass), ratio(stated.sum() - stated, mass.sum() - mass)])


def _judge(
    forecast: Forecast, own: _Fit, rest: _Fit, evidence: Array, stated: Array, tolerance: float
) -> Departure:
    levels, mass = forecast.levels, float(own.mass.sum())
    share, offset = mass / forecast.design.total, float(own.offset - rest.offset)
    slope = math.nan
    if forecast.about == "risk":  # a slope counts only where it is weaker, which is half the time
        if rest.slope > 0:
            slope = float(own.slope / rest.slope)
        deviance = float(evidence[0] + (evidence[1] if slope < 1 else 0))
        p = (math.erfc(math.sqrt(deviance / 2)) + math.exp(-deviance / 2)) / 2
    else:
        deviance = float(evidence[0]) if offset > 0 else 0.0
        p = math.erfc(math.sqrt(deviance / 2)) / 2 if deviance else 1.0
    expected, observed = float(ratio(own.mass @ rest.fitted, mass)), float(ratio(own.events.sum(), mass))
    if not rest.events.any():  # all that is fitted there is the prior
        expected = 0.0
    found = Departure(share, float(stated[0]), expected, observed, offset, slope, deviance, p, None)

    average_variance = levels.mass @ levels.variance / forecast.design.total
    if (own.deviance + rest.deviance).sum() <= _LEAST_GAIN * average_variance * mass * (1 - share):
        return found
    if own.mass @ np.abs(own.fitted - rest.fitted) <= forecast.slack * mass:  # rounding explains as much
        return found
    sure_share = 1 - 2 / np.sqrt(np.maximum(evidence, 4))  # of an effect, two standard errors short of it
    shifted = abs(offset) * sure_share[0] > tolerance and _owns_offset(forecast, own, rest, stated)
    shifted = shifted and (observed - expected) * offset > 0
    weaker = (1 - slope) * sure_share[1] > SLOPE_TOLERANCE and (share <= _MOST or own.slope < 0.5)
    if weaker and (not shifted or slope < 0.5 or evidence[1] > evidence[0]):
        return found._replace(fault=Fault.WEAKER)
    if shifted and forecast.about == "mistakes":
        return found._replace(fault=Fault.MISTAKES)
    if shifted:
        return found._replace(fault=Fault.UNDERSTATED if offset > 0 else Fault.OVERSTATED)
    return found


def _owns_offset(forecast: Forecast, own: _Fit, rest: _Fit, stated: Array) -> bool:
    """Whether a gap between a part and the rest is the part's fault.

    It is the fault of the smaller side, unless that side is much the nearer to its stated probabilities.
    """
    share = own.mass.sum() / forecast.design.total
    observed = np.array([ratio(side.events.sum(), side.mass.sum()) for side in (own, rest)])
    own_error, rest_error = np.diff(logit(np.clip([stated, observed], 1e-9, 1 - 1e-9)), axis=0)[0]
    if forecast.about == "risk":
        if share <= 0.5:
            return not abs(own_error) < abs(rest_error) / 3
        return bool(abs(rest_error) < abs(own_error) / 3)
    if own.offset <= rest.offset or own_error <= 0:
        return False
    if forecast.by_class and _leans_to_its_commoner_class(own, rest):
        return False
    return bool(share <= _MOST or own.offset > OFFSET_TOLERANCE or own_error > OFFSET_TOLERANCE)


def _leans_to_its_commoner_class(own: _Fit, rest: _Fit) -> bool:
    """Where a class is commoner, a sound model finds more of it, at the other class's cost."""
    commoner = ratio(own.mass * rest.mass[::-1], rest.mass * own.mass[::-1]) > math.exp(OFFSET_TOLERANCE)
    return bool((commoner & (ratio(own.events, own.mass) < ratio(rest.events, rest.mass))).any())
