"""Rows with known risks, sampled in the ways that are unkind to a test of calibration."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_softmax, ndtr

from reportgen.evaluation.measures import Scores, Setting
from reportgen.predictions import Output, Sample
from reportgen.stats.design import Design

SAMPLINGS = ("plain", "weights", "thinned", "small groups", "large groups")
_THINNING = 10  # one negative in so many is kept


class Rows(NamedTuple):
    log_odds: np.ndarray  # the true ones; (K, rows) with several classes or labels
    truth: np.ndarray
    design: Design

    def scores(self, stated, task="binary"):
        """Of a model that states these probabilities."""
        output = Output(None, stated)
        if task == "multiclass":
            output = Output(stated.argmax(axis=0), stated, stated.max(axis=0))
        classes = 2 if task == "binary" else len(stated)
        return Scores(Setting(task, classes, None, 1.0), Sample(self.truth, output, self.design))


def draw(random, rows, centre, spread, sampling, task="binary", classes=1):
    """A small group's rows are nearly copies of one another; the 20 large ones are a little alike."""
    rows *= _THINNING if sampling == "thinned" else 1
    groups, alike = {"small groups": (rows // 5, 0.9), "large groups": (20, 0.05)}.get(sampling, (1, 0))
    group = np.arange(rows) % groups

    def normal(count):
        shared, own = random.normal(size=(count, groups))[:, group], random.normal(size=(count, rows))
        return np.sqrt(alike) * shared + np.sqrt(1 - alike) * own

    log_odds = centre + spread * normal(classes)
    if task == "multiclass":
        log_shares = log_softmax(log_odds, axis=0)
        truth = (np.exp(log_shares).cumsum(axis=0)[:-1] < ndtr(normal(1))).sum(axis=0)
        log_odds = log_shares - np.log1p(-np.exp(log_shares))
    else:
        truth = ndtr(normal(classes)) < expit(log_odds)
    if task == "binary":
        log_odds, truth = log_odds[0], truth[0].astype(np.int8)
    if sampling == "thinned":
        kept = (truth == 1) | (random.random(rows) < 1 / _THINNING)
        design = Design(int(kept.sum()), weight=np.where(truth[kept] == 1, 1.0, _THINNING))
        return Rows(log_odds[kept], truth[kept], design)
    weight = random.lognormal(0, 1, rows) if sampling == "weights" else None
    return Rows(log_odds, truth, Design(rows, weight=weight, group=group if alike else None))
