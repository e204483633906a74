"""Tiny and extreme samples: no crash or warning, and no interval that is empty or out of range."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from reportgen.stats.catalogue import METRICS
from reportgen.stats.intervals import ONE_CLASS, UNBOUNDED
from tests.support import results

from .samples import TASKS, draw, entries

ROWS = 12


def certain(sample):
    return 1.0 * (sample.truth[:, None] == np.arange(3) if sample.task == "multiclass" else sample.truth)


def scored(sample, scores):
    return replace(sample, scores=np.broadcast_to(scores, sample.scores.shape))


SHAPES = {
    "ordinary": lambda s: s,
    "one row": lambda s: s.take([1]),
    "two rows": lambda s: s.take([0, 1]),
    "one class": lambda s: replace(s, truth=0 * s.truth),
    "only positives": lambda s: replace(s, truth=0 * s.truth + 1),
    "constant": lambda s: scored(s, 1 / 3),
    "perfect": lambda s: scored(s, 0.1 + 0.7 * certain(s)),
    "certain": lambda s: scored(s, certain(s)),
    "certainly wrong": lambda s: scored(
        s, np.roll(certain(s), 1, 1) if s.task == "multiclass" else 1 - certain(s)
    ),
}
DESIGNS = {
    "plain": lambda rows: {},
    "one group": lambda rows: {"group": np.zeros(rows, int)},
    "groups": lambda rows: {"group": np.arange(rows) // 3, "weight": 1.1 + np.arange(rows)},
    "extreme weights": lambda rows: {"weight": np.resize([1e-12, 1e12, 1, 0.3, 1e-12], rows)},
    "billions": lambda rows: {"count": np.resize([3 * 10**9, 1, 7 * 10**12], rows)},
}


def faults(results):
    for path, entry in entries({part: results[part] for part in ("models", "comparisons")}):
        value, low, high = entry.get("value", entry.get("difference")), entry.get("low"), entry.get("high")
        if isinstance(low, list):  # a curve
            continue
        if "low" in entry and "observed" in entry:
            value = entry["observed"]
        bottom, top = METRICS[path[-1]].range if path and path[-1] in METRICS else (0, 1)
        if path[-1:] == ("saved",):
            bottom, top = -np.inf, np.inf
        if "difference" in entry:
            bottom, top = bottom - top, top - bottom
        if low is not None and not (bottom <= low <= value <= high <= top and low < high):
            yield path, entry
        if "method" in entry and low is None and not entry.get("reason"):
            yield path, entry
        if entry.get("p") is not None and not 0 < entry["p"] <= 1:
            yield path, entry


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("design", DESIGNS)
def test_every_interval_is_sound(task, shape, design):
    sample = draw(task, ROWS, models=2, classes=3)
    if task != "multilabel":
        sample.truth[:3] = 0, 1, 0
    sample = SHAPES[shape](sample)
    sample = sample.having(**DESIGNS[design](len(sample.truth)))
    untunable = task == "binary" and not np.ptp(sample.truth)
    found = sample.evaluate_fully(**{"thresholds": [0.5, 0, 1]} if untunable else {})
    json.dumps(found, allow_nan=False)
    assert not list(faults(found))


@pytest.mark.parametrize("rows", [3, 300, 30_000])
def test_two_groups_and_an_empty_cell_give_no_endless_interval(rows):
    sample = replace(draw("binary", 4), truth=np.array([0, 1, 0, 1]), scores=np.array([[0.9, 0.1, 0.1, 0.1]]))
    found = sample.having(count=rows * np.array([4, 1, 8, 8]), group=np.array([1, 1, 0, 1])).evaluate()
    json.dumps(found, allow_nan=False)
    assert not list(faults(found))
    assert found["models"][0]["metrics"]["lr_positive"]["reason"] == UNBOUNDED


@pytest.mark.parametrize("seed", range(4))
def test_a_figure_that_no_row_moves_has_an_interval_among_many_groups(seed):
    random = np.random.default_rng(seed)
    columns = {"y": np.zeros(90, int), "p": np.arange(90) % 2, "w": random.gamma(2, size=90)}
    dataset = {"classes": [0, 1], "weight": "w"}
    alone, grouped = (
        results(columns | {"g": np.arange(90) // 3}, {"prediction": "p"}, dataset | more)["models"][0]
        for more in ({}, {"group": "g"})
    )
    assert grouped["metrics"]["precision_weighted"]["low"] < alone["metrics"]["precision_weighted"]["low"]


@pytest.mark.parametrize("name", ["kappa", "kappa_quadratic"])
def test_kappa_has_no_interval_among_rows_of_one_class(name):
    columns = {"y": np.zeros(300, int), "p": (np.arange(300) < 9).astype(int)}
    gate = {"metric": name, "min": 0, "versus": "baseline", "bound": True}
    found = results(columns, {"prediction": "p"}, {"classes": [0, 1, 2], "ordered": True}, gates=[gate])
    own = found["models"][0]["metrics"][name]
    assert (own["value"], own["low"], own["reason"], found["passed"]) == (approx(0), None, ONE_CLASS, False)
