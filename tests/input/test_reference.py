"""The reference in all its forms, and the columns that describe the rows, as they reach the evaluation."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import reportgen
from reportgen import limits

from .helpers import loaded, patients, refused, write

FIT = {"estimator": "sklearn.linear_model.LogisticRegression"}


def scored(rows, seed=0, start=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"id": np.arange(rows) + start, "a": random.normal(size=rows).round(6)})
    table["s"] = (1 / (1 + np.exp(-2 * table.a))).round(6)
    return table.assign(y=(random.random(rows) < table.s).astype(int))


NOW, THEN = scored(200), scored(300, 1, 150)
BOTH = pd.concat([THEN.assign(part="dev"), NOW.assign(part="oot")], ignore_index=True)
BY_VALUE = {"split": {"column": "part", "test": "oot"}, "reference": {"value": "dev"}}


def assert_apart(found):
    (model,) = found.models
    assert found.truth.tolist() == NOW.y.tolist()
    assert found.earlier.truth.tolist() == model.reference.truth.tolist() == THEN.y.tolist()
    assert model.output.scores == pytest.approx(NOW.s)
    assert model.reference.output.scores == pytest.approx(THEN.s)


@pytest.mark.parametrize("form", ["csv", "parquet", "semicolons", "frame", "value"])
def test_every_form_gives_the_same_two_samples(form):
    config = {"dataset": {"id": "id"}, "inspect": "all"}
    if form == "value":
        found = loaded(BOTH, **config, **BY_VALUE)
    elif form == "frame":
        found = loaded(NOW, THEN, **config)
    else:
        path = "r.parquet" if form == "parquet" else "r.csv"
        style = {"sep": ";", "decimal": ","} if form == "semicolons" else {}
        THEN.to_parquet(path) if form == "parquet" else THEN.iloc[:, ::-1].to_csv(path, **style)
        found = loaded(NOW, **config, reference=path)
        assert [file.role for file in found.files] == ["data", "reference"]
    assert_apart(found)
    assert list(found.columns) == ["a"]
    assert found.earlier.columns["a"].values == pytest.approx(THEN.a)
    then, now = found.earlier.keys["id"]
    assert np.isin(now, then).tolist() == NOW.id.isin(THEN.id).tolist()


@pytest.mark.parametrize("joined", [False, True])
def test_a_model_in_its_own_file(joined):
    then = THEN.assign(id=THEN.id + 1000)
    pd.concat([NOW, then] if joined else [NOW])[["id", "s"]].sample(frac=1).to_csv("m.csv", index=False)
    then = then.drop(columns="s") if joined else then
    model = {"score": "s", "path": "m.csv"}
    assert_apart(loaded(NOW.drop(columns="s"), then, dataset={"id": "id"}, model=model))


def test_classes_and_categories_are_shared():
    now = pd.DataFrame({"y": list("abab"), "p": list("abba"), "c": ["x", "new", "X", ""]})
    then = pd.DataFrame({"y": list("abc"), "p": list("aac"), "c": ["x", "old", "x"]})
    found = loaded(now, then, model={"prediction": "p"}, inspect="c")
    assert found.classes == ["a", "b", "c"]
    assert found.columns["c"].names == found.earlier.columns["c"].names == ["new", "old", "x"]
    assert found.columns["c"].values.tolist() == [2, 0, 2, -1]
    assert found.earlier.columns["c"].values.tolist() == [2, 1, 2]


def test_multilabel():
    now = pd.DataFrame({"y_a": [1, 0], "y_b": [0, 1], "s_a": [0.9, 0.1], "s_b": [0.2, 0.7]})
    found = loaded(now, now[::-1], dataset={"target": "y_{class}"}, model={"scores": "s_{class}"})
    assert found.models[0].reference.output.scores.tolist() == [[0.1, 0.9], [0.7, 0.2]]


def test_a_fitted_model_is_not_trained_on_the_reference():
    config = {"model": FIT, "dataset": {"features": "a"}, "cross_validation": {"folds": 3}}
    alone, found = loaded(NOW, **config), loaded(NOW, THEN.assign(y=1 - THEN.y), **config)
    assert found.models[0].output.scores.tolist() == alone.models[0].output.scores.tolist()
    assert found.models[0].folds.output.scores.tolist() == alone.models[0].folds.output.scores.tolist()
    assert roc_auc_score(found.earlier.truth, found.models[0].reference.output.scores) < 0.3
    assert (alone.earlier.role, alone.earlier.design.rows) == ("training", 150)
    assert (found.earlier.role, found.earlier.trained_on) == ("reference", False)


def test_with_no_other_rows_it_is_and_answers_out_of_fold():
    found = loaded(BOTH, model={"estimator": "random_forest"}, dataset={"features": "a"}, **BY_VALUE)
    model = found.models[0]
    assert found.earlier.trained_on and model.reference.truth.tolist() == THEN.y.tolist()
    assert 0.7 < roc_auc_score(THEN.y, model.reference.output.scores) < 0.9
    assert roc_auc_score(THEN.y, model.training.output.scores) > 0.99


def test_a_saved_model_answers_for_both():
    model = LogisticRegression().fit(THEN[["a"]], THEN.y)
    found = loaded(NOW, THEN, model={"estimator": model})
    assert found.models[0].reference.output.scores == pytest.approx(model.predict_proba(THEN[["a"]])[:, 1])
    assert list(found.columns) == ["a"]


def test_rows_have_equal_keys_just_where_their_cells_are_equal():
    table = patients(400).assign(a=lambda t: t.a.round(0), s=0.5, row_id=range(400))
    then, now = loaded(table[200:], table[:200], inspect="all").earlier.keys["row"]
    cells = table.groupby(["a", "b", "c"]).ngroup().to_numpy()
    assert ((then[:, None] == now) == (cells[:200, None] == cells[200:])).all()


def test_faults_are_located_in_the_reference():
    NOW.to_csv("d.csv", index=False)
    config = {"dataset": {"path": "d.csv", "target": "y"}, "model": {"score": "s"}, "reference": "r.csv"}
    for content, words in [("y,s\n1,0.5\n0,high\n", "r.csv, line 3"), ("y,p\n1,0.5\n", "no column 's'")]:
        write("r.csv", content)
        with refused(words):
            reportgen.evaluate(config)
    THEN.to_csv("r.csv", index=False)
    with refused("r.csv"):
        reportgen.evaluate(config).save("r.csv")
    with refused("evaluated rows"):
        loaded(BOTH, **BY_VALUE | {"reference": {"value": "oot"}})
    with refused("split.column"):
        loaded(BOTH, reference={"value": "dev"})


def test_kinds_of_inspected_column():
    rows, random = 300, np.random.default_rng(0)
    days = pd.date_range("2026-01-01", periods=rows)
    table = scored(rows).assign(
        dirty=["n/k", "1e308", "inf", *random.normal(size=rows - 3).round(4).astype(str)],
        rooms=random.choice(["1", "2", "3+"], rows),
        flag=random.random(rows) < 0.5,
        note=[f"case {n} was {'very ' * (n % 3)}late" for n in range(rows)],
        code=[f"C{n}" for n in range(rows)],
        day=days,
        month=days.strftime("%b %Y"),
        wait=days - days[0],
        tags=[["a"]] * rows,
    )
    table.to_csv("d.csv")
    for found in (loaded(table, inspect="all"), loaded(None, dataset={"path": "d.csv"}, inspect="all")):
        columns = found.columns
        assert [columns[name].kind for name in ("a", "dirty", "rooms", "flag")] == 2 * ["number"] + 2 * [
            "category"
        ]
        assert np.isnan(columns["dirty"].values).sum() == 3
        assert columns["note"].values.tolist() == table.note.str.len().tolist()
        for name in ("id", "code", "day", "month"):
            assert (columns[name].kind, set(columns[name].values), columns[name].names) == ("text", {1}, [])
        assert set(columns) <= set(table) - {"y", "s"}


def test_what_is_inspected():
    table = patients().assign(s=0.5, w=1, d="2026-01-01")
    assert not loaded(table).columns
    dataset = {"weight": "w", "time": "d"}
    assert list(loaded(table, dataset=dataset, slices="c", inspect="all").columns) == ["a", "b", "c"]
    fitted = {"model": FIT, "dataset": {"features": ["b", "a"]}}
    assert list(loaded(table, **fitted).columns) == ["b", "a"]
    assert not loaded(table, **fitted, inspect=[]).columns
    with refused("is the target"):
        loaded(table, inspect=["y"])
    with refused("limit of 1,000"):
        loaded(
            {"y": [0, 1], "s": 0.5} | dict.fromkeys(map(str, range(limits.INSPECTED + 1)), 1), inspect="all"
        )


def test_describing_columns_follow_the_evaluated_rows():
    table = BOTH.assign(m=np.where(BOTH.index == 400, np.nan, BOTH.index), y=BOTH.y.mask(BOTH.index == 400))
    found = loaded(
        table,
        dataset={"id": "id", "missing": "drop"},
        costs={"false_positive": 1, "false_negative": {"column": "m", "times": 2}},
        examples={"show": "a"},
        fairness={"column": "a", "bins": 0, "favourable": 0},
        **BY_VALUE,
    ).take(np.array([150, 3]))
    chosen = table.iloc[[451, 303]]
    assert found.design.amounts["m"].tolist() == [451, 303] and found.earlier.design.amounts[
        "m"
    ].tolist() == [*range(300)]
    assert found.ids([0, 1]) == list(map(str, chosen.id)) and found.shown["a"]([1]) == [str(chosen.a.iloc[1])]
    assert found.fairness["a"].codes.tolist() == (chosen.a >= 0).tolist()
    assert len(found.earlier.keys["id"][1]) == 2
    with refused("index 0", "0 or more"):
        loaded(NOW.assign(m=-1), costs={"false_positive": {"column": "m"}, "false_negative": 1})


def test_a_numeric_slice_is_binned_where_it_would_be_pooled():
    table = scored(1000).assign(age=lambda t: t.id % 40 - 5)
    found = loaded(table, slices=["s", "age", "id"])
    (bins,), (ages,), _ = found.slicings.values()
    assert found.binned == ["s"] and all(len(name) < 16 for name in bins.names)
    assert np.bincount(bins.codes) == pytest.approx([200] * 5, abs=80)
    assert ages.names == list(map(str, range(-5, 35)))


def test_rows_without_a_prediction_are_weighed_for_each_model():
    table = pd.DataFrame(
        {
            "y": [1, 0, 1, 0, None],
            "a": [None, 0, 1, None, None],
            "b": [1, 0, 1, None, 1],
            "n": [2, 1, 1, 4, 8],
        }
    )
    found = loaded(
        table, table, dataset={"count": "n", "missing": "drop"}, models=[{"score": "a"}, {"score": "b"}]
    )
    assert found.unanswered == {"a": 6, "b": 4}
    assert (found.rows_read, found.dropped, found.earlier.dropped) == (16, 14, 14)


def test_reading_them_all_needs_no_pandas():
    for name, table in (("d.csv", NOW), ("r.csv", THEN)):
        table.assign(c="x", d="3 April 2026").to_csv(name, index=False)
    write(
        "c.yaml",
        "dataset: {path: d.csv, target: y, id: id, time: d}\nmodel: {score: s}\n"
        "reference: r.csv\ninspect: all",
    )
    script = "import sys, reportgen; reportgen.evaluate('c.yaml'); sys.exit('pandas' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", script]).returncode


def test_two_sheets_of_one_workbook():
    with pd.ExcelWriter("d.xlsx") as book:
        NOW.to_excel(book, sheet_name="now")
        THEN.to_excel(book, sheet_name="then")
    reference = {"path": "d.xlsx", "sheet": "then"}
    assert_apart(loaded(None, dataset={"path": "d.xlsx", "sheet": "now"}, reference=reference))
