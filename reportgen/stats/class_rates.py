"""Each class's stated against its observed rate, in fixed ranges of probability, which need no sort."""

from typing import NamedTuple

import numpy as np

from .arrays import Array
from .blocks import in_threads, sums
from .design import Design
from .rates import Rates, joined, rounding_slack
from .scales import Scale

RANGES = 6  # exactly 0; under 5%; under 50%; under 95%; under 1; exactly 1
_STARTS = (0.05, 0.5, 0.95, 1)


class ClassRates(NamedTuple):
    """The first class's ranges, then the second's, and so on."""

    rates: Rates
    rows: Array
    slack: float  # how far rounding may have moved a probability


def class_rates(scores: Array, scale: Scale, truth: Array, design: Design) -> ClassRates:
    """`scores` is (K, rows). `truth` holds a class per row, or for multilabel is (K, rows) booleans."""

    def of_class(k: int) -> tuple[Rates, Array, float]:
        stated, outcome = scale.probability(scores[k]), truth == k if truth.ndim == 1 else truth[k]
        cell = (stated > 0).view(np.int8)
        for start in _STARTS:
            cell += stated >= start
        rates, mass = Rates.of_rows(stated, outcome, design, cell, RANGES)
        rows = mass.sum(axis=0) if design.weight is None else sums(cell, RANGES, design.count)
        return rates, rows, rounding_slack(stated)

    rates, rows, slacks = zip(*in_threads(of_class, range(len(scores)), design.size))
    # A class with few distinct probabilities overstates the step, which all classes share.
    slack = min(filter(None, slacks), default=0.0)
    return ClassRates(joined(list(rates)), np.concatenate(rows), slack)
