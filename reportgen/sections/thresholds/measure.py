"""The scores in bins, and the figures over a range of thresholds. None of it grows with the rows."""

from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, clear, raised
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.predictions import Surface
from reportgen.results import (
    metrics_data,
    numbers,
)
from reportgen.stats import counts, curves, cuts
from reportgen.stats.arrays import Array
from reportgen.stats.catalogue import in_table
from reportgen.stats.density import enclosed_share
from reportgen.stats.metric import In
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally
from reportgen.vocabulary import Vocabulary

from . import TUNED_HERE, BestThreshold, Binned, Histogram, Map, Sweep, Swept


def measure(review: Review) -> None:
    for model in review.models:
        if model.results["thresholds"]:
            review.answer(TUNED_HERE, model, _tuned_here(review.words, model))
        if surface := model.run.surface:
            review.drawn.append(_map(review, model.name, surface))
        if not (tally := model.scores.tally):
            continue
        marks = [point.threshold for point in model.points if point.threshold is not None]
        bins = _histogram(tally, model.scores.scale, marks)
        model.record(Binned(histogram=bins))
        if review.words.binary:
            swept = Swept(sweep=_sweep(model, tally, bins))
            if tally.both_classes:
                swept["best_thresholds"] = {
                    aim: _best(model, tally, aim) for aim in ("f1", "gmean", "youden")
                }
            model.record(swept)


def _map(review: Review, name: str, surface: Surface) -> Map:
    if review.config.example_rows:
        return Map(name, surface, {})
    large = np.flatnonzero(np.bincount(surface.truth) >= review.config.min_slice_rows).tolist()
    regions = {k: enclosed_share(surface.points[:, surface.truth == k], surface.x, surface.y) for k in large}
    return Map(name, replace(surface, points=np.zeros((2, 0)), truth=surface.truth[:0]), regions)


def _histogram(tally: Tally, scale: Scale, marks: list[float]) -> Histogram:
    log_odds = curves.bunched(tally, scale)
    edges = curves.histogram_edges(tally, scale, log_odds, marks)
    negatives, positives = curves.histogram(tally, scale, edges).tolist()
    return Histogram(log_odds=log_odds, edges=edges.tolist(), negatives=negatives, positives=positives)


def _sweep(model: Assessment, tally: Tally, span: Histogram) -> Sweep:
    """Counts and metrics at the configured thresholds, and on a grid over the histogram's `span`."""
    setting, scale, points = model.scores.setting, model.scores.scale, model.points
    grid = curves.threshold_grid(span["edges"][0], span["edges"][-1], span["log_odds"])
    places = dict(zip(grid.tolist(), curves.places_at(tally, scale, grid).tolist()))
    places |= {
        point.threshold: int(tally.place(point.cut)) for point in points if point.threshold is not None
    }
    thresholds, at = np.array(sorted(places)), tally.counts(np.array([places[t] for t in sorted(places)]))
    values: dict[str, Array] = {}
    exact = {metric.name: metric for metric in setting.positive_class_metrics(None)}
    for metric in (exact.get(own.name, own) for own in in_table(In.EXPLORER, "binary")):
        if not metric.formula or "binary" not in metric.tasks:
            continue
        values[metric.name] = (
            metric.formula(at) if metric.kind == "class" else metric.formula(at.both_classes())[:, 0]
        )
    if setting.costs and not setting.costs.fixed:
        priced, cost = setting.costs.over_thresholds(model.sample, tally)
        values["expected_cost"] = cost(priced.counts(np.array([places[t] for t in thresholds.tolist()])))
    tn, fp, fn, tp = map(setting.amounts, at)
    found = Sweep(thresholds=thresholds.tolist(), tn=tn, fp=fp, fn=fn, tp=tp, metrics={})
    if scale.calibrated:
        below_one = np.where(thresholds < 1, thresholds, np.nan)
        values["net_benefit"] = counts.net_benefit(at, below_one)
        found["treat_all"] = numbers(counts.net_benefit(tally.counts(np.zeros(1, int)), below_one))
    found["metrics"] = {name: numbers(series) for name, series in values.items()}
    return found


def _best(model: Assessment, tally: Tally, objective: str) -> BestThreshold:
    setting, scale = model.scores.setting, model.scores.scale
    place, value = cuts.maximum(tally, cuts.OBJECTIVES[objective])
    threshold, table = scale.threshold(tally.cut(place)), tally.counts(place)
    metrics = metrics_data(setting.values(table, threshold if scale.calibrated else None))
    return {
        "threshold": threshold,
        "score": float(scale.as_given(tally.cut(place))),
        "value": value,
        "confusion": setting.amounts(np.reshape(table, (2, 2))),
        "metrics": metrics,
    }


def _tuned_here(words: Vocabulary, model: ReviewedModel) -> Answer[list[int]]:
    """The evidence is the positions of the thresholds that were tuned on the evaluated rows."""
    tuned = [
        at for at, entry in enumerate(model.results["thresholds"]) if entry.get("tuned_on") == "evaluated"
    ]
    if not tuned:
        return clear(tuned)
    points = [point for point in model.points if point.tuned_on == "evaluated"]
    names = list(dict.fromkeys(w.threshold(p.threshold) for p in points if p.threshold is not None))
    subject = "The labels’ thresholds were"
    if names:
        subject = (
            f"The thresholds {w.joined(names)} were" if len(names) > 1 else f"The threshold {names[0]} was"
        )
    action = "The intervals allow for that. With a reference sample it is tuned there instead."
    if points[0].unseen is None:
        action = f"They are too few to tell by how much, so test it on other {words.row_plural}."
    text = f"{subject} tuned on the evaluated {words.row_plural}, which flatters the figures there."
    return raised(tuned, "note", text, action)
