"""Real Spark in local mode, against the same rows in memory."""

import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.config import Rule, load_config
from reportgen.sources import spark_keys
from tests.support import ROOT, calibrated

pyspark = pytest.importorskip("pyspark", reason="needs the spark extra")
pytestmark = [
    pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java"),
    pytest.mark.xdist_group("spark"),
]


@pytest.fixture(scope="module")
def spark():
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = pyspark.sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.sql.session.timeZone", "UTC")
    session = builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()
    yield session
    session.stop()


@pytest.fixture
def both(spark, tmp_path):
    """The report from Spark, and the results from memory."""

    def run(table, config):
        table.to_parquet(tmp_path / "rows.parquet")
        counted = reportgen.evaluate(config, spark.read.parquet(str(tmp_path / "rows.parquet")))
        return counted, reportgen.evaluate(config, table).to_dict()

    return run


def scored(rows=20_000):
    random = np.random.default_rng(1)
    table = pd.DataFrame(calibrated(rows))
    table.loc[:40, "s"] = [0.3, np.nextafter(0.3, 0), 0.5, 0.0, 1.0] * 8 + [np.nan]
    table["shop.region"] = random.choice(np.array(["north", "south", None]), rows)
    table["age"] = random.uniform(18, 80, rows)
    return table


@pytest.mark.parametrize(
    ("scale", "convert", "thresholds"),
    [
        ("probability", lambda s: s, [0.3, 0.5]),
        ("probability", lambda s: s.astype("float32"), [0.3, 0.5]),
        ("percent", lambda s: 100 * s, [0.3]),
        ("logit", lambda s: 9 * s - 4, [0.3]),
        ("raw", lambda s: np.exp(20 * s) - 50, [7]),
    ],
)
def test_matrices_are_exact_and_auc_is_within_the_stated_bound(both, scale, convert, thresholds):
    config = {
        "dataset": {"target": "y", "missing": "drop"},
        "model": {"score": "s", "scale": scale},
        "thresholds": thresholds,
        "slices": ["shop.region", {"column": "age", "bins": [30, 50]}],
    }
    report, exact = both(scored().assign(s=lambda table: convert(table.s)), config)
    counted = report.to_dict()
    ours, theirs = counted["models"][0], exact["models"][0]
    assert (counted["rows"], counted["dropped"]) == (exact["rows"], 1)
    assert [t["confusion"] for t in ours["thresholds"]] == [t["confusion"] for t in theirs["thresholds"]]
    assert ours["metrics"]["recall"] == theirs["metrics"]["recall"]
    for column, slices in theirs["slices"].items():
        assert {k: v["confusion"] for k, v in ours["slices"][column].items()} == {
            k: v["confusion"] for k, v in slices.items()
        }
    error = abs(ours["metrics"]["roc_auc"]["value"] - theirs["metrics"]["roc_auc"]["value"])
    assert 0 < error <= counted["data"]["binning"]["auc_error"] < 1e-3
    if scale != "raw":
        assert ours["metrics"]["log_loss"]["value"] == pytest.approx(
            theirs["metrics"]["log_loss"]["value"], abs=1e-3
        )


def test_a_tuned_threshold_flags_the_rows_that_its_matrix_says_and_the_page_states_the_binning(both):
    table = scored().dropna(subset="s")
    report, _ = both(
        table, {"dataset": {"target": "y"}, "model": {"score": "s"}, "thresholds": [{"recall": 0.9}]}
    )
    model = report.to_dict()["models"][0]
    assert model["confusion"] == pd.crosstab(table.y, table.s >= model["threshold"]).to_numpy().tolist()
    assert "AUC is off by at most" in report.to_html()


def test_points_that_run_downwards_are_counted_exactly_at_thresholds_and_band_edges(both):
    table = scored().dropna(subset="s").assign(s=lambda table: 600 - 200 * table.s)
    table.loc[:20, "s"] = np.resize([540, np.nextafter(540, 600), 480], 21)
    model = {"score": "s", "scale": "raw", "direction": "lower"}
    config = {
        "dataset": {"target": "y"},
        "model": model,
        "thresholds": [540, {"recall": 0.9}],
        "bands": [480],
    }
    report, exact = both(table, config)
    ours = report.to_dict()["models"][0]
    assert ours["bands"] == exact["models"][0]["bands"]
    for entry in ours["thresholds"]:
        assert entry["confusion"] == pd.crosstab(table.y, table.s <= entry["threshold"]).to_numpy().tolist()


