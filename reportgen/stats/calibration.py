"""Whether probabilities can be believed: losses, the reliability table, slope and intercept."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Array, inner, logit, ratio, sigmoid, sums
from .catalogue import METRICS
from .design import Design
from .distributions import binomial_p, quantile
from .intervals import Estimate, Estimates, Linear, group_critical, loss_interval, wald_interval, wilson
from .scales import EPSILON, Scale, clipped
from .tally import Block, Tally, Terms

BINS = 10
_BIN_ROWS = 30  # the fewest in a bin that is split off
_THINNED = 4096
_NEAR_END = 50  # distinct scores, from which the rounding step is read
_COARSEST_STEP = 0.1  # scores further apart than this, such as plain 0 and 1, were not merely rounded
BIASED = "it is biased upwards by chance alone, so an interval would mislead"
_CONFIDENT_MISTAKE = (
    0.05  # the probability given to the truth in the mistake that a loss's interval allows for
)


def surprise(probability_of_truth: Array) -> Array:
    """Each row's log loss."""
    return np.asarray(-np.log(clipped(probability_of_truth)))


def loss_estimates(log_loss: Linear, brier: Linear, design: Design, worst_brier: float) -> Estimates:
    return {
        "log_loss": loss_interval(log_loss, design, -math.log(_CONFIDENT_MISTAKE), -math.log(EPSILON)),
        "brier": loss_interval(brier, design, worst_brier * (1 - _CONFIDENT_MISTAKE) ** 2 / 2, worst_brier),
    }


def binary_losses(tally: Tally, scale: Scale) -> Estimates:
    def given_to_truth(block: Block) -> Array:
        probability = scale.probability(block.scores)
        return np.array([1 - probability, probability])

    log_loss = Terms(tally, lambda block: surprise(given_to_truth(block))).mean()
    brier = Terms(tally, lambda block: (1 - given_to_truth(block)) ** 2).mean()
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
            running = np.zeros(len(block.scores) + 1)
            np.cumsum(scale.probability(block.scores) * (block.mass[0] + block.mass[1]), out=running[1:])
            return np.asarray(np.diff(running.take(edges - block.span.start, mode="clip")))

        negatives, positives = -np.diff(tally.above[:, edges].astype(float))
        mass = negatives + positives
        return cls(edges, mass, np.clip(ratio(tally.sum(stated), mass), 0, 1), ratio(positives, mass))

    @property
    def ece(self) -> float:
        return float(np.nansum(self.mass * np.abs(self.observed - self.predicted)) / self.mass.sum())

    def intervals(self, tally: Tally, level: float) -> tuple[Array, Array]:
        """Wilson intervals for the observed rates."""
        design, size, critical = tally.design, self.mass, quantile(level)
        if not design.simple:
            bin_of_row = np.searchsorted(tally.scores[self.edges[1:-1]], tally.row_scores, side="right")
            bins, errors = len(self.mass), tally.truth - self.observed[bin_of_row]
            size = ratio(self.mass**2, design.totals(bin_of_row, bins)[1])
            # The sandwich size, steadied by one typical row, where it is smaller than Kish's. That row is a
            # whole group if the bin has hardly any of the rarer outcome, as in `independent_units`.
            squares, groups = (
                design.squared_sums(errors, bin_of_row, bins),
                design.effective_sizes(bin_of_row, bins),
            )
            spread = self.observed * (1 - self.observed)
            units = np.fmin(size, groups + (size * np.minimum(self.observed, 1 - self.observed)) ** 2)
            size = np.fmin(size, ratio(spread + 1 / units, squares / self.mass**2 + 1 / units**2))
            critical = critical if design.group is None else group_critical(groups, level)
        return wilson(self.observed, size, critical)


def rounding_steps(tally: Tally, scale: Scale) -> Array:
    """The step to which probabilities were rounded near 0 and near 1: the least gap between two there."""
    steps = []
    for scores, end in ((tally.scores[:_NEAR_END], 0), (tally.scores[-_NEAR_END:], 1)):
        gaps = np.diff(np.union1d(scale.probability(scores), end))
        steps.append(float(f"{gaps.min(initial=_COARSEST_STEP):.3g}"))
    return np.maximum(steps, 4 * EPSILON)


