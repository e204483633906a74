"""The check: where stated and observed rates surely differ, by enough to matter."""

import numpy as np

from reportgen.checks import ALPHA, FEW_EVENTS, NOTICEABLE, Answer, clear, not_checked, raised, unsure
from reportgen.evaluation.measures import Scores
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.sections.curves import REVERSED, SCORES_ARE_LABELS
from reportgen.stats.arrays import Array
from reportgen.stats.calibration import Certainties, certainties
from reportgen.stats.class_rates import RANGES, class_rates
from reportgen.stats.distributions import quantile
from reportgen.stats.intervals import Estimate
from reportgen.stats.rates import Rates, joined
from reportgen.stats.strata import Strata

from . import ENOUGH, Belief, Fault, FaultKind, sentences

_OVERALL_ODDS = 1.1  # the factor by which the odds of all rows may be off
_LOCAL_ODDS = 2.0  # and those of a run of scores, unless that is more than `NOTICEABLE`
_SLOPE = 0.1  # how far the slope may be from 1
_SLOPE_OUTCOMES = 10  # of the rarer kind, below which the slope's standard error cannot be trusted
_SURE = 0.05  # the level at which a fault must pass what is tolerated

Found = list[tuple[float, Fault]]  # each with how many standard errors it amounts to


def miscalibrated(review: Review, model: ReviewedModel, strata: Strata | None) -> Answer[Belief | None]:
    if not (model.scores.overall or model.scores.class_overalls):
        return not_checked("Give the model’s probabilities.")
    if review.answers[SCORES_ARE_LABELS, model.name].status == "raised":
        return not_checked("Give probabilities other than 0 and 1.")
    found = belief(model.scores, strata, model.classes, review.config.min_slice_rows)
    if review.answers[REVERSED, model.name].status == "raised":
        found.faults.insert(0, Fault("backwards"))
    if found.faults:
        text = sentences.finding(review.words, model.results, found)
        return raised(found, "caution", text, sentences.action(found))
    return clear(found) if found.rarer_outcomes >= ENOUGH else unsure(found)


def belief(scores: Scores, strata: Strata | None, classes: list[str], least: int) -> Belief:
    """`strata` are of the scores' tally, and no fewer than `least` rows are named."""
    found = Belief([], None, 0.0, [])
    if scores.class_overalls:
        each = joined([overall.rates for overall in scores.class_overalls])
        rarer = _rarer_outcomes(each, scores)
        untold = [label for label, rows in zip(classes, rarer) if rows < FEW_EVENTS]
        found = Belief(_class_faults(scores, each, classes, least), None, float(np.median(rarer)), untold)
    if not (strata and scores.overall):
        return found
    rates, sure = scores.overall.rates, certainties(strata.tally, strata.scale)
    outcomes = _rarer_outcomes(rates, scores).item()
    broad = _overall(rates, strata.slack, [None])
    broad += _slope(scores.metrics["calibration_slope"], strata, sure, outcomes)
    faults = _surest(broad) or _surest(_in_runs(strata))[:1]
    if sure.p <= ALPHA:
        faults = [*(fault for fault in faults if fault.kind != "certain"), Fault("certain")]
    return Belief(faults + found.faults, sure, outcomes, found.untold)


def _rarer_outcomes(rates: Rates, scores: Scores) -> Array:
    """The effective rows with the rarer outcome, which sharp probabilities do not make more."""
    size = np.minimum(rates.size, scores.sample.design.rows)
    return np.asarray(np.nan_to_num(size * np.minimum(rates.observed, 1 - rates.observed)))


def _surest(found: Found) -> list[Fault]:
    return [fault for _, fault in sorted(found, key=lambda pair: -pair[0])]


def _off(rates: Rates, slack: float, tolerated: Array, tested: Array) -> list[tuple[int, float]]:
    """The cells that are surely off, with their departures. The tests share one false-alarm rate."""
    alpha = ALPHA / max(int(tested.sum()), 1)
    off = tested & rates.surely_off(alpha, slack) & rates.surely_off(_SURE, np.maximum(tolerated, slack))
    return list(zip(np.flatnonzero(off).tolist(), rates.departure(slack)[off].tolist()))


def _fault(kind: FaultKind, rates: Rates, at: int, label: str | None) -> Fault:
    return Fault(kind, float(rates.stated[at]), float(rates.observed[at]), label)


def _overall(rates: Rates, slack: float, labels: list[str] | list[None]) -> Found:
    off = _off(rates, slack, rates.odds_apart(_OVERALL_ODDS), np.ones(len(labels), bool))
    return [
        (abs(z), _fault("too low overall" if z > 0 else "too high overall", rates, at, labels[at]))
        for at, z in off
    ]


def _local(rates: Rates, slack: float, tested: Array, labels: list[str] | list[None]) -> Found:
    off = _off(rates, slack, np.minimum(rates.odds_apart(_LOCAL_ODDS), NOTICEABLE), tested)
    return [
        (abs(z), _fault("certain" if rates.stated[at] in (0, 1) else "off", rates, at, labels[at]))
        for at, z in off
    ]


def _in_runs(strata: Strata) -> Found:
    """In the tenths of the scores, and in their top hundredth and thousandth."""
    tally = strata.tally
    edges = strata.merged(np.append(tally.quantiles(10), [tally.quantiles(n)[-2] for n in (100, 1000)]))
    tested = strata.rows(edges).sum(axis=0) >= strata.least
    return _local(strata.rates(edges), strata.slack, tested, [None] * len(tested))


def _slope(slope: Estimate, strata: Strata, sure: Certainties, outcomes: float) -> Found:
    """A probability that was rounded to 0 or 1 has no known log-odds, so such rows widen the tolerance."""
    if not slope.method or outcomes < _SLOPE_OUTCOMES:
        return []
    tally, off = strata.tally, slope.value - 1
    error = (slope.value - slope.low if off > 0 else slope.high - slope.value) / quantile(tally.design.level)
    unknown = strata.slack * sure.rows / tally.design.rows * tally.totals.sum() / tally.totals.min()
    error *= 1 + _SLOPE_OUTCOMES / 2 / outcomes  # few outcomes make it too small just when the slope is off
    if abs(off) <= max(quantile(1 - ALPHA) * error, _SLOPE + 2 * unknown + quantile(1 - _SURE) * error):
        return []
    return [(float(abs(off) / error), Fault("too extreme" if off < 0 else "too timid"))]


def _class_faults(scores: Scores, each: Rates, classes: list[str], least: int) -> list[Fault]:
    """The surest fault of each class that has one, the surest first."""
    sample = scores.sample
    assert sample.output.scores is not None
    rates, rows, slack = class_rates(sample.output.scores, scores.scale, sample.truth, sample.design)
    found = _overall(each, slack, classes)
    found += _local(rates, slack, rows >= least, [label for label in classes for _ in range(RANGES)])
    by_class: dict[str | None, Fault] = {}
    for fault in _surest(found):
        by_class.setdefault(fault.label, fault)
    return list(by_class.values())
