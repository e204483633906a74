import re

import numpy as np
import pandas as pd
import pytest

from reportgen.checks import Side
from tests.support import answers, calibrated, results

from .samples import LABELS, SCORES, cells, many_classes, many_labels, stacked

PREDICTED = {"prediction": "p"}


def findings(columns, model=None, dataset=None, **config):
    return {found["code"]: found for found in results(columns, model, dataset, **config)["findings"]}


def said(code, *arguments, **config):
    """The finding's severity and text, or None."""
    found = findings(*arguments, **config).get(code)
    return found and f"{found['severity']}: {found['text']}"


def outcome(code, *arguments, **config):
    answer = answers(*arguments, **config)[code]
    return answer.status, answer.severity, answer.evidence


def pairs(**counts):
    """Rows by their true and predicted class: ab=3 is three rows of a that are taken for b."""
    return {
        key: np.repeat([name[at] for name in counts], list(counts.values())) for at, key in enumerate("yp")
    }


def rescored(change, rows=5000):
    """Calibrated scores, with their log-odds changed."""
    columns = calibrated(rows)
    return columns | {"s": 1 / (1 + np.exp(-change(np.log(columns["s"] / (1 - columns["s"])))))}


def weighted(columns, seed):
    return columns | {"w": np.random.default_rng([seed, 1]).uniform(0.2, 3, len(columns["y"]))}


SOUND = {
    "balanced": (lambda seed: calibrated(3000, seed), {}),
    "1% prevalence": (lambda seed: calibrated(20000, seed, centre=-5.7), {}),
    "weighted": (lambda seed: weighted(calibrated(3000, seed), seed), {"dataset": {"weight": "w"}}),
    "tuned": (lambda seed: calibrated(3000, seed, centre=-3), {"thresholds": [{"recall": 0.9}]}),
    "multi-class": (lambda seed: many_classes(3000, seed=seed), {"model": SCORES}),
    "a rare class": (lambda seed: many_classes(8000, (60, 40, 1), seed, spread=0.8), {"model": SCORES}),
    "multilabel": (
        lambda seed: many_labels(6000, (-2, -3, -5.5), seed),
        {"model": SCORES, "dataset": LABELS},
    ),
}


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_model_gets_no_alarm_or_caution(case):
    draw, config = SOUND[case]
    for seed in range(20):
        frame = pd.DataFrame(draw(seed)).assign(region=lambda rows: rows.index % 3)
        found = findings(frame, slices=["region"], **config).values()
        assert [finding["text"] for finding in found if finding["severity"] != "note"] == [], seed


def test_a_sound_model_on_balanced_rows_gets_no_note_either():
    assert findings(calibrated(3000)) == {}


def test_findings_are_ordered_by_consequence_and_name_their_model():
    columns = calibrated(60, centre=-1, spread=3)
    models = [{"name": "good", "score": "s"}, {"name": "backwards", "score": "t"}]
    found = results(columns | {"t": 1 - columns["s"]}, models=models, thresholds=[0.5, {"maximize": "f1"}])
    assert [(f["severity"], f["code"], f["model"]) for f in found["findings"]][:2] == [
        ("alarm", "scores_reversed", "backwards"),
        ("caution", "few_events", None),
    ]


def test_scores_reversed_raise_one_alarm():
    status, severity, direction = outcome("scores_reversed", rescored(np.negative))
    assert (status, severity, direction.overall) == ("raised", "alarm", Side.BELOW)
    assert list(findings(rescored(np.negative), costs={"false_positive": 1, "false_negative": 2})) == [
        "scores_reversed"
    ]
    few = cells(4, 5, 5, 4) | {"s": np.repeat([0.2, 0.8, 0.2, 0.8], [4, 5, 5, 4])}
    assert outcome("scores_reversed", few)[0] == "unsure"


@pytest.mark.parametrize(
    ("table", "status", "severity", "accuracy", "follows_truth"),
    [
        ((50, 10, 10, 30), "clear", None, Side.ABOVE, True),
        ((26, 24, 24, 26), "unsure", "note", Side.UNSURE, False),
        ((251, 249, 249, 251), "raised", "alarm", Side.UNSURE, False),
        ((400, 400, 100, 100), "raised", "alarm", Side.BELOW, False),
        ((800, 150, 5, 45), "raised", "note", Side.BELOW, True),
    ],
)
def test_no_better_than_baseline(table, status, severity, accuracy, follows_truth):
    *found, skill = outcome("no_better_than_baseline", cells(*table), PREDICTED)
    assert (*found, skill.accuracy, skill.follows_truth) == (status, severity, accuracy, follows_truth)


