import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from reportgen import ReportgenError
from tests.support import calibrated, results

from .samples import LABELS, SCORES, cells, many_classes, many_labels, stacked

TABLE = cells(50, 10, 10, 30)  # accuracy 0.8, recall 0.75, specificity 5/6
TWO = [{"name": "new", "score": "s"}, {"name": "old", "score": "t"}]
REGIONS = stacked(
    north=cells(20, 0, 2, 18), south=cells(20, 5, 8, 12), islet=cells(1, 0, 1, 1), reef=cells(1, 0, 2, 0)
)


def gate(wanted, columns=TABLE, **config):
    found = results(columns, gates=[wanted], **config)
    assert found["passed"] is found["gates"][0]["passed"]
    return found["gates"][0]


def values(found, key):
    return {check[key]: check["value"] for check in found["checks"]}


def rivals(rows=600):
    columns = calibrated(rows)
    return columns | {"t": np.clip(columns["s"] + np.random.default_rng(1).normal(0, 0.3, rows), 0.01, 0.99)}


@pytest.mark.parametrize(
    ("limits", "margin", "text"),
    [
        ({"min": 0.7}, 0.05, "clears the limit by 5.0 points"),
        ({"min": 0.8}, -0.05, "misses the limit by 5.0 points"),
        ({"max": 0.7}, -0.05, "misses the limit by 5.0 points"),
        ({"min": 0.75}, 0, "is at the limit"),
        ({"max": 0.75}, 0, "is at the limit"),
        ({"min": 0.5, "max": 0.76}, 0.01, "clears the limit by 1.0 points"),
        ({"min": 0.1, "max": 0.5}, -0.25, "misses the limit by 25.0 points"),
    ],
)
def test_limits(limits, margin, text):
    found = gate({"metric": "recall", **limits})
    assert (found["passed"], found["value"], found["margin"]) == (margin >= 0, 0.75, approx(margin))
    assert found["text"] == f"75.0% (59.8% to 85.8%), which {text}."


@pytest.mark.parametrize(
    ("wanted", "passed", "start"),
    [
        ({"metric": "specificity", "max": 0.8333}, False, "83.333%"),
        ({"metric": "specificity", "min": 0.8333}, True, "83.333%"),
        ({"metric": "recall", "min": 0.598, "bound": True}, True, "75.00% (59.81% to"),
        ({"metric": "mcc", "max": 0.583}, False, "0.5833 ("),
    ],
)
def test_a_near_thing_is_judged_unrounded_and_shown_on_its_side_of_the_limit(wanted, passed, start):
    found = gate(wanted)
    assert found["passed"] is passed
    assert found["text"].startswith(start)


def test_arithmetic_does_not_fail_a_gate():
    found = gate({"metric": "accuracy", "versus": "baseline", "min": 0.1}, cells(80, 0, 10, 10))  # 0.9 - 0.8
    assert (found["passed"], found["margin"]) == (True, 0)


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_bound_tests_the_unfavourable_end(level):
    low, high = proportion_confint(30, 40, 1 - level, "wilson")
    above = gate({"metric": "recall", "min": 0.7, "bound": True}, confidence_level=level)
    below = gate({"metric": "recall", "max": 0.9, "bound": True}, confidence_level=level)
    assert (above["passed"], above["value"], above["margin"]) == (False, approx(low), approx(low - 0.7))
    assert (below["passed"], below["value"], below["margin"]) == (True, approx(high), approx(0.9 - high))
    assert above["rule"] == "Recall must be at least 70%, over its whole interval"


@pytest.mark.parametrize(
    "more", [{"min": 0}, {"max": 1}, {"min": 0, "bound": True}, {"min": -1, "versus": "baseline"}]
)
def test_an_undefined_value_fails(more):
    found = gate({"metric": "precision", **more}, cells(50, 0, 10, 0))
    assert (found["passed"], found["value"], found["margin"]) == (False, None, None)
    assert found["text"] == "Undefined, since the class is never predicted."


def test_an_undefined_rival_is_named():
    models = [{"name": "new", "score": "s"}, {"name": "old", "score": "s", "thresholds": [1]}]
    found = gate({"metric": "precision", "versus": "old", "min": 0}, models=models)
    assert not found["passed"] and "for 'old' the class is never predicted" in found["text"]


def test_bound_fails_where_there_is_no_interval():
    found = gate({"metric": "recall", "min": 0, "bound": True}, TABLE | {"g": "all"}, dataset={"group": "g"})
    assert not found["passed"]
    assert found["text"].startswith("75.0% has no interval, since ")


