"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import (
    ACCENT,
    COLOURS,
    INK,
    NEGATIVE,
    POSITIVE,
    WIDTH,
    Axis,
    Chart,
    Mark,
    Series,
    look,
    steps,
)
from reportgen.render.surface_chart import surface_charts
from reportgen.render.view import Data, View
from reportgen.sections.confusion_matrix.view import catches
from reportgen.stats.catalogue import METRICS

_LABELLED = 8  # thresholds in one figure


EXPLORED = "recall specificity precision accuracy f1 mcc alert_rate expected_cost"


def thresholds(view: View, model: Data) -> str:
    first, *others = model["thresholds"]
    start = f"At threshold {w.threshold(first['threshold'])} {view.subject}"
    if view.multilabel:
        return f"{start} has a micro F1 of {w.with_interval('f1_micro', first['metrics']['f1_micro'])}."
    other = others[0] if others else model.get("best_thresholds", {}).get("f1")
    if other is None or other["confusion"] == first["confusion"]:
        return (
            f"{start} {catches(view, first)}."
            + " No other threshold has a higher F1 on these rows." * bool(other and not others)
        )
    ((_, fp), (fn, tp)), ((_, other_fp), (other_fn, _)) = first["confusion"], other["confusion"]
    alarms = (
        f"{'rise' if other_fp > fp else 'fall'} from {w.count(fp)} to {w.count(other_fp)}"
        if other_fp != fp
        else f"stay at {w.count(fp)}"
    )
    where = w.threshold(other["threshold"]) + ", where F1 peaks on these rows," * (not others)
    return (
        f"{start} misses {w.count(fn)} of {view.rows(fn + tp, view.pos)}; at {where} it misses "
        f"{w.count(other_fn)}, and false alarms {alarms}."
    )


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


def score_axis(model: Data, label: str) -> Axis:
    edges, log_odds = model["histogram"]["edges"], model["histogram"]["log_odds"]
    return Axis(
        label + " (log-odds scale)" * log_odds, edges[0], edges[-1], "log_odds" if log_odds else "linear"
    )


def cut_marks(model: Data) -> list[Mark]:
    thresholds = dict.fromkeys(entry["threshold"] for entry in model["thresholds"][:_LABELLED])
    return [Mark(threshold, None, w.threshold(threshold)) for threshold in thresholds]


def histogram(view: View, model: Data) -> Chart:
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
        "The less the two overlap, the better a threshold can part them. Rows at or to the right of a "
        "dashed line are flagged."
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
    section = "thresholds" if view.binary else "calibration"
    return Chart(
        name=name,
        section=section,
        title=title,
        x=score_axis(model, quantity),
        y=y,
        caption=caption,
        alt=f"Histogram. {'. '.join(peaks)}.",
        series=series,
        marks=cut_marks(model),
    )


def _sweep(view: View, model: Data) -> Chart:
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
        section="thresholds",
        title=title,
        x=score_axis(model, "Threshold"),
        y=Axis("", kind="percent"),
        caption="A lower threshold trades specificity for recall. At the right few rows are flagged, "
        "so precision there is unsure.",
        alt=f"Line chart. At threshold {w.threshold(first['threshold'])}: {figures}.",
        series=series,
        marks=cut_marks(model),
    )


def applies(view: View) -> bool:
    return bool(view.having("thresholds"))


def charts(view: View) -> Iterator[Chart]:
    for model in view.having("sweep"):
        yield from (histogram(view, model), _sweep(view, model))
    yield from surface_charts(view, with_thresholds=True)