def test_labels_of_many_classes_and_counted_rows_give_the_same_results(both):
    random = np.random.default_rng(2)
    table = pd.DataFrame({name: random.choice(list("abcde"), 3000) for name in ("y", "p", "q", "g")})
    table["n"] = random.integers(0, 5, len(table))
    models = [{"prediction": "p"}, {"prediction": "q"}]
    report, exact = both(table, {"dataset": {"target": "y", "count": "n"}, "models": models, "slices": ["g"]})
    assert report.to_dict()["models"] == exact["models"]
    assert report.to_dict()["data"]["binning"] is None


def leaves(tree, path=()):
    if isinstance(tree, dict | list):
        pairs = tree.items() if isinstance(tree, dict) else enumerate(tree)
        return {at: leaf for key, inner in pairs for at, leaf in leaves(inner, (*path, key)).items()}
    return {path: tree}


def assert_same(report, exact):
    counted = report.to_dict()
    ours, theirs = (
        leaves({k: r[k] for k in exact.keys() - {"provenance", "data"}}) for r in (counted, exact)
    )
    close = {at: pytest.approx(leaf, abs=1e-7) for at, leaf in theirs.items() if isinstance(leaf, float)}
    apart = [at for at in ours | theirs if ours.get(at) != close.get(at, theirs.get(at))]
    assert not {at: (ours.get(at), theirs.get(at)) for at in apart}


def dated(rows=3000):
    """Each score has a bin to itself. The holdout is the last 60 days of 400."""
    random, table = np.random.default_rng(3), scored(rows)
    table["s"] = table.s.round(2).clip(0.01, 0.99).fillna(0.5)
    seconds = pd.to_timedelta(random.integers(400 * 86400, size=rows), unit="s")
    table["when"] = (pd.Timestamp("2025-12-20") + seconds).astype("datetime64[us]")
    table["part"] = np.where(seconds.days < 340, "dev", "test")
    table.loc[:20, "when"] = pd.NaT
    return table


@pytest.mark.parametrize(
    ("convert", "time"),
    [
        (lambda when: when, {}),
        (lambda when: when.dt.tz_localize("UTC"), {"every": "week"}),
        (lambda when: when.dt.date, {"every": "quarter"}),
        (lambda when: when.dt.strftime("%d/%m/%Y %H:%M").fillna("NA"), {}),
        (lambda when: when.dt.strftime("%Y-%m-%dT%H:%M:%S-11:00"), {}),
        (lambda when: when.dt.strftime("%Hh %d.%m.%Y"), {"format": "%Hh %d.%m.%Y"}),
        (lambda when: (when - pd.Timestamp(0)).dt.total_seconds(), {"format": "%s"}),
        (lambda when: when.dt.year * 100 + when.dt.month, {}),
    ],
    ids=["timestamp", "zoned", "date", "day first", "offset", "format", "unix", "months"],
)
def test_periods_are_those_of_the_rows_in_memory(both, convert, time):
    config = {
        "dataset": {"target": "y", "time": {"column": "when", **time}},
        "model": {"score": "s"},
        "gates": [{"metric": "recall", "min": 0.6, "period": period} for period in ("last", "*")],
    }
    report, exact = both(dated().assign(when=lambda table: convert(table.when)), config)
    assert len(exact["models"][0]["periods"]) > 4
    assert_same(report, exact)


