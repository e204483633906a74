"""Probabilities that were rounded, or stated as certain."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from scipy.special import expit, logit

from reportgen.stats.calibration import Reliability, calibration_estimates, certainties, log_odds_of
from reportgen.stats.design import Design
from reportgen.stats.distributions import binomial_p
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally


def calibrated(rows=5000):
    random = np.random.default_rng(0)
    probability = expit(random.normal(-1, 4, rows))
    return probability, random.random(rows) < probability


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("scale", "whole"), [(Scale.PROBABILITY, 1), (Scale.PERCENT, 100)])
@pytest.mark.parametrize("step", [0.1, 0.01, 0.002])
def test_an_exact_end_counts_as_a_quarter_of_the_step(step, scale, whole, dtype):
    probability, truth = calibrated()
    rounded = np.rint(probability / step) * step
    tally = Tally((rounded * whole).astype(dtype), truth, Design(len(truth)))
    x = logit(np.clip(rounded, step / 4, 1 - step / 4))
    assert log_odds_of(tally, scale)(tally.row_scores) == approx(x, abs=1e-4)
    slope = sm.GLM(truth, sm.add_constant(x), sm.families.Binomial()).fit().params[1]
    found = calibration_estimates(tally, scale, Reliability.of(tally, scale))
    assert found["calibration_slope"].value == approx(slope, rel=1e-4)


def test_scores_short_of_the_ends_keep_their_log_odds():
    probability, truth = calibrated()
    tally = Tally(probability, truth, Design(len(truth)))
    assert log_odds_of(tally, Scale.PROBABILITY)(probability) == approx(logit(probability))
    assert certainties(tally, Scale.PROBABILITY) == (0, 0, 1)


def test_contradicted_certainties_are_counted_and_tested():
    scores, truth = np.array([0, 0, 0.01, 0.99, 1, 1]), np.array([0, 1, 0, 1, 1, 0], bool)
    count = np.array([700.0, 9, 50, 50, 288, 3])
    found = certainties(Tally(scores, truth, Design(6, count=count)), Scale.PROBABILITY)
    assert found == (1000, 12, approx(stats.binom.sf(11, 1000, 0.005)))
    in_one_group = Design(6, count=count, group=np.zeros(6, int))
    assert certainties(Tally(scores, truth, in_one_group), Scale.PROBABILITY) == (1000, 12, 1)


def test_plain_zeros_and_ones_are_not_taken_for_rounding():
    truth = np.arange(400) % 2 == 0
    scores = 1.0 * (truth ^ (np.arange(400) < 80))
    assert certainties(Tally(scores, truth, Design(400)), Scale.PROBABILITY).p < 1e-9


@pytest.mark.parametrize(("hits", "rows", "share"), [(1, 1, 0.05), (1, 900, 4e-16), (5100, 10**6, 0.005)])
def test_binomial(hits, rows, share):
    assert binomial_p(hits, rows, share) == approx(stats.binom.sf(hits - 1, rows, share), rel=1e-6, abs=0)
