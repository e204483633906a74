"""What every format provides."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import pyarrow as pa

Values: TypeAlias = Any  # a pyarrow ChunkedArray


@dataclass(frozen=True)
class Options:
    expected: Sequence[str] = ()  # column names and patterns, by which the header is recognised
    columns: Sequence[str] | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    classes: Collection[str] = ()  # declared by the user, so never the caption of a totals row


class Source(ABC):
    """One file or DataFrame: its header at once, and its columns on request."""

    name: str
    header: list[str]
    index_columns: Collection[str] = ()  # a saved DataFrame's index
    typed = False  # whether it stores each column's type
    decimal_comma = False  # whether the dialect says that 1,234 is a little over one

    @abstractmethod
    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        """The columns at these positions. `numeric` ones may come back parsed, or as they are."""

    def locate(self, row: int) -> str:
        """Where a user finds a row of what `read` returned."""
        return f"row {row + 1:,}"


def from_cells(cells: Sequence[Any]) -> Values:
    """A column from Python values, as text where their types are mixed."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {float} or kinds == {str}:
        return pa.chunked_array([pa.array(cells, pa.string() if kinds == {str} else pa.float64())])
    return pa.chunked_array([pa.array([None if c is None or c != c else str(c) for c in cells], pa.string())])
