"""The model against the best constant answer, and what working down the list of scores finds."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, Answer, Side, clear, not_checked, raised, unsure
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import (
    difference_data,
    numbers,
)
from reportgen.stats import curves
from reportgen.stats.arrays import ratio
from reportgen.stats.catalogue import METRICS
from reportgen.stats.tally import Tally

from . import COSTLIER, Gains, Saving, Worth, accepting, prevalence


def measure(review: Review) -> None:
    prevalence.measure(review)
    for model in review.models:
        if review.words.binary and (tally := model.scores.tally) and tally.both_classes:
            model.record(_gains(tally))
        if not review.words.multilabel:
            worth = _worth(review, model)
            review.answer(COSTLIER, model, _costlier(review, worth))
            if worth and review.config.costs:
                model.record(_saving(review, worth))
        accepting.measure(review, model)


def _gains(tally: Tally) -> Gains:
    """The share of positives found in each top percent of rows, and the lift within each tenth."""
    shares = np.arange(1, 101) / 100
    found = np.append(0, curves.gains(tally, shares))
    return {"gain": numbers(found), "lift_by_decile": numbers(ratio(np.diff(found[::10]), 0.1))}


def _worth(review: Review, model: ReviewedModel) -> Worth | None:
    name = "expected_cost" if review.config.costs else "net_benefit"
    own = model.estimate(name)
    if not (own and own.defined):
        return None
    metric, threshold = METRICS[name], model.points[0].threshold if model.scores.scale.calibrated else None
    gap = review.baseline.versus(model, metric)
    data, answer = difference_data(gap), review.baseline.best_answer(metric, threshold)
    side = Side.of_difference(data, review.alpha).times(metric.sign)
    return Worth(name, side, data, model.classes[int(answer.argmax())], round(own.value - gap.value, 14))


def _saving(review: Review, worth: Worth) -> Saving:
    total, gap = review.predictions.design.total * review.setting.weight_unit, worth.gap
    value, low, high = (
        None if end is None else 0.0 - total * end for end in (gap["difference"], gap["high"], gap["low"])
    )
    found = Saving(saved={"value": value, "low": low, "high": high, "method": gap["method"]})
    if "reason" in gap:
        found["saved"]["reason"] = gap["reason"]
    return found


def _costlier(review: Review, worth: Worth | None) -> Answer[Worth | None]:
    if not (worth and review.config.costs):
        return not_checked("Give costs.", worth)
    if worth.side is not Side.BELOW:
        return clear(worth) if worth.side is Side.ABOVE else unsure(worth)
    cost = worth.constant + (worth.gap["difference"] or 0)
    own, constant = w.apart(cost, worth.constant, lambda amount: w.value(worth.metric, amount))
    return raised(
        worth,
        "alarm" if (worth.gap["p"] or 1) <= ALPHA else "note",
        f"Its mistakes cost {own} per {review.words.row}, more than the {constant} of always answering "
        f"{review.words.name(worth.answer)}.",
        "Move the threshold to where the cost is lowest, or do without the model."
        if review.words.binary
        else "Choose each answer by its expected cost, or do without the model.",
    )
