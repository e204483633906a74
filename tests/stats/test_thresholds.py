"""Threshold rules against trying every score."""

import numpy as np
import pytest
from pytest import approx

from reportgen.stats import cuts, folds
from reportgen.stats.blocks import BLOCK
from reportgen.stats.design import Design
from reportgen.stats.tally import Tally
from tests.support import results

from .samples import COSTS, draw, weights

RULES = [
    *({"maximize": name} for name in ("f1", "gmean", "youden", "mcc")),
    {"minimize": "expected_cost"},
    {"recall": 0.8},
    {"precision": 0.6},
    {"specificity": 0.75},
    {"alert_rate": 0.25},
]


def brute_force(rule, y, scores, w):
    order = np.argsort(-scores)
    last = np.append(np.diff(scores[order]) != 0, True)
    candidates, tp, fp = (
        a[last] for a in (scores[order], (w * y)[order].cumsum(), (w * (1 - y))[order].cumsum())
    )
    fn, tn = tp[-1] - tp, fp[-1] - fp
    recall, specificity = tp / tp[-1], tn / fp[-1]
    figures = {
        "f1": 2 * tp / (2 * tp + fp + fn),
        "gmean": np.sqrt(recall * specificity),
        "youden": recall + specificity,
        "mcc": (tp * tn - fp * fn) / np.sqrt(np.maximum((tp + fp) * (tn + fn) * tp[-1] * fp[-1], 1e-9)),
        "expected_cost": -fp * COSTS["false_positive"] - fn * COSTS["false_negative"],
        "recall": recall,
        "precision": tp / (tp + fp),
        "specificity": specificity,
        "alert_rate": -(tp + fp) / w.sum(),
    }
    ((name, aim),) = rule.items()
    if name in ("maximize", "minimize"):
        return candidates[figures[aim] >= figures[aim].max() - 1e-12].max()
    meeting = candidates[figures[name] >= (-aim if name == "alert_rate" else aim) - 1e-12]
    return meeting.max() if name == "recall" else meeting.min()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("rows", "ties"), [(60, True), (2000, True), (BLOCK + 3000, False)])
def test_rules_best_thresholds_and_cross_fitting(rows, ties, weighted):
    sample = draw("binary", rows, seed=3, ties=ties)
    y, scores, fold = sample.truth, sample.scores[0], np.arange(rows) % 3
    w = weights(rows) if weighted else np.ones(rows)
    model = results(
        {"y": y, "s": scores, "w": w, "fold": fold},
        dataset={"weight": "w"} if weighted else None,
        thresholds=RULES,
        costs=COSTS,
        cross_validation={"fold": "fold"},
    )["models"][0]
    for rule, found in zip(RULES, model["thresholds"], strict=True):
        assert found["threshold"] == brute_force(rule, y, scores, w), rule
        assert found["metrics"]["accuracy"]["low"] < found["metrics"]["accuracy"]["value"]
        by_fold = np.array([brute_force(rule, *(a[fold != f] for a in (y, scores, w))) for f in range(3)])
        unseen = np.average((scores >= by_fold[fold]) == y, weights=w)
        assert found["cross_fitted"]["accuracy"]["value"] == approx(unseen), rule
    for name, found in model["best_thresholds"].items():
        assert found["threshold"] == brute_force({"maximize": name}, y, scores, w)


def test_the_pruned_search_finds_the_peak_of_noise():
    for seed in range(20):
        random = np.random.default_rng(seed)
        y, scores = random.random(3000) < 0.2, random.normal(size=3000)
        tally = Tally(scores, y, Design(3000))
        for name, formula in cuts.OBJECTIVES.items():
            expected = brute_force({"maximize": name}, y.astype(int), scores, np.ones(3000))
            assert tally.cut(cuts.maximum(tally, formula)[0]) == expected, (seed, name)


def test_the_cheapest_threshold_may_flag_nothing():
    columns = {"y": [0, 1, 0, 0, 1, 0], "s": [0.9, 0.1, 0.8, 0.7, 0.2, 1.0]}
    costs = {"false_positive": 9, "false_negative": 1}
    model = results(columns, thresholds=[{"minimize": "expected_cost"}], costs=costs)["models"][0]
    assert model["confusion"] == [[4, 0], [2, 0]]


@pytest.mark.parametrize(("scale", "factor"), [("probability", 1), ("percent", 100), ("logit", -9)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_reported_threshold_flags_the_same_rows_when_typed(scale, factor, dtype):
    sample = draw("binary", ties=False)
    columns = {"y": sample.truth ^ (factor < 0), "s": (sample.scores[0] * factor).astype(dtype)}
    model = {"score": "s", "scale": scale}
    tuned = results(columns, model, thresholds=RULES[:4] + RULES[5:])["models"][0]["thresholds"]
    typed = results(columns, model, thresholds=sorted({t["threshold"] for t in tuned}))["models"][0][
        "thresholds"
    ]
    assert {t["threshold"]: t["confusion"] for t in typed} == {t["threshold"]: t["confusion"] for t in tuned}


def test_folds_are_stratified_and_keep_groups_together():
    sample, group = draw("binary"), np.arange(200) // 4
    fold = folds.deal(sample.truth, [sample.scores[0]], Design(200), seed=0)[2]
    assert all(np.ptp(np.bincount(fold[sample.truth == k])) <= 1 for k in (0, 1))
    fold = folds.deal(sample.truth, [sample.scores[0]], Design(200, group=group), seed=0)[2]
    assert not np.ptp(fold.reshape(-1, 4), axis=1).any()
    assert np.bincount(fold).tolist() == [40] * 5
