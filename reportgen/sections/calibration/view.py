"""Stated probabilities against observed rates."""

from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import Axis, Chart, Series, dots, reference, steps, whiskers
from reportgen.render.view import Shown, View
from reportgen.sections.metrics.view import explained_table
from reportgen.sections.thresholds.charts import histogram
from reportgen.stats.metric import In

from . import MISCALIBRATED, CalibratedModel


def show(view: View) -> Shown | None:
    if not (models := view.having(CalibratedModel)):
        return None
    caption = "Calibration" if view.binary else "Calibration of the confidence in the given answer"
    return Shown(
        lead=view.lead(_lead, models),
        charts=[
            *([] if view.binary else [histogram(view, model) for model in models]),
            _reliability(view, models),
        ],
        tables=[explained_table(view, caption, In.CALIBRATION, models, "Ideal")],
    )


def _lead(view: View, model: CalibratedModel) -> str:
    subject = "the probabilities" if view.binary else "the model’s confidence in its answers"
    text = view.answer(MISCALIBRATED, model).text or f"This test set shows no clear fault in {subject}."
    points = w.percent(model["metrics"]["ece"]["value"]).rstrip("%")
    return f"{text} Stated and observed rates differ by {points} points on average."


def _reliability(view: View, models: list[CalibratedModel]) -> Chart:
    x = Axis("Stated probability" if view.binary else "Stated confidence")
    if all(model["histogram"]["log_odds"] for model in models):
        rates = [
            rate
            for model in models
            for row in model["reliability"]
            for rate in (row["predicted"], row["observed"])
            if 0 < rate < 1
        ]
        low, high = max(min([0.2, *rates]) / 2, 1e-6), min(1 - (1 - max([0, *rates])) / 2, 1 - 1e-6)
        x = Axis(f"{x.label} (log-odds scale)", low, high, "log_odds")
    y = replace(x, label="Observed rate" if view.binary else "Share that is right")
    series = [reference([x.low, x.high], [x.low, x.high], "Perfectly calibrated")]
    if len(models) == 1:
        bins = models[0]["histogram"]
        shares = list(view.results["data"]["class_shares"].values())
        hits = shares[1] if view.binary else models[0]["metrics"]["accuracy"]["value"] or 0
        heights = (1 - hits) * np.array(bins["negatives"]) + hits * np.array(bins["positives"])
        edges, outline = steps(bins["edges"], heights)
        raised = y.value_at(0.14 * outline / outline.max())
        series.append(Series(edges, raised, "Where the scores lie", "#8c96a5", width=0.8, fill=0.25))
    for model in models:
        stated, observed, lows, highs = zip(
            *((b["predicted"], b["observed"], b["low"], b["high"]) for b in model["reliability"])
        )
        style = dots(view.number(model))
        if y.kind == "log_odds":  # which has no place for a rate of 0 or 1
            observed = tuple(rate if 0 < rate < 1 else None for rate in observed)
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
        title="Reliability",
        x=x,
        y=y,
        caption="Each point is a bin of rows with like scores. Below the diagonal the model claims too "
        "much, above it too little." + " A bin with no point has a rate of 0 or 1." * (y.kind == "log_odds"),
        alt=f"Reliability plot. {'; '.join(figures)}.",
        series=series,
    )
