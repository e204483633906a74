"""The coverage simulation, on too few draws to measure anything but a gross fault."""

from statistics import fmean

import pytest

from benchmarks.coverage import KINDS, changes, importance, ordinary
from benchmarks.coverage.kind import Cell, simulate


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_most_intervals_cover_and_few_tests_fire(kind, monkeypatch):
    monkeypatch.setattr(ordinary, "POPULATION", 30_000)
    monkeypatch.setattr(changes, "POPULATION", 100_000)
    monkeypatch.setattr(importance, "POPULATION", 100_000)
    settings = kind.settings[:: max(len(kind.settings) // 6, 1)]
    cells = [cell for setting in settings for cell in simulate(kind, setting, draws=12)]
    cells = [cell for cell in cells if cell.given and cell.measure != "power"]
    wrong = [cell.rate if cell.measure == "false alarm" else 1 - cell.rate for cell in cells]
    assert fmean(wrong, [cell.given for cell in cells]) < 0.1


@pytest.mark.parametrize(
    ("measure", "rate", "misses"),
    [("interval", 0.9, False), ("interval", 0.88, True), ("false alarm", 0.08, True), ("power", 0.1, False)],
)
def test_a_setting_misses_the_bar_by_two_standard_errors(measure, rate, misses):
    assert Cell("kind", measure, "figure", "setting", True, 1000, 1000, rate).misses == misses
