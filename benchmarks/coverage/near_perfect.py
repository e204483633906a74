"""An AUC near 1, where a few events score like the other rows and a sample may hold none of them."""

from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.stats.design import Design

from .kind import Kind, intervals_and_differences
from .scored import noise_of_two_models, rankings, separation, true_ranking

PREVALENCE = 0.1
GAP = separation(0.9995)


class Setting(NamedTuple):
    events: int
    strays: float  # the share of events that the first model cannot see; the second sees all
    group_rows: int = 1  # a group's rows share their class, and stray together


def outcomes(setting, random):
    rows = round(setting.events / PREVALENCE)
    truth, group = np.arange(rows) < setting.events, np.arange(rows) // setting.group_rows
    seen = truth & (random.random(rows)[group] >= setting.strays)
    scores = GAP * np.array([seen, truth]) + noise_of_two_models(random.standard_normal((3, rows)))
    design = Design(rows, group=group if setting.group_rows > 1 else None)
    truths = [true_ranking(GAP, PREVALENCE, strays) for strays in (setting.strays, 0)]
    return intervals_and_differences(rankings(scores, truth, design), truths, design)


SETTINGS = [Setting(*setting) for setting in product((40, 100, 400), (0.005, 0.02, 0.06))]
KIND = Kind("near-perfect", outcomes, [*SETTINGS, Setting(160, 0.02, 4), Setting(400, 0.02, 4)], draws=400)
