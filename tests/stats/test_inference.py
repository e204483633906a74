"""Intervals and tests against statsmodels, scipy and the textbook formulas."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, roc_auc_score
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from reportgen.stats.catalogue import AVERAGES
from reportgen.stats.confusion import Confusion, Outcomes
from reportgen.stats.design import Design
from reportgen.stats.distributions import fisher_p, holm, mcnemar_p
from reportgen.stats.ranking import ranking_estimates
from reportgen.stats.tally import Tally

from .samples import draw, weights


def ends(figure):
    return figure["low"], figure["high"]


def delong(y, scores):
    """The models' AUCs and their covariance, from every pair of rows."""
    wins = (np.sign(scores[:, y == 1, None] - scores[:, None, y == 0]) + 1) / 2
    return wins.mean(axis=(1, 2)), sum(np.cov(wins.mean(axis=3 - a)) / wins.shape[a] for a in (1, 2))


@pytest.mark.parametrize(("rows", "level"), [(12, 0.95), (200, 0.9)])
def test_proportions_get_wilsons_interval(rows, level):
    model = draw("binary", rows).evaluate(confidence_level=level)["models"][0]
    (tn, fp), (fn, tp) = model["confusion"]
    shares = {"recall": (tp, fn), "fpr": (fp, tn), "precision": (tp, fp), "npv": (tn, fn)}
    shares |= dict.fromkeys(["accuracy", "f1_micro"], (tp + tn, fp + fn)) | {"alert_rate": (tp + fp, tn + fn)}
    for name, (hits, misses) in shares.items():
        expected = proportion_confint(hits, hits + misses, 1 - level, "wilson")
        assert ends(model["metrics"][name]) == approx(expected, abs=1e-12), name


def test_multiclass_accuracy_gets_wilsons_interval():
    model = draw("multiclass").evaluate()["models"][0]
    expected = proportion_confint(np.trace(model["confusion"]), 200, method="wilson")
    assert ends(model["metrics"]["accuracy"]) == approx(expected, abs=1e-12)


def test_delong_mcnemar_and_holm_in_a_comparison():
    sample = draw("binary", 300, models=2)
    found, (aucs, covariance) = sample.evaluate(), delong(sample.truth, sample.scores)
    auc, gaps = found["models"][0]["metrics"]["roc_auc"], found["comparisons"][0]["metrics"]
    assert auc["se"] == approx(np.sqrt(covariance[0, 0]))
    on_logit = stats.norm.interval(0.95, logit(aucs[0]), auc["se"] / (aucs[0] * (1 - aucs[0])))
    assert ends(auc) == approx(tuple(expit(on_logit)))
    gap, error = aucs[0] - aucs[1], np.sqrt([1, -1] @ covariance @ [1, -1])
    assert ends(gaps["roc_auc"]) == approx(stats.norm.interval(0.95, gap, error))
    assert gaps["roc_auc"]["p"] == approx(2 * stats.norm.sf(abs(gap) / error))
    a, b = (sample.scores >= 0.5) == sample.truth
    for result, other in ((gaps["accuracy"], b), (found["models"][0]["versus_null"], sample.truth == 0)):
        assert result["p"] == approx(stats.binomtest((a & ~other).sum(), (a != other).sum()).pvalue)
    assert all(gap["p_holm"] == gap["p"] for gap in gaps.values())  # one pair is a family of one


def test_calibration_errors_are_the_regressions():
    sample, group = draw("binary", 600), np.arange(600) // 3
    y, x, family = sample.truth, logit(sample.scores[0]), sm.families.Binomial()
    found = sample.evaluate()["models"][0]["metrics"]
    assert ends(found["calibration_slope"]) == approx(
        tuple(sm.GLM(y, sm.add_constant(x), family).fit().conf_int()[1])
    )
    assert found["calibration_intercept"]["se"] == approx(
        sm.GLM(y, np.ones(600), family, x).fit().bse[0], rel=1e-4
    )
    thrice = sample.take(group).having(group=group).evaluate()["models"][0]["metrics"]
    sandwich = sm.GLM(y[:200], sm.add_constant(x[:200]), family).fit(cov_type="HC0").bse[1]
    assert thrice["calibration_slope"]["se"] == approx(sandwich, rel=0.01)


