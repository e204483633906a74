"""The columns that say how rows were sampled and how to slice them."""

import math
import re
from itertools import pairwise

import numpy as np
import pyarrow as pa

from reportgen import limits
from reportgen.config import Slice
from reportgen.errors import ReportgenError, quoted
from reportgen.labels import as_number, in_order
from reportgen.predictions import Coded
from reportgen.stats.arrays import Array, index_type
from reportgen.stats.blocks import bins_of, gather, sums
from reportgen.stats.quantiles import round_quantiles

from .gaps import take
from .identifiers import are_ids
from .tables.arrow import as_numpy
from .tables.column import Column, TooManyLabelsError, is_numeric, renamed, without_case
from .tables.integers import text_ranks

_BINS = 5  # of a numeric column that is binned unasked
_FEW_VALUES = 10  # so few are codes or grades, which are never binned unasked
_GROUPED_DIGITS = re.compile(r"[1-9][0-9]{0,2}[.,]000")


def read_counts(column: Column) -> Array:
    """Read as text, since 1.000 and 1,000 may each be one or a thousand."""
    counts = read_amounts(column, "count")
    column.refuse(counts % 1 != 0, "is not a whole number of rows. For sampling weights, use dataset.weight.")
    if counts.sum() > limits.COUNTED_ROWS:
        raise column.error(
            np.argmax(counts), f"the counts sum past the limit of {limits.COUNTED_ROWS:,} rows."
        )
    cells = {cell for part in column.parts if not is_numeric(part) for cell in part.unique().to_pylist()}
    unclear = sorted(cell for cell in cells if _GROUPED_DIGITS.fullmatch(str(cell).strip()))
    if unclear and any(str(cell).strip().isdigit() for cell in cells):
        row = next(row for row in range(len(column)) if column.cell(row) == unclear[0])
        raise column.error(row, f"{quoted(unclear[0])} may have a thousands separator. Write plain digits.")
    return counts


def read_weights(column: Column) -> tuple[Array, float]:
    """Weights of about 1, so that their squares cannot overflow, and the power of two taken out."""
    weights = read_amounts(column, "weight")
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
    ranks = text_ranks(as_numpy(names)) if names.type == pa.int64() else as_numpy(pc.rank(names)) - 1
    return gather(ranks.astype(codes.dtype), codes)


def read_categories(column: Column, what: str, most: int) -> Coded:
    """Folds or parts: every row has one, and letter case makes no difference."""
    try:
        coded = as_categories(column.labels(most))
    except TooManyLabelsError as many:
        raise ReportgenError(
            f"{column.place}: {many.count:,} different values are past the limit of {most:,} {what}s. "
            f"Name the column that gives each row's {what}."
        ) from None
    column.refuse_missing(coded.codes < 0, what, "Fill it in.")
    return coded


def read_slice(
    column: Column, part: Slice, rows: Array | None, count: Array | None, smallest: int
) -> tuple[Coded, bool]:
    """These rows' slices, and whether they were binned unasked since most would be under `smallest`."""
    if part.bins:
        return _binned(take(column.numbers(), rows), part.bins), False
    try:
        coded = as_categories(column.labels(limits.SLICE_VALUES))
    except TooManyLabelsError as many:
        if binned := _at_quantiles(column, rows, count, smallest):
            return binned, True
        raise ReportgenError(
            f"{column.place}: {many.count:,} different values are past the "
            f"limit of {limits.SLICE_VALUES:,} for a sliced column. Slice by a coarser one, or give bins."
        ) from None
    coded = coded if rows is None else coded.take(rows)
    if len(coded.names) > _FEW_VALUES:
        sizes = sums(coded.codes + 1, len(coded.names) + 1, count)[1:]
        pooled = 2 * sizes[sizes < smallest].sum() > sizes.sum()
        if pooled and (binned := _at_quantiles(column, rows, count, smallest)):
            return binned, True
    return coded, False


def read_amounts(column: Column, what: str, rows: Array | None = None) -> Array:
    """Finite numbers, 0 or more. Only these rows need one."""
    amounts = column.numbers(advice=f"Give every row its {what}.").astype(float, copy=False)
    needed: Array | bool = True if rows is None else np.bincount(rows, minlength=len(amounts)) > 0
    column.refuse_missing(np.isnan(amounts) & needed, what, "Give every row one.")
    wrong = ((amounts < 0) | np.isinf(amounts)) & needed
    column.refuse(wrong, f"cannot be a row's {what}. Give a finite number, 0 or more.")
    return take(amounts, rows)


def as_categories(coded: Coded) -> Coded:
    """Letter case makes no difference. Numbers come first, in their order, and then words in theirs."""
    coded = without_case(coded)
    numbers = [name for name in coded.names if as_number(name) is not None]
    return renamed(coded, coded.names, in_order(numbers) + in_order(set(coded.names) - set(numbers)))


def _binned(values: Array, edges: list[float]) -> Coded:
    shown = [f"{edge:.15g}" for edge in edges]
    names = [f"< {shown[0]}", *(f"{low} to < {high}" for low, high in pairwise(shown)), f"≥ {shown[-1]}"]
    codes = bins_of(values, np.array(edges, values.dtype))
    return Coded(np.where(np.isnan(values), -1, codes).astype(index_type(len(names))), names)


def _at_quantiles(column: Column, rows: Array | None, count: Array | None, smallest: int) -> Coded | None:
    """None if the column holds words or ids, or has too few rows for two bins."""
    values, text = column.numbers_or_text()
    if text is not None and take(text, rows).any():
        return None
    values = take(values, rows)
    known = np.isfinite(values)
    if are_ids(column.name, values[known]):
        return None
    mass = np.ones(np.count_nonzero(known)) if count is None else count[known]
    edges = round_quantiles(values[known], mass, int(min(_BINS, mass.sum() // (2 * smallest))))
    return _binned(values, edges) if edges else None
