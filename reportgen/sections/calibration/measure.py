"""The calibration curve, the reliability table, the bands of scores, and the check."""

import numpy as np

from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import numbers
from reportgen.stats import curves
from reportgen.stats.blocks import in_threads
from reportgen.stats.calibration import Reliability
from reportgen.stats.many_classes import class_tally
from reportgen.stats.rates import joined
from reportgen.stats.strata import Strata
from reportgen.stats.tally import Tally

from . import MISCALIBRATED, Banded, Bin, Calibrated, CalibratedLabels, CurvePoint, SmoothCurve, bands, faults

_CURVES = 6  # labels whose curves are kept


def measure(review: Review) -> None:
    bands.refuse_unfit(review)
    config = review.config
    for model in review.models:
        tally, table, scale = model.scores.tally, model.scores.reliability, model.scores.scale
        strata = Strata(tally, scale, config.min_slice_rows) if tally else None
        review.answer(MISCALIBRATED, model, faults.miscalibrated(review, model, strata))
        if strata and table:
            if (
                review.words.binary
                and review.baseline.shares[1] < 0.1
                and curves.bunched(strata.tally, scale)
            ):
                table = Reliability.of(strata.tally, scale, split_top=True)
            model.record(Calibrated(reliability=_bins(strata.tally, table), calibration_curve=_curve(strata)))
        if strata and review.words.binary:
            model.record(Banded(bands=bands.bands(strata, config.bands, review.alpha)))
        if model.scores.class_overalls:
            _record_class_rates(model)
            if review.words.multilabel:
                model.record(CalibratedLabels(calibration_curves=_label_curves(review, model)))


def _bins(tally: Tally, table: Reliability) -> list[Bin]:
    lows, highs = map(numbers, table.intervals(tally, tally.design.level))
    columns = (table.mass / table.mass.sum()).tolist(), table.predicted.tolist(), table.observed.tolist()
    return [
        Bin(share=share, predicted=predicted, observed=observed, low=low, high=high)
        for share, predicted, observed, low, high in zip(*columns, lows, highs)
    ]


def _curve(strata: Strata) -> SmoothCurve:
    rates = strata.curve()
    lows, highs = map(numbers, rates.interval(strata.tally.design.level))
    return [
        CurvePoint(predicted=predicted, observed=observed, low=low, high=high)
        for predicted, observed, low, high in zip(rates.stated.tolist(), rates.observed.tolist(), lows, highs)
    ]


def _record_class_rates(model: ReviewedModel) -> None:
    stated = joined([overall.rates for overall in model.scores.class_overalls]).stated
    for own, predicted in zip(model.results["per_class"].values(), stated.tolist()):
        own["predicted"] = predicted


def _label_curves(review: Review, model: ReviewedModel) -> dict[str, SmoothCurve]:
    """Of the labels with a fault, and then of the commonest."""
    sample, belief = model.sample, review.answers[MISCALIBRATED, model.name].evidence
    scores = sample.output.scores
    assert scores is not None
    faulty = [fault.label for fault in belief.faults if fault.label is not None] if belief else []
    commonest = [model.classes[k] for k in np.argsort(-review.baseline.shares, kind="stable")[:_CURVES]]
    shown = list(dict.fromkeys(faulty + commonest))[:_CURVES]

    def curve(label: str) -> SmoothCurve:
        tally = class_tally(scores, sample.truth, model.classes.index(label), sample.design)
        return _curve(Strata(tally, model.scores.scale, review.config.min_slice_rows))

    return dict(zip(shown, in_threads(curve, shown, sample.design.size)))