@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel"])
def test_repeated_visits_are_not_more_patients(task):
    sample, visits = draw(task, 1500), np.repeat(np.arange(1500), 4)
    once, often = (
        s.evaluate()["models"][0]["metrics"] for s in (sample, sample.take(visits).having(group=visits))
    )
    for name, figure in once.items():
        if figure["low"] is not None:
            assert np.ptp(ends(often[name])) == approx(np.ptp(ends(figure)), rel=0.1), name


def test_sparse_group_moments_equal_the_dense_ones():
    sample, design = draw("multiclass"), Design(200, weight=weights(200), group=np.arange(200) % 30)
    table = Confusion(sample.truth, sample.scores[0].argmax(axis=1), 6, design)
    assert table.group_moments == approx(Outcomes.group_moments.func(table))


def test_the_interval_of_macro_average_precision_allows_for_its_bias():
    """Each class's estimate runs high, and averaging many classes leaves that bias beside a small error."""
    random, rows = np.random.default_rng(0), 600
    sample = draw("multiclass", rows)
    guesses = replace(sample, truth=np.arange(rows) % 30, scores=random.normal(size=(1, rows, 30)))
    found = replace(guesses, labels=[f"c{k}" for k in range(30)]).evaluate("raw")["models"][0]["metrics"]
    assert found["average_precision_macro"]["low"] < 1 / 30 < found["average_precision_macro"]["value"]


def test_a_weak_slice_is_fishers_test_adjusted_by_holm():
    sample, part = draw("binary", 600), np.arange(600) % 3
    sample.scores[0, part == 0] *= 0.6
    right, p = (sample.scores[0] >= 0.5) == sample.truth, []
    for value in range(3):
        for of_class in (sample.truth == 1, sample.truth == 0):
            table = [
                np.bincount(right[of_class & side], minlength=2)[::-1]
                for side in (part == value, part != value)
            ]
            p.append(stats.fisher_exact(table, "less").pvalue)
    slices = sample.having(part=part).evaluate(slices=["part"])["models"][0]["slices"]["part"]
    rest = right[(sample.truth == 1) & (part != 0)].mean()
    expected = {"metric": "recall", "rest": approx(rest), "p_holm": approx(6 * p[0], rel=1e-6, abs=0)}
    assert p[0] == min(p)
    assert slices["0"]["weak"] == [expected]


@pytest.mark.parametrize("n", [0, 1, 2, 7, 40, 5001, 10**6, 10**10, 10**12, 10**15])
def test_mcnemar(n):
    for deviations in (0, 0.5, 2, 6):
        wins = max(int(n / 2 - deviations * n**0.5 / 2), 0)
        expected = min(2 * stats.binom.cdf(wins, n, 0.5), 1)
        assert mcnemar_p(wins, n - wins) == mcnemar_p(n - wins, wins) == approx(expected, rel=1e-5, abs=0)


def test_fisher():
    random = np.random.default_rng(0)
    for _ in range(200):
        rows = random.integers(1, random.choice([8, 3000]), 2)
        hits = random.binomial(rows, random.random())
        lower = hits[0] / rows[0] < hits[1] / rows[1]
        expected = stats.hypergeom.cdf(hits[0], rows.sum(), hits.sum(), rows[0]) if lower else 1
        assert fisher_p(*np.array([hits, rows]).T.ravel().tolist()) == approx(expected, rel=1e-7, abs=0)


def test_fisher_with_counted_rows():
    assert fisher_p(3, 20, 4 * 10**14, 10**15) == approx(stats.binom.cdf(3, 20, 0.4), rel=1e-6)
    assert fisher_p(10**14 - 2 * 10**7, 2 * 10**14, 10**14, 2 * 10**14) == approx(stats.norm.sf(2), rel=1e-4)


