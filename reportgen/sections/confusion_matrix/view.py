"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import (
    ACCENT,
    Axis,
    Chart,
    Field,
    Mark,
)
from reportgen.render.surface_chart import surface_charts
from reportgen.render.view import TABLE_CLASSES, Data, View

_PICTURE_CELLS = 250


_WORST_CLASSES = 12


def confusion(view: View, model: Data) -> str:
    if model["metrics"]["error_rate"]["value"] == 0:
        return w.capital(f"{at_operating_point(model)}{view.subject} makes no mistake on these rows.")
    if view.binary:
        (tn, fp), (fn, tp) = model["confusion"]
        parts = [f"misses {w.count(fn)} of {view.rows(fn + tp, view.pos)}"] * bool(fn + tp)
        parts += [f"wrongly flags {w.count(fp)} of {view.rows(tn + fp, view.neg)}"] * bool(tn + fp)
        return w.capital(f"{at_operating_point(model)}{view.subject} {' and '.join(parts)}.")
    if view.multilabel:
        added, missed = (sum(cells[row][1 - row] for cells in model["confusion"]) for row in (0, 1))
        unit = "weighted true label" if view.weighted else "true label"
        return w.capital(
            f"{at_operating_point(model)}{view.subject} misses {w.plural(missed, unit)} and wrongly adds "
            f"{w.count(added)}."
        )
    top, *others = model["top_confusions"]
    commonest = (
        "One of its commonest mistakes"
        if others and others[0]["count"] == top["count"]
        else "Its commonest mistake"
    )
    return (
        f"{w.capital(view.subject)} gets {view.rows(view.tally(model)[1])} wrong. "
        f"{commonest if others else 'Its only mistake'} "
        "is taking "
        f"{view.name(top['actual'])} for {view.name(top['predicted'])}, in {view.rows(top['count'])}."
    )


def at_operating_point(model: Data) -> str:
    if model["threshold"] is None:
        return ""
    return (
        "at threshold "
        f"{w.threshold(model['threshold'])}{', tuned on these rows,' * ('cross_fitted' in model)} "
    )


def catches(view: View, holder: Data) -> str:
    """Such as: finds 15 of 62 “diabetes” rows, with 12 false alarms."""
    (tn, fp), (fn, tp) = holder["confusion"]
    if view.weighted and tp + fn and tn + fp:  # sums of weights would mean little to a reader
        recall, fpr = (w.value(name, holder["metrics"][name]) for name in ("recall", "fpr"))
        return f"finds {recall} of the {view.pos} rows by weight, and wrongly flags {fpr} of the rest"
    alarms = (
        w.plural(fp, "weighted false alarm" if view.weighted else "false alarm") if fp else "no false alarm"
    )
    if not tp + fn:
        return f"has no {view.pos} row to find, and raises {alarms}"
    return f"finds {w.count(tp)} of {view.rows(tp + fn, view.pos)}, with {alarms}"


def matrix(view: View, model: Data) -> Data:
    """The whole confusion matrix, or with many classes those in its commonest mistakes."""
    classes = view.results["classes"]
    shown = classes
    if len(classes) > TABLE_CLASSES:
        confused = [pair[side] for pair in model["top_confusions"] for side in ("actual", "predicted")]
        shown = list(dict.fromkeys(confused + view.worst_classes(model)))[:_WORST_CLASSES]
    positions = [classes.index(label) for label in shown]
    rows = [
        {
            "name": view.names[label],
            "total": model["per_class"][label]["support"],
            "cells": [model["confusion"][k][j] for j in positions],
        }
        for label, k in zip(shown, positions)
    ]
    longest = max(len(view.names[label]) for label in shown)
    return {
        "rows": rows,
        "numbered": longest * len(shown) > 110 or len(shown) > 12,
        "partial": shown is not classes,
    }


def matrix_chart(view: View, model: Data) -> Chart:
    matrix, size = np.array(model["confusion"], float), len(view.names)
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300)
    if size > _PICTURE_CELLS:  # a pixel shows the largest share among its cells
        starts = np.linspace(0, size, _PICTURE_CELLS, endpoint=False).astype(int)
        shares = np.maximum.reduceat(np.maximum.reduceat(shares, starts, 0), starts, 1)
    name, title = view.own(model, "confusion-matrix", "Confusion matrix")
    chart = Chart(
        name=name,
        section="confusion-matrix",
        title=title,
        x=Axis("Predicted class, by its number", 0.5, size + 0.5),
        y=Axis("Actual class, by its number", size + 0.5, 0.5),
        caption="Darker cells hold more of their row. Right answers lie on the diagonal; a vertical "
        "streak is a class that is predicted too often.",
        alt=f"Heat map of {size:,} classes, with {w.value('accuracy', model['metrics']['accuracy'])} of the "
        "rows on the diagonal.",
        background=Field(np.sqrt(shares[::-1]), ["white", ACCENT], (0, 1)),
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
        chart.left, chart.height = 165, max(chart.height, 60 + 17 * size)
        if max(len(w.count(cell)) for cell in matrix.ravel()) * size <= 40:
            chart.background = Field(shares[::-1], ["white", "#8fbbe0"], (0, 1))
            chart.marks = [Mark(x, y, w.count(cell), marker="") for (y, x), cell in np.ndenumerate(matrix)]
    return chart


def exported(view: View) -> Iterator[Chart]:
    if not view.multilabel and len(view.names) <= TABLE_CLASSES:  # a table on the page
        yield from (matrix_chart(view, model) for model in view.models)


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    if not view.multilabel and len(view.names) > TABLE_CLASSES:
        yield from (matrix_chart(view, model) for model in view.models)
    yield from surface_charts(view, with_thresholds=False)
