"""A row's influence is the derivative of the metric with respect to its mass."""

import numpy as np
import pytest
from pytest import approx

from reportgen.evaluation.costs import Prices
from reportgen.evaluation.measures import Decisions, Scores, Setting
from reportgen.predictions import Output, Sample
from reportgen.stats.blocks import BLOCK
from reportgen.stats.catalogue import METRICS
from reportgen.stats.design import Design

from .samples import COSTS, TASKS, draw, weights


def estimates(given, mass):
    scores, binary = given.scores[0].T.copy(), given.task == "binary"
    if given.task == "multiclass":
        output = Output(scores.argmax(axis=0), scores, scores.max(axis=0))
    else:
        output = Output(scores >= 0.5, scores)
    truth = given.truth.T.astype(bool) if given.task == "multilabel" else given.truth
    setting = Setting(given.task, 2 if binary else len(scores), Prices(**COSTS) if binary else None, 1.0)
    sample = Sample(truth, output, Design(len(mass), count=mass))
    decisions, scored = Decisions(setting, sample, output.predicted, 0.5), Scores(setting, sample)
    one_class = {f"class {name}": e for name, e in (decisions.per_class[1] | scored.per_class[1]).items()}
    return decisions.metrics | scored.metrics | one_class


@pytest.mark.parametrize(("task", "rows"), [*((task, 150) for task in TASKS), ("binary", BLOCK + 3000)])
def test_influence_is_the_derivative(task, rows):
    given = draw(task, rows, ties=rows < BLOCK)
    mass = 1e7 * weights(rows)  # so many that DeLong's n - 1 is n
    found = estimates(given, mass)
    assert {name for name, e in found.items() if not e.influence} <= {n for n in METRICS if METRICS[n].biased}
    for seed in range(2):
        step = 1e-4 * mass * np.random.default_rng(seed).normal(size=rows)
        up, down = estimates(given, mass + step), estimates(given, mass - step)
        for name, estimate in found.items():
            if estimate.influence:
                change = (up[name].value - down[name].value) / 2
                assert estimate.influence() @ step == approx(change, rel=2e-3, abs=1e-13), name
