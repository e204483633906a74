"""Slices, periods, groups and segments are all named parts of the rows, which are measured in one way."""

from dataclasses import dataclass

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.config.schema import slicing_name
from reportgen.errors import ReportgenError
from reportgen.predictions import Coded, Predictions
from reportgen.stats.arrays import Array, index_type, members, sums

MISSING = "(missing)"
POOL = "(small slices)"


@dataclass(frozen=True)
class Partition:
    parts: dict[str, Array]  # the rows of each


def slicings(config: Config, predictions: Predictions) -> dict[str, Partition]:
    found = {}
    room = limits.SLICES
    for position, (name, parts) in enumerate(predictions.slicings.items()):
        index, values = _combinations(parts)
        large = np.flatnonzero(sums(index, len(values), predictions.design.count) >= config.min_slice_rows)
        if (room := room - len(large)) < 0:
            raise ReportgenError(
                f"{config.where('slices', position)}: its {len(large):,} slices take the report past the "
                "limit "
                f"of {limits.SLICES:,}. Slice by a coarser column, give bins, or raise min_slice_rows."
            )
        numbers: dict[str, int] = {}
        slice_of = np.full(len(values), len(large), index_type(len(large) + 1))
        for combination in large:
            label = slicing_name(
                [[*part.names, MISSING][code] for part, code in zip(parts, values[combination])]
            )
            slice_of[combination] = numbers.setdefault(label, len(numbers))
        slice_of[slice_of == len(large)] = numbers.setdefault(POOL, len(numbers))
        found[name] = Partition(
            {label: rows for label, rows in zip(numbers, members(slice_of[index], len(numbers))) if len(rows)}
        )
    return found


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
