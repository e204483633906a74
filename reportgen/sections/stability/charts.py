"""The primary metric on each sample, and the scores on the reference beside the evaluated ones."""

from collections.abc import Iterator

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import GREY, Axis, Chart, Series, dots, look, steps
from reportgen.render.dot_charts import add_dots, dot_plot
from reportgen.render.view import View
from reportgen.results import EstimateData, Metrics, ModelResults
from reportgen.stats.catalogue import METRICS

from . import FoldedModel, ReferencedModel, ScoreShift, TrainedModel
from .earlier_view import earlier_of

_ORDER = ("Training", "Folds", "Reference", "Previous report", "Evaluated")


def samples_chart(view: View, models: list[ModelResults]) -> Chart:
    name = view.primary_for(*models)
    metric, by_model = METRICS[name], [_samples(view, model, name) for model in models]
    folds = {m["name"]: m["cross_validation"]["metrics"][name]["values"] for m in view.having(FoldedModel)}
    rows = [row for row in _ORDER if any(row in own for own in by_model) or (row == "Folds" and folds)]
    drawn = [e.get(key) for own in by_model for e in own.values() for key in ("value", "low", "high")]
    known = [
        v for v in (*drawn, *(v for values in folds.values() for v in values)) if isinstance(v, float | int)
    ]
    axis = Axis.around(metric.title, known, metric.percent, metric.range)
    chart = dot_plot("samples", f"{metric.title} on each sample", rows, axis)
    chart.left, chart.height = 110, 70 + max(len(rows), 3) * (30 + 8 * len(models))
    for place, (model, own) in enumerate(zip(models, by_model)):
        offset, number = 0.6 * ((place + 0.5) / len(models) - 0.5), view.number(model)
        add_dots(
            chart, [own.get(row, {}) for row in rows], model["name"] if view.several else "", number, offset
        )
        if values := folds.get(model["name"]):
            at = [rows.index("Folds") + offset] * len(values)
            chart.series.append(Series(values, at, **dots(number, size=5.5)))
    chart.caption = f"Lines are {view.level} intervals." + (" Each fold is one dot." if folds else "")
    figures = (f"{row.lower()} {w.value(name, by_model[0][row])}" for row in rows if row in by_model[0])
    chart.alt = f"{view.titled(models[0], chart.title)}: {', '.join(figures)}."
    return chart


def _samples(view: View, model: ModelResults, name: str) -> dict[str, EstimateData]:
    found: dict[str, Metrics] = {sample.kind: sample.metrics for sample in earlier_of(view, model)}
    for own in view.having(TrainedModel):
        if own is model:
            found["Training"] = own["training"]["metrics"]
    found["Evaluated"] = model["metrics"]
    return {row: metrics[name] for row, metrics in found.items() if name in metrics}


def score_charts(view: View) -> Iterator[Chart]:
    models = {model["name"]: model for model in view.having(ReferencedModel)}
    for shift in view.drawn(ScoreShift):
        model = models[shift.model]
        quantity = "Confidence" if not view.binary else "Score" if model["scale"] == "raw" else "Probability"
        x = Axis(quantity, shift.edges[0], shift.edges[-1])
        if shift.log_odds:
            x = Axis(f"{quantity} (log-odds scale)", x.low, x.high, "log_odds")
        y = Axis(f"Share of {view.row_plural}", 0, 1.08 * max(*shift.before, *shift.after), "percent")
        series = [
            Series(*steps(shift.edges, shift.before), "Reference", GREY, (3, 1.5), width=1.5, fill=0.15),
            Series(
                *steps(shift.edges, shift.after),
                "Evaluated",
                look(view.number(model))["colour"],
                width=1.5,
                fill=0.15,
            ),
        ]
        psi = w.value("psi", model["reference"]["psi"])
        caption = (
            f"The population stability index (PSI) is {psi}. It measures how far the scores have moved, and "
            "can stay low while they stop predicting the outcome."
        )
        peaks = [f"{shift.edges[int(np.argmax(shares))]:.3g}" for shares in (shift.before, shift.after)]
        alt = (
            f"The commonest scores are near {peaks[0]} on the reference and near {peaks[1]} here. PSI "
            f"is {psi}."
        )
        name, title = view.own(model, "score-shift", f"{quantity}, then and now")
        yield Chart(name, title, x, y, caption, alt, series, height=260)
