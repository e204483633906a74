"""Tables that are already in memory. Only the columns that are read are converted."""

import hashlib
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pyarrow as pa

from reportgen.errors import ReportgenError, quoted

from .base import Source, Style, Values, nested_types, refuse_uneven
from .sequences import is_pandas, nested_type, to_values


class InMemory(Source):
    style = Style(typed=True)
    index: Any = None  # a pandas index, if the rows have one

    def __init__(self, name: str, header: list[str]) -> None:
        self.name, self.header, self._digest = name, header, hashlib.sha256()

    @property
    def sha256(self) -> str:
        """Of the columns that have been read."""
        return self._digest.hexdigest()

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        columns = self.columns(positions)
        refuse_uneven(self.name, {self.header[p]: values for p, values in zip(positions, columns)})
        for values in columns:
            self._digest_column(values)
        return columns

    def first_cells(self, position: int) -> Values:
        return self.columns([position])[0]

    def locate(self, row: int) -> str:
        return super().locate(row) if self.index is None else f"index {self.index[[row]].tolist()[0]}"

    @abstractmethod
    def columns(self, positions: Sequence[int]) -> list[Values]: ...

    def _digest_column(self, values: Values) -> None:
        for chunk in values.chunks:
            for part in (chunk.indices, chunk.dictionary) if pa.types.is_dictionary(chunk.type) else (chunk,):
                self._digest.update(pa.record_batch([part], [""]).serialize())


def in_memory(data: Any, name: str) -> InMemory:
    if isinstance(data, InMemory):
        return data
    if is_pandas(data) and hasattr(data, "columns"):
        return PandasFrame(data, name)
    if isinstance(data, Mapping):
        return Arrays(data, name)
    if not isinstance(data, pa.Table):
        import narwhals.stable.v2 as narwhals

        frame = narwhals.from_native(data, pass_through=True)
        if isinstance(frame, narwhals.DataFrame | narwhals.LazyFrame):
            return OtherFrame(frame, name)
    try:
        table = pa.table(data)
    except (TypeError, ValueError):
        raise ReportgenError(
            f"{name}: this should be a DataFrame or a dict of arrays, not {type(data).__name__}. A file goes "
            "under dataset.path, and bare arrays to reportgen.from_predictions."
        ) from None
    return ArrowTable(table, name)


class ArrowTable(InMemory):
    def __init__(self, table: pa.Table, name: str) -> None:
        super().__init__(name, table.column_names)
        self._table, self.nested = table, nested_types(table.schema)

    def columns(self, positions: Sequence[int]) -> list[Values]:
        return [self._table.column(position) for position in positions]


class OtherFrame(InMemory):
    """Polars, or another library that narwhals knows. A lazy query runs for the columns that are read."""

    def __init__(self, frame: Any, name: str) -> None:
        schema = frame.collect_schema()
        super().__init__(name, schema.names())
        self._frame = frame.lazy()
        nested = [position for position, kind in enumerate(schema.dtypes()) if kind.is_nested()]
        if nested:
            empty = _collected(self._frame.head(0), nested)
            self.nested = {position: values.type for position, values in zip(nested, empty)}

    def columns(self, positions: Sequence[int]) -> list[Values]:
        return _collected(self._frame, positions)


def _collected(frame: Any, positions: Sequence[int]) -> list[Values]:
    import narwhals.stable.v2 as narwhals

    return list(frame.select(narwhals.nth(*positions)).collect().to_arrow().columns)


class PandasFrame(InMemory):
    def __init__(self, frame: Any, name: str) -> None:
        header = list(map(_column_name, frame.columns))
        self.index_columns = [n for n in frame.index.names if isinstance(n, str) and n not in header]
        super().__init__(name, header + self.index_columns)
        self._frame, self.index = frame, frame.index
        plain = [kind.kind in "biufmM" for kind in frame.dtypes]
        types = {p: nested_type(frame.iloc[:, p]) for p in range(len(header)) if not plain[p]}
        self.nested = {position: kind for position, kind in types.items() if kind is not None}

    def columns(self, positions: Sequence[int]) -> list[Values]:
        return [to_values(self._series(position)) for position in positions]

    def _series(self, position: int) -> Any:
        if position < self._frame.shape[1]:
            return self._frame.iloc[:, position]
        return self.index.get_level_values(self.header[position]).to_series()


class Arrays(InMemory):
    """Columns by name: lists, arrays, Series or tensors. A 2-D array is a column of vectors."""

    has_blank_rows = False

    def __init__(self, arrays: Mapping[Any, Any], name: str) -> None:
        super().__init__(name, list(map(_column_name, arrays)))
        self._arrays = list(arrays.values())
        types = {position: nested_type(array) for position, array in enumerate(self._arrays)}
        self.nested = {position: kind for position, kind in types.items() if kind is not None}
        indexes = {key: array.index for key, array in zip(self.header, self._arrays) if is_pandas(array)}
        self.index = _shared_index(indexes, name)

    def columns(self, positions: Sequence[int]) -> list[Values]:
        return [self._column(position) for position in positions]

    def _column(self, position: int) -> Values:
        try:
            return to_values(self._arrays[position])
        except (TypeError, ValueError) as error:
            raise ReportgenError(
                f"{self.name}: {quoted(self.header[position])} should be a list, an array or a Series with "
                f"one value or one vector for each row ({error})."
            ) from None


class SideBySide(InMemory):
    """The columns of two tables whose rows are in the same order."""

    has_blank_rows = False

    def __init__(self, left: InMemory, right: InMemory) -> None:
        if shared := [name for name in right.header if name in left.header]:
            raise ReportgenError(f"{right.name}: {quoted(shared[0])} is given twice. Leave it out here.")
        super().__init__(left.name, left.header + right.header)
        self._left, self._right, self._width = left, right, len(left.header)
        self.nested = {**left.nested, **{self._width + p: kind for p, kind in right.nested.items()}}
        self.index_columns = right.index_columns
        indexes = {side.name: side.index for side in (left, right) if side.index is not None}
        self.index = _shared_index(indexes, right.name)

    def columns(self, positions: Sequence[int]) -> list[Values]:
        left = [position for position in positions if position < self._width]
        right = [position for position in positions if position >= self._width]
        columns = dict(zip(left, self._left.columns(left)))
        if right:
            columns |= zip(right, self._right.columns([position - self._width for position in right]))
        return [columns[position] for position in positions]


def _shared_index(indexes: dict[str, Any], name: str) -> Any:
    """pandas pairs rows by index and everything else by position, so the two must come to the same."""
    first = next(iter(indexes), "")
    for key, index in indexes.items():
        if len(index) == len(indexes[first]) and not index.equals(indexes[first]):
            raise ReportgenError(
                f"{name}: {quoted(first)} and {quoted(key)} have different indexes. Line them up with "
                ".loc or, if their rows are in the same order, pass .to_numpy()."
            )
    return indexes.get(first)


def _column_name(column: Any) -> str:
    """The levels of a MultiIndex are joined by underscores."""
    return "_".join(filter(None, map(str, column))) if isinstance(column, tuple) else str(column)
