import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

from tests.support import results

from .helpers import confusion, from_file, metric, patients, refused
from .modelling import predictions

pytestmark = pytest.mark.usefixtures("one_thread")

TABLE = patients()
NUMBERS = TABLE.drop(columns="c")
LOGISTIC = {"estimator": "logistic_regression"}
QUICK = {
    "logistic_regression": {},
    "random_forest": {"n_estimators": 10},
    "gradient_boosting": {"max_iter": 10},
    "svm": {},
}


def loss_by_hand(estimator, table):
    train, test = train_test_split(table, random_state=0, stratify=table.y)
    estimator.fit(train.drop(columns="y"), train.y)
    return pytest.approx(log_loss(test.y, estimator.predict_proba(test.drop(columns="y"))))


@pytest.fixture
def spy():
    """A classifier, and the features of each fit and of each set of rows that it then predicts."""
    calls = []

    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, features, labels):
            self.classes_, self.train_ = np.unique(labels), features
            return self

        def predict(self, features):
            calls.append((self.train_, features))
            return np.zeros(len(features), int)

    return {"estimator": Spy()}, calls


def encoded(classifier):
    columns = (StandardScaler(), ["a", "b"]), (OneHotEncoder(), ["c"])
    return make_pipeline(make_column_transformer(*columns), classifier)


def test_holdout_and_folds_equal_scikit_learn_by_hand():
    table = TABLE.assign(y=TABLE.y.map({0: "well", 1: "ill"}))
    table.to_csv("d.csv")
    found = from_file("d.csv", LOGISTIC, {"positive": "ill"}, cross_validation={"folds": 3})
    pipeline = encoded(LogisticRegression(max_iter=1000))
    assert metric(found, "log_loss") == loss_by_hand(pipeline, table)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    expected = cross_val_score(pipeline, table.drop(columns="y"), table.y, cv=folds, scoring="roc_auc")
    assert found["models"][0]["cross_validation"]["metrics"]["roc_auc"]["values"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("random_forest", RandomForestClassifier), ("gradient_boosting", HistGradientBoostingClassifier)],
)
def test_trees_equal_scikit_learn_by_hand(name, kind):
    table = NUMBERS.assign(y=TABLE.c)
    found = results(table, {"estimator": name, "params": QUICK[name]})
    assert metric(found, "log_loss") == loss_by_hand(kind(**QUICK[name], random_state=0), table)


@pytest.mark.parametrize("name", QUICK)
def test_named_estimators_take_a_messy_table(name):
    table = TABLE.assign(empty=None, flag=TABLE.b > 1, note=[f"note {n}" for n in range(len(TABLE))])
    table["y"] = ["lone", "pair", "pair", *np.where(table.c == "West", "west", "other")[3:]]
    table.loc[::7, "a"], table.loc[::9, "c"], table.loc[5::10, "c"] = np.nan, None, "WEST"
    table.to_csv("d.csv", na_rep="NA")
    found = from_file("d.csv", {"estimator": name, "params": QUICK[name]}, cross_validation={"folds": 2})
    assert found["classes"] == ["lone", "other", "pair", "west"]
    assert metric(found, "accuracy") > 0.7


def test_a_dirty_number_does_not_turn_a_feature_into_text():
    with refused("index 0, column 'a': 'high' is not a number"):
        results(TABLE.assign(a=["high", *TABLE.a[1:]]), LOGISTIC)