def test_a_reference_fairness_and_decisions_are_those_of_the_rows_in_memory(both):
    table = dated(6000)
    table.loc[21:30, ["y", "part", "when"]] = [-100, "test", pd.Timestamp("2030-01-01")]
    config = {
        "dataset": {"target": "y", "time": "when", "ignore": [-100], "unit": "loan"},
        "model": {"score": "s"},
        "split": {"column": "part", "test": "test"},
        "reference": {"value": "dev", "name": "development"},
        "fairness": [
            {"column": "shop.region", "favourable": 0, "against": "south"},
            {"column": "age", "bins": [40], "favourable": 0},
        ],
        "thresholds": [{"maximize": "f1"}, {"top": 100}, 0.5],
        "costs": {"matrix": {0: {1: 2}, 1: {0: 7, 1: 1}}},
        "prevalence": [0.01],
        "bands": 4,
        "accept": {"accuracy": 0.85},
        "headline": ["f1", "roc_auc"],
        "gates": [
            {"metric": "precision", "min": 0.5, "prevalence": 0.01},
            {"metric": "roc_auc", "min": -0.1, "versus": "reference"},
        ],
    }
    report, exact = both(table, config)
    assert exact["time"]["every"] == "week"
    assert {"reference", "fairness", "at_prevalence", "accept"} < exact["models"][0].keys()
    assert_same(report, exact)


def test_grades_invalid_answers_and_a_previous_report_are_those_of_the_rows_in_memory(both, tmp_path):
    random = np.random.default_rng(4)
    table = pd.DataFrame({"y": random.integers(3, size=900), "id": range(900)})
    table["p"] = random.choice(np.array(["low", "mid", "high", "no idea", None]), len(table))
    config = {
        "dataset": {"target": "y", "ordered": True, "tags": False, "id": "id"},
        "model": {"prediction": "p", "invalid": "wrong", "labels": {"low": 0, "mid": 1, "high": 2}},
        "costs": {"matrix": {2: {0: 9}}, "default": 2},
    }
    previous = reportgen.evaluate(config, table[:500]).save(tmp_path / "previous.json")
    report, exact = both(table, config | {"previous": str(previous)})
    assert {"invalid_rate", "kappa_quadratic"} < exact["models"][0]["previous"]["differences"].keys()
    assert_same(report, exact)


@pytest.mark.parametrize(
    ("model", "convert", "edges"),
    [
        ({}, lambda s: (0.3 + s / 100).astype("float32"), [0.302, 0.305]),
        ({"scale": "logit"}, lambda s: s / 100, [0.5005, 0.501]),
        ({"scale": "raw", "direction": "lower"}, lambda s: np.where(s == 1, -1e5, 700 - 100 * s), [650, 670]),
    ],
)
def test_budgets_and_band_edges_are_exact_in_crowded_bins(both, model, convert, edges):
    table = scored().dropna(subset="s").assign(s=lambda table: convert(table.s))
    config = {
        "dataset": {"target": "y"},
        "model": {"score": "s", **model},
        "thresholds": [{"top": 500}, {"top": 7777}, {"top": 10**6}, edges[0]],
        "bands": edges,
    }
    report, exact = both(table, config)
    ours, theirs = report.to_dict()["models"][0], exact["models"][0]
    assert np.sum(ours["confusion"], axis=0)[1] == 500
    for key, fields in (("thresholds", ["confusion"]), ("bands", ["edges", "rows", "events"])):
        for field in fields:
            assert [entry[field] for entry in ours[key]] == [entry[field] for entry in theirs[key]]


def test_cuts_that_the_rows_choose_fall_between_bins(both):
    table = scored().dropna(subset="s")
    config = {"dataset": {"target": "y"}, "model": {"score": "s"}, "accept": {"accuracy": 0.85}}
    report, exact = both(table, config)
    counted = report.to_dict()
    ours, width = counted["models"][0], counted["data"]["binning"]["width"]
    for band in ours["bands"]:
        low, high = band["edges"]
        inside = table[(table.s >= (low or 0)) & (table.s < (high or 2))]
        assert (band["rows"], band["events"]) == (len(inside), inside.y.sum())
    confidence, cut = np.maximum(table.s, 1 - table.s), ours["accept"]["threshold"]
    coverage = ours["accept"]["metrics"]["coverage"]["value"]
    assert np.mean(confidence >= cut + width) <= coverage <= np.mean(confidence >= cut - width)
    assert coverage == pytest.approx(exact["models"][0]["accept"]["metrics"]["coverage"]["value"], abs=0.005)


