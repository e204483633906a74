"""Between pyarrow's arrays and plain ones, by their buffers. pyarrow's own conversions import pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.stats.arrays import Array


def as_numpy(array: pa.Array, missing: Any = None) -> Array:
    """A numeric array, with `missing` for its nulls."""
    kind = "f" if pa.types.is_floating(array.type) else "i" if pa.types.is_signed_integer(array.type) else "u"
    width, (valid, data) = array.type.byte_width, array.buffers()
    values = np.frombuffer(data or b"", f"{kind}{width}", len(array), array.offset * width)
    if not array.null_count:
        return values
    present = np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")[array.offset :][: len(array)]
    return np.where(present, values.astype(np.int64) if kind == "u" else values, missing)


def as_flags(booleans: pa.Array, missing: bool) -> Array:
    return as_numpy(booleans.cast(pa.int8()), missing).astype(bool)


def as_python(array: pa.Array) -> list[Any]:
    """The cells as Python's objects, or as text where they are times beyond Python's years."""
    try:
        return list(array.to_pylist())
    except (OverflowError, ValueError):
        return list(array.cast(pa.large_string()).to_pylist())


def from_numpy(values: Array, present: Array | None = None) -> pa.Array:
    """Null where a value is not `present`."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    valid = (
        None if present is None or present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    )
    buffers = [valid, pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def from_texts(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return pa.LargeStringArray.from_buffers(
        len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )
