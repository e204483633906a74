"""What a score means: how it becomes a probability, and where a threshold falls among the scores."""

from decimal import Decimal
from enum import StrEnum
from typing import Any

import numpy as np

from .arrays import Array, clamped, logit, sigmoid

EPSILON = float(np.finfo(float).eps)  # probabilities are clipped this far from 0 and 1 before a logarithm


class AtMost(float):
    """A threshold that flags the scores at or below it, and so is rounded up where it is printed."""


class Scale(StrEnum):
    PROBABILITY = "probability"
    PERCENT = "percent"
    LOGIT = "logit"
    RAW = "raw"
    # Raw scores of which a low one means positive. They are held negated, so that all measuring takes high
    # scores to be positive, and only the methods below turn them back.
    NEGATED = "negated"

    @property
    def calibrated(self) -> bool:
        """Whether the scores claim to be probabilities."""
        return self not in (Scale.RAW, Scale.NEGATED)

    def as_given(self, scores: Any) -> Any:
        """Scores as the model gave them."""
        return 0 - scores if self is Scale.NEGATED else scores

    def probability(self, scores: Array) -> Array:
        """Scores on the scale of thresholds: probabilities, unless they are raw. They may be no copy."""
        scores = scores.astype(float, copy=False)
        if not self.calibrated:
            return np.asarray(self.as_given(scores))
        if self is Scale.LOGIT:
            return sigmoid(scores)
        scores = scores / 100 if self is Scale.PERCENT else scores
        return scores if scores.min(initial=0) >= 0 and scores.max(initial=1) <= 1 else clamped(scores, 0, 1)

    def cut(self, threshold: float, dtype: np.dtype[Any]) -> Any:
        """The score that equals a threshold, at the scores' own precision."""
        if self is Scale.PERCENT:
            threshold = float(Decimal(repr(threshold)) * 100)
        elif self is Scale.LOGIT:
            threshold = float(logit(threshold))
        elif self is Scale.NEGATED:
            threshold = 0 - threshold
        with np.errstate(over="ignore"):
            return dtype.type(
                -np.inf if self.calibrated and self is not Scale.LOGIT and not threshold else threshold
            )

    def threshold(self, cut: Any) -> float:
        """The threshold that, typed into a config, flags the rows at or above this score."""
        if self is Scale.NEGATED:
            return AtMost(0 - Scale.RAW.threshold(cut))
        typed = Decimal(str(cut))
        threshold = float(
            sigmoid(float(cut)) if self is Scale.LOGIT else typed / 100 if self is Scale.PERCENT else typed
        )
        while threshold > 0 and self.cut(threshold, cut.dtype) > cut:  # converting there and back rounds
            threshold = float(np.nextafter(threshold, 0))
        return threshold


def clipped(probability: Array) -> Array:
    return clamped(probability, EPSILON, 1 - EPSILON)


def softmax_logits(logits: Array) -> Array:
    """Each class's log-odds under the softmax of `logits` (K, rows), exact even where it saturates."""
    top = logits.argmax(axis=0), np.arange(logits.shape[1])
    shifted = logits.astype(float) - logits[top]
    shifted[top] = -np.inf
    runner_up = shifted.max(axis=0)
    rivals = np.exp(shifted - runner_up)
    log_rivals = runner_up + np.log(rivals.sum(axis=0))
    shifted -= np.log1p(np.maximum(np.exp(log_rivals) - rivals * np.exp(runner_up), 0))
    shifted[top] = -log_rivals
    return np.asarray(shifted)