@pytest.mark.parametrize(("positive", "confusion"), [(1, [[1, 1], [0, 2]]), (0, [[2, 0], [1, 1]])])
def test_spark_ml_probability_vectors(spark, positive, confusion):
    from pyspark.ml.linalg import Vectors

    rows = [(label, Vectors.dense(1 - p, p)) for label, p in ((1.0, 0.9), (0.0, 0.7), (1.0, 0.6), (0.0, 0.2))]
    config = {"dataset": {"target": "label", "positive": positive}, "model": {"score": "probability"}}
    model = reportgen.evaluate(config, spark.createDataFrame(rows, ["label", "probability"])).to_dict()[
        "models"
    ][0]
    assert (model["confusion"], model["metrics"]["roc_auc"]["value"]) == (confusion, 0.75)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"dataset": {"target": "y", "weight": "s"}}, "weight is not available"),
        ({"examples": 3}, "examples is not available"),
        ({"inspect": ["big"]}, "inspect is not available"),
        ({"reference": "earlier.csv"}, "path is not available"),
        ({"costs": {"false_positive": 1, "false_negative": {"column": "big"}}}, "column is not available"),
        ({"dataset": {"target": "y", "time": "s"}, "thresholds": {"top": 1, "per": "day"}}, "per is not"),
        ({"dataset": {"target": "y", "tags": "|"}, "model": {"prediction": "s"}}, "multilabel target is"),
        (
            {
                "dataset": {"target": "y", "id": "s"},
                "split": {"column": "big", "test": 1},
                "reference": {"value": 0},
            },
            "ids",
        ),
        ({"dataset": {"target": "y", "time": "s"}}, "column 's': '0.5' is not a date"),
        ({"model": {"estimator": "svm"}}, "estimator is not available"),
        ({"model": {"score": "endless", "scale": "logit"}}, "infinite"),
        ({"model": {"score": "endless", "scale": "raw"}}, "infinite"),
        ({"model": {"score": "endless"}}, "infinite"),
        ({"slices": "m"}, "holds map<string,int>, not single values"),
        ({"model": {"prediction": "m"}}, "not single values"),
        ({"model": {"score": "t"}}, "no column 't'"),
        ({"model": {"score": "big"}}, "scale"),
        ({"dataset": {"target": "y", "count": "s"}}, "whole number"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(spark, config, message):
    frame = spark.sql(
        "SELECT * FROM VALUES (1, 0.5D, 1D), (1, 0.5D, 7D), (0, 0.5D, 0D), (0, 0.5D, 0D) AS t(y, s, big)"
    ).selectExpr("*", "IF(big > 1, double('inf'), big) AS endless", "map('a', 1) AS m")
    with pytest.raises(reportgen.ReportgenError, match=message):
        reportgen.evaluate({"dataset": {"target": "y"}, "model": {"score": "s"}} | config, frame)


def test_names_match_as_in_a_file_and_huge_logits_are_counted(spark):
    frame = spark.sql("SELECT * FROM VALUES (1, 1E100D, 0), (0, -1E100D, 0) AS t(` y`, `s  1 `, `S  1`)")
    config = {"dataset": {"target": "y"}, "model": {"score": "s 1", "scale": "logit"}}
    assert reportgen.evaluate(config, frame).to_dict()["models"][0]["confusion"] == [[1, 0], [0, 1]]


def test_a_key_is_refused_until_it_is_listed(monkeypatch):
    for section, keys in spark_keys.TAKEN.items():
        assert set(keys.split()) <= set(section.model_fields)
    config = load_config(
        {"dataset": {"target": "y"}, "model": {"score": "s"}, "thresholds": [{"recall": 0.9}]}
    )
    spark_keys.refuse_unsupported(config)
    monkeypatch.setitem(spark_keys.TAKEN, Rule, "maximize")
    with pytest.raises(reportgen.ReportgenError, match=r"thresholds\[0\].recall: recall is not available"):
        spark_keys.refuse_unsupported(config)


def test_the_example_in_the_docs(spark, tmp_path):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    example = page.partition("## Spark")[2].partition("```python")[2].partition("```")[0]
    pd.DataFrame({"label": [0, 1], "probability": [0.2, 0.7], "region": "north"}).to_parquet(
        tmp_path / "scored"
    )
    names = {"reportgen": reportgen, "spark": spark}
    exec(example.replace('"scored"', repr(str(tmp_path / "scored"))), names)
    assert names["report"].to_dict()["models"][0]["confusion"] == [[1, 0], [0, 1]]
