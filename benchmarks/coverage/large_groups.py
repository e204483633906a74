"""A dozen large groups, such as hospitals, which may differ in how well the model does."""

from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.stats.design import Design

from .kind import Kind, intervals_and_differences
from .scored import noise_of_two_models, rankings, separation, true_ranking

PREVALENCE = 0.2
GAPS = np.array([separation(0.82), separation(0.75)])


class Setting(NamedTuple):
    groups: int
    group_rows: int
    shared: float  # the share of each class's variance in score that lies between the groups


def outcomes(setting, random):
    rows = setting.groups * setting.group_rows
    group, truth = np.arange(rows) % setting.groups, random.random(rows) < PREVALENCE
    of_group = random.standard_normal((3, 2 * setting.groups))[:, 2 * group + truth]
    noise = np.sqrt(setting.shared) * of_group + np.sqrt(1 - setting.shared) * random.standard_normal(
        (3, rows)
    )
    scores, design = GAPS[:, None] * truth + noise_of_two_models(noise), Design(rows, group=group)
    truths = [true_ranking(gap, PREVALENCE) for gap in GAPS.tolist()]
    return intervals_and_differences(rankings(scores, truth, design), truths, design)


SETTINGS = [Setting(*setting) for setting in product((6, 11, 30), (200,), (0, 0.05, 0.3))]
KIND = Kind("large-groups", outcomes, SETTINGS, draws=400)
