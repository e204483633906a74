"""The search for segments, and the conditions that it tries."""

import math

import numpy as np
import pytest
from scipy.special import expit

from reportgen.stats.conditions import EMPTY, Among, Range, grids
from reportgen.stats.departures import Fault
from reportgen.stats.design import Design
from reportgen.stats.forecasts import forecast
from reportgen.stats.segments import MOST_SEGMENTS, holds, search


class Population:
    def __init__(self, rows=12_000, seed=0, base=-1):
        self.random = random = np.random.default_rng(seed)
        shared = random.normal(size=rows)
        self.columns = {name: 0.6 * shared + 0.8 * random.normal(size=rows) for name in "abc"}
        self.columns |= {
            "age": random.integers(18, 80, rows).astype(float),
            "debt": np.where(random.random(rows) < 0.1, np.nan, random.lognormal(size=rows)),
            "device": random.integers(3, size=rows),
            "region": random.integers(12, size=rows),
        }
        self.log_odds = base + self.columns["a"] + 0.7 * self.columns["b"]

    def search(self, true_log_odds, min_rows=20, with_scores=True, **roles):
        truth = (self.random.random(len(self.log_odds)) < expit(true_log_odds)).astype(np.int8)
        scores = expit(self.log_odds) if with_scores else None
        promise = forecast(truth, self.log_odds > 0, Design(len(truth), **roles), scores)
        return search(promise, self.columns, min_rows, 0.01).segments

    def with_noise(self, rule):
        return np.where(holds(rule, self.columns), self.random.permutation(self.log_odds), self.log_odds)


@pytest.mark.parametrize(
    "rule",
    [
        {"c": Range(low=1.1)},
        {"a": Range(high=-1)},
        {"age": Range(40, 50)},
        {"age": Range(low=30)},
        {"debt": EMPTY},
        {"region": Among((3,))},
        {"region": Among((2, 7))},
        {"age": Range(low=60), "device": Among((1,))},
        {"age": Range(high=35), "device": Among((1,), negated=True)},
    ],
    ids=str,
)
@pytest.mark.parametrize("weighted", [False, True])
def test_a_planted_segment_is_found_once(rule, weighted):
    people = Population()
    roles = {"weight": people.random.lognormal(0, 0.5, 12_000)} if weighted else {}
    (found,) = people.search(people.with_noise(rule), **roles)
    planted, named = holds(rule, people.columns), holds(found.rule, people.columns)
    assert found.rule.keys() == rule.keys()
    assert found.rows.tolist() == np.flatnonzero(named).tolist()
    assert (planted & named).sum() > 0.8 * (planted | named).sum()


def test_each_fault_is_its_own_segment_and_the_surest_is_first():
    people = Population(30_000)
    region, age = people.columns["region"], people.columns["age"]
    found = people.search(people.log_odds + 2 * (region == 4) - (age < 28))
    assert [(s.rule, s.departure.fault) for s in found] == [
        ({"region": Among((4,))}, Fault.UNDERSTATED),
        ({"age": Range(high=28)}, Fault.OVERSTATED),
    ]


def test_segments_are_few_however_many_the_faults():
    people = Population(30_000)
    people.columns |= {f"flag{i}": (people.random.random(30_000) < 0.05).astype(int) for i in range(8)}
    shift = 2 * sum(people.columns[f"flag{i}"] for i in range(8))
    assert len(people.search(people.log_odds + shift)) == MOST_SEGMENTS


def test_a_pair_is_found_among_hundreds_of_columns():
    people = Population()
    people.columns = {f"noise{i}": people.random.normal(size=12_000) for i in range(200)} | people.columns
    (found,) = people.search(people.with_noise({"age": Range(low=60), "device": Among((1,))}))
    assert set(found.rule) == {"age", "device"}


def test_with_labels_only_a_segment_errs_more():
    people = Population()
    people.columns = {name: people.columns[name] for name in ("age", "region")}
    flipped = np.where(people.columns["region"] == 5, -people.log_odds, people.log_odds)
    (found,) = people.search(flipped, with_scores=False)
    assert (found.rule, found.departure.fault) == ({"region": Among((5,))}, Fault.MISTAKES)


def test_a_band_that_straddles_a_coarse_cut_point_is_found():
    people = Population(20_000)
    people.columns = {"rank": np.arange(20_000.0)}
    band = Range(7000, 9000)
    (found,) = people.search(people.log_odds + 0.85 * band.holds(people.columns["rank"]))
    assert found.rule["rank"] == pytest.approx(band, abs=300)


def test_several_labels():
    people = Population(4000)
    log_odds = people.log_odds + people.random.normal(size=(4, 4000))
    truth = people.random.random(log_odds.shape) < expit(log_odds)
    truth[0] ^= people.columns["age"] >= 70
    found = search(forecast(truth, log_odds > 0, Design(4000), expit(log_odds)), people.columns, 20, 0.01)
    assert [segment.rule for segment in found.segments] == [{"age": Range(low=70)}]


def test_no_rule_names_too_few_rows():
    people = Population(3000)
    people.columns = {"branch": np.where(np.arange(3000) < 60, 2, np.arange(3000) % 2)}
    broken = np.where(people.columns["branch"] == 2, 5, people.log_odds)
    assert [s.rule for s in people.search(broken, min_rows=60)] == [{"branch": Among((2,))}]
    assert not people.search(broken, min_rows=61)


@pytest.mark.parametrize(("rows", "base"), [(200, 0), (3000, -1), (3000, -5)])
def test_sound_models_have_none(rows, base):
    populations = [Population(rows, seed, base) for seed in range(25)]
    assert sum(bool(people.search(people.log_odds)) for people in populations) <= 1


def test_a_small_flaw_is_no_segment_however_sure():
    people = Population(300_000)
    assert not people.search(people.log_odds + 0.3 * (people.columns["device"] == 0))


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(0).lognormal(8, 2, 500),
        np.random.default_rng(0).random(500).round(1).astype(np.float32),
        np.r_[np.zeros(450), np.arange(50)],
        np.r_[np.full(100, np.nan), np.ones(400)],
        np.r_[-math.inf, np.arange(498) * 1e-9 - 5, math.inf],
        np.full(500, np.nan),
        np.arange(500) % 40 - 1,
        np.r_[np.arange(100), np.full(400, -1)],
    ],
)
def test_a_conditions_cells_are_its_rows(values):
    for grid in grids(values, None, 10):
        for condition, members in zip(grid.conditions, grid.members, strict=True):
            assert (members[grid.cell] == condition.holds(values)).all()
