"""The columns that say how rows were sampled and how to slice them."""

import math
import re
from itertools import pairwise

import numpy as np
import pyarrow as pa

from reportgen import limits
from reportgen.config import Slice
from reportgen.errors import ReportgenError, quoted
from reportgen.labels import in_order
from reportgen.predictions import Coded
from reportgen.stats.arrays import Array, index_type

from .tables.arrow import as_numpy
from .tables.column import Column, TooManyLabelsError, renamed, without_case

_GROUPED_DIGITS = re.compile(r"[1-9][0-9]{0,2}[.,]000")


def read_counts(column: Column) -> Array:
    """Read as text, since 1.000 and 1,000 may each be one or a thousand."""
    counts = _amounts(column, "count")
    column.refuse(counts % 1 != 0, "is not a whole number of rows. For sampling weights, use dataset.weight.")
    if counts.sum() > limits.COUNTED_ROWS:
        raise column.error(
            np.argmax(counts), f"the counts sum past the limit of {limits.COUNTED_ROWS:,} rows."
        )
    cells = {cell for part in column.parts if not _is_numeric(part) for cell in part.unique().to_pylist()}
    unclear = sorted(cell for cell in cells if _GROUPED_DIGITS.fullmatch(str(cell).strip()))
    if unclear and any(str(cell).strip().isdigit() for cell in cells):
        row = next(row for row in range(len(column)) if column.cell(row) == unclear[0])
        raise column.error(row, f"{quoted(unclear[0])} may have a thousands separator. Write plain digits.")
    return counts


def read_weights(column: Column) -> tuple[Array, float]:
    """Weights of about 1, so that their squares cannot overflow, and the power of two taken out."""
    weights = _amounts(column, "weight")
    unit = math.ldexp(1, math.frexp(weights.max())[1] - 1)
    column.refuse(
        (weights > 0) & (weights < unit * 1e-30), "is too small beside the other weights. Make it 0."
    )
    column.refuse(weights > 1e200, "is too large to be summed. Scale the weights down.")
    return weights / unit, unit


def read_groups(column: Column) -> Array:
    """Numbered in the order of their names, so that the order of the rows changes no split."""
    import pyarrow.compute as pc

    codes, names = column.keys()
    column.refuse_missing(codes < 0, "group", "Give the row a group of its own.")
    return np.asarray((as_numpy(pc.rank(names)) - 1).astype(codes.dtype)[codes])


def read_categories(column: Column, what: str, most: int) -> Coded:
    """Folds or parts: every row has one, and letter case makes no difference."""
    try:
        coded = _ordered(without_case(column.labels(most)))
    except TooManyLabelsError as many:
        raise ReportgenError(
            f"{column.place}: {many.count:,} different values are past the limit of {most:,} {what}s. "
            f"Name the column that gives each row's {what}."
        ) from None
    column.refuse_missing(coded.codes < 0, what, "Fill it in.")
    return coded


def read_slice(column: Column, part: Slice) -> Coded:
    if part.bins is None:
        try:
            return _ordered(without_case(column.labels(limits.SLICE_VALUES)))
        except TooManyLabelsError as many:
            raise ReportgenError(
                f"{column.place}: {many.count:,} different values are past the "
                f"limit of {limits.SLICE_VALUES:,} for a sliced column. Slice by a coarser one, or give bins."
            ) from None
    values = column.numbers()
    edges = [f"{edge:.15g}" for edge in part.bins]
    names = [f"< {edges[0]}", *(f"{low} to < {high}" for low, high in pairwise(edges)), f"≥ {edges[-1]}"]
    codes = np.searchsorted(np.array(part.bins, values.dtype), values, side="right")
    return Coded(np.where(np.isnan(values), -1, codes).astype(index_type(len(names))), names)


def _amounts(column: Column, what: str) -> Array:
    amounts = column.numbers(advice=f"Give every row a {what}.").astype(float, copy=False)
    column.refuse_missing(np.isnan(amounts), what, "Give every row one.")
    column.refuse((amounts < 0) | np.isinf(amounts), f"cannot be a {what}. Give a finite number, 0 or more.")
    return amounts


def _is_numeric(part: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(part.type) or pa.types.is_floating(part.type))


def _ordered(coded: Coded) -> Coded:
    return renamed(coded, coded.names, in_order(coded.names))
