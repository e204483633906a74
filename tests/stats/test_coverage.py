"""The coverage simulation, on too few draws to measure anything but a gross fault."""

from statistics import fmean

import pytest

from benchmarks import coverage, coverage_draws

from .samples import TASKS


@pytest.mark.parametrize("task", TASKS)
def test_most_intervals_cover_and_few_tests_fire(task, monkeypatch):
    monkeypatch.setattr(coverage_draws, "POPULATION", 30_000)
    cells = coverage.simulate(coverage_draws.Case(task, 200, 0.1, "both"), draws=20)
    assert fmean(cell.rate if cell.kind == "test" else 1 - cell.rate for cell in cells) < 0.09
