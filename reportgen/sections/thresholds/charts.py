"""The scores by class, and the metrics against the threshold."""

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import (
    ACCENT,
    COLOURS,
    INK,
    NEGATIVE,
    POSITIVE,
    Axis,
    Chart,
    Mark,
    Series,
    look,
    steps,
)
from reportgen.render.view import View
from reportgen.results import ModelResults

from . import BinnedModel, SweptModel

LABELLED = 8  # thresholds in one figure


def score_axis(model: BinnedModel, label: str) -> Axis:
    edges, log_odds = model["histogram"]["edges"], model["histogram"]["log_odds"]
    return Axis(
        label + " (log-odds scale)" * log_odds, edges[0], edges[-1], "log_odds" if log_odds else "linear"
    )


def cut_marks(model: ModelResults) -> list[Mark]:
    thresholds = dict.fromkeys(entry["threshold"] for entry in model["thresholds"][:LABELLED])
    return [
        Mark(threshold, None, w.threshold(threshold)) for threshold in thresholds if threshold is not None
    ]


def _flagged_side(model: ModelResults) -> str:
    return "left" if model["direction"] == "lower" else "right"


def histogram(view: View, model: BinnedModel) -> Chart:
    bins = model["histogram"]
    labels = (
        [view.names[k] for k in view.results["classes"]]
        if view.binary
        else ["Wrong answers", "Right answers"]
    )
    colours = (NEGATIVE, POSITIVE) if view.binary else (POSITIVE, ACCENT)
    series, peaks = [], []
    for label, colour, dashes, shares in zip(
        labels, colours, ((3, 1.5), ()), (bins["negatives"], bins["positives"])
    ):
        series.append(Series(*steps(bins["edges"], shares), label, colour, dashes, width=1.5, fill=0.2))
        peak = int(np.argmax(shares))
        peaks += [f"{label}: most often {bins['edges'][peak]:.4g} to {bins['edges'][peak + 1]:.4g}"] * bool(
            shares[peak]
        )
    quantity = "Confidence" if not view.binary else "Score" if model["scale"] == "raw" else "Probability"
    name, title = view.own(
        model, "scores", "Scores by true class" if view.binary else "Confidence, right and wrong"
    )
    caption = (
        f"The less the two overlap, the better a threshold can part them. {w.capital(view.row_plural)} at or "
        f"to the {_flagged_side(model)} of a dashed line are flagged."
    )
    if bins["log_odds"]:
        caption += " The outermost bars include all that lies beyond them."
    if not view.binary:
        caption = (
            "Wrong answers that are given with high confidence are the ones that no review step will catch."
        )
    y = Axis(
        "Share of its class" if view.binary else "Share of such answers",
        0,
        1.12 * max(bins["negatives"] + bins["positives"]),
        "percent",
    )
    return Chart(
        name=name,
        title=title,
        x=score_axis(model, quantity),
        y=y,
        caption=caption,
        alt=f"Histogram. {'. '.join(peaks)}.",
        series=series,
        marks=cut_marks(model),
    )


def sweep_chart(view: View, model: SweptModel) -> Chart:
    sweep, first = model["sweep"], model["thresholds"][0]
    shown = ("recall", "specificity", "precision", "f1")
    styles = [look(n, colour=colour) for n, colour in enumerate((POSITIVE, NEGATIVE, COLOURS[-1], INK))]
    series = [
        Series(sweep["thresholds"], sweep["metrics"][n], w.capital(w.lower(n)), **s)
        for n, s in zip(shown, styles)
    ]
    name, title = view.own(model, "metrics-by-threshold", "Metrics against the threshold")
    figures = ", ".join(f"{w.lower(n)} {w.value(n, first['metrics'][n])}" for n in shown)
    return Chart(
        name=name,
        title=title,
        x=score_axis(model, "Threshold"),
        y=Axis("", kind="percent"),
        caption=f"Flagging more trades specificity for recall. At the {_flagged_side(model)} few "
        f"{view.row_plural} are flagged, so precision there is unsure.",
        alt=f"Line chart. {w.capital(view.at(first))}: {figures}.",
        series=series,
        marks=cut_marks(model),
    )