@pytest.mark.parametrize(
    ("columns", "model", "config"),
    [
        (calibrated(2000), None, {"thresholds": [0.02]}),
        (calibrated(2000) | {"p": 1}, {"score": "s", **PREDICTED}, {}),
        (many_classes(3000, (30, 1, 1), spread=0.7), SCORES, {}),
    ],
)
def test_poor_accuracy_is_only_a_note_where_the_scores_rank_well(columns, model, config):
    _, severity, skill = outcome("no_better_than_baseline", columns, model, **config)
    assert (severity, skill.ranking) == ("note", Side.ABOVE) and skill.accuracy is not Side.ABOVE


def test_labels_that_follow_the_truth_are_no_alarm():
    columns, model = many_labels(2000, (-3, -3, -3)), {"prediction": "p_{class}"}
    flagged = {name: (values > 0.1).astype(int) for name, values in columns.items()}
    assert outcome("no_better_than_baseline", flagged, model, LABELS)[1] == "note"
    shuffled = {name: values[::-1] if name[0] == "p" else values for name, values in flagged.items()}
    assert outcome("no_better_than_baseline", shuffled, model, LABELS)[1] == "alarm"


def test_rows_of_one_class_are_no_fault_of_the_model():
    found = findings(cells(100, 0, 0, 0))
    assert "alarm" not in [finding["severity"] for finding in found.values()]
    assert found["few_events"]["text"].startswith("No row is “1”")


def test_class_imbalance():
    assert outcome("class_imbalance", cells(950, 0, 25, 25)) == ("raised", "note", 0.05)
    assert outcome("class_imbalance", cells(700, 0, 150, 150)) == ("clear", None, 0.3)
    assert outcome("class_imbalance", cells(1, 0, 0, 1) | {"w": [99, 1]}, None, {"weight": "w"})[2] == 0.01


def test_few_events():
    assert outcome("few_events", cells(100, 0, 0, 30)) == ("clear", None, [])
    assert outcome("few_events", cells(100, 0, 0, 29)) == ("raised", "caution", ["1"])
    assert outcome("few_events", cells(1, 0, 0, 5))[2] == ["0", "1"]
    assert outcome("few_events", cells(1, 0, 0, 1) | {"n": [100, 30]}, None, {"count": "n"})[2] == []
    assert outcome("few_events", cells(400, 0, 0, 100) | {"g": np.arange(500) // 10}, None, {"group": "g"})[
        2
    ] == ["1"]
    assert len(outcome("few_events", many_labels(40), SCORES, LABELS)[2]) == 3


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda x: x + 0.5, "too high overall"),
        (lambda x: x - 0.5, "too low overall"),
        (lambda x: x * 2, "too extreme"),
        (lambda x: x / 2, "too timid"),
        (lambda x: (x - 0.3) * 3, "too extreme"),
    ],
)
def test_miscalibrated_names_the_main_fault(change, fault):
    assert said("miscalibrated", rescored(change)).startswith(f"caution: The probabilities are {fault}: ")


def test_miscalibrated_in_one_place():
    stated, happened = (
        np.repeat([0.1, 0.3, 0.5, 0.7, 0.9], 2),
        [900, 100, 600, 400, 700, 300, 200, 800, 100, 900],
    )
    text = said("miscalibrated", {"y": [0, 1] * 5, "s": stated, "n": happened}, None, {"count": "n"})
    assert text == "caution: The probabilities are off: where they average 50.0%, the observed rate is 30.0%."


def test_miscalibrated_needs_evidence_of_a_fault_that_matters():
    assert not said("miscalibrated", rescored(lambda x: x + 0.5, rows=40))
    assert not said("miscalibrated", rescored(lambda x: x + 0.06, rows=200_000))
    assert not said("miscalibrated", rescored(lambda x: x + 2), {"score": "s", "scale": "raw"})


def test_an_overconfident_multi_class_model():
    frame = pd.DataFrame(many_classes(3000))
    sharp = frame.filter(like="p_") ** 3
    frame[sharp.columns] = sharp.div(sharp.sum(axis=1), axis=0)
    assert said("miscalibrated", frame, SCORES).startswith(
        "caution: The probabilities of its answers are too"
    )


def test_overfit():
    columns = calibrated(800) | {"noise": np.random.default_rng(1).random(800)}
    text = said("overfit", columns, {"estimator": "sklearn.tree.DecisionTreeClassifier"})
    assert text.startswith("caution: ROC AUC falls from 1.00")
    assert not said("overfit", columns, {"estimator": "logistic_regression"})


@pytest.mark.parametrize(
    ("columns", "model", "status"),
    [
        (cells(200, 0, 0, 200), None, "raised"),
        (cells(2000, 1, 0, 200), PREDICTED, "raised"),
        (cells(100, 0, 0, 35), None, "unsure"),
        (cells(100, 3, 3, 100), PREDICTED, "clear"),
        (pairs(aa=80, bb=80, cc=80), PREDICTED, "raised"),
        (pairs(aa=5, bb=5, cc=5), PREDICTED, "unsure"),
        (pairs(aa=50000, bb=25, ba=15, cc=25, ca=15), PREDICTED, "clear"),
    ],
)
def test_possible_leak(columns, model, status):
    assert outcome("possible_leak", columns, model)[0] == status


