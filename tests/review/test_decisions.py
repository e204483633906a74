"""Money, alert budgets, accepting answers and grades, against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from reportgen import ReportgenError
from reportgen.evaluation.budgets import within_budget
from reportgen.predictions import Output, Sample
from reportgen.stats.design import Design
from reportgen.stats.grades import grade_estimates
from tests.support import calibrated, evaluation, page_text, results

from .samples import LABELS, SCORES, many_classes, many_labels

BY_AMOUNT = {"false_positive": 4, "false_negative": {"column": "amount", "times": 0.5}}


def payments(rows=800):
    random = np.random.default_rng(2)
    frame = pd.DataFrame(calibrated(rows, centre=-1.5))
    days = pd.Timestamp("2026-03-01") + pd.to_timedelta(random.integers(9, size=rows), "D")
    return frame.assign(
        s=frame.s.round(2), amount=random.lognormal(3, 1, rows), day=days, w=random.integers(1, 4, rows)
    )


def cost_of(frame, flags):
    return np.where(frame.y == 1, 0.5 * frame.amount * ~flags, 4 * flags)


@pytest.mark.parametrize("dataset", [{}, {"weight": "w"}, {"count": "w"}])
def test_costs_by_amount_give_the_cheapest_threshold_and_the_saving(dataset):
    frame = payments()
    mass = frame.w if dataset else np.ones(len(frame))
    found = results(frame, None, dataset, costs=BY_AMOUNT, thresholds=[{"minimize": "expected_cost"}])
    model, totals = found["models"][0], {t: cost_of(frame, frame.s >= t) @ mass for t in [*set(frame.s), 2]}
    assert totals[model["threshold"]] == approx(min(totals.values()))
    assert model["metrics"]["expected_cost"]["value"] == approx(min(totals.values()) / mass.sum())
    assert min(model["sweep"]["metrics"]["expected_cost"]) == approx(min(totals.values()) / mass.sum())
    assert model["saved"]["value"] == approx(min(totals[2], totals[frame.s.min()]) - min(totals.values()))
    at_stake = frame.amount * frame.y * mass
    assert model["metrics"]["amount_recall"]["value"] == approx(
        at_stake[frame.s >= model["threshold"]].sum() / at_stake.sum()
    )


def test_a_fitted_model_tunes_on_the_amounts_of_its_training_rows():
    config = {
        "costs": BY_AMOUNT,
        "thresholds": [{"minimize": "expected_cost"}],
        "cross_validation": {"folds": 2},
    }
    model = results(payments(), {"estimator": "logistic_regression"}, {"features": ["s"]}, **config)[
        "models"
    ][0]
    assert model["threshold"] < 0.4 and model["training"]["metrics"]["expected_cost"]["value"] > 0


def test_a_cost_matrix_and_its_cheapest_constant_answer():
    columns = many_classes(600, (5, 2, 1))
    table = np.array([[0.25, 2, 2], [2, 0, 2], [40, 9, 0]])
    costs = {"matrix": {"c2": {"c0": 40, "C1": 9}, "c0": {"c0": 0.25}}, "default": 2}
    found = results(
        columns, SCORES, costs=costs, gates=[{"metric": "expected_cost", "versus": "baseline", "max": 0}]
    )
    confusion = np.array(found["models"][0]["confusion"])
    own, constants = (confusion * table).sum() / 600, confusion.sum(axis=1) @ table / 600
    assert found["models"][0]["metrics"]["expected_cost"]["value"] == approx(own)
    assert found["baseline"]["lowest_cost"] == approx(constants.min()) and constants.argmin() == 2
    assert found["gates"][0]["value"] == approx(own - constants.min())


def test_a_matrix_of_two_classes_is_the_two_prices():
    by_matrix = results(calibrated(200), costs={"matrix": {1: {0: 7}}})["models"][0]["metrics"]
    by_kind = results(calibrated(200), costs={"false_positive": 1, "false_negative": 7})["models"][0][
        "metrics"
    ]
    assert by_matrix["expected_cost"] == by_kind["expected_cost"]


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2), st.integers(1, 3)), min_size=1, max_size=120),
    st.integers(1, 9),
    st.booleans(),
)
def test_a_budget_flags_the_most_rows_that_it_can_without_splitting_a_tie(rows, budget, by_period):
    scores, period, count = np.array(rows).T
    period *= by_period
    sample = Sample(0 * period, Output(scores=scores / 9), Design(len(rows), count=count.astype(float)))
    expected = [count[(period == p) & (scores >= s)].sum() <= budget for s, p in zip(scores, period)]
    assert within_budget(sample, budget, period if by_period else None).tolist() == expected


def test_budgets_in_all_and_for_each_day():
    frame, rules = payments(), [{"top": 5, "per": "day"}, {"top": 50}]
    gates = [{"metric": "precision", "min": 0, "threshold": rules[1]}]
    found = evaluation(frame, None, {"time": "day"}, thresholds=rules, costs=BY_AMOUNT, gates=gates)
    daily, overall = found.results["models"][0]["thresholds"]
    for entry, flags in (
        (daily, frame.groupby("day").s.rank("max", ascending=False) <= 5),
        (overall, frame.s.rank(method="max", ascending=False) <= 50),
    ):
        assert entry["confusion"] == metrics.confusion_matrix(frame.y, flags).tolist()
    assert (
        daily["threshold"] is None
        and found.results["gates"][0]["value"] == overall["metrics"]["precision"]["value"]
    )
    assert "With the top 5 of each day the model catches" in page_text(found)


def test_a_budget_holds_on_the_evaluated_rows_though_there_is_a_reference():
    frame = pd.DataFrame(calibrated(900)).assign(part=["dev"] * 300 + ["new"] * 600)
    config = {
        "split": {"column": "part", "test": "new"},
        "reference": {"value": "dev"},
        "thresholds": [{"top": 20}],
    }
    assert np.sum(results(frame, **config)["models"][0]["confusion"], axis=0)[1] == 20


def sureness(task):
    """The columns, the config, and each row's confidence and whether its answer is right."""
    if task == "binary":
        columns = calibrated(900)
        return columns, {}, np.maximum(columns["s"], 1 - columns["s"]), (columns["s"] >= 0.5) == columns["y"]
    columns = many_classes(900, spread=2) if task == "multiclass" else many_labels(900, (-4, -4, 4))
    scores = np.array([columns[f"p_c{k}"] for k in range(3)])
    if task == "multiclass":
        return (
            columns,
            {"model": SCORES},
            scores.max(0),
            np.char.add("c", scores.argmax(0).astype(str)) == columns["y"],
        )
    right = ((scores >= 0.5) == [columns[f"y_c{k}"] for k in range(3)]).all(0)
    return columns, {"model": SCORES, "dataset": LABELS}, np.maximum(scores, 1 - scores).min(0), right


