"""The sentences, tables and charts of this section."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import (
    GREY,
    INK,
    Axis,
    Chart,
    Mark,
    Series,
    look,
    reference,
)
from reportgen.render.view import Data, View
from reportgen.stats.arrays import Array

from . import REVERSED

_LABELLED = 8  # thresholds in one figure


RECALL = Axis("Recall (true positive rate)", kind="percent")


FPR = Axis("False positive rate (1 − specificity)", kind="percent")


PRECISION = Axis("Precision", kind="percent")


_NAMED = 10  # classes that can each have a colour


def curves(view: View, model: Data) -> str:
    name = view.auc or ""
    auc = model["metrics"][name]
    if auc["value"] is None:
        return f"AUC is undefined, since {auc['reason']}."
    judgement = {
        1: "better than chance",
        -1: "worse than chance",
        0: "which this test set cannot tell from chance",
    }
    pair = f"A random {view.pos} row outscores a random {view.neg} row"
    if not view.binary:
        pair = f"On average, a {view.noun}’s own rows outscore the other rows"
    return (
        f"{pair} {w.percent(auc['value'])} of the time: AUC is {w.with_interval(name, auc)}, "
        f"{judgement[view.evidence(REVERSED, model).overall.value]}."
    )


def precision_steps(curve: Data) -> tuple[Array, Array]:
    """The staircase whose area is average precision: each rise in recall at the precision that it ends on."""
    recall, precision = (np.array(curve[key], float) for key in ("recall", "precision"))
    rises = np.flatnonzero(np.diff(recall)) + 1
    return np.repeat(np.append(0, recall[rises]), 2)[1:-1], np.repeat(precision[rises], 2)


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


def _class_curves(view: View, model: Data) -> Iterator[Chart]:
    curves, classes = model["class_curves"], view.results["classes"]
    which = f"These are the {len(curves)} {view.nouns} with the lowest AUC. " * (len(classes) > _NAMED)
    roc, precision = [], []
    for position, (label, curve) in enumerate(curves.items()):
        style = look(classes.index(label) if len(classes) <= _NAMED else position, width=1.6)
        auc, average = (
            w.value(name, model["per_class"][label]["metrics"][name])
            for name in ("roc_auc", "average_precision")
        )
        roc.append(Series(curve["fpr"], curve["recall"], f"{w.isolated(view.names[label])} ({auc})", **style))
        precision.append(
            Series(
                *precision_steps(curve),
                f"{w.isolated(view.names[label])} ({average})",
                **style,
            )
        )
    name, title = view.own(model, "roc", f"ROC curve and AUC of each {view.noun}")
    lowest, hardest = min((model["per_class"][k]["metrics"]["roc_auc"]["value"], k) for k in curves)
    x = FPR
    if lowest > 0.97:  # all would hug the corner
        x = Axis("False positive rate (log scale)", min(max(1 / view.results["rows"], 1e-4), 0.01), 1, "log")
    chance = np.geomspace(1e-4, 1, 50)
    yield Chart(
        name=name,
        section="curves",
        title=title,
        x=x,
        y=RECALL,
        caption=f"{which}Each is taken against all the others. The hardest to pick out is "
        f"{view.name(hardest)}.",
        alt=f"ROC curves. AUC of {'; '.join(s.label for s in roc)}.",
        series=[*roc, reference(chance, chance, "Chance")],
    )
    name, title = view.own(model, "precision-recall", "Precision against recall, and average precision")
    yield Chart(
        name=name,
        section="curves",
        title=title,
        x=replace(RECALL, label="Recall"),
        y=PRECISION,
        caption=f"{which}A curve that falls early belongs to a {view.noun} whose last rows can be found only "
        "with many false alarms.",
        alt=f"Precision-recall curves. Average precision of {'; '.join(s.label for s in precision)}.",
        series=precision,
    )


def ranking_charts(view: View) -> Iterator[Chart]:
    if ranked := view.having("curve"):
        yield from (_roc(view, ranked), _precision_recall(view, ranked))


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    if not view.several:
        yield from ranking_charts(view)
    for model in view.having("class_curves"):
        yield from _class_curves(view, model)
