"""Keys that meet must agree with one another."""

import numpy as np
import pandas as pd
import pytest

from reportgen import ReportgenError
from tests.support import calibrated, page_text, report

DAYS = np.datetime64("2026-01-01") + np.arange(600) % 30


@pytest.mark.parametrize("dataset", [{}, {"count": "n"}])
def test_the_mistakes_under_a_daily_budget_are_those_of_the_matrix(dataset):
    columns = calibrated(600) | {"day": DAYS, "n": np.arange(600) % 2 + 1}
    rules = [{"top": 3, "per": "day"}, {"maximize": "f1"}]
    found = report(columns, dataset=dataset | {"time": "day"}, thresholds=rules, examples=3)
    (model,), listed = found.to_dict()["models"], found.mistakes()
    (_, fp), (fn, _) = model["confusion"]
    assert model["examples"]["wrong"] == fp + fn == (listed["count"].sum() if dataset else len(listed))
    assert "Its own label" not in page_text(found._evaluation)


def test_net_benefit_is_not_compared_across_thresholds():
    models = [{"name": str(at), "score": "s", "thresholds": [at]} for at in (0.6, 0.05)]
    gate = {"metric": "net_benefit", "model": "0.05", "versus": "0.6", "min": 0}
    found = report(calibrated(600), models=models, headline=["net_benefit"], gates=[gate])
    results = found.to_dict()
    assert results["comparisons"][0]["metrics"]["net_benefit"]["difference"] is None
    assert "net_benefit" not in results["baseline"]["best"] and not found.passed
    assert "higher net benefit" not in page_text(found._evaluation)


def test_folds_in_another_file_are_priced_by_their_amounts(tmp_path):
    columns = calibrated(600) | {"fold": np.arange(600) % 4, "amount": np.arange(600) % 9 + 1.0}
    pd.DataFrame(columns).to_csv(path := tmp_path / "folds.csv", index=False)
    costs = {"false_positive": 1, "false_negative": {"column": "amount"}}

    def recalls(**more):
        keys = {"costs": costs, "thresholds": {"minimize": "expected_cost"}}
        (model,) = report(columns, cross_validation={"fold": "fold", **more}, **keys).to_dict()["models"]
        return model["cross_validation"]["metrics"]["recall"]["values"]

    assert recalls(path=str(path)) == pytest.approx(recalls())


def test_another_prevalence_needs_a_valid_answer_for_every_row():
    with pytest.raises(ReportgenError, match=r"model\.invalid"):
        report({"y": ["0", "1"], "p": ["1", "?"]}, {"prediction": "p", "invalid": "wrong"}, prevalence=0.1)


def test_rows_dropped_from_the_reference_are_not_dropped_from_the_evaluation():
    frame = pd.DataFrame(calibrated(600)).assign(part=["dev", "new"] * 300)
    frame.loc[:99:2, "y"] = np.nan
    keys = {"split": {"column": "part", "test": "new"}, "reference": {"value": "dev"}}
    results = report(frame, dataset={"missing": "drop"}, **keys).to_dict()
    assert (results["dropped"], results["reference"]["dropped"]) == (0, 50)


def test_folds_of_one_row_give_only_their_mean_and_spread():
    columns = calibrated(40) | {"fold": np.arange(40)}
    found = report(columns, cross_validation={"fold": "fold"})
    brier = found.to_dict()["models"][0]["cross_validation"]["metrics"]["brier"]
    assert brier["values"] == [None] * 40 and "<img" in found.to_html()
    assert brier["mean"] == pytest.approx(np.mean((columns["s"] - columns["y"]) ** 2))


def test_the_frames_keep_labels_as_they_are_and_hold_what_is_saved():
    columns = {"y": ["+ve", "-ve"] * 20, "p": ["+ve"] * 40}
    costs = {"false_positive": 1, "false_negative": 2}
    found = report(columns, {"prediction": "p"}, {"positive": "+ve"}, costs=costs)
    assert set(found.mistakes().actual) == {"-ve"} and "saved" in set(found.to_frame().metric)


def raised_codes(found):
    return {finding["code"] for finding in found.to_dict()["findings"] if finding["severity"] == "alarm"}


