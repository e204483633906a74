"""Parquet. The elements of a vector or list column `p` can be asked for as `p_0`, `p_1` and so on."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from reportgen.labels import folded
from reportgen.progress import tracked
from reportgen.sources.tables.arrow import from_numpy

from .base import Options, Source, Style, Values
from .stored import Stored


class Parquet(Source):
    style = Style(typed=True)

    def __init__(self, stored: Stored, name: str, options: Options) -> None:
        self.name, self._stored = name, stored
        with stored.arrow() as stream:
            file = parquet.ParquetFile(stream)
            self._schema = file.schema_arrow
            self._columns: list[tuple[str, int | None]] = [(column, None) for column in self._schema.names]
            for field in self._schema:
                stem = folded(field.name) + "_"
                if _is_vector(field.type) and any(folded(n).startswith(stem) for n in options.expected):
                    first = (
                        _lists(batch[0])[0].as_py() for batch in file.iter_batches(1, None, [field.name])
                    )
                    self._columns += [(field.name, i) for i in range(len(next(filter(None, first), ())))]
        self.header = [column if i is None else f"{column}_{i}" for column, i in self._columns]
        saved = (self._schema.pandas_metadata or {}).get("index_columns", [])
        self.index_columns = [column for column in saved if isinstance(column, str)]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        wanted = [self._columns[position] for position in positions]
        names = list(dict.fromkeys(name for name, _ in wanted))
        text = [field.name for field in self._schema if field.type in (pa.string(), pa.large_string())]
        with self._stored.arrow() as stream:
            file = parquet.ParquetFile(stream, read_dictionary=text)
            groups = tracked(f"Reading {self.name}", range(file.num_row_groups))
            table = pa.concat_tables([file.read_row_group(g, names) for g in groups] or [file.read(names)])
        return [table[name] if i is None else _element(table[name], i) for name, i in wanted]


def _is_vector(kind: pa.DataType) -> bool:
    if pa.types.is_struct(kind):  # Spark ML's
        return [field.name for field in kind] == ["type", "size", "indices", "values"]
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _lists(vectors: pa.Array) -> pa.Array:
    return vectors.flatten()[-1] if pa.types.is_struct(vectors.type) else vectors


def _element(vectors: Values, index: int) -> Values:
    import pyarrow.compute as pc

    if pa.types.is_struct(vectors.type) and (sizes := vectors.flatten()[1]).null_count < len(sizes):
        raise pa.ArrowInvalid("it holds sparse vectors; convert them with vector_to_array")
    return pc.list_element(_lists(vectors), from_numpy(np.array([index]))[0])