def log_odds_of(tally: Tally, scale: Scale) -> Callable[[Array], Array]:
    """The mapping from scores to log-odds.

    An exact 0 or 1 stands for whatever rounds to it, so it counts as a quarter of the step from its end.
    """
    if scale is Scale.LOGIT:
        return lambda scores: np.clip(scores.astype(float), logit(EPSILON), -logit(EPSILON))
    near_zero, near_one = rounding_steps(tally, scale) / 4
    return lambda scores: logit(np.clip(scale.probability(scores), near_zero, 1 - near_one))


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
        log_odds = log_odds_of(tally, scale)
        for name, free in (("calibration_slope", 2), ("calibration_intercept", 1)):
            if (free == 1 or _overlap(tally, log_odds)) and (fit := _recalibrate(tally, log_odds, free)):
                found[name] = wald_interval(fit, tally.design)
    return {"ece": Estimate(reliability.ece, reason=BIASED), **found}


def _overlap(tally: Tally, log_odds: Callable[[Array], Array]) -> bool:
    """Whether the classes' scores overlap. If not, the likelihood has no maximum."""
    lowest = [int(np.argmax(above < above[0])) - 1 for above in tally.above]
    highest = [int(np.argmax(above == 0)) - 1 for above in tally.above]
    return bool((log_odds(tally.scores[highest]) > log_odds(tally.scores[lowest[::-1]])).all())


def _recalibrate(tally: Tally, log_odds: Callable[[Array], Array], free: int) -> Linear | None:
    """Regress the outcome on the log-odds: the slope (`free` is 2), or the intercept at slope 1."""
    # A long tally is first fitted on a thinned copy, after which one pass over all of it is enough.
    edges = np.linspace(0, len(tally), min(len(tally), _THINNED) + 1).astype(np.intp)
    thin_x, thin_mass = log_odds(tally.scores[(edges[:-1] + edges[1:]) // 2]), -np.diff(tally.above[:, edges])
    base = float(logit(tally.totals[1] / tally.totals.sum()))
    start = np.array([base, 0.0] if free == 2 else [base - np.average(thin_x, weights=thin_mass.sum(0)), 1.0])
    fit = _newton(lambda beta: _moments(thin_x, thin_mass, beta), start, free, 1e-10)
    if len(tally) > _THINNED:
        fit = _newton(
            lambda beta: tally.sum(lambda block: _moments(log_odds(block.scores), block.mass, beta)),
            start if fit is None else fit[0],
            free,
            1e-4,  # the error left after a step is about its square
        )
    if fit is None:
        return None
    beta, row = fit[0], np.append(fit[1][-1], 0)[:2]

    def terms(block: Block) -> Array:
        x = log_odds(block.scores)
        return np.asarray((np.array([[0], [1]]) - sigmoid(beta[0] + beta[1] * x)) * (row[0] + row[1] * x))

    value = float(beta[free - 1])
    typical_row = 1 if tally.squares is None else tally.squares.sum() / tally.totals.sum()
    modelled = float(row[free - 1] * typical_row)
    if tally.design.simple and free == 2:
        return Linear(value, modelled, lambda: tally.by_row(terms))
    sandwich = Terms(tally, terms).linear(value, 0, 1)
    return sandwich._replace(variance=max(sandwich.variance, modelled))


def _moments(x: Array, mass: Array, beta: Array) -> Array:
    """The logistic log-likelihood's gradient (2 numbers) and information (3 numbers)."""
    fitted = sigmoid(beta[0] + beta[1] * x)
    expected = (mass[0] + mass[1]) * fitted
    residual, weight = mass[1] - expected, expected * (1 - fitted)
    moment = weight * x
    return np.array([residual.sum(), inner(residual, x), weight.sum(), moment.sum(), inner(moment, x)])


def _newton(
    moments: Callable[[Array], Array], beta: Array, free: int, tolerance: float
) -> tuple[Array, Array] | None:
    """The maximum over the first `free` coefficients, and the inverse information there."""
    beta, found = beta.copy(), moments(beta)
    for _ in range(200):
        information = found[[[2, 3], [3, 4]]][:free, :free]
        if not np.linalg.det(information) > 1e-13 * information.diagonal().prod() > 0:
            return None
        inverse = np.linalg.inv(information)
        step = np.append(inverse @ found[:free], 0)[:2]
        if np.abs(step).max() < tolerance * max(1, np.abs(beta).max()):
            return beta + step, inverse
        step /= max(1, np.abs(step).max() / (2 + np.abs(beta).max()))
        climb = found[:2] @ step
        while (found := moments(beta + step))[:2] @ step < -climb / 2 and np.abs(step).max() > tolerance:
            step, climb = step / 2, climb / 2  # it overshot the maximum
        beta += step
    return None
