"""The figures at each threshold, and at the best ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.matrix import TwoByTwo, two_by_two
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.results import Measurement, ModelResults
from reportgen.stats.catalogue import METRICS, in_table
from reportgen.stats.metric import In

from . import SweptModel
from .charts import histogram, sweep_chart
from .probability_map import maps

_MATRICES = 12
_BEST_BY = {"f1": "F1", "gmean": "G-mean", "youden": "Youden’s J"}


@dataclass(kw_only=True)
class Thresholds(Shown):
    matrices: list[TwoByTwo]


def show(view: View) -> Thresholds | None:
    if not (models := [model for model in view.models if model["thresholds"]]):
        return None
    swept = view.having(SweptModel)
    notes = [
        f"The other sections use {w.named(model['name']) if view.several else 'the model'}’s own predicted "
        "labels. Here its scores are cut at each threshold instead."
        for model in models
        if model["own_labels"]
    ]
    if any(entry.get("tuned_on") == "training" for model in models for entry in model["thresholds"]):
        notes.append(
            f"A fitted model’s rule is tuned on out-of-fold predictions of its training {view.row_plural}. "
            "The holdout had no part in that, so its figures may land on either side of the target."
        )
    if any(entry.get("tuned_on") == "reference" for model in models for entry in model["thresholds"]):
        notes.append(
            f"Rules are tuned on the reference and then frozen. The evaluated {view.row_plural} had no "
            "part in that, so their figures may land on either side of the target."
        )
    several = [model for model in swept if len(model["thresholds"]) > 1 or model["own_labels"]]
    return Thresholds(
        lead=view.lead(_lead, swept) if view.binary else view.lead(_multilabel_lead, models),
        charts=[
            *(draw(view, m) for m in swept for draw in (histogram, sweep_chart)),
            *maps(view, with_thresholds=True),
        ],
        matrices=[own for model in several for own in _matrices(view, model, _MATRICES // len(models))],
        tables=[_configured(view, models), *_best(view, swept)],
        notes=notes,
    )


def catches(view: View, holder: Measurement) -> str:
    """Such as: finds 15 of 62 “diabetes” rows, with 12 false alarms."""
    (tn, fp), (fn, tp) = holder["confusion"]
    if view.weighted and tp + fn and tn + fp:  # sums of weights would mean little to a reader
        recall, fpr = (w.value(name, holder["metrics"][name]) for name in ("recall", "fpr"))
        return (
            f"finds {recall} of the {view.pos} {view.row_plural} by weight, and wrongly flags {fpr} of "
            "the rest"
        )
    alarms = (
        w.plural(fp, "weighted false alarm" if view.weighted else "false alarm") if fp else "no false alarm"
    )
    if not tp + fn:
        return f"has no {view.pos} {view.row} to find, and raises {alarms}"
    return f"finds {w.count(tp)} of {view.mass(tp + fn, view.pos)}, with {alarms}"


def _multilabel_lead(view: View, model: ModelResults) -> str:
    first = model["thresholds"][0]
    at = w.capital(view.at(first))
    return (
        f"{at} {view.subject} has a micro F1 of {w.with_interval('f1_micro', first['metrics']['f1_micro'])}."
    )


def _lead(view: View, model: SweptModel) -> str:
    first, *others = model["thresholds"]
    start = f"{w.capital(view.at(first))} {view.subject}"
    other = others[0] if others else model.get("best_thresholds", {}).get("f1")
    if other is None or np.allclose([*other["confusion"]], [*first["confusion"]], rtol=1e-9, atol=0):
        peak = (
            f" No other threshold has a higher F1 on these {view.row_plural}." if other and not others else ""
        )
        return f"{start} {catches(view, first)}.{peak}"
    ((_, fp), (fn, tp)), ((_, other_fp), (other_fn, _)) = first["confusion"], other["confusion"]
    alarms = f"stay at {w.count(fp)}"
    if not np.isclose(other_fp, fp, rtol=1e-9, atol=0):
        alarms = "{} from {} to {}".format(
            "rise" if other_fp > fp else "fall", *w.apart(fp, other_fp, w.count)
        )
    where = (
        view.at(others[0])
        if others
        else f"at {w.threshold(other['threshold'] or 0)}, where F1 peaks on these {view.row_plural},"
    )
    return (
        f"{start} misses {w.count(fn)} of {view.mass(fn + tp, view.pos)}; {where} it misses "
        f"{w.count(other_fn)}, and false alarms {alarms}."
    )


def _matrices(view: View, model: ModelResults, most: int) -> list[TwoByTwo]:
    found = []
    for entry in model["thresholds"][:most]:
        where = f"{'With the' if entry['threshold'] is None else 'At'} {view.threshold_name(entry)}"
        found.append(two_by_two(view, entry["confusion"], view.titled(model, where), brief=True))
    return found


def _configured(view: View, models: list[ModelResults]) -> Table:
    entries = [(model, entry) for model in models for entry in model["thresholds"]]
    names = [
        m.name
        for m in in_table(In.THRESHOLDS, view.results["task"])
        if any(m.name in e["metrics"] for _, e in entries)
    ]
    if view.results["costs"]:  # which says the same in the user's own terms
        names = [name for name in names if name != "net_benefit"]
    rows = [
        Row(
            [
                view.tagged(Cell(w.capital(view.threshold_name(entry))), model),
                *(t.estimate(n, entry["metrics"].get(n)) for n in names),
            ]
        )
        for model, entry in entries
    ]
    return Table(
        "At each configured threshold",
        [Cell("Threshold"), *map(t.metric_heading, names)],
        rows,
    )


def _best(view: View, models: list[SweptModel]) -> Iterator[Table]:
    names, rows = [name for name in view.metrics_in(In.PARTS) if METRICS[name].kind == "class"], []
    for key, title in _BEST_BY.items():
        for model in models:
            if best := model.get("best_thresholds", {}).get(key):
                (_, fp), (fn, _) = best["confusion"]
                cells = [
                    Cell(title),
                    *view.model_cell(model),
                    *t.headings(w.threshold(best["threshold"]), w.decimal(best["value"], 3)),
                ]
                rows.append(
                    Row(
                        [
                            *cells,
                            *(t.estimate(n, best["metrics"][n]) for n in names),
                            t.count(fn),
                            t.count(fp),
                        ]
                    )
                )
    columns = [
        Cell("By"),
        *view.model_heading(),
        *t.headings("Threshold", "Best value"),
        *map(t.metric_heading, names),
    ]
    if rows:
        yield Table(
            f"The best thresholds on these {view.row_plural}",
            columns + t.headings("Misses", "False alarms"),
            rows,
            "compact",
        )
