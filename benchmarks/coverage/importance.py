"""What shuffling a strong, a weak and an idle feature costs a logistic model."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, roc_auc_score

from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.measures import Scores, Setting
from reportgen.evaluation.thresholds import Point
from reportgen.predictions import Output, Sample
from reportgen.sections.columns.importance import Loss, shuffling
from reportgen.stats.arrays import sigmoid
from reportgen.stats.design import Design

from .kind import Kind, Outcome, covered

POPULATION = 1_000_000
TRUE, FITTED = np.array([1.5, 0.5, 0.0]), np.array([1.4, 0.6, 0.15])


class Features(NamedTuple):
    rows: int
    sampled: int
    intercept: float
    design: str


def draw(rows, intercept, group, random):
    """Features that correlate at 0.36, and that share half their variance within a group."""
    noise = (random.normal(size=(4, rows)) + random.normal(size=(4, rows))[:, group]) / np.sqrt(2)
    features = 0.8 * noise[1:] + 0.6 * noise[0]
    return features, (random.random(rows) < sigmoid(TRUE @ features + intercept)).astype(np.int8)


def scores(features, intercept, donors):
    """Intact, and then with each feature taken from the donors."""
    return sigmoid(
        FITTED @ features + intercept + np.vstack([0 * donors[0], FITTED[:, None] * (donors - features)])
    )


@cache
def true_losses(intercept):
    features, truth = draw(POPULATION, intercept, np.arange(POPULATION), np.random.default_rng(0))
    found = scores(features, intercept, features[:, ::-1])
    values = {
        "roc_auc": np.array([roc_auc_score(truth, own) for own in found]),
        "accuracy": np.array([accuracy_score(truth, own >= 0.5) for own in found]),
    }
    return {name: own[0] - own[1:] for name, own in values.items()}


def outcomes(setting, random):
    size = setting.rows
    group = np.arange(size) // (5 if setting.design == "groups" else 1)
    features, truth = draw(size, setting.intercept, group, random)
    weight = random.lognormal(0, 0.7, size) if setting.design == "weights" else None
    whole = Design(size, weight=weight, group=group if setting.design == "groups" else None)
    rows, donors, design = shuffling(truth, whole, setting.sampled, random)
    intact, *shuffled = scores(features[:, rows], setting.intercept, features[:, donors])
    sample = Sample(truth[rows], Output(scores=intact), design)
    model = Assessment("", Scores(Setting("binary", 2, None, 1.0), sample), [Point(0.5, 0.5)])
    for name, truths in true_losses(setting.intercept).items():
        loss = Loss(model, name)
        for feature, own, value in zip(("strong", "weak", "idle"), shuffled, truths):
            yield Outcome("difference", name, covered(loss.of(Output(scores=own)), value), feature)


SAMPLES = [(200, 5000, -0.5), (2000, 5000, -0.5), (10_000, 300, -4.5)]
SETTINGS = [Features(*sample, design) for sample, design in product(SAMPLES, ("plain", "weights", "groups"))]
KIND = Kind("importance", outcomes, SETTINGS, draws=500)
