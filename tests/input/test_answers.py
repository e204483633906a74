"""`model.labels` and `model.invalid`: a model's own words as the true classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from reportgen import limits

from .helpers import patients, refused, write
from .modelling import predictions

PETS = {"LABEL_0": "cat", "LABEL_1": "dog", "LABEL_2": "eel"}
WRONG = {"prediction": "p", "invalid": "wrong"}


def output(columns, model, **dataset):
    return predictions(pd.DataFrame(columns), model, dataset).models[0].output


def test_labels_rename_predictions():
    columns = {"y": ["cat", "dog", "eel", "eel"], "p": ["LABEL_1", "label_0", "eel", "fish"]}
    found = output(columns, {"prediction": "p", "labels": PETS | {"fish": "eel"}})
    assert found.predicted.tolist() == [1, 0, 2, 2]
    swapped = output({"y": [0, 1, 1], "p": [1, 0, 1]}, {"prediction": "p", "labels": {0: 1, 1: 0}})
    assert swapped.predicted.tolist() == [0, 1, 0]


@pytest.mark.parametrize("scores", ["{class}", "LABEL_{class}", {label: label for label in PETS}])
def test_labels_rename_the_classes_of_score_columns(scores):
    matrix = np.array([[0.2, 0.7, 0.1], [0.5, 0.2, 0.3], [0.3, 0.1, 0.6]])
    columns = {"y": ["cat", "dog", "eel"], **dict(zip(PETS, matrix))}
    labels = dict(zip([0, 1, 2] if scores == "LABEL_{class}" else PETS, ["eel", "cat", "dog"]))
    assert np.array_equal(output(columns, {"scores": scores, "labels": labels}).scores, matrix[[1, 2, 0]])


def test_labels_rename_a_multilabel_models_columns():
    columns = {"y_a": [1, 0], "y_b": [1, 1], "s_0": [0.1, 0.2], "s_1": [0.3, 0.4]}
    found = output(columns, {"scores": "s_{class}", "labels": {0: "b", 1: "a"}}, target="y_{class}")
    assert found.scores.tolist() == [[0.3, 0.4], [0.1, 0.2]]


def test_a_saved_model_that_numbers_its_classes_otherwise():
    table = patients()[["a", "b"]].assign(y=lambda table: table.b % 3)
    model = LogisticRegression().fit(table[["a", "b"]], table.y)
    for labels, dataset in ((table.y + 1, {}), (table.y + 1, {"classes": [1, 2, 3]}), (table.y + 7, {})):
        with refused("model.labels"):
            output(table.assign(y=labels), {"estimator": model}, **dataset)
    found = output(table.assign(y=3 - table.y), {"estimator": model, "labels": {0: 3, 1: 2, 2: 1}})
    assert found.scores == pytest.approx(model.predict_proba(table[["a", "b"]]).T[::-1])
    assert len(output(table[table.y > 0], {"estimator": model}).scores) == 3
    with refused("would both be"):
        output(table, {"estimator": model, "labels": {0: 1}})


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({"prediction": "p"}, "model.labels"),
        ({"prediction": "p", "labels": {0: 1, 1: 2, 2: 33}}, "do not fit"),
        ({"score": "p", "labels": {0: 1}}, "a score names no class"),
        ({"estimator": "svm", "labels": {0: 1}}, "model.labels"),
        ({"score": "p", "invalid": "wrong"}, "invalid"),
        ({"estimator": "svm", "invalid": "wrong"}, "invalid"),
    ],
)
def test_what_is_refused(model, words):
    with refused(words):
        output({"y": [1, 2, 3], "p": [0, 1, 2]}, model)


def test_invalid_has_no_meaning_for_multilabel():
    with refused("model.invalid", "multilabel"):
        output(
            {"y_a": [1], "y_b": [0], "p_a": [1], "p_b": [0]},
            WRONG | {"prediction": "p_{class}"},
            target="y_{class}",
        )


@pytest.mark.parametrize("missing", ["error", "drop"])
def test_invalid_answers_add_no_class_and_drop_no_row(missing):
    answers = ["CAT", None, "I cannot  say. ", "LABEL_1", "0.93", "Cat"]
    table = pd.DataFrame({"y": ["cat", "dog", "eel"] * 2, "p": answers})
    found = predictions(table, WRONG | {"labels": PETS}, {"missing": missing})
    (run,) = found.models
    assert (found.classes, found.dropped, run.invalid_allowed) == (["cat", "dog", "eel"], 0, True)
    assert run.output.predicted.tolist() == [0, -1, -1, 1, -1, 0]
    assert run.answers(np.array([2, 1])) == ["I cannot  say. ", ""]


def test_the_classes_are_the_truths_or_those_declared():
    table = pd.DataFrame({"y": ["a", "b", "c"], "p": ["a", "d", "e"], "other": ["a", "d", "c"]})
    assert output(table, WRONG, classes=list("abcd")).predicted.tolist() == [0, 3, -1]
    lenient, strict = predictions(table, models=[WRONG, {"prediction": "other"}]).models
    assert lenient.output.predicted.tolist() == [0, -1, -1] and not strict.invalid_allowed
    assert output({"y": [1, 1, 1], "p": ["0", "1", "2"]}, WRONG).predicted.tolist() == [0, 1, -1]
    assert output({"y": [0, 1, 1], "p": ["False", "TRUE", "hm"]}, WRONG).predicted.tolist() == [0, 1, -1]
    assert output({"y": ["no", "yes"], "p": ["No", "1"]}, WRONG).predicted.tolist() == [0, -1]


def test_any_number_of_different_answers():
    count = 8 * limits.CLASSES
    columns = {"y": [0, 1] * (count // 2), "p": ["0", *(f"answer {n}" for n in range(1, count))], "1": 0.5}
    for model in (WRONG, WRONG | {"scores": "{class}"}):
        assert (output(columns, model).predicted < 0).sum() == count - 1


def test_only_an_invalid_answer_may_lack_its_confidence():
    columns = {"y": ["a", "b", "c", "a"], "p": ["a", "?", None, "?"], "c": [0.9, None, None, 0.7]}
    model = WRONG | {"confidence": "c"}
    assert output(columns, model).confidence.tolist() == [0.9, 0, 0, 0.7]
    binary = output(columns | {"y": ["a", "b", "b", "a"]}, model, positive="b")
    assert (binary.predicted.tolist(), binary.scores.tolist()) == ([0, -1, -1, -1], [0.1, 0.5, 0.5, 0.5])
    scored = output(columns | {"y": ["a", "b", "b", "a"]}, WRONG | {"score": "c"}, positive="b")
    assert scored.scores.tolist() == [0.9, 0.5, 0.5, 0.7]
    with refused("column 'c'", "missing"):
        output(columns | {"p": ["a", "b", None, "?"]}, model)


def test_answers_follow_joins_dropped_rows_and_the_split():
    write("d.csv", "id,y,part\n1,,test\n2,0,train\n3,1,test\n4,0,test\n")
    model = WRONG | {"path": write("p.csv", "id,p\n4,four\n3,1\n2,two\n1,one\n")}
    dataset = {"path": "d.csv", "id": "id", "missing": "drop"}
    (run,) = predictions(None, model, dataset, split={"column": "part", "test": "test"}).models
    assert (run.output.predicted.tolist(), run.answers(np.array([1, 0]))) == ([1, -1], ["four", "1"])


def test_a_last_full_stop_matters_as_little_as_letter_case():
    columns = {"y": ["cat", "dog", "eel", "eel"], "p": ["Cat", "Dog.", "label_2.", "eel?"]}
    assert output(columns, WRONG | {"labels": PETS}).predicted.tolist() == [0, 1, 2, -1]
    for y in (["no", "yes", "yes"], [0, 1, 1]):
        assert output({"y": y, "p": ["No.", "yes", "Yes."]}, WRONG).predicted.tolist() == [0, 1, 1]
    apart = {"y": ["a", "a.", "b"], "p": ["A.", "A", "b."]}
    assert output(apart, WRONG, classes=["a", "a.", "b"]).predicted.tolist() == [1, 0, 2]
