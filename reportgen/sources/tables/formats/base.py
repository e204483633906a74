"""What every format provides."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError, quoted
from reportgen.sources.tables.arrow import from_numpy, from_texts

Values: TypeAlias = Any  # a pyarrow ChunkedArray
SAMPLE = 1000  # cells from which a column's type is learnt
_SEQUENCES = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class Options:
    expected: Sequence[str] = ()  # column names and patterns, by which the header is recognised
    columns: Sequence[str] | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    classes: Collection[str] = ()  # declared by the user, so never the caption of a totals row
    part: bool = False  # whether the file is one of several, and so may hold a single row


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
    nested: Mapping[int, pa.DataType] = {}  # by position: the type of each column of lists or records
    style = Style()
    has_blank_rows = True  # whether a row with nothing in it is only a gap in the layout

    @abstractmethod
    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        """The columns at these positions. `numeric` ones may come back parsed, or as they are."""

    def first_cells(self, position: int) -> Values:
        """A column's beginning, up to at least one cell that is not empty."""
        return self.read([position], ())[0]

    def locate(self, row: int) -> str:
        """Where a user finds a row of what `read` returned."""
        return f"row {row + 1:,}"


def nested_types(schema: pa.Schema) -> dict[int, pa.DataType]:
    return {position: kind for position, kind in enumerate(schema.types) if pa.types.is_nested(kind)}


def saved_index(schema: pa.Schema) -> list[str]:
    return [name for name in (schema.pandas_metadata or {}).get("index_columns", []) if isinstance(name, str)]


def refuse_uneven(name: str, columns: dict[str, Values]) -> None:
    (first, rows), *others = ((key, len(values)) for key, values in columns.items())
    for key, length in others:
        if length != rows:
            raise ReportgenError(
                f"{name}: {quoted(first)} has a length of {rows:,}, but {quoted(key)} of {length:,}. Give "
                "one value for each row."
            )


def from_cells(cells: Sequence[Any]) -> Values:
    """A column from Python values, as text where their types are mixed."""
    return pa.chunked_array([_array(cells)])


def _array(cells: Sequence[Any]) -> pa.Array:
    kinds = set(map(type, cells))
    if kinds <= {float, type(None)}:
        return from_numpy(np.array(cells, float))
    if kinds in ({int}, {bool}):
        with suppress(OverflowError):
            return from_numpy(np.array(cells, np.int64 if int in kinds else bool))
    if any(issubclass(kind, _SEQUENCES) for kind in kinds):
        lists = [_as_list(cell) for cell in cells]
        offsets = from_numpy(np.cumsum([0, *map(len, lists)], dtype=np.int64))
        return pa.LargeListArray.from_arrays(offsets, _array([item for each in lists for item in each]))
    if any(issubclass(kind, dict) for kind in kinds):
        records = [cell if isinstance(cell, dict) else {} for cell in cells]
        keys = list(dict.fromkeys(key for record in records for key in record)) or [""]
        fields = [_array([record.get(key) for record in records]) for key in keys]
        return pa.StructArray.from_arrays(fields, list(map(str, keys)))
    return from_texts(cells if kinds == {str} else [_text(cell) for cell in cells])


def _as_list(cell: Any) -> list[Any]:
    """Among lists, a single value is a list of one."""
    if isinstance(cell, np.ndarray):
        return list(np.atleast_1d(cell).tolist())
    if isinstance(cell, _SEQUENCES):
        return list(cell)
    return [cell] if _text(cell) else []


def _text(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None or (isinstance(cell, float) and cell != cell) else str(cell)
