"""The figures that show classes, slices and the plane of two features."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import wording as w
from ..results import Data
from ..stats.catalogue import METRICS
from .chart import (
    ACCENT,
    DASHES,
    GREY,
    INK,
    NEGATIVE,
    POSITIVE,
    Axis,
    Chart,
    Field,
    Mark,
    Series,
    dots,
    look,
    reference,
    whiskers,
)
from .score_charts import FPR, PRECISION, RECALL, own
from .view import View, honest

if TYPE_CHECKING:
    from ..predictions import Surface

TABLE_CLASSES = 20  # with more, the whole matrix is a picture and the table shows the worst of it
_NAMED = 10  # classes that can each have a colour
_PICTURE_CELLS = 250
_SLICES_DRAWN = 40


def class_charts(view: View, surfaces: "Sequence[Surface | None]") -> Iterator[Chart]:
    for model, surface in zip(view.models, surfaces):
        if surface:
            yield _map(view, model, surface)
    if not view.having("scale"):
        yield _headlines(view)
    if view.binary:
        return
    if not view.multilabel and len(view.names) > TABLE_CLASSES:
        yield from (_matrix(view, model) for model in view.models)
    yield _class_scatter(view)
    for model in view.having("class_curves"):
        yield from _class_curves(view, model)


def table_charts(view: View) -> Iterator[Chart]:
    """What the page sets as HTML tables, for those who want pictures."""
    for model in view.models:
        if not view.multilabel and len(view.names) <= TABLE_CLASSES:
            yield _matrix(view, model)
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
    return Chart(name, "metrics", title, x, y, "", "", left=165, height=70 + 26 * max(len(rows), 4))


def _add_dots(chart: Chart, figures: Sequence[Any], label: str, index: int, offset: float) -> None:
    rows = [row + offset for row in range(len(figures))]
    values, lows, highs = ([figure.get(key) for figure in figures] for key in ("value", "low", "high"))
    y, x = whiskers(rows, lows, highs)
    chart.series += [
        Series(x, y, colour=look(index)["colour"], width=1.5),
        Series(values, rows, label, **dots(index)),
    ]


def _headlines(view: View) -> Chart:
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


def _matrix(view: View, model: Data) -> Chart:
    matrix, size = np.array(model["confusion"], float), len(view.names)
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300)
    if size > _PICTURE_CELLS:  # a pixel shows the largest share among its cells
        starts = np.linspace(0, size, _PICTURE_CELLS, endpoint=False).astype(int)
        shares = np.maximum.reduceat(np.maximum.reduceat(shares, starts, 0), starts, 1)
    name, title = own(view, model, "confusion-matrix", "Confusion matrix")
    chart = Chart(
        name,
        "confusion-matrix",
        title,
        Axis("Predicted class, by its number", 0.5, size + 0.5),
        Axis("Actual class, by its number", size + 0.5, 0.5),
        "Darker cells hold more of their row. Right answers lie on the diagonal; a vertical streak is a "
        "class that is predicted too often.",
        f"Heat map of {size:,} classes, with {w.value('accuracy', model['metrics']['accuracy'])} of the "
        "rows on the diagonal.",
        background=Field(np.sqrt(shares), ["white", ACCENT], (0, 1)),
    )
    if size <= TABLE_CLASSES:
        numbers = [str(number + 1) for number in range(size)]
        chart.x = Axis("Predicted class, numbered as the rows", -0.5, size - 0.5, names=numbers)
        chart.y = Axis(
            "Actual class",
            size - 0.5,
            -0.5,
            names=[f"{n} {text}" for n, text in zip(numbers, view.names.values())],
        )
        chart.left, chart.height = 150, max(chart.height, 60 + 17 * size)
        if max(len(w.count(cell)) for cell in matrix.ravel()) * size <= 40:
            chart.background = Field(shares, ["white", "#8fbbe0"], (0, 1))
            chart.marks = [Mark(x, y, w.count(cell), marker="") for (y, x), cell in np.ndenumerate(matrix)]
    return chart


def _class_scatter(view: View) -> Chart:
    def point(entry: Data) -> tuple[float | None, float]:
        return entry["metrics"]["recall"]["value"], entry["metrics"]["precision"]["value"] or 0

    series = []
    for index, model in enumerate(view.models):
        points = {view.names[label]: point(entry) for label, entry in model["per_class"].items()}
        if view.several or len(points) > _NAMED:
            label = model["name"] if view.several else f"One {view.noun}"
            recalls, precisions = zip(*points.values())
            series.append(
                Series(
                    recalls,
                    precisions,
                    label,
                    size=7 if len(points) < 50 else 4,
                    **dots(index),
                )
            )
        else:
            series += [
                Series([x], [y], label, size=10, **dots(k))
                for k, (label, (x, y)) in enumerate(points.items())
            ]
    lowest = np.fmin.reduce(np.concatenate([[1], *(np.array([*s.x, *s.y], float) for s in series)]))
    low = max(np.floor(lowest * 10 - 0.2) / 10, 0)
    model = view.models[0]
    return Chart(
        "classes",
        "classes",
        f"Each {view.noun}’s precision and recall",
        replace(RECALL, label="Recall", low=low),
        replace(PRECISION, low=low),
        f"A {view.noun} above the diagonal is predicted too seldom, one below it too often. The best are "
        "at the top right.",
        f"Scatter plot of {len(view.names):,} {view.nouns}. Macro recall is "
        f"{w.value('recall_macro', model['metrics']['recall_macro'])} "
        f"and macro precision {w.value('precision_macro', model['metrics']['precision_macro'])}.",
        [reference([0, 1], [0, 1]), *series],
    )


def _class_curves(view: View, model: Data) -> Iterator[Chart]:
    curves, classes = model["class_curves"], view.results["classes"]
    which = f"These are the {len(curves)} {view.nouns} with the lowest AUC. " * (len(classes) > _NAMED)
    roc, precision = [], []
    for position, (label, curve) in enumerate(curves.items()):
        style = look(classes.index(label) if len(classes) <= _NAMED else position, width=1.6)
        auc, average = (
            w.value(name, model["per_class"][label]["metrics"][name])
            for name in ("roc_auc", "average_precision")
        )
        roc.append(Series(curve["fpr"], curve["recall"], f"{view.names[label]}: {auc}", **style))
        precision.append(
            Series(
                np.repeat(curve["recall"], 2)[1:-1],
                np.repeat(curve["precision"][1:], 2),
                f"{view.names[label]}: {average}",
                **style,
            )
        )
    name, title = own(view, model, "roc", f"ROC curve and AUC of each {view.noun}")
    x = FPR
    if (
        min(model["per_class"][label]["metrics"]["roc_auc"]["value"] for label in curves) > 0.97
    ):  # all would hug the corner
        x = Axis("False positive rate (log scale)", min(max(1 / view.results["rows"], 1e-4), 0.01), 1, "log")
    chance = np.geomspace(1e-4, 1, 50)
    yield Chart(
        name,
        "curves",
        title,
        x,
        RECALL,
        f"{which}Each is taken against all the others; the lowest curve is the hardest to pick out.",
        f"ROC curves. AUC of {'; '.join(s.label for s in roc)}.",
        [*roc, reference(chance, chance, "Chance")],
    )
    name, title = own(view, model, "precision-recall", "Precision against recall, and average precision")
    yield Chart(
        name,
        "curves",
        title,
        replace(RECALL, label="Recall"),
        PRECISION,
        f"{which}A curve that falls early belongs to a {view.noun} whose last rows can be found only "
        "with many false alarms.",
        f"Precision-recall curves. Average precision of {'; '.join(s.label for s in precision)}.",
        precision,
    )


def _map(view: View, model: Data, surface: "Surface") -> Chart:
    classes = view.results["classes"]
    styles = [
        dots(k, colour=(NEGATIVE, POSITIVE)[k]) if view.binary else dots(k) for k in range(len(classes))
    ]
    series = [
        Series(
            surface.points[0, surface.truth == k],
            surface.points[1, surface.truth == k],
            view.names[label] * (k < 2 * _NAMED),
            size=5.5,
            **styles[k],
        )
        for k, label in enumerate(classes)
    ]
    levels = [entry["threshold"] for entry in model["thresholds"][: len(DASHES)]]
    series += [
        Series([], [], f"Threshold {w.threshold(t)}", INK, dashes, width=1.4)
        for t, dashes in zip(levels, DASHES)
    ]
    field = Field(surface.values, [_tint(style["colour"], 0.2) for style in styles])
    caption = "Each region is where the model gives that class; a point in another’s region is a mistake."
    if levels:
        reach = float(np.abs(surface.values).max()) or 1
        span = (-reach, reach) if model["scale"] == "raw" else (0, 1)
        field = Field(surface.values, [_tint(NEGATIVE, 0.3), "white", _tint(POSITIVE, 0.35)], span, levels)
        caption = (
            f"The ground turns from grey to orange as the score for {view.pos} rises. Rows on the orange "
            "side of a line are flagged."
        )
    name, title = own(view, model, "probability-map", "Probability map" if levels else "Class regions")
    x, y = (Axis(label, grid[0], grid[-1]) for label, grid in zip(surface.features, (surface.x, surface.y)))
    caption += f" Across: {surface.features[0]}. Up: {surface.features[1]}."
    alt = (
        f"Scatter plot of {w.plural(len(surface.truth), 'evaluated row')} over the model’s answers, by "
        f"{w.joined(surface.features)}."
    )
    return Chart(
        name,
        "thresholds" if levels else "confusion-matrix",
        title,
        x,
        y,
        caption,
        alt,
        series,
        background=field,
    )


def _tint(colour: str, strength: float) -> str:
    return "#" + "".join(f"{round(255 - strength * (255 - part)):02x}" for part in bytes.fromhex(colour[1:]))
