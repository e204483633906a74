"""The ranking curves, and checks of what the scores are."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, Side, clear, not_checked, raised, unsure
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.predictions import Output
from reportgen.results import (
    ModelResults,
    numbers,
)
from reportgen.stats import counts, curves
from reportgen.stats.arrays import Array
from reportgen.stats.scales import Scale
from reportgen.vocabulary import Vocabulary

from . import REVERSED, SCORES_ARE_LABELS, Curve, Direction, Ranked, RankedByClass

_CURVES = 8  # classes whose curves are kept, the worst first, where there are more than `_ALL_CURVES`
_ALL_CURVES = 10


def measure(review: Review) -> None:
    for model in review.models:
        tally, output = model.scores.tally, model.sample.output
        if review.words.binary and tally and tally.both_classes:
            model.record(Ranked(curve=_curve(tally.above, 150)))
        elif rankings := model.scores.rankings:
            model.record(RankedByClass(class_curves=_class_curves(model, rankings.outlines)))
        review.answer(REVERSED, model, _reversed(review.words, model.results))
        review.answer(SCORES_ARE_LABELS, model, _scores_are_labels(output))


def _curve(above: Array, points: int) -> Curve:
    """The ROC and precision-recall curves from the highest threshold down, as precise as a figure shows."""
    at = curves.drawn_counts(above, points)
    fpr, recall, precision = (
        numbers(_significant(f(at))) for f in (counts.fpr, counts.recall, counts.precision)
    )
    return Curve(fpr=fpr, recall=recall, precision=precision)


def _class_curves(model: ReviewedModel, outlines: list[Array]) -> dict[str, Curve]:
    aucs = np.array([estimates["roc_auc"].value for estimates in model.scores.per_class])
    ranked = [int(k) for k in np.argsort(aucs, kind="stable") if not np.isnan(aucs[k])]
    shown = sorted(ranked) if len(aucs) <= _ALL_CURVES else ranked[:_CURVES]
    return {model.classes[k]: _curve(outlines[k], 60) for k in shown}


def direction(words: Vocabulary, model: ModelResults) -> Direction:
    """A class must lie twice its interval's reach below chance, since any of many could be there by luck."""
    metric = words.auc if words.auc in model["metrics"] else None
    backwards = []
    for label, own in model["per_class"].items():
        auc = own["metrics"].get("roc_auc")
        if auc and (high := auc.get("high")) and 2 * high - (auc["value"] or 0) < 0.5:
            backwards.append(label)
    return Direction(metric, Side.of_interval(model["metrics"].get(metric or ""), 0.5), backwards)


def _reversed(words: Vocabulary, model: ModelResults) -> Answer[Direction]:
    found = direction(words, model)
    if found.metric is None:
        return not_checked("Give the model’s scores.")
    if found.overall is Side.BELOW:
        text = f"The scores run backwards: {w.stated(found.metric, model['metrics'])} is below chance."
        action = "Check which class the scores stand for; they were not flipped."
        if model["direction"] == "lower":
            action = "If a high score means positive, remove direction: lower."
        elif words.binary and model["scale"] == "raw" and model["source"] == "loaded":
            action = "If a low score means positive, as with scorecard points, add direction: lower."
        return raised(found, "alarm", text, action)
    if labels := found.reversed_classes:
        worst = min(
            (model["per_class"][k]["metrics"]["roc_auc"] for k in labels), key=lambda e: e["value"] or 0
        )
        text = (
            f"The scores of {w.joined(map(words.name, labels))} run backwards, with an AUC "
            f"{'as low as' if len(labels) > 1 else 'of'} {w.with_interval('roc_auc', worst)}."
        )
        return raised(found, "alarm", text, "Check that each score column is named after the right class.")
    return clear(found) if found.overall is Side.ABOVE else unsure(found)


def _scores_are_labels(output: Output) -> Answer[bool]:
    if output.scores is None:
        return not_checked("Give the model’s scores.")
    pairs = [(0, 100 if output.scale is Scale.PERCENT else 1)]
    pairs += [] if output.scale.calibrated else [(-1, 1), (-1, 0)]
    first = output.scores[..., :100]  # which nearly always settles it
    if not any(all(np.isin(part, pair).all() for part in (first, output.scores)) for pair in pairs):
        return clear(False)
    return raised(
        True,
        "caution",
        "The scores are only ever all or nothing, so each curve has one point and AUC may understate the "
        "model.",
        "Supply its probabilities, or give its labels as prediction.",
    )


def _significant(shares: Array) -> Array:
    """Five decimals, or three digits where that is more, since a rare class is drawn on a log axis."""
    scale = 10.0 ** np.fmax(5, 2 - np.floor(np.log10(np.fmax(shares, 1e-17))))
    return np.asarray(np.round(shares * scale) / scale)
