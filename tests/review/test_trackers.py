"""`--set`, `--metrics` and `Report.metrics`."""

import json

import pytest
from sklearn.metrics import recall_score, roc_auc_score

from reportgen import ReportgenError, evaluate
from reportgen.config import load_config
from tests.support import calibrated, command, report

from .samples import project

CONFIG = """\
dataset: {path: d.csv, target: y}
models:
  - &first {name: a, estimator: logistic_regression, params: {class_weight: {1: 2}}}
  - {<<: *first, name: b}
gates: [{metric: recall, min: 0.5}]
title: CHOOSE
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "c.yaml").write_text(CONFIG)
    return lambda *settings: load_config(tmp_path / "c.yaml", ["title=Set", *settings])


def test_a_setting_means_what_it_would_in_the_file(load):
    config = load(
        "title=Run #12: a=b",
        "card.version=1.10",
        "dataset.positive=no",
        "thresholds=[0.3, {recall: 0.9}]",
        "models[1].params.C=10",
        "models.1.params.class_weight.1=5",
        "gates=null",
    )
    assert (config.title, config.card.version, config.dataset.positive) == ("Run #12: a=b", "1.10", "no")
    assert (config.thresholds[0], config.thresholds[1].recall, config.gates) == (0.3, 0.9, [])
    assert [model.params for model in config.models] == [
        {"class_weight": {1: 2}},
        {"class_weight": {1: 5}, "C": 10},
    ]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("seed", "write a key and a value"),
        ("gates=", "write a key and a value"),
        ("dataset..path=x", "write a key and a value"),
        ("dataset.pth=x", r"c\.yaml, --set dataset\.pth: Unknown key\. Did you mean 'path'"),
        ("crad.version=1", r"--set crad: Unknown key\. Did you mean 'card'"),
        ("gates[0].min=high", r"c\.yaml, --set gates\[0\]\.min: This should be a number"),
        ("models.2.name=c", "'models' holds a list of 2"),
        ("dataset.path.x=1", "'path' holds one value"),
        ("thresholds=[0.3", "--set thresholds: .* is not valid YAML"),
    ],
)
def test_a_wrong_setting_is_named(load, setting, message):
    with pytest.raises(ReportgenError, match=message):
        load(setting)


def test_the_command_evaluates_what_is_set_and_says_so(tmp_path):
    columns = calibrated(200)
    other = project(tmp_path / "jdoe" / "new.yaml", columns, model={"score": "s"})
    project(tmp_path / "c.yaml", model={"score": "s"})
    settings = "--set", f"dataset.path={other.with_suffix('.csv')}", "--set", "thresholds=[0.3]"
    outputs = "--metrics", "m.json", "--json", "r.json", "-o", "r.html"
    assert command("run", "c.yaml", *settings, *outputs, cwd=tmp_path).returncode == 0
    flat = json.loads((tmp_path / "m.json").read_text())
    assert flat["roc_auc"] == pytest.approx(roc_auc_score(columns["y"], columns["s"]))
    assert flat["recall"] == pytest.approx(recall_score(columns["y"], columns["s"] >= 0.3))
    assert flat["recall_low"] < flat["recall"] < flat["recall_high"]
    results, page = ((tmp_path / name).read_text("utf-8") for name in ("r.json", "r.html"))
    provenance = json.loads(results)["provenance"]
    assert provenance["overridden"] == ["dataset.path", "thresholds"]
    assert provenance["config"]["dataset"]["path"] == "new.csv"
    assert "dataset.path and thresholds" in page and "jdoe" not in page + results


def test_several_configs_keep_their_metrics_beside_their_results(tmp_path):
    configs = [project(tmp_path / name) for name in ("a.yaml", "b.yaml")]
    assert command("run", *configs, "--metrics", "out", "--json", "out", cwd=tmp_path).returncode == 0
    assert json.loads((tmp_path / "out" / "b.metrics.json").read_text()) == evaluate(configs[1]).metrics


def test_metrics_are_numbers_under_each_model_s_name():
    columns = calibrated(100) | {"never": 0}
    flat = report(columns, models=[{"name": "a", "score": "s"}, {"name": "b", "prediction": "never"}]).metrics
    assert {key.split(".")[0] for key in flat} == {"a", "b"} and {*map(type, flat.values())} == {float}
    assert flat["b.recall"] == 0 and "b.precision" not in flat
    assert "a.ece" in flat and "a.ece_low" not in flat