def test_holm():
    p = np.random.default_rng(0).random(30).round(2) ** 3
    assert holm(p.tolist()) == approx(multipletests(p, method="holm")[1].tolist())
    assert holm([]) == []


def test_a_single_class_is_no_surer_in_the_averages():
    sample = draw("binary", 100)
    metrics = replace(sample, truth=np.ones(100, int), scores=0.9 + 0 * sample.scores).evaluate()["models"][
        0
    ]["metrics"]
    assert metrics["recall_macro"]["low"] == approx(metrics["recall"]["low"], abs=0.02)


def test_averages_over_hundreds_of_small_classes_allow_for_their_bias():
    random, classes, rows, covered = np.random.default_rng(0), 400, 8000, []
    for _ in range(40):
        truth, guess = random.integers(0, classes, (2, rows))
        table = Confusion(truth, np.where(random.random(rows) < 0.7, truth, guess), classes, Design(rows))
        covered.append([e.low <= 0.7 + 0.3 / classes <= e.high for e in table.overall(AVERAGES).values()])
    assert np.mean(covered, axis=0).min() >= 0.85


def test_an_auc_near_1_allows_for_events_that_score_like_the_rest():
    def auc(events):
        truth = np.arange(400 + events) >= 400
        scores = np.append(np.linspace(0, 0.5, 400), np.linspace(0.499, 1, events))
        return ranking_estimates(Tally(scores, truth, Design(len(truth))))[0]["roc_auc"]

    unseen = 1 - proportion_confint(40, 40, method="wilson")[0]
    assert auc(40).low == approx(1 - unseen / 2, abs=1e-3)
    assert auc(39).low == approx(auc(40).low, abs=0.002)


def test_a_dozen_large_groups_give_about_the_jackknifes_intervals():
    sample, group = draw("binary", 12_000, ties=False), np.arange(12_000) % 12
    scores, truth = sample.scores[0] + 0.01 * group * sample.truth, sample.truth == 1
    found = ranking_estimates(Tally(scores, truth, Design(len(group), group=group)))[0]
    for name, oracle in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
        left_out = [oracle(truth[group != g], scores[group != g]) for g in range(12)]
        width = 2 * stats.t.ppf(0.975, 11) * np.sqrt(11 * np.var(left_out))
        assert found[name].high - found[name].low == approx(width, rel=0.15)


def test_average_precision_allows_for_one_more_heavy_negative():
    truth = np.arange(300) >= 200
    scores, weight = np.arange(300.0), np.where(truth, 1.0, 100)
    found = ranking_estimates(Tally(scores, truth, Design(300, weight=weight)))[0]["average_precision"]
    with_one = average_precision_score([*truth, False], [*scores, 300], sample_weight=[*weight, 100])
    assert (found.value, found.low) == approx((1, with_one), abs=0.01)


def test_the_intercept_of_an_overconfident_model_has_the_sandwichs_error():
    sample = draw("binary", 600)
    x = 5 * logit(sample.scores)
    found = replace(sample, scores=x).evaluate("logit")["models"][0]["metrics"]["calibration_intercept"]
    fit = sm.GLM(sample.truth, np.ones(600), sm.families.Binomial(), x[0]).fit(cov_type="HC0")
    assert found["se"] == approx(fit.bse[0], rel=1e-3)


def test_an_average_over_classes_of_one_row_has_no_interval_and_says_why():
    truth = np.append(np.zeros(100, int), np.arange(1, 40))
    found = Confusion(truth, truth * (truth % 2), 40, Design(len(truth))).overall(AVERAGES)
    assert np.isnan(found["f1_macro"].low)
    assert "39 of the 40 classes" in found["f1_macro"].reason
    assert found["f1_weighted"].low < found["f1_weighted"].value
