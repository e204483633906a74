"""Ordered classes: how many grades off the answers are, and in which direction."""

from dataclasses import replace

import numpy as np

from .arrays import Array
from .blocks import Rowwise
from .catalogue import METRICS
from .design import Design
from .intervals import ONE_CLASS, Estimate, Estimates, Linear, effective_wilson
from .many_classes import proportion


def distances(truth: Array, predicted: Array, grades: int) -> Array:
    """Positive where the answer is too high. An invalid answer, -1, counts as the farthest grade."""
    truth = truth.astype(np.int32)
    farthest = np.where(2 * truth < grades - 1, grades - 1, 0)
    return np.asarray(np.where(predicted < 0, farthest, predicted) - truth)


def grade_estimates(truth: Array, predicted: Array, grades: int, design: Design) -> Estimates:
    off, valid = distances(truth, predicted, grades), predicted >= 0
    return {
        "kappa_quadratic": _quadratic_kappa(truth.astype(float), off.astype(float), grades, design),
        "mae": _in_range(Linear.mean(np.abs(off), design), 0, grades - 1, design),
        "within_one": proportion(valid & (np.abs(off) <= 1), design),
        "over_rate": proportion(valid & (off > 0), design),
        "under_rate": proportion(valid & (off < 0), design),
    }


def of_constants(shares: Array) -> dict[str, Array]:
    """What always answering each grade scores."""
    up_to = np.cumsum(shares)
    over, under = up_to - shares, np.maximum(1 - up_to, 0)
    return {
        "kappa_quadratic": np.zeros(len(shares)),
        "mae": np.cumsum(over) + np.cumsum(under[::-1])[::-1],
        "within_one": np.convolve(shares, np.ones(3), "same"),
        "over_rate": over,
        "under_rate": under,
    }


def _quadratic_kappa(actual: Array, off: Array, grades: int, design: Design) -> Estimate:
    """One minus the mean squared distance, over what it would be if the answers were dealt out by chance."""
    answer = actual + off
    actual_mean, answer_mean = design.mean(actual), design.mean(answer)
    to_answers = (actual - answer_mean) ** 2 + design.mean((answer - answer_mean) ** 2)
    to_truths = (answer - actual_mean) ** 2 + design.mean((actual - actual_mean) ** 2)
    if (chance := design.mean(to_answers)) < 1e-20:
        return Estimate.undefined(METRICS["kappa_quadratic"])
    ratio = design.mean(off**2) / chance
    if not np.ptp(actual):
        return Estimate(0.0, reason=ONE_CLASS)
    influence = (ratio * (to_answers + to_truths - chance) - off**2) / (chance * design.total)
    found = _in_range(Linear.of_rows(1 - ratio, influence, design), -1, 1, design)
    far_miss = (grades - 1) ** 2 / (chance * design.effective_rows)  # half of one may be lacking here
    return replace(found, low=max(found.low - far_miss / 2, -1)) if found.method else found


def _in_range(linear: Linear, bottom: float, top: float, design: Design) -> Estimate:
    """Wilson's interval on the effective size, for a statistic between other bounds than 0 and 1."""
    span = top - bottom
    influence = Rowwise(lambda own: own / span, linear.influence())
    variance, extra = design.spread(influence)
    scaled = Linear((linear.value - bottom) / span, variance, lambda: influence)
    found = effective_wilson(scaled, design, design.effective_rows, design.effective_size, extra)
    return replace(
        found,
        value=linear.value,
        low=min(bottom + span * found.low, linear.value),
        high=max(bottom + span * found.high, linear.value),
        one_row_variance=found.one_row_variance * span**2,
        influence=linear.influence,
    )
