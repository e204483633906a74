"""Invalid answers and thousands of classes, against scikit-learn."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from reportgen.stats.catalogue import PER_CLASS, formulas
from reportgen.stats.confusion import Confusion, Outcomes
from reportgen.stats.design import Design

from .samples import weights

OVERALL = formulas("overall", "multiclass")


def answers(classes, rows=600):
    random = np.random.default_rng(classes)
    truth, guess = np.arange(rows) % classes, random.integers(0, classes, rows)
    return truth, np.choose(random.choice(3, rows, p=[0.6, 0.25, 0.15]), [truth, guess, -1])


@pytest.mark.filterwarnings("ignore:y_pred contains", "ignore:The number of unique")
@pytest.mark.parametrize("weight", [None, weights(600)])
@pytest.mark.parametrize("classes", [2, 5, 200])
def test_an_invalid_answer_is_one_more_predicted_label(classes, weight):
    rows = truth, predicted = answers(classes)
    table, given = Confusion(*rows, classes, Design(600, weight=weight)), {"sample_weight": weight}
    expected = {
        "accuracy": sk.accuracy_score(*rows, **given),
        "balanced_accuracy": sk.balanced_accuracy_score(*rows, **given),
        "mcc": sk.matthews_corrcoef(*rows, **given),
        "kappa": sk.cohen_kappa_score(*rows, **given),
    }
    given["labels"] = range(classes)
    for how in ("macro", "micro", "weighted"):
        averages = sk.precision_recall_fscore_support(*rows, average=how, zero_division=0, **given)
        expected |= {f"{name}_{how}": value for name, value in zip(("precision", "recall", "f1"), averages)}
    found = table.overall(OVERALL)
    assert {name: found[name].value for name in expected} == approx(expected)
    assert table.matrix == approx(sk.confusion_matrix(*rows, **given))
    assert table.counts.T.reshape(-1, 2, 2) == approx(sk.multilabel_confusion_matrix(*rows, **given))
    assert table.invalid == approx(np.bincount(truth, (predicted < 0) * (1 if weight is None else weight)))


@pytest.mark.parametrize("classes", [2, 5])
def test_intervals_with_invalid_answers(classes):
    truth, predicted = answers(classes, 6000)
    found = Confusion(truth, predicted, classes, Design(6000)).overall(OVERALL)
    wilson = proportion_confint((truth == predicted).sum(), 6000, method="wilson")
    assert (found["accuracy"].low, found["accuracy"].high) == approx(wilson)
    step = 1e-5 * np.random.default_rng(0).normal(size=6000)
    moved = Confusion(truth, predicted, classes, Design(6000, weight=1 + step)).overall(OVERALL)
    for name, own in found.items():
        assert own.influence() @ step == approx(moved[name].value - own.value, rel=0.01), name
        assert own.high - own.low == approx(2 * 1.96 * np.linalg.norm(own.influence()), rel=0.03), name


def test_invalid_answers_in_groups():
    table = Confusion(*answers(5), 5, Design(600, weight=weights(600), group=np.arange(600) % 31))
    assert table.group_moments == approx(Outcomes.group_moments.func(table))


def test_every_answer_may_be_invalid():
    table = Confusion(np.arange(30) % 3, np.full(30, -1, np.int8), 3, Design(30))
    found = table.overall(OVERALL)
    assert (found["accuracy"].value, found["kappa"].value, found["f1_macro"].value) == (0, 0, 0)
    assert not found["mcc"].defined
    assert not table.per_class(PER_CLASS)[0]["precision"].defined


def test_thousands_of_classes_need_no_square_table():
    rows = answers(5000, 20_000)
    tracemalloc.start()
    Confusion(*rows, 5000, Design(20_000)).overall(OVERALL)["mcc"].influence()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5000**2 * 4
