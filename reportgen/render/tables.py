"""What the page's larger tables show, and in which order."""

from typing import Any

import numpy as np

from reportgen import wording as w
from reportgen.results import Data, honest
from reportgen.stats.catalogue import ACCURACY_AGAIN, AVERAGES, METRICS

from .chart import WIDTH, Chart
from .class_charts import TABLE_CLASSES
from .view import View

_WORST_CLASSES = 12
_CLASS_ROWS = 1000  # over all models; the rest are in the downloads
_SLICE_ROWS = 40  # of one model in one table
EXPLORED = "recall specificity precision accuracy f1 mcc alert_rate expected_cost"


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


def class_rows(view: View) -> list[str]:
    """In their own order or, where they are many, the first model's worst first."""
    if len(view.names) <= TABLE_CLASSES:
        return view.results["classes"]
    return view.worst_classes(view.models[0])[: _CLASS_ROWS // len(view.models)]


def slice_table(view: View, column: str) -> Data:
    """One row for each slice and model, the weak ones first if there are too many to show."""
    wanted = "recall specificity precision" if view.binary else "accuracy f1_macro"
    names = view.present(f"{wanted} {view.auc}")
    labels = list(view.models[0]["slices"][column])
    room = max(_SLICE_ROWS // len(view.models), _SLICE_ROWS // 2)
    if hidden := max(len(labels) - room, 0):
        entries = {label: [model["slices"][column][label] for model in view.models] for label in labels}
        labels = sorted(
            labels, key=lambda k: (not any(e["weak"] for e in entries[k]), -entries[k][0]["rows"])
        )[:room]
    rows = [(label, model, model["slices"][column][label]) for label in labels for model in view.models]
    spans = {
        name: span([honest(holder).get(name, {}) for _, model, entry in rows for holder in (model, entry)])
        for name in names
    }
    return {"metrics": names, "rows": rows, "spans": spans, "hidden": hidden}


def span(figures: list[Any]) -> tuple[float, float]:
    """A scale in round tenths that holds all of these figures and their intervals."""
    ends = [
        figure[key] for figure in figures for key in ("value", "low", "high") if figure.get(key) is not None
    ]
    low, high = np.floor(min(ends, default=0) * 10) / 10, np.ceil(max(ends, default=1) * 10) / 10
    return (float(low), float(high)) if high > low else (0, 1)


def along(value: float, scale: tuple[float, float]) -> str:
    return f"{100 * (value - scale[0]) / (scale[1] - scale[0]):.1f}%"


def explorer(view: View, model: Data, charts: list[Chart]) -> Data:
    """Everything that the slider shows at each stop, already worded, so that the script only looks it up."""
    sweep = model["sweep"]
    cells = {name: list(map(w.count, sweep[name])) for name in ("tn", "fp", "fn", "tp")}
    metrics = [name for name in EXPLORED.split() if name in sweep["metrics"]]
    cells |= {name: [w.value(name, value) for value in sweep["metrics"][name]] for name in metrics}
    cells["threshold"] = list(map(w.threshold, sweep["thresholds"]))
    dots = {}
    for chart in charts:
        if axes := {"roc": ("fpr", "recall"), "precision-recall": ("recall", "precision")}.get(chart.name):
            x, y = chart.place(*(sweep["metrics"][name] for name in axes))
            places = np.column_stack([x / WIDTH, y / chart.height]) * 100
            dots[chart.name] = [None if np.isnan(at).any() else at.round(1).tolist() for at in places]
    start = sweep["thresholds"].index(model["thresholds"][0]["threshold"])
    return {
        "cells": cells,
        "dots": dots,
        "start": start,
        "metrics": [(name, METRICS[name].title) for name in metrics],
    }


def scale_end(name: str, value: float) -> str:
    return w.percent(value, 0) if METRICS[name].percent else w.decimal(value, 1)


def interval_methods(view: View) -> dict[str, list[str]]:
    """The metrics that each interval method served."""
    found: dict[str, dict[str, None]] = {}
    for model in view.models:
        for name, figure in honest(model).items():
            if method := figure.get("method"):
                averaged = METRICS[name] in AVERAGES and name not in ACCURACY_AGAIN
                if averaged or METRICS[name] not in AVERAGES:  # the other averages are accuracy again
                    found.setdefault(method, {})["averages over classes" if averaged else w.lower(name)] = (
                        None
                    )
    return {method: list(names) for method, names in found.items()}
