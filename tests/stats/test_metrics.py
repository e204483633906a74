"""Every metric's value, against scikit-learn, scipy and statsmodels."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit, log_softmax, logit, softmax
from sklearn import metrics as sk

from reportgen.stats.blocks import BLOCK
from reportgen.stats.scales import softmax_logits
from tests.support import results

from .samples import COSTS, draw, values, weights

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # scikit-learn's, about absent classes
weighted_or_not = pytest.mark.parametrize("weighted", [False, True])


def averages(y, answer, w):
    found = {"accuracy": sk.accuracy_score(y, answer, sample_weight=w)}
    for how in ("macro", "micro", "weighted"):
        scores = sk.precision_recall_fscore_support(y, answer, average=how, sample_weight=w, zero_division=0)
        found |= {f"{name}_{how}": value for name, value in zip(("precision", "recall", "f1"), scores)}
    return found | {"error_rate": 1 - found["accuracy"]}


def single_label(y, answer, w):
    return averages(y, answer, w) | {
        "balanced_accuracy": sk.balanced_accuracy_score(y, answer, sample_weight=w),
        "mcc": sk.matthews_corrcoef(y, answer, sample_weight=w),
        "kappa": sk.cohen_kappa_score(y, answer, sample_weight=w),
    }


def against_rest(y, answer, w):
    tn, fp, fn, tp = sk.confusion_matrix(y, answer, sample_weight=w).ravel()
    return {
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "npv": tn / (tn + fn),
        "fpr": fp / (tn + fp),
        "fnr": fn / (tp + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
    }


def ranking(y, score, w):
    return {
        "roc_auc": sk.roc_auc_score(y, score, sample_weight=w),
        "average_precision": sk.average_precision_score(y, score, sample_weight=w),
    }


def calibration(y, p, w):
    """A row's bin is the tenth of the mass, from the top, in which its run of tied scores ends."""
    _, place = np.unique(-p, return_inverse=True)
    bins = np.ceil(10 * np.cumsum(np.bincount(place, w)) / w.sum() - 1e-9).astype(int)[place]
    y, x, options = y.astype(float), logit(p), {"family": sm.families.Binomial(), "var_weights": w}
    return {
        "ece": np.abs(np.bincount(bins, w * (y - p))).sum() / w.sum(),
        "calibration_slope": sm.GLM(y, sm.add_constant(x), **options).fit().params[1],
        "calibration_intercept": sm.GLM(y, np.ones(len(y)), offset=x, **options).fit().params[0],
    }


def binary(y, p, w, threshold):
    answer = (p >= threshold).astype(int)
    p = p.astype(float)
    _, fp, fn, tp = sk.confusion_matrix(y, answer, sample_weight=w, normalize="all").ravel()
    fpr, tpr, _ = sk.roc_curve(y, p, sample_weight=w)
    found = single_label(y, answer, w) | against_rest(y, answer, w) | ranking(y, p, w) | calibration(y, p, w)
    found["lr_positive"], found["lr_negative"] = sk.class_likelihood_ratios(y, answer, sample_weight=w)
    return found | {
        "alert_rate": tp + fp,
        "net_benefit": tp - fp * threshold / (1 - threshold),
        "expected_cost": fp * COSTS["false_positive"] + fn * COSTS["false_negative"],
        "gini": 2 * found["roc_auc"] - 1,
        "oe_ratio": (w @ y) / (w @ p),
        "ks": np.abs(tpr - fpr).max(),
        "log_loss": sk.log_loss(y, p, sample_weight=w),
        "brier": sk.brier_score_loss(y, p, sample_weight=w),
    }


def multiclass(y, p, w):
    answer, labels, present = p.argmax(axis=1), np.arange(p.shape[1]), np.unique(y)
    each = [ranking(y == k, p[:, k], w) for k in present]
    aucs = [own["roc_auc"] for own in each]
    pairs = [
        sk.roc_auc_score(y[rows] == k, p[rows, k], sample_weight=w[rows])
        for pair in combinations(present, 2)
        for rows in [np.isin(y, pair)]
        for k in pair
    ]
    found = single_label(y, answer, w) | calibration(y == answer, p.max(axis=1), w)
    for k in (2, 5):
        found[f"top_{k}_accuracy"] = sk.top_k_accuracy_score(y, p, k=k, labels=labels, sample_weight=w)
    return found | {
        "roc_auc_ovr": np.mean(aucs),
        "roc_auc_ovr_weighted": np.average(aucs, weights=np.bincount(y, w)[present]),
        "roc_auc_ovo": np.mean(pairs),
        "average_precision_macro": np.mean([own["average_precision"] for own in each]),
        "log_loss": sk.log_loss(y, p, labels=labels, sample_weight=w),
        "brier": np.average(((p - (y[:, None] == labels)) ** 2).sum(axis=1), weights=w),
    }


def weighed(sample, weighted):
    rows = len(sample.truth)
    return (sample.having(weight=weights(rows)), weights(rows)) if weighted else (sample, np.ones(rows))


def measured(sample, *arguments, **config):
    return values(sample.evaluate(*arguments, **config)["models"][0]["metrics"])


@weighted_or_not
@pytest.mark.parametrize(("rows", "ties"), [(40, True), (500, True), (BLOCK + 3000, False)])
def test_binary(rows, ties, weighted):
    sample, w = weighed(draw("binary", rows, seed=rows, ties=ties), weighted)
    expected = binary(sample.truth, sample.scores[0], w, 0.5)
    assert measured(sample, costs=COSTS) == approx(expected, abs=1e-7)


