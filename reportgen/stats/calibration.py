"""Whether probabilities can be believed: losses, the reliability table, slope and intercept."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Array, clamped, logit, ratio
from .blocks import sums
from .catalogue import METRICS
from .design import Design
from .distributions import binomial_p
from .intervals import Estimate, Estimates, Linear, loss_interval, wald_interval
from .rates import COARSEST_STEP, Rates
from .recalibration import recalibrations
from .scales import EPSILON, Scale, clipped
from .tally import Block, Tally

BINS = 10
_BIN_ROWS = 30  # the fewest in a bin that is split off
_SUREST = -float(logit(EPSILON))  # log-odds
_NEAR_END = 50  # distinct scores, from which the rounding step is read
BIASED = "it is biased upwards by chance alone, so an interval would mislead"
_CONFIDENT_MISTAKE = 0.05  # what the truth is given in the mistake that a loss's interval allows for


def surprise(probability_of_truth: Array) -> Array:
    """Each row's log loss."""
    return np.asarray(-np.log(clipped(probability_of_truth)))


def loss_estimates(log_loss: Linear, brier: Linear, design: Design, worst_brier: float) -> Estimates:
    return {
        "log_loss": loss_interval(log_loss, design, -math.log(_CONFIDENT_MISTAKE), -math.log(EPSILON)),
        "brier": loss_interval(brier, design, worst_brier * (1 - _CONFIDENT_MISTAKE) ** 2 / 2, worst_brier),
    }


def binary_losses(tally: Tally, scale: Scale) -> Estimates:
    log_loss = tally.mean(lambda scores, truth: surprise(np.abs(~truth - scale.probability(scores))))
    brier = tally.mean(lambda scores, truth: (truth - scale.probability(scores)) ** 2)
    return loss_estimates(log_loss, brier, tally.design, worst_brier=1)


class Reliability(NamedTuple):
    """Bins of about equal mass, with tied scores together."""

    edges: Array  # places in the tally
    mass: Array
    predicted: Array
    observed: Array

    @classmethod
    def of(cls, tally: Tally, scale: Scale, split_top: bool = False) -> "Reliability":
        """`split_top` gives the top 1% and 0.1% bins of their own, since a rare class's scores lie there."""
        edges = tally.quantiles(BINS)
        for parts in (100, 1000) if split_top else ():
            if tally.design.effective_rows >= _BIN_ROWS * parts:
                edges = np.union1d(edges, tally.quantiles(parts)[-2])
        return cls.between(tally, scale, edges)

    @classmethod
    def between(cls, tally: Tally, scale: Scale, edges: Array) -> "Reliability":
        def stated(block: Block) -> Array:
            amounts = scale.probability(block.scores) * (block.mass[0] + block.mass[1])
            own, found = (
                edges.clip(block.span.start, block.span.stop) - block.span.start,
                np.zeros(len(edges) - 1),
            )
            if (filled := own[1:] > own[:-1]).any():
                found[filled] = np.add.reduceat(amounts[: own[-1]], own[:-1][filled])
            return found

        negatives, positives = 0.0 - np.diff(tally.above[:, edges].astype(float))
        mass = negatives + positives
        return cls(edges, mass, np.clip(ratio(tally.sum(stated), mass), 0, 1), ratio(positives, mass))

    @property
    def ece(self) -> float:
        return float(np.nansum(self.mass * np.abs(self.observed - self.predicted)) / self.mass.sum())

    def intervals(self, tally: Tally, level: float) -> tuple[Array, Array]:
        """Wilson intervals for the observed rates."""
        return Rates.of_runs(tally, self.edges, self.predicted).interval(level)


def rounding_steps(tally: Tally, scale: Scale) -> Array:
    """The step to which probabilities were rounded near 0 and near 1: the least gap between two there."""
    steps = []
    for scores, end in ((tally.scores[:_NEAR_END], 0), (tally.scores[-_NEAR_END:], 1)):
        gaps = np.diff(np.union1d(scale.probability(scores), end))
        steps.append(float(f"{gaps.min(initial=COARSEST_STEP):.3g}"))
    return np.maximum(steps, 4 * EPSILON)


def log_odds_of(tally: Tally, scale: Scale) -> Callable[[Array], Array]:
    """The mapping from scores to log-odds.

    An exact 0 or 1 stands for whatever rounds to it, so it counts as a quarter of the step from its end.
    """
    if scale is Scale.LOGIT:
        return lambda scores: clamped(scores.astype(float), -_SUREST, _SUREST)
    near_zero, near_one = rounding_steps(tally, scale) / 4
    return lambda scores: logit(clamped(scale.probability(scores), near_zero, 1 - near_one))


class Certainties(NamedTuple):
    """The rows whose probability is stated as exactly 0 or 1."""

    rows: int
    contradicted: int  # by their outcome
    p: float  # of so many, if each was within half the rounding step of its end


def certainties(tally: Tally, scale: Scale) -> Certainties:
    """With weights or groups the test is of the weighted share, on the effective number of units."""
    lowest, highest = scale.probability(tally.scores[[0, -1]])
    if scale is Scale.LOGIT or (lowest > 0 and highest < 1):
        return Certainties(0, 0, 1.0)
    stated = scale.probability(tally.row_scores)
    rows = np.flatnonzero((stated == 0) | (stated == 1))
    design, end = tally.design.take(rows), stated[rows].astype(np.int8)
    wrong = tally.truth[rows] != end
    contradicted = int(sums(wrong.view(np.int8), 2, design.count)[1])
    size = round(design.effective_size)
    hits = contradicted if design.simple else math.floor(design.mean(wrong) * size + 1e-9)
    allowed = design.mean(rounding_steps(tally, scale)[end] / 2)
    return Certainties(design.rows, contradicted, binomial_p(hits, size, allowed))


def calibration_estimates(tally: Tally, scale: Scale, reliability: Reliability) -> Estimates:
    found = {
        name: Estimate.undefined(METRICS[name]) for name in ("calibration_slope", "calibration_intercept")
    }
    if tally.both_classes:
        for name, fit in recalibrations(tally, log_odds_of(tally, scale)).items():
            found[name] = wald_interval(fit, tally.design)
    return {"ece": Estimate(reliability.ece, reason=BIASED), **found}
