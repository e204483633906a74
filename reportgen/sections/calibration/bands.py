"""Bands of scores, with what happened in each."""

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.evaluation.review import Review
from reportgen.results import estimate_data, number
from reportgen.stats import curves
from reportgen.stats.arrays import Array, ratio
from reportgen.stats.rates import Rates
from reportgen.stats.strata import Strata

from . import Band


def refuse_unfit(review: Review) -> None:
    config = review.config
    if not config.given("bands"):
        return
    where, scales = config.where("bands"), [m.scores.scale for m in review.models if m.scores.tally]
    if not (review.words.binary and scales):
        raise ReportgenError(f"{where}: bands need two classes and a model with scores. Remove the key.")
    if isinstance(config.bands, int):
        return
    if len({scale.calibrated for scale in scales}) > 1:
        raise ReportgenError(
            f"{where}: one list of edges cannot cut both raw scores and probabilities. Give a number "
            "of bands."
        )
    if scales[0].calibrated and not all(0 <= edge <= 1 for edge in config.bands):
        raise ReportgenError(
            f"{where}: the scores are probabilities, so edges lie from 0 to 1. Write 5% as 0.05."
        )


def bands(strata: Strata, wanted: int | list[float], alpha: float) -> list[Band]:
    """The riskiest comes first. One with too few rows is left out."""
    places, limits = _cuts(strata, wanted)
    filled = np.flatnonzero(np.diff(places))
    edges = np.unique(places)
    rates, rows, mass = strata.rates(edges), strata.rows(edges), strata.mass(edges)
    totals, shown = strata.tally.totals, (rows.sum(axis=0) >= strata.least) & mass.any(axis=0)
    capture, lift = ratio(mass[1], totals[1]), ratio(rates.observed, totals[1] / totals.sum())
    understated = _understated(strata, rates, shown, alpha / max(int(shown.sum()), 1))
    observed = rates.estimates(strata.tally.design)
    return [
        Band(
            edges=[number(edge) for edge in sorted(limits[filled[at] : filled[at] + 2])],
            rows=int(rows[:, at].sum()),
            events=int(rows[1, at]),
            predicted=number(rates.stated[at]),
            observed=estimate_data(observed[at]),
            capture=number(capture[at]),
            lift=number(lift[at]),
            understated=bool(understated[at]),
        )
        for at in np.flatnonzero(shown)[::-1]
    ]


def _cuts(strata: Strata, wanted: int | list[float]) -> tuple[Array, list[float]]:
    """The bands' ends from the safest to the riskiest: as places in the tally, and as thresholds."""
    tally, scale = strata.tally, strata.scale
    safest, riskiest = scale.as_given(-np.inf), scale.as_given(np.inf)
    if isinstance(wanted, int):
        count = max(min(wanted, tally.design.rows // strata.least), 1)
        places = strata.merged(tally.quantiles(count))[1:-1]
        limits = [scale.threshold(tally.cut(place)) for place in places]
    else:
        limits = sorted(set(wanted), key=lambda edge: scale.cut(edge, np.dtype(float)))
        places = curves.places_at(tally, scale, np.array(limits))
    return np.concatenate([[0], places, [len(tally)]]), [safest, *limits, riskiest]


def _understated(strata: Strata, rates: Rates, shown: Array, alpha: float) -> Array:
    """Whether the observed rate is surely above the stated one.

    Raw scores state only an order, so there it must be surely above that of a band that they call riskier.
    """
    if strata.scale.calibrated:
        return rates.surely_above(alpha, strata.slack)
    low, high = rates.interval(1 - alpha)
    lowest_from_here = np.fmin.accumulate(np.where(shown, high, np.nan)[::-1])[::-1]
    return np.asarray(low > lowest_from_here)
