"""Parquet."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from ...progress import tracked
from .base import Options, Source, Values


class Parquet(Source):
    typed = True

    def __init__(self, path: Path, name: str, options: Options) -> None:
        self.name, self._path = name, path
        with pa.OSFile(bytes(path)) as file:
            self._schema = parquet.ParquetFile(file).schema_arrow
        self.header = self._schema.names
        saved = (self._schema.pandas_metadata or {}).get("index_columns", [])
        self.index_columns = [column for column in saved if isinstance(column, str)]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        names = [self.header[position] for position in positions]
        text = [name for name in names if self._schema.field(name).type in (pa.string(), pa.large_string())]
        with pa.OSFile(bytes(self._path)) as stream:
            file = parquet.ParquetFile(stream, read_dictionary=text)
            groups = tracked(f"Reading {self.name}", range(file.num_row_groups))
            tables = [file.read_row_group(group, names) for group in groups] or [file.read(names)]
        return list(pa.concat_tables(tables).select(names).columns)
