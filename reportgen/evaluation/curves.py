"""The tables behind the figures. None of them grows with the number of rows."""

import numpy as np

from reportgen.results import Data, numbers
from reportgen.stats import counts, curves
from reportgen.stats.arrays import Array, ratio
from reportgen.stats.calibration import Reliability
from reportgen.stats.catalogue import named
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally

from .measures import Setting
from .thresholds import Point

SWEPT = named("accuracy recall specificity fpr precision npv f1 mcc alert_rate")


def ranking_curve(tally: Tally, points: int) -> Data:
    """The ROC and precision-recall curves from the highest threshold down, as precise as a figure shows."""
    at = tally.counts(curves.drawn_places(tally, points))
    return {f.__name__: numbers(f(at).round(5)) for f in (counts.fpr, counts.recall, counts.precision)}


def histogram(tally: Tally, scale: Scale, marks: list[float]) -> Data:
    log_odds = curves.bunched(tally, scale)
    edges = curves.histogram_edges(tally, scale, log_odds, marks)
    negatives, positives = map(numbers, curves.histogram(tally, scale, edges))
    return {"log_odds": log_odds, "edges": numbers(edges), "negatives": negatives, "positives": positives}


def sweep(setting: Setting, tally: Tally, scale: Scale, span: Data, points: list[Point]) -> Data:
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
    found: Data = {
        "thresholds": numbers(thresholds),
        **{name: setting.amounts(a) for name, a in at._asdict().items()},
    }
    if scale.calibrated:
        below_one = np.where(thresholds < 1, thresholds, np.nan)
        values["net_benefit"] = counts.net_benefit(at, below_one)
        found["treat_all"] = numbers(counts.net_benefit(tally.counts(np.zeros(1, int)), below_one))
    return found | {"metrics": {name: numbers(series) for name, series in values.items()}}


def reliability(tally: Tally, table: Reliability, level: float) -> list[Data]:
    columns = table.mass / table.mass.sum(), table.predicted, table.observed, *table.intervals(tally, level)
    return [
        dict(zip(("share", "predicted", "observed", "low", "high"), row))
        for row in zip(*map(numbers, columns))
    ]


def gains(tally: Tally) -> Data:
    """The share of positives found in each top percent of rows, and the lift within each tenth."""
    shares = np.arange(1, 101) / 100
    found = np.append(0, curves.gains(tally, shares))
    return {"gain": numbers(found), "lift_by_decile": numbers(ratio(np.diff(found[::10]), 0.1))}
