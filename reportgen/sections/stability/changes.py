"""The evaluated figures set against those of the reference and of the previous report."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, FEW_EVENTS, NOTICEABLE, Answer, clear, not_checked, raised, unsure
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.partitions import part_results
from reportgen.evaluation.previous import Previous, PreviousModel
from reportgen.evaluation.review import Review, ReviewedModel, class_rows
from reportgen.predictions import Earlier, Predictions, Sample
from reportgen.results import DifferenceData, Metrics, difference_data, estimate_data
from reportgen.stats import curves, shift
from reportgen.stats.catalogue import METRICS
from reportgen.stats.intervals import Estimate
from reportgen.stats.unpaired import unpaired
from reportgen.stored import refusing_damage

from . import (
    WORSE_THAN_PREVIOUS,
    WORSE_THAN_REFERENCE,
    AgainstPrevious,
    AgainstReference,
    Fall,
    HasPrevious,
    HasReference,
    PreviousFigures,
    PreviousReport,
    ReferenceRows,
    ScoreShift,
)
from .ranking import ranking_is_lost, ranks

_SIZEABLE = 0.02  # a fall in a share or an AUC
_AS_A_SHARE = 2.5  # a loss or a cost must rise by this many times such a figure, as a part of itself


def against_reference(review: Review) -> None:
    earlier = review.predictions.earlier
    if review.reference and earlier:
        review.record(HasReference(reference=_reference_rows(earlier, review.reference)))
    for model in review.models:
        if not (earlier and model.reference):
            review.answer(WORSE_THAN_REFERENCE, model, not_checked("Name earlier rows under reference."))
            continue
        there, psi = part_results(model.reference), _psi(model.reference.sample, model.sample, review)
        differences = {
            name: difference_data(unpaired(now, then))
            for name in model.results["metrics"]
            if (now := model.measured(name)) and (then := model.reference.measured(name))
        }
        model.record(AgainstReference(reference={**there, "differences": differences, "psi": psi}))
        model.offered["psi"] = {None: Estimate(psi)}
        if drawn := _score_shift(model, model.reference):
            review.drawn.append(drawn)
        name = "the reference" if earlier.name == "reference" else w.named(earlier.name)
        action = f"Expect the evaluated figure in use, and find how these {review.words.row_plural} differ."
        if model.run.source != "fitted":
            action = f"If the model was trained on {name}, the fall may be overfitting. {action}"
        compared = there["metrics"], differences, f"on {name}"
        answer = _unranked(review, model, *compared) or _worse(review, model, *compared, action)
        review.answer(WORSE_THAN_REFERENCE, model, answer)


def against_previous(review: Review) -> None:
    if review.previous:
        review.record(HasPrevious(previous=_previous_report(review.previous)))
    for model in review.models:
        if model.previous:
            _against_previous(review, model, model.previous)
        else:
            advice = "It has no model of this name." if review.previous else "Name its file under previous."
            review.answer(WORSE_THAN_PREVIOUS, model, not_checked(advice))


def _against_previous(review: Review, model: ReviewedModel, previous: PreviousModel) -> None:
    metrics, differences = {}, {}
    for name in model.results["metrics"]:
        now, then = model.measured(name), previous.measured(name, model.points[0])
        if now and name in previous.stored["metrics"]:
            metrics[name], differences[name] = (
                estimate_data(then.estimate),
                difference_data(unpaired(now, then)),
            )
    same = _same_labels(review.results["provenance"], previous.report.results["provenance"])
    threshold = previous.stored.get("threshold")
    figures = PreviousFigures(
        name=previous.stored["name"],
        threshold=threshold if isinstance(threshold, float | int) else None,
        metrics=metrics,
        differences=differences,
        same_labels=same,
    )
    model.record(AgainstPrevious(previous=figures))
    rows = review.words.row_plural
    action = (
        "The labels are the same, so look for the change in the model."
        if same
        else f"The {rows} may differ too: run the earlier model on these {rows} to tell which is the cause."
    )
    compared = metrics, differences, "in the previous report"
    answer = _unranked(review, model, *compared) or _worse(review, model, *compared, action)
    review.answer(WORSE_THAN_PREVIOUS, model, answer)


def _same_labels(now: Mapping[str, object], then: Mapping[str, object]) -> bool:
    """Whether the true labels are the same, in the same order, and so are the ids where both have them."""
    ids = now.get("ids_sha256"), then.get("ids_sha256")
    return now["labels_sha256"] == then.get("labels_sha256") and (None in ids or ids[0] == ids[1])


def _unranked(
    review: Review, model: ReviewedModel, then: Metrics, differences: dict[str, DifferenceData], place: str
) -> Answer[Fall] | None:
    """Two-class scores that ranked then and do not now, which the primary metric need not show."""
    name, scores = "roc_auc", model.sample.output.scores
    if not review.words.binary or scores is None or name not in differences or not ranks(name, then[name]):
        return None
    now, gap = model.results["metrics"][name], differences[name]
    if scores.min() == scores.max() and model.sample.design.effective_size >= FEW_EVENTS:
        fault = "are constant"
    elif gap["p"] is not None and gap["p"] <= ALPHA / 3 and ranking_is_lost(name, now, then[name]):
        fault = "rank little or no better than chance"
    else:
        return None
    text = (
        f"The scores {fault} on the evaluated {review.words.row_plural}: {METRICS[name].title} is "
        f"{w.value(name, now)}, against {w.value(name, then[name])} {place}."
    )
    action = "Find whether the scoring has failed, or the earlier figure came from the training data."
    return raised(Fall(name, gap), "alarm", text, action)


def _worse(
    review: Review,
    model: ReviewedModel,
    then: Metrics,
    differences: dict[str, DifferenceData],
    place: str,
    action: str,
) -> Answer[Fall]:
    """One test, of the primary metric or else of the first in the headline that both sides can test."""
    names = [name for name in (*review.results["headline"], "accuracy") if METRICS[name].sign]
    name = next((name for name in names if name in differences and differences[name]["p"] is not None), None)
    if name is None:
        return Answer("unsure")
    metric, gap, earlier = METRICS[name], differences[name], then[name]
    assert gap["difference"] is not None and gap["low"] is not None and gap["high"] is not None
    unit = metric.range[1] - metric.range[0]
    if math.isinf(unit) or (metric.sign < 0 and not metric.percent):
        unit = _AS_A_SHARE * abs(earlier["value"] or 0)
    fall, at_worst = -metric.sign * gap["difference"], -gap["low"] if metric.sign > 0 else gap["high"]
    evidence = Fall(name, gap)
    if (gap["p"] or 0) / 2 > ALPHA or fall <= _SIZEABLE * unit:
        return clear(evidence) if at_worst <= NOTICEABLE * unit else unsure(evidence)
    now, before = w.against(name, model.results["metrics"][name], earlier["value"] or 0)
    text = (
        f"{metric.title} has {'fallen' if metric.sign > 0 else 'risen'} from {before} {place} to {now}, a "
        f"change of {w.change_with_interval(name, gap)}."
    )
    return raised(evidence, "alarm" if fall >= NOTICEABLE * unit else "caution", text, action)


def _reference_rows(earlier: Earlier, rows: Predictions) -> ReferenceRows:
    return ReferenceRows(
        name=earlier.name,
        rows=rows.design.rows,
        class_counts=dict(zip(rows.classes, map(int, class_rows(rows)))),
        dropped=earlier.dropped,
        trained_on=earlier.trained_on,
    )


def _previous_report(previous: Previous) -> PreviousReport:
    then = previous.results
    report = PreviousReport(
        title=then["title"],
        version=str(then["card"].get("version", "")),
        date=str(then["card"].get("date", "")),
        rows=then["rows"],
        confidence_level=then["confidence_level"],
    )
    if then["task"] == "binary":
        with refusing_damage(previous.path):
            report["positive_rate"] = float(then["data"]["class_shares"][then["classes"][1]])
    return report


def _psi(then: Sample, now: Sample, review: Review) -> float:
    """Of the score, the confidence or the answers. With several labels, all their cells are pooled."""
    values, designs = [], []
    for sample in (then, now):
        output, design = sample.output, replace(sample.design, group=None)
        scores = output.own_scores(review.setting.task)
        own = output.predicted if scores is None else scores
        assert own is not None
        if own.ndim == 2:
            design = design.take(np.tile(np.arange(design.size), len(own)))
            if scores is None:  # a category for each label's yes and for its no
                own = own + 2 * np.arange(len(own))[:, None]
        values.append(own.ravel())
        designs.append(design)
    if scores is None:
        return shift.of_categories(
            values[0], designs[0], values[1], designs[1], 2 * review.setting.classes
        ).psi
    return shift.of_numbers(values[0], designs[0], values[1], designs[1]).psi


def _score_shift(model: Assessment, reference: Assessment) -> ScoreShift | None:
    now, then, scale = model.scores.tally, reference.scores.tally, model.scores.scale
    if now is None or then is None:
        return None
    log_odds = curves.bunched(then, scale)
    edges = curves.histogram_edges(then, scale, log_odds, scale.probability(now.scores[[0, -1]]).tolist())
    before, after = (
        (tally.totals @ curves.histogram(tally, scale, edges) / tally.totals.sum()).tolist()
        for tally in (then, now)
    )
    return ScoreShift(model.name, log_odds, edges.tolist(), before, after)
