"""Averages over many classes, of which most are small. The truth is the average over all of them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from reportgen.stats.catalogue import METRICS
from reportgen.stats.confusion import Confusion
from reportgen.stats.counts import Counts
from reportgen.stats.design import Design

from .kind import Kind, intervals_and_differences

AVERAGES = [METRICS[f"{name}_macro"] for name in ("precision", "recall", "f1")] + [
    METRICS[name] for name in ("balanced_accuracy", "precision_weighted", "f1_weighted")
]


class Setting(NamedTuple):
    classes: int
    rows: int
    tail: float  # class k has a share in proportion to k to the power of minus this
    rarest_recall: float = 0.4  # of the first model; recall falls to it from 0.9, and the second's from 0.8


@cache
def population(setting):
    """The classes' shares, and each model's chance of knowing a row. Otherwise it guesses by the shares."""
    shares = np.arange(1, setting.classes + 1) ** -float(setting.tail)
    skills = np.linspace([0.9, 0.8], [setting.rarest_recall, 0.7 * setting.rarest_recall], setting.classes).T
    return shares / shares.sum(), skills


@cache
def true_values(setting):
    shares, skills = population(setting)
    found = []
    for skill in skills:
        table = np.diag(shares * skill) + np.outer(shares * (1 - skill), shares)
        tp = table.diagonal()
        fp, fn = table.sum(axis=0) - tp, shares - tp
        counts = Counts(1 - fp - fn - tp, fp, fn, tp)
        found.append({metric.name: metric.formula(counts).item() for metric in AVERAGES})
    return found


def outcomes(setting, random):
    (shares, skills), design = population(setting), Design(setting.rows)
    truth, *guesses = random.choice(setting.classes, (3, setting.rows), p=shares)
    answers = np.where(random.random(setting.rows) < skills[:, truth], truth, guesses)
    estimates = [Confusion(truth, own, setting.classes, design).overall(AVERAGES) for own in answers]
    return intervals_and_differences(estimates, true_values(setting), design)


SIZES = [(8, 120), (30, 150), (30, 1500), (200, 1000), (200, 3000), (1000, 5000)]
KIND = Kind(
    "rare-classes", outcomes, [Setting(*size, tail) for size in SIZES for tail in (0, 1.2)], draws=250
)
