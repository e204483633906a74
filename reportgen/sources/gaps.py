"""Rows that lack a label or a prediction, or that count for nothing: refused, or left out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.stats.arrays import Array
from reportgen.stats.design import Design

from .tables.column import Column


class Gap(NamedTuple):
    """The empty cells of one column."""

    column: Column
    what: Literal["label", "prediction"]
    empty: Array
    order: Array | None = None  # the column's row for each row of the dataset, if it is in another file


class Usable(NamedTuple):
    kept: Array | None = None  # None if every row is used
    dropped: int = 0
    weightless: int = 0


def usable_rows(design: Design, gaps: Sequence[Gap], holdout: Array | None, drop: bool, name: str) -> Usable:
    if not gaps and (design.mass is None or design.mass.all()):
        return Usable()
    counted = np.ones(design.size, bool) if design.mass is None else design.mass > 0
    lacking = np.zeros(design.size, bool)
    for column, what, empty, order in gaps:
        here = take(empty, order) & counted
        if what == "prediction" and holdout is not None:
            here &= holdout  # training rows need no loaded prediction
        if not drop:
            column.refuse_missing(
                here if order is None else np.bincount(order, here) > 0,
                what,
                "Fill it in, or set dataset.missing: drop to leave such rows out.",
            )
        lacking |= here
    kept = np.flatnonzero(counted & ~lacking)
    if not len(kept):
        reason = "lacks a label or a prediction" if lacking.any() else "has a count or weight of 0"
        raise ReportgenError(f"{name}: no row is left, since each {reason}. Check the config's column names.")
    return Usable(kept, *(design.take(np.flatnonzero(out)).rows for out in (lacking, ~counted)))


def take(values: Array, rows: Array | None) -> Array:
    """These rows, which run along the last axis; None means all of them."""
    return values if rows is None else values.take(rows, axis=-1)
