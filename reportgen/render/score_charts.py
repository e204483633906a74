"""The figures that show a binary model's scores, and anyone's calibration."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .. import wording as w
from ..results import Data
from .chart import (
    ACCENT,
    GREY,
    INK,
    NEGATIVE,
    POSITIVE,
    Axis,
    Chart,
    Mark,
    Series,
    dots,
    look,
    reference,
    steps,
    whiskers,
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


def score_charts(view: View) -> Iterator[Chart]:
    for model in view.having("histogram"):
        yield _histogram(view, model)
        if view.binary:
            yield _sweep(view, model)
    if ranked := view.having("curve"):
        yield _roc(view, ranked)
        yield _precision_recall(view, ranked)
    if calibrated := view.having("reliability"):
        yield _reliability(view, calibrated)
    if useful := [model for model in ranked if "treat_all" in model["sweep"]]:
        yield _decision_curve(view, useful)
    if view.results["costs"]:
        yield from (_cost(view, model) for model in view.having("sweep"))
    if ranked:
        yield _gain(view, ranked)


def _score_axis(model: Data, label: str) -> Axis:
    edges, log_odds = model["histogram"]["edges"], model["histogram"]["log_odds"]
    return Axis(
        label + " (log-odds scale)" * log_odds, edges[0], edges[-1], "log_odds" if log_odds else "linear"
    )


def _cuts(model: Data) -> list[Mark]:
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
        name,
        section,
        title,
        _score_axis(model, quantity),
        y,
        caption,
        f"Histogram. {'. '.join(peaks)}.",
        series,
        _cuts(model),
    )


def _sweep(view: View, model: Data) -> Chart:
    sweep, first = model["sweep"], model["thresholds"][0]
    shown = ("recall", "specificity", "precision", "f1")
    styles = [look(n, colour=colour) for n, colour in enumerate((POSITIVE, NEGATIVE, "#00835f", INK))]
    series = [
        Series(sweep["thresholds"], sweep["metrics"][n], w.capital(w.lower(n)), **s)
        for n, s in zip(shown, styles)
    ]
    name, title = own(view, model, "metrics-by-threshold", "Metrics against the threshold")
    figures = ", ".join(f"{w.lower(n)} {w.value(n, first['metrics'][n])}" for n in shown)
    return Chart(
        name,
        "thresholds",
        title,
        _score_axis(model, "Threshold"),
        Axis("", kind="percent"),
        "A lower threshold trades specificity for recall. Precision is erratic at the right, where few "
        "rows are flagged.",
        f"Line chart. At threshold {w.threshold(first['threshold'])}: {figures}.",
        series,
        _cuts(model),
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
    return list(marks.values())


def _legend(view: View, model: Data, metric: str, short: str) -> str:
    return (
        f"{model['name']}, {short} " * view.several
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
    marks = [
        *_threshold_marks(view, models, "fpr", "recall", "gmean", "best G-mean"),
        Mark(0, 1, "perfect", GREY, "*"),
    ]
    caption = (
        "The nearer the curve comes to the top left corner, the better the ranking. Points are thresholds"
    )
    return Chart(
        "roc",
        "curves",
        "ROC curve",
        FPR,
        RECALL,
        caption + ("; the shaded area is the AUC." if len(models) == 1 else "."),
        f"ROC curve. {'; '.join(s.label for s in series)}.",
        [*series, reference([0, 1], [0, 1], "Chance")],
        marks,
    )


def _precision_recall(view: View, models: list[Data]) -> Chart:
    series = []
    for model in models:
        recall, precision = model["curve"]["recall"], model["curve"]["precision"]
        label = _legend(view, model, "average_precision", "average precision")
        series.append(
            Series(np.repeat(recall, 2)[1:-1], np.repeat(precision[1:], 2), label, **look(view.number(model)))
        )
    prevalence = view.results["data"]["class_shares"][view.results["positive"]]
    low = max(model["metrics"]["average_precision"]["value"] for model in models) < 0.2 and prevalence < 0.02
    y = Axis("Precision (log scale)", min(prevalence / 2, 0.009), 1, "log") if low else PRECISION
    return Chart(
        "precision-recall",
        "curves",
        "Precision against recall",
        replace(RECALL, label="Recall"),
        y,
        f"Each further {view.pos} row that is found costs precision. Unlike the ROC curve, this one "
        "sinks as the class gets rarer.",
        f"Precision-recall curve. {'; '.join(s.label for s in series)}; prevalence {w.percent(prevalence)}.",
        [*series, reference([0, 1], [prevalence] * 2, f"Guessing: the prevalence, {w.percent(prevalence)}")],
        _threshold_marks(view, models, "recall", "precision", "f1", "best F1"),
    )


def _reliability(view: View, models: list[Data]) -> Chart:
    x = Axis("Stated probability" if view.binary else "Stated confidence")
    if all(model["histogram"]["log_odds"] for model in models):
        rates = [
            row[key]
            for model in models
            for row in model["reliability"]
            for key in ("predicted", "observed")
            if 0 < row[key] < 1
        ]
        low, high = max(min([0.2, *rates]) / 2, 1e-6), min(1 - (1 - max([0, *rates])) / 2, 1 - 1e-6)
        x = Axis(f"{x.label} (log-odds scale)", low, high, "log_odds")
    y = replace(x, label="Observed rate" if view.binary else "Share that is right")
    series = [reference([x.low, x.high], [x.low, x.high], "Perfectly calibrated")]
    if len(models) == 1:
        bins = models[0]["histogram"]
        shares = list(view.results["data"]["class_shares"].values())
        hits = shares[1] if view.binary else models[0]["metrics"]["accuracy"]["value"]
        heights = (1 - hits) * np.array(bins["negatives"]) + hits * np.array(bins["positives"])
        edges, outline = steps(bins["edges"], heights)
        raised = y.value_at(0.14 * outline / outline.max())
        series.append(Series(edges, raised, "Where the scores lie", "#8c96a5", width=0.8, fill=0.25))
    for model in models:
        stated, observed, lows, highs = (
            [row[key] for row in model["reliability"]] for key in ("predicted", "observed", "low", "high")
        )
        style = dots(view.number(model))
        series.append(Series(*whiskers(stated, lows, highs), colour=style["colour"], width=1.2))
        series.append(
            Series(
                stated,
                observed,
                model["name"] if view.several else f"Bins, with {view.level} intervals",
                **style,
            )
        )
    figures = (
        f"{m['name']}: slope {w.value('calibration_slope', m['metrics']['calibration_slope'])}, ECE "
        f"{w.value('ece', m['metrics']['ece'])}"
        for m in models
    )
    return Chart(
        "reliability",
        "calibration",
        "Reliability",
        x,
        y,
        "Each point is a bin of about a tenth of the rows. Below the diagonal the model claims too "
        "much, above it too little.",
        f"Reliability plot. {'; '.join(figures)}.",
        series,
    )


def _decision_curve(view: View, models: list[Data]) -> Chart:
    first, top = models[0], view.results["data"]["class_shares"][view.results["positive"]]
    series = [
        Series(
            m["sweep"]["thresholds"],
            m["sweep"]["metrics"]["net_benefit"],
            m["name"] if view.several else "The model",
            **look(view.number(m)),
        )
        for m in models
    ]
    x, at = _score_axis(first, "Threshold"), first["thresholds"][0]
    series += [
        reference(first["sweep"]["thresholds"], first["sweep"]["treat_all"], "Treat all"),
        reference([x.low, x.high], [0, 0], "Treat none", ()),
    ]
    return Chart(
        "decision-curve",
        "calibration",
        "Decision curve",
        x,
        Axis("Net benefit per row", -top / 4, top * 1.05),
        "Acting on the model pays at thresholds where its line is above both grey ones. A threshold of "
        "0.2 says that one find is worth four false alarms.",
        f"Decision curve. At threshold {w.threshold(at['threshold'])} net benefit is "
        f"{w.value('net_benefit', at['metrics']['net_benefit'])}.",
        series,
        [] if view.several else _cuts(first),
    )


def _cost(view: View, model: Data) -> Chart:
    thresholds, costs = model["sweep"]["thresholds"], model["sweep"]["metrics"]["expected_cost"]
    cheapest, x = int(np.argmin(costs)), _score_axis(model, "Threshold")
    flat = min(
        view.results["baseline"][key]["expected_cost"]["value"]
        for key in ("always_negative", "always_positive")
    )
    top = min(max(*costs, flat), 3 * max(flat, costs[cheapest]) or np.inf) * 1.1 or 1
    name, title = own(view, model, "cost", "Cost against the threshold")
    series = [
        Series(thresholds, costs, "Expected cost", **look(view.number(model))),
        reference([x.low, x.high], [flat] * 2, "The cheaper of flagging none and flagging all"),
    ]
    lowest = f"{w.value('expected_cost', costs[cheapest])} per row, near {w.threshold(thresholds[cheapest])}"
    return Chart(
        name,
        "calibration",
        title,
        x,
        Axis("Expected cost per row", 0, top),
        f"On these rows the cost is lowest at {lowest}. The flatter the valley, the less the exact "
        "threshold matters.",
        f"Line chart of cost, lowest at {lowest}.",
        series,
        _cuts(model),
    )


def _gain(view: View, models: list[Data]) -> Chart:
    shares, prevalence = (
        np.linspace(0, 1, 101),
        view.results["data"]["class_shares"][view.results["positive"]],
    )
    series = [
        Series(shares, m["gain"], m["name"] if view.several else "The model", **look(view.number(m)))
        for m in models
    ]
    series += [
        reference([0, prevalence, 1], [0, 1, 1], "Perfect", (1, 2)),
        reference([0, 1], [0, 1], "Chance"),
    ]
    found = "; ".join(f"{m['name']} {w.percent(m['gain'][10])}" for m in models)
    return Chart(
        "gain",
        "calibration",
        "Cumulative gain",
        Axis("Share of rows, highest scores first", kind="percent"),
        Axis("Share of positives found", kind="percent"),
        f"If only so many rows can be followed up, this is how many of the {view.pos} rows are among them.",
        f"Cumulative gain curve. Found in the top tenth: {found}.",
        series,
    )
