"""One model's wrong rows, the most confident first, and what can be said of any row."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.evaluation.thresholds import Point
from reportgen.predictions import ModelRun, Predictions
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import sums


class Kind(NamedTuple):
    """A kind of mistake. A class of -1 is none: both sides of the invalid answers, or one of a label."""

    actual: int
    predicted: int
    size: int
    rows: Array  # the most confident first
    label: int | None = None  # the one that it is about, among several


@dataclass
class Mistakes:
    given: Predictions
    run: ModelRun
    point: Point

    @cached_property
    def predicted(self) -> Array:
        return self.point.answers(self.run.output)

    @cached_property
    def rows(self) -> Array:
        """Without scores they stay in their own order. With them, invalid answers come last."""
        wrong = np.flatnonzero(np.atleast_2d(self.predicted != self.given.truth).any(axis=0))
        rows = wrong[np.argsort(-self._sureness(wrong).max(axis=0), kind="stable")]
        if self.run.invalid_allowed and self.run.output.own_scores(self.given.task) is not None:
            return rows[np.argsort(self.predicted[rows] < 0, kind="stable")]
        return rows

    def size(self, rows: Array) -> int:
        count = self.given.design.count
        return len(rows) if count is None else int(count[rows].sum())

    def kinds(self, most: int) -> list[Kind]:
        """The commonest first."""
        rows, classes, count = self.rows, len(self.given.classes), self.given.design.count
        truth, predicted = self.given.truth[..., rows], self.predicted[..., rows]
        if truth.ndim == 2:
            return self._by_label(np.vstack([truth & ~predicted, ~truth & predicted]), most)
        cells = np.where(predicted < 0, -1, truth.astype(np.int64) * classes + predicted)
        pairs, kind = np.unique(cells, return_inverse=True)
        sizes = sums(kind, len(pairs), None if count is None else count[rows])
        actual, answer = np.where(pairs < 0, -1, np.divmod(pairs, classes))
        return [
            Kind(int(actual[k]), int(answer[k]), int(sizes[k]), rows[kind == k])
            for k in np.argsort(-sizes, kind="stable")[:most]
        ]

    def scores(self, rows: Array, label: int | None = None) -> list[float | None]:
        """Among several labels, that of `label` or else of each row's surest mistake."""
        output = self.run.output
        scores = output.own_scores(self.given.task)
        if scores is None:
            return [None] * len(rows)
        if scores.ndim == 1:
            return list(output.scale.probability(scores[rows]).tolist())
        sureness = self._sureness(rows)
        own = output.scale.probability(scores[sureness.argmax(axis=0) if label is None else label, rows])
        return list(np.where(np.isfinite(sureness.max(axis=0)), own, None).tolist())  # type: ignore[call-overload]

    def labels(self, values: Array, rows: Array) -> list[str | list[str]]:
        """`values` is the truth or the answers. An invalid answer is given as the model wrote it."""
        classes = np.array(self.given.classes, object)
        if values.ndim == 2:
            return [list(classes[own]) for own in values[:, rows].T]
        found, invalid = classes[values[rows].astype(int)], values[rows] < 0
        if invalid.any() and self.run.answers:
            found[invalid] = self.run.answers(rows[invalid])
        return list(found)

    def places(self, rows: Array) -> list[int]:
        """In the dataset, from 1."""
        return list(((rows if self.given.places is None else self.given.places[rows]) + 1).tolist())

    def _by_label(self, wrong: Array, most: int) -> list[Kind]:
        """`wrong` flags, among the wrong rows, each label's misses and then each one's false alarms."""
        sizes, found = np.array([self.size(self.rows[own]) for own in wrong]), []
        for k in np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]:
            added, label = divmod(int(k), len(self.given.classes))
            rows = self.rows[wrong[k]]
            rows = rows[np.argsort(-self._sureness(rows)[label], kind="stable")]
            found.append(Kind(-1 if added else label, label if added else -1, int(sizes[k]), rows, label))
        return found

    def _sureness(self, rows: Array) -> Array:
        """How far each score is on the wrong side, for each label or else for the row: (labels, rows)."""
        output, truth = self.run.output, np.atleast_2d(self.given.truth[..., rows])
        scores = output.own_scores(self.given.task)
        sureness = np.zeros(truth.shape)
        if scores is not None:
            sureness += (
                output.scale.probability(scores[..., rows]) if output.scale.calibrated else scores[..., rows]
            )
        if scores is not None and self.given.task != "multiclass":
            sureness -= 0.5 if output.scale.calibrated else 0 if self.point.cut is None else self.point.cut
            sureness = np.where(truth == 1, -sureness, sureness)
        return np.where(truth != self.predicted[..., rows], sureness, -np.inf)