def test_a_slice_with_one_score_is_an_outage_unless_the_slices_are_grades():
    frame = pd.DataFrame(calibrated(3000)).assign(channel=["app", "web", "shop"] * 1000)
    stuck = frame.assign(s=frame.s.where(frame.channel != "app", frame.y.mean()))
    assert "weak_slice" in raised_codes(report(stuck, slices="channel"))
    graded = frame.assign(s=(frame.s * 25).round().clip(1, 24) / 25)
    assert "weak_slice" not in raised_codes(report(graded.assign(grade=graded.s * 25), slices="grade"))


def test_a_leak_hides_no_weak_segment():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(calibrated(6000)).assign(x=random.random(6000))
    frame.loc[frame.x > 0.8, "s"] = random.permutation(frame.s[frame.x > 0.8])
    found = report(frame.assign(refund=frame.y * random.uniform(1, 9, 6000)), inspect=["x", "refund"])
    assert raised_codes(found) >= {"weak_segment", "possible_leak"}
    assert [segment["columns"] for segment in found.to_dict()["models"][0]["segments"]] == [["x"]]


def test_a_gate_that_the_tuning_guarantees_says_so():
    gates = [{"metric": "precision", "min": 0.7}, {"metric": "roc_auc", "min": 0.5}]
    found = report(calibrated(600), thresholds={"precision": 0.7}, gates=gates).to_dict()
    assert ["tuned" in gate["text"] for gate in found["gates"]] == [True, False]


def true_risks(random, rows, centre):
    x = random.normal(size=rows)
    risk = 1 / (1 + np.exp(-centre - 1.5 * x))
    return pd.DataFrame({"x": x, "z": random.normal(size=rows), "s": risk, "y": random.random(rows) < risk})


@pytest.mark.parametrize("seed", range(5))
def test_thinned_negatives_and_rounded_scores_are_no_fault(seed):
    random = np.random.default_rng(seed)
    frame = true_risks(random, 30_000, -4.5).assign(w=lambda f: np.where(f.y, 1, 20))
    thinned = frame[random.random(len(frame)) < 1 / frame.w]
    assert not raised_codes(report(thinned, dataset={"weight": "w"}, inspect=["x", "z"]))
    rounded = true_risks(random, 10_000, -3.5).round({"s": 1})
    assert not raised_codes(report(rounded, slices=[{"column": "x", "bins": [-1, 0, 1]}]))


def test_labels_that_break_beside_sound_scores_are_a_change_over_time():
    frame = pd.DataFrame(calibrated(6000)).assign(day=np.datetime64("2026-01-01") + np.arange(6000) % 360)
    model, dataset = {"score": "s", "prediction": "p"}, {"time": "day"}
    assert not raised_codes(report(frame.assign(p=frame.s > 0.5), model, dataset))
    broken = frame.assign(p=(frame.s > 0.5) ^ (frame.day >= "2026-10-01"))
    assert "changed_over_time" in raised_codes(report(broken, model, dataset))


def test_a_budget_is_not_compared_with_one_over_fewer_rows(tmp_path):
    keys = {"thresholds": {"top": 200}, "headline": ["recall"]}
    previous = report(calibrated(2000), **keys).save(tmp_path / "previous.json")
    later = calibrated(6000)
    assert "worse_than_previous" not in raised_codes(report(later, previous=str(previous), **keys))


@pytest.mark.parametrize("seed", range(4))
def test_answers_to_a_questionnaire_are_no_copies(seed):
    random = np.random.default_rng(seed)
    items = np.clip(np.rint(1.3 * random.normal(size=2000) + 0.35 * random.normal(size=(10, 2000)) + 3), 0, 6)
    frame = pd.DataFrame(items.T).add_prefix("q").assign(s=1 / (1 + np.exp(5.5 - 1.5 * items.mean(axis=0))))
    frame = frame.assign(y=random.random(2000) < frame.s, part=["dev", "new"] * 1000)
    keys = {"split": {"column": "part", "test": "new"}, "reference": {"value": "dev"}}
    assert "overlap" not in raised_codes(report(frame, inspect="all", **keys))
