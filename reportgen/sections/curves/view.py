"""How well the scores rank, and the explorer that moves a point along the curves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.packing import pack
from reportgen.render.chart import WIDTH, Chart
from reportgen.render.matrix import TwoByTwo, two_by_two
from reportgen.render.table import Cell
from reportgen.render.view import Shown, View
from reportgen.results import ModelResults
from reportgen.sections.metrics.view import explained_table
from reportgen.sections.thresholds import SweptModel
from reportgen.stats.catalogue import METRICS
from reportgen.stats.metric import In

from . import REVERSED, RankedByClassModel, RankedModel
from .charts import class_curves, precision_recall, roc

_AXES = {"roc": ("fpr", "recall"), "precision-recall": ("recall", "precision")}  # by chart


class Explorer(NamedTuple):
    model: Cell
    matrix: TwoByTwo
    metrics: dict[str, str]  # their titles
    stops: str  # packed: all that it shows at each stop, already worded, so that the script only looks it up
    start: int
    last: int


@dataclass(kw_only=True)
class Curves(Shown):
    explorers: list[Explorer]


def show(view: View) -> Curves | None:
    if not (scored := [model for model in view.models if view.auc in model["metrics"]]):
        return None
    ranked = view.having(RankedModel)
    charts = [roc(view, ranked), precision_recall(view, ranked)] if ranked else []
    return Curves(
        lead=view.lead(_lead, scored),
        charts=charts
        + [
            chart
            for m in view.having(RankedByClassModel)
            if m["class_curves"]
            for chart in class_curves(view, m)
        ],
        explorers=[_explorer(view, model, charts) for model in view.having(SweptModel)],
        tables=[explained_table(view, "Ranking, whatever the threshold", In.RANKING, scored)],
    )


def _lead(view: View, model: ModelResults) -> str:
    auc = model["metrics"][view.auc]
    if auc["value"] is None:
        return f"AUC is undefined, since {auc['reason']}."
    judgement = {
        Side.ABOVE: "better than chance",
        Side.BELOW: "worse than chance",
        Side.UNSURE: "which this test set cannot tell from chance",
    }[view.evidence(REVERSED, model).overall]
    pair = f"A random {view.pos} {view.row} {view.outscore}s a random {view.neg} {view.row}"
    if not view.binary:
        pair = f"On average, a {view.noun}’s own {view.row_plural} outscore the others"
    return (
        f"{pair} {w.percent(auc['value'])} of the time: AUC is {w.with_interval(view.auc, auc)}, {judgement}."
    )


def _explorer(view: View, model: SweptModel, charts: list[Chart]) -> Explorer:
    sweep, first = model["sweep"], model["thresholds"][0]
    counts = {"tn": sweep["tn"], "fp": sweep["fp"], "fn": sweep["fn"], "tp": sweep["tp"]}
    names = [name for name in view.metrics_in(In.EXPLORER) if name in sweep["metrics"]]
    cells = {code: list(map(w.count, series)) for code, series in counts.items()}
    cells |= {name: [w.value(name, value) for value in sweep["metrics"][name]] for name in names}
    cells["threshold"] = list(map(w.threshold, sweep["thresholds"]))
    rings = {}
    for chart in charts:
        x, y = chart.place(*(sweep["metrics"][name] for name in _AXES[chart.name]))
        places = np.column_stack([x / WIDTH, y / chart.height]) * 100
        rings[chart.name] = [None if np.isnan(at).any() else at.round(1).tolist() for at in places]
    return Explorer(
        view.tag(model),
        two_by_two(view, first["confusion"], "At this threshold", brief=True),
        {name: METRICS[name].title for name in names},
        pack({"cells": cells, "dots": rings}),
        start=len(cells["threshold"]) // 2
        if first["threshold"] is None
        else sweep["thresholds"].index(first["threshold"]),
        last=len(sweep["thresholds"]) - 1,
    )
