"""The ROC and precision-recall curves, of two classes or of each class against the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import GREY, INK, PRECISION, RECALL, Axis, Chart, Mark, Series, look, reference
from reportgen.render.view import View
from reportgen.results import Measurement, ModelResults
from reportgen.sections.thresholds.charts import LABELLED
from reportgen.stats.arrays import Array

from . import Curve, RankedByClassModel, RankedModel

FPR = Axis("False positive rate (1 − specificity)", kind="percent")
_NAMED = 10  # classes that can each have a colour


def precision_steps(curve: Curve) -> tuple[Array, Array]:
    """The staircase whose area is average precision: each rise in recall at the precision that it ends on."""
    recall, precision = np.array(curve["recall"], float), np.array(curve["precision"], float)
    rises = np.flatnonzero(np.diff(recall)) + 1
    return np.repeat(np.append(0, recall[rises]), 2)[1:-1], np.repeat(precision[rises], 2)


def _threshold_marks(
    view: View, models: list[RankedModel], x: str, y: str, best: str, best_name: str
) -> list[Mark]:
    """Each threshold's point. Those that coincide share a label."""
    marks: dict[tuple[float, float], Mark] = {}
    for model in models:
        colour = look(view.number(model))["colour"] if view.several else INK
        entries: list[tuple[Measurement, str, str]] = [
            (e, view.threshold_name(e) if e["threshold"] is None else w.threshold(e["threshold"]), "o")
            for e in model["thresholds"][: 1 if view.several else LABELLED]
        ]
        if model["own_labels"]:
            entries = [(model, "its own labels", "s"), *entries * (not view.several)]
        if not view.several:
            peak = model["best_thresholds"][best]
            entries.append((peak, f"{best_name}: {w.threshold(peak['threshold'])}", "D"))
        for entry, text, marker in entries:
            across, up = entry["metrics"][x]["value"], entry["metrics"][y]["value"]
            if across is not None and up is not None:
                at = across, up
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


def _legend(view: View, model: ModelResults, metric: str, short: str) -> str:
    return (
        f"{w.isolated(model['name'])}, {short} " * view.several
        + f"{w.capital(short)} " * (not view.several)
        + w.value(metric, model["metrics"][metric])
    )


def roc(view: View, models: list[RankedModel]) -> Chart:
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


def precision_recall(view: View, models: list[RankedModel]) -> Chart:
    series = []
    for model in models:
        label = _legend(view, model, "average_precision", "average precision")
        series.append(Series(*precision_steps(model["curve"]), label, **look(view.number(model))))
    prevalence = view.results["data"]["class_shares"][view.results["classes"][1]]
    low = (
        max(model["metrics"]["average_precision"]["value"] or 0 for model in models) < 0.2
        and prevalence < 0.02
    )
    y = Axis("Precision (log scale)", min(prevalence / 2, 0.009), 1, "log") if low else PRECISION
    return Chart(
        name="precision-recall",
        title="Precision against recall",
        x=replace(RECALL, label="Recall"),
        y=y,
        caption=f"Finding more {view.pos} {view.row_plural} tends to cost precision. Unlike the ROC curve, "
        "this one sinks as the class gets rarer.",
        alt=f"Precision-recall curve. {'; '.join(s.label for s in series)}; prevalence "
        f"{w.percent(prevalence)}.",
        series=[
            *series,
            reference([0, 1], [prevalence] * 2, f"Guessing: the prevalence, {w.percent(prevalence)}"),
        ],
        marks=_threshold_marks(view, models, "recall", "precision", "f1", "best F1"),
    )


def class_curves(view: View, model: RankedByClassModel) -> Iterator[Chart]:
    curves, classes = model["class_curves"], view.results["classes"]
    which = f"These are the {len(curves)} {view.nouns} with the lowest AUC. " * (len(classes) > _NAMED)
    ranking, precision = [], []
    for position, (label, curve) in enumerate(curves.items()):
        style = look(classes.index(label) if len(classes) <= _NAMED else position, width=1.6)
        auc, average = (
            w.value(name, model["per_class"][label]["metrics"][name])
            for name in ("roc_auc", "average_precision")
        )
        ranking.append(
            Series(curve["fpr"], curve["recall"], f"{w.isolated(view.names[label])} ({auc})", **style)
        )
        precision.append(
            Series(
                *precision_steps(curve),
                f"{w.isolated(view.names[label])} ({average})",
                **style,
            )
        )
    name, title = view.own(model, "roc", f"ROC curve and AUC of each {view.noun}")
    lowest, hardest = min((model["per_class"][k]["metrics"]["roc_auc"]["value"] or 0, k) for k in curves)
    x = FPR
    if lowest > 0.97:  # all would hug the corner
        x = Axis("False positive rate (log scale)", min(max(1 / view.results["rows"], 1e-4), 0.01), 1, "log")
    chance = np.geomspace(1e-4, 1, 50)
    yield Chart(
        name=name,
        title=title,
        x=x,
        y=RECALL,
        caption=f"{which}Each is taken against all the others. The hardest to pick out is "
        f"{view.name(hardest)}.",
        alt=f"ROC curves. AUC of {'; '.join(s.label for s in ranking)}.",
        series=[*ranking, reference(chance, chance, "Chance")],
    )
    name, title = view.own(model, "precision-recall", "Precision against recall, and average precision")
    yield Chart(
        name=name,
        title=title,
        x=replace(RECALL, label="Recall"),
        y=PRECISION,
        caption=f"{which}A curve that falls early belongs to a {view.noun} whose last {view.row_plural} "
        "can be found only with many false alarms.",
        alt=f"Precision-recall curves. Average precision of {'; '.join(s.label for s in precision)}.",
        series=precision,
    )
