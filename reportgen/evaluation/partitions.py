"""Slices, periods, groups and segments are all named parts of the rows, which are measured in one way."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

import numpy as np

from reportgen import limits
from reportgen.config import Config, slicing_name
from reportgen.errors import ReportgenError
from reportgen.predictions import Coded, Predictions
from reportgen.results import PartResults, estimate_data
from reportgen.stats.arrays import Array, index_type
from reportgen.stats.blocks import members, sums
from reportgen.stats.design import Design
from reportgen.stats.many_classes import proportion

from .assessment import Assessment

MISSING = "(missing)"
POOL = "(small slices)"
_MATRIX_CLASSES = 100  # with more, a part's results leave its confusion matrix out
_MANY_PARTS = 24
_DOWN, _UP = Context(8, ROUND_FLOOR), Context(8, ROUND_CEILING)


@dataclass(frozen=True, eq=False)
class Partition:
    """No part has fewer than `min_slice_rows` rows, so that none gives away a person."""

    parts: dict[str, Array]  # the rows of each, in order
    withheld: int = 0  # rows in no part, which are neither named nor measured
    columns: tuple[str, ...] = ()  # those that it goes by
    unplaced: int = 0  # rows that are in no part since they have no value, such as no date

    @classmethod
    def of(cls, columns: list[Coded], design: Design, least: int, pool: str | None = None) -> "Partition":
        """A part for each combination of the columns' values. Smaller ones go to `pool`, if it is named."""
        index, values = _combinations(columns)
        sizes = sums(index, len(values), design.count)
        large = np.flatnonzero(sizes >= least)
        names = [[*column.names, MISSING] for column in columns]
        numbers: dict[str, int] = {}
        part_of = np.full(len(values), -1, index_type(len(large) + 2))
        for combination in large:
            label = slicing_name([own[code] for own, code in zip(names, values[combination])])
            part_of[combination] = numbers.setdefault(label, len(numbers))
        small = int(sizes[part_of < 0].sum())
        pooled = pool is not None and small >= least
        part_of[part_of < 0] = numbers.setdefault(pool, len(numbers)) if pool and pooled else len(numbers)
        return cls(dict(zip(numbers, members(part_of[index], len(numbers) + 1))), 0 if pooled else small)

    def index(self, size: int) -> Array:
        """The number of each row's part. Rows in no part have the number after the last."""
        found = np.full(size, len(self.parts), index_type(len(self.parts) + 1))
        for number, rows in enumerate(self.parts.values()):
            found[rows] = number
        return found


def slicings(config: Config, predictions: Predictions) -> dict[str, Partition]:
    """By entry of `slices`."""
    found, room = {}, limits.SLICES
    for position, (name, columns) in enumerate(predictions.slicings.items()):
        partition = Partition.of(columns, predictions.design, config.min_slice_rows, POOL)
        found[name] = replace(partition, columns=tuple(part.column for part in config.slices[position]))
        named = len(found[name].parts.keys() - {POOL})
        if (room := room - named) < 0:
            raise ReportgenError(
                f"{config.where('slices', position)}: its {named:,} slices take the report past the limit of "
                f"{limits.SLICES:,}. Slice by a coarser column, give bins, or raise min_slice_rows."
            )
    return found


def periods(config: Config, predictions: Predictions) -> Partition | None:
    """In order of time."""
    if not (predictions.time and config.dataset.time):
        return None
    coded, design = predictions.time.periods(), predictions.design
    found = Partition.of([coded], design, config.min_slice_rows)
    undated = design.take(np.flatnonzero(coded.codes < 0)).rows
    return Partition(
        {name: rows for name, rows in found.parts.items() if name != MISSING},
        withheld=found.withheld - (0 if MISSING in found.parts else undated),
        columns=(config.dataset.time.column,),
        unplaced=undated,
    )


def part_results(part: Assessment) -> PartResults:
    """`part` is a model on some of the rows, or on another sample."""
    setting, sample = part.scores.setting, part.sample
    found = PartResults(rows=sample.design.rows, metrics={})
    if setting.task == "binary":
        found["events"] = int(sums(sample.truth, 2, sample.design.count)[1])
        found["observed"] = estimate_data(proportion(sample.truth == 1, sample.design))
        if table := part.scores.reliability:
            found["predicted"] = float(np.average(table.predicted, weights=table.mass))
    measured = part.measurement(with_scores=True)
    found["metrics"] = measured["metrics"]
    if setting.classes <= _MATRIX_CLASSES:
        found["confusion"] = measured["confusion"]
    if "cross_fitted" in measured:
        found["cross_fitted"] = measured["cross_fitted"]
    return found


def shorten(parts: Collection[PartResults]) -> None:
    """Round the intervals of many parts outwards to eight digits. The others would fill the page."""
    for estimate in (e for part in parts if len(parts) > _MANY_PARTS for e in part["metrics"].values()):
        if (low := estimate.get("low")) is not None and (high := estimate.get("high")) is not None:
            estimate["low"] = float(_DOWN.create_decimal(str(low)))
            estimate["high"] = float(_UP.create_decimal(str(high)))


def _combinations(parts: list[Coded]) -> tuple[Array, Array]:
    """Each row's combination of values, and each combination's codes. Missing comes last."""
    index: Array = np.zeros(1, np.int8)
    values = np.zeros((1, 0), np.intp)
    for part in parts:
        size = len(part.names) + 1
        kind = index_type(len(values) * size)
        index = index.astype(kind) * kind.type(size) + part.codes.astype(kind) % kind.type(size)
        if len(values) * size > len(index):
            occurring, index = np.unique(index, return_inverse=True)
        else:
            occurring = np.arange(len(values) * size)
        values = np.column_stack([values[occurring // size], occurring % size])
    return index, values
