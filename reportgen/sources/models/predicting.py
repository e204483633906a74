"""Asking a fitted classifier for its answers, in the report's class order."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

from reportgen.predictions import Output, Shuffled, Surface
from reportgen.stats.arrays import Array
from reportgen.stats.scales import Scale

from .anatomy import layers
from .classifiers import blamed
from .features import with_categories
from .scores import ROUNDING, from_class_scores

_THRESHOLDED = (FixedThresholdClassifier, TunedThresholdClassifierCV)
_GRID = 160
_SCATTERED = 600  # rows at most


Form = Literal["table", "array", "texts"]  # in which a classifier takes its features


def in_form(features: pd.DataFrame, form: Form) -> Any:
    if form == "texts":
        return features.iloc[:, 0]
    return features if form == "table" else features.to_numpy()


@dataclass
class Fitted:
    classifier: Any
    positions: Array  # the report's class for each of its `classes_`
    classes: int
    form: Form
    categories: dict[str, pd.Index] = field(default_factory=dict)  # by column: those that it was fitted on

    def output(self, features: pd.DataFrame) -> Output:
        classifier, inside = self.classifier, list(layers(self.classifier))
        given = in_form(with_categories(features, self.categories), self.form)
        holds_threshold = any(isinstance(layer, _THRESHOLDED) for layer in inside)
        own = self._predicted(given) if holds_threshold else None
        if hasattr(classifier, "predict_proba"):
            columns = np.asarray(classifier.predict_proba(given))
            if _answers_in_logits(inside[-1]) and self.classes == 2:
                return Output(own, self._towards_positive(columns[:, 1]), scale=Scale.LOGIT)
            return from_class_scores(self._spread(_probabilities(columns), 0.0), Scale.PROBABILITY, own)
        if not hasattr(classifier, "decision_function"):
            return Output(self._predicted(given))
        margins = np.asarray(classifier.decision_function(given))
        if margins.ndim == 1 and self.classes == 2:
            return Output(own, self._towards_positive(margins), scale=Scale.RAW)
        if any(getattr(layer, "decision_function_shape", "") == "ovo" for layer in inside):
            return Output(self._predicted(given))  # its columns stand for pairs of classes
        margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
        return from_class_scores(self._spread(margins, margins.min() - 1), Scale.RAW, self._predicted(given))

    def shuffler(self, evaluated: pd.DataFrame, columns: list[str], where: str) -> Shuffled:
        """`columns` are the report's names for those of `evaluated`, which the model may spell otherwise."""

        def shuffled(names: list[str], rows: Array, donors: Array) -> list[Output]:
            """One call serves all, since a call costs an ensemble more than its few rows do."""
            repeated, turn = np.tile(rows, len(names)), np.repeat(np.arange(len(names)), len(rows))
            frame = evaluated.iloc[repeated].reset_index(drop=True)
            for number, position in enumerate(map(columns.index, names)):
                mixed = np.where(turn == number, np.tile(donors, len(names)), repeated)
                frame.isetitem(position, evaluated.iloc[mixed, position].reset_index(drop=True))
            with blamed(where, "could not predict with its features shuffled"):
                output = self.output(frame.copy())  # which joins its columns into blocks again
            return [output.take(np.flatnonzero(turn == number)) for number in range(len(names))]

        return shuffled

    def surface(self, features: pd.DataFrame, truth: Array) -> Surface | None:
        """The answers over the plane, if there are just two numeric features."""
        if features.shape[1] != 2 or not all(kind.kind in "fi" for kind in features.dtypes):
            return None
        points = features.to_numpy(float).T
        known = np.flatnonzero(np.isfinite(points).all(axis=0))
        if not len(known) or not (width := np.ptp(points[:, known], axis=1)).all():
            return None
        low, high = points[:, known].min(axis=1) - width / 20, points[:, known].max(axis=1) + width / 20
        x, y = np.linspace(low, high, _GRID).T
        grid = pd.DataFrame(np.reshape(np.meshgrid(x, y), (2, -1)).T, columns=features.columns)
        try:
            answers = self.output(grid)
        except Exception:  # such as an encoder that knows only whole numbers; the map is an extra
            return None
        values = answers.scores if self.classes == 2 and answers.scores is not None else answers.predicted
        assert values is not None
        shown = np.sort(np.random.default_rng(0).permutation(known)[:_SCATTERED])
        return Surface(
            list(features.columns), x, y, values.reshape(_GRID, _GRID), points[:, shown], truth[shown]
        )

    def _predicted(self, given: Any) -> Array:
        position = dict(zip(np.asarray(self.classifier.classes_).tolist(), self.positions.tolist()))
        return np.array(
            [position[label] for label in np.ravel(self.classifier.predict(given)).tolist()], np.int16
        )

    def _towards_positive(self, margins: Array) -> Array:
        return _finite(margins if self.positions[1] == 1 else -margins)

    def _spread(self, columns: Any, unseen: float) -> Array:
        """Its columns (rows, classes_) as (K, rows), with `unseen` for a class that it never learnt."""
        columns = _finite(np.asarray(columns))
        if columns.shape[1:] != self.positions.shape:
            raise ValueError(f"its scores have the shape {columns.shape}, for {len(self.positions)} classes")
        scores = np.full((self.classes, len(columns)), unseen, columns.dtype)
        scores[self.positions] = columns.T
        return scores


def _answers_in_logits(classifier: Any) -> bool:
    """With this objective, XGBoost's `predict_proba` returns the margin and one minus it."""
    return getattr(classifier, "objective", None) == "binary:logitraw"


def _probabilities(columns: Array) -> Array:
    low, high = columns.min(), columns.max()
    if low < -ROUNDING or high > 1 + ROUNDING:
        raise ValueError(f"its predict_proba runs from {low:g} to {high:g}, so it gives no probabilities")
    return columns


def _finite(scores: Array) -> Array:
    if not np.isfinite(scores).all():
        raise ValueError("some of its scores are not finite numbers")
    return scores if scores.dtype == np.float32 else scores.astype(float)
