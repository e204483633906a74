"""Confusion matrices as the page sets them."""

from dataclasses import dataclass
from typing import NamedTuple

from reportgen import wording as w
from reportgen.results import Matrix

from . import table as t
from .table import Cell
from .view import View

_CODES = (("TN", "FP"), ("FN", "TP"))
_MEANINGS = (
    ("True negative", "False positive (type\xa0I)"),
    ("False negative (type\xa0II)", "True positive"),
)
_LONG_NAME = 24


class Shaded(NamedTuple):
    text: str
    right: bool
    shade: str  # how dark, from 0 to 1
    code: str = ""
    share: str = ""
    meaning: str = ""
    far: bool = False  # two or more grades off


@dataclass(frozen=True)
class TwoByTwo:
    caption: str
    names: list[Cell]
    rows: list[list[Shaded]]
    totals: list[str]
    brief: bool


def shaded(count: float, total: float, right: bool) -> Shaded:
    """Mistakes are shaded by the root of their share, so that small ones show."""
    share = count / total if total else 0
    return Shaded(w.count(count), right, f"{share if right else share**0.5:.2f}")


def two_by_two(view: View, confusion: Matrix, caption: str, brief: bool = False) -> TwoByTwo:
    names = list(view.names.values())
    if brief and max(map(len, names)) > _LONG_NAME:
        names = ["negative", "positive"]
    rows = [
        [
            shaded(count, sum(counts), actual == answer)._replace(
                code=_CODES[actual][answer],
                share=w.percent(count / sum(counts)) if sum(counts) else "",
                meaning=_MEANINGS[actual][answer],
            )
            for answer, count in enumerate(counts)
        ]
        for actual, counts in enumerate(confusion)
    ]
    return TwoByTwo(caption, list(map(t.typed, names)), rows, [w.count(sum(row)) for row in confusion], brief)
