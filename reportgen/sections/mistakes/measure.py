"""Choosing the rows to list."""

import numpy as np

from reportgen.evaluation.review import Review
from reportgen.evaluation.thresholds import Point
from reportgen.stats.arrays import Array

from . import Confusion, Example, Examples, Listed
from .rows import Kind, Mistakes

_OUTCOMES = ("TN", "FP", "FN", "TP")
_KINDS = 5  # of mistake; with many rows to list, one for every four of them
_LONGEST = 300  # characters of a cell


def measure(review: Review) -> None:
    if count := review.config.example_rows:
        for model in review.models:
            points = review.given_points(model)
            mistakes = Mistakes(review.given, review.given.models[model.number], points[0])
            model.record(Listed(examples=_examples(mistakes, points, count)))


def _examples(mistakes: Mistakes, points: list[Point], count: int) -> Examples:
    classes, kinds = [*mistakes.given.classes, None], mistakes.kinds(min(count, max(_KINDS, count // 4)))
    return Examples(
        first=_listed(mistakes, points, np.arange(min(count, mistakes.given.design.size))),
        mistakes=_listed(mistakes, points, mistakes.rows[:count]),
        wrong=mistakes.size(mistakes.rows),
        confusions=[
            Confusion(
                actual=classes[kind.actual],
                predicted=classes[kind.predicted],
                rows=kind.size,
                mistakes=_listed(mistakes, points, kind.rows[:share], kind.label),
            )
            for kind, share in zip(kinds, _shared_out(kinds, count))
        ],
    )


def _shared_out(kinds: list[Kind], count: int) -> list[int]:
    """The kinds take turns, until `count` rows are listed or none is left."""
    turns = sorted((turn, k) for k, kind in enumerate(kinds) for turn in range(min(len(kind.rows), count)))
    return list(np.bincount([k for _, k in turns[:count]], minlength=len(kinds)).tolist()) if kinds else []


def _listed(mistakes: Mistakes, points: list[Point], rows: Array, label: int | None = None) -> list[Example]:
    given, output = mistakes.given, mistakes.run.output.take(rows)
    ids = given.ids(rows.tolist()) if given.ids else [None] * len(rows)
    shown = {name: cells(rows.tolist()) for name, cells in given.shown.items()}
    answers = [point.take(rows).answers(output) for point in points] if given.task == "binary" else []
    actual, predicted = mistakes.labels(given.truth, rows), mistakes.labels(mistakes.predicted, rows)
    places, scores, found = mistakes.places(rows), mistakes.scores(rows, label), []
    for at, row in enumerate(rows.tolist()):
        example = Example(
            row=row + 1,
            dataset_row=places[at],
            id=ids[at],
            actual=actual[at],
            predicted=predicted[at],
            score=scores[at],
            outcomes=[
                "invalid" if own[at] < 0 else _OUTCOMES[2 * given.truth[row] + own[at]] for own in answers
            ],
        )
        if mistakes.predicted.ndim == 1 and mistakes.predicted[row] < 0:
            example["predicted"], example["invalid"] = _cut(str(predicted[at])), True
        if shown:
            example["shown"] = {name: _cut(cells[at]) for name, cells in shown.items()}
        found.append(example)
    return found


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"
