"""The decision curve, the cost against the threshold, the gain curve and the acceptance curve."""

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import Axis, Chart, Mark, Series, look, reference
from reportgen.render.view import View
from reportgen.sections.thresholds import SweptModel
from reportgen.sections.thresholds.charts import cut_marks, score_axis

from . import AcceptedModel, AcceptingModel, GainModel


def decision_curve(view: View, models: list[GainModel]) -> Chart:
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
        reference(
            first["sweep"]["thresholds"], first["sweep"]["treat_all"], f"Treat all (flag every {view.row})"
        ),
        reference([x.low, x.high], [0, 0], "Treat none", ()),
    ]
    return Chart(
        name="decision-curve",
        title="Decision curve",
        x=x,
        y=Axis(f"Net benefit per {view.row}", -top / 4, top * 1.05),
        caption="Acting on the model pays at thresholds where its line is above both grey ones. A "
        "threshold of 0.2 says that one find is worth four false alarms.",
        alt=(
            f"Decision curve. {w.capital(view.at(at))} net benefit is "
            f"{w.value('net_benefit', at['metrics'].get('net_benefit'))}."
        ),
        series=series,
        marks=[] if view.several else cut_marks(first),
    )


def cost_curve(view: View, model: SweptModel) -> Chart:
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
        "the less the exact threshold matters.",
        alt=f"Line chart of cost, lowest at {lowest}.",
        series=series,
        marks=cut_marks(model),
    )


def gain_curve(view: View, models: list[GainModel]) -> Chart:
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
        x=Axis(f"Share of {view.row_plural}, the top-ranked first", kind="percent"),
        y=Axis("Share of positives found", kind="percent"),
        caption=f"If only so many {view.row_plural} can be followed up, this is how many of the "
        f"{view.pos} ones are among them. The steeper the start, the less of the list needs working through.",
        alt=f"Cumulative gain curve. Found in the top tenth: {found}.",
        series=series,
    )


def acceptance_curve(view: View, models: list[AcceptingModel]) -> Chart:
    series = []
    for model in models:
        curve, style = model["acceptance"], look(view.number(model))
        label = model["name"] if view.several else "Accuracy"
        series.append(
            Series(
                curve["coverage"],
                curve["accuracy"],
                label,
                marker="o" if len(curve["coverage"]) < 12 else "",
                **style,
            )
        )
        if not view.several:
            series.append(
                Series(
                    curve["coverage"],
                    curve["low"],
                    f"Its {view.level} interval",
                    style["colour"],
                    (1, 2),
                    width=1,
                )
            )
            series.append(Series(curve["coverage"], curve["high"], "", style["colour"], (1, 2), width=1))
    marks, lowest = [], min(min(model["acceptance"]["accuracy"]) for model in models)
    for accepted in view.having(AcceptedModel):
        share, accuracy = (accepted["accept"]["metrics"][name]["value"] for name in ("coverage", "accuracy"))
        if share and accuracy is not None:
            marks.append(Mark(share, accuracy, w.percent(share), view.colour(accepted)))
            lowest = min(lowest, accuracy)
    for accepted in view.having(AcceptedModel)[:1]:
        series.append(reference([0, 1], [accepted["accept"]["target"]] * 2, "The target"))
        lowest = min(lowest, accepted["accept"]["target"])
    first = models[0]["acceptance"]
    return Chart(
        name="acceptance",
        title="Accuracy against the share accepted",
        x=Axis("Share accepted, most confident first", kind="percent"),
        y=Axis("Accuracy of those accepted", max(lowest - max((1 - lowest) / 4, 0.01), 0), 1, "percent"),
        caption="The fewer answers are accepted, the more go to people. A curve that does not rise to "
        "the left belongs to a model whose confidence says nothing.",
        alt=f"Line chart. Accuracy is {w.percent(first['accuracy'][0])} on the most confident "
        f"{w.percent(first['coverage'][0])}, and {w.percent(first['accuracy'][-1])} on all.",
        series=series,
        marks=marks,
    )
