"""AUC and average precision averaged over classes, of which many are small and are also ranked worst."""

from functools import cache
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reportgen.stats.design import Design
from reportgen.stats.many_classes import class_rankings

from .kind import Kind, intervals_and_differences
from .scored import noise_of_two_models, true_ranking

AVERAGED = {
    "roc_auc_ovr": "roc_auc",
    "roc_auc_ovo": "roc_auc",
    "average_precision_macro": "average_precision",
}


class Setting(NamedTuple):
    classes: int
    rows: int
    tail: float  # class k has a share in proportion to k to the power of minus this


@cache
def population(setting):
    """The classes' shares, how far each model sets each class apart, and each model's true values."""
    shares = np.arange(1, setting.classes + 1) ** -float(setting.tail)
    shares /= shares.sum()
    gaps = np.linspace([3, 2.5], [1.5, 1], setting.classes).T
    by_class = [list(map(true_ranking, own.tolist(), shares.tolist())) for own in gaps]
    truths = [{name: fmean(c[base] for c in own) for name, base in AVERAGED.items()} for own in by_class]
    return shares, gaps, truths


def outcomes(setting, random):
    (shares, gaps, truths), design = population(setting), Design(setting.rows)
    truth = random.choice(setting.classes, setting.rows, p=shares)
    scores = noise_of_two_models(random.standard_normal((3, setting.classes, setting.rows)))
    scores[:, truth, np.arange(setting.rows)] += gaps[:, truth]
    return intervals_and_differences(
        [class_rankings(own, truth, design).averages for own in scores], truths, design
    )


KIND = Kind(
    "rare-rankings", outcomes, [Setting(20, *rest) for rest in product((100, 400), (0, 1.5))], draws=150
)
