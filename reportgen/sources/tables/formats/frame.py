"""A table that is already in memory: a pandas DataFrame, or anything that Arrow can take."""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

from reportgen.errors import ReportgenError

from .base import Source, Style, Values, from_cells


class Frame(Source):
    style = Style(typed=True)

    def __init__(self, data: Any, name: str = "data") -> None:
        self.name, self._digest = name, hashlib.sha256()
        self._pandas = hasattr(data, "iloc") and hasattr(data, "columns")
        if self._pandas:
            self.header = list(map(_column_name, data.columns))
            self.index_columns = [n for n in data.index.names if isinstance(n, str) and n not in self.header]
            self.header += self.index_columns
        else:
            try:
                data = pa.table(data)
            except (TypeError, ValueError):
                raise ReportgenError(
                    f"data: this should be a DataFrame with named columns, not {type(data).__name__}. "
                    "A file goes under dataset.path."
                ) from None
            self.header = data.column_names
        self._data = data

    @property
    def sha256(self) -> str:
        """Of the columns that have been read."""
        return self._digest.hexdigest()

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        columns = [self._from_pandas(p) if self._pandas else self._data.column(p) for p in positions]
        for values in columns:
            for chunk in values.chunks:
                for part in (
                    (chunk.indices, chunk.dictionary) if pa.types.is_dictionary(chunk.type) else (chunk,)
                ):
                    self._digest.update(pa.record_batch([part], [""]).serialize())
        return columns

    def locate(self, row: int) -> str:
        return f"index {self._data.index[[row]].tolist()[0]}" if self._pandas else super().locate(row)

    def _from_pandas(self, position: int) -> Values:
        data, name = self._data, self.header[position]
        series = data.iloc[:, position] if position < data.shape[1] else data.index.get_level_values(name)
        kind = getattr(series.dtype, "categories", series).dtype
        if not kind.name.startswith(("interval", "period")):  # whose printed form is their name
            with suppress(pa.ArrowException, TypeError, ValueError, OverflowError):  # mixed objects
                values = pa.array(series, from_pandas=True)
                return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
        return from_cells([None if gone else cell for cell, gone in zip(series, series.isna())])


def _column_name(column: Any) -> str:
    """The levels of a MultiIndex are joined by underscores."""
    return "_".join(filter(None, map(str, column))) if isinstance(column, tuple) else str(column)
