import numpy as np
import pytest

from reportgen import ReportgenError
from tests.support import calibrated, results

from .helpers import CLEAN, TABLE, assert_clean, confusion, from_text, metric, refused, slice_rows

GUESS = {"prediction": "p"}


def labelled(truth, guesses, **dataset):
    text = "y,p\n" + "".join(f"{y},{p}\n" for y, p in zip(truth.split("|"), guesses.split("|")))
    return from_text(text, GUESS, dataset)


@pytest.mark.parametrize(
    ("truth", "guesses", "classes"),
    [
        ("1|0", "1.0|0.0", ["0", "1"]),
        ("1|0", "True|FALSE", ["0", "1"]),
        ("YES|no", "yes|No", ["no", "yes"]),
        ("1|1", "1|1", ["0", "1"]),
        ("1|-1", "1|-1", ["-1", "1"]),
        ("007|7|10", "007|7|10", ["007", "7", "10"]),
        ("NA|None|null", "NA|None|null", ["NA", "None", "null"]),
        ("é|b c|d", " e\u0301 |b\xa0 c|d\u200b", ["b c", "d", "é"]),
    ],
)
def test_one_class_however_it_is_written(truth, guesses, classes):
    found = labelled(truth, guesses)
    assert (found["classes"], metric(found, "accuracy")) == (classes, 1)


@pytest.mark.parametrize(
    ("truth", "guesses", "words"),
    [
        ("a|b|c", "a|B|c", "line 3, column 'p': 'B' and 'b' differ only in letter case"),
        ("a|b|c", "a|b.|c", "'b.' and 'b' differ only in how they are written"),
        ("1.5|2|3", "1.50|2|3", "'1.50' and '1.5'"),
        ("1|0|true", "1|0|1", "spelt in several ways"),
        ("1|0", "1|-1", "spelt in several ways"),
        ("a|b|c", "0|1|2", "share none"),
        ("1|0|1|0", "1|0|0.5|0", "Probabilities go under score"),
        ("a|a", "a|a", "only class"),
        ("0.1|0.25|0.3|0.47", "0.2|0.3|0.4|0.5", "column 'y': its values are continuous"),
        ("1||", "1|0|1", "line 3, column 'y': the label is missing (no value). Fill"),
    ],
)
def test_labels_that_could_mislead_are_refused(truth, guesses, words):
    with refused(words):
        labelled(truth, guesses)


def test_classes_give_the_order_and_settle_letter_case():
    assert confusion(labelled("a|b|c", "A|B|b", classes=["c", "b", "a"])) == [[0, 1, 0], [0, 1, 0], [0, 0, 1]]
    assert metric(labelled("a|A|c|c", "A|a|c|c", classes=["a", "A", "c"]), "accuracy") == 0.5
    with refused("'d' is not in dataset.classes"):
        labelled("a|b|d", "a|b|c", classes=["a", "b", "c"])


def test_the_positive_class_comes_second():
    assert confusion(labelled("a|a|b", "a|b|b", positive="A")) == [[1, 0], [1, 1]]
    assert labelled("1|0", "1|0", positive=False)["positive"] == "0"
    with refused("Did you mean 'churn'?"):
        labelled("stay|churn", "stay|churn", positive="churned")


def test_a_third_class_beside_one_score_is_pointed_at():
    with refused("line 6", "'NA'", "empty the cell"):
        from_text("y,s\nyes,0.9\nno,0.1\nyes,0.9\nno,0.1\nNA,0.5\n")


@pytest.mark.parametrize("mark", ["NA", "nan", "NULL", "None", "?", ".", "\\N"])
@pytest.mark.parametrize("classes", [["0", "1"], ["1", "2", "3"], ["FALSE", "TRUE"]])
def test_a_mark_among_numbers_or_booleans_is_missing(mark, classes):
    truth, guesses = "|".join([*classes, mark, classes[0]]), "|".join([*classes, classes[0], mark])
    with refused(f"column 'y': the label is missing ({mark!r})"):
        labelled(truth, guesses)
    for declared in (None, classes):
        found = labelled(truth, guesses, missing="drop", classes=declared)
        assert (len(found["classes"]), found["dropped"], metric(found, "accuracy")) == (len(classes), 2, 1)
    assert mark in labelled(truth, guesses, classes=[*classes, mark])["classes"]


@pytest.mark.parametrize("mark", ["?", ".", "\\N"])
def test_a_mark_for_a_missing_score_can_be_dropped(mark):
    assert_clean(from_text(f"{CLEAN}1,{mark}\n", dataset={"missing": "drop"}))


@pytest.mark.parametrize("target", ["z", "z_{class}"])
def test_a_wrong_target_is_reported_before_a_wrong_model(target):
    with refused("dataset.target"):
        results(TABLE, {"scores": "q_{class}"}, {"target": target})


def test_a_row_dropped_for_one_model_is_dropped_for_all():
    text = "y,s,t\n1,0.9,NA\n,0.1,0.1\n0,0.2,0.7\n1,0.6,0.6\n"
    models = [{"score": "s"}, {"score": "t"}]
    with refused("line 2, column 't': the prediction is missing ('NA')"):
        from_text(text.replace("\n,", "\n0,"), models=models)
    found = from_text(text, dataset={"missing": "drop"}, models=models)
    assert (found["rows"], found["dropped"], confusion(found)) == (2, 2, [[1, 0], [0, 1]])


