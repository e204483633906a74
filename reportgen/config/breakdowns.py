"""The keys that break the rows down by their columns."""

from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    field_validator,
)

from reportgen import limits

from .fields import Edges, Name, Section, as_list, key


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
    BeforeValidator(as_list, json_schema_input_type=list[SlicePart] | SlicePart),
]


def slicing_name(columns: list[str]) -> str:
    return " × ".join(columns)
