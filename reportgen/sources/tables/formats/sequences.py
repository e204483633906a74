"""A list, an array, a Series or a tensor as one Arrow column."""

from collections.abc import Sized
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.sources.tables.arrow import from_numpy

from .base import SAMPLE, Values, from_cells

_NOT_CONVERTED = (pa.ArrowException, TypeError, ValueError, OverflowError)  # as for mixed objects


def is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def to_values(data: Any) -> Values:
    """Raises TypeError or ValueError for what is no column."""
    if isinstance(data, pa.ChunkedArray):
        return data
    if isinstance(data, list | tuple | range):
        return _from_objects([_untensored(cell) for cell in data] if _holds_tensors(data) else data)
    if is_pandas(data) and data.ndim == 1:
        return _from_series(data)
    if hasattr(data, "__arrow_c_array__") or (hasattr(data, "__arrow_c_stream__") and not is_pandas(data)):
        return pa.chunked_array(data)
    if hasattr(data, "toarray"):  # scipy's sparse matrices
        data = data.toarray()
    return _from_array(np.asanyarray(_untensored(data)))


def nested_type(data: Any) -> pa.DataType | None:
    """The type of a column of lists or records, going by its first cells."""
    with suppress(*_NOT_CONVERTED, IndexError):
        if is_pandas(data):
            first = data.iloc[:SAMPLE].dropna()
            first = first if len(first) else data.dropna().iloc[:SAMPLE]
        else:
            first = data.tocsr()[:1] if hasattr(data, "tocsr") else data[:SAMPLE]
        kind = to_values(first).type
        return kind if pa.types.is_nested(kind) else None
    return None


def _holds_tensors(cells: Any) -> bool:
    return len(cells) > 0 and hasattr(cells[0], "detach")


def _untensored(data: Any) -> Any:
    """numpy takes neither a tensor that tracks gradients nor bfloat16."""
    if not hasattr(data, "detach"):
        return data
    tensor = data.detach()
    return np.asarray(tensor.float() if "bfloat16" in str(tensor.dtype) else tensor)[()]


def _from_array(array: Any) -> Values:
    if array.ndim not in (1, 2) or array.shape[1:] == (0,):
        raise ValueError(f"its shape is {array.shape}")
    if array.ndim == 2:
        cells = _from_array(array.reshape(-1) if np.ma.isMA(array) else np.asarray(array).reshape(-1))
        if array.shape[1] == 1:
            return cells
        return pa.chunked_array([pa.FixedSizeListArray.from_arrays(cells.combine_chunks(), array.shape[1])])
    if np.ma.isMA(array) or array.dtype.kind in "OUSTV" or array.dtype.char == "g":
        return _from_objects(array.tolist())
    if array.dtype.kind in "biuf":
        return pa.chunked_array([from_numpy(array.astype(array.dtype.newbyteorder("="), copy=False))])
    return _chunked(pa.array(array))


def _from_series(series: Any) -> Values:
    kind = getattr(series.dtype, "categories", series).dtype
    if not kind.name.startswith(("interval", "period")):  # whose printed form is their name
        with suppress(*_NOT_CONVERTED):
            if kind.name != "object" or _one_shape(series.to_numpy()):
                return _chunked(pa.array(series, from_pandas=True))
    return from_cells([None if gone else cell for cell, gone in zip(series, series.isna())])


def _from_objects(cells: Any) -> Values:
    if set(map(type, cells)) not in ({int}, {float}, {bool}, {str}):  # which need not import pandas
        with suppress(*_NOT_CONVERTED):
            if _one_shape(cells):
                return _chunked(pa.array(cells, from_pandas=True))
    return from_cells(cells)


def _one_shape(cells: Any) -> bool:
    """False for text beside lists, which pyarrow would take for a list of its letters."""
    kinds = set(map(type, cells))
    return str not in kinds or not any(issubclass(kind, Sized) for kind in kinds - {str})


def _chunked(values: Any) -> Values:
    return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
