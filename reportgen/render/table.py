"""What the tables of several sections share."""

from typing import Any

import numpy as np

from reportgen import wording as w
from reportgen.render.view import TABLE_CLASSES, View
from reportgen.stats.catalogue import METRICS

_CLASS_ROWS = 1000  # over all models; the rest are in the downloads


def class_rows(view: View) -> list[str]:
    """In their own order or, where they are many, the first model's worst first."""
    if len(view.names) <= TABLE_CLASSES:
        return view.results["classes"]
    return view.worst_classes(view.models[0])[: _CLASS_ROWS // len(view.models)]


def span(figures: list[Any]) -> tuple[float, float]:
    """A scale in round tenths that holds all of these figures and their intervals."""
    ends = [
        figure[key] for figure in figures for key in ("value", "low", "high") if figure.get(key) is not None
    ]
    low, high = np.floor(min(ends, default=0) * 10) / 10, np.ceil(max(ends, default=1) * 10) / 10
    return (float(low), float(high)) if high > low else (0, 1)


def along(value: float, scale: tuple[float, float]) -> str:
    return f"{100 * (value - scale[0]) / (scale[1] - scale[0]):.1f}%"


def scale_end(name: str, value: float) -> str:
    return w.percent(value, 0) if METRICS[name].percent else w.decimal(value, 1)
