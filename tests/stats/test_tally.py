"""The quick ways to sort, tally and sum by group, against the plain ones."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_curve

from reportgen.stats import blocks, curves, sorting
from reportgen.stats.design import Design
from reportgen.stats.ranking import ranking_estimates
from reportgen.stats.tally import Tally

from .samples import weights

ROWS = 5000
RANDOM = np.random.default_rng(0)
SCORES = {
    "distinct": RANDOM.normal(size=ROWS),
    "tied, with both zeros": RANDOM.normal(size=ROWS).round(1),
    "float32": RANDOM.normal(size=ROWS).astype(np.float32),
    "apart in the last digits": RANDOM.integers(-40, 40, ROWS) * (1 + 2e-16 * RANDOM.integers(0, 9000, ROWS)),
    "extreme": RANDOM.choice([-1.7e308, -5e-324, 0, 5e-324, 1e-320, 1.7e308], ROWS),
    "constant": np.ones(ROWS),
}
TRUTH = RANDOM.random(ROWS) < 0.1
COUNT = RANDOM.integers(1, 5, ROWS).astype(float)
DESIGNS = {
    "plain": Design(ROWS),
    "weights": Design(ROWS, weight=weights(ROWS)),
    "all": Design(ROWS, count=COUNT, weight=weights(ROWS), group=np.arange(ROWS) % 700),
}


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_a_tally_holds_each_classs_mass_from_each_score_up(scores, design):
    tally, (distinct, place) = Tally(scores, TRUTH, design), np.unique(scores, return_inverse=True)
    assert np.array_equal(tally.scores, distinct)
    assert np.array_equal(tally.cells, place + len(distinct) * TRUTH)
    for found, mass in ((tally.above, design.mass), (tally.rows_above, design.count)):
        at = np.bincount(place + len(distinct) * TRUTH, mass, 2 * len(distinct)).reshape(2, -1)
        np.testing.assert_allclose(found[:, :-1], at[:, ::-1].cumsum(axis=1)[:, ::-1])


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_merging_the_negatives_between_positives_changes_no_ranking(scores, design):
    whole, merged = (ranking_estimates(Tally(scores, TRUTH, design, for_ranking=b))[0] for b in (False, True))
    for name, own in whole.items():
        assert (merged[name].value, merged[name].low, merged[name].high) == approx(
            (own.value, own.low, own.high)
        )
        np.testing.assert_allclose(merged[name].influence(), own.influence(), atol=1e-12)


@pytest.mark.parametrize("largest", [10, 2**62])
def test_integers_sort_with_their_rows(largest):
    numbers = np.random.default_rng(0).integers(0, largest, 100)
    ordered, order = sorting.integers_with_rows(numbers)
    assert ordered.tolist() == numbers[order].tolist() == sorted(numbers)
    assert sorted(order) == list(range(100))


@pytest.mark.parametrize("cores", [1, 2, 5])
def test_long_keys_sort_alike_on_any_number_of_cores(cores, monkeypatch):
    monkeypatch.setattr(blocks, "cores", lambda: cores)
    random, rows = np.random.default_rng(0), 17 * blocks.BLOCK
    for keys in (random.normal(size=rows).round(3), 2**62 + random.integers(0, 5000, rows)):
        assert np.array_equal(sorting.with_rows(keys)[1], np.argsort(keys, kind="stable"))


def test_order_by_is_lexsort():
    keys = [TRUTH, COUNT, SCORES["tied, with both zeros"]]
    assert np.array_equal(sorting.order_by(keys), np.lexsort(keys[::-1]))


@pytest.mark.parametrize("values", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("edges", [1, 2, 300])
def test_bins_are_those_of_searchsorted(values, edges):
    edges = np.sort(values[:edges])
    values = np.append(np.tile(values, 15), [-np.inf, np.inf, np.nan]).astype(values.dtype)
    assert np.array_equal(blocks.bins_of(values, edges), np.searchsorted(edges, values, side="right"))


def test_a_curve_drawn_from_an_outline_lies_on_the_whole_curve():
    scores = SCORES["distinct"] + TRUTH
    at = curves.drawn_counts(curves.outline(Tally(scores, TRUTH, DESIGNS["plain"])), 60)
    fp, tp = at.fp / np.sum(~TRUTH), at.tp / TRUTH.sum()
    assert set(zip(fp, tp)) < set(zip(*roc_curve(TRUTH, scores, drop_intermediate=False)[:2]))
    assert (fp[0], tp[0], fp[-1], tp[-1]) == (0, 0, 1, 1)
    assert max(np.diff(fp).max(), np.diff(tp).max()) < 1 / 50


@pytest.mark.parametrize("size", [2, 90])
def test_squared_sums_by_group(size):
    design, values, index = (
        DESIGNS["all"],
        SCORES["distinct"],
        np.random.default_rng(0).integers(0, size, ROWS),
    )
    by_group = pd.Series(values * design.mass).groupby([index, design.group]).sum()
    assert design.squared_sums(values, index, size) == approx((by_group**2).groupby(level=0).sum().to_numpy())


@pytest.mark.parametrize("size", [2, 90])
@pytest.mark.parametrize("arrange", [np.sort, np.asarray])
def test_no_block_of_rows_splits_a_group(size, arrange):
    random, rows = np.random.default_rng(0), 6 * blocks.BLOCK
    group = arrange(np.where(random.random(rows) < 0.4, 9_000, random.integers(0, 30_000, rows)))
    values, index = random.normal(1, size=rows), random.integers(0, size, rows)
    expected = (pd.Series(values).groupby([index, group]).sum() ** 2).groupby(level=0).sum()
    assert Design(rows, group=group).squared_sums(values, index, size) == approx(expected.to_numpy())


@pytest.mark.parametrize("rows", [20, 400])
def test_a_part_numbers_its_own_groups(rows):
    design, taken = DESIGNS["all"], np.random.default_rng(0).choice(ROWS, rows)
    assert (
        design.take(taken).group.tolist() == np.unique(design.group[taken], return_inverse=True)[1].tolist()
    )
