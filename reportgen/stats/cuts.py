"""Choosing a threshold from a tally. Every function returns a place in it; ties go to the highest."""

import numpy as np

from . import counts
from .arrays import Array
from .blocks import spans
from .counts import Counts, Formula
from .tally import Tally

OBJECTIVES: dict[str, Formula] = {
    "f1": counts.f1,
    "gmean": counts.gmean,
    "youden": counts.youden,
    "mcc": lambda c: counts.mcc(c.both_classes())[..., 0],
}
TARGETS: dict[str, Formula] = {
    "recall": counts.recall,
    "precision": counts.precision,
    "specificity": counts.specificity,
    "alert_rate": counts.alert_rate,
}

_ROUNDING = 1e-12
_STRETCH = 256


def maximum(tally: Tally, formula: Formula, or_nothing: bool = False) -> tuple[int, float]:
    """Where a formula peaks, and its value there (minus infinity if it is nowhere defined).

    The formula must rise with true positives and fall with false ones. A stretch of scores then cannot
    beat its best-case corner, and only the few stretches that might hold the peak are searched.
    """
    end = len(tally) + or_nothing
    starts = np.arange(0, end, _STRETCH)
    most, fewest = tally.counts(starts), tally.counts(np.minimum(starts + _STRETCH, end) - 1)
    reached = _defined(formula(most)).max()
    ceiling = formula(Counts(fewest.tn, fewest.fp, most.fn, most.tp))
    places = (starts[~(ceiling < reached - _tolerance(reached))][:, None] + np.arange(_STRETCH)).ravel()
    places = places[places < end]
    values = np.concatenate([_defined(formula(tally.counts(places[span]))) for span in spans(len(places))])
    best = float(values.max())
    return int(places[values >= best - _tolerance(best)][-1]), best


def reaching(tally: Tally, name: str, target: float) -> tuple[int, bool]:
    """The place that a target asks for, and whether it is met. If not, the place that comes nearest."""
    sign = -1 if name == "alert_rate" else 1

    def signed(c: Counts) -> Array:
        return sign * TARGETS[name](c)

    highest = name == "recall"
    for span in spans(len(tally))[:: -1 if highest else 1]:
        meeting = np.flatnonzero(signed(tally.counts(span)) >= sign * target - _ROUNDING * target)
        if len(meeting):
            return span.start + int(meeting[-1 if highest else 0]), True
    return maximum(tally, signed)[0] if name == "precision" else len(tally) - 1, False


def ks(tally: Tally) -> float:
    """The largest gap between the classes' score distributions, in either direction."""
    negatives, positives = tally.totals
    return float(max(tally.map(lambda b: np.abs(b.above[1] / positives - b.above[0] / negatives).max())))


def _defined(values: Array) -> Array:
    return np.where(np.isnan(values), -np.inf, values)


def _tolerance(value: float) -> float:
    return _ROUNDING * abs(value) + 1e-300
