"""Feature columns as the DataFrame that an estimator takes."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.labels import ABSENT, folded, tidy
from reportgen.sources.tables.column import Column, without_case
from reportgen.stats.arrays import Array

_MOSTLY = 0.8  # a column with this share of numbers is a numeric one with a dirty cell


def frame(
    columns: dict[str, Column], rows: Array | None, as_written: bool, known: Collection[str] = ()
) -> pd.DataFrame:
    """Numbers as floats and the rest as categories; or `as_written`, as the user's own estimator expects.

    `known` are the categories that a fitted model has learnt.
    """
    table = pd.DataFrame({name: _values(column, as_written, known) for name, column in columns.items()})
    return table if rows is None else table.iloc[rows].reset_index(drop=True)


def _values(column: Column, as_written: bool, known: Collection[str]) -> Any:
    first = column.parts[0].type
    if as_written and column.style.typed and all(part.type == first for part in column.parts):
        return pa.chunked_array([chunk for part in column.parts for chunk in part.chunks], first).to_pandas()
    numbers, text = column.numbers_or_text()
    if text is None or not text.any():
        column.refuse(np.isinf(numbers), "is not a finite number. Correct the cell, or empty it.")
        whole = as_written and not (numbers % 1 != 0).any() and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64) if whole else numbers
    parsed = numbers[~np.isnan(numbers)]
    if len(parsed) > _MOSTLY * (len(parsed) + text.sum()) and len(np.unique(parsed)) > 10:
        column.refuse(
            text, "is not a number, as most of this feature's cells are. Correct the cell, or empty it."
        )
    coded = column.labels()
    if set(coded.names) <= {"true", "false"}:
        flags = np.array([name == "true" for name in coded.names] + [np.nan])[coded.codes]
        return flags.astype(bool) if as_written and coded.codes.min() >= 0 else flags
    if as_written:
        return _respelt(pd.concat([part.cast(pa.large_string()).to_pandas() for part in column.parts]), known)
    coded = without_case(coded)
    return pd.Categorical.from_codes(coded.codes, coded.names).reorder_categories(sorted(coded.names))


def _respelt(cells: pd.Series, known: Collection[str]) -> pd.Series:
    """Text as the model learnt it. Its encoder would take "private" for " Private" as a new category."""
    alike: dict[str, list[str]] = {}
    for name in known:
        alike.setdefault(folded(tidy(name)), []).append(name)

    def spelling(cell: str) -> str | float:
        key = folded(tidy(cell))
        if cell in known:
            return cell
        if len(alike.get(key, ())) == 1:
            return alike[key][0]
        return np.nan if not key or (known and key in ABSENT) else cell.strip()

    spellings = {cell: spelling(cell) for cell in cells.dropna().unique()}
    return cells.map(spellings).astype(object).reset_index(drop=True)
