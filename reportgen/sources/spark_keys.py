"""The config keys that a Spark DataFrame takes. Any other is refused, so a new key is until it is listed."""

from collections.abc import Iterator
from typing import Any

from reportgen.config import (
    Accept,
    Card,
    Config,
    Costs,
    CrossValidation,
    Dataset,
    Fairness,
    Gate,
    Model,
    Reference,
    Rule,
    Slice,
    Split,
    Time,
)
from reportgen.config.fields import Section
from reportgen.config.origin import Location
from reportgen.errors import ReportgenError

# A key belongs here if it reads no column, or one that `spark.py` groups by.
TAKEN: dict[type[Section], str] = {
    Config: """title description dataset model models split cross_validation reference previous thresholds
        costs prevalence bands accept slices min_slice_rows fairness gates card headline omit
        confidence_level seed""",
    Dataset: """path target positive classes ordered unit names count id time missing ignore tags columns
        encoding sheet""",
    Time: "column every format",
    Model: "name prediction score scale direction thresholds labels invalid",
    Reference: "value name",
    Split: "column test",
    CrossValidation: "fold",
    Rule: "maximize minimize recall precision specificity alert_rate top",
    Costs: "false_positive false_negative matrix default",
    Accept: "accuracy",
    Slice: "column bins",
    Fairness: "column bins against favourable",
    Gate: "metric min max model threshold label slice period prevalence versus bound",
    Card: "owner version date intended_use limitations data",
}


def refuse_unsupported(config: Config) -> None:
    refused = [(at, str(at[-1])) for at in _not_taken(config, ())]
    if config.dataset.multilabel:
        refused.append((("dataset", "tags" if config.dataset.tags else "target"), "a multilabel target"))
    if config.dataset.id and config.reference:
        refused.append((("dataset", "id"), "the search for ids that are in the reference too"))
    if sum(bool(model.score) for model in config.all_models) > 1:
        refused.append((("models",), "more than one score"))
    if refused:
        lines = [
            f"{config.where(*at)}: {what} is not available for a Spark DataFrame." for at, what in refused
        ]
        advice = (
            "Spark takes one binary score and predicted labels. For the rest, save the columns as Parquet "
            "and name them in dataset.path."
        )
        raise ReportgenError("\n".join([*lines, advice]))


def _not_taken(value: Any, at: Location) -> Iterator[Location]:
    """Where a key that is not listed has another value than its default."""
    if isinstance(value, list):
        for index, entry in enumerate(value):
            yield from _not_taken(entry, (*at, index))
    elif isinstance(value, Section):
        taken = TAKEN.get(type(value), "").split()
        for key, field in type(value).model_fields.items():
            inner, place = getattr(value, key), (*at, field.alias or key)
            if key in taken:
                yield from _not_taken(inner, place)
            elif inner not in (field.default, []):
                yield place
