"""A confusion matrix of very many classes: it holds its occupied cells, and reads as a list of rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .stats.arrays import Array

DENSE_CLASSES = 250  # up to which a matrix is a plain list of rows


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    size: int
    actual: Array  # ascending
    answer: Array
    amounts: Array

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, actual: int) -> list[Any]:
        row = np.zeros(self.size, self.amounts.dtype)
        answers, amounts = self._occupied(actual)
        row[answers] = amounts
        return list(row.tolist())

    def __iter__(self) -> Iterator[list[Any]]:
        return map(self.__getitem__, range(self.size))

    def json_parts(self) -> Iterator[str]:
        """A row at a time, since 5,000 classes make 50 MB of text."""
        for actual in range(self.size):
            cells, end = [], 0
            for answer, amount in zip(*(each.tolist() for each in self._occupied(actual))):
                cells.append("0," * (answer - end) + f"{amount},")
                end = answer + 1
            row = "".join(cells) + "0," * (self.size - end)
            yield f"{',' if actual else '['}[{row[:-1]}]"
        yield "]"

    def _occupied(self, actual: int) -> tuple[Array, Array]:
        cells = slice(*np.searchsorted(self.actual, [actual, actual + 1]))
        return self.answer[cells], self.amounts[cells]