def test_columns_with_a_job_are_not_features(spy):
    rows = np.arange(len(TABLE))
    TABLE.assign(id=rows, g=rows // 2, w=1, s=0.5, part=rows // 60).to_csv("d.csv")
    dataset = {"id": "id", "group": "g", "weight": "w"}
    config = {"models": [spy[0], {"score": "s"}], "split": {"column": "part", "test": 1}, "slices": "c"}
    assert from_file("d.csv", dataset=dataset, **config)["rows"] == 60
    train, test = spy[1][0]
    assert list(train) == ["a", "b", "c"]
    assert (train.a.tolist(), test.a.tolist()) == (TABLE.a[:60].tolist(), TABLE.a[60:].tolist())
    for name, job in (("y", "target"), ("id", "id")):
        with refused(f"is the {job}"):
            from_file("d.csv", LOGISTIC, dataset | {"features": ["a", name]})


def test_groups_stay_together(spy):
    table = TABLE.assign(g=np.arange(len(TABLE)) % 30, y=[None, *TABLE.y[1:]])
    dataset = {"group": "g", "features": ["g"], "missing": "drop"}
    results(table, spy[0], dataset, cross_validation={"folds": 3}, inspect=[])
    tested = [(train, test) for train, test in spy[1] if not train.equals(test)]
    assert [len(train) + len(test) for train, test in tested] == [119] * 4
    assert not any(set(train.g) & set(test.g) for train, test in tested)
    with refused("1 group has rows in both"):
        results(table.assign(p=table.index == 5), spy[0], dataset, split={"column": "p", "test": True})


def test_weights_reach_the_fit_and_the_metrics():
    table = NUMBERS.assign(w=1 + TABLE.b * 50)
    found = results(table, {"estimator": "sklearn.linear_model.LogisticRegression"}, {"weight": "w"})
    train, test = train_test_split(table, random_state=0, stratify=table.y)
    model = LogisticRegression().fit(train[["a", "b"]], train.y, train.w / train.w.mean())
    expected = log_loss(test.y, model.predict_proba(test[["a", "b"]]), sample_weight=test.w)
    assert metric(found, "log_loss") == pytest.approx(expected)


def test_an_object_sees_the_users_types_and_is_left_unfitted():
    text = make_column_transformer(
        (OneHotEncoder(), make_column_selector(dtype_exclude=["number", "category"]))
    )
    pipeline = make_pipeline(text, LogisticRegression())
    found = results(TABLE, {"estimator": pipeline})
    assert not hasattr(pipeline, "classes_") and pipeline[-1].random_state is None
    assert metric(found, "log_loss") == loss_by_hand(pipeline, TABLE)


def test_margins_point_at_the_positive_class():
    found = results(NUMBERS, {"estimator": "sklearn.svm.LinearSVC"}, {"positive": 0})
    train, test = train_test_split(NUMBERS, random_state=0, stratify=TABLE.y)
    margins = LinearSVC().fit(train[["a", "b"]], train.y).decision_function(test[["a", "b"]])
    assert metric(found, "roc_auc") == pytest.approx(roc_auc_score(test.y, margins))
    assert found["models"][0]["thresholds"][0]["threshold"] == 0


def test_parameters_name_classes_by_label():
    table, dataset = NUMBERS.assign(y=TABLE.y + 1), {"positive": 2}
    dummy = {"estimator": "sklearn.dummy.DummyClassifier", "params": {"strategy": "constant", "constant": 1}}
    assert metric(results(table, dummy, dataset), "recall") == 0
    weighted = LogisticRegression(class_weight={1: 9})
    assert metric(results(table, {"estimator": weighted}, dataset), "log_loss") == loss_by_hand(
        weighted, table
    )
    with refused("class_weight names '0'"):
        results(table, LOGISTIC | {"params": {"class_weight": {0: 9}}}, dataset)


@pytest.mark.parametrize(
    ("package", "name", "params"),
    [
        ("xgboost", "XGBClassifier", {"enable_categorical": True}),
        ("lightgbm", "LGBMClassifier", {"verbose": -1}),
    ],
)
def test_boosters_by_dotted_name(package, name, params):
    kind, params = getattr(pytest.importorskip(package), name), params | {"n_estimators": 5, "n_jobs": 1}
    found = results(
        TABLE.assign(y=TABLE.y.map({0: "no", 1: "yes"})), {"estimator": f"{package}.{name}", "params": params}
    )
    assert metric(found, "log_loss") == loss_by_hand(
        kind(**params, random_state=0), TABLE.astype({"c": "category"})
    )


@pytest.mark.parametrize(
    ("model", "config", "words"),
    [
        ({"estimator": "random forest"}, {}, "Did you mean 'random_forest'?"),
        ({"estimator": "os.mkdir", "params": {"path": "made"}}, {}, "not a scikit-learn-compatible"),
        ({"estimator": "sklearn.linear_model.Ridge"}, {}, "not a scikit-learn-compatible"),
        ({"estimator": LinearRegression()}, {}, "regressor"),
        ({"estimator": LogisticRegression}, {}, "LogisticRegression()"),
        ({"estimator": "sklearn.svm.LinearSVC"}, {}, "text or an empty cell in 'c'"),
        (LOGISTIC | {"params": {"max_itr": 1}}, {}, "Did you mean 'max_iter'?"),
        (LOGISTIC, {"split": {"test_size": 500}}, "120 rows cannot be split"),
        (LOGISTIC, {"cross_validation": {"folds": 200}}, "120 rows cannot make 200 folds"),
        (LOGISTIC, {"split": {"column": "c", "test": "Wst"}}, "Did you mean 'West'?"),
        (LOGISTIC, {"dataset": {"count": "b"}}, "counted rows"),
    ],
)
def test_what_cannot_be_fitted(model, config, words):
    with refused(words):
        results(TABLE, model, **config)


def test_a_built_in_data_set():
    found = from_file("sklearn:iris", LOGISTIC, {"target": "target"}, split={"test_size": 30})
    assert found["classes"] == ["setosa", "versicolor", "virginica"]
    assert pd.DataFrame(confusion(found)).sum(axis=1).tolist() == [10, 10, 10]


def test_excluded_columns_are_neither_features_nor_inspected():
    found = predictions(TABLE, LOGISTIC, {"exclude": "B"}, inspect="all")
    assert found.models[0].features == list(found.columns) == ["a", "c"]
    saved = {"estimator": LogisticRegression().fit(TABLE[["a", "b"]], TABLE.y)}
    for model, dataset, config in (
        (LOGISTIC, {"features": ["a", "b"]}, {}),
        (LOGISTIC, {}, {"inspect": ["b"]}),
        (saved, {}, {}),
    ):
        with refused("'b' is under dataset.exclude"):
            predictions(TABLE, model, {"exclude": ["b"], **dataset}, **config)
    with refused("dataset.exclude", "no column 'd'"):
        predictions(TABLE, LOGISTIC, {"exclude": ["d"]})
