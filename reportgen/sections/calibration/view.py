"""The sentences, tables and charts of this section."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import (
    Axis,
    Chart,
    Series,
    dots,
    look,
    reference,
    steps,
    whiskers,
)
from reportgen.render.view import Data, View
from reportgen.results import honest
from reportgen.sections.thresholds.view import cut_marks, histogram, score_axis

from . import MISCALIBRATED


def calibration(view: View, model: Data) -> str:
    if "reliability" not in model:
        return "The scores are not probabilities, so they have no calibration to check."
    answer = view.answers[MISCALIBRATED, model["name"]]
    subject = "the probabilities" if view.binary else "the model’s confidence in its answers"
    text = answer.text if answer.severity else f"This test set shows no clear fault in {subject}."
    return (
        f"{text} Stated and observed rates differ by "
        f"{w.percent(model['metrics']['ece']['value']).rstrip('%')} points on average."
    )


def usefulness(view: View, model: Data) -> str:
    gain = f"The top-scored tenth of the rows holds {w.percent(model['gain'][10])} of the {view.pos} rows."
    entry, sweep = model["thresholds"][0], model["sweep"]
    if cost := honest(model).get("expected_cost"):
        name, figure, flat = "expected_cost", cost, view.results["baseline"]["lowest_cost"]
        where, sign = "At these costs", -1
    elif (figure := honest(entry).get("net_benefit", {"value": None}))["value"] is not None:
        name, flat = "net_benefit", max(sweep["treat_all"][sweep["thresholds"].index(entry["threshold"])], 0)
        where, sign = f"At threshold {w.threshold(entry['threshold'])}", 1
    else:
        return gain
    if figure.get("low") is None:
        return gain
    answer = {1: "it is", -1: "it is not", 0: "this test set cannot tell"}
    side = sign * ((figure["low"] > flat) - (figure["high"] < flat))
    return (
        f"{where} {answer[side]}: {w.lower(name)} is {w.with_interval(name, figure)} per row, against "
        f"{w.value(name, flat) if flat else 0} for the better of flagging all rows and flagging none. {gain}"
    )


def calibration_charts(view: View) -> Iterator[Chart]:
    if calibrated := view.having("reliability"):
        yield _reliability(view, calibrated)
    ranked = view.having("curve")
    if useful := [model for model in ranked if "treat_all" in model["sweep"]]:
        yield _decision_curve(view, useful)
    if view.results["costs"]:
        yield from (_cost(view, model) for model in view.having("sweep"))
    if ranked:
        yield _gain(view, ranked)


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
        if y.kind == "log_odds":  # which has no place for a rate of 0 or 1
            observed = [rate if 0 < rate < 1 else None for rate in observed]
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
        name="reliability",
        section="calibration",
        title="Reliability",
        x=x,
        y=y,
        caption="Each point is a bin of rows with like scores. Below the diagonal the model claims too "
        "much, above it too little." + " A bin with no point has a rate of 0 or 1." * (y.kind == "log_odds"),
        alt=f"Reliability plot. {'; '.join(figures)}.",
        series=series,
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
    x, at = score_axis(first, "Threshold"), first["thresholds"][0]
    series += [
        reference(first["sweep"]["thresholds"], first["sweep"]["treat_all"], "Treat all (flag every row)"),
        reference([x.low, x.high], [0, 0], "Treat none", ()),
    ]
    return Chart(
        name="decision-curve",
        section="usefulness",
        title="Decision curve",
        x=x,
        y=Axis("Net benefit per row", -top / 4, top * 1.05),
        caption="Acting on the model pays at thresholds where its line is above both grey ones. A "
        "threshold of 0.2 says that one find is worth four false alarms.",
        alt=f"Decision curve. At threshold {w.threshold(at['threshold'])} net benefit is "
        f"{w.value('net_benefit', at['metrics']['net_benefit'])}.",
        series=series,
        marks=[] if view.several else cut_marks(first),
    )


def _cost(view: View, model: Data) -> Chart:
    thresholds, costs = model["sweep"]["thresholds"], model["sweep"]["metrics"]["expected_cost"]
    cheapest, x = int(np.argmin(costs)), score_axis(model, "Threshold")
    flat = view.results["baseline"]["lowest_cost"]
    top = min(max(*costs, flat), 3 * max(flat, costs[cheapest]) or np.inf) * 1.1 or 1
    name, title = view.own(model, "cost", "Cost against the threshold")
    series = [
        Series(thresholds, costs, "Expected cost", **look(view.number(model))),
        reference([x.low, x.high], [flat] * 2, "The cheaper of flagging none and flagging all"),
    ]
    lowest = f"{w.value('expected_cost', costs[cheapest])} per row, near {w.threshold(thresholds[cheapest])}"
    return Chart(
        name=name,
        section="usefulness",
        title=title,
        x=x,
        y=Axis("Expected cost per row", 0, top),
        caption=f"On these rows the cost is lowest at {lowest}. The flatter the valley, the less the exact "
        "threshold matters.",
        alt=f"Line chart of cost, lowest at {lowest}.",
        series=series,
        marks=cut_marks(model),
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
        name="gain",
        section="usefulness",
        title="Cumulative gain",
        x=Axis("Share of rows, highest scores first", kind="percent"),
        y=Axis("Share of positives found", kind="percent"),
        caption=f"If only so many rows can be followed up, this is how many of the {view.pos} rows are "
        "among them. The steeper the start, the less of the list needs working through.",
        alt=f"Cumulative gain curve. Found in the top tenth: {found}.",
        series=series,
    )


def applies(view: View) -> bool:
    return bool((view.binary and view.having("scale")) or view.having("reliability"))


def charts(view: View) -> Iterator[Chart]:
    if not view.binary:
        yield from (histogram(view, model) for model in view.having("histogram"))
    yield from calibration_charts(view)
