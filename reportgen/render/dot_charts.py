"""Dot-and-interval plots."""

from collections.abc import Sequence
from typing import Any

from reportgen.render.chart import (
    Axis,
    Chart,
    Series,
    dots,
    look,
    whiskers,
)


def dot_plot(name: str, title: str, rows: list[str], x: Axis) -> Chart:
    y = Axis("", len(rows) - 0.5, -0.5, names=rows)
    return Chart(
        name=name,
        title=title,
        x=x,
        y=y,
        caption="",
        alt="",
        left=165,
        height=70 + 26 * max(len(rows), 4),
    )


def add_dots(chart: Chart, figures: Sequence[Any], label: str, index: int, offset: float) -> None:
    rows = [row + offset for row in range(len(figures))]
    values, lows, highs = ([figure.get(key) for figure in figures] for key in ("value", "low", "high"))
    y, x = whiskers(rows, lows, highs)
    chart.series += [
        Series(x, y, colour=look(index)["colour"], width=1.5),
        Series(values, rows, label, **dots(index)),
    ]
