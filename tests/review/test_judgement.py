"""Baselines, comparisons, tuned thresholds and the summary's own keys."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

from reportgen import ReportgenError
from reportgen.checks import Side
from reportgen.page import Page
from tests.support import answers, calibrated, evaluation, page_text, report, results

from .samples import LABELS, SCORES, cells, many_classes, many_labels

COSTS = {"false_positive": 1, "false_negative": 9}


def noisier(columns, noise, seed=1):
    logits = np.log(columns["s"] / (1 - columns["s"]))
    return 1 / (1 + np.exp(-logits - np.random.default_rng(seed).normal(0, noise, len(logits))))


def test_the_baseline_is_the_best_constant_answer():
    columns = calibrated(500, centre=-1)
    best, y = results(columns, costs=COSTS)["baseline"]["best"], columns["y"]
    assert best["f1"]["value"] == approx(metrics.f1_score(y, np.ones_like(y)))
    assert best["precision"]["value"] == approx(y.mean())
    assert best["accuracy"]["value"] == best["expected_cost"]["value"] == approx(1 - y.mean())
    assert best["mcc"]["value"] == 0 and not {"recall", "specificity"} & set(best)


def test_no_constant_set_of_labels_beats_the_multilabel_baseline():
    columns = many_labels(400, (1, -0.5, -3))
    best = results(columns, SCORES, LABELS)["baseline"]["best"]
    truth = np.column_stack([columns[f"y_c{k}"] for k in range(3)])
    constants = [np.tile(answer, (400, 1)) for answer in np.ndindex(2, 2, 2)]
    for how in ("macro", "micro"):
        scores = [metrics.f1_score(truth, answer, average=how, zero_division=0) for answer in constants]
        assert best[f"f1_{how}"]["value"] == approx(max(scores))
    assert best["hamming_loss"]["value"] == approx(min(metrics.hamming_loss(truth, a) for a in constants))


@pytest.mark.parametrize("dataset", [{}, {"weight": "w"}, {"group": "g"}])
def test_the_cost_is_paired_with_a_constant_answer_as_with_a_model_that_gives_it(dataset):
    columns = calibrated(600) | {"always": 1, "w": np.arange(600) % 5 + 1, "g": np.arange(600) // 2}
    worth = answers(columns, None, dataset, costs=COSTS)["costlier_than_constant"]
    pair = results(columns, None, dataset, models=[{"score": "s"}, {"prediction": "always"}], costs=COSTS)
    expected = pair["comparisons"][0]["metrics"]["expected_cost"]
    assert (worth.severity, worth.evidence.side, worth.evidence.answer) == ("alarm", Side.BELOW, "1")
    for key in ("difference", "low", "high"):
        assert worth.evidence.gap[key] == approx(expected[key], rel=0.005)


def test_a_cheap_threshold_is_not_called_costlier():
    assert (
        answers(calibrated(3000, centre=-2), costs=COSTS, thresholds=[0.1])["costlier_than_constant"].status
        == "clear"
    )


def test_a_tuned_thresholds_interval_is_the_plain_one_stretched_to_the_worse_side():
    stretched = 0
    for seed in range(8):
        columns = calibrated(300, seed)
        tuned = results(columns, thresholds=[{"maximize": "f1"}])["models"][0]
        own, plain = (
            tuned["metrics"]["f1"],
            results(columns, thresholds=[tuned["threshold"]])["models"][0]["metrics"]["f1"],
        )
        assert (own["value"], own["high"]) == (plain["value"], plain["high"]) and own["low"] <= plain["low"]
        stretched += own["low"] < plain["low"]
    assert stretched >= 5


def test_comparisons_are_adjusted_within_each_metric():
    columns = calibrated(800)
    columns |= {"t": noisier(columns, 0.5), "u": noisier(columns, 0.6, 2)}
    found = results(columns, models=[{"score": name} for name in "stu"])
    for name in ("roc_auc", "brier"):
        gaps = [pair["metrics"][name] for pair in found["comparisons"]]
        assert [gap["p_holm"] for gap in gaps] == approx(
            multipletests([g["p"] for g in gaps], method="holm")[1]
        )
    right = {name: (columns[name] >= 0.5) == columns["y"] for name in "st"}
    first = found["comparisons"][0]
    assert (first["only_a_right"], first["only_b_right"]) == (
        sum(right["s"] & ~right["t"]),
        sum(right["t"] & ~right["s"]),
    )


def test_the_leader_is_chosen_by_the_primary_metric():
    columns = calibrated(4000)
    columns |= {"ranks": columns["s"] ** 6, "calibrated": noisier(columns, 0.6)}
    models = [{"score": "ranks"}, {"score": "calibrated"}]
    assert results(columns, models=models)["leader"] == {
        "metric": "roc_auc",
        "models": ["ranks"],
        "surely_ahead_of": ["calibrated"],
    }
    assert results(columns, models=models, headline="brier")["leader"]["surely_ahead_of"] == ["ranks"]


@pytest.mark.parametrize(("broken", "expected"), [(True, [("side", "far", "old")]), (False, [])])
def test_worse_in_slice(broken, expected):
    columns = calibrated(6000) | {"side": np.where(np.arange(6000) % 10, "near", "far")}
    lost = broken & (columns["side"] == "far")
    columns |= {"new": np.where(lost, columns["s"][::-1], columns["s"]), "old": noisier(columns, 2)}
    answer = answers(columns, models=[{"score": "new"}, {"score": "old"}], slices=["side"])["worse_in_slice"]
    assert [setback[:3] for setback in answer.evidence] == expected
    assert list(answer.columns) == ["side"] * broken


def test_the_default_headline_repeats_nothing_and_follows_the_aim():
    assert results(calibrated(500))["headline"][:2] == ["roc_auc", "accuracy"]
    assert "accuracy" not in results(calibrated(500), thresholds=[{"recall": 0.9}])["headline"][:5]
    assert results(cells(900, 50, 20, 30), {"prediction": "p"})["headline"][0] == "balanced_accuracy"
    even = {"y": list("abc") * 30, "p": list("abcbbc") * 15}
    assert results(even, {"prediction": "p"})["headline"] == ["accuracy", "f1_macro"]
    assert "balanced_accuracy" in results(many_classes(500, (4, 2, 1)), SCORES)["headline"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"headline": ["hamming_loss"]}, "has no hamming_loss"),
        ({"headline": ["auk"]}, "no metric"),
        ({"omit": ["curve"]}, "'curves'"),
    ],
)
def test_a_wrong_headline_or_section_is_refused(config, message):
    with pytest.raises(ReportgenError, match=message):
        results(calibrated(50), **config)


def test_omit_keeps_findings_and_gates_and_leaves_no_dead_link():
    columns = calibrated(500)
    found = evaluation(
        columns | {"s": 1 - columns["s"]}, omit=["curves", "gates"], gates=[{"metric": "f1", "min": 0}]
    )
    page = Page(found).html(lambda jobs: [b""] * len(jobs))
    assert (
        'id="gates"' in page
        and "run backwards" in page
        and '"#curves"' not in page
        and 'id="curves"' not in page
    )


@pytest.mark.parametrize(
    ("unit", "shown"), [("policy", "policies"), ("case", "cases"), (["person", "people"], "people")]
)
def test_the_page_counts_in_the_users_unit(unit, shown):
    columns = calibrated(321) | {"g": np.arange(321) % 2}
    text = page_text(evaluation(columns, None, {"unit": unit}, slices=["g"], thresholds=[{"maximize": "f1"}]))
    assert f"321 {shown}" in text and not [
        a for a, b in zip(text.split(), text.split()[1:]) if a[-1].isdigit() and b.startswith("row")
    ]


def test_every_finding_has_a_line_among_the_checks_and_so_has_what_was_not_checked():
    found = results(cells(40, 0, 10, 0), {"prediction": "p"})
    statuses = {check["code"]: check["status"] for check in found["checks"]}
    assert {statuses[finding["code"]] for finding in found["findings"]} <= {"raised", "unsure"}
    assert statuses["miscalibrated"] == statuses["weak_slice"] == statuses["scores_reversed"] == "not_checked"


def test_a_small_pool_gives_only_its_row_count():
    columns = calibrated(43) | {"site": ["a"] * 40 + ["b", "c", "d"]}
    pool = results(columns, slices=["site"])["models"][0]["slices"]["site"]["(small slices)"]
    assert {key: value for key, value in pool.items() if value} == {"rows": 3}


@pytest.mark.parametrize("examples", [0, 5])
def test_the_map_plots_single_rows_only_with_examples(examples):
    columns = calibrated(400) | {"x": np.random.default_rng(1).random(400)}
    page = Page(evaluation(columns, {"estimator": "logistic_regression"}, examples=examples))
    (chart,) = [chart for chart in page.charts if chart.name == "probability-map"]
    assert sum(len(series.x) for series in chart.series if series.marker) == (100 if examples else 0)
    assert len(chart.legend) == 3


def test_the_long_table_has_comparisons_gates_counts_and_folds():
    columns = calibrated(200) | {"f": np.arange(200) % 2}
    config = {"cross_validation": {"fold": "f"}, "gates": [{"metric": "recall", "min": 2e-1, "model": "s"}]}
    made = report(columns | {"t": noisier(columns, 1)}, models=[{"score": "s"}, {"score": "t"}], **config)
    frame, found = made.to_frame().query("model == 's'"), made.to_dict()
    values = {key: list(rows) for key, rows in frame.groupby(["scope", "metric"]).value}
    model = found["models"][0]
    assert values["comparison", "roc_auc"] == [found["comparisons"][0]["metrics"]["roc_auc"]["difference"]]
    assert values["fold", "f1"] == model["cross_validation"]["metrics"]["f1"]["values"]
    assert values["overall, counts", "fp"] == [model["confusion"][0][1]]
    assert frame.query("scope == 'gate'").passed.tolist() == [True]
