"""How well scores rank: AUC and average precision, with their influence values."""

import numpy as np

from .arrays import Array, inner
from .blocks import BLOCK
from .catalogue import METRICS
from .intervals import Estimate, Estimates, Linear, auc_interval, effective_wilson
from .tally import Block, Tally, Terms


def placements(tally: Tally, block: Block) -> Array:
    """DeLong's placements: the share of the other class that each score is rightly ordered against."""
    over = (block.above - block.mass / 2) / tally.totals[:, None]
    return np.array([over[1], 1 - over[0]])


def auc(tally: Tally) -> Linear:
    terms = Terms(tally, lambda block: placements(tally, block))
    means = terms.sums / tally.totals
    rows = tally.effective_rows
    sample = np.sqrt(rows / np.maximum(rows - 1, 1))  # DeLong's variances divide by n - 1
    return terms.linear(means[1], means, sample / tally.totals)


def average_precision(tally: Tally) -> Linear:
    def parts(block: Block) -> tuple[Array, Array]:
        """Precision at each score, and how a row of each class from there upwards moves the sum."""
        flagged = np.maximum(block.above[0] + block.above[1], 1e-300)
        precision = block.above[1] / flagged
        step = block.mass[1] / flagged
        pull = np.empty_like(block.mass)
        np.multiply(step, -precision, out=pull[0])
        np.add(step, pull[0], out=pull[1])
        return precision, pull

    def summed(block: Block) -> list[float]:
        precision, pull = parts(block)
        return [float(inner(precision, block.mass[1])), *pull.sum(axis=1)]

    sums = np.cumsum([[0.0, 0.0, 0.0], *tally.map(summed)], axis=0)

    def terms(block: Block) -> Array:
        precision, pull = parts(block)
        pull[:, 0] += sums[block.span.start // BLOCK, 1:]
        np.cumsum(pull, axis=1, out=pull)
        pull[1] += precision
        return pull

    value = sums[-1, 0] / tally.totals[1]
    # Each positive row counts towards its own precision, and a lone one makes all of it.
    positives = tally.effective_rows[1]
    bias = float(sums[-1, 2] / positives + value / positives**2)
    linear = Terms(tally, terms).linear(value, [0, value], 1 / tally.totals[1])
    return linear._replace(bias=bias, unseen_loss=_loss_to_a_heavy_negative(tally))


def _loss_to_a_heavy_negative(tally: Tally) -> float:
    """What average precision would lose to one more negative at the top, by its excess of weight.

    If they were thinned, the top scores often hold none, and no influence value shows what one would do.
    """
    if tally.squares is None or not tally.both_classes:
        return 0.0
    negative, positive = tally.totals / tally.effective_rows
    if negative <= positive:
        return 0.0

    def lost(block: Block) -> Array:
        found, flagged = block.above[1], np.maximum(block.above[0] + block.above[1], 1e-300)
        return inner(block.mass[1], found / flagged - found / (flagged + negative - positive))

    return float(tally.sum(lost) / tally.totals[1])


def ranking_estimates(tally: Tally) -> tuple[Estimates, dict[str, Linear]]:
    """AUC and average precision, as estimates and (where defined) in the form that averages need."""
    estimates = {name: Estimate.undefined(METRICS[name]) for name in ("roc_auc", "average_precision")}
    linear = {}
    design, rows, units = tally.design, tally.effective_rows, tally.effective_sizes
    if tally.both_classes:
        linear["roc_auc"] = auc(tally)
        estimates["roc_auc"] = auc_interval(linear["roc_auc"], design, rows, units)
    if units[1]:
        linear["average_precision"] = average_precision(tally)
        estimates["average_precision"] = effective_wilson(
            linear["average_precision"], design, float(rows[1]), float(units[1])
        )
    return estimates, linear
