"""Figures at a threshold that a rule tunes on the same rows, against the truth at that threshold."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.config import Rule
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.budgets import equivalent_cut, within_budget
from reportgen.evaluation.costs import Prices
from reportgen.evaluation.measures import Scores
from reportgen.evaluation.measures import Setting as Task
from reportgen.evaluation.thresholds import Point
from reportgen.evaluation.tuning import choose, cross_fit
from reportgen.predictions import Coded, Output, Sample
from reportgen.stats.arrays import logit, sigmoid
from reportgen.stats.design import Design
from reportgen.stats.folds import FOLDS, deal
from reportgen.stats.tally import Tally

from .kind import Kind, Outcome, covered

TASK = Task("binary", 2, Prices(1, 5), 1.0)
GAP = 1.19  # between the classes' scores, for an AUC of 0.8
RULES = {  # with the figures that each is judged by; `accept` is the rule on precision
    "youden": (Rule(maximize="youden"), "recall specificity balanced_accuracy"),
    "f1": (Rule(maximize="f1"), "f1 precision"),
    "cost": (Rule(minimize="expected_cost"), "expected_cost"),
    "recall": (Rule(recall=0.9), "recall specificity"),
    "accept": (Rule(precision=0.95), "precision alert_rate"),
    "top": (Rule(top=50), "precision recall"),
}


class Setting(NamedTuple):
    rule: str
    rows: int
    digits: int  # of the scores
    design: str = "plain"

    @property
    def prevalence(self):
        return 0.85 if self.rule == "accept" else 0.2


def draw(setting, rows, random):
    truth = random.random(rows) < setting.prevalence
    group = np.arange(rows) // 4 if setting.design == "groups" else None
    noise = random.standard_normal(rows)
    if group is not None:
        noise = (noise + random.standard_normal(rows)[group]) / np.sqrt(2)
    scores = sigmoid(GAP * (noise + GAP * (truth - 0.5)) + logit(setting.prevalence)).round(setting.digits)
    weight = random.lognormal(0, 0.7, rows) if setting.design == "weights" else None
    return Sample(truth.astype(np.int8), Output(scores=scores), Design(rows, weight=weight, group=group))


@cache
def population(setting):
    sample = draw(setting, 2_000_000, np.random.default_rng(0))
    return Tally(sample.output.scores, sample.truth == 1, sample.design)


def point(rows, rule):
    """None where the rule cannot be met."""
    if rule.top:
        return Point(None, equivalent_cut(rows.sample, within_budget(rows.sample, rule.top)), rule)
    (choice,), sample = choose(rows, [rule]), rows.sample
    fold = deal(sample.truth, [sample.output.scores], sample.design, 0)[2]
    ((unseen, seen),) = cross_fit(rows, [rule], Coded(fold, [""] * FOLDS))
    return Point(None, choice.cut, rule, "evaluated", unseen=unseen, seen=seen) if choice.met[0] else None


def outcomes(setting, random):
    (rule, names), rows = RULES[setting.rule], Scores(TASK, draw(setting, setting.rows, random))
    if at := point(rows, rule):
        everyone = population(setting._replace(rows=0, design="plain"))
        found, truth = (
            Assessment("", rows, [at]).estimates(),
            TASK.values(everyone.counts(everyone.place(at.cut))),
        )
        for name in names.split():
            yield Outcome("interval", f"{name} by {setting.rule}", covered(found[name], truth[name].value))


SIZES = [(200, 6), (2000, 6), (5000, 1), (600, 6, "weights"), (600, 6, "groups")]
KIND = Kind("tuned", outcomes, [Setting(rule, *size) for rule, size in product(RULES, SIZES)], draws=200)
