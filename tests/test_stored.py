"""What users stored with each released results format still opens. These files are never regenerated."""

import json

import pytest

import reportgen
from reportgen import wording
from reportgen.command.site import build_site
from reportgen.results import SCHEMA
from tests.support import ROOT

STORED = sorted((ROOT / "tests" / "stored").iterdir())
pytestmark = pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)


def stored_results(folder):
    return json.loads((folder / "results.json").read_text(encoding="utf-8"))


def key_paths(node, path=()):
    if isinstance(node, dict):
        return {path}.union(*(key_paths(item, (*path, key)) for key, item in node.items()))
    return {path}.union(*(key_paths(item, path) for item in node)) if isinstance(node, list) else {path}


def test_the_config_gives_the_same_figures_under_the_same_keys(folder):
    then, now = stored_results(folder), reportgen.evaluate(folder / "config.yaml").to_dict()
    assert f"schema-{SCHEMA}" in [each.name for each in STORED]
    assert {path for path in key_paths(then) if "reason" not in path} <= key_paths(now)  # it is optional
    assert [gate["passed"] for gate in now["gates"]] == [gate["passed"] for gate in then["gates"]]
    for old, new in zip(then["models"], now["models"], strict=True):
        assert new["confusion"] == old["confusion"]
        for name, figure in old["metrics"].items():
            assert new["metrics"][name]["value"] == pytest.approx(figure["value"]), name


def test_the_site_publishes_the_report_whole(folder, tmp_path):
    build_site([folder / "report.html"], tmp_path)
    (copy,) = (tmp_path / "reports").iterdir()
    assert copy.read_bytes() == (folder / "report.html").read_bytes()
    index = (tmp_path / "index.html").read_text(encoding="utf-8")
    for model in stored_results(folder)["models"]:
        assert wording.interval("roc_auc", model["metrics"]["roc_auc"]) in index
