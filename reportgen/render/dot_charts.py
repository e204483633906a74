"""Dot-and-interval plots."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from reportgen import wording as w
from reportgen.results import honest
from reportgen.stats.catalogue import METRICS

from .chart import (
    GREY,
    Axis,
    Chart,
    Series,
    dots,
    look,
    reference,
    whiskers,
)
from .score_charts import own
from .view import View

if TYPE_CHECKING:
    pass

_SLICES_DRAWN = 40


def slice_charts(view: View) -> Iterator[Chart]:
    """The page sets these as tables, which can hold any name."""
    for model in view.models:
        for number, (column, slices) in enumerate(model.get("slices", {}).items(), 1):
            for metric in ("recall", "specificity") if view.binary else ("accuracy",):
                figures = {label: honest(entry)[metric] for label, entry in slices.items()}
                shown = sorted(figures, key=lambda label: figures[label]["value"] or 0)[:_SLICES_DRAWN]
                name, title = own(
                    view, model, f"slices-{number}-{metric}", f"{METRICS[metric].title} by {column}"
                )
                chart = _dot_plot(name, title, shown, Axis(METRICS[metric].title, kind="percent"))
                _add_dots(chart, [figures[label] for label in shown], f"With its {view.level} interval", 0, 0)
                chart.series.append(
                    reference([honest(model)[metric]["value"]] * 2, [-1, len(shown)], "All rows")
                )
                yield chart


def _dot_plot(name: str, title: str, rows: list[str], x: Axis) -> Chart:
    y = Axis("", len(rows) - 0.5, -0.5, names=rows)
    return Chart(
        name=name,
        section="metrics",
        title=title,
        x=x,
        y=y,
        caption="",
        alt="",
        left=165,
        height=70 + 26 * max(len(rows), 4),
    )


def _add_dots(chart: Chart, figures: Sequence[Any], label: str, index: int, offset: float) -> None:
    rows = [row + offset for row in range(len(figures))]
    values, lows, highs = ([figure.get(key) for figure in figures] for key in ("value", "low", "high"))
    y, x = whiskers(rows, lows, highs)
    chart.series += [
        Series(x, y, colour=look(index)["colour"], width=1.5),
        Series(values, rows, label, **dots(index)),
    ]


def headline_chart(view: View) -> Chart:
    names = [name for name in view.headlines if METRICS[name].range == (0, 1)]
    chart = _dot_plot(
        "metrics",
        "The main figures beside guessing",
        [METRICS[name].title for name in names],
        Axis("", kind="percent"),
    )
    chart.height = 70 + len(names) * (26 + 9 * len(view.models))
    guesses = [view.results["baseline"]["metrics"][name]["value"] for name in names]
    chart.series.append(Series(guesses, range(len(names)), "Guessing", GREY, None, "X", size=9))
    for index, model in enumerate(view.models):
        label = model["name"] if view.several else f"The model, with {view.level} intervals"
        _add_dots(
            chart,
            [model["metrics"][name] for name in names],
            label,
            index,
            0.7 * ((index + 0.5) / len(view.models) - 0.5),
        )
    chart.caption = "A long line means that these rows leave the figure unsure."
    chart.alt = (
        "Dot plot. "
        + ", ".join(f"{w.lower(n)} {w.with_interval(n, view.models[0]['metrics'][n])}" for n in names)
        + "."
    )
    return chart