def test_one_failed_gate_fails_the_report():
    found = results(TABLE, gates=[{"metric": "recall", "min": 0.5}, {"metric": "fpr", "max": 0.1}])
    assert ([entry["passed"] for entry in found["gates"]], found["passed"]) == ([True, False], False)


def test_threshold():
    assert gate({"metric": "recall", "min": 0.9}, thresholds=[0.5, 0.3])["value"] == 0.75
    found = gate({"metric": "recall", "min": 0.9, "threshold": 0.3}, thresholds=[0.5, 0.3])
    assert (found["value"], found["rule"]) == (1, "Recall at threshold 0.3 must be at least 90%")
    found = gate({"metric": "fpr", "max": 0.9, "threshold": 0}, thresholds=[0.5, 0])
    assert (found["value"], found["rule"]) == (1, "False positive rate at threshold 0 must be at most 90%")


def test_predictions_are_the_operating_point_beside_a_threshold():
    config = {"model": {"prediction": "p", "score": "s"}, "thresholds": [0.3]}
    assert gate({"metric": "recall", "min": 0}, **config)["value"] == 0.75
    assert gate({"metric": "recall", "min": 0, "threshold": 0.3}, **config)["value"] == 1
    benefit = gate({"metric": "net_benefit", "min": 0, "threshold": 0.3}, **config)["value"]
    assert benefit == approx((40 - 10 * 0.3 / 0.7) / 100)


def test_a_tuned_threshold_is_gated_on_the_figure_that_the_page_shows():
    rule = {"maximize": "f1"}
    found = results(
        calibrated(200), thresholds=[0.5, rule], gates=[{"metric": "f1", "min": 0, "threshold": rule}]
    )
    entry, (tested,) = found["models"][0]["thresholds"][1], found["gates"]
    shown, (test,) = entry["metrics"]["f1"], tested["checks"]
    assert [test[key] for key in ("value", "low", "high")] == [shown[key] for key in ("value", "low", "high")]


def test_a_rule_that_cannot_be_cross_fitted_fails():
    found = gate({"metric": "recall", "min": 0}, cells(20, 0, 0, 1), thresholds=[{"maximize": "f1"}])
    assert not found["passed"]
    assert "too few rows to tune" in found["text"]


def test_each_model_or_the_named_one():
    columns = TABLE | {"t": 0.9}
    found = gate({"metric": "accuracy", "min": 0.7}, columns, models=TWO)
    assert values(found, "model") == {"new": 0.8, "old": 0.4}
    assert found["text"].startswith("1 of 2 fails; worst is “old”: 40.0%")
    found = gate({"metric": "accuracy", "min": 0.7, "model": "NEW"}, columns, models=TWO)
    assert (found["passed"], found["rule"]) == (True, "Accuracy of “new” must be at least 70%")


@pytest.mark.parametrize("metric", ["accuracy", "recall", "f1", "roc_auc", "log_loss"])
def test_versus_a_model_is_the_comparison(metric):
    found = results(
        rivals(), models=TWO, gates=[{"metric": metric, "versus": "old", "min": 0, "bound": True}]
    )
    gap, (check,) = found["comparisons"][0]["metrics"][metric], found["gates"][0]["checks"]
    assert (check["model"], check["passed"]) == ("new", gap["low"] >= 0)
    assert (check["value"], check["tested"], check["high"]) == approx(
        (gap["difference"], gap["low"], gap["high"])
    )


def test_versus_a_model_at_its_own_threshold():
    models = [TWO[0] | {"thresholds": [0.3]}, {"name": "old", "score": "s"}]
    found = gate({"metric": "recall", "versus": "old", "min": 0.3}, models=models)
    assert (found["passed"], found["value"]) == (False, 0.25)
    assert found["rule"] == "Recall minus that of “old” must be at least 30 points"
    assert found["text"].startswith("+25.0 points (+")


def test_a_model_called_baseline_is_the_rival():
    models = [TWO[0], TWO[1] | {"name": "Baseline"}]
    wanted = {"metric": "accuracy", "min": 0, "versus": "Baseline"}
    assert gate(wanted, TABLE | {"t": 0.9}, models=models)["value"] == approx(0.4)


