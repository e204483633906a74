"""A column's own power, the seeded sample, and the intervals between two shares."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.stats import fisher_exact
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep

from reportgen.stats import shares
from reportgen.stats.design import Design
from reportgen.stats.many_classes import proportion
from reportgen.stats.separation import Separator, ordered_auc
from reportgen.stats.subsample import subsample


@pytest.mark.parametrize(("weighted", "empty", "sign"), list(product((False, True), (0, 0.3), (1, -1))))
def test_the_auc_of_numbers_is_the_best_over_directions_and_places_of_the_empty(weighted, empty, sign):
    random = np.random.default_rng(0)
    y = random.random(300) < 0.3
    values = np.where(random.random(300) < empty * (1 + y), np.nan, np.rint(2 * random.normal(sign * y)))
    weight = random.lognormal(size=300) if weighted else None
    aucs = [
        roc_auc_score(y, np.nan_to_num(values, nan=place), sample_weight=weight)
        for place in np.arange(-12.5, 13)
    ]
    assert ordered_auc(values, y, Design(300, weight=weight)) == approx(max(max(aucs), 1 - min(aucs)))


def test_the_auc_of_categories_leaves_each_pair_out():
    random = np.random.default_rng(1)
    codes = random.integers(-1, 12, 120)
    y = random.random(120) < 0.1 + codes / 25

    def rate(row):
        others = (codes == codes[row]) & (np.arange(120) != row)
        return round((y[others].sum() + y.mean()) / (others.sum() + 1), 12)

    pairs = product(np.flatnonzero(y), np.flatnonzero(~y))
    expected = 0.5 + np.mean([(codes[a] != codes[b]) * np.sign(rate(a) - rate(b)) for a, b in pairs]) / 2
    assert expected > 0.6
    assert Separator(y.astype(np.int8), Design(120), 3).of_categories(codes).auc == approx([expected])


def test_categories_that_only_remember_their_group_have_no_power():
    random = np.random.default_rng(2)
    group = np.arange(3000) // 10
    y = (random.random(300) < 0.4).astype(np.int8)[group]
    assert Separator(y, Design(3000), 3).of_categories(group).auc == approx([1])
    assert Separator(y, Design(3000, group=group), 3).of_categories(group).auc == approx([0.5], abs=0.02)


@pytest.mark.parametrize("counted", [False, True])
def test_a_sample_keeps_the_rare_class_and_stands_for_all(counted):
    truth = (np.arange(50_000) < 100).astype(np.int8)
    whole = Design(50_000, count=np.full(50_000, 3.0) if counted else None)
    rows, design = subsample(truth, whole, 2000, np.random.default_rng(0))
    assert truth[rows].sum() == (300 if counted else 100) and len(rows) == approx(2000, rel=0.08)
    assert design.mean(truth[rows]) == approx(0.002, rel=0.08)


def share(hits, rows):
    return proportion(np.arange(rows) < hits, Design(rows))


@pytest.mark.parametrize(("a", "b"), [((56, 70), (48, 80)), ((0, 20), (6, 25)), ((10, 10), (19, 20))])
def test_two_shares_against_statsmodels_and_scipy(a, b):
    gap = shares.gap(share(*a), share(*b))
    assert (gap.low, gap.high) == approx(confint_proportions_2indep(*a, *b, method="newcomb"))
    table = [[hits, rows - hits] for hits, rows in (a, b)]
    tail = min(fisher_exact(table, side).pvalue for side in ("less", "greater"))
    assert shares.differ_p(a[0] / a[1], a[1], b[0] / b[1], b[1]) == approx(min(2 * tail, 1))


def test_a_ratio_is_near_the_score_interval_and_has_ends_at_zero():
    ratio = shares.ratio_of(share(120, 400), share(250, 500))
    expected = confint_proportions_2indep(120, 400, 250, 500, compare="ratio", method="score")
    assert (ratio.low, ratio.high) == approx(expected, abs=0.003)
    none = shares.ratio_of(share(0, 50), share(20, 50))
    assert none.low == 0 and 0.1 < none.high < 0.3
