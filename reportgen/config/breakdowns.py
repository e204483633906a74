"""The keys that break the rows down by their columns."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, PlainSerializer, Tag, field_validator

from reportgen import limits

from .fields import Edges, Label, Name, Names, Section, as_list, key, shape, short_for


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


def _briefly(parts: list[Slice]) -> Any:
    """As people write it: a bare name wherever that is enough."""
    written = [part.model_dump() if part.bins else part.column for part in parts]
    return written[0] if len(written) == 1 else written


SlicePart = Annotated[Slice, short_for("column", Slice)]
Slicing = Annotated[
    list[SlicePart],
    PlainSerializer(_briefly),
    Field(min_length=1, max_length=limits.SLICE_COLUMNS),
    BeforeValidator(as_list, json_schema_input_type=list[SlicePart] | SlicePart),
]


def slicing_name(columns: list[str]) -> str:
    return " × ".join(columns)


class Fairness(Slice):
    against: Label | None = key("The group that the others are held to; by default the largest.")
    favourable: Label = key("The answer that a person would want.", ...)


FairnessPart = Annotated[Fairness, short_for("column", Fairness)]
FairnessParts = Annotated[
    list[FairnessPart], BeforeValidator(as_list, json_schema_input_type=list[Fairness] | Fairness)
]


def _all_or_list(value: Any) -> Any:
    return "all" if isinstance(value, str) and value.strip().lower() == "all" else as_list(value)


Inspect = Annotated[
    Annotated[Literal["all"], Tag("<value>")]
    | Annotated[list[Name], Field(max_length=limits.INSPECTED), Tag("<list>")],
    Discriminator(lambda value: "<value>" if isinstance(value, str) else "<list>"),
    BeforeValidator(_all_or_list, json_schema_input_type=list[Name] | Name),
]
ExampleCount = Annotated[int, Field(ge=0, le=limits.EXAMPLES)]


class Examples(Section):
    rows: ExampleCount = key("How many rows to list.", 10)
    show: Names = key("Columns to print beside each row.", [], max_length=limits.SHOWN_COLUMNS)


ExamplesOrCount = Annotated[
    Annotated[ExampleCount, Tag("<value>")] | Annotated[Examples, Tag("<mapping>")], Discriminator(shape)
]
