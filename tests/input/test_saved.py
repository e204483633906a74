import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from skops.io import dump

from tests.support import calibrated, results

from .helpers import from_file, metric, patients, refused, write

pytestmark = pytest.mark.usefixtures("one_thread")

TABLE = patients()
FEATURES = TABLE[["b", "a"]]


def saved(model):
    dump(model, "m.skops")
    return {"file": "m.skops"}


def loss(model, features, labels=TABLE.y):
    return pytest.approx(log_loss(labels, model.predict_proba(features)))


def encoding(*columns):
    encoder = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
    return make_pipeline(make_column_transformer((encoder, list(columns))), LogisticRegression())


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(3),
        HistGradientBoostingClassifier(max_iter=3),
        GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2),
        VotingClassifier([("tree", DecisionTreeClassifier(max_depth=2))], voting="soft"),
        make_pipeline(OneHotEncoder(), LogisticRegression()),
    ],
    ids=lambda model: type(model).__name__,
)
def test_features_match_by_name_and_scores_by_class(model):
    model.fit(FEATURES, TABLE.c)
    TABLE.assign(y=TABLE.c).rename(columns=str.upper).to_csv("d.csv")
    found = from_file("d.csv", saved(model), {"classes": ["West", "North", "South"]}, trust_pickle=True)
    assert metric(found, "log_loss") == loss(model, FEATURES, TABLE.c)


@pytest.mark.parametrize("spell", [str.upper, str.strip, lambda name: name])
def test_text_is_given_as_the_model_learnt_it(spell):
    learnt = (" " + TABLE.c).astype(object).where(TABLE.index % 6 > 0, np.nan).to_frame()
    model = encoding("c").fit(learnt, TABLE.y)
    TABLE.assign(c=learnt.c.map(spell, na_action="ignore")).to_csv("d.csv", na_rep="NA")
    assert metric(from_file("d.csv", saved(model)), "log_loss") == loss(model, learnt)


@pytest.mark.parametrize(
    ("name", "save"), [("m.joblib", joblib.dump), ("m.pkl", lambda m, n: write(n, pickle.dumps(m)))]
)
def test_a_pickle_opens_with_trust(name, save):
    model = LogisticRegression().fit(FEATURES, TABLE.y)
    save(model, name)
    TABLE.to_parquet("d.parquet")
    assert metric(from_file("d.parquet", {"file": name}, trust_pickle=True), "log_loss") == loss(
        model, FEATURES
    )


@pytest.mark.parametrize(("name", "words"), [("m.pkl", "--trust-pickle"), ("m.skops", "could not be opened")])
def test_a_config_alone_never_unpickles(name, words):
    class Marker:
        def __reduce__(self):
            return Path.touch, (Path("ran"),)

    with refused(words):
        results(TABLE, {"file": write(name, pickle.dumps(Marker()))})
    assert not Path("ran").exists()


def test_a_skops_file_with_code_or_a_tree_needs_trust():
    with refused("--trust-pickle"):
        results(TABLE, saved(make_pipeline(FunctionTransformer(patients), LogisticRegression())))
    for trees in (DecisionTreeClassifier(), HistGradientBoostingClassifier(max_iter=1)):
        with refused("--trust-pickle", "sklearn."):
            results(TABLE, saved(trees.fit(FEATURES, TABLE.y)))
    linear = GridSearchCV(encoding("c"), {}, cv=2).fit(TABLE[["c"]], TABLE.y)
    assert metric(results(TABLE, saved(linear)), "log_loss") == loss(linear, TABLE[["c"]])


def test_a_fitted_object_is_used_as_it_is():
    model = LogisticRegression().fit(FEATURES[:30], TABLE.y[:30])
    before = pickle.dumps(model)
    found = results(TABLE, {"estimator": model}, {"positive": 0})
    assert (found["rows"], metric(found, "log_loss")) == (120, loss(model, FEATURES))
    assert pickle.dumps(model) == before


def test_beside_a_model_to_fit_it_needs_the_users_own_split():
    model = LogisticRegression().fit(FEATURES[:90], TABLE.y[:90])
    models = [{"estimator": model}, {"estimator": "logistic_regression"}]
    with refused("models[0].estimator", "split.column"):
        results(TABLE, models=models)
    found = results(TABLE.assign(new=TABLE.index >= 90), models=models, split={"column": "new", "test": True})
    assert metric(found, "log_loss") == loss(model, FEATURES[90:], TABLE.y[90:])


def test_a_model_without_feature_names_needs_them_listed():
    model = LogisticRegression().fit(FEATURES.to_numpy(), TABLE.y)
    with refused("dataset.features"):
        results(TABLE, {"estimator": model})
    found = results(TABLE, {"estimator": model}, {"features": ["b", "a"]})
    assert metric(found, "log_loss") == loss(model, FEATURES.to_numpy())


def test_lightgbm_with_categories_and_spaces_in_names():
    table = TABLE.rename(columns={"a": "mean a"}).astype({"c": "category"})
    features = table.drop(columns="y")
    model = pytest.importorskip("lightgbm").LGBMClassifier(n_estimators=5, n_jobs=1, verbose=-1)
    table.to_csv("d.csv")
    found = from_file("d.csv", {"estimator": model.fit(features, table.y)})
    assert metric(found, "log_loss") == loss(model, features)


@pytest.mark.parametrize(
    ("features", "labels", "words"),
    [
        (FEATURES.add_suffix("x"), TABLE.y, "no column 'bx'"),
        (TABLE[["a", "y"]], TABLE.y, "is the target"),
        (FEATURES, TABLE.c, "share none"),
        (FEATURES, TABLE[["y", "b"]], "several targets"),
    ],
)
def test_a_model_of_other_data(features, labels, words):
    with refused(words):
        results(TABLE, {"estimator": DecisionTreeClassifier().fit(features, labels)})


def test_a_file_must_hold_one_fitted_model():
    with refused("no fitted classifier"):
        results(TABLE, saved(LogisticRegression()))
    write("n.skops", "x")
    with refused("2 files match"):
        results(TABLE, {"file": "*.skops"})


def test_a_model_with_its_own_threshold_is_judged_by_its_own_labels():
    table = pd.DataFrame(calibrated(300))
    model = make_pipeline(FixedThresholdClassifier(LogisticRegression(), threshold=0.2)).fit(
        table[["s"]], table.y
    )
    found = results(table, {"estimator": model})["models"][0]
    assert found["confusion"] == pd.crosstab(table.y, model.predict(table[["s"]])).to_numpy().tolist()
    assert found["confusion"] != found["thresholds"][0]["confusion"]


@pytest.mark.parametrize("model", [encoding("b"), make_pipeline(OneHotEncoder(), LogisticRegression())])
def test_one_word_does_not_turn_learnt_numbers_into_text(model):
    model.fit(TABLE[["b"]], TABLE.y)
    table = TABLE.assign(b=[*TABLE.b[:-1], "unknown"])
    table.to_csv("d.csv", index=False)
    with refused("line 121, column 'b'"):
        from_file("d.csv", {"estimator": model})
    with refused("index 119, column 'b'"):
        results(table, {"estimator": model})
    assert metric(results(TABLE.astype({"b": str}), {"estimator": model}), "log_loss") == loss(
        model, TABLE[["b"]]
    )
