"""A rare event whose negatives were thinned, and weighted to stand for those left out."""

from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.stats.design import Design

from .kind import Kind, intervals_and_differences
from .scored import noise_of_two_models, rankings, separation, true_ranking


class Setting(NamedTuple):
    events: int
    negatives: int  # that were kept
    weight: float  # of each of those
    auc: float  # of the first model; the second misranks twice as many pairs


def outcomes(setting, random):
    rows = setting.events + setting.negatives
    truth, gaps = np.arange(rows) < setting.events, [separation(setting.auc), separation(2 * setting.auc - 1)]
    scores = np.outer(gaps, truth) + noise_of_two_models(random.standard_normal((3, rows)))
    design = Design(rows, weight=np.where(truth, 1.0, setting.weight))
    truths = [true_ranking(gap, setting.events / design.total) for gap in gaps]
    return intervals_and_differences(rankings(scores, truth, design), truths, design)


SIZES = [(100, 500), (500, 500), (300, 3000)]
SETTINGS = [Setting(*size, *rest) for size in SIZES for rest in product((5, 30, 300), (0.85, 0.98))]
KIND = Kind("thinned", outcomes, SETTINGS, draws=400)