@pytest.mark.parametrize(
    ("columns", "config"),
    [
        (calibrated(300), {"costs": {"false_positive": 1, "false_negative": 3}}),
        (
            calibrated(300) | {"w": np.arange(300) % 4 + 1, "g": np.arange(300) // 3},
            {"dataset": {"weight": "w", "group": "g"}},
        ),
        (many_classes(300, [3, 2, 1, 1, 1, 1]), {"model": SCORES}),
        (many_labels(300), {"model": SCORES, "dataset": LABELS}),
    ],
    ids=["binary", "weighted", "multiclass", "multilabel"],
)
def test_every_metric_can_be_gated_alone_and_against_the_baseline(columns, config):
    plain = results(columns, **config)
    own, baseline = plain["models"][0]["metrics"], plain["baseline"]["metrics"] | plain["baseline"]["best"]
    wanted = [{"metric": name, "min": -1, **more} for name in own for more in ({}, {"versus": "baseline"})]
    tested = results(columns, gates=wanted, **config)["gates"]
    for alone, against in zip(tested[::2], tested[1::2]):
        name, (check,) = alone["metric"], against["checks"]
        assert alone["value"] == own[name]["value"], name
        if baseline.get(name, {}).get("value") is not None:
            assert check["value"] == approx(own[name]["value"] - baseline[name]["value"]), name
            assert name == "ks" or check["low"] < check["value"] < check["high"], name
        if name == "accuracy":
            assert check["low"] == approx(plain["models"][0]["versus_null"]["low"])


def test_a_class_by_label_or_by_display_name():
    for written in (0, "0.0", "Healthy"):
        found = gate({"metric": "recall", "min": 0.8, "class": written}, dataset={"names": {0: "healthy"}})
        assert (found["value"], found["rule"]) == (approx(5 / 6), "Recall for “healthy” must be at least 80%")


def test_every_class():
    columns = {"y": list("aaaabbbbcc"), "p": list("aaaabbaacb")}
    found = gate({"metric": "recall", "min": 0.6, "class": "*"}, columns, model={"prediction": "p"})
    assert values(found, "class") == {"a": 1, "b": 0.5, "c": 0.5}
    assert found["rule"] == "Recall for every class must be at least 60%"
    assert found["text"].startswith("2 of 3 fail; worst is “b”: 50.0%")


def test_a_class_called_star_is_one_class():
    columns = {"y": list("**++--"), "p": list("**+---")}
    found = gate({"metric": "recall", "min": 1, "class": "*"}, columns, model={"prediction": "p"})
    assert (found["passed"], found["rule"]) == (True, "Recall for “*” must be at least 100%")


def test_auc_of_every_class_in_every_slice():
    frame = pd.DataFrame(many_classes(300)).assign(side=["l", "r"] * 150)
    found = gate(
        {"metric": "roc_auc", "min": 0.6, "class": "*", "slice": "side"}, frame, model=SCORES, slices=["side"]
    )
    assert len(found["checks"]) == 6
    for check in found["checks"]:
        rows, label = frame[frame.side == check["slice"]], check["class"]
        assert check["value"] == approx(metrics.roc_auc_score(rows.y == label, rows[f"p_{label}"]))


def test_every_label_at_a_threshold():
    columns = many_labels(300)
    wanted = {"metric": "f1", "min": 0.1, "class": "*", "threshold": 0.3}
    found = gate(wanted, columns, model=SCORES, dataset=LABELS, thresholds=[0.5, 0.3])
    expected = {k: metrics.f1_score(columns[f"y_{k}"], columns[f"p_{k}"] >= 0.3) for k in ("c0", "c1", "c2")}
    assert values(found, "class") == approx(expected)
    assert found["rule"] == "F1 for every label at threshold 0.3 must be at least 0.1"


def test_slices_and_their_pool():
    found = gate({"metric": "recall", "min": 0.5, "slice": "region"}, REGIONS, slices=["region"])
    assert values(found, "slice") == {"north": 0.9, "south": 0.6}
    assert found["passed"] and "passes over 6 rows" in found["text"]
    wanted = {"metric": "recall", "min": 0.5, "slice": "region"}
    pooled = gate(wanted, REGIONS, slices=["region"], min_slice_rows=41)
    assert values(pooled, "slice") == {"south": 0.6, "(small slices)": 19 / 24}
    assert "islet" not in str(found)


def test_a_slice_without_events_fails_on_recall():
    columns = stacked(north=cells(20, 0, 2, 18), south=cells(20, 5, 0, 0))
    found = gate({"metric": "recall", "min": 0.95, "slice": "region"}, columns, slices=["region"])
    assert found["text"] == "2 of 2 fail; worst is “south”: undefined, since no row belongs to the class."


def test_an_intersection_of_slices():
    frame = REGIONS.assign(age=np.arange(len(REGIONS)) % 2 * 40)
    slices = [["region", {"column": "age", "bins": [30]}]]
    found = results(
        frame, slices=slices, gates=[{"metric": "accuracy", "min": 0, "slice": ["region", "age"]}]
    )
    expected = {
        k: entry["metrics"]["accuracy"]["value"]
        for k, entry in found["models"][0]["slices"]["region × age"].items()
        if entry["metrics"]
    }
    assert len(expected) == 4
    assert values(found["gates"][0], "slice") == expected


def test_versus_within_slices():
    found = gate(
        {"metric": "accuracy", "min": 0, "slice": "region", "versus": "baseline"}, REGIONS, slices=["region"]
    )
    assert values(found, "slice") == approx({"north": 18 / 40, "south": 7 / 45})
    frame = pd.DataFrame(rivals()).assign(side=["l", "r"] * 300)
    wanted = {"metric": "roc_auc", "min": 0, "versus": "old", "bound": True}
    sliced = gate(wanted | {"slice": "side"}, frame, models=TWO, slices=["side"])["checks"][0]
    assert sliced["tested"] == approx(gate(wanted, frame[frame.side == "l"], models=TWO)["value"])


def test_weights_and_counts():
    columns = cells(1, 1, 1, 1) | {"n": [50, 10, 10, 30], "heavy": [5000, 1000, 1000, 3000]}
    wanted = {"metric": "recall", "min": 0.5, "bound": True}
    assert gate(wanted, columns, dataset={"count": "n"}) == gate(wanted)
    light, heavy = (gate(wanted, columns, dataset={"weight": name}) for name in ("n", "heavy"))
    assert (light["checks"][0]["value"], light["passed"]) == (approx(0.75), False)
    assert light["margin"] == approx(heavy["margin"])


@pytest.mark.parametrize(
    ("wanted", "config", "message"),
    [
        ({"metric": "recal"}, {}, "Did you mean 'recall'"),
        ({"model": "nwe"}, {"models": TWO}, "no model 'nwe'"),
        ({"versus": "basline"}, {}, "Did you mean 'baseline'"),
        ({"versus": "new", "model": "new"}, {"models": TWO}, "against itself"),
        ({"versus": "model"}, {}, "against itself"),
        ({"threshold": 0.4}, {}, "no threshold 0.4, only 0.5"),
        ({"threshold": {"maximize": "f1"}}, {}, "no threshold {maximize: f1}"),
        ({"threshold": 0.5}, {"model": {"prediction": "p"}}, "no threshold 0.5. Remove the key"),
        ({"threshold": 0.5}, {"models": [TWO[0], {"prediction": "p"}]}, "or name the model"),
        ({"metric": "roc_auc", "threshold": 0.5}, {}, "holds at every threshold"),
        ({"class": "2"}, {}, "no class '2'"),
        ({"slice": "p"}, {}, "Add 'p' under slices"),
        ({"slice": "t"}, {"slices": ["p"]}, "no entry of slices 't'"),
        ({"slice": []}, {"slices": ["p"]}, "slice"),
        ({"metric": "roc_auc"}, {"model": {"prediction": "p"}}, "has no roc_auc"),
        ({"metric": "brier"}, {"model": {"score": "s", "scale": "raw"}}, "has no brier"),
        ({"metric": "top_2_accuracy"}, {}, "has no top_2_accuracy"),
        ({"metric": "accuracy", "class": "1"}, {}, "Remove class"),
        ({"metric": "expected_cost"}, {}, "Add costs"),
        ({"metric": "net_benefit"}, {"model": {"prediction": "p", "score": "s"}}, "Add threshold"),
        ({"metric": "ece", "bound": True}, {}, "Remove bound"),
        ({"metric": "ks", "bound": True}, {}, "Remove bound"),
    ],
)
def test_a_gate_that_names_nothing_is_an_error(wanted, config, message):
    with pytest.raises(ReportgenError) as error:
        gate({"metric": "recall", "min": 0} | wanted, TABLE | {"t": 0.9}, **config)
    assert "gates[0]" in str(error.value)
    assert message in str(error.value)


@pytest.mark.parametrize("metric", ["recall", "roc_auc"])
def test_a_metric_of_one_class_asks_for_the_class(metric):
    with pytest.raises(ReportgenError, match="Add class"):
        gate({"metric": metric, "min": 0}, many_classes(50), model=SCORES)
