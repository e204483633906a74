"""The reliability table, and whether it shows a fault."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, NOTICEABLE, Answer, clear, not_checked, raised
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import (
    Metrics,
    numbers,
)
from reportgen.stats import curves
from reportgen.stats.calibration import Reliability
from reportgen.stats.distributions import quantile
from reportgen.stats.tally import Tally

from . import MISCALIBRATED, Bin, Calibrated, Fault

_TOLERANCE = 0.1  # of the slope and the intercept


def measure(review: Review) -> None:
    for model in review.models:
        tally, table = model.scores.tally, model.scores.reliability
        if not (tally and table):
            review.answer(MISCALIBRATED, model, not_checked("Give the model’s probabilities."))
            continue
        review.answer(MISCALIBRATED, model, _miscalibrated(review, model, tally, table))
        if (
            review.words.binary
            and review.baseline.shares[1] < 0.1
            and curves.bunched(tally, model.scores.scale)
        ):
            table = Reliability.of(tally, model.scores.scale, split_top=True)
        model.record(Calibrated(reliability=_bins(tally, table)))


def _bins(tally: Tally, table: Reliability) -> list[Bin]:
    lows, highs = map(numbers, table.intervals(tally, tally.design.level))
    columns = (table.mass / table.mass.sum()).tolist(), table.predicted.tolist(), table.observed.tolist()
    return [
        Bin(share=share, predicted=predicted, observed=observed, low=low, high=high)
        for share, predicted, observed, low, high in zip(*columns, lows, highs)
    ]


def _miscalibrated(
    review: Review, model: ReviewedModel, tally: Tally, table: Reliability
) -> Answer[Fault | None]:
    if not (
        fault := _systematic_fault(model.results["metrics"], tally.design.level) or _local_fault(tally, table)
    ):
        return clear(None)
    what = "probabilities" if review.words.binary else "probabilities of its answers"
    text = f"The {what} are {fault.kind}: {fault.detail}."
    if fault.kind in ("too high overall", "too low overall"):
        means = (float(np.average(a, weights=table.mass)) for a in (table.predicted, table.observed))
        stated, observed = w.apart(next(means), next(means), w.percent)
        text += f" They average {stated}, and the observed rate is {observed}."
    return raised(fault, "caution", text, "Recalibrate them before reading them as risks.")


def _systematic_fault(metrics: Metrics, level: float) -> Fault | None:
    """The surer of the two departures. It must pass a test, and surely be large enough to matter."""
    faults = []
    for name, ideal, below, above in (
        ("calibration_intercept", 0, Fault("too high overall", ""), Fault("too low overall", "")),
        ("calibration_slope", 1, Fault("too extreme", ""), Fault("too timid", "")),
    ):
        value, low, high = metrics[name]["value"], metrics[name].get("low"), metrics[name].get("high")
        if value is not None and low is not None and high is not None:
            off = value - ideal
            error = (value - low if off > 0 else high - value) / float(quantile(level))
            if abs(off) > max(float(quantile(1 - ALPHA)) * error, _TOLERANCE + 2 * error):
                detail = f"{w.stated(name, metrics)}, where {ideal} is ideal"
                faults.append((error / abs(off), (below if off < 0 else above)._replace(detail=detail)))
    return min(faults)[1] if faults else None


def _local_fault(tally: Tally, table: Reliability) -> Fault | None:
    low, high = table.intervals(tally, 1 - ALPHA / len(table.mass))
    outside = np.nan_to_num(np.maximum(low - table.predicted, table.predicted - high))
    if outside.max() <= NOTICEABLE:
        return None
    stated, observed = (w.percent(float(a[outside.argmax()])) for a in (table.predicted, table.observed))
    return Fault("off", f"where they average {stated}, the observed rate is {observed}")
