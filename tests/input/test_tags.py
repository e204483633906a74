"""Several labels in one cell, and labels that mark a row as unlabelled."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, multilabel_confusion_matrix, roc_auc_score

import reportgen
from tests.support import results

from .helpers import confusion, from_file, from_text, metric, refused

LABELS = ["art", "red fox", "tax, law"]
_random = np.random.default_rng(0)
TRUE, SCORES = _random.random((80, 3)) < 0.3, _random.random((80, 3))
PREDICTED = SCORES >= 0.6
GUESS = {"prediction": "p"}


def tags(matrix):
    return [[label for label, present in zip(LABELS, row) if present] for row in matrix]


def table(spell=list):
    return pd.DataFrame({"y": map(spell, tags(TRUE)), "p": map(spell, tags(PREDICTED))})


def assert_right(found):
    assert (found["task"], found["classes"], found["rows"]) == ("multilabel", LABELS, len(TRUE))
    assert confusion(found) == multilabel_confusion_matrix(TRUE, PREDICTED).tolist()
    assert metric(found, "f1_macro") == pytest.approx(f1_score(TRUE, PREDICTED, average="macro"))


SPELLINGS = {
    "bars": ("|".join, "|"),
    "spaced, and with one at the end": (lambda row: "".join(f"{label} ; " for label in row), ";"),
    "tabs": ("\t".join, "\t"),
    "JSON": (json.dumps, True),
    "Python": (str, True),
    "tuples": (lambda row: str(tuple(row)), True),
    "sets": (lambda row: str(set(row)), "True"),
    "numpy": (lambda row: str(np.array(row)), True),
}


@pytest.mark.parametrize(("spell", "setting"), SPELLINGS.values(), ids=SPELLINGS)
def test_text_is_split_as_the_config_says(spell, setting):
    assert not (TRUE | PREDICTED).any(axis=1).all()  # so that some row is empty throughout
    assert_right(from_text(table(spell).to_csv(index=False), GUESS, {"tags": setting}))


@pytest.mark.parametrize("spell", [list, set, np.array, lambda row: row or None])
def test_lists_need_no_key(spell):
    assert_right(results(table(spell), GUESS))


def test_lists_in_files():
    table().to_parquet("d.parquet", row_group_size=9)
    table().to_json("d.json", orient="records")
    table(lambda row: row[0] if len(row) == 1 else row).to_json("d.jsonl", orient="records", lines=True)
    for name in ("d.parquet", "d.json", "d.jsonl"):
        assert_right(from_file(name, GUESS))


@pytest.mark.parametrize("truth", ["y", "true_{class}", "hot"])
@pytest.mark.parametrize(
    "model", [GUESS, {"prediction": "said_{class}"}, {"scores": "s"}, {"scores": "{class}"}], ids=str
)
def test_any_form_of_truth_goes_with_any_form_of_model(truth, model):
    columns = table().assign(hot=list(TRUE.astype(int)), s=list(SCORES))
    for prefix, matrix in (("true_", TRUE), ("said_", PREDICTED), ("", SCORES)):
        columns[[prefix + label for label in LABELS]] = matrix
    if truth == "true_{class}" and model == {"scores": "{class}"}:
        columns = columns.drop(columns=["y", "p", "hot", "s", *(f"said_{label}" for label in LABELS)])
    found = results(
        columns, model, {"target": truth, "classes": LABELS}, thresholds=0.6 if "scores" in model else None
    )
    assert_right(found)
    if "scores" in model:
        assert metric(found, "roc_auc_macro") == pytest.approx(roc_auc_score(TRUE, SCORES))


def test_lists_of_ids_are_told_from_vectors_of_flags():
    ids = results({"y": [[0], [0, 1], [1], []], "p": [[0], [1], [1], [0]]}, GUESS)
    flags = results({"y": [[1, 0], [1, 1], [0, 1], [0, 0]], "p": [[1, 0], [0, 1], [0, 1], [1, 0]]}, GUESS)
    assert confusion(ids) == confusion(flags) == [[[1, 1], [1, 1]], [[2, 0], [0, 2]]]


def test_a_label_that_is_only_predicted_counts_and_a_models_labels_are_mapped():
    found = results({"y": [["a"], ["b"]], "p": [["L0", "c"], ["b"]]}, GUESS | {"labels": {"L0": "a"}})
    assert (found["classes"], metric(found, "accuracy")) == (["a", "b", "c"], 0.5)


@pytest.mark.parametrize(
    ("truth", "guesses", "dataset", "words"),
    [
        ([["a"], ["b"]], [["A"], ["b"]], {}, "index 0, column 'p': 'A' and 'a' differ only in letter case"),
        ([["a"], ["b", "c"]], [["a"], []], {"classes": ["a", "b"]}, "index 1, column 'y': 'c' is not in"),
        ([["a"], ["b"]], [[0], [1]], {}, "share none"),
        ([["a"], ["b"]], ["a", "b"], {}, "these cells are no lists"),
        (["a", "b"], [["a"], ["b"]], {}, "each row has one true label"),
        ([["a"], ["b"]], [["a"], ["b"]], {"positive": "a"}, "no positive class"),
        (["", ""], ["a", "b"], {"tags": "|"}, "no row has a label"),
        ([["a"], ["a"]], [["a"], []], {}, "this one has 1"),
        ([list("OOOB"), list("OOBOO")], [list("OOOB"), list("OOOOO")], {}, "a row of its own"),
        ([[0, 1, 0], None], [[0, 1, 0]] * 2, {}, "index 1, column 'y': the label is missing"),
        (["['a']", "b"], ["[]", "[]"], {"tags": True}, "index 1, column 'y': 'b' is no list"),
        (["['a', 'b']"] * 2, ["[]"] * 2, {"tags": ","}, "set dataset.tags to true"),
        (["a", "b"], ["a", "b"], {"tags": "yes"}, "true, false, or the separator"),
    ],
)
def test_faulty_tags(truth, guesses, dataset, words):
    with refused(words):
        results({"y": truth, "p": guesses}, GUESS, dataset)


@pytest.mark.parametrize(
    ("labels", "setting"),
    [
        (["['a', 'b']", "['a']", "[]"], "true"),
        (["[1]", "[2]", "[1, 2]"], "true"),
        (["['a' 'b']", "a", "c"], "true"),
        (["{'a'}", "{'b'}", "set()"], "true"),
        (["a|b", "a", "b"], '"|"'),
        (["a;b", "b;c", "a;c"], '";"'),
        (["a, b", "a", "b"], '","'),
        (["1,2", "1", "2"], '","'),
        (["sun rain", "sun", "rain"], '" "'),
    ],
)
def test_what_looks_like_lists_is_never_taken_for_classes_unasked(labels, setting):
    columns = {"y": labels, "p": labels}
    with refused("looks like a list", f"dataset.tags to {setting}"):
        results(columns, GUESS)
    for dataset in ({"tags": False}, {"classes": labels}):
        assert results(columns, GUESS, dataset)["task"] == "multiclass"


@pytest.mark.parametrize(
    "labels",
    [
        ["very good", "good", "bad", "very bad"],
        ["[MASK]", "noun", "verb"],
        ["(0, 2]", "(2, 5]", "[5, 9)"],
        ["1", "1,5", "2", "5"],
        ["tench, Tinca tinca", "goldfish, Carassius auratus", "hen"],
        ["animal|dog", "animal|cat", "plant|oak"],
        ["A+", "A-", "AB+", "A"],
    ],
)
def test_ordinary_names_are_no_lists(labels):
    assert len(results({"y": labels, "p": labels}, GUESS)["classes"]) == len(labels)


def test_ignored_rows_are_dropped_and_counted_and_need_no_prediction():
    text = "y,p,n\n0,0,1\n1,1,2\n-100.0,7,4\nSkip,,8\n1,0,16\n"
    found = from_text(text, GUESS, {"ignore": [-100, "skip", "unused"], "count": "n"})
    assert (found["dropped"], confusion(found)) == (12, [[1, 0], [16, 2]])
    with refused("line 7", "the label is missing"):
        from_text(text + ",1,1\n", GUESS, {"ignore": [-100, "skip"]})
    with refused("dataset.ignore", "under dataset.classes too"):
        from_text(text, GUESS, {"ignore": 1, "classes": [0, 1]})


def test_a_mark_for_missing_may_be_ignored():
    assert from_text("y,s\n1,0.9\n0,0.1\nNA,0.5\n", dataset={"ignore": "NA"})["dropped"] == 1


@pytest.mark.parametrize("truth", [[[1, 0], [0, 1], [-1, 1]], [[0], [1], [1, -1]], "columns"], ids=str)
def test_a_multilabel_row_with_an_ignored_label_is_dropped(truth):
    truth = pd.DataFrame({"0": [1, 0, -1], "1": [0, 1, 1]}) if truth == "columns" else truth
    found = reportgen.from_predictions(truth, np.eye(3, 2), dataset={"ignore": -1}).to_dict()
    assert (found["classes"], found["dropped"], metric(found, "accuracy")) == (["0", "1"], 1, 1)
