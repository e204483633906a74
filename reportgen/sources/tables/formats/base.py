"""What every format provides."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from reportgen.sources.tables.arrow import from_numpy, from_texts

Values: TypeAlias = Any  # a pyarrow ChunkedArray


@dataclass(frozen=True)
class Options:
    expected: Sequence[str] = ()  # column names and patterns, by which the header is recognised
    columns: Sequence[str] | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    classes: Collection[str] = ()  # declared by the user, so never the caption of a totals row


class Style(NamedTuple):
    """What a source's kind and first rows say about how its cells are meant."""

    typed: bool = False  # it stores each column's type, so its text is meant as text
    decimal: str | None = None  # the mark before a fraction, if the rows show which it is
    formatted: bool = False  # a cell may show 90% and hold 0.9


class Source(ABC):
    """One file or DataFrame: its header at once, and its columns on request."""

    name: str
    header: list[str]
    index_columns: Collection[str] = ()  # a saved DataFrame's index
    style = Style()

    @abstractmethod
    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        """The columns at these positions. `numeric` ones may come back parsed, or as they are."""

    def locate(self, row: int) -> str:
        """Where a user finds a row of what `read` returned."""
        return f"row {row + 1:,}"


def from_cells(cells: Sequence[Any]) -> Values:
    """A column from Python values, as text where their types are mixed."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {float}:
        return pa.chunked_array([from_numpy(np.array(cells, float))])
    texts = from_texts([_text(cell) for cell in cells])
    if any(issubclass(kind, list | dict | set | np.ndarray) for kind in kinds):  # nested, and to stay so
        texts = pa.StructArray.from_arrays([texts], ["cell"])
    return pa.chunked_array([texts])


def _text(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None or (isinstance(cell, float) and cell != cell) else str(cell)
