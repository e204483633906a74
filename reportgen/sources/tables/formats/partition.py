"""A part file under folders such as region=north, which stand for columns that the file itself lacks."""

from collections.abc import Collection, Sequence
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from reportgen.sources.tables.arrow import from_numpy, from_texts

from .base import Source, Values

_EMPTY = "__HIVE_DEFAULT_PARTITION__"


class Partition(Source):
    def __init__(self, source: Source, folders: Sequence[str]) -> None:
        """`folders` are those between the table's own and the file."""
        pairs = (folder.split("=", 1) for folder in folders if "=" in folder)
        values = {unquote(key): unquote(value) for key, value in pairs if unquote(key) not in source.header}
        self._source, self._values = source, list(values.values())
        self.name, self.header = source.name, [*source.header, *values]
        self.index_columns, self.style = source.index_columns, source.style
        self.nested, self.has_blank_rows = source.nested, source.has_blank_rows

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        width = len(self._source.header)
        own = [position for position in positions if position < width] or [0]
        columns = dict(zip(own, self._source.read(own, numeric)))
        rows = len(columns[own[0]])
        return [columns[p] if p < width else _repeated(self._values[p - width], rows) for p in positions]

    def first_cells(self, position: int) -> Values:
        own = position < len(self._source.header)
        return self._source.first_cells(position) if own else super().first_cells(position)

    def locate(self, row: int) -> str:
        return self._source.locate(row)


def _repeated(value: str, rows: int) -> Values:
    word = from_texts(["" if value == _EMPTY else value])
    return pa.chunked_array([pa.DictionaryArray.from_arrays(from_numpy(np.zeros(rows, np.int32)), word)])
