"""Checking that scores are what their scale says, and bringing them into the form that evaluation takes."""

import numpy as np

from reportgen.errors import ReportgenError, listed
from reportgen.predictions import Output
from reportgen.sources.tables.column import Column
from reportgen.stats.arrays import Array
from reportgen.stats.scales import Scale, softmax_logits

_TELLING_ROWS = 10
_SURELY_NOT = -40.0  # a logit whose probability rounds to 0 beside 1
ROUNDING = 1e-3  # by which a probability may lie outside 0 to 1
_SUM_ROUNDING = 0.011  # by which a row's sum may miss 1 whatever its digits, as half-precision outputs do


def read_scores(column: Column, scale: Scale, pattern: str | None = None) -> Array:
    scores, text = column.numbers_or_text(scale is Scale.PERCENT)
    if text is not None and text.any():
        advice = "Correct the cell, or empty it."
        if "%" in column.cell(int(np.argmax(text))):
            advice = "For percentages, set the model's scale to percent."
        elif np.isnan(scores).all():
            advice = "A column of predicted labels goes under prediction."
            advice += f" Rename any other that matches {pattern} and holds no scores." if pattern else ""
        column.refuse(text, f"is not a number. {advice}")
    low, high = float(np.fmin.reduce(scores)), float(np.fmax.reduce(scores))
    if max(-low, high) > 1e150:
        column.refuse(
            np.abs(scores.astype(float)) > 1e150,
            "is infinite, or too large to be a score. Correct the cell, or empty it.",
        )
    top = {Scale.PROBABILITY: 1, Scale.PERCENT: 100}.get(scale)
    if top and (low < -ROUNDING * top or high > (1 + ROUNDING) * top):
        column.refuse(
            (scores < -ROUNDING * top) | (scores > (1 + ROUNDING) * top),
            f"is not between 0 and {top} (the column runs from {low:g} to {high:g}). "
            "Set the model's scale to what the scores are: probability, percent, logit or raw.",
        )
    if scale is Scale.PERCENT and column.style.formatted and 0 < high <= 1 and text is None:
        raise ReportgenError(
            f"{column.place}: the scores run only to {high:g}. A cell that a spreadsheet shows as 90% holds "
            "0.9, so remove scale: percent. If they are all under 1%, divide them by 100 as well."
        )
    return scores


def check_sums(scores: Array, scale: Scale, columns: list[Column]) -> None:
    """Each row's probabilities (K, rows) must sum to 1, within the rounding of their digits."""
    if scale not in (Scale.PROBABILITY, Scale.PERCENT):
        return
    whole = 100 if scale is Scale.PERCENT else 1
    total = scores.sum(axis=0, dtype=float) / whole
    off = np.flatnonzero(np.abs(total - 1) > _SUM_ROUNDING)
    if not len(off):
        return
    sample = scores[:, :1000].astype(float) / whole
    digits = next((d for d in range(1, 7) if not (np.abs(sample - sample.round(d)) > 1e-7).any()), 7)
    allowed = min(len(scores) * 0.5 * 10.0**-digits + 1e-6, 0.11 if digits == 1 else 0.5)
    for row in off[np.abs(total[off] - 1) > allowed][:1]:
        raise ReportgenError(
            f"{columns[0].locate(row)}: the columns {listed(column.name for column in columns)} sum to "
            f"{total[row] * whole:g}, not {whole}. Give one column for every class and no others, or set the "
            "model's scale to logit or raw."
        )


def from_class_scores(scores: Array, scale: Scale, predicted: Array | None) -> Output:
    """`scores` is (K, rows), in class order."""
    if len(scores) == 2:
        # The positive class's score says it all only where the other is its complement.
        alone = scale is not Scale.LOGIT and (scale.calibrated or np.ptp(scores.sum(axis=0)) <= ROUNDING**2)
        positive = scores[1].copy() if alone else scores[1].astype(float) - scores[0]
        return Output(predicted, positive, scale=scale)
    if predicted is None:
        predicted = first_highest(scores)
    if scale is Scale.LOGIT:
        scores = softmax_logits(scores)
    if not scale.calibrated:
        return Output(predicted, scores, scale=scale)
    confidence = scores[predicted, np.arange(len(predicted))]
    confidence[predicted < 0] = no_confidence(scale)
    return Output(predicted, scores, confidence, scale)


def runs_with_predictions(values: Array, scale: Scale, predicted: Array) -> bool:
    """Whether they are mostly under a half for negative answers, and lower than for any positive one."""
    negative, positive = (scale.probability(values[predicted == label]) for label in (0, 1))
    enough = len(negative) >= _TELLING_ROWS and len(positive) > 0
    return bool(enough and negative.max() <= positive.min() and np.median(negative) < 0.5)


def from_confidence(confidence: Array, scale: Scale, predicted: Array, classes: int) -> Output:
    if classes > 2:
        return Output(predicted, confidence=confidence, scale=scale)
    whole = {Scale.PROBABILITY: 1, Scale.PERCENT: 100, Scale.LOGIT: 0}[scale]
    digits = np.finfo(confidence.dtype).precision - 2 * (scale is Scale.PERCENT)
    other = whole - confidence.astype(float)
    other = other if scale is Scale.LOGIT else other.round(digits)  # so that 1 - 0.9 is 0.1
    other[predicted < 0] = even_odds(scale, 2)  # an invalid answer is for neither class
    return Output(
        predicted, np.where(predicted == 1, confidence, other.astype(confidence.dtype)), scale=scale
    )


def first_highest(scores: Array) -> Array:
    """The argmax over classes, a class at a time: numpy's own would copy the whole matrix."""
    best, highest = np.zeros(scores.shape[1], np.int16), scores[0].copy()
    for label, column in enumerate(scores[1:], 1):
        best[column > highest] = label
        np.maximum(highest, column, out=highest)
    return best


def no_confidence(scale: Scale) -> float:
    return _SURELY_NOT if scale is Scale.LOGIT else 0.0


def even_odds(scale: Scale, classes: int) -> float:
    """Returns the score that favours none of this many classes."""
    return {Scale.PROBABILITY: 1 / classes, Scale.PERCENT: 100 / classes, Scale.LOGIT: 0.0}[scale]
