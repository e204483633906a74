"""Leaks, importance, drift and overlap."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV

import reportgen
from benchmarks.column_faults import SOUND, faults, loud, sample
from reportgen.stats.arrays import logit
from tests.support import answers, calibrated, evaluation, page_text, results

FITTED = {"estimator": "logistic_regression"}


def table(rows=2000, seed=0):
    random = np.random.default_rng(seed + 100)
    columns = {"x": random.normal(size=rows), "z": random.normal(size=rows)}
    return pd.DataFrame(calibrated(rows, seed) | columns | {"kind": random.choice(["a", "b", "c"], rows)})


def compared(now, then, model=None, inspect="all", **dataset):
    config = {"dataset": {"target": "y", **dataset}, "model": model or {"score": "s"}, "inspect": inspect}
    found = reportgen.evaluate(config, now, reference=then)._evaluation
    return found, {check.code: answer for (check, _), answer in found.answers.items()}


@pytest.mark.parametrize("setting", SOUND)
def test_sound_samples_raise_nothing(setting):
    random = np.random.default_rng(0)
    found = loud(setting, sample(setting, 1500, random), sample(setting, 1500, random, 1500))
    assert not found.keys() & {"drift", "overlap", "possible_leak"}


@pytest.mark.parametrize("setting", ["plain", "groups", "classes"])
def test_planted_faults_are_named(setting):
    random = np.random.default_rng(1)
    now, then = sample(setting, 2000, random), sample(setting, 2000, random, 2000)
    for name, code, column, faulty in faults(now, then, random):
        assert list(loud(setting, faulty, then).get(code, ["missed"])) == [column] * bool(column), name


def test_a_columns_figures():
    frame = table().assign(down=lambda f: f.x - f.y, gappy=lambda f: f.z.mask(f.index < 500))
    frame["tiny"] = [f"k{k % 400}" for k in range(2000)]
    frame["bent"] = np.where(frame.y, 2 * frame.z, 0.5 * frame.z)
    columns = results(frame, inspect="all")["columns"]
    assert columns["down"] == {"missing": 0, "auc": approx(roc_auc_score(frame.y, -frame.down))}
    assert columns["gappy"]["missing"] == 0.25
    assert columns["tiny"]["auc"] < 0.56 and columns["bent"]["auc"] > 0.78


@pytest.mark.parametrize(
    "copy",
    [
        lambda s: s,
        lambda s: np.rint(600 - 20 * logit(s)),
        lambda s: (s > 0.5).astype(int),
        lambda s: np.array(["low", "middling", "high"])[np.digitize(s, [0.3, 0.7])],
    ],
)
def test_the_models_own_score_is_no_leak(copy):
    columns = calibrated(3000, spread=14)
    columns["other"] = copy(columns["s"])
    assert answers(columns, inspect="all")["possible_leak"].status == "clear"
    columns["s"] = calibrated(3000, seed=5)["s"]
    assert answers(columns, inspect="all")["possible_leak"].columns == ["other"]


@pytest.mark.parametrize("load", [load_breast_cancer, load_iris])
def test_strong_features_are_no_leak(load):
    frame = load(as_frame=True).frame.rename(columns={"target": "y"})
    found = answers(
        frame.assign(p=frame.y.sample(frac=1, random_state=0).values), {"prediction": "p"}, inspect="all"
    )
    assert found["possible_leak"].severity is None


def test_the_training_rows_settle_a_leak_on_a_small_split():
    frame = table(240).assign(after=lambda f: 4.5 * f.y + f.z)
    assert answers(frame, FITTED)["possible_leak"].columns == ["after"]


def test_repeated_rows_do_not_make_a_leak():
    frame = table(80).assign(n=np.arange(80) % 8 + 1)
    assert answers(frame, dataset={"count": "n"}, inspect="all")["possible_leak"].status == "clear"


def test_one_class_leaves_a_column_without_auc():
    found = results(table(50).assign(y=0), dataset={"group": "kind", "classes": [0, 1]}, inspect="all")
    assert found["columns"]["x"] == {"missing": 0, "auc": None}


def test_a_value_that_only_one_class_has_is_a_leak():
    frame = table().assign(recovered=lambda f: f.x.abs() * f.y * (f.z > 0))
    assert answers(frame, inspect="all")["possible_leak"].columns == ["recovered"]


def test_a_leak_of_one_label_among_several():
    frame = table().assign(
        y_u=lambda f: f.y, y_v=lambda f: (f.x > 0) * 1, p_u=1, p_v=0, tell=lambda f: 5 * f.y + f.z
    )
    model = {"prediction": "p_{class}"}
    found = answers(frame, model, {"target": "y_{class}"}, inspect=["tell", "kind"])
    assert found["possible_leak"].columns == ["tell"]


def test_a_leak_that_the_model_lacks_is_a_note():
    frame = table().assign(after=lambda f: 5 * f.y + f.z)
    answer = answers(frame, FITTED, {"features": ["s", "x"]}, inspect=["after"])["possible_leak"]
    assert (answer.severity, answer.columns) == ("note", ["after"])


@pytest.mark.parametrize(("metric", "scoring"), [("roc_auc", "roc_auc"), ("log_loss", "neg_log_loss")])
def test_importance_against_scikit_learn(metric, scoring):
    frame = table(3000)[["s", "x", "y"]]
    model = LogisticRegression().fit(frame[["s", "x"]], frame.y)
    found = results(frame, {"estimator": model}, headline=[metric])["models"][0]
    expected = permutation_importance(model, frame[["s", "x"]], frame.y, scoring=scoring, random_state=0)
    assert list(found["importance"]) == ["s", "x"] and found["importance_metric"] == metric
    for loss, mean in zip(found["importance"].values(), expected.importances_mean):
        assert loss["low"] <= mean <= loss["high"] < loss["low"] + 0.15


class Counting(LogisticRegression):
    calls = ()

    def predict_proba(self, features):
        self.calls = (*self.calls, len(features))
        if getattr(self, "fussy", False) and len(self.calls) > 1:
            raise ValueError("no such rows")
        return super().predict_proba(features)


def test_importance_is_bounded_and_can_be_turned_off():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 150))).add_prefix("f")
    y = (frame.f140 + frame.f3 > 0).astype(int)
    model = Counting().fit(frame, y)
    found = results(frame.assign(y=y), {"estimator": model})["models"][0]
    assert len(found["importance"]) == 64 and set(list(found["importance"])[:2]) == {"f140", "f3"}
    assert len(model.calls) == 2 and model.calls[1] < 16_000
    assert "importance" not in results(frame.assign(y=y), {"estimator": model}, inspect=[])["models"][0]


def test_a_model_that_refuses_shuffled_rows_still_gets_its_report():
    frame = table(300)[["s", "x", "z", "y"]]
    model = Counting().fit(frame.drop(columns="y"), frame.y)
    model.fussy = True
    found = evaluation(frame, {"estimator": model})
    assert "importance" not in found.results["models"][0] and "shuffled" in page_text(found)


def test_what_a_search_chose_is_on_the_page():
    search = GridSearchCV(LogisticRegression(), {"C": [1e-7, 12.5]}, cv=2)
    found = evaluation(table(300)[["s", "x", "z", "y"]], {"estimator": search}, inspect=[])
    assert found.results["models"][0]["parameters"] == {"C": 12.5} and "C 12.5" in page_text(found)


def test_a_sure_but_small_shift_is_no_drift():
    found, said = compared(table(60_000).assign(x=lambda f: f.x + 0.15), table(60_000, 1))
    assert said["drift"].status == "clear" and found.results["columns"]["x"]["psi"] == approx(
        0.022, abs=0.006
    )
    assert compared(table(60), table(60, 1))[1]["drift"].status == "unsure"


def test_an_emptied_column_is_an_alarm():
    answer = compared(table().assign(x=np.nan), table(seed=1))[1]["drift"]
    assert (answer.severity, answer.columns, answer.evidence.moves[0].kind) == ("alarm", ["x"], "emptied")


def test_ranges_are_named_by_the_values_in_them():
    now, then = (
        table(seed=k).assign(x=lambda f, k=k: f.x > k, z=lambda f, k=k: f.index % (20 + 20 * k))
        for k in (0, 1)
    )
    flag, number = sorted(
        compared(now.astype({"x": int}), then.astype({"x": int}))[1]["drift"].evidence.moves
    )
    assert [bin.name for bin in flag.bins] == ["0", "1"]
    assert [bin.name for bin in number.bins][::3] == ["at most 3", "12 to 15", "24 to 27", "at least 36"]


def test_scores_and_rare_classes_drift_too():
    now, then = (pd.DataFrame(calibrated(20_000, seed, centre, 1)) for seed, centre in ((0, -4), (1, -5.3)))
    answer = compared(now, then)[1]["drift"]
    assert [move.subject for move in answer.evidence.moves] == ["score", "classes"] and not answer.columns


def test_rare_new_categories_count_and_are_not_named():
    now = table()
    now.loc[:299, "kind"] = [f"secret{k // 3}" for k in range(300)]
    found, said = compared(now, table(seed=1))
    assert said["drift"].evidence.moves[0].kind == "new"
    assert "secret" not in page_text(found) + str(found.results)


def test_shared_ids_and_groups():
    now, then = table().assign(who=range(1700, 3700)), table(seed=1).assign(who=range(2000))
    for role, severity in (("id", "alarm"), ("group", "caution")):
        found, said = compared(now, then, **{role: "who"})
        assert found.results["reference"]["overlap"] == said["overlap"].evidence[role] == 300
        assert (said["overlap"].severity, said["overlap"].columns) == (severity, ["who"])
    assert compared(now, then, group="kind")[1]["overlap"].severity == "note"


@pytest.mark.parametrize("inspect", [None, []])
def test_repeated_rows_on_a_models_own_split(inspect):
    frame = table(400)
    assert answers(pd.concat([frame, frame]), FITTED, inspect=inspect)["overlap"].severity == "alarm"
    assert answers(frame[["kind", "y"]], FITTED, inspect=inspect)["overlap"].status == "unsure"


def test_repeated_texts_are_copies():
    now, then = (
        table(500, seed).assign(text=[f"a message of some length, number {seed} {k}" for k in range(500)])
        for seed in (0, 1)
    )
    found, _ = compared(pd.concat([now, then[:40]]), then, inspect=["text"])
    assert found.results["reference"]["overlap"] == 40


@pytest.mark.parametrize("inspect", [["kind"], []])
def test_scores_and_labels_show_copies_among_coarse_columns(inspect):
    now, other = table().round(5), table(seed=1).round(5)
    for rows, then in ((now, now), (now.round(1), now.round(1)), (now, pd.concat([other, now]))):
        found, said = compared(rows, then, inspect=inspect)
        assert (said["overlap"].severity, found.results["reference"]["overlap"]) == ("alarm", 2000)


@pytest.mark.parametrize(("digits", "status"), [(1, "unsure"), (3, "unsure"), (4, "clear"), (9, "clear")])
def test_rounded_scores_are_no_copies(digits, status):
    now, then = (table(seed=seed).round(digits) for seed in (0, 1))
    assert compared(now, then, inspect=["kind"])[1]["overlap"].status == status


def test_ranks_are_no_copies():
    now, then = (table(seed=seed).assign(s=lambda f: f.s.rank(pct=True)) for seed in (0, 1))
    assert compared(now, then, inspect=[])[1]["overlap"].severity is None


def test_a_sure_move_in_the_positive_rate_is_quoted():
    now, then = table(8000), table(8000, 1)
    now.loc[:1500, "y"] = 0
    found, said = compared(now, then)
    assert said["drift"].status == "clear" and "change in the classes" not in page_text(found)
    assert f"from {then.y.mean():.1%} in the reference to {now.y.mean():.1%}" in page_text(found)
