"""docs/python.md and docs/results.md against the product."""

import re

from reportgen.evaluation.findings import SECTIONS
from reportgen.stats.catalogue import METRICS
from tests.support import ROOT, calibrated, results

from .samples import LABELS, SCORES, cells, many_classes, many_labels, stacked

PYTHON, RESULTS = ((ROOT / "docs" / name).read_text("utf-8") for name in ("python.md", "results.md"))
# How many levels of keys below each are the user's names, or metrics'.
NAMED_LEVELS = {"slices": 2} | dict.fromkeys(
    "names class_counts class_shares effective_counts per_class class_curves versions card rule "
    "metrics cross_fitted always_negative always_positive".split(),
    1,
)


def keys(value, named=0):
    if isinstance(value, list):
        return set().union(*map(keys, value))
    if not isinstance(value, dict):
        return set()
    if named:
        return set().union(*(keys(item, named - 1) for item in value.values()))
    return set(value).union(*(keys(v, NAMED_LEVELS.get(k, 0)) for k, v in value.items() if k != "config"))


def column(heading, position=1):
    """The names in one column of the tables whose first heading this is."""
    tables = re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", RESULTS, re.MULTILINE)
    cells = " ".join(row.split("|")[position] for table in tables for row in table.splitlines())
    return {path.split(".")[-1] for path in re.findall(r"`([^`]+)`", cells)}


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^```python\n(.*?)^```", PYTHON + RESULTS, re.MULTILINE | re.DOTALL)
    examples, names = [code for code in examples if "spark" not in code], {}
    assert len(examples) >= 5
    for code in examples:
        exec(code, names)


def test_the_documented_keys_are_those_of_real_results():
    everything = [
        results(
            calibrated(200) | {"side": ["l", "r"] * 100},
            models=[{"name": "loaded", "score": "s"}, {"name": "fitted", "estimator": "logistic_regression"}],
            dataset={"features": ["side"]},
            thresholds=[{"maximize": "f1"}],
            costs={"false_positive": 1, "false_negative": 2},
            cross_validation={"folds": 2},
            gates=[{"metric": "recall", "min": 0.5}],
            examples=2,
        ),
        results(stacked(sound=cells(20, 0, 0, 20), weak=cells(20, 0, 20, 0)), slices=["region"]),
        results(many_classes(100), SCORES, examples=2),
        results(many_labels(100), SCORES, LABELS),
    ]
    assert keys(everything) | {"width", "auc_error"} == column("Key")  # those two need Spark


def test_every_metric_and_finding_is_listed():
    assert column("Apply to", 2) == set(METRICS)
    assert column("Code") == set(SECTIONS)
