"""A two-feature model's answers over the plane, with where each class lies."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import DASHES, INK, NEGATIVE, POSITIVE, Axis, Chart, Field, Series, dots, tint
from reportgen.render.view import View
from reportgen.results import ModelResults

from . import Map

_NAMED = 20  # classes in the legend
_ENCLOSED = {0.5: 2.2, 0.8: 1.0}  # the share of a class within each outline, and the outline's width


def maps(view: View, with_thresholds: bool) -> list[Chart]:
    models = {model["name"]: model for model in view.models if bool(model["thresholds"]) == with_thresholds}
    return [_chart(view, models[found.model], found) for found in view.drawn(Map) if found.model in models]


def _chart(view: View, model: ModelResults, found: Map) -> Chart:
    surface = found.surface
    styles = [
        dots(k, colour=(NEGATIVE, POSITIVE)[k]) if view.binary else dots(k) for k in range(len(view.names))
    ]
    series = [
        own
        for k, name in enumerate(view.names.values())
        for own in _class(found, k, name if k < _NAMED else "", styles[k])
    ]
    levels = [
        entry["threshold"] for entry in model["thresholds"][: len(DASHES)] if entry["threshold"] is not None
    ]
    series += [
        Series([], [], f"Threshold {w.threshold(level)}", INK, dashes, width=1.4)
        for level, dashes in zip(levels, DASHES)
    ]
    ground = Field(surface.values, [tint(style["colour"], 0.2) for style in styles])
    caption = "Each region is where the model gives that class."
    if levels:
        largest = float(np.abs(surface.values).max()) or 1
        span = (-largest, largest) if model["scale"] == "raw" else (0, 1)
        ground = Field(surface.values, [tint(NEGATIVE, 0.3), "white", tint(POSITIVE, 0.35)], span, levels)
        caption = (
            f"The ground turns from grey to orange as the score for {view.pos} rises. "
            f"{w.capital(view.row_plural)} on the orange side of a black line are flagged."
        )
    if found.regions:
        caption += " The thick outline holds about half of a class, and the thin one four fifths."
    name, title = view.own(model, "probability-map", "Probability map" if levels else "Class regions")
    x, y = (Axis(label, grid[0], grid[-1]) for label, grid in zip(surface.features, (surface.x, surface.y)))
    return Chart(
        name=name,
        title=title,
        x=x,
        y=y,
        caption=f"{caption} Across: {surface.features[0]}. Up: {surface.features[1]}.",
        alt=f"Map of the model’s answers by {w.joined(surface.features)}, with where each class lies.",
        series=series,
        background=ground,
    )


def _class(found: Map, k: int, name: str, style: dict[str, Any]) -> Iterator[Series]:
    surface = found.surface
    if len(surface.truth):
        x, y = surface.points[:, surface.truth == k]
        yield Series(x, y, name, size=6.5, **style)
    elif k in found.regions:
        from contourpy import contour_generator

        contours = contour_generator(surface.x, surface.y, found.regions[k])
        for share, width in _ENCLOSED.items():
            lines = [np.vstack([np.asarray(line), [np.nan, np.nan]]) for line in contours.lines(share)]
            x, y = np.vstack([np.zeros((0, 2)), *lines]).T
            yield Series(
                x, y, name if share == 0.5 else "", style["colour"], DASHES[k % len(DASHES)], width=width
            )
