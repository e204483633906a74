"""The calibration curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.render.chart import Axis, Chart, Series, dots, look, reference, steps
from reportgen.render.view import View

from . import CalibratedLabelsModel, CalibratedModel, CurvePoint, SmoothCurve
from .sentences import rate

_READING = "Below the diagonal the model claims too much, above it too little."
_ONE_ROW = 6  # about how many times a rate of one row its interval reaches
_BANDS = 3  # with more curves, their bands would hide one another


def calibration_chart(view: View, models: list[CalibratedModel]) -> Chart:
    curves = [model["calibration_curve"] for model in models]
    log_odds = all(model["histogram"]["log_odds"] for model in models)
    x = _axis("Stated probability" if view.binary else "Stated confidence", curves, log_odds)
    y = replace(x, label="Observed rate" if view.binary else "Share that is right")
    if log_odds:
        x = replace(x, label=f"{x.label} (log-odds scale)")
    series = [_diagonal(x)]
    if len(models) == 1:
        series.append(_where_scores_lie(view, models[0], y))
    for model, curve in zip(models, curves):
        label = model["name"] if view.several else f"Smoothed, with its {view.level} band"
        series += _curve(curve, label, view.number(model), len(models) <= _BANDS, log_odds)
    if len(models) == 1:
        series.append(_bins(view, models[0], y))
    ends = (f"{model['name']}: {_highest(curve)}" for model, curve in zip(models, curves))
    caption = f"The line is the observed rate among {view.row_plural} with like scores. {_READING}"
    if len(models) == 1:
        caption += f" At the top, {_highest(curves[0])}."
    return Chart(
        name="reliability",
        title="Calibration curve",
        x=x,
        y=y,
        caption=caption,
        alt=f"Calibration curve. At the top, {'; '.join(ends)}.",
        series=series,
    )


def labels_chart(view: View, model: CalibratedLabelsModel) -> Chart:
    curves = model["calibration_curves"]
    x = _axis("Stated probability", list(curves.values()), log_odds=False)
    series = [_diagonal(x)]
    for number, (label, curve) in enumerate(curves.items()):
        own = view.results["classes"].index(label) if len(curves) == len(view.names) else number
        series += _curve(curve, view.names[label], own, len(curves) <= _BANDS)
    name, title = view.own(model, "reliability", "Calibration of each label")
    caption = f"Each line is a label’s observed rate among {view.row_plural} with like scores. {_READING}"
    if len(curves) < len(view.names):
        caption += f" These are {len(curves)} of the labels: any with a fault, then the commonest."
    ends = (f"{view.names[label]}: {_highest(curve)}" for label, curve in curves.items())
    return Chart(
        name=name,
        title=title,
        x=x,
        y=replace(x, label="Observed rate"),
        caption=caption,
        alt=f"Calibration curves. At the top, {'; '.join(ends)}.",
        series=series,
    )


def _highest(curve: SmoothCurve) -> str:
    stated, observed = rate(curve[-1]["predicted"]), rate(curve[-1]["observed"])
    if stated == observed:
        return f"about {stated} is both stated and observed"
    low, high = curve[-1]["low"], curve[-1]["high"]
    ends = "" if low is None or high is None else f" ({rate(low)} to {rate(high)})"
    return f"{stated} is stated and {observed}{ends} observed"


def _axis(label: str, curves: Sequence[SmoothCurve], log_odds: bool) -> Axis:
    """It covers the curves, and on a linear scale their bands."""
    points = [point for curve in curves for point in curve]
    rates = [value for point in points for value in (point["predicted"], point["observed"])]
    if log_odds:
        inside = [value for value in rates if 0 < value < 1]
        low, high = min([0.2, *inside]) / 2, 1 - (1 - max([0, *inside])) / 2
        return Axis(label, max(low, 1e-6), min(high, 1 - 1e-6), "log_odds")
    top = max(*rates, *(point["high"] or 0 for point in points))
    return Axis(label, 0, min(1.05 * top, 1) or 1, "percent")


def _diagonal(x: Axis) -> Series:
    return reference([x.low, x.high], [x.low, x.high], "Perfectly calibrated")


def _curve(
    curve: SmoothCurve, label: str, number: int, with_band: bool, log_odds: bool = False
) -> list[Series]:
    stated, observed, lows, highs = zip(
        *((p["predicted"], p["observed"], p["low"], p["high"]) for p in curve)
    )
    style = look(number) if len(curve) > 1 else dots(number)
    if log_odds:
        observed = tuple(point["observed"] if _has_log_odds(point) else None for point in curve)
    line = Series(stated, observed, label, **style)
    if not with_band:
        return [line]
    around = [*stated, *stated[::-1], stated[0]], [*lows, *highs[::-1], lows[0]]
    return [Series(*around, colour=style["colour"], width=0 if len(stated) > 1 else 1.2, fill=0.18), line]


def _has_log_odds(point: CurvePoint) -> bool:
    """With less than one row of an outcome in its window, a rate's log-odds could be anywhere."""
    observed, low, high = point["observed"], point["low"] or 0, point["high"] or 1
    return observed > high / _ONE_ROW and 1 - observed > (1 - low) / _ONE_ROW


def _bins(view: View, model: CalibratedModel, y: Axis) -> Series:
    """A log-odds scale has no place for a rate of 0 or 1."""
    bins = [row for row in model["reliability"] if y.kind != "log_odds" or 0 < row["observed"] < 1]
    stated, observed = [row["predicted"] for row in bins], [row["observed"] for row in bins]
    return Series(stated, observed, f"Bins of {view.row_plural}", **dots(view.number(model), size=5.5))


def _where_scores_lie(view: View, model: CalibratedModel, y: Axis) -> Series:
    bins, shares = model["histogram"], list(view.results["data"]["class_shares"].values())
    hits = shares[1] if view.binary else model["metrics"]["accuracy"]["value"] or 0
    heights = (1 - hits) * np.array(bins["negatives"]) + hits * np.array(bins["positives"])
    edges, outline = steps(bins["edges"], heights)
    raised = y.value_at(0.14 * outline / outline.max())
    return Series(edges, raised, "Where the scores lie", "#8c96a5", width=0.8, fill=0.25)
