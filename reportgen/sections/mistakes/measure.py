"""Choosing the rows to list."""

import numpy as np

from reportgen.evaluation.review import Review
from reportgen.evaluation.thresholds import Point
from reportgen.predictions import Predictions
from reportgen.stats.arrays import Array

from . import Example, Examples, Listed

_OUTCOMES = ("TN", "FP", "FN", "TP")


def measure(review: Review) -> None:
    if count := review.config.example_rows:
        for model in review.models:
            model.record(Listed(examples=_examples(review.given, model.number, model.points, count)))


def _examples(predictions: Predictions, index: int, points: list[Point], count: int) -> Examples:
    """The first rows, and the mistakes in which the model was surest."""
    truth, output, classes = predictions.truth, predictions.models[index].output, predictions.classes
    binary = predictions.task == "binary"
    shown = output.scores if binary else output.confidence

    def labels(values: Array) -> str | list[str]:
        return [classes[k] for k in np.flatnonzero(values)] if values.ndim else classes[int(values)]

    def listed(rows: Array) -> list[Example]:
        answers = [point.predict(output.take(rows)) for point in points]
        ids = predictions.ids(rows.tolist()) if predictions.ids else [None] * len(rows)
        return [
            {
                "row": int(row) + 1,
                "id": ids[position],
                "actual": labels(truth[..., row]),
                "predicted": labels(answers[0][..., position]),
                "score": None if shown is None else float(output.scale.probability(shown[row : row + 1])[0]),
                "outcomes": [_OUTCOMES[2 * truth[row] + answer[position]] for answer in answers if binary],
            }
            for position, row in enumerate(rows)
        ]

    found: Examples = {"first": listed(np.arange(min(count, truth.shape[-1]))), "mistakes": []}
    if shown is not None:
        wrong = np.flatnonzero(points[0].predict(output) != truth)
        sureness = output.scale.probability(shown[wrong]) if output.scale.calibrated else shown[wrong]
        if binary:
            middle = 0.5 if output.scale.calibrated else points[0].cut or 0.0
            sureness = np.where(truth[wrong] == 1, middle - sureness, sureness - middle)
        found["mistakes"] = listed(wrong[np.argsort(-sureness, kind="stable")[:count]])
    return found
