"""The figures that show a model's scores: by class, against the threshold, and as ranking curves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.results import Data
from reportgen.stats.arrays import Array

from .chart import (
    ACCENT,
    COLOURS,
    GREY,
    INK,
    NEGATIVE,
    POSITIVE,
    Axis,
    Chart,
    Mark,
    Series,
    look,
    reference,
    steps,
)
from .view import View

_LABELLED = 8  # thresholds in one figure
RECALL = Axis("Recall (true positive rate)", kind="percent")
FPR = Axis("False positive rate (1 − specificity)", kind="percent")
PRECISION = Axis("Precision", kind="percent")


def own(view: View, model: Data, name: str, title: str) -> tuple[str, str]:
    """The file name and title of a figure that each model has one of."""
    return (
        (f"{name}-{view.number(model) + 1}", f"{title}: {model['name']}") if view.several else (name, title)
    )


def precision_steps(curve: Data) -> tuple[Array, Array]:
    """The staircase whose area is average precision: each rise in recall at the precision that it ends on."""
    recall, precision = (np.array(curve[key], float) for key in ("recall", "precision"))
    rises = np.flatnonzero(np.diff(recall)) + 1
    return np.repeat(np.append(0, recall[rises]), 2)[1:-1], np.repeat(precision[rises], 2)


def score_charts(view: View) -> Iterator[Chart]:
    for model in view.having("histogram"):
        yield _histogram(view, model)
        if view.binary:
            yield _sweep(view, model)
    if ranked := view.having("curve"):
        yield _roc(view, ranked)
        yield _precision_recall(view, ranked)


def score_axis(model: Data, label: str) -> Axis:
    edges, log_odds = model["histogram"]["edges"], model["histogram"]["log_odds"]
    return Axis(
        label + " (log-odds scale)" * log_odds, edges[0], edges[-1], "log_odds" if log_odds else "linear"
    )


def cut_marks(model: Data) -> list[Mark]:
    thresholds = dict.fromkeys(entry["threshold"] for entry in model["thresholds"][:_LABELLED])
    return [Mark(threshold, None, w.threshold(threshold)) for threshold in thresholds]


def _histogram(view: View, model: Data) -> Chart:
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
    name, title = own(
        view, model, "scores", "Scores by true class" if view.binary else "Confidence, right and wrong"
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
    name, title = own(view, model, "metrics-by-threshold", "Metrics against the threshold")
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


def _threshold_marks(view: View, models: list[Data], x: str, y: str, best: str, best_name: str) -> list[Mark]:
    """Each threshold's point. Those that coincide share a label."""
    marks: dict[tuple[float, float], Mark] = {}
    for model in models:
        colour = look(view.number(model))["colour"] if view.several else INK
        entries = [
            (e, w.threshold(e["threshold"]), "o")
            for e in model["thresholds"][: 1 if view.several else _LABELLED]
        ]
        if model["threshold"] is None:
            entries = [(model, "its own labels", "s"), *entries * (not view.several)]
        if not view.several:
            peak = model["best_thresholds"][best]
            entries.append((peak, f"{best_name}: {w.threshold(peak['threshold'])}", "D"))
        for entry, text, marker in entries:
            at = entry["metrics"][x]["value"], entry["metrics"][y]["value"]
            if None not in at:
                if earlier := marks.get(at):
                    text = (
                        text
                        if text.endswith(f" {earlier.text}") or text == earlier.text
                        else f"{earlier.text}, {text}"
                    )
                marks[at] = Mark(
                    *at, text if len(text) < 40 else earlier.text if earlier else text, colour, marker
                )
    crowded = len(models) > 2 and len({mark.text for mark in marks.values()}) == 1  # one label serves for all
    return [replace(mark, text="") if crowded and n else mark for n, mark in enumerate(marks.values())]


def _legend(view: View, model: Data, metric: str, short: str) -> str:
    return (
        f"{w.isolated(model['name'])}, {short} " * view.several
        + f"{w.capital(short)} " * (not view.several)
        + w.value(metric, model["metrics"][metric])
    )


def _roc(view: View, models: list[Data]) -> Chart:
    series = [
        Series(
            m["curve"]["fpr"],
            m["curve"]["recall"],
            _legend(view, m, "roc_auc", "AUC"),
            fill=0.1 * (len(models) == 1),
            **look(view.number(m)),
        )
        for m in models
    ]
    caption = (
        "The nearer the curve comes to the top left corner, the better the ranking. Points are thresholds"
    )
    return Chart(
        name="roc",
        section="curves",
        title="ROC curve",
        x=FPR,
        y=RECALL,
        caption=caption + ("; the shaded area is the AUC." if len(models) == 1 else "."),
        alt=f"ROC curve. {'; '.join(s.label for s in series)}.",
        series=[
            *series,
            reference([0, 1], [0, 1], "Chance"),
            Series([0], [1], "Perfect", GREY, None, "*", size=14),
        ],
        marks=_threshold_marks(view, models, "fpr", "recall", "gmean", "best G-mean"),
    )


def _precision_recall(view: View, models: list[Data]) -> Chart:
    series = []
    for model in models:
        label = _legend(view, model, "average_precision", "average precision")
        series.append(Series(*precision_steps(model["curve"]), label, **look(view.number(model))))
    prevalence = view.results["data"]["class_shares"][view.results["positive"]]
    low = max(model["metrics"]["average_precision"]["value"] for model in models) < 0.2 and prevalence < 0.02
    y = Axis("Precision (log scale)", min(prevalence / 2, 0.009), 1, "log") if low else PRECISION
    return Chart(
        name="precision-recall",
        section="curves",
        title="Precision against recall",
        x=replace(RECALL, label="Recall"),
        y=y,
        caption=f"Finding more {view.pos} rows tends to cost precision. Unlike the ROC curve, this one "
        "sinks as the class gets rarer.",
        alt=f"Precision-recall curve. {'; '.join(s.label for s in series)}; prevalence "
        f"{w.percent(prevalence)}.",
        series=[
            *series,
            reference([0, 1], [prevalence] * 2, f"Guessing: the prevalence, {w.percent(prevalence)}"),
        ],
        marks=_threshold_marks(view, models, "recall", "precision", "f1", "best F1"),
    )
