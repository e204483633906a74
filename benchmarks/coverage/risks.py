"""Gini, observed over expected, the bands, the calibration curve and the figures at another prevalence."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.prevalence import at_prevalence
from reportgen.evaluation.thresholds import Point
from reportgen.stats.strata import Strata

from .kind import Kind, Outcome, covered, intervals_and_differences
from .risk_rows import SAMPLINGS, draw

SPREAD, PREVALENCE = 1.5, 0.02
MODELS = [(0, 1), (0.5, 1.3)]  # each shifts and stretches the true log-odds


class Setting(NamedTuple):
    rows: int
    centre: float  # of the true log-odds
    sampling: str
    cut: float = 1  # how far above the centre the flagged log-odds start


@cache
def population(centre):
    """A fine grid of true log-odds, with the share of all rows that are negative and positive at each."""
    z = np.linspace(-8, 8, 16_000)
    density, x = np.exp(-(z**2) / 2), centre + SPREAD * z
    return x, density / density.sum() * expit(-x), density / density.sum() * expit(x)


@cache
def truths(centre, cut, shift, stretch):
    x, negatives, positives = population(centre)
    recall, fpr = (own[x >= centre + cut].sum() / own.sum() for own in (positives, negatives))
    alerts = PREVALENCE * recall + (1 - PREVALENCE) * fpr
    return {
        "gini": 2 * positives @ (np.cumsum(negatives) - negatives / 2) / positives.sum() / negatives.sum()
        - 1,
        "oe_ratio": positives.sum() / ((negatives + positives) @ expit(shift + stretch * x)),
        "precision": PREVALENCE * recall / alerts,
        "npv": (1 - PREVALENCE) * (1 - fpr) / (1 - alerts),
        "alert_rate": alerts,
    }


def estimates(rows, centre, cut, shift, stretch):
    threshold = expit(shift + stretch * (centre + cut))
    model = Assessment("", rows.scores(expit(shift + stretch * rows.log_odds)), [Point(threshold, threshold)])
    return model.scores.metrics | at_prevalence(model, PREVALENCE).estimates()


def outcomes(setting, random):
    rows = draw(random, setting.rows, setting.centre, SPREAD, setting.sampling)
    found = [estimates(rows, setting.centre, setting.cut, *model) for model in MODELS]
    known = [truths(setting.centre, setting.cut, *model) for model in MODELS]
    for outcome in intervals_and_differences(found, known, rows.design):
        if outcome.figure == "oe_ratio":
            yield outcome
        elif outcome.variant == "first":  # the second model ranks alike
            figure = outcome.figure if outcome.figure == "gini" else f"{outcome.figure} at another prevalence"
            yield outcome._replace(figure=figure)
    scores = rows.scores(expit(rows.log_odds))
    strata = Strata(scores.tally, scores.scale, 10)
    curve = strata.curve()
    low, high = curve.interval(rows.design.level)
    for name, at in (("top", -1), ("middle", len(low) // 2)):
        yield Outcome("interval", "calibration curve", bool(low[at] <= curve.stated[at] <= high[at]), name)
    edges = strata.merged(scores.tally.quantiles(10))
    x, negatives, positives = population(setting.centre)
    inside = x >= logit(scores.tally.scores[edges[-2]])
    truth = positives[inside].sum() / (negatives + positives)[inside].sum()
    yield Outcome("interval", "riskiest band", covered(strata.rates(edges).estimates(rows.design)[-1], truth))


SHAPES = [(200, -1), (2000, -1), (3000, -5)]
SETTINGS = [Setting(*shape, sampling) for shape, sampling in product(SHAPES, SAMPLINGS)]
FEW_FALSE_ALARMS = [Setting(400, -1, "plain", cut) for cut in (2.5, 3)]
KIND = Kind("risks", outcomes, FEW_FALSE_ALARMS + SETTINGS, draws=200)
