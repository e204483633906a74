"""The formulas of a confusion matrix, each written once over arrays of counts.

They take any leading axes (thresholds, classes, folds) and complex counts, from which `gradient` reads
exact derivatives. So a formula is all that a metric needs to get its interval.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Array, ratio

_STEP = 1e-30


class Counts(NamedTuple):
    """One class against the rest. Formulas over all classes take them along the last axis."""

    tn: Array
    fp: Array
    fn: Array
    tp: Array

    @property
    def actual(self) -> Array:
        return np.asarray(self.tp + self.fn)

    @property
    def flagged(self) -> Array:
        return np.asarray(self.tp + self.fp)

    @property
    def rows(self) -> Array:
        return np.asarray(self.tn + self.fp + self.fn + self.tp)

    def both_classes(self) -> "Counts":
        """A binary table as the counts of its negative and its positive class."""
        return Counts(*(np.stack(pair, axis=-1) for pair in zip(self[::-1], self)))


Formula = Callable[[Counts], Array]


def gradient(formulas: list[Formula], tables: Array) -> tuple[Array, Array]:
    """Formulas' values (T, M, K) and derivatives (T, M, 4, K) at T tables (4, K), by the complex step."""
    stepped = Counts(*(tables.swapaxes(0, 1)[:, :, None] + 1j * _STEP * np.eye(4)[:, None, :, None]))
    with np.errstate(all="ignore"):
        results = np.stack([formula(stepped) for formula in formulas], axis=1)
    return results[:, :, 0].real, np.where(np.isnan(results), 0, results.imag / _STEP)


def total(terms: Array) -> Array:
    """The sum over classes. Each class keeps its own imaginary step, so one pass derives all of them.

    A total must therefore not be summed over classes again.
    """
    summed: Array = np.add.reduce(terms.real, axis=-1, keepdims=True)
    if terms.dtype.kind != "c":
        return summed
    stepped = terms.copy()
    stepped.real = summed
    return stepped


@np.errstate(all="ignore")
def share(part: Array, whole: Array) -> Array:
    """`ratio` for counts that may carry an imaginary step."""
    return np.asarray(part / np.where(whole.real == 0, np.nan, whole))


# One class against the rest


def recall(c: Counts) -> Array:
    return share(c.tp, c.actual)


def specificity(c: Counts) -> Array:
    return share(c.tn, c.tn + c.fp)


def precision(c: Counts) -> Array:
    return share(c.tp, c.flagged)


def npv(c: Counts) -> Array:
    return share(c.tn, c.tn + c.fn)


def fpr(c: Counts) -> Array:
    return share(c.fp, c.tn + c.fp)


def fnr(c: Counts) -> Array:
    return share(c.fn, c.actual)


def f1(c: Counts) -> Array:
    return share(2 * c.tp, c.actual + c.flagged)


def alert_rate(c: Counts) -> Array:
    return share(c.flagged, c.rows)


def lr_positive(c: Counts) -> Array:
    return share(recall(c), fpr(c))


def lr_negative(c: Counts) -> Array:
    return share(fnr(c), specificity(c))


def gmean(c: Counts) -> Array:
    return np.asarray(np.sqrt(recall(c) * specificity(c)))


def youden(c: Counts) -> Array:
    return np.asarray(recall(c) - fpr(c))


def net_benefit(c: Counts, threshold: float | Array) -> Array:
    return share(c.tp - c.fp * threshold / (1 - threshold), c.rows)


def expected_cost(c: Counts, false_positive: float, false_negative: float) -> Array:
    return share(false_positive * c.fp + false_negative * c.fn, c.rows)


# All classes together. With one label per row these never read `tn`, which the other counts determine.


def accuracy(c: Counts) -> Array:
    return share(total(c.tp), total(c.actual))


def error_rate(c: Counts) -> Array:
    return share(total(c.fn), total(c.actual))


def balanced_accuracy(c: Counts) -> Array:
    occurs = c.actual.real > 0
    classes = total(occurs)
    return ratio(total(np.where(occurs, recall(c), 0)), classes * (classes > 1))


def kappa(c: Counts) -> Array:
    return share(_agreement_beyond_chance(c), _spread(c.actual, c.flagged) + _invalid(c) * total(c.actual))


def mcc(c: Counts) -> Array:
    actual = _spread(c.actual, c.actual)
    flagged = _spread(c.flagged, c.flagged) + 2 * _invalid(c) * total(c.flagged)
    return share(_agreement_beyond_chance(c), np.sqrt(actual * flagged) * (actual.real * flagged.real > 0))


def hamming_loss(c: Counts) -> Array:
    return share(total(c.fp + c.fn), total(c.rows))


def micro(formula: Formula) -> Formula:
    return lambda c: formula(Counts(*map(total, c)))


def macro(formula: Formula) -> Formula:
    return lambda c: _average(formula(c), (c.actual + c.flagged).real > 0)


def weighted(formula: Formula) -> Formula:
    return lambda c: _average(formula(c), c.actual)


def _average(terms: Array, weights: Array) -> Array:
    """An undefined term counts as 0."""
    return share(total(np.where(np.isnan(terms), 0, terms) * weights), total(weights))


def _agreement_beyond_chance(c: Counts) -> Array:
    return np.asarray(total(c.tp) * total(c.actual) - total(c.actual * c.flagged))


def _invalid(c: Counts) -> Array:
    """The mass of answers that are no class: the misses that are nobody's false positive."""
    missed = total(c.fn)
    invalid = missed - total(c.fp)
    return np.where(invalid.real > 1e-12 * missed.real, invalid, 0)


def _spread(a: Array, b: Array) -> Array:
    """The mass of pairs, one row from each side, that differ in class."""
    return np.asarray(total(a) * total(b) - total(a * b))
