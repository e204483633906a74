"""The check of the probabilities, the calibration curve and the bands."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, logit
from statsmodels.stats.proportion import proportion_confint

from reportgen import ReportgenError
from tests.support import answers, calibrated, evaluation, page_text, report, results

from .samples import LABELS, SCORES, many_classes, many_labels

RAW = {"score": "s", "scale": "raw"}


def answer(*arguments, **config):
    return answers(*arguments, **config)["miscalibrated"]


def faults(*arguments, **config):
    return [(fault.kind, fault.label) for fault in answer(*arguments, **config).evidence.faults]


def changed(change, rows=3000, **shape):
    columns = calibrated(rows, **shape)
    return columns | {"s": change(columns["s"])}


@pytest.mark.parametrize(
    ("columns", "status"),
    [
        (calibrated(3000), "clear"),
        (calibrated(80), "unsure"),
        (calibrated(5000, centre=-7), "unsure"),
        (changed(lambda p: 1 - p), "raised"),
        (changed(np.round), "not_checked"),
    ],
)
def test_only_a_clear_answer_gives_an_all_clear(columns, status):
    found = evaluation(columns)
    assert [c["status"] for c in found.results["checks"] if c["code"] == "miscalibrated"] == [status]
    assert ("no clear fault" in page_text(found)) == (status == "clear")


def test_reversed_scores_raise_one_alarm():
    columns = changed(lambda p: 1 - p)
    assert faults(columns)[0] == ("backwards", None)
    codes = {finding["code"] for finding in results(columns)["findings"]}
    assert "scores_reversed" in codes and "miscalibrated" not in codes


@pytest.mark.parametrize("digits", [1, 2])
@pytest.mark.parametrize("centre", [-2, -5.5, -8])
def test_rounding_is_no_fault(digits, centre):
    assert not faults(changed(lambda p: p.round(digits), 100_000, centre=centre, spread=2.3))


def test_rounding_hides_no_real_fault():
    found = faults(changed(lambda p: expit(logit(p) + 1).round(2), 20_000, centre=-4, spread=2))
    assert found[0] == ("too high overall", None)


def test_contradicted_certainties_are_counted():
    columns = calibrated(3000)
    columns["s"][np.flatnonzero(columns["y"] == 0)[:3]] = 1
    columns["s"][np.flatnonzero(columns["y"] == 1)[-2:]] = 1
    found = answer(columns).evidence
    assert [fault.kind for fault in found.faults] == ["certain"] and found.certainties[:2] == (5, 3)


def test_a_fault_at_the_highest_risks_alone_is_found_and_drawn():
    columns = calibrated(200_000, centre=-4)
    top = columns["s"] > np.quantile(columns["s"], 0.999)
    columns["y"][top] = np.arange(top.sum()) % 4 == 0
    assert faults(columns) == [("off", None)]
    model = results(columns)["models"][0]
    last = model["calibration_curve"][-1]
    assert last["predicted"] > columns["s"][top].mean() > model["reliability"][-1]["predicted"]
    assert last["low"] < 0.25 < last["high"] < last["predicted"]


def test_the_curve_follows_the_true_rate():
    curve = pd.DataFrame(results(changed(lambda p: p**2, 100_000))["models"][0]["calibration_curve"])
    assert curve.observed.to_numpy() == approx(np.sqrt(curve.predicted), abs=0.03)


def test_tiny_rates_that_differ_print_differently():
    columns = {"y": [0, 1], "s": [0.00014] * 2, "n": [10**8, 6000]}
    assert "average 0.014%, and the observed rate is 0.0060%" in answer(columns, None, {"count": "n"}).text


def test_copied_rows_are_no_further_evidence_once_grouped():
    columns = {name: np.repeat(values, 50) for name, values in calibrated(60, seed=3).items()}
    assert faults(columns)
    assert answer(columns | {"g": np.arange(3000) // 50}, None, {"group": "g"}).status == "unsure"


def test_a_class_is_judged_though_it_is_never_the_answer():
    columns = many_classes(6000, shares=(100, 100, 1, 1), spread=0.7)
    assert not faults(columns, SCORES)
    both = columns["p_c2"] + columns["p_c3"]
    moved = columns | {"p_c2": 0.95 * both, "p_c3": 0.05 * both}
    assert set(faults(moved, SCORES)) == {("too high overall", "c2"), ("too low overall", "c3")}
    assert "Classes whose probabilities are off" in page_text(evaluation(moved, SCORES))


def test_each_label_is_judged_and_can_be_gated():
    columns = many_labels(4000)
    assert answer(columns, SCORES, LABELS).status == "clear"
    columns["p_c0"] = expit(3 * logit(columns["p_c0"]))  # which leaves its mean as it was
    columns["p_c2"] /= 2
    assert set(faults(columns, SCORES, LABELS)) == {("off", "c0"), ("too low overall", "c2")}
    found = results(columns, SCORES, LABELS, gates=[{"metric": "oe_ratio", "class": "*", "max": 1.2}])
    assert [test["passed"] for test in found["gates"][0]["checks"]] == [True, True, False]
    assert found["models"][0]["per_class"]["c2"]["predicted"] == approx(columns["p_c2"].mean())
    assert set(found["models"][0]["calibration_curves"]) == {"c0", "c1", "c2"}


@pytest.mark.parametrize("weighted", [False, True])
def test_bands_and_a_sliced_grade_are_a_group_by(weighted):
    frame = pd.DataFrame(changed(lambda p: p.round(2))).assign(w=np.arange(3000) % 3 * weighted + 1)
    frame["grade"] = pd.cut(frame.s, [0, 0.1, 0.5, 2], right=False, labels=list("abc")).astype(str)
    model = results(frame, None, {"weight": "w"} if weighted else {}, bands=[0.5, 0.1], slices="grade")[
        "models"
    ][0]
    assert [band["edges"] for band in model["bands"]] == [[0.5, None], [0.1, 0.5], [None, 0.1]]
    for band, (grade, own) in zip(model["bands"][::-1], frame.groupby("grade"), strict=True):
        observed, stated = (np.average(column, weights=own.w) for column in (own.y, own.s))
        for found in (band, model["slices"]["grade"][grade]):
            assert (found["rows"], found["events"]) == (len(own), own.y.sum())
            assert (found["predicted"], found["observed"]["value"]) == approx((stated, observed))
            assert found["capture"] == approx((own.w @ own.y) / (frame.w @ frame.y))
            assert found["lift"] == approx(observed / np.average(frame.y, weights=frame.w))
        assert found["metrics"]["oe_ratio"]["value"] == approx(observed / stated)
        if not weighted:
            ends = band["observed"]["low"], band["observed"]["high"]
            assert ends == approx(proportion_confint(own.y.sum(), len(own), method="wilson"))


def test_risk_is_marked_only_where_it_is_understated():
    columns = {"y": [0, 1] * 3, "s": np.repeat([0.1, 0.3, 0.8], 2), "n": [600, 400, 800, 200, 200, 800]}
    columns["grade"] = list("aabbcc")
    config = {"dataset": {"count": "n"}, "bands": [0.2, 0.5], "slices": "grade"}
    stated, raw = (results(columns, model, **config)["models"][0] for model in (None, RAW))
    assert [band["understated"] for band in stated["bands"]] == [False, False, True]
    assert [part["understated"] for part in stated["slices"]["grade"].values()] == [True, False, False]
    assert [(band["predicted"], band["understated"]) for band in raw["bands"]] == [
        (None, False),
        (None, False),
        (None, True),
    ]


def test_no_small_band_is_measured():
    assert [band["rows"] for band in results(calibrated(45))["models"][0]["bands"]] == [11, 11, 11, 12]
    assert results(calibrated(9))["models"][0]["bands"] == []
    columns = calibrated(200)
    edge = float(np.sort(columns["s"])[-4])
    found = evaluation(columns, bands=[0.3, edge])
    assert [band["edges"] for band in found.results["models"][0]["bands"]] == [[0.3, edge], [None, 0.3]]
    assert "too small to be measured hold 4 rows" in page_text(found)


def test_the_frame_has_the_bands():
    frame = report(calibrated(200), bands=2).to_frame()
    bands = frame[frame.scope.str.startswith("bands")]
    assert set(bands.metric) == {"rows", "events", "predicted", "observed", "capture", "lift"}


@pytest.mark.parametrize(
    ("arguments", "bands"),
    [((calibrated(50),), [10, 20]), ((calibrated(50),), 0.5), ((many_classes(50), SCORES), 5)],
)
def test_unfit_bands_are_refused_by_name(arguments, bands):
    with pytest.raises(ReportgenError, match="bands"):
        results(*arguments, bands=bands)


def test_gini_and_the_ratio_are_compared_and_gated():
    columns = calibrated(1000)
    columns["t"] = expit(logit(columns["s"]) + np.random.default_rng(1).normal(0.5, 1, 1000))
    found = results(
        columns,
        models=[{"name": "a", "score": "s"}, {"name": "b", "score": "t"}],
        headline=["gini", "oe_ratio"],
        gates=[{"metric": "oe_ratio", "min": 0.85, "max": 1.2, "bound": True}],
    )
    gaps = found["comparisons"][0]["metrics"]
    assert (gaps["gini"]["low"], gaps["gini"]["p"]) == approx(
        (2 * gaps["roc_auc"]["low"], gaps["roc_auc"]["p"])
    )
    assert gaps["oe_ratio"]["low"] > 0
    assert [test["passed"] for test in found["gates"][0]["checks"]] == [True, False]
