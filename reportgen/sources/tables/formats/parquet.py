"""Parquet."""

from collections.abc import Collection, Sequence

import pyarrow as pa
from pyarrow import parquet

from reportgen.progress import tracked

from .base import SAMPLE, Source, Style, Values, nested_types, saved_index
from .stored import Stored


class Parquet(Source):
    style = Style(typed=True)

    def __init__(self, file: Stored, name: str) -> None:
        self.name, self._file = name, file
        with file.arrow() as stream:
            self._schema = schema = parquet.ParquetFile(stream).schema_arrow
        self.header, self.nested, self.index_columns = schema.names, nested_types(schema), saved_index(schema)

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        names = [self.header[position] for position in positions]
        text = [field.name for field in self._schema if field.type in (pa.string(), pa.large_string())]
        with self._file.arrow() as stream:
            file = parquet.ParquetFile(stream, read_dictionary=text)
            groups = tracked(f"Reading {self.name}", range(file.num_row_groups))
            table = pa.concat_tables([file.read_row_group(g, names) for g in groups] or [file.read(names)])
        columns = dict(zip(table.column_names, table.columns))
        return [columns[name] for name in names]

    def first_cells(self, position: int) -> Values:
        with self._file.arrow() as stream:
            batch = next(
                parquet.ParquetFile(stream).iter_batches(SAMPLE, None, [self.header[position]]), None
            )
        if batch is None or batch[0].null_count == len(batch):
            return super().first_cells(position)
        return pa.chunked_array([batch[0]])