def test_slices_merge_letter_case_and_keep_empty_cells():
    found = results(TABLE.assign(c=["North", "north.", "North", None, " "]), slices="c", min_slice_rows=1)
    assert slice_rows(found) == {"North": 3, "(missing)": 2}


@pytest.mark.parametrize(
    ("key", "cell", "words"),
    [
        ("count", 1.5, "whole"),
        ("weight", -1, "0 or more"),
        ("weight", None, "missing"),
        ("group", None, "missing"),
    ],
)
def test_faulty_counts_weights_and_groups(key, cell, words):
    with refused("index 4, column 'n'", words):
        results(TABLE.assign(n=[1, 2, 3, 4, cell]), dataset={key: "n"})


def test_scales():
    logits = np.log(TABLE.s / (1 - TABLE.s))
    assert_clean(results(TABLE.assign(s=logits), {"score": "s", "scale": "logit"}))
    percent = {"score": "s", "scale": "percent"}
    assert_clean(results(TABLE.assign(s=["90%", "20 %", "40", "60%", "75,0%"]), percent))
    assert confusion(results({"y": [1, 0], "s": [2.9, 2.8]}, percent, thresholds=0.029)) == [[1, 0], [0, 1]]
    for scores in (logits, TABLE.s * 100, ["90%"] * 5):
        with refused("column 's'", "scale"):
            results(TABLE.assign(s=scores))


def test_score_columns_match_by_name_and_sum_to_one():
    table = {"y": ["a", "b"], "P_C": [0.1, 0.33], "p_b": [0.2, 0.33], "p_a": [0.7, 0.33]}
    for scores in ("p_{class}", {"b": "p_b", "a": "p_a", "C": "p_c"}):
        assert confusion(results(table, {"scores": scores})) == [[1, 0, 0], [1, 0, 0], [0, 0, 0]]
    with refused("scores names no column"):
        results(table, {"scores": {}})
    with refused("index 1", "sum to 0.66"):
        results(table | {"P_C": [0.1, 0]}, {"scores": "p_{class}"})
    with refused("no score column for 'd'"):
        results(table | {"y": ["a", "d"]}, {"scores": "p_{class}"})


MULTILABEL = {"a": [1, 0, 1], "b": ["no", "Yes", "yes"], "p_b": [0.1, 0.8, 0.3], "p_a": [0.9, 0.6, 0.7]}


@pytest.mark.parametrize("prefix", ["true_", ""])
@pytest.mark.parametrize("key", ["scores", "prediction"])
def test_multilabel_patterns(prefix, key):
    table = {prefix + name: MULTILABEL[name] for name in "ab"} | {"site": list("xxy")}
    for name in ("p_b", "p_a"):
        table[name] = MULTILABEL[name] if key == "scores" else np.array(MULTILABEL[name]) > 0.5
    found = results(table, {key: "p_{class}"}, {"target": prefix + "{class}"})
    assert found["classes"] == ["a", "b"]
    assert confusion(found) == [[[0, 1], [0, 2]], [[1, 0], [1, 1]]]


@pytest.mark.parametrize(
    ("change", "classes", "words"),
    [
        ({"a": [1, 2, 0]}, None, "index 1, column 'a': '2' does not belong"),
        ({"a": [1, None, 0]}, None, "label is missing"),
        ({"c": [1, 0, 0]}, ["a", "b", "c"], "no score column for 'c'"),
        ({}, ["a", "c"], "no column for 'c'"),
        ({}, ["a"], "two or more"),
    ],
)
def test_faulty_multilabel_columns(change, classes, words):
    with refused(words):
        results(MULTILABEL | change, {"scores": "p_{class}"}, {"target": "{class}", "classes": classes})


def test_a_positive_class_score_is_not_taken_as_a_confidence():
    columns = calibrated(200)
    columns["p"] = (columns["s"] >= 0.6).astype(int)
    with pytest.raises(ReportgenError, match="Give it as score"):
        results(columns, {"prediction": "p", "confidence": "s"})
    columns["c"] = abs(1 - columns["p"] - columns["s"])
    auc = results(columns, {"prediction": "p", "confidence": "c"})["models"][0]["metrics"]["roc_auc"]["value"]
    assert auc == pytest.approx(results(columns)["models"][0]["metrics"]["roc_auc"]["value"])


@pytest.mark.parametrize("scale", ["raw", "logit"])
def test_two_columns_of_margins_rank_by_their_difference(scale):
    columns = {"y": [0, 1, 1, 0], "l0": [9, 0, 1, 8], "l1": [4, 3, 2, 5]}
    assert (
        results(columns, {"scores": "l{class}", "scale": scale})["models"][0]["metrics"]["roc_auc"]["value"]
        == 1
    )


@pytest.mark.parametrize(("truth", "guesses"), [("no|yes|no", "no|yes|NA"), ("0|1|0", "1|2|1")])
def test_predictions_coded_unlike_a_binary_truth_make_no_third_class(truth, guesses):
    with pytest.raises(ReportgenError, match="none of the true labels"):
        labelled(truth, guesses)


def test_a_named_positive_class_need_not_occur():
    found = results({"y": ["ham", "ham"], "s": [0.1, 0.9]}, dataset={"positive": "spam"})
    assert found["models"][0]["confusion"] == [[1, 1], [0, 0]]
    with pytest.raises(ReportgenError, match="only class"):
        results({"y": ["spam", "spam"], "s": [0.1, 0.9]}, dataset={"positive": "spamm"})
