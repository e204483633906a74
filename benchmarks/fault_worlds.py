"""Simulated reviews: a lender's rows, a model that is sound on them, and the faults that can be planted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

FEATURES = ["income", "debt", "savings", "age", "tenure", "channel", "region"]
CHANNEL_RISK = {"branch": -0.4, "online": 0.0, "broker": 0.9}  # so that slices differ, with no fault
CLASSES = "abcd"
GROUP_ROWS = 5


@dataclass(frozen=True)
class World:
    rows: int
    kind: str = "plain"  # or: rare, groups, weights, raw, labels, classes, tags, two models, fitted

    def __str__(self):
        return f"{self.rows:,} rows, {self.kind}"


class Sample:
    """Rows of a world. A fault changes the columns, or `signal`, from which the truth is then drawn."""

    def __init__(self, world, random, first_id=0, year=2026):
        self.world, self.random, rows = world, random, world.rows
        self.person = np.arange(rows) // (GROUP_ROWS if world.kind == "groups" else 1)
        wealth = self.of_person(random.normal(size=rows))
        income, debt, savings = 0.6 * wealth + 0.8 * random.normal(size=(3, rows))
        self.day = random.integers(365, size=rows)
        self.frame = pd.DataFrame(
            {
                "id": first_id + np.arange(rows),
                "day": np.datetime64(f"{year}-01-01") + self.day,
                "income": np.exp(10.5 + 0.5 * income).round(),
                "debt": debt.round(3),
                "savings": np.where(random.random(rows) < 0.1, np.nan, savings.round(3)),
                "age": self.of_person(random.integers(18, 80, rows)),
                "tenure": random.poisson(np.exp(1.2 + 0.3 * wealth)),
                "channel": random.choice(list(CHANNEL_RISK), rows, p=[0.45, 0.35, 0.2]),
                "region": self.of_person(random.choice(list("ABCDEFGHIJ"), rows)),
            }
        )
        if world.kind == "groups":
            self.frame["person"] = first_id + self.person
        if world.kind == "weights":
            self.frame["weight"] = random.lognormal(0, 0.7, rows)
        known = debt - 0.8 * income + self.frame.channel.map(CHANNEL_RISK).to_numpy()
        if world.kind != "fitted":
            known = known + 0.9 * random.normal(size=rows)  # what the model sees and the review does not
        if world.kind in ("classes", "tags"):
            others = 1.3 * random.normal(size=(3, rows)) + [0.6 * savings, 0.6 * income, -0.6 * wealth]
            self.stated = np.vstack([known, others]) - np.arange(4)[:, None] / 3
        else:
            self.stated = known[None] - (4.8 if world.kind == "rare" else 1.2)
        self.signal = self.stated.copy()
        self.after = lambda frame: frame  # for faults that need the truth

    def of_person(self, values):
        return values[self.person]

    def scramble(self, rows):
        self.signal = np.where(rows, self.random.permutation(self.signal, axis=1), self.signal)

    def table(self):
        kind, random, frame = self.world.kind, self.random, self.frame
        if kind == "classes":
            truth = (self.signal + random.gumbel(size=self.signal.shape)).argmax(axis=0)
            scores = {f"p_{name}": column for name, column in zip(CLASSES, softmax(self.stated, axis=0))}
            return self.after(frame.assign(y=np.array(list(CLASSES))[truth], **scores))
        luck = random.random(self.signal.shape)
        if kind == "groups":  # a person's rows often share their luck, which leaves each as stated
            luck = np.where(random.random(luck.shape) < 0.7, luck[:, self.person], luck)
        truth = (luck < expit(self.signal)).astype(int)
        if kind == "tags":
            for name, labels, scores in zip(CLASSES, truth, expit(self.stated)):
                frame = frame.assign(**{f"y_{name}": labels, f"p_{name}": scores})
            return self.after(frame)
        scores = np.exp(self.stated[0] / 2) if kind == "raw" else expit(self.stated[0]).round(4)
        if kind == "labels":
            scores = (scores > 0.5).astype(int)
        if kind == "two models":
            frame = frame.assign(q=expit(self.stated[0] + 0.1 * random.normal(size=len(frame))))
        return self.after(frame.assign(y=truth[0], p=scores))


def config(world, extra_columns=()):
    """Every check is on, and nothing points at a fault."""
    dataset = {"target": "y_{class}" if world.kind == "tags" else "y", "id": "id", "time": "day"}
    columns = [*FEATURES, *extra_columns]
    roles = {"groups": {"group": "person"}, "weights": {"weight": "weight"}, "fitted": {"features": columns}}
    dataset |= roles.get(world.kind, {})
    models = {
        "raw": [{"score": "p", "scale": "raw"}],
        "labels": [{"prediction": "p"}],
        "classes": [{"scores": "p_{class}"}],
        "tags": [{"scores": "p_{class}"}],
        "two models": [{"score": "p"}, {"score": "q"}],
        "fitted": [{"estimator": "logistic_regression"}],
    }.get(world.kind, [{"score": "p"}])
    return {"dataset": dataset, "models": models, "inspect": columns, "slices": ["channel"]}


class Fault(NamedTuple):
    """`plant` changes the evaluated sample, given the reference's table."""

    plant: Callable[[Sample, pd.DataFrame], None]
    code: str  # of the finding that names it
    columns: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ("plain", "rare", "groups", "weights", "raw", "labels", "classes")


