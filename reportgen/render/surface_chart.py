"""A two-feature model's answers over the plane, under a scatter plot of the rows."""

from typing import TYPE_CHECKING

import numpy as np

from reportgen import wording as w

from .chart import (
    DASHES,
    INK,
    NEGATIVE,
    POSITIVE,
    Axis,
    Chart,
    Field,
    Series,
    dots,
)
from .view import Data, View

if TYPE_CHECKING:
    from reportgen.predictions import Surface

_NAMED = 20  # classes in the legend


def surface_charts(view: View, with_thresholds: bool) -> list[Chart]:
    pairs = zip(view.models, view.surfaces)
    return [_chart(view, m, s) for m, s in pairs if s and bool(m["thresholds"]) == with_thresholds]


def _chart(view: View, model: Data, surface: "Surface") -> Chart:
    classes = view.results["classes"]
    styles = [
        dots(k, colour=(NEGATIVE, POSITIVE)[k]) if view.binary else dots(k) for k in range(len(classes))
    ]
    series = [
        Series(
            surface.points[0, surface.truth == k],
            surface.points[1, surface.truth == k],
            view.names[label] * (k < _NAMED),
            size=6.5,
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
    name, title = view.own(model, "probability-map", "Probability map" if levels else "Class regions")
    x, y = (Axis(label, grid[0], grid[-1]) for label, grid in zip(surface.features, (surface.x, surface.y)))
    caption += f" Across: {surface.features[0]}. Up: {surface.features[1]}."
    alt = (
        f"Scatter plot of {w.plural(len(surface.truth), 'evaluated row')} over the model’s answers, by "
        f"{w.joined(surface.features)}."
    )
    return Chart(
        name=name,
        section="thresholds" if levels else "confusion-matrix",
        title=title,
        x=x,
        y=y,
        caption=caption,
        alt=alt,
        series=series,
        background=field,
    )


def _tint(colour: str, strength: float) -> str:
    return "#" + "".join(f"{round(255 - strength * (255 - part)):02x}" for part in bytes.fromhex(colour[1:]))
