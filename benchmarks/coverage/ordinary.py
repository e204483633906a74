"""Every figure and test of calibrated models, on rows that are plain, weighted, grouped or both."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri, softmax

from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.baseline import Baseline
from reportgen.evaluation.costs import Prices
from reportgen.evaluation.measures import Decisions, Scores, Setting
from reportgen.evaluation.thresholds import Point
from reportgen.predictions import Output, Sample
from reportgen.sections.slices.shortfalls import tested_shares, weaknesses
from reportgen.stats.arrays import logit, sigmoid
from reportgen.stats.blocks import members
from reportgen.stats.calibration import binary_losses
from reportgen.stats.catalogue import METRICS, formulas, in_table, named
from reportgen.stats.design import Design
from reportgen.stats.differences import paired
from reportgen.stats.metric import In
from reportgen.stats.ranking import ranking_estimates

from .kind import Kind, Outcome, covered

SEPARATION = {"weak": 0.74, "strong": 2.33}  # of the classes' scores, for AUCs of 0.70 and 0.95
SLICES = 4
POPULATION = 2_000_000  # rows from which the true values are read
COSTS = Prices(false_positive=1, false_negative=5)
COMPARED = {
    task: " ".join(
        m.name for m in in_table(In.COMPARISON, task) if task in m.tasks and (task == "binary" or not m.needs)
    )
    for task in ("binary", "multiclass", "multilabel")
}
MEASURED = {  # beside every score metric; the rest repeat or mirror these
    "binary": "accuracy balanced_accuracy mcc kappa recall specificity precision npv f1 alert_rate "
    "lr_positive lr_negative net_benefit expected_cost",
    "multiclass": "accuracy balanced_accuracy mcc kappa precision_macro f1_macro f1_weighted",
    "multilabel": "accuracy hamming_loss f1_macro f1_micro f1_samples",
}


@dataclass(frozen=True)
class Case:
    task: str
    rows: int
    prevalence: float
    design: str = "plain"

    @property
    def shares(self):
        """Of three classes or labels; with two classes, the first is the positive one's."""
        if self.task == "multiclass":
            return np.array([self.prevalence, 0.3, 0.7 - self.prevalence])
        return np.array([self.prevalence, 0.3, 0.4])[: 1 if self.task == "binary" else 3]

    @property
    def setting(self):
        binary = self.task == "binary"
        return Setting(self.task, 2 if binary else 3, COSTS if binary else None, 1.0)


class Draw:
    """One sample, on which any number of calibrated models can be scored.

    Weights are log-normal (Kish's size is 61% of the rows). A group has 1 + Poisson(3) rows, which share
    half the variance of both their truth and their scores, and their slice.
    """

    def __init__(self, case, random):
        self.case, self.random, rows = case, random, case.rows
        weight = random.lognormal(0, 0.7, rows) if case.design in ("weights", "both") else None
        group = None
        if case.design in ("groups", "both"):
            group = np.repeat(np.arange(rows), 1 + random.poisson(3, rows))[:rows]
        self.design = Design(rows, weight=weight, group=group)
        self.slice = (np.arange(rows) if group is None else group) % SLICES
        if case.task == "multiclass":
            self.truth = np.searchsorted(np.cumsum(case.shares)[:-1], ndtr(self.noise(1)[0]))
            self.is_class = self.truth == np.arange(3)[:, None]
        else:
            latent = (self.noise(len(case.shares)) + self.noise(1)) / np.sqrt(2)
            self.is_class = latent < ndtri(case.shares)[:, None]
            self.truth = self.is_class[0].astype(np.int8) if case.task == "binary" else self.is_class
        self.difficulty = self.noise(len(case.shares))  # what the models' errors have in common

    def noise(self, columns):
        own, group = self.random.standard_normal((columns, self.design.size)), self.design.group
        if group is None:
            return own
        return (own + self.random.standard_normal((columns, self.design.groups))[:, group]) / np.sqrt(2)

    def model(self, strength):
        """Two models of one strength are equally good, and their errors correlate at 0.64."""
        case, shares = self.case, self.case.shares[:, None]
        gap = SEPARATION[strength] / np.sqrt(2 if case.task == "multiclass" else 1)
        evidence = gap * (gap * (self.is_class - 0.5) + 0.8 * self.difficulty + 0.6 * self.noise(len(shares)))
        threshold = None
        if case.task == "multiclass":
            scores = softmax(evidence + np.log(shares), axis=0)
            output = Output(scores.argmax(axis=0), scores, scores.max(axis=0))
        else:
            scores, threshold = sigmoid(evidence + logit(shares)), 0.5 if case.prevalence == 0.5 else 0.2
            scores = scores[0] if case.task == "binary" else scores
            output = Output(scores >= threshold, scores)
        return self.assessed(output, threshold)

    def guesser(self, strength):
        """A binary model whose hits and false alarms cancel, so that it is as accurate as the baseline."""
        odds, recall = self.case.prevalence / (1 - self.case.prevalence), {"weak": 0.2, "strong": 0.6}
        return self.assessed(
            Output(ndtr(self.noise(1)[0]) < recall[strength] * np.where(self.truth, 1, odds))
        )

    def assessed(self, output, threshold=None):
        sample = Sample(self.truth, output, self.design)
        return Assessment("", Scores(self.case.setting, sample, paired=True), [Point(threshold)])


