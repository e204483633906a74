"""What must change no figure, checked on the whole results with every feature on."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx

from reportgen.stats.catalogue import METRICS

from .samples import TASKS, draw, entries, weights

ROWS = 120
ROLES = {
    "weight": weights(ROWS),
    "group": np.random.default_rng(0).choice([f"p{n}" for n in range(40)], ROWS),
}
BY_KEY = {"amount_recall", "invalid_rate", "kappa_quadratic", "mae", "within_one", "over_rate", "under_rate"}
every_task = pytest.mark.parametrize("task", TASKS)
every_design = pytest.mark.parametrize("roles", [(), ("weight",), ("weight", "group")], ids="+".join)


def sample(task, roles):
    return draw(task, ROWS, models=2).having(part=np.arange(ROWS) % 2, **{r: ROLES[r] for r in roles})


@cache
def reference(task, roles):
    return sample(task, roles).evaluate_fully()


def figures(results):
    """Every estimate, difference and test. What is `saved` is a total, in the units of the weights."""
    return {
        (*path, key, at): -99 if number is None else number
        for path, entry in entries({part: results[part] for part in ("models", "comparisons")})
        for key in ("value", "difference", "low", "high", "se", "p", "p_holm", "threshold")
        if key in entry and "saved" not in path
        for at, number in enumerate(entry[key] if isinstance(entry[key], list) else [entry[key]])
    }


def assert_same(a, b):
    assert figures(a) == approx(figures(b), rel=1e-7, abs=1e-10)


def test_the_samples_cover_the_catalogue():
    metrics = [reference(task, ())["models"][0]["metrics"] for task in TASKS]
    unasked = {name for name, metric in METRICS.items() if metric.kind != "section"} - BY_KEY
    assert {name for own in metrics for name in own if own[name]["value"] is not None} == unasked


@every_task
@every_design
def test_row_order(task, roles):
    shuffled = sample(task, roles).take(np.random.default_rng(1).permutation(ROWS))
    assert_same(shuffled.evaluate_fully(), reference(task, roles))


@every_task
def test_relabelling(task):
    roles, labels = ("weight", "group"), "zyxwvu"
    renamed = figures(replace(sample(task, roles), labels=labels).evaluate_fully())
    back = dict(zip(labels, "abcdef"))
    restored = {tuple(back.get(step, step) for step in path): value for path, value in renamed.items()}
    assert restored == approx(figures(reference(task, roles)), rel=1e-7, abs=1e-10)


@every_task
@every_design
def test_a_count_equals_repeated_rows(task, roles):
    given, count = sample(task, roles), np.random.default_rng(2).integers(0, 5, ROWS)
    repeated = given.take(np.repeat(np.arange(ROWS), count))
    assert_same(given.having(count=count).evaluate_fully(), repeated.evaluate_fully())


@every_task
@pytest.mark.parametrize(("roles", "factor"), [(("weight",), 3e9), (("weight", "group"), 7e-9)])
def test_weights_times_a_constant(task, roles, factor):
    scaled = sample(task, roles).having(weight=ROLES["weight"] * factor)
    assert_same(scaled.evaluate_fully(), reference(task, roles))


def test_equal_weights_change_no_estimate():
    """Forty rows of a class is where the interval of AUC changes its method."""
    given = draw("binary", 400)
    given = given.take(np.concatenate([np.flatnonzero(given.truth == k)[:40] for k in (0, 1)]))
    plain = given.evaluate()["models"][0]["metrics"]
    for weight in (0.1, 0.7, 1.3):
        found = given.having(weight=np.full(80, weight)).evaluate()["models"][0]["metrics"]
        for name in set(plain) - {"calibration_slope", "calibration_intercept"}:  # these become sandwiches
            assert [found[name][end] for end in ("low", "high")] == approx(
                [plain[name]["low"], plain[name]["high"]]
            )