@pytest.mark.parametrize("scale", ["float32", "percent", "logit"])
def test_scales_and_a_threshold_on_a_score(scale):
    sample = draw("binary")
    p = sample.scores.round(2).clip(0.01, 0.99)
    p[0, :10] = 0.57  # 0.57 * 100 is not 57, and in float32 it is below 0.57
    given = {"float32": p.astype(np.float32), "percent": (100 * p).round(), "logit": logit(p)}[scale]
    given[0, :10] += 1e-15 * (scale == "logit")  # libraries' logits differ in the last bit
    found = measured(
        replace(sample, scores=given), scale.replace("float32", "probability"), thresholds=[0.57], costs=COSTS
    )
    assert found == approx(binary(sample.truth, p[0], np.ones(200), 0.57), abs=1e-6)


@weighted_or_not
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_raw_scores_of_both_signs(dtype, weighted):
    sample, w = weighed(draw("binary"), weighted)
    raw = (1000 * logit(sample.scores).round(1)).astype(dtype)
    raw[0, :6] = [0.0, -0.0] * 3
    found = measured(replace(sample, scores=raw), "raw", thresholds=[0])
    expected = ranking(sample.truth, raw[0], w) | against_rest(sample.truth, raw[0] >= 0, w)
    assert {name: found[name] for name in expected} == approx(expected)
    assert not {"log_loss", "brier", "ece", "net_benefit"} & set(found)


@weighted_or_not
@pytest.mark.parametrize("absent", [None, "truth", "answers", "both"])
def test_multiclass(absent, weighted):
    sample = draw("multiclass", 400)
    in_truth, in_answers = sample.truth == 1, sample.scores[0].argmax(axis=1) == 1
    left_out = in_truth & (absent in ("truth", "both")) | in_answers & (absent in ("answers", "both"))
    sample, w = weighed(sample.take(~left_out), weighted)
    y, p = sample.truth, sample.scores[0]
    model = sample.evaluate()["models"][0]
    assert values(model["metrics"]) == approx(multiclass(y, p, w), abs=1e-7)
    expected = against_rest(y == 2, p.argmax(axis=1) == 2, w) | ranking(y == 2, p[:, 2], w)
    expected["oe_ratio"] = (w @ (y == 2)) / (w @ p[:, 2])
    assert values(model["per_class"]["c"]["metrics"]) == approx(expected)
    matrix = sk.confusion_matrix(y, p.argmax(axis=1), labels=range(6), sample_weight=w)
    assert np.array(model["confusion"]) == approx(matrix)


def test_softmax_logits():
    sample = draw("multiclass", ties=False)
    logits = np.log(sample.scores) + np.arange(200)[:, None]
    expected = multiclass(sample.truth, softmax(logits[0], axis=1), np.ones(200))
    assert measured(replace(sample, scores=logits), "logit") == approx(expected, abs=1e-7)


def test_saturated_logits_keep_their_order():
    logits = np.array([[900.0, 800, -700], [0, 0, 0], [-5, 1, 0]])
    odds = softmax_logits(logits)
    assert odds[0, 0] > odds[0, 1] > 700
    assert expit(odds) == approx(np.exp(log_softmax(logits, axis=0)))


@weighted_or_not
def test_multilabel(weighted):
    sample, w = weighed(draw("multilabel"), weighted)
    y, p = sample.truth, sample.scores[0]
    answer = (p >= 0.5).astype(int)
    labelled = (y | answer).any(axis=1)
    assert measured(sample) == approx(
        averages(y, answer, w)
        | {
            "hamming_loss": sk.hamming_loss(y, answer, sample_weight=w),
            "f1_samples": sk.f1_score(y, answer, average="samples", sample_weight=w * labelled),
            "roc_auc_macro": sk.roc_auc_score(y, p, sample_weight=w),
            "average_precision_macro": sk.average_precision_score(y, p, sample_weight=w),
        }
    )


@pytest.mark.parametrize("rows", [7, 230])
def test_gain_and_lift_share_ties_evenly(rows):
    sample = draw("binary", rows, seed=1)
    y, p = sample.truth, sample.scores[0]
    shared = np.array([y[p == score].mean() for score in np.sort(p)[::-1]])
    gain = np.interp(np.linspace(0, rows, 101), np.arange(rows + 1), np.append(0, shared.cumsum()) / y.sum())
    model = sample.evaluate()["models"][0]
    assert model["gain"] == approx(gain.tolist())
    assert model["lift_by_decile"] == approx((10 * np.diff(gain[::10])).tolist(), abs=1e-9)


def test_reliability_has_ten_equal_bins():
    sample = draw("binary", ties=False)
    order = np.argsort(sample.scores[0]).reshape(10, -1)
    table = sample.evaluate()["models"][0]["reliability"]
    assert [row["predicted"] for row in table] == approx(sample.scores[0][order].mean(axis=1).tolist())
    assert [row["observed"] for row in table] == approx(sample.truth[order].mean(axis=1).tolist())


@pytest.mark.parametrize("labels", [3, 8, 70, 140])
def test_the_multilabel_baseline_answers_the_commonest_set(labels):
    random = np.random.default_rng(0)
    truth = random.integers(2, size=(60, labels))
    truth[:20, :-1] = truth[0, :-1]  # two sets that differ in the last label only
    truth[:20, -1] = np.arange(20) < 14
    names = [f"t{k:03}" for k in range(labels)]
    columns = {f"{side}_{name}": column for side in "yp" for name, column in zip(names, truth.T)}
    found = results(columns, {"scores": "p_{class}"}, {"target": "y_{class}"})
    sets, counts = np.unique(truth, axis=0, return_counts=True)
    assert found["baseline"]["answer"] == [name for name, own in zip(names, sets[counts.argmax()]) if own]
