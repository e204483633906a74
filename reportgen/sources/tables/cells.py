"""A source's columns in ordinary types, and the rows in which they are empty or repeat the header."""

from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.labels import folded, tidy
from reportgen.stats.arrays import Array

from .arrow import as_numpy, as_python, from_numpy
from .formats.base import Values, from_cells


def ordinary(values: Values) -> Values:
    """Rarer types, which few of Arrow's functions take, as text or as their commoner relatives."""
    if pa.types.is_run_end_encoded(values.type):
        import pyarrow.compute as pc

        values = pc.run_end_decode(values)
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    if pa.types.is_null(kind) or values.type == pa.string_view():
        return values.cast(pa.large_string())
    if pa.types.is_decimal(kind) and kind.byte_width < 16:
        return values.cast(pa.decimal128(kind.precision, kind.scale))
    if pa.types.is_nested(kind):
        return values
    if pa.types.is_interval(kind):
        return from_cells([cell and str(cell) for cell in values.to_pylist()])
    rare = isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind)
    return from_cells(values.to_pylist()) if rare else values


def rows_like(values: Values, texts: list[str]) -> list[Array]:
    """For each text, the rows that hold it in any letter case."""
    none = np.zeros(0, np.intp)
    if pa.types.is_dictionary(values.type):
        spelt = [chunk.dictionary for chunk in values.chunks]
        if not values.null_count and sum(map(len, spelt)) < 100_000:
            seen = {text for dictionary in spelt for text in as_python(dictionary)}
            if not set(map(_plain, seen)) & set(map(_plain, texts)):
                return [none for _ in texts]
        values = values.cast(values.type.value_type)
    import pyarrow.compute as pc

    def rows(flags: Values) -> Array:
        return as_numpy(pc.indices_nonzero(flags.combine_chunks())).astype(np.intp)

    if values.type not in (pa.string(), pa.large_string()):
        return [none if text else rows(values.is_null(nan_is_null=True)) for text in texts]
    if (
        not values.null_count
        and pc.all(pc.ascii_is_decimal(values)).as_py()
        and not any(map(str.isdigit, texts))
    ):
        return [none for _ in texts]
    found = []
    for text in texts:
        flags = pc.match_substring_regex(values, rf"(?i)^[\s\x{{feff}}]*\Q{text}\E\s*$")
        found.append(rows(flags if text else pc.or_kleene(flags, values.is_null())))
    return found


def where_all(columns: list[Values], texts: list[str], rows: Array) -> Array:
    """Those of `rows` at which every column holds its text."""
    for values, text in zip(columns, texts):
        if pa.types.is_floating(values.type) and not text:  # which mostly leaves no row to spell out
            rows = rows[rows_like(values.take(from_numpy(rows)), [text])[0]]
    for values, text in zip(columns, texts):
        cells, wanted = as_python(ordinary(values).take(from_numpy(rows))), _plain(text)
        rows = rows[np.array([_plain(cell) == wanted for cell in cells], bool)]
    return rows


def _plain(cell: Any) -> str:
    return "" if cell is None or cell != cell else folded(tidy(cell))