def test_a_leak_links_to_the_figure_that_it_quotes():
    assert findings(cells(200, 0, 0, 200))["possible_leak"]["section"] == "curves"


def test_class_never_predicted():
    code = "class_never_predicted"
    assert outcome(code, cells(50, 0, 5, 0), PREDICTED) == ("raised", "alarm", ["1"])
    assert outcome(code, cells(50, 0, 30, 0)) == ("raised", "note", ["1"])
    assert outcome(code, pairs(aa=50, ba=20, ca=20), PREDICTED) == ("raised", "alarm", ["b", "c"])
    assert outcome(code, pairs(aa=50, bb=50, ca=1), PREDICTED) == ("unsure", "note", ["c"])
    assert outcome(code, pairs(aa=50, bb=50, cc=1), PREDICTED, {"classes": list("abcd")})[0] == "clear"
    assert outcome(code, many_labels(2000) | {"p_c2": 0.1}, SCORES, LABELS) == ("raised", "alarm", ["c2"])


def test_unknown_answers():
    code, rows = "unknown_answers", {"aa": 50, "bb": 50, "cc": 50}
    assert outcome(code, pairs(**rows, ab=3), PREDICTED) == ("clear", None, [])
    assert outcome(code, pairs(**rows, ax=1), PREDICTED) == ("raised", "caution", ["x"])
    assert outcome(code, pairs(**rows, ax=1), PREDICTED, {"classes": list("abcx")})[1] == "note"
    assert outcome(code, pairs(**rows, ax=1, dd=1), PREDICTED)[1] == "note"


def test_a_lower_figure_is_a_note_where_the_scores_mean_the_same():
    def weakness(**regions):
        return said("weak_slice", stacked(**regions), slices=["region"])

    assert weakness(north=cells(90, 10, 10, 90), south=cells(90, 10, 50, 50)) == (
        "note: Recall is 50.0% where region is “south”, against 90.0% in the rest."
    )
    assert weakness(north=cells(90, 10, 10, 90), south=cells(40, 60, 50, 50)) == (
        "note: Specificity is 40.0% where region is “south”, against 90.0% in the rest."
    )
    assert weakness(north=cells(90, 10, 1000, 9000), south=cells(90, 10, 1200, 8800)).startswith("note")
    assert not weakness(north=cells(90, 10, 10, 90), south=cells(9, 1, 3, 7))


@pytest.mark.parametrize(
    ("blank", "rows", "dataset", "expected"),
    [
        (0, 100, {}, (None, 0)),
        (1, 1000, {}, ("note", 1)),
        (10, 100, {}, ("caution", 10)),
        (10, 100, {"count": "n"}, ("caution", 30)),
    ],
)
def test_rows_dropped(blank, rows, dataset, expected):
    columns = calibrated(rows) | {"n": 3}
    columns["s"][:blank] = np.nan
    assert outcome("rows_dropped", columns, None, {"missing": "drop", **dataset})[1:] == expected


def test_threshold_tuned_here():
    code, rules = "threshold_tuned_here", [{"maximize": "f1"}, 0.5, {"recall": 0.5}]
    assert outcome(code, cells(50, 10, 10, 30))[0] == "clear"
    assert outcome(code, cells(50, 0, 10, 30), thresholds=rules) == ("raised", "note", [0, 2])
    assert (
        outcome(code, calibrated(200), {"estimator": "logistic_regression"}, thresholds=rules)[0] == "clear"
    )


def test_scores_are_labels():
    table, code = cells(500, 100, 100, 300), "scores_are_labels"
    found = findings(table, {"score": "p"})
    assert code in found and "miscalibrated" not in found
    assert not said(code, table | {"s": 0.2 + table["p"] / 2})
    assert said(code, table | {"s": table["p"] * 100}, {"score": "s", "scale": "percent"})
    assert said(code, table | {"s": table["p"] * 2 - 1}, {"score": "s", "scale": "raw"})
    rows = pairs(aa=40, bb=40, cc=40, ca=10)
    assert said(code, rows | {f"p_{k}": (rows["p"] == k).astype(float) for k in "abc"}, SCORES)


@pytest.mark.parametrize("model", [None, PREDICTED, {"score": "s", "scale": "raw", "thresholds": [0.5]}])
def test_sentences_are_whole_for_the_smallest_tables(model):
    for counts in list(np.ndindex(2, 2, 2, 2))[1:]:
        for finding in results(cells(*counts), model)["findings"]:
            for text in (finding["text"], finding["action"]):
                assert re.fullmatch(r"[A-Z0-9“].*\.", text), text
                assert not re.search(r"None|\bnan\b|undefined|\b1 rows|\b0 rows|  ", text), text
