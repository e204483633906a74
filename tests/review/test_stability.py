"""The evaluated rows against a reference, and against the previous report."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import precision_recall_curve, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep

import reportgen
from reportgen.errors import ReportgenError
from reportgen.summaries import markdown
from tests.support import CONFIGS, ROOT, answers, calibrated, command, evaluation, page_text, report, results

SPLIT = {"split": {"column": "part", "test": "now"}, "reference": {"value": "then"}}
STORED = ROOT / "tests" / "stored" / "schema-1"


def noisy(rows, share, seed=1):
    table = pd.DataFrame(calibrated(rows, seed))
    return table.assign(s=table.s.mask(table.index < share * rows, calibrated(rows, seed + 1)["s"]))


def both(then, now):
    return pd.concat([pd.DataFrame(then).assign(part="then"), pd.DataFrame(now).assign(part="now")])


THEN, NOW = noisy(3000, 0), noisy(2000, 0.4, seed=5)
BOTH = both(THEN, NOW)


def test_differences_are_those_of_two_separate_runs():
    found = results(BOTH, **SPLIT)
    there, alone = found["models"][0]["reference"], results(THEN)["models"][0]
    assert (there["metrics"], there["confusion"]) == (alone["metrics"], alone["confusion"])
    assert found["models"][0]["metrics"] == results(NOW)["models"][0]["metrics"]
    assert found["reference"]["class_counts"] == {"0": (THEN.y == 0).sum(), "1": THEN.y.sum()}
    fall = roc_auc_score(NOW.y, NOW.s) - roc_auc_score(THEN.y, THEN.s)
    assert there["differences"]["roc_auc"]["difference"] == approx(fall)
    counts = [n for table in (NOW, THEN) for n in (((table.s >= 0.5) & table.y).sum(), table.y.sum())]
    gap = there["differences"]["recall"]
    assert (gap["low"], gap["high"]) == approx(confint_proportions_2indep(*counts, method="newcomb"))


@pytest.mark.parametrize(
    ("rows", "share", "status", "severity"),
    [
        (5000, 0.4, "raised", "alarm"),
        (100_000, 0.1, "raised", "caution"),
        (300_000, 0.03, "clear", None),  # sure, but a trifle
        (5000, 0, "clear", None),
        (60, 0.2, "unsure", None),
    ],
)
def test_a_fall_must_be_sure_and_sizeable(rows, share, status, severity):
    answer = answers(both(noisy(rows, 0), noisy(rows, share, 5)), **SPLIT)["worse_than_reference"]
    assert (answer.status, answer.severity, answer.evidence.metric) == (status, severity, "roc_auc")


def test_a_gain_is_no_fault_and_a_loss_is_worse_when_it_rises():
    assert answers(both(NOW, THEN), **SPLIT)["worse_than_reference"].status == "clear"
    assert answers(BOTH, **SPLIT, headline="log_loss")["worse_than_reference"].severity == "alarm"
    assert answers(NOW)["worse_than_reference"].status == "not_checked"


def test_a_rule_is_tuned_on_the_reference_and_frozen():
    (model,) = results(BOTH, **SPLIT, thresholds={"maximize": "f1"})["models"]
    precision, recall, cuts = precision_recall_curve(THEN.y, THEN.s)
    assert model["threshold"] == cuts[np.nanargmax((precision * recall / (precision + recall))[:-1])]
    assert model["thresholds"][0]["tuned_on"] == "reference" and "cross_fitted" not in model
    assert model["metrics"] == results(NOW, thresholds=model["threshold"])["models"][0]["metrics"]
    assert (
        model["reference"]["metrics"] == results(THEN, thresholds={"maximize": "f1"})["models"][0]["metrics"]
    )
    with pytest.raises(ReportgenError, match="tuned on the reference"):
        results(both(THEN.assign(y=0), NOW), **SPLIT, thresholds={"recall": 0.5})


def test_counted_rows_are_repeated_rows():
    table = BOTH.assign(s=BOTH.s.round(2))
    config = SPLIT | {"thresholds": {"recall": 0.8}}
    counted = results(table.value_counts().rename("n").reset_index(), dataset={"count": "n"}, **config)
    ours, theirs = counted["models"][0]["reference"], results(table, **config)["models"][0]["reference"]
    assert ours["psi"] == approx(theirs["psi"])
    assert ours["differences"]["recall"] == approx(theirs["differences"]["recall"])


def tasks():
    random = np.random.default_rng(0)
    table = BOTH.assign(x=BOTH.s, k=random.integers(3, size=len(BOTH)), w=random.random(len(BOTH)) + 0.5)
    table = table.assign(
        g=np.arange(len(table)) // 3, day=random.choice(["2026-01", "2026-02", "2026-04"], len(table))
    )
    table = table.assign(
        y_a=table.y, y_b=table.k // 2, s_a=table.s, s_b=table.w - 0.5, guess=(table.k + table.y) % 3
    )
    yield table, {"score": "s"}, {"weight": "w", "group": "g"}
    yield table, {"score": "w", "scale": "raw"}, {}
    yield table, {"prediction": "y_b"}, {}
    yield table, {"prediction": "guess"}, {"target": "k"}
    yield table, {"prediction": "guess", "confidence": "s"}, {"target": "k"}
    yield table, {"scores": "s_{class}"}, {"target": "y_{class}"}
    yield table.assign(p_a=table.y, p_b=table.y), {"prediction": "p_{class}"}, {"target": "y_{class}"}
    yield table, {"estimator": "logistic_regression"}, {"features": "x"}


@pytest.mark.parametrize(("table", "model", "dataset"), list(tasks()))
def test_every_task_has_a_page_with_a_reference_a_previous_report_and_periods(
    table, model, dataset, tmp_path
):
    dataset = dataset | {"time": "day"}
    previous = report(table, model, dataset, **SPLIT).save(tmp_path / "r.json")
    found = evaluation(table, model, dataset, **SPLIT, previous=previous)
    (own,) = found.results["models"]
    assert own["previous"]["same_labels"] and own["previous"]["differences"]["accuracy"]["difference"] == 0
    assert own["reference"]["psi"] > 0 and list(own["periods"]) == ["2026-01", "2026-02", "2026-04"]
    text = page_text(found)
    assert "where part is “now”" in text and "Previous report" in text and "By month" in text


def gate(table, config=SPLIT, **keys):
    return results(table, **config, gates=[keys])["gates"][0]


def test_gates_against_the_reference():
    there = results(BOTH, **SPLIT)["models"][0]["reference"]
    found = gate(BOTH, metric="roc_auc", versus="reference", min=-0.05, bound=True)
    assert (found["passed"], found["value"]) == (False, there["differences"]["roc_auc"]["low"])
    assert gate(BOTH, metric="psi", max=0.1)["value"] == there["psi"]
    by_class = gate(BOTH, metric="recall", versus="reference", min=-1, **{"class": 0})
    assert by_class["value"] == approx(there["differences"]["specificity"]["difference"])
    for keys in (
        {"metric": "psi"},
        {"metric": "f1", "versus": "reference"},
        {"metric": "f1", "versus": "previous"},
    ):
        with pytest.raises(ReportgenError, match="Add th"):
            gate(NOW, {}, max=1, **keys)


def test_the_previous_report_as_a_page_or_as_json(tmp_path):
    table = NOW.assign(old=noisy(2000, 0, seed=5).s, c=NOW.index % 2)
    config = {"slices": "c", "thresholds": [0.5, 0.3]}
    earlier = report(table, {"score": "old"}, **config, confidence_level=0.8, card={"version": "1"})
    (then,) = earlier.to_dict()["models"]
    gates = [{"slice": "c"}, {"threshold": 0.3}, {"class": 0}]
    gates = [{"metric": "recall", "versus": "previous", "min": 0} | keys for keys in gates]
    for name in ("r.html", "r.json"):
        made = report(table, **config, previous=earlier.save(tmp_path / name), gates=gates)
        found = made.to_dict()
        (now,) = found["models"]
        holders = (
            lambda m: m["slices"]["c"]["0"],
            lambda m: m["thresholds"][1],
            lambda m: m["per_class"]["0"],
        )
        for result, holder in zip(found["gates"], holders):
            change = holder(now)["metrics"]["recall"]["value"] - holder(then)["metrics"]["recall"]["value"]
            assert result["checks"][0]["value"] == approx(change)
        assert found["findings"][0]["code"] == "worse_than_previous"
        assert found["provenance"]["files"][-1]["name"] == name and str(tmp_path) not in json.dumps(found)
        assert made.to_markdown().splitlines()[4].startswith("- ROC AUC has fallen")
        with pytest.raises(ReportgenError):
            made.save(tmp_path / name)
    gap, errors = (
        now["previous"]["differences"]["roc_auc"],
        [m["metrics"]["roc_auc"]["se"] for m in (now, then)],
    )
    assert gap["high"] - gap["low"] == approx(2 * 1.96 * np.hypot(*errors), rel=0.01)


def test_what_cannot_be_compared(tmp_path):
    costs = {"false_positive": 1, "false_negative": 2}
    previous = report(THEN, costs=costs).save(tmp_path / "r.json")
    (model,) = results(NOW, previous=previous, costs=costs | {"false_negative": 9}, thresholds=0.2)["models"]
    gaps = model["previous"]["differences"]
    assert gaps["expected_cost"]["difference"] is None and gaps["net_benefit"]["difference"] is None
    assert not model["previous"]["same_labels"]
    two = [{"name": "a", "score": "s"}, {"name": "b", "score": "s"}]
    for words, config in [("same task", {"dataset": {"positive": 0}}), ("earlier name", {"models": two})]:
        with pytest.raises(ReportgenError, match=words):
            results(NOW, previous=previous, **config)
    previous.write_text(previous.read_text().replace('"weighted":', '"lost":'))
    with pytest.raises(ReportgenError, match="damaged"):
        results(NOW, previous=previous)


@pytest.mark.parametrize("name", ["report.html", "results.json"])
def test_a_report_of_the_first_release_can_be_the_previous_one(name, tmp_path):
    shutil.copytree(STORED, tmp_path / "old")
    done = command("run", "old/config.yaml", "--previous", f"old/{name}", "--json", "r.json", cwd=tmp_path)
    assert done.returncode in (0, 1), done.stderr
    for model in json.loads((tmp_path / "r.json").read_bytes())["models"]:
        assert model["previous"]["same_labels"]
        for metric in ("roc_auc", "recall"):
            gap = model["previous"]["differences"][metric]
            assert gap["low"] < gap["difference"] == approx(0) and gap["high"] > 0


def test_the_credit_review_says_what_decayed_and_when():
    made = reportgen.evaluate(CONFIGS / "credit_review.yaml")
    codes = [finding["code"] for finding in made.to_dict()["findings"]]
    assert codes[:2] == ["worse_than_reference", "changed_over_time"]
    assert "2025-07" in repr(made).splitlines()[1]


@pytest.mark.parametrize(
    ("now", "fault"), [(NOW.assign(s=0.1), "are constant"), (noisy(2000, 1, 5), "no better than chance")]
)
def test_scores_that_stop_ranking_are_an_alarm_whatever_the_primary_metric(now, fault):
    answer = answers(both(THEN, now), headline=["specificity"], **SPLIT)["worse_than_reference"]
    assert answer.severity == "alarm" and fault in answer.text


def test_a_loaded_model_may_have_been_trained_on_the_reference():
    assert "the fall may be overfitting" in answers(BOTH, **SPLIT)["worse_than_reference"].action


def test_an_unlike_previous_report_is_said_to_be_so(tmp_path):
    path = tmp_path / "old.json"
    path.write_text(json.dumps(results(THEN)))
    assert "may not be comparable" not in page_text(evaluation(NOW, previous=str(path)))
    keys = {"title": "Other", "thresholds": [0.1], "previous": str(path)}
    found = evaluation(calibrated(2000, centre=-4), {"score": "s", "name": "new"}, **keys)
    for text in (page_text(found), markdown(found).splitlines()[4]):
        for part in ("another title", "another model name", "another threshold", "different positive rate"):
            assert part in text
