"""Accepting the most confident answers, and sending the rest to people.

That is a two-class task of its own: the confidence is the score, and a right answer is the event. The
accuracy of those accepted is its precision and their share its alert rate, so a threshold rule tunes the cut.
"""

from dataclasses import replace

import numpy as np

from reportgen.config import Rule
from reportgen.errors import ReportgenError, quoted
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.measures import Scores, Setting
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.evaluation.thresholds import Point
from reportgen.evaluation.tuning import choose, cross_fit
from reportgen.predictions import Coded, Output, Sample
from reportgen.results import metrics_data, numbers
from reportgen.stats import counts, folds
from reportgen.stats.arrays import Array
from reportgen.stats.distributions import quantile
from reportgen.stats.intervals import wilson
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally

from . import AcceptanceCurve, Accepted, Accepting, Accepts

_POINTS = 50
_DIGITS = 12  # so that 1 - 0.9 is as sure as 0.1


def measure(review: Review, model: ReviewedModel) -> None:
    wanted = review.config.accept
    if review.setting.task == "multiclass" and model.scores.tally:
        ranked = _right_or_wrong(model) if model.run.invalid_allowed else model.scores
        assert ranked and ranked.tally
        model.record(Accepting(acceptance=_curve(ranked.tally, review.config.min_slice_rows)))
    if not (wanted or (review.words.binary and review.config.all_models[model.number].confidence)):
        return
    if (rows := _right_or_wrong(model)) is None:
        if not any(other.results["scale"] for other in review.models):
            raise ReportgenError(
                f"{review.config.where('accept')}: {quoted(model.name)} does not say how sure it is. Give "
                "its scores or its confidence."
            )
        return
    assert rows.tally
    model.record(Accepting(acceptance=_curve(rows.tally, review.config.min_slice_rows)))
    if wanted:
        model.record(Accepts(accept=_accepted(review, model, rows, wanted.accuracy)))


def _right_or_wrong(model: Assessment) -> Scores | None:
    """An invalid answer shows without its label, so it ranks below every cut."""
    sample, decisions = model.sample, model.decisions()
    if (confidence := _confidence(model, decisions.predicted)) is None:
        return None
    if decisions.predicted.min() < 0:
        confidence = np.where(decisions.predicted < 0, -np.inf, confidence)
    setting = Setting("binary", 2, None, model.scores.setting.weight_unit)
    return Scores(
        setting,
        Sample(decisions.right.view(np.int8), Output(scores=confidence, scale=Scale.RAW), sample.design),
    )


def _confidence(model: Assessment, predicted: Array) -> Array | None:
    """The probability of the answer given; of several labels, the least. Raw scores stand in for it by the
    answer's own score or, with a threshold, by their distance from it."""
    output, scale = model.sample.output, model.scores.scale
    if output.confidence is not None:
        return scale.probability(output.confidence)
    if output.scores is None:
        return None
    if model.scores.setting.task == "multiclass":
        return output.scores[predicted, np.arange(len(predicted))].astype(float)
    cut = next(point.cut for point in model.points if point.cut is not None)
    chance = scale.probability(output.scores)
    sides = (chance, 1 - chance) if scale.calibrated else (output.scores - cut, cut - output.scores)
    return np.asarray(np.atleast_2d(np.where(predicted == 1, *sides).round(_DIGITS)).min(axis=0))


def _curve(tally: Tally, least: int) -> AcceptanceCurve:
    """Wilson's intervals, on as many rows as the design makes them worth."""
    at, design = tally.counts(tally.quantiles(_POINTS)[-2::-1]), tally.design
    coverage, accuracy = counts.alert_rate(at), counts.precision(at)
    shown = (coverage * design.rows >= least) | (coverage == 1)
    coverage, accuracy = coverage[shown], accuracy[shown]
    sizes = np.minimum(coverage * design.effective_rows, design.effective_size)
    low, high = wilson(accuracy, sizes, quantile(design.level))
    return AcceptanceCurve(
        coverage=coverage.tolist(), accuracy=accuracy.tolist(), low=numbers(low), high=numbers(high)
    )


def _accepted(review: Review, model: ReviewedModel, rows: Scores, target: float) -> Accepted:
    rule, tuned_on, other = Rule(precision=target), "reference", model.reference
    if other is None and model.run.tuning:
        tuned_on, other = "training", model.on(model.run.tuning())
    tuning = _right_or_wrong(other) if other else None
    cut = _cut(tuning or rows, rule)
    point = Point(cut, cut, rule)
    if tuning is None:
        tuned_on, (rows, fold) = "evaluated", _folded(rows, review.config.seed)
        if rows.tally and rows.tally.both_classes:  # or else there was nothing to choose
            crossed, valid = cross_fit(rows, [rule], fold), rows.sample.output.scores != -np.inf
            unseen, seen = (flags & valid for flags in crossed[0]) if crossed else (None, None)
            point = replace(point, tuned_on="evaluated", unseen=unseen, seen=seen)
    accepted = Assessment(model.name, rows, [point])
    estimates, design = accepted.estimates(), rows.sample.design
    coverage, accuracy = estimates["alert_rate"], estimates["precision"]
    accuracy = accuracy if accuracy.defined else replace(accuracy, reason="none is accepted")
    model.offered |= {"coverage": {None: coverage}, "accepted_accuracy": {None: accuracy}}
    return Accepted(
        target=target,
        threshold=cut if np.isfinite(cut) else None,
        tuned_on=tuned_on,
        referred=design.take(np.flatnonzero(~accepted.decisions().predicted)).rows,
        metrics=metrics_data({"coverage": coverage, "accuracy": accuracy}),
    )


def _cut(rows: Scores, rule: Rule) -> float:
    """Infinite where no answer can be accepted."""
    assert rows.tally
    least_valid = float(rows.tally.scores.min(initial=np.inf, where=rows.tally.scores > -np.inf))
    if choices := choose(rows, [rule]):
        return max(float(choices[0].cut), least_valid) if choices[0].met[0] else np.inf
    return least_valid if rows.tally.totals[1] else np.inf  # all are right, or all wrong


def _folded(rows: Scores, seed: int) -> tuple[Scores, Coded]:
    sample = rows.sample
    keys = [key for key in (sample.output.scores, sample.design.weight) if key is not None]
    parts, count, fold = folds.deal(sample.truth, keys, sample.design, seed)
    if parts is not None:
        sample = sample.take(parts)
        rows = Scores(rows.setting, replace(sample, design=replace(sample.design, count=count)))
    return rows, Coded(fold, [str(number) for number in range(folds.FOLDS)])
