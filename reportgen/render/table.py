"""A table as plain data, already worded. One macro lays them all out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reportgen import wording as w
from reportgen.results import EstimateData
from reportgen.stats.catalogue import METRICS

Scale = tuple[float, float]
_LONG_WORD = 20  # characters, past which a user's word may break rather than widen its table
_SHORT_NAME = 12  # characters, up to which a user's name stays on one line
_SLIM = 3  # columns that fit into half the page


class Strip(NamedTuple):
    """A dot with its interval on a scale, and a tick to compare it with: CSS positions, or empty."""

    at: str
    low: str
    high: str
    tick: str


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # a small line beneath, such as the interval
    note: str = ""  # small words beneath, which may wrap
    aside: str = ""  # quiet words beside it
    flag: str = ""  # a word of warning beside it
    style: str = ""  # CSS classes: text (set left, and wraps), quiet, strong
    typed: bool = False  # the user's own text
    colour: str = ""  # a model's, whose name this is
    link: str = ""  # an anchor
    strip: Strip | None = None
    bar: str = ""  # its CSS width
    ends: tuple[str, str] | None = None  # in a heading: those of its column's strips
    under: "Cell | None" = None  # a model's tag beneath a row's name

    @property
    def classes(self) -> str:
        return " ".join(filter(None, [self.style, "typed" if self.typed else "", self.fit]))

    @property
    def fit(self) -> str:
        """How it may wrap: within a word (long), not at all (whole), or else between words."""
        if max(map(len, f"{self.text} {self.note}".split()), default=0) > _LONG_WORD:
            return "long"
        return "whole" if self.typed and len(self.text) <= _SHORT_NAME else ""


@dataclass(frozen=True)
class Row:
    """The first cell names it. A row of one cell spans the table."""

    cells: list[Cell]
    style: str = ""  # quiet, strong, group (a heading)
    colour: str = ""  # of its strips


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[Cell]
    rows: list[Row] = field(default_factory=list)
    style: str = ""  # compact, narrow, sortable, prose, cards (a phone sets each row as a block)
    cut: str = ""  # what is left out, if anything

    @property
    def slim(self) -> bool:
        """Whether it can stand beside a figure."""
        return len(self.columns) <= _SLIM


def headings(*titles: str) -> list[Cell]:
    return [Cell(title) for title in titles]


def words(text: str, style: str = "") -> Cell:
    return Cell(text, style=f"text {style}".strip())


def typed(text: str) -> Cell:
    return Cell(text, style="text", typed=True)


def count(amount: float) -> Cell:
    return Cell(w.count(amount))


def metric_heading(name: str, scale: Scale | None = None) -> Cell:
    def end(value: float) -> str:
        return w.percent(value, 0) if METRICS[name].percent else w.decimal(value, 1)

    return Cell(METRICS[name].title, ends=(end(scale[0]), end(scale[1])) if scale else None)


def estimate(name: str, data: EstimateData | None, why: bool = False) -> Cell:
    """A value over its interval or, with `why`, over the reason that it is undefined."""
    if data is None:
        return Cell("–")
    reason = data.get("reason", "") if why and data["value"] is None else ""
    return Cell(w.value(name, data), w.interval(name, data), reason)


def dotted(name: str, data: EstimateData | None, scale: Scale, tick: float | None = None) -> Cell:
    """An estimate that is also drawn as a dot and its interval."""
    if data is None or data["value"] is None:
        return estimate(name, data)
    places = (along(number, scale) for number in (data["value"], data.get("low"), data.get("high"), tick))
    return replace(estimate(name, data), strip=Strip(*places))


def scale_of(estimates: Iterable[EstimateData | None]) -> Scale:
    """A scale in round tenths that holds all of these estimates and their intervals."""
    ends = [n for e in estimates if e for n in (e["value"], e.get("low"), e.get("high")) if n is not None]
    low, high = math.floor(min(ends, default=0) * 10) / 10, math.ceil(max(ends, default=1) * 10) / 10
    return (low, high) if high > low else (min(low, 0), max(high, 1))


def along(value: float | None, scale: Scale) -> str:
    return "" if value is None else f"{100 * (value - scale[0]) / (scale[1] - scale[0]):.1f}%"
