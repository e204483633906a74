"""Validated arrays: all that evaluation knows of the data and the models."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .stats.arrays import Array
from .stats.design import Design
from .stats.scales import Scale

Task = Literal["binary", "multiclass", "multilabel"]


class Coded(NamedTuple):
    """A column of labels, as positions in `names`. -1 is missing."""

    codes: Array
    names: list[str]

    def take(self, rows: Array) -> "Coded":
        return Coded(self.codes[rows], self.names)


@dataclass(frozen=True)
class Output:
    """What a model said. Rows run along the last axis."""

    predicted: Array | None = None  # a class per row; multilabel: (K, rows) booleans
    scores: Array | None = None  # binary: the positive class's; otherwise (K, rows)
    confidence: Array | None = None  # multi-class: the predicted class's score
    scale: Scale = Scale.PROBABILITY

    def take(self, rows: Array) -> "Output":
        arrays = (self.predicted, self.scores, self.confidence)
        predicted, scores, confidence = (a if a is None else a.take(rows, axis=-1) for a in arrays)
        return Output(predicted, scores, confidence, self.scale)


@dataclass(frozen=True)
class Sample:
    """A model's output on some rows, beside their truth."""

    truth: Array  # a class per row (binary: 1 is positive); multilabel: (K, rows) booleans
    output: Output
    design: Design
    fold: Coded | None = None

    def take(self, rows: Array) -> "Sample":
        fold = self.fold.take(rows) if self.fold else None
        return Sample(self.truth.take(rows, axis=-1), self.output.take(rows), self.design.take(rows), fold)


@dataclass(frozen=True)
class Surface:
    """A two-feature model's answers over the plane, with some of the evaluated rows to scatter on it."""

    features: list[str]
    x: Array
    y: Array
    values: Array  # binary: on the scale of thresholds; otherwise the predicted class
    points: Array  # (2, rows)
    truth: Array


@dataclass(frozen=True)
class ModelRun:
    name: str
    source: Literal["loaded", "fitted", "saved"]
    output: Output
    estimator: str | None = None
    features: list[str] = field(default_factory=list)
    training: Sample | None = None
    folds: Sample | None = None  # out-of-fold predictions, for cross-validation
    tuning: Callable[[], Sample] | None = None  # out-of-fold predictions of the training rows, on demand
    surface: Surface | None = None
    notes: list[str] = field(default_factory=list)  # the estimator's own warnings


@dataclass(frozen=True)
class File:
    role: str
    name: str
    sha256: str


@dataclass(frozen=True)
class Predictions:
    task: Task
    classes: list[str]  # binary: the negative, then the positive
    names: dict[str, str]  # what to call each class
    truth: Array
    design: Design
    models: list[ModelRun]
    slicings: dict[str, list[Coded]] = field(default_factory=dict)  # the columns of each entry of `slices`
    fold: Coded | None = None  # the user's own folds of these rows
    ids: Callable[[list[int]], list[str]] | None = None
    weight_unit: float = 1.0  # the user's weights are the design's times this
    rows_read: int = 0
    dropped: int = 0
    weightless: int = 0  # rows left out because their weight is 0
    files: list[File] = field(default_factory=list)
    binning: dict[str, float] | None = (
        None  # where scores were binned: the width, and the most that AUC is off
    )

    def sample(self, model: ModelRun) -> Sample:
        return Sample(self.truth, model.output, self.design, self.fold)

    def take(self, rows: Array) -> "Predictions":
        ids = self.ids
        return replace(
            self,
            truth=self.truth.take(rows, axis=-1),
            design=self.design.take(rows),
            models=[replace(model, output=model.output.take(rows)) for model in self.models],
            slicings={name: [part.take(rows) for part in parts] for name, parts in self.slicings.items()},
            fold=self.fold.take(rows) if self.fold else None,
            ids=(lambda chosen: ids(rows[chosen].tolist())) if ids else None,
        )
