"""Rows that lack a label or a prediction, or that count for nothing: refused, or left out."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import gather
from reportgen.stats.design import Design

from .tables.column import Column


class Gap(NamedTuple):
    """The empty cells of one column."""

    column: Column
    what: Literal["label", "prediction", "ignored"]  # the last are marked by `dataset.ignore`
    empty: Array
    order: Array | None = None  # the column's row for each row of the dataset, if it is in another file


class LeftOut(NamedTuple):
    """The rows that are not used, as counted by `dataset.count`."""

    dropped: int = 0  # for lack of a label or a prediction
    weightless: int = 0
    dropped_from_reference: int = 0
    unanswered: Mapping[int, float] = {}  # by model: the mass of evaluated rows that lack only a prediction


class Places(NamedTuple):
    """Which of the table's rows are what. None is no row for the reference, and any row for the holdout."""

    own: int  # the dataset's rows; any below them come from the reference's file
    holdout: Array | None
    reference: Array | None


def usable_rows(
    design: Design,
    labels: Sequence[Gap],
    models: Mapping[int, Sequence[Gap]],
    places: Places,
    drop: bool,
    name: str,
) -> tuple[Array | None, LeftOut]:
    """The rows that are kept (None if all are), and an account of the others."""
    if not labels and not any(models.values()) and (design.mass is None or design.mass.all()):
        return None, LeftOut()
    everything = np.ones(design.size, bool)
    counted = everything if design.mass is None else design.mass > 0
    own = np.arange(design.size) < places.own
    reference = ~everything if places.reference is None else places.reference
    evaluated = own if places.holdout is None else places.holdout
    ignored = _lacking([gap for gap in labels if gap.what == "ignored"], counted, drop=True)
    wanted = counted & ~ignored
    unlabelled = ignored | _lacking(labels, wanted, drop)
    # Training rows need no loaded prediction.
    silent = {index: _lacking(gaps, wanted & (evaluated | reference), drop) for index, gaps in models.items()}
    lacking = np.logical_or.reduce([unlabelled, *silent.values()])
    if not (counted & ~lacking & own).any():
        reason = "lacks a label or a prediction" if lacking.any() else "has a count or weight of 0"
        raise ReportgenError(f"{name}: no row is left, since each {reason}. Check the config's column names.")

    def part(rows: Array) -> Design:
        return design.take(np.flatnonzero(rows))

    return np.flatnonzero(counted & ~lacking), LeftOut(
        dropped=part(lacking & own & ~reference).rows,
        weightless=part(~counted & own).rows,
        dropped_from_reference=part(lacking & reference).rows,
        unanswered={index: part(rows & evaluated & ~unlabelled).total for index, rows in silent.items()},
    )


def _lacking(gaps: Sequence[Gap], needed: Array, drop: bool) -> Array:
    lacking = np.zeros(len(needed), bool)
    for column, what, empty, order in gaps:
        here = take(empty, order) & needed
        if not drop:
            column.refuse_missing(
                here if order is None else np.bincount(order, here) > 0,
                what,
                "Fill it in, or set dataset.missing: drop to leave such rows out.",
            )
        lacking |= here
    return lacking


def take(values: Array, rows: Array | None) -> Array:
    """These rows, which run along the last axis; None means all of them."""
    return values if rows is None else gather(values, rows)
