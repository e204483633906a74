"""A reference's own table, read as further rows below the dataset's.

Both samples then share one reading of the classes, the groups, the ids and each column's categories.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reportgen.stats.arrays import Array

from .tables.column import Column
from .tables.table import Table


@dataclass
class Stacked(Column):
    """A column of the dataset, followed by the same column of the reference."""

    halves: list[Column] = field(default_factory=list)

    def numbers_or_text(self, percent: bool = False) -> tuple[Array, Array | None]:
        """Each file keeps its own decimal mark, and the dataset's numbers keep their precision."""
        numbers, texts = zip(*(half.numbers_or_text(percent) for half in self.halves))
        with np.errstate(over="ignore"):
            values = np.concatenate(numbers, dtype=numbers[0].dtype)
        if all(text is None for text in texts):
            return values, None
        wrong = [np.zeros(len(half), bool) if text is None else text for half, text in zip(numbers, texts)]
        return values, np.concatenate(wrong)


def read_below(
    columns: dict[str, Column], table: Table, names: Iterable[str], where: str
) -> dict[str, Column]:
    """The named columns, each with the rows of the reference's `table` added."""
    theirs = {name: table.find(name, where) for name in names}
    numeric = {theirs[name] for name in theirs if columns[name].numeric}
    read = table.read(list(theirs.values()), numeric)
    return {name: _stacked(columns[name], read[theirs[name]]) for name in theirs}


def _stacked(top: Column, below: Column) -> Stacked:
    rows, parts = len(top), below.parts
    if top.style.typed:  # a saved model must get the types that it would without a reference
        with suppress(pa.ArrowException):
            parts = [part.cast(top.parts[0].type) for part in parts]

    def locate(row: int) -> str:
        return top.locate(row) if row < rows else below.locate(row - rows)

    files = f"{top.file} and {below.file}"
    return Stacked(top.name, [*top.parts, *parts], files, locate, top.style, halves=[top, below])
