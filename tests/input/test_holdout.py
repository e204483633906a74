"""No cell of a holdout row changes the fitted model."""

import numpy as np
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from reportgen.errors import ReportgenError
from reportgen.sources.models.classifiers import NAMED

from .helpers import patients
from .modelling import predictions

pytestmark = pytest.mark.usefixtures("one_thread")

SPLIT = {"column": "part", "test": "test"}
TRAINING = 60
# Bagged columns and random splits make a model depend on the order of features and of categories.
ESTIMATORS = {
    "logistic_regression": {},
    "random_forest": {"n_estimators": 3},
    "gradient_boosting": {"max_iter": 3, "max_features": 0.5, "min_samples_leaf": 3},
    "svm": {},
    "sklearn.ensemble.HistGradientBoostingClassifier": {"max_iter": 3, "min_samples_leaf": 3},
    "xgboost.XGBClassifier": {"n_estimators": 3, "enable_categorical": True, "n_jobs": 1},
    "lightgbm.LGBMClassifier": {"n_estimators": 3, "min_child_samples": 3, "verbose": -1, "n_jobs": 1},
}
CELLS = [None, "NA", "unknown", "Aaa", "NORTH", "true", "2.5", "1000000", "a few more words", "inf"]


def table_of_every_kind():
    table, random = patients(80), np.random.default_rng(1)
    words = [" ".join(random.choice(list("abcdefgh"), 5)) for _ in table.index]
    table = table.assign(flag=random.random(80) < 0.5, gappy=table.a.where(table.b > 0), empty=None)
    table = table.assign(grade=random.choice(["1", "2", "3+"], 80), words=words)
    return table.assign(part=np.where(table.index < TRAINING, "train", "test"))


def answers_in_training(table, model, **dataset):
    table.to_csv("d.csv", index=False)
    return (
        predictions(None, model, {"path": "d.csv", **dataset}, split=SPLIT).models[0].training.output.scores
    )


def by_type():
    numbers = ("passthrough", make_column_selector(dtype_include=["int64", "bool"]))
    text = (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        make_column_selector(dtype_exclude=["number", "bool"]),
    )
    return make_pipeline(make_column_transformer(numbers, text), ExtraTreesClassifier(3))


def test_every_built_in_estimator_is_tried():
    assert set(NAMED) <= set(ESTIMATORS)


@pytest.mark.parametrize("name", [*ESTIMATORS, "object"])
def test_holdout_cells_are_refused_or_change_nothing(name):
    if "." in name:
        pytest.importorskip(name.split(".")[0])
    model = {"estimator": by_type()} if name == "object" else {"estimator": name, "params": ESTIMATORS[name]}
    table, random, ran = table_of_every_kind(), np.random.default_rng(0), 0
    if "Hist" in name:
        table = table.drop(columns="empty")  # which it cannot take
    expected = answers_in_training(table, model)
    for column in table.columns.drop(["y", "part"]):
        for cell in [None, *random.choice(CELLS[1:], 2, replace=False)]:
            changed, first = table.astype(object), random.choice([TRAINING, 79])
            changed.loc[first:, column] = cell
            try:
                found = answers_in_training(changed, model)
            except ReportgenError as error:
                assert cell is not None and f"line {first + 2}, column {column!r}" in str(error)
            else:
                assert np.array_equal(found, expected), (column, cell)
                ran += 1
    assert ran >= 14


def test_a_class_that_only_the_holdout_has_changes_nothing():
    table = table_of_every_kind().assign(y=lambda table: table.b.map({0: 2, 1: 10, 2: 33, 3: 4}))
    model = {"estimator": "random_forest", "params": {"n_estimators": 3}}
    expected = answers_in_training(table, model)
    found = answers_in_training(table.assign(y=[*table.y[:-1], "other"]), model)
    assert np.array_equal(found[[1, 3, 0, 2]], expected)  # as text, the classes are 10, 2, 33, 4


def test_the_categories_of_a_frame_are_those_of_its_training_rows():
    table = patients(80).assign(part=["train"] * TRAINING + ["test"] * 20)
    xgboost = pytest.importorskip("xgboost").XGBClassifier(n_estimators=3, enable_categorical=True, n_jobs=1)
    for model in ({"estimator": HistGradientBoostingClassifier(max_iter=2)}, {"estimator": xgboost}):
        frames = (table, table.assign(c=[*table.c[:-1], "East"]))
        runs = [
            predictions(frame.astype({"c": "category"}), model, split=SPLIT).models[0] for frame in frames
        ]
        assert np.array_equal(*(run.output.scores[:-1] for run in runs))


def test_an_empty_holdout_cell_takes_the_training_median():
    table = patients(80)[["a", "y"]].assign(part=["train"] * TRAINING + ["test"] * 20)
    cells = (np.nan, table.a[:TRAINING].median())
    frames = [table.assign(a=[*table.a[:-1], cell]) for cell in cells]
    runs = [
        predictions(frame, {"estimator": "logistic_regression"}, split=SPLIT).models[0] for frame in frames
    ]
    assert np.array_equal(*(run.output.scores for run in runs))


def test_a_dropped_row_is_not_checked():
    table = patients(80)[["a", "y"]].astype(object)
    table.loc[0] = ["unknown", None]
    table.to_csv("d.csv", index=False)
    assert (
        predictions(None, {"estimator": LogisticRegression()}, {"path": "d.csv", "missing": "drop"}).dropped
        == 1
    )
