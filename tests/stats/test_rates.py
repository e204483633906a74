"""Stated against observed rates: the test's level, and sound intervals on extreme samples."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from reportgen.stats import expected
from reportgen.stats.design import Design
from reportgen.stats.rates import Rates
from reportgen.stats.scales import Scale
from reportgen.stats.strata import Strata
from reportgen.stats.tally import Tally

ROWS = 12


@pytest.mark.parametrize(("rows", "stated"), list(product((10, 300, 20_000), (1e-5, 0.002, 0.1, 0.5, 0.999))))
def test_the_test_keeps_its_level_by_the_exact_binomial(rows, stated):
    events = np.arange(rows + 1.0)
    off = Rates.of(np.full(rows + 1, stated), np.array([rows - events, events]), None).surely_off(0.003)
    assert binom.pmf(events[off], rows, stated).sum() <= 0.003
    tail = np.minimum(binom.cdf(events, rows, stated), binom.sf(events - 1, rows, stated))
    assert off[tail < 1e-5].all()


@pytest.mark.parametrize(
    "roles",
    [
        {},
        {"group": np.zeros(ROWS, int)},
        {"group": np.arange(ROWS) // 3, "weight": 1.1 + np.arange(ROWS)},
        {"weight": np.resize([1e-24, 1, 1e-12, 3e-13, 1e-24], ROWS)},
        {"count": np.resize([3e9, 1, 7e12], ROWS)},
    ],
)
def test_extreme_samples_have_sound_intervals(roles):
    design, mixed = Design(ROWS, **roles), np.arange(ROWS) % 3 == 0
    scores = [np.linspace(0.01, 0.99, ROWS), np.full(ROWS, 0.3), 1.0 * mixed, 1.0 - mixed, np.ones(ROWS)]
    for stated, truth in product(scores, (mixed, mixed | True, mixed & False)):
        tally = Tally(stated, truth, design)
        curve = Strata(tally, Scale.PROBABILITY, 1).curve()
        assert np.isfinite([curve.stated, curve.observed]).all()
        low, high = curve.interval(0.95)
        assert (np.isnan(low) | ((low <= curve.observed) & (curve.observed <= high) & (low < high))).all()
        ratio = expected.of_tally(tally, Scale.PROBABILITY, design.mean(stated)).oe_ratio
        assert ratio.reason or (0 <= ratio.low <= ratio.value <= ratio.high and ratio.low < ratio.high)