def decided(model, names):
    """Only the named threshold metrics, which is quicker than all of them."""
    decisions = model.decisions()
    if decisions.setting.task == "multilabel":
        return {name: e for name, e in decisions.metrics.items() if name in names}
    found = decisions.outcomes.overall([m for m in formulas("overall", "binary") if m.name in names])
    if decisions.setting.task == "multiclass":
        return found
    own = decisions.setting.positive_class_metrics(model.points[0].threshold)
    return found | decisions.outcomes.per_class([m for m in own if m.name in names], only=1)[0]


def estimates(model):
    return decided(model, MEASURED[model.scores.setting.task].split()) | model.scores.metrics


@cache
def true_values(task, prevalence):
    draw = Draw(Case(task, POPULATION, prevalence), np.random.default_rng(0))
    return {s: {name: e.value for name, e in estimates(draw.model(s)).items()} for s in SEPARATION}


def outcomes(case, random):
    """Tests are run on weak models in half the draws, and on strong ones in the others."""
    draw, truth = Draw(case, random), true_values(case.task, case.prevalence)
    found, tested = {}, random.choice(list(SEPARATION))
    for strength in SEPARATION:
        model = draw.model(strength)
        found[strength] = estimates(model)
        for name, e in found[strength].items():
            if not METRICS[name].biased:
                yield Outcome("interval", f"{case.task} {name}", covered(e, truth[strength][name]), strength)
        if case.task == "binary":
            table = model.scores.reliability
            low, high = table.intervals(model.scores.tally, draw.design.level)
            for within in ((low <= table.predicted) & (table.predicted <= high))[low == low]:
                yield Outcome("interval", "binary reliability bins", within, strength)
            if strength == tested:
                for name, fired in _null_tests(draw, model, strength, found[strength]):
                    yield Outcome("false alarm", name, fired)
    for metric in named(COMPARED[case.task]):
        gap = paired(metric, found["strong"][metric.name], found["weak"][metric.name], draw.design)
        true_gap = truth["strong"][metric.name] - truth["weak"][metric.name]
        yield Outcome("difference", f"{case.task} {metric.name}", covered(gap, true_gap))


def _null_tests(draw, model, strength, own):
    design, setting, twin = draw.design, draw.case.setting, draw.model(strength)
    alpha, names, tally = 1 - design.level, COMPARED["binary"], twin.scores.tally
    other = (
        decided(twin, names.split()) | ranking_estimates(tally)[0] | binary_losses(tally, twin.scores.scale)
    )
    for metric in named(names):
        yield metric.name, paired(metric, own[metric.name], other[metric.name], design).p <= alpha
    yield (
        "baseline",
        Baseline(setting, model.sample).versus(draw.guesser(strength), METRICS["accuracy"]).p <= alpha,
    )
    labelled = replace(model.sample, output=Output(model.sample.output.predicted))
    parts = [labelled.take(rows) for rows in members(draw.slice, SLICES)]
    shares = [tested_shares(Decisions(setting, part, part.output.predicted)) for part in parts]
    yield "lower in a slice", bool(weaknesses(shares, tested_shares(model.decisions()), design))


def _cases(task, samples):
    return [Case(task, *sample, design) for sample in samples for design in DESIGNS]


DESIGNS = ("plain", "weights", "groups", "both")
KIND = Kind(
    "ordinary",
    outcomes,
    _cases("binary", [(50, 0.5), *product((200, 2000), (0.5, 0.1))])
    + _cases("multiclass", [(200, 0.1)])
    + _cases("multilabel", [(200, 0.1)]),
    draws=250,
    unjudged=_cases("binary", [(50, 0.1)]),  # five events, which the page says are too few
    mean_coverage=(0.93, 0.975),
)
