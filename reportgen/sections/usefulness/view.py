"""Whether acting on the model pays."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.render.chart import Axis, Chart, Series, look, reference
from reportgen.render.view import Shown, View
from reportgen.results import ModelResults
from reportgen.sections.thresholds import SweptModel
from reportgen.sections.thresholds.charts import cut_marks, score_axis

from . import COSTLIER, GainModel, Worth, prevalence_view

_ANSWERS = {Side.ABOVE: "it is", Side.BELOW: "it is not", Side.UNSURE: "this test set cannot tell"}


def show(view: View) -> Shown | None:
    ranked = view.having(GainModel)
    models = [m for m in view.models if view.binary and _lead(view, m)]
    if not models:
        return None
    probabilities = [model for model in ranked if "treat_all" in model["sweep"]]
    charts = [_decision_curve(view, probabilities)] if probabilities else []
    charts += [_cost(view, model) for model in view.having(SweptModel) if view.results["costs"]]
    charts += [_gain(view, ranked)] if ranked else []
    return Shown(lead=view.lead(_lead, models), charts=charts, tables=prevalence_view.tables(view))


def _lead(view: View, model: ModelResults) -> str:
    sentences = [_worth(view, model, worth)] if (worth := view.evidence(COSTLIER, model)) else []
    for ranked in view.having(GainModel):
        if ranked is model:
            sentences.append(
                f"The top-ranked tenth of the {view.row_plural} holds {w.percent(ranked['gain'][10])} of "
                f"those that are {view.pos}."
            )
    return " ".join(sentences + prevalence_view.sentences(view, model))


def _worth(view: View, model: ModelResults, worth: Worth) -> str:
    name, own = worth.metric, model["metrics"][worth.metric]
    where = (
        "At these costs" if view.results["costs"] else f"At threshold {w.threshold(model['threshold'] or 0)}"
    )
    if (flagged := model["metrics"]["alert_rate"]["value"]) in (0, 1):
        return (
            f"{where} {view.subject} flags {'every' if flagged else 'no'} {view.row}, so it does no better "
            "than a constant answer."
        )
    figure, constant = w.against(name, own, worth.constant)
    return (
        f"Is acting on it worth it? {where} {_ANSWERS[worth.side]}: {w.lower(name)} is {figure} per "
        f"{view.row}, against "
        f"{constant} for always answering {view.name(worth.answer)}, a difference of "
        f"{w.change_with_interval(name, worth.gap)}."
    )


def _decision_curve(view: View, models: list[GainModel]) -> Chart:
    first, top = models[0], view.results["data"]["class_shares"][view.results["classes"][1]]
    series = [
        Series(
            m["sweep"]["thresholds"],
            m["sweep"]["metrics"]["net_benefit"],
            m["name"] if view.several else "The model",
            **look(view.number(m)),
        )
        for m in models
    ]
    x, at = score_axis(first, "Threshold"), first["thresholds"][0]
    series += [
        reference(first["sweep"]["thresholds"], first["sweep"]["treat_all"], "Treat all (flag every row)"),
        reference([x.low, x.high], [0, 0], "Treat none", ()),
    ]
    return Chart(
        name="decision-curve",
        title="Decision curve",
        x=x,
        y=Axis(f"Net benefit per {view.row}", -top / 4, top * 1.05),
        caption="Acting on the model pays at thresholds where its line is above both grey ones. A "
        "threshold of 0.2 says that one find is worth four false alarms.",
        alt=f"Decision curve. At threshold {w.threshold(at['threshold'] or 0)} net benefit is "
        f"{w.value('net_benefit', at['metrics']['net_benefit'])}.",
        series=series,
        marks=[] if view.several else cut_marks(first),
    )


def _cost(view: View, model: SweptModel) -> Chart:
    thresholds, costs = (
        model["sweep"]["thresholds"],
        [cost or 0.0 for cost in model["sweep"]["metrics"]["expected_cost"]],
    )
    cheapest, x = int(np.argmin(costs)), score_axis(model, "Threshold")
    flat = view.results["baseline"]["lowest_cost"]
    top = min(max(*costs, flat), 3 * max(flat, costs[cheapest]) or np.inf) * 1.1 or 1
    name, title = view.own(model, "cost", "Cost against the threshold")
    series = [
        Series(thresholds, costs, "Expected cost", **look(view.number(model))),
        reference([x.low, x.high], [flat] * 2, "The cheaper of flagging none and flagging all"),
    ]
    lowest = (
        f"{w.value('expected_cost', costs[cheapest])} per {view.row}, near "
        f"{w.threshold(thresholds[cheapest])}"
    )
    return Chart(
        name=name,
        title=title,
        x=x,
        y=Axis(f"Expected cost per {view.row}", 0, top),
        caption=f"On these {view.row_plural} the cost is lowest at {lowest}. The flatter the valley, "
        "the less "
        "the exact "
        "threshold matters.",
        alt=f"Line chart of cost, lowest at {lowest}.",
        series=series,
        marks=cut_marks(model),
    )


def _gain(view: View, models: list[GainModel]) -> Chart:
    shares, prevalence = (
        np.linspace(0, 1, 101),
        view.results["data"]["class_shares"][view.results["classes"][1]],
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
        name="gain",
        title="Cumulative gain",
        x=Axis("Share of rows, the top-ranked first", kind="percent"),
        y=Axis("Share of positives found", kind="percent"),
        caption=f"If only so many rows can be followed up, this is how many of the {view.pos} rows are "
        "among them. The steeper the start, the less of the list needs working through.",
        alt=f"Cumulative gain curve. Found in the top tenth: {found}.",
        series=series,
    )
