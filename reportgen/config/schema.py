"""The top-level keys, with their types, defaults and meanings. `reportgen schema` prints them all."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, PrivateAttr

from reportgen import limits

from .breakdowns import Examples, ExamplesOrCount, FairnessParts, Inspect, Slicing
from .decisions import Accept, Bands, Costs, Prevalences, Thresholds
from .fields import Lines, MetricNames, Names, Section, Seed, Text, as_list, key, short_for
from .gates import Gate
from .models import Model
from .origin import Location, Origin
from .rows import CrossValidation, Dataset, Reference, Split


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
    reference: Annotated[Reference, short_for("path", Reference)] | None = key(
        "Earlier labelled rows to compare with, and to tune rules on."
    )
    previous: Text | None = key("An earlier report of this model, as its page or its JSON.")
    thresholds: Thresholds | None = key("Numbers or rules; the first is the operating point.")
    costs: Costs | None = key("What each kind of mistake costs.")
    prevalence: Prevalences = key("The shares of positives at which the model will be used.", [])
    bands: Bands = key("Bands of scores: how many of equal size, or a list of edges.", 10)
    accept: Accept | None = key("How accurate the answers must be that no person checks.")
    slices: Annotated[list[Slicing], BeforeValidator(as_list, json_schema_input_type=list[Slicing] | str)] = (
        key(
            "Columns, lists of columns or binned columns to break the figures down by.",
            [],
            max_length=limits.SLICINGS,
        )
    )
    min_slice_rows: int = key("Smaller slices are pooled and never named.", 10, ge=1)
    inspect: Inspect | None = key("Columns to search for weak segments, leaks and drift, or all.")
    fairness: FairnessParts = key("Columns whose groups are compared.", [], max_length=limits.FAIRNESS)
    gates: list[Gate] = key("Conditions that the model must meet.", [], max_length=limits.GATES)
    card: Card | None = key("Text for reviewers.")
    examples: ExamplesOrCount = key("How many rows to list, or {rows, show}.", 0)
    headline: MetricNames | None = key(
        "The metrics of the summary; the first with a better direction is the primary one.",
        min_length=1,
        max_length=8,
    )
    omit: Names = key("The sections to leave off the page.", [])
    confidence_level: float = key("The level of every interval.", 0.95, ge=0.5, le=0.9999)
    seed: Seed = key("The seed of everything random.", 0)

    _origin: Origin = PrivateAttr()

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def all_models(self) -> list[Model]:
        return self.models or ([self.model] if self.model else [])

    @property
    def example_rows(self) -> int:
        return self.examples.rows if isinstance(self.examples, Examples) else self.examples

    @property
    def shown_columns(self) -> list[str]:
        return self.examples.show if isinstance(self.examples, Examples) else []

    def where(self, *location: str | int) -> str:
        return self._origin.where(*location)

    def model_key(self, index: int) -> Location:
        return ("models", index) if self.models else ("model",)

    def resolve(self, path: str) -> Path:
        """A path as written, seen from the config's folder."""
        return (self._origin.file.parent if self._origin.file else Path()) / os.path.expanduser(path)
