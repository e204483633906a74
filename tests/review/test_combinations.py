"""Features that meet: rules with scales, labels and groups; folds with private names."""

import json

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve

from tests.support import calibrated, results


def labels(rows=300):
    parts = [calibrated(rows, seed) for seed in range(3)]
    return {f"{key}_{k}": values for k, part in enumerate(parts) for key, values in part.items()}


def multilabel(columns, model=None, **config):
    dataset = {"target": "y_{class}"} | config.pop("dataset", {})
    return results(columns, {"scores": "s_{class}"} | (model or {}), dataset, **config)


@pytest.mark.parametrize(("scale", "factor"), [("percent", 100), ("logit", 7), ("probability", 1)])
def test_a_tuned_threshold_typed_back_gives_its_own_matrix(scale, factor):
    columns = calibrated(300)
    columns["s"] *= factor
    model, rules = {"score": "s", "scale": scale}, [{"recall": r / 40} for r in range(1, 40)]
    tuned = results(columns, model, thresholds=rules)["models"][0]["thresholds"]
    typed = results(columns, model, thresholds=[t["threshold"] for t in tuned])["models"][0]["thresholds"]
    assert [t["confusion"] for t in typed] == [t["confusion"] for t in tuned]


def test_a_logit_too_large_for_a_probability_is_given_as_a_score():
    found = results(
        {"y": [0, 1, 1, 0], "s": [40, 50, 60, 45]},
        {"score": "s", "scale": "logit"},
        thresholds=[{"maximize": "f1"}],
    )
    assert found["models"][0]["thresholds"][0]["score"] == 50


def test_a_multilabel_rule_tunes_each_label():
    columns = labels()
    model = multilabel(columns, thresholds=[{"maximize": "f1"}])["models"][0]
    for k in "012":
        precision, recall, cuts = precision_recall_curve(columns[f"y_{k}"], columns[f"s_{k}"])
        f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
        assert model["per_class"][k]["metrics"]["f1"]["value"] == pytest.approx(f1.max())
        assert model["thresholds"][0]["by_label"][k] == cuts[f1.argmax()]


def test_a_label_that_a_rule_cannot_tune_gets_the_nearest_or_the_pooled_threshold():
    columns = labels() | {"y_0": 0, "s_1": 0.5}
    model = multilabel(columns, thresholds=[{"precision": 0.9}])["models"][0]
    assert model["thresholds"][0]["by_label"]["1"] == 0.5 and "“1”" in model["notes"][0]
    assert model["per_class"]["2"]["metrics"]["precision"]["value"] >= 0.9


def test_one_reversed_label_is_named():
    columns = labels()
    (finding,) = [
        f
        for f in multilabel(columns | {"s_1": 1 - columns["s_1"]})["findings"]
        if f["code"] == "scores_reversed"
    ]
    assert "“1” run backwards" in finding["text"]


@pytest.mark.parametrize(("dataset", "size"), [({"group": "f"}, 20), ({"id": "f"}, 1), ({}, 3)])
def test_folds_that_could_name_a_person_are_numbered(dataset, size):
    columns = calibrated(60) | {"f": [f"zq{row // size}" for row in range(60)]}
    assert "zq" not in json.dumps(results(columns, dataset=dataset, cross_validation={"fold": "f"}))


def test_a_rule_is_tuned_on_fewer_groups_than_the_usual_folds():
    columns = calibrated(200) | {"g": np.arange(200) % 4}
    found = results(
        columns, {"estimator": "logistic_regression"}, {"group": "g"}, thresholds=[{"maximize": "f1"}]
    )
    assert found["models"][0]["thresholds"][0]["tuned_on"] == "training"


def test_a_gate_names_an_intersection_in_any_order_and_a_card_takes_a_list():
    columns = calibrated(200) | {"f": np.arange(200) % 2, "g": np.arange(200) % 3}
    gates = [{"metric": "accuracy", "min": 0, "slice": ["f", "g"]}]
    found = results(columns, slices=[["g", "f"]], gates=gates, card={"limitations": ["One site", "Adults"]})
    assert (len(found["gates"][0]["checks"]), found["card"]["limitations"]) == (6, "One site\nAdults")
