"""A chart made ready to paint: its texts fitted and, if it stands alone, its title and legend placed."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .chart import BOTTOM, GREY, RIGHT, TOP, WIDTH, Axis, Chart, Series
from .lettering import Lettering, lettering_for, shortened
from .ticks import ticks

LABEL, TICK = 13, 12  # sizes of text
SWATCH = 26

_ROW, _TICK_ROW = 18, 14
_MARGIN = 10
_NAME_ROOM, _SLANTED_ROOM = 190, 130


@dataclass
class Sheet:
    """Positions are in the chart's own pixels, so those of the legend are below 0."""

    chart: Chart
    lettering: Lettering
    above: float = 0
    below: float = 0
    deeper: float = 0  # the further room that names take under the x axis
    slanted: bool = False  # whether those names are
    texts: list[tuple[str, float, float, dict[str, Any]]] = field(default_factory=list)
    swatches: list[tuple[Series, float, float]] = field(default_factory=list)


def on_page(chart: Chart) -> Sheet:
    """The plot stays where the chart places it, since the page's script draws over it."""
    lettering = Lettering()
    chart = _drawable(chart, lettering)
    x, y = (replace(axis, names=[shortened(name, 19) for name in axis.names]) for axis in (chart.x, chart.y))
    return Sheet(replace(chart, x=x, y=y), lettering)


def standing_alone(chart: Chart, heading: str) -> Sheet:
    texts = [chart.title, heading, chart.x.label, chart.y.label, *chart.x.names, *chart.y.names]
    lettering = lettering_for([*texts, *(s.label for s in chart.legend), *(m.text for m in chart.marks)])
    sheet = Sheet(_drawable(chart, lettering), lettering)
    if chart.y.names and not chart.x.names and chart.background is None:
        sheet.chart.x = _around_the_dots(sheet.chart)
    _fit_left_margin(sheet)
    _fit_names_across(sheet)
    _add_titles(sheet, heading)
    _add_legend(sheet)
    return sheet


def _drawable(chart: Chart, lettering: Lettering) -> Chart:
    """A copy in which the fonts can draw every text of the plot."""

    def axis(given: Axis, stand_in: str, length: int) -> Axis:
        names = [lettering.drawable(name, f"(no. {n})") for n, name in enumerate(given.names, 1)]
        return replace(given, label=shortened(lettering.drawable(given.label, stand_in), length), names=names)

    marks = [replace(mark, text=lettering.drawable(mark.text, "…")) for mark in chart.marks]
    x, y = axis(chart.x, "First feature", 50), axis(chart.y, "Second feature", 38)
    return replace(chart, x=x, y=y, marks=marks)


def _around_the_dots(chart: Chart) -> Axis:
    """A dot plot's scale, cut to where its dots and intervals lie."""
    axis = chart.x
    values = np.array([x for series in chart.series for x in series.x] + [m.x for m in chart.marks], float)
    values = values[np.isfinite(values)]
    if axis.kind not in ("linear", "percent") or len(values) == 0 or np.ptp(values) == 0:
        return axis
    room = 0.08 * np.ptp(values)
    low, high = max(values.min() - room, axis.low), min(values.max() + room, axis.high)
    return replace(axis, low=low, high=high) if low < high else axis


def _fit_left_margin(sheet: Sheet) -> None:
    chart, lettering = sheet.chart, sheet.lettering
    if chart.y.names:
        room = _SLANTED_ROOM if chart.x.names else _NAME_ROOM
        names = [lettering.wrapped(name, room, TICK, 3) for name in chart.y.names]
        chart.y = replace(chart.y, names=["\n".join(lines) for lines in names])
        row = _TICK_ROW * max(map(len, names)) + 3
        chart.height = max(chart.height, TOP + BOTTOM + row * len(names))
    widest = max((lettering.width(text, TICK) for text in ticks(chart.y).values()), default=0)
    chart.left = round(widest) + (30 if chart.y.label else 5 + _MARGIN)


def _fit_names_across(sheet: Sheet) -> None:
    """Level where each word fits its column, and otherwise slanted."""
    chart, lettering = sheet.chart, sheet.lettering
    if not chart.x.names:
        return
    column = 0.96 * (WIDTH - chart.left - RIGHT) / sum(map(bool, chart.x.names)) - 3
    level = [lettering.wrapped(name, column, TICK, 3) for name in chart.x.names]
    sheet.slanted = any(" ".join(lines) != name for lines, name in zip(level, chart.x.names))
    if sheet.slanted:
        names = [lettering.wrapped(name, _SLANTED_ROOM, TICK, 1)[0] for name in chart.x.names]
        reach = max(lettering.width(name, TICK) for name in names) * np.sqrt(0.5)
        sheet.deeper, chart.left = max(round(reach) - 8, 0), max(chart.left, round(reach))
    else:
        names = ["\n".join(lines) for lines in level]
        sheet.deeper = _TICK_ROW * (max(map(len, level)) - 1)
    chart.x, sheet.below = replace(chart.x, names=names), sheet.deeper


def _add_titles(sheet: Sheet, heading: str) -> None:
    chart, lettering, room = sheet.chart, sheet.lettering, WIDTH - 2 * _MARGIN
    title = lettering.wrapped(lettering.drawable(chart.title, f"({chart.name})"), room, LABEL, 3, "bold")
    about = lettering.wrapped(lettering.drawable(heading, "…"), room, 11, 6)
    rows: list[tuple[str, dict[str, Any]]] = [(line, {"weight": "bold"}) for line in title]
    rows += [(line, {"color": GREY, "size": 11}) for line in about]
    sheet.above = _ROW * len(rows) + _MARGIN
    for row, (text, style) in enumerate(rows):
        sheet.texts.append((text, _MARGIN, chart.height + _ROW * (len(rows) - row - 0.4), style))


def _add_legend(sheet: Sheet) -> None:
    """In as many columns as its widest entry allows."""
    legend, lettering, room = sheet.chart.legend, sheet.lettering, WIDTH - 2 * _MARGIN
    if not legend:
        return
    indent, gap = SWATCH + 6, 22
    labels = [lettering.drawable(series.label, f"(no. {n})") for n, series in enumerate(legend, 1)]
    entries = [lettering.wrapped(label, room - indent, TICK, 3) for label in labels]
    column = indent + max(lettering.width("\n".join(lines), TICK) for lines in entries) + gap
    columns = max(int((room + gap) / column), 1)
    for first in range(0, len(legend), columns):
        row = range(first, min(first + columns, len(legend)))
        for index in row:
            x, y = _MARGIN + column * (index - first), -sheet.below - _ROW / 2
            sheet.swatches.append((legend[index], x, y))
            for n, line in enumerate(entries[index]):
                sheet.texts.append((line, x + indent, y - _ROW * n, {"size": TICK}))
        sheet.below += _ROW * max(len(entries[index]) for index in row)
    sheet.below += 8
