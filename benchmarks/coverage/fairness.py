"""The ratio and the gaps between two groups of people, whose clusters may hold one of them or both."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.measures import Scores, Setting
from reportgen.evaluation.thresholds import Point
from reportgen.predictions import Output, Sample
from reportgen.sections.fairness import COMPARED
from reportgen.sections.fairness.gaps import compared, p_value, shares_of
from reportgen.stats.design import Design

from .kind import Kind, Outcome, covered

BASE_RATE = 0.3
FLAGGED = np.array([[0.2, 0.7], [0.35, 0.85], [0.2, 0.7]])  # by group and truth; the last is like the first


class People(NamedTuple):
    rows: int
    design: str  # "shared" clusters hold every group; "opposed" ones move the groups in opposite ways


def true_rates(group):
    fpr, recall = FLAGGED[group]
    flagged = BASE_RATE * recall + (1 - BASE_RATE) * fpr
    return {
        "favourable_rate": 1 - flagged,
        "recall": recall,
        "fpr": fpr,
        "precision": BASE_RATE * recall / flagged,
    }


def outcomes(setting, random):
    rows = setting.rows
    cluster = np.arange(rows) // {"nested": 4, "shared": 30, "opposed": 30}.get(setting.design, 1)
    group = random.choice(3, rows, p=[0.5, 0.25, 0.25])
    group = group[cluster] if setting.design == "nested" else group
    sign = np.where((group > 0) & (setting.design == "opposed"), -1, 1)
    luck = ndtr(0.8 * random.normal(size=(2, rows)) + 0.6 * sign * random.normal(size=(2, rows))[:, cluster])
    truth = (luck[0] < BASE_RATE).astype(np.int8)
    if cluster[-1] < rows - 1:
        design = Design(rows, group=cluster)
    else:
        design = Design(rows, weight=random.lognormal(0, 0.7, rows) if setting.design == "weights" else None)
    sample = Sample(truth, Output(luck[1] < FLAGGED[group, truth]), design)
    model = Assessment("", Scores(Setting("binary", 2, None, 1.0), sample), [Point()])
    first, second, twin = (shares_of(model, np.flatnonzero(group == k), 0, 1) for k in range(3))
    for name, estimate in compared(second, first, design).items():
        a, b = (true_rates(k)[COMPARED[name]] for k in (1, 0))
        yield Outcome("interval", name, covered(estimate, a - b if name.endswith("gap") else a / b))
        yield Outcome("false alarm", name, p_value(twin, first, COMPARED[name], design) <= 0.05)


DESIGNS = ("plain", "weights", "nested", "shared", "opposed")
KIND = Kind("fairness", outcomes, [People(*both) for both in product((300, 3000), DESIGNS)], draws=500)
