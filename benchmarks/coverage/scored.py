"""Two-class scores whose AUC and average precision are known exactly."""

from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from reportgen.stats.ranking import ranking_estimates
from reportgen.stats.tally import Tally


def separation(auc):
    """The gap between two classes' normal scores that gives this AUC."""
    return float(np.sqrt(2) * ndtri(auc))


def noise_of_two_models(noise):
    """From three independent rows of noise, two that correlate at 0.64."""
    return 0.8 * noise[0] + 0.6 * noise[1:]


@cache
def true_ranking(gap, prevalence, strays=0.0):
    """Where positives score `gap` higher, but for a share of `strays` that score like the negatives."""
    cuts = np.linspace(gap + 8, -8, 200_001)
    recall, fpr = (1 - strays) * ndtr(gap - cuts) + strays * ndtr(-cuts), ndtr(-cuts)
    precision = prevalence * recall / (prevalence * recall + (1 - prevalence) * fpr)
    return {"roc_auc": np.trapezoid(recall, fpr), "average_precision": np.trapezoid(precision, recall)}


def rankings(scores, truth, design):
    """Each model's AUC and average precision."""
    return [ranking_estimates(Tally(own, truth, design, keep_rows=True))[0] for own in scores]
