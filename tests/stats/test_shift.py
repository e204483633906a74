"""The population stability index, and differences between independent samples."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from reportgen.stats import shift
from reportgen.stats.design import Design
from reportgen.stats.intervals import Estimate
from reportgen.stats.unpaired import Measured, unpaired


def psi(before, after, count=None):
    before, after = np.asarray(before, float), np.asarray(after, float)
    return shift.of_numbers(before, Design(len(before), count=count), after, Design(len(after))).psi


def test_the_index_is_the_sum_of_both_divergences():
    random = np.random.default_rng(0)
    before, after = random.normal(size=1000), random.normal(0.4, 1.2, size=700)
    edges = [-np.inf, *np.sort(before)[99:900:100], np.inf]
    a, b = (pd.cut(values, edges).value_counts().to_numpy() for values in (before, after))
    assert psi(before, after) == pytest.approx(stats.entropy(a, b) + stats.entropy(b, a))


def test_counts_are_repeated_rows():
    random = np.random.default_rng(1)
    before, count, after = random.normal(size=50), random.integers(1, 9, 50), random.normal(size=30)
    assert psi(before, after, count.astype(float)) == pytest.approx(psi(np.repeat(before, count), after))


@pytest.mark.parametrize("common", [0, 1])
def test_a_rare_value_is_seen_on_either_side_of_a_tie(common):
    before, after = [common] * 98 + [1 - common] * 2, [common] * 50 + [1 - common] * 50
    assert psi(before, after) == pytest.approx(0.48 * np.log(98 / 50) + 0.48 * np.log(50 / 2))


def test_empty_cells_are_a_bin_and_an_empty_bin_has_half_a_row():
    assert psi([1] * 10, [1, np.nan]) == pytest.approx(0.5 * np.log(2) + 0.45 * np.log(10))


def share(hits, rows, level=0.95):
    return Measured(Estimate(hits / rows, *proportion_confint(hits, rows, 1 - level, "wilson")), level)


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (0, 10, 0, 20), (10, 10, 3, 200)])
def test_two_shares_get_newcombes_interval(counts):
    gap = unpaired(share(*counts[:2]), share(*counts[2:]))
    assert (gap.low, gap.high) == pytest.approx(confint_proportions_2indep(*counts, method="newcomb"))
    assert (gap.p < 0.05) == (gap.low > 0 or gap.high < 0)


def test_two_means_at_different_levels_get_welchs_test():
    a, b = np.random.default_rng(2).normal(size=(2, 12)) * [[1], [3]]

    def mean(values, level):
        ends = stats.ttest_1samp(values, 0).confidence_interval(level)
        return Measured(Estimate(values.mean(), *ends), level, len(values) - 1)

    gap, welch = unpaired(mean(a, 0.9), mean(b, 0.99)), stats.ttest_ind(a, b, equal_var=False)
    assert (gap.low, gap.high, gap.p) == pytest.approx((*welch.confidence_interval(0.9), welch.pvalue))
