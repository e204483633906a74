"""The figures that show several classes or labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen import wording as w
from reportgen.results import Data

from .chart import (
    ACCENT,
    Axis,
    Chart,
    Field,
    Mark,
    Series,
    dots,
    look,
    reference,
)
from .score_charts import FPR, PRECISION, RECALL, own, precision_steps
from .view import View

if TYPE_CHECKING:
    pass

TABLE_CLASSES = 20  # with more, the whole matrix is a picture and the table shows the worst of it
_NAMED = 10  # classes that can each have a colour
_PICTURE_CELLS = 250


def class_charts(view: View) -> Iterator[Chart]:
    if view.binary:
        return
    if not view.multilabel and len(view.names) > TABLE_CLASSES:
        yield from (matrix_chart(view, model) for model in view.models)
    yield _class_scatter(view)
    for model in view.having("class_curves"):
        yield from _class_curves(view, model)


def matrix_chart(view: View, model: Data) -> Chart:
    matrix, size = np.array(model["confusion"], float), len(view.names)
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300)
    if size > _PICTURE_CELLS:  # a pixel shows the largest share among its cells
        starts = np.linspace(0, size, _PICTURE_CELLS, endpoint=False).astype(int)
        shares = np.maximum.reduceat(np.maximum.reduceat(shares, starts, 0), starts, 1)
    name, title = own(view, model, "confusion-matrix", "Confusion matrix")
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


def _class_scatter(view: View) -> Chart:
    def point(entry: Data) -> tuple[float | None, float | None]:
        return entry["metrics"]["recall"]["value"], entry["metrics"]["precision"]["value"]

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
        name="classes",
        section="classes",
        title=f"Each {view.noun}’s precision and recall",
        x=replace(RECALL, label="Recall", low=low),
        y=replace(PRECISION, low=low),
        caption=f"A {view.noun} above the diagonal is predicted too seldom, one below it too often. "
        "The best are at the top right; one that is never predicted has no point.",
        alt=f"Scatter plot of {len(view.names):,} {view.nouns}. Macro recall is "
        f"{w.value('recall_macro', model['metrics']['recall_macro'])} "
        f"and macro precision {w.value('precision_macro', model['metrics']['precision_macro'])}.",
        series=[reference([0, 1], [0, 1]), *series],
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
        roc.append(Series(curve["fpr"], curve["recall"], f"{w.isolated(view.names[label])} ({auc})", **style))
        precision.append(
            Series(
                *precision_steps(curve),
                f"{w.isolated(view.names[label])} ({average})",
                **style,
            )
        )
    name, title = own(view, model, "roc", f"ROC curve and AUC of each {view.noun}")
    lowest, hardest = min((model["per_class"][k]["metrics"]["roc_auc"]["value"], k) for k in curves)
    x = FPR
    if lowest > 0.97:  # all would hug the corner
        x = Axis("False positive rate (log scale)", min(max(1 / view.results["rows"], 1e-4), 0.01), 1, "log")
    chance = np.geomspace(1e-4, 1, 50)
    yield Chart(
        name=name,
        section="curves",
        title=title,
        x=x,
        y=RECALL,
        caption=f"{which}Each is taken against all the others. The hardest to pick out is "
        f"{view.name(hardest)}.",
        alt=f"ROC curves. AUC of {'; '.join(s.label for s in roc)}.",
        series=[*roc, reference(chance, chance, "Chance")],
    )
    name, title = own(view, model, "precision-recall", "Precision against recall, and average precision")
    yield Chart(
        name=name,
        section="curves",
        title=title,
        x=replace(RECALL, label="Recall"),
        y=PRECISION,
        caption=f"{which}A curve that falls early belongs to a {view.noun} whose last rows can be found only "
        "with many false alarms.",
        alt=f"Precision-recall curves. Average precision of {'; '.join(s.label for s in precision)}.",
        series=precision,
    )
