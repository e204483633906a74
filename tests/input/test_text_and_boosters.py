"""Models that read sentences, and XGBoost's and LightGBM's own files and categories."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from skops.io import dump

from reportgen.sources.models.classifiers import NAMED

from .helpers import patients, refused, write
from .modelling import predictions

pytestmark = pytest.mark.usefixtures("one_thread")

TABLE = patients(200)
CSV = {"path": "d.csv"}
SPLIT = {"column": "part", "test": "test"}


def reviews():
    random = np.random.default_rng(0)
    filler = ["the", "my", "card", "was", "very", "today", "again", "parcel"]
    texts = [" ".join([*random.choice(filler, 6), ["awful", "lovely"][label]]) for label in TABLE.y]
    return TABLE[["a", "y"]].assign(text=["", "NA", " 007 ", *texts[3:]], part=["train", "test"] * 100)


def scores(model, dataset=CSV, **config):
    return predictions(None, model, dataset, **config).models[0].output.scores


TEXT_MODELS = {
    "words": lambda: make_pipeline(TfidfVectorizer(), LogisticRegression()),
    "letters": lambda: make_pipeline(make_union(HashingVectorizer(analyzer="char")), LogisticRegression()),
    "search": lambda: GridSearchCV(make_pipeline(TfidfVectorizer(), LogisticRegression()), {}, cv=2),
    "table": lambda: make_pipeline(
        make_column_transformer((TfidfVectorizer(), "text")), LogisticRegression()
    ),
}


@pytest.mark.parametrize("name", TEXT_MODELS)
def test_a_text_pipeline_gets_its_cells_as_they_are(name):
    table, model = reviews().drop(columns="a"), TEXT_MODELS[name]()
    table.to_csv("d.csv", index=False)
    fitted_here = scores({"estimator": model}, split=SPLIT)
    given = table[["text"]] if name == "table" else table.text
    model.fit(given[::2], table.y[::2])
    expected = pytest.approx(model.predict_proba(given[1::2])[:, 1])
    assert fitted_here == expected
    assert scores({"estimator": model}, split=SPLIT) == expected


def test_a_saved_text_pipeline_takes_one_column():
    table = reviews()
    table.to_csv("d.csv", index=False)
    model = TEXT_MODELS["words"]().fit(table.text, table.y)
    dump(model, "m.skops")
    with refused("one column of text", "dataset.features"):
        scores({"file": "m.skops"})
    found = scores({"file": "m.skops"}, CSV | {"features": "text"})
    assert found == pytest.approx(model.predict_proba(table.text)[:, 1])


@pytest.mark.parametrize("name", NAMED)
def test_built_in_estimators_read_sentences_as_words(name):
    table = reviews().assign(a=TABLE.a.where(TABLE.b > 0), c=TABLE.c)
    found = predictions(table, {"estimator": name}, split=SPLIT)
    assert ((found.models[0].output.scores > 0.5) == found.truth).mean() > 0.9
    assert found.models[0].notes == [
        "The column 'text' holds sentences, so it was read as words (TF-IDF), not as categories."
    ]


@pytest.mark.parametrize(
    "cells",
    [
        TABLE.c + " of the river",
        [f"Jo Smith{n}" for n in TABLE.index],
        [f"1 May 2027 {n}" for n in TABLE.index],
    ],
    ids=["repeated", "two words", "numbers"],
)
def test_other_text_is_categories(cells):
    assert not predictions(TABLE.assign(c=cells), {"estimator": "logistic_regression"}).models[0].notes


def booster(package, **params):
    module = pytest.importorskip(package)
    if package == "xgboost":
        return module.XGBClassifier(n_estimators=3, n_jobs=1, enable_categorical=True, **params)
    return module.LGBMClassifier(n_estimators=3, n_jobs=1, verbose=-1, min_data_per_group=5, **params)


def save_native(model, name):
    (model.get_booster() if hasattr(model, "get_booster") else model.booster_).save_model(name)
    return {"file": name}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("package", "name"), [("xgboost", "m.json"), ("xgboost", "m.ubj"), ("lightgbm", "m.txt")]
)
def test_a_boosters_own_file_opens_without_trust(package, name, classes):
    labels = (TABLE.y + (TABLE.b == 2)) % classes
    features = (
        TABLE.drop(columns="y").astype({"b": "category", "c": "category"}).rename(columns={"a": "my a"})
    )
    model = booster(package).fit(features, labels)
    chosen = (TABLE.c != "North") & (TABLE.b > 0)  # so that the file's own categories are numbered otherwise
    features.assign(y=labels + 1)[chosen].iloc[:, ::-1].to_csv("d.csv", index=False)
    saved, dataset = save_native(model, name), CSV | ({"positive": 2} if classes == 2 else {})
    with refused("model.labels"):
        scores(saved, dataset)
    expected = model.predict_proba(features)[chosen].T
    found = scores(saved | {"labels": {number: number + 1 for number in range(classes)}}, dataset)
    assert found == pytest.approx(expected[1] if classes == 2 else expected)


@pytest.mark.parametrize("package", ["xgboost", "lightgbm"])
@pytest.mark.parametrize("west", ["West", "Öst"])
def test_categories_survive_parquet_and_frames(package, west):
    table = TABLE.assign(b=TABLE.b * 10 + TABLE.y, c=TABLE.c.replace("West", west))
    table = table.astype({"b": "category", "c": "category"})
    model = booster(package).fit(table.drop(columns="y"), table.y)
    expected = pytest.approx(model.predict_proba(table.drop(columns="y"))[:, 1])
    table.to_parquet("d.parquet")
    assert scores({"estimator": model}, {"path": "d.parquet"}) == expected
    assert predictions(table, {"estimator": model}).models[0].output.scores == expected


@pytest.mark.parametrize(("package", "name"), [("xgboost", "m.json"), ("lightgbm", "m.txt")])
def test_a_booster_fitted_on_an_array(package, name):
    TABLE.to_csv("d.csv", index=False)
    model = booster(package).fit(TABLE[["b", "a"]].to_numpy(), TABLE.y)
    expected = pytest.approx(model.predict_proba(TABLE[["b", "a"]].to_numpy())[:, 1])
    for saved in ({"estimator": model}, save_native(model, name)):
        with refused("dataset.features"):
            scores(saved)
        assert scores(saved, CSV | {"features": ["b", "a"]}) == expected


@pytest.mark.parametrize(
    ("package", "name", "objective"),
    [("xgboost", "m.json", "reg:squarederror"), ("lightgbm", "m.txt", "regression")],
)
def test_a_regressor_or_a_cut_file_is_refused(package, name, objective):
    TABLE.to_csv("d.csv", index=False)
    with refused(objective):
        scores(save_native(booster(package, objective=objective).fit(TABLE[["a"]], TABLE.y), name))
    saved = save_native(booster(package).fit(TABLE[["a"]], TABLE.y), name)
    write(name, Path(name).read_bytes()[:900])
    with refused(name, "Save"):
        scores(saved)


def test_a_lightgbm_file_with_windows_line_ends_or_a_lost_line():
    TABLE.to_csv("d.csv", index=False)
    model = booster("lightgbm").fit(TABLE[["a"]], TABLE.y)
    text = model.booster_.model_to_string()
    found = scores({"file": write("m.txt", text.replace("\n", "\r\n"))})
    assert found == pytest.approx(model.predict_proba(TABLE[["a"]])[:, 1])
    with refused("could not be opened"):
        scores({"file": write("m.txt", text.replace("leaf_value=", "lost=", 1))})


def test_any_other_file_is_told_what_is_read():
    with refused("XGBoost", "LightGBM", ".skops"):
        predictions(pd.DataFrame({"y": [0, 1]}), {"file": write("m.json", '{"weights": [1]}')})