def _noise(where):
    return lambda sample, _: sample.scramble(where(sample).to_numpy())


def _offset(where, by):
    def plant(sample, _):
        sample.signal[0] += by * where(sample).to_numpy()

    return plant


def _decay(sample, _):
    sample.scramble(sample.random.random(len(sample.day)) < 0.6 * sample.day / 365)


def _bad_month(sample, _):
    sample.scramble((sample.day >= 212) & (sample.day < 243))


def _drop(sample, _):
    sample.scramble(sample.random.random(len(sample.day)) < 0.35)


def _shift(sample, _):
    sample.frame["age"] += 10


def _replace(column, value, share):
    def plant(sample, _):
        sample.frame[column] = sample.frame[column].mask(sample.random.random(len(sample.day)) < share, value)

    return plant


def _overconfident(sample, _):
    centre = sample.stated.mean()
    sample.stated = centre + 1.6 * (sample.stated - centre)


def _too_high(sample, _):
    sample.stated = sample.stated + 0.6


def _leak(column_of):
    def plant(sample, _):
        sample.after = lambda frame: frame.assign(refund=column_of(frame.y.to_numpy(), sample.random))

    return plant


def _overlap(sample, reference):
    shared = len(reference) // 20
    sample.after = lambda frame: pd.concat(
        [frame[shared:], reference[:shared].assign(day=frame.day[:shared])], ignore_index=True
    )


BINARY = ("plain", "rare", "groups", "weights", "raw")
PROBABILITIES = ("plain", "rare", "groups", "weights")
FAULTS = {
    "Noise in the top eighth of a number": Fault(
        _noise(lambda s: s.frame.income > 64_000), "weak_segment", ("income",)
    ),
    "Noise in a band of a number": Fault(
        _noise(lambda s: s.frame.age.between(40, 47)), "weak_segment", ("age",)
    ),
    "Noise where a cell is empty": Fault(
        _noise(lambda s: s.frame.savings.isna()), "weak_segment", ("savings",)
    ),
    "Noise where two columns meet": Fault(
        _noise(lambda s: (s.frame.channel == "online") & (s.frame.age >= 60)),
        "weak_segment",
        ("channel", "age"),
    ),
    "Log-odds 1 too low in one category": Fault(
        _offset(lambda s: s.frame.region == "C", 1), "weak_segment", ("region",), BINARY
    ),
    "Log-odds 0.8 too high in a slice": Fault(
        _offset(lambda s: s.frame.channel == "broker", -0.8), "weak_slice", ("channel",), BINARY
    ),
    "Noise in a slice": Fault(_noise(lambda s: s.frame.channel == "broker"), "weak_slice", ("channel",)),
    "A slow decay, to 60% noise": Fault(_decay, "changed_over_time"),
    "One month of noise": Fault(_bad_month, "changed_over_time"),
    "35% noise since the reference": Fault(_drop, "worse_than_reference"),
    "A number moves by 0.55 deviations": Fault(_shift, "drift", ("age",)),
    "A new category in 10% of rows": Fault(_replace("region", "K", 0.1), "drift", ("region",)),
    "A column goes 30% empty": Fault(_replace("debt", np.nan, 0.3), "drift", ("debt",)),
    "Log-odds 1.6 times too extreme": Fault(_overconfident, "miscalibrated", (), (*PROBABILITIES, "classes")),
    "Log-odds 0.6 too high": Fault(_too_high, "miscalibrated", (), PROBABILITIES),
    "A number gives the label away": Fault(
        _leak(lambda y, random: 4 * y + random.normal(size=len(y))),
        "possible_leak",
        ("refund",),
        (*BINARY, "fitted"),
    ),
    "An empty cell gives the label away": Fault(
        _leak(lambda y, random: np.where(y, random.lognormal(size=len(y)), np.nan)),
        "possible_leak",
        ("refund",),
        (*BINARY, "fitted"),
    ),
    "5% of rows are in the reference": Fault(_overlap, "overlap"),
}


def review(world, random, fault=None):
    """The config, the evaluated rows and the reference of one review. A fitted model has no reference."""
    reference = Sample(world, random, first_id=10**8, year=2025)
    if fault and fault.code == "possible_leak":  # its column is in both samples
        fault.plant(reference, None)
    reference, sample = reference.table(), Sample(world, random)
    if fault:
        fault.plant(sample, reference)
    table = sample.table()
    return (
        config(world, ["refund"] if "refund" in table else []),
        table,
        None if world.kind == "fitted" else reference,
    )
