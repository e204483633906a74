"""How well scores rank: AUC and average precision, with their influence values."""

import numpy as np

from .arrays import BLOCK, Array, inner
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
    bias = float(sums[-1, 2] / tally.effective_rows[1])  # each positive row counts towards its own precision
    return Terms(tally, terms).linear(value, [0, value], 1 / tally.totals[1])._replace(bias=bias)


def ranking_estimates(tally: Tally) -> tuple[Estimates, dict[str, Linear]]:
    """AUC and average precision, as estimates and (where defined) in the form that averages need."""
    estimates = {name: Estimate.undefined(METRICS[name]) for name in ("roc_auc", "average_precision")}
    linear = {}
    negatives, positives = tally.effective_sizes.tolist()
    if tally.both_classes:
        linear["roc_auc"] = auc(tally)
        estimates["roc_auc"] = auc_interval(linear["roc_auc"], tally.design, negatives, positives)
    if positives:
        linear["average_precision"] = average_precision(tally)
        estimates["average_precision"] = effective_wilson(
            linear["average_precision"], tally.design, positives
        )
    return estimates, linear
