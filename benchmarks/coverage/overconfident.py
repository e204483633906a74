"""Probabilities that are too extreme, too timid or too high, so that the model's own variance is wrong."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from reportgen.stats.arrays import sigmoid
from reportgen.stats.calibration import Reliability, calibration_estimates
from reportgen.stats.design import Design
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally

from .kind import Kind, Outcome, covered

SPREAD = 1.5  # of the true log-odds


class Setting(NamedTuple):
    rows: int
    centre: float  # of the true log-odds
    stretch: float  # what the model multiplies them by
    weighted: bool = False


@cache
def true_intercept(centre, stretch):
    z = np.linspace(-8, 8, 4001)
    density, x = np.exp(-(z**2) / 2), centre + SPREAD * z
    return brentq(lambda shift: density @ (sigmoid(shift + stretch * x) - sigmoid(x)), -30, 30)


def outcomes(setting, random):
    x = random.normal(setting.centre, SPREAD, setting.rows)
    design = Design(setting.rows, weight=random.lognormal(0, 0.7, setting.rows) if setting.weighted else None)
    tally = Tally(setting.stretch * x, random.random(setting.rows) < sigmoid(x), design)
    found = calibration_estimates(tally, Scale.LOGIT, Reliability.of(tally, Scale.LOGIT))
    truths = {
        "calibration_intercept": true_intercept(setting.centre, setting.stretch),
        "calibration_slope": 1 / setting.stretch,
    }
    return [Outcome("interval", name, covered(found[name], truth)) for name, truth in truths.items()]


SETTINGS = [Setting(*setting) for setting in product((200, 2000), (0, -2.5), (0.5, 2, 5))]
KIND = Kind("overconfident", outcomes, [*SETTINGS, Setting(400, -2.5, 5, weighted=True)], draws=400)