@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel"])
def test_as_many_are_accepted_as_reach_the_accuracy(task):
    columns, config, confidence, right = sureness(task)
    running = np.cumsum(right[np.argsort(-confidence)]) / np.arange(1, 901)
    most = np.flatnonzero(running >= 0.92)[-1] + 1
    found = results(columns, accept={"accuracy": 0.92}, gates=[{"metric": "coverage", "min": 0}], **config)
    accept = found["models"][0]["accept"]
    assert accept["referred"] == 900 - most and 0 < most < 900
    assert accept["metrics"]["accuracy"]["value"] == approx(running[most - 1])
    assert found["gates"][0]["value"] == approx(most / 900)


def test_the_cut_of_what_is_accepted_is_tuned_on_the_reference():
    frame = pd.DataFrame(calibrated(1200)).assign(part=["dev", "new"] * 600)
    config = {"split": {"column": "part", "test": "new"}, "reference": {"value": "dev"}}
    frozen = results(frame, accept={"accuracy": 0.9}, **config)["models"][0]["accept"]
    alone = results(frame[frame.part == "dev"], accept={"accuracy": 0.9})["models"][0]["accept"]
    assert (frozen["tuned_on"], frozen["threshold"]) == ("reference", alone["threshold"])


def test_an_accuracy_out_of_reach_accepts_nothing():
    found = evaluation(
        {"y": [0, 1] * 30, "s": 0.7}, accept={"accuracy": 0.9}, gates=[{"metric": "coverage", "min": 0.1}]
    )
    assert not found.results["passed"] and "all go to people" in page_text(found)


