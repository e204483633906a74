"""Every config key, with its type, default and meaning. `reportgen schema` prints this."""

import codecs
import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PlainSerializer,
    PrivateAttr,
    Tag,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from reportgen import limits
from reportgen.errors import suggestion
from reportgen.labels import PLACEHOLDER, canonical, tidy
from reportgen.stats.catalogue import METRICS
from reportgen.stats.scales import Scale

from .origin import Location, Origin


def _text(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value if value is None or isinstance(value, list | tuple | dict | set) else str(value)


def _filled(text: str) -> str:
    if not text:
        raise ValueError("This is empty. Give a value, or remove the key.")
    return text


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy and pandas
        value = value.tolist()
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Name = Annotated[Text, AfterValidator(tidy), AfterValidator(_filled)]
Label = Annotated[Text, AfterValidator(canonical), AfterValidator(_filled)]
Share = Annotated[float, Field(gt=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
AnyCase = BeforeValidator(_lower)
Labels = Annotated[list[Label], BeforeValidator(_as_list, json_schema_input_type=list[Label] | Label)]
Names = Annotated[list[Name], BeforeValidator(_as_list, json_schema_input_type=list[Name] | Name)]
Edges = Annotated[list[float], BeforeValidator(_as_list, json_schema_input_type=list[float] | float)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True, frozen=True)

    def given(self, *keys: str) -> list[str]:
        return [key for key in keys if key in self.model_fields_set and getattr(self, key) is not None]


def key(description: str, default: Any = None, **constraints: Any) -> Any:
    return Field(default, description=description, **constraints)


class Dataset(Section):
    path: Text | None = key("A table file, a glob of part files, or sklearn:NAME.")
    target: Name = key("The column of true labels; for multilabel, a pattern such as true_{class}.", ...)
    positive: Label | None = key("The positive class of a binary task.")
    classes: Labels | None = key(
        "Every class, in the order to show.", min_length=1, max_length=limits.CLASSES
    )
    names: dict[Label, Name] = key("A display name for each label.", {})
    features: Names | None = key("The columns to fit on.", min_length=1)
    count: Name | None = key("The column that says how many identical rows a row stands for.")
    weight: Name | None = key("The column of sampling weights.")
    group: Name | None = key("The column that marks rows which are not independent, such as a patient.")
    id: Name | None = key("The column that joins a model's own file to this one.")
    missing: Annotated[Literal["error", "drop"], AnyCase] = key(
        "What to do with rows that lack a label or a prediction.", "error"
    )
    columns: Names | None = key("Column names, for a file with no header.", min_length=1)
    encoding: Name = key("The encoding of text files.", "utf-8")
    sheet: Name | None = key("The sheet of an xlsx file.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            b"a".decode(name, "ignore")
        except (LookupError, ValueError):
            raise ValueError(f"{name!r} is not a text encoding. Try cp1252, latin-1 or utf-16.") from None
        return codecs.lookup(name).name

    @property
    def multilabel(self) -> bool:
        return PLACEHOLDER in self.target


class Rule(Section):
    maximize: Annotated[Literal["f1", "gmean", "youden", "mcc"], AnyCase] | None = key(
        "The threshold with the best such figure."
    )
    minimize: Annotated[Literal["expected_cost"], AnyCase] | None = key(
        "The cheapest threshold; needs costs."
    )
    recall: Share | None = key("The highest threshold that reaches this recall.")
    precision: Share | None = key("The lowest threshold that reaches this precision.")
    specificity: Share | None = key("The lowest threshold that reaches this specificity.")
    alert_rate: Share | None = key("The lowest threshold that flags at most this share of rows.")

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if len(self.given(*type(self).model_fields)) != 1:
            raise ValueError("A rule has one key, such as {maximize: f1} or {recall: 0.9}.")
        return self

    @property
    def aim(self) -> tuple[str, Any]:
        (name,) = self.given(*type(self).model_fields)
        return name, getattr(self, name)

    def __str__(self) -> str:
        return "{{{}: {}}}".format(*self.aim)


def _shape(value: Any) -> str:
    return "<mapping>" if isinstance(value, dict | BaseModel) else "<value>"


Threshold = Annotated[
    Annotated[float, Tag("<value>")] | Annotated[Rule, Tag("<mapping>")], Discriminator(_shape)
]
Thresholds = Annotated[
    list[Threshold],
    Field(min_length=1, max_length=limits.THRESHOLDS),
    BeforeValidator(_as_list, json_schema_input_type=list[Threshold] | Threshold),
]
ScoreColumns = Annotated[
    Annotated[Name, Tag("<value>")] | Annotated[dict[Label, Name], Tag("<mapping>")], Discriminator(_shape)
]


class Model(Section):
    name: Name | None = key("What the page and the gates call the model.")
    prediction: Name | None = key("The column of predicted labels; for multilabel, a pattern.")
    score: Name | None = key("The column with the positive class's score.")
    scores: ScoreColumns | None = key("One column per class: a pattern, or a mapping from class to column.")
    confidence: Name | None = key("The column with the predicted class's probability.")
    scale: Annotated[Scale, AnyCase] = key("What the scores are.", Scale.PROBABILITY)
    path: Text | None = key("Another file that holds this model's columns; needs dataset.id.")
    estimator: Annotated[Any, WithJsonSchema({"type": "string"})] = key(
        "The classifier to fit: a built-in name or a dotted class."
    )
    params: dict[str, Any] = key("The estimator's parameters.", {})
    file: Text | None = key("A saved, fitted model.")
    thresholds: Thresholds | None = key("This model's own thresholds.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        loaded = self.given("prediction", "score", "scores", "confidence")
        sources = loaded[:1] + self.given("estimator", "file")
        if not sources:
            raise ValueError("A model needs one of prediction, score, scores, estimator or file.")
        for clash in (sources, self.given("score", "scores", "confidence")):
            if len(clash) > 1:
                raise ValueError(
                    f"{clash[0]} and {clash[1]} do not go together. Keep one, or list two models."
                )
        if self.confidence and not self.prediction:
            raise ValueError("confidence needs prediction, the column of the labels that it refers to.")
        if self.confidence and self.scale is Scale.RAW:
            raise ValueError("confidence is a probability, so its scale cannot be raw.")
        if isinstance(self.scores, str) and self.scores.count(PLACEHOLDER) != 1:
            raise ValueError('scores is a pattern such as "p_{class}", in quotes. For one column, use score.')
        if self.given("params") and self.estimator is None:
            raise ValueError("params goes with estimator. Remove it.")
        if stray := [] if loaded else self.given("scale", "path"):
            raise ValueError(f"{stray[0]} describes loaded predictions. Remove it.")
        return self

    @property
    def loaded(self) -> bool:
        return self.estimator is None and self.file is None


class Split(Section):
    test_size: float = key("The holdout's share of the rows, or its number of rows.", 0.25, gt=0)
    seed: Seed | None = key("The seed of the split; by default the top-level seed.")
    stratify: bool = key("Whether each class keeps its share.", True)
    column: Name | None = key("The column that holds your own split.")
    test: Label | None = key("The value of that column that marks the holdout.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        own, drawn = self.given("column", "test"), self.given("test_size", "seed", "stratify")
        if len(own) == 1:
            raise ValueError("Your own split needs both keys, as in {column: part, test: holdout}.")
        if own and drawn:
            raise ValueError(f"{drawn[0]} has no effect on your own split. Remove it.")
        if self.test_size >= 1 and self.test_size % 1:
            raise ValueError("test_size is a share below 1 or a whole number of rows.")
        return self


class CrossValidation(Section):
    folds: int | None = key("For fitted models: the number of folds.", ge=2, le=limits.FOLDS)
    shuffle: bool = key("Whether rows are shuffled before they are folded.", True)
    fold: Name | None = key("The column that gives each row's fold.")
    path: Text | None = key("Another file of out-of-fold predictions, with the same column names.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.given("folds", "fold")) != 1 or (self.path and not self.fold):
            raise ValueError("Give either folds (a number, for fitted models) or fold (a column).")
        return self


class Costs(Section):
    false_positive: float = key("The cost of one false alarm.", ..., ge=0, le=1e15)
    false_negative: float = key("The cost of one miss.", ..., ge=0, le=1e15)

    @model_validator(mode="after")
    def _not_free(self) -> Self:
        if not (self.false_positive or self.false_negative):
            raise ValueError("At least one cost must be above 0.")
        return self


class Slice(Section):
    column: Name = key("The column to slice by.", ...)
    bins: Edges | None = key(
        "Edges that cut a numeric column; each belongs to the bin above it.",
        min_length=1,
        max_length=limits.SLICES,
    )

    @field_validator("bins")
    @classmethod
    def _rising(cls, bins: list[float] | None) -> list[float] | None:
        if bins and bins != sorted(set(bins)):
            raise ValueError("The edges must rise, as in [30, 50].")
        return bins


def _slice(value: Any) -> Any:
    return value if isinstance(value, dict | Slice) else {"column": value}


def _briefly(parts: list[Slice]) -> Any:
    """As people write it: a bare name wherever that is enough."""
    written = [part.model_dump() if part.bins else part.column for part in parts]
    return written[0] if len(written) == 1 else written


SlicePart = Annotated[Slice, BeforeValidator(_slice, json_schema_input_type=Slice | str)]
Slicing = Annotated[
    list[SlicePart],
    PlainSerializer(_briefly),
    Field(min_length=1, max_length=limits.SLICE_COLUMNS),
    BeforeValidator(_as_list, json_schema_input_type=list[SlicePart] | SlicePart),
]


def slicing_name(columns: list[str]) -> str:
    return " × ".join(columns)


class Gate(Section):
    metric: Name = key("The metric's name.", ...)
    min: float | None = key("The lowest value that passes.")
    max: float | None = key("The highest value that passes.")
    model: Name | None = key("The model to test; by default each one.")
    threshold: Threshold | None = key("One of the model's thresholds; by default the operating point.")
    label: Label | None = key('The class to test, or "*" for each one.', alias="class")
    slice: Names | None = key("An entry of slices, each of whose slices must pass.")
    versus: Name | None = key("baseline or a model's name: test the difference from it.")
    bound: bool = key("Whether the interval's unfavourable end must pass.", False)

    @field_validator("metric")
    @classmethod
    def _known_metric(cls, name: str) -> str:
        if name.lower() not in METRICS:
            raise ValueError(f"There is no metric {name!r}. {suggestion(name, METRICS, 'metrics')}")
        return name.lower()

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("A gate needs min, max or both.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max, so nothing could pass.")
        metric = METRICS[self.metric]
        if self.bound and metric.biased:
            raise ValueError(f"{self.metric} is biased and has no interval. Remove bound.")
        if any(limit is not None and limit > metric.range[1] for limit in (self.min, self.max)):
            raise ValueError(f"{self.metric} is at most {metric.range[1]}. Write 80% as 0.8.")
        return self


def _joined(value: Any) -> Any:
    return "\n".join(value) if isinstance(value, list) and all(isinstance(v, str) for v in value) else value


Lines = Annotated[Text, BeforeValidator(_joined), WithJsonSchema({"type": ["string", "number", "array"]})]


class Card(Section):
    owner: Text | None = key("Who answers for the model.")
    version: Text | None = key("The model's version.")
    date: Text | None = key("The date of the evaluation, best as 2027-01-31.")
    intended_use: Lines | None = key("What the model is for.")
    limitations: Lines | None = key("Where it should not be trusted.")
    data: Lines | None = key("Where the evaluated rows come from.")


class Config(Section):
    title: Text | None = key("The page's title.")
    description: Text | None = key("A paragraph under the title.")
    dataset: Dataset = key("The rows and their true labels.", ...)
    model: Model | None = key("The model to evaluate.")
    models: list[Model] | None = key(
        "Several models, compared on the same rows.", min_length=1, max_length=limits.MODELS
    )
    split: Split | None = key("How rows are held out from fitting.")
    cross_validation: CrossValidation | None = key("Folds that show how much the figures vary.")
    thresholds: Thresholds | None = key("Numbers or rules; the first is the operating point.")
    costs: Costs | None = key("What each kind of mistake costs.")
    slices: Annotated[
        list[Slicing], BeforeValidator(_as_list, json_schema_input_type=list[Slicing] | str)
    ] = key(
        "Columns, lists of columns or binned columns to break the figures down by.",
        [],
        max_length=limits.SLICINGS,
    )
    min_slice_rows: int = key("Smaller slices are pooled and never named.", 10, ge=1)
    gates: list[Gate] = key("Conditions that the model must meet.", [], max_length=limits.GATES)
    card: Card | None = key("Text for reviewers.")
    examples: int = key("How many rows to list.", 0, ge=0, le=limits.EXAMPLES)
    confidence_level: float = key("The level of every interval.", 0.95, ge=0.5, le=0.9999)
    seed: Seed = key("The seed of everything random.", 0)

    _origin: Origin = PrivateAttr()

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def all_models(self) -> list[Model]:
        return self.models or ([self.model] if self.model else [])

    def where(self, *location: str | int) -> str:
        return self._origin.where(*location)

    def model_key(self, index: int) -> Location:
        return ("models", index) if self.models else ("model",)

    def resolve(self, path: str) -> Path:
        """A path as written, seen from the config's folder."""
        return (self._origin.file.parent if self._origin.file else Path()) / os.path.expanduser(path)
