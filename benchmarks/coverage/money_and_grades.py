"""Costs by heavy-tailed amounts and by a matrix, and the metrics of grades."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.config import Amount
from reportgen.evaluation.costs import Prices
from reportgen.predictions import Output, Sample
from reportgen.stats.design import Design
from reportgen.stats.grades import grade_estimates

from .kind import Kind, intervals_and_differences
from .scored import noise_of_two_models

BY_AMOUNT = Prices(5, Amount(column="amount"))
BY_MATRIX = Prices(1, 1, {(3, 0): 50, (3, 1): 10, (2, 0): 5})
EDGES = (0, 0.8, 1.4)  # of four grades, the last of which has 8% of the rows


class Setting(NamedTuple):
    subject: str  # "amounts" or "grades"
    rows: int
    design: str
    spread: float = 1.0  # of the amounts' logarithm


def estimates(setting, random):
    """Those of two models, and the design."""
    rows = setting.rows
    group = np.arange(rows) // 4 if setting.design == "groups" else None
    latent, size, *noise = random.standard_normal((5, rows))
    if group is not None:
        latent, size = ((own + random.standard_normal(rows)[group]) / np.sqrt(2) for own in (latent, size))
    weight = random.lognormal(0, 0.7, rows) if setting.design == "weights" else None
    design = Design(rows, weight=weight, group=group, amounts={"amount": 30 * np.exp(setting.spread * size)})
    answers = latent + np.array([[0.5], [0.9]]) * noise_of_two_models(np.array(noise))
    if setting.subject == "amounts":
        sample = Sample((latent > 1).astype(np.int8), Output(), design)
        return [BY_AMOUNT.estimates(sample, own > 0.7) for own in answers], design
    sample, given = Sample(np.searchsorted(EDGES, latent), Output(), design), np.searchsorted(EDGES, answers)
    return [
        grade_estimates(sample.truth, own, 4, design) | BY_MATRIX.estimates(sample, own) for own in given
    ], design


@cache
def true_values(subject, spread):
    found, _ = estimates(Setting(subject, 3_000_000, "plain", spread), np.random.default_rng(0))
    return [{name: estimate.value for name, estimate in own.items()} for own in found]


def outcomes(setting, random):
    found, design = estimates(setting, random)
    for outcome in intervals_and_differences(found, true_values(setting.subject, setting.spread), design):
        yield outcome._replace(figure=f"{outcome.figure} of {setting.subject}")


DESIGNS = list(product((300, 3000), ("plain", "weights", "groups")))
SETTINGS = [Setting("grades", *own) for own in DESIGNS]
SETTINGS += [Setting("amounts", *own, spread) for own in DESIGNS for spread in (0.5, 1.5)]
KIND = Kind("money_and_grades", outcomes, SETTINGS, draws=300)
