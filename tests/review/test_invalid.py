"""Invalid answers are mistakes that add no class."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from reportgen import ReportgenError
from tests.support import evaluation, page_text

MODEL = {"prediction": "p", "invalid": "wrong"}


def answered(classes):
    random = np.random.default_rng(0)
    y = random.choice(classes, 300)
    return y, np.where(random.random(300) < 0.6, y, random.choice([*classes, "I cannot say", ""], 300))


@pytest.mark.parametrize("classes", [["no", "yes"], ["a", "b", "c"]])
def test_they_count_against_every_figure_and_have_a_column_of_their_own(classes):
    y, p = answered(classes)
    found = evaluation({"y": y, "p": p}, MODEL, costs={"matrix": {}, "default": 2})
    (model,), invalid = found.results["models"], ~np.isin(p, classes)
    own = {name: estimate["value"] for name, estimate in model["metrics"].items()}
    assert model["invalid"] == [sum(invalid & (y == k)) for k in classes]
    assert own["invalid_rate"] == approx(invalid.mean()) and own["accuracy"] == approx((y == p).mean())
    assert own["f1_macro"] == approx(metrics.f1_score(y, p, labels=classes, average="macro"))
    assert own["expected_cost"] == approx(2 * (y != p).mean())
    text = page_text(found)
    assert "Invalid Total Right" in text and "cannot say" not in text


def test_an_invalid_answer_clears_no_row():
    y, p = answered(["no", "yes"])
    found = evaluation({"y": y, "p": p}, MODEL)
    own = found.results["models"][0]["metrics"]
    assert own["specificity"]["value"] == approx((p[y == "no"] == "no").mean())
    assert own["npv"]["value"] == approx((y[p == "no"] == "no").mean())
    assert f"finds {sum((y == p) & (y == 'yes'))} of {sum(y == 'yes')} " in page_text(found)


def test_two_classes_without_a_positive_one_are_treated_alike():
    y, p = answered(["cat", "dog"])
    found = evaluation({"y": y, "p": p}, MODEL).results
    assert (found["task"], found["classes"]) == ("multiclass", ["cat", "dog"])
    expected = metrics.f1_score(y, p, labels=["cat", "dog"], average="macro")
    assert found["models"][0]["metrics"]["f1_macro"]["value"] == approx(expected)
    with pytest.raises(ReportgenError, match="which class is the positive one"):
        evaluation({"y": y, "p": p}, MODEL, costs={"false_positive": 1, "false_negative": 4})


@pytest.mark.parametrize("classes", [["no", "yes"], ["a", "b", "c"]])
@pytest.mark.parametrize("target", [0.5, 0.95])
def test_they_are_never_accepted_however_confident(classes, target):
    y = np.resize(classes, 300)
    columns = {"y": y, "p": np.where(np.arange(300) < 60, "?", y), "c": np.linspace(1, 0.6, 300)}
    found = evaluation(columns, MODEL | {"confidence": "c"}, accept={"accuracy": target})
    (model,) = found.results["models"]
    accept = model["accept"]
    assert (accept["referred"], accept["threshold"]) == (60, approx(0.6))
    assert accept["metrics"]["accuracy"]["value"] == model["acceptance"]["accuracy"][0] == 1
    assert "nan" not in page_text(found).split()


def test_nothing_is_accepted_where_all_are_invalid():
    columns = {"y": list("abc") * 20, "p": ["?"] * 60, "c": [0.9] * 60}
    (model,) = evaluation(columns, MODEL | {"confidence": "c"}, accept={"accuracy": 0.5}).results["models"]
    assert (model["accept"]["referred"], model["accept"]["threshold"]) == (60, None)
