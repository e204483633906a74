"""Validated arrays: all that evaluation knows of the data and the models."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from .stats import periods
from .stats.arrays import Array
from .stats.blocks import gather
from .stats.design import Design
from .stats.metric import Task as Task
from .stats.periods import Every
from .stats.scales import Scale
from .stats.sorting import integers_with_rows

Cells = Callable[[list[int]], list[str]]  # the text of a column at some rows
KeyKind = Literal["id", "group", "row"]


class Coded(NamedTuple):
    """A column of labels, as positions in `names`. -1 is missing."""

    codes: Array
    names: list[str]

    def take(self, rows: Array) -> "Coded":
        return Coded(gather(self.codes, rows), self.names)


class Inspected(NamedTuple):
    """A column that is searched for weak segments, leaks and drift.

    `values` holds numbers (NaN is empty), positions in `names` (-1 is empty) or, for text, its length
    (NaN is empty). Ids and dates are text whose cells all have the value 1: only their gaps tell anything.
    """

    kind: Literal["number", "category", "text"]
    values: Array
    names: list[str]  # of the categories

    def take(self, rows: Array) -> "Inspected":
        return self._replace(values=self.values[rows])


class Dates(NamedTuple):
    """Each row's day, and the length of the periods that the report follows."""

    days: Array  # datetime64[D]; NaT is empty
    every: Every

    def take(self, rows: Array) -> "Dates":
        return Dates(self.days[rows], self.every)

    def periods(self, every: Every | None = None) -> Coded:
        """Each row's period. The names run from the first period to the last, empty ones included."""
        return Coded(*periods.coded(self.days, every or self.every))


@dataclass(frozen=True)
class Output:
    """What a model said. Rows run along the last axis."""

    predicted: Array | None = None  # a class per row, or -1 if invalid; multilabel: (K, rows) booleans
    scores: Array | None = None  # binary: the positive class's; otherwise (K, rows)
    confidence: Array | None = None  # multi-class: the predicted class's score
    scale: Scale = Scale.PROBABILITY

    def own_scores(self, task: Task) -> Array | None:
        """The score behind each answer: with many classes and one answer, the confidence in it."""
        return self.confidence if task == "multiclass" else self.scores

    def take(self, rows: Array) -> "Output":
        arrays = (self.predicted, self.scores, self.confidence)
        predicted, scores, confidence = (a if a is None else gather(a, rows) for a in arrays)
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
        return Sample(gather(self.truth, rows), self.output.take(rows), self.design.take(rows), fold)


@dataclass(frozen=True)
class Surface:
    """A two-feature model's answers over the plane, with some of the evaluated rows to scatter on it."""

    features: list[str]
    x: Array
    y: Array
    values: Array  # binary: on the scale of thresholds; otherwise the predicted class
    points: Array  # (2, rows)
    truth: Array


# (columns, rows, donors): for each column, the output on `rows` with its cells taken from `donors`.
Shuffled = Callable[[list[str], Array, Array], list[Output]]
AsWritten = Callable[
    [Array], list[str]
]  # the cells of `prediction` as written; only `examples` may print them


@dataclass(frozen=True)
class ModelRun:
    """Its functions take positions among the evaluated rows, and cannot leave the process."""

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
    reference: Sample | None = None  # the rows of `Predictions.earlier`, out of fold if it was fitted on them
    parameters: dict[str, Any] = field(default_factory=dict)  # what a search chose, as JSON values
    shuffled: Shuffled | None = None  # for fitted and saved models
    invalid_allowed: bool = False  # whether `predicted` may hold -1, an answer that is no class
    answers: AsWritten | None = None

    def take(self, rows: Array) -> "ModelRun":
        shuffled, answers = self.shuffled, self.answers
        return replace(
            self,
            output=self.output.take(rows),
            shuffled=(lambda names, at, other: shuffled(names, rows[at], rows[other])) if shuffled else None,
            answers=(lambda at: answers(rows[at])) if answers else None,
        )


@dataclass(frozen=True)
class Earlier:
    """The rows that the evaluated ones are compared with: the reference, or else the training rows."""

    name: str
    role: Literal["reference", "training"]
    truth: Array
    design: Design
    columns: dict[str, Inspected] = field(default_factory=dict)  # in the terms of `Predictions.columns`
    # For the earlier rows and the evaluated ones: int64 that are equal where the cells are. -1 is no id.
    keys: dict[KeyKind, tuple[Array, Array]] = field(default_factory=dict)
    trained_on: bool = False  # whether the fitted models learnt from these rows
    dropped: int = 0  # rows left out for lack of a label or a prediction

    def against(self, rows: Array) -> "Earlier":
        """The same earlier rows, set against only these of the evaluated rows."""
        return replace(self, keys={kind: (then, now[rows]) for kind, (then, now) in self.keys.items()})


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
    ids: Cells | None = None
    places: Array | None = None  # each row's position in the dataset, unless these are all of its rows
    weight_unit: float = 1.0  # the user's weights are the design's times this
    rows_read: int = 0
    dropped: int = 0
    weightless: int = 0  # rows left out because their weight is 0
    files: list[File] = field(default_factory=list)
    binning: dict[str, float] | None = (
        None  # where scores were binned: the width, and the most that AUC is off
    )
    columns: dict[str, Inspected] = field(default_factory=dict)
    earlier: Earlier | None = None
    time: Dates | None = None
    fairness: dict[str, Coded] = field(default_factory=dict)  # by column, as the config writes it
    shown: dict[str, Cells] = field(default_factory=dict)  # the columns of `examples.show`
    binned: list[str] = field(default_factory=list)  # numeric columns that were cut into bins unasked
    # By model: the mass of the labelled rows that were dropped from evaluation since it gave no prediction.
    unanswered: dict[str, float] = field(default_factory=dict)

    def sample(self, model: ModelRun) -> Sample:
        return Sample(self.truth, model.output, self.design, self.fold)

    def by_group(self) -> "Predictions":
        """With each group's rows together, where summing them by group is several times as fast."""
        group = self.design.group
        return self if group is None else self.take(integers_with_rows(group)[1])

    def take(self, rows: Array) -> "Predictions":
        return replace(
            self,
            truth=gather(self.truth, rows),
            design=self.design.take(rows),
            models=[model.take(rows) for model in self.models],
            slicings={name: [part.take(rows) for part in parts] for name, parts in self.slicings.items()},
            fold=self.fold.take(rows) if self.fold else None,
            ids=cells_at(self.ids, rows) if self.ids else None,
            places=rows if self.places is None else self.places[rows],
            columns={name: column.take(rows) for name, column in self.columns.items()},
            earlier=self.earlier.against(rows) if self.earlier else None,
            time=self.time.take(rows) if self.time else None,
            fairness={name: groups.take(rows) for name, groups in self.fairness.items()},
            shown={name: cells_at(cells, rows) for name, cells in self.shown.items()},
        )


def cells_at(cells: Cells, rows: Array) -> Cells:
    """The same column, with its rows numbered among these."""
    return lambda chosen: cells(rows[chosen].tolist())
