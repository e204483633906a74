"""The scores in bins, and the figures over a range of thresholds. None of it grows with the rows."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, clear, raised
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.measures import Setting
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.evaluation.thresholds import Point
from reportgen.results import (
    metrics_data,
    numbers,
)
from reportgen.stats import counts, curves, cuts
from reportgen.stats.arrays import Array
from reportgen.stats.catalogue import named
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally

from . import TUNED_HERE, BestThreshold, Binned, Histogram, Sweep, Swept

SWEPT = named("accuracy recall specificity fpr precision npv f1 mcc alert_rate")


def measure(review: Review) -> None:
    for model in review.models:
        if model.results["thresholds"]:
            review.answer(TUNED_HERE, model, _tuned_here(model))
        if not (tally := model.scores.tally):
            continue
        marks = [point.threshold for point in model.points if point.threshold is not None]
        bins = _histogram(tally, model.scores.scale, marks)
        model.record(Binned(histogram=bins))
        if review.words.binary:
            swept = Swept(sweep=_sweep(review.setting, tally, model.scores.scale, bins, model.points))
            if tally.both_classes:
                swept["best_thresholds"] = {
                    aim: _best(model, tally, aim) for aim in ("f1", "gmean", "youden")
                }
            model.record(swept)


def _histogram(tally: Tally, scale: Scale, marks: list[float]) -> Histogram:
    log_odds = curves.bunched(tally, scale)
    edges = curves.histogram_edges(tally, scale, log_odds, marks)
    negatives, positives = curves.histogram(tally, scale, edges).tolist()
    return Histogram(log_odds=log_odds, edges=edges.tolist(), negatives=negatives, positives=positives)


def _sweep(setting: Setting, tally: Tally, scale: Scale, span: Histogram, points: list[Point]) -> Sweep:
    """Counts and metrics at the configured thresholds, and on a grid over the histogram's `span`."""
    grid = curves.threshold_grid(span["edges"][0], span["edges"][-1], span["log_odds"])
    places = dict(zip(grid.tolist(), curves.places_at(tally, scale, grid).tolist()))
    places |= {
        point.threshold: int(tally.place(point.cut)) for point in points if point.threshold is not None
    }
    thresholds, at = np.array(sorted(places)), tally.counts(np.array([places[t] for t in sorted(places)]))
    values: dict[str, Array] = {}
    for metric in SWEPT + setting.positive_class_metrics(None)[-1:] * bool(setting.costs):
        assert metric.formula
        values[metric.name] = (
            metric.formula(at) if metric.kind == "class" else metric.formula(at.both_classes())[:, 0]
        )
    tn, fp, fn, tp = map(setting.amounts, at)
    found = Sweep(thresholds=thresholds.tolist(), tn=tn, fp=fp, fn=fn, tp=tp, metrics={})
    if scale.calibrated:
        below_one = np.where(thresholds < 1, thresholds, np.nan)
        values["net_benefit"] = counts.net_benefit(at, below_one)
        found["treat_all"] = numbers(counts.net_benefit(tally.counts(np.zeros(1, int)), below_one))
    del found["metrics"]  # type: ignore[misc]
    found["metrics"] = {name: numbers(series) for name, series in values.items()}
    return found


def _best(model: Assessment, tally: Tally, objective: str) -> BestThreshold:
    setting, scale = model.scores.setting, model.scores.scale
    place, value = cuts.maximum(tally, cuts.OBJECTIVES[objective])
    threshold, table = scale.threshold(tally.cut(place)), tally.counts(place)
    metrics = metrics_data(setting.values(table, threshold if scale.calibrated else None))
    return {
        "threshold": threshold,
        "score": float(tally.cut(place)),
        "value": value,
        "confusion": setting.amounts(np.reshape(table, (2, 2))),
        "metrics": metrics,
    }


def _tuned_here(model: ReviewedModel) -> Answer[list[float]]:
    """The evidence is the thresholds that were tuned on the evaluated rows."""
    entries = [entry for entry in model.results["thresholds"] if entry.get("tuned_on") == "evaluated"]
    thresholds = [entry["threshold"] for entry in entries]
    if not entries:
        return clear(thresholds)
    tuned = list(dict.fromkeys(map(w.threshold, thresholds)))
    return raised(
        thresholds,
        "note",
        f"The threshold{'s' * (len(tuned) > 1)} {w.joined(tuned)} {'were' if tuned[1:] else 'was'} "
        "tuned on the evaluated rows, which flatters the figures there.",
        "Rely on the cross-fitted figures, as the intervals, tests and gates do."
        if entries[0]["cross_fitted"]["accuracy"]["value"] is not None
        else "There are too few rows to cross-fit, so test it on other rows.",
    )
