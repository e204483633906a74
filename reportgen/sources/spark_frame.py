"""A Spark DataFrame's columns, found by the names that would find them in a file."""

from typing import Any

import pyarrow as pa
from pyspark.sql import functions as sql
from pyspark.sql import types

from reportgen.config import Config
from reportgen.errors import ReportgenError, quoted

from .tables.table import Table

_CELLS = 5_000_000  # rows that may come back from the cluster


class Frame:
    def __init__(self, config: Config, frame: Any) -> None:
        self._config = config
        self._table = Table.of_frame(pa.table([pa.nulls(0)] * len(frame.columns), names=frame.columns))
        self.header = self._table.header
        # Columns go by position, since Spark folds the case of names and reads their dots and backticks.
        self.rows = frame.toDF(*(f"column{n}" for n in range(len(frame.columns))))

    def numbers(self, name: str, vector: bool = False) -> Any:
        """A numeric column with null for NaN; of a Spark ML vector, the positive class's element."""
        values, kind = self._values(name), self.kind(name)
        if vector and self.holds_vectors(name):
            from pyspark.ml.functions import vector_to_array

            elements = vector_to_array(values)
            first = self.rows.where(values.isNotNull()).select(sql.size(elements)).first()
            if first and first[0] != 2:
                raise ReportgenError(
                    f"data, column {quoted(name)}: its vectors have {first[0]} elements, and on Spark scores "
                    "are for two classes. Give prediction instead of score."
                )
            values = elements[int(self._config.dataset.positive not in ("0", "false", "no"))]
        elif not isinstance(kind, types.NumericType):
            raise ReportgenError(
                f"data, column {quoted(name)}: it holds {kind.simpleString()}. Cast it to double."
            )
        elif isinstance(kind, types.DecimalType):
            values = values.cast("double")
        return sql.when(~sql.isnan(values), values)

    def labels(self, name: str) -> Any:
        kind = self.kind(name)
        if not isinstance(kind, types.AtomicType | types.NullType) or isinstance(kind, types.VariantType):
            raise ReportgenError(
                f"data, column {quoted(name)}: it holds {kind.simpleString()}, not single values. Select the "
                "element that you mean as a column of its own."
            )
        return self._values(name)

    def holds_vectors(self, name: str) -> bool:
        return type(self.kind(name)).__name__ == "VectorUDT"

    def _values(self, name: str) -> Any:
        return self.rows[self.header.index(name)]

    def kind(self, name: str) -> Any:
        return self.rows.schema[self.header.index(name)].dataType

    def find(self, name: Any, *key: Any) -> str:
        return self._table.find(name, self._config.where(*key))


def fetch(rows: Any) -> pa.Table:
    table = rows.limit(_CELLS + 1).toArrow()
    if len(table) > _CELLS:
        raise ReportgenError(
            f"data: its labels, scores, slices and periods form more than {_CELLS:,} combinations, the limit "
            "for Spark. Slice by fewer or coarser columns, or choose longer periods."
        )
    return table