@pytest.mark.parametrize("dataset", [{}, {"weight": "w"}])
def test_grades(dataset):
    random = np.random.default_rng(0)
    y, w = (
        random.choice(5, 500, p=[0.35, 0.1, 0.1, 0.15, 0.3]),
        random.random(500) if dataset else np.ones(500),
    )
    p, values = (y + random.choice([-2, -1, 0, 1], 500)).clip(0, 4), np.array([1, 2, 5, 10, 20])
    found = evaluation(
        {"y": values[y], "p": values[p], "w": w}, {"prediction": "p"}, {"ordered": True, **dataset}
    )
    own = {name: e["value"] for name, e in found.results["models"][0]["metrics"].items()}
    assert own["kappa_quadratic"] == approx(
        metrics.cohen_kappa_score(y, p, weights="quadratic", sample_weight=w)
    )
    assert own["mae"] == approx(metrics.mean_absolute_error(y, p, sample_weight=w))
    shares = [np.average(flags, weights=w) for flags in (abs(p - y) <= 1, p > y, p < y)]
    assert [own["within_one"], own["over_rate"], own["under_rate"]] == approx(shares)
    best = found.results["baseline"]["best"]
    assert best["mae"]["value"] == approx(min(np.average(abs(y - k), weights=w) for k in range(5)))
    assert found.results["headline"][0] == "kappa_quadratic" and "It grades too low" in page_text(found)


def test_quadratic_kappas_influence_is_its_derivative():
    random = np.random.default_rng(1)
    truth, predicted, weight = random.integers(4, size=30), random.integers(4, size=30), random.random(30)

    def kappa(weight):
        return grade_estimates(truth, predicted, 4, Design(30, weight=weight))["kappa_quadratic"]

    slopes = [(kappa(weight + step).value - kappa(weight).value) / 1e-7 for step in 1e-7 * np.eye(30)]
    assert kappa(weight).influence() == approx(slopes, abs=1e-5)


@pytest.mark.parametrize(
    ("model", "dataset", "config", "message"),
    [
        ({"prediction": "p"}, {"ordered": True}, {}, "from the lowest to the highest"),
        ({"prediction": "p"}, {}, {"accept": {"accuracy": 0.9}}, "how sure it is"),
        (SCORES, {}, {"costs": {"false_positive": 1, "false_negative": 2}}, "Give matrix"),
        (SCORES, {}, {"costs": {"matrix": {"c7": {"c0": 2}}}}, "no class 'c7'"),
        (SCORES, {}, {"costs": {"false_positive": 1}}, "either false_positive and false_negative"),
        (SCORES, {}, {"thresholds": [{"top": 3, "per": "day"}]}, "needs dataset.time"),
        (SCORES, {}, {"thresholds": [{"recall": 0.5, "per": "day"}]}, "only top takes per"),
    ],
)
def test_what_has_no_meaning_is_refused(model, dataset, config, message):
    with pytest.raises(ReportgenError, match=message):
        results(many_classes(60) | {"p": "c1"}, model, dataset, **config)


def test_a_gate_that_fails_only_for_its_width_says_how_many_rows_would_do():
    columns = {"y": [1, 1, 0], "p": [1, 0, 0], "n": np.array([85, 15, 100])}

    def gate(least, times=1):
        gates = [{"metric": "recall", "min": least, "bound": True}]
        return results(
            columns | {"n": columns["n"] * times}, {"prediction": "p"}, {"count": "n"}, gates=gates
        )["gates"][0]

    assert "about 550 rows" in gate(0.8)["text"] and gate(0.8, 3)["passed"]
    assert "about" not in gate(0.9)["text"]


def test_the_summary_also_counts_unanswered_rows_wrong():
    found = evaluation(
        {"y": [*"abc"] * 10, "p": [*"abc"] * 8 + [None] * 6}, {"prediction": "p"}, {"missing": "drop"}
    )
    assert found.results["models"][0]["accuracy_with_unanswered"] == 0.8
    assert "Accuracy is 100.0%, or 80.0%" in page_text(found)
