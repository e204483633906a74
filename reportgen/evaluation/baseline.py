"""What a model with no skill gets: a constant answer, with the class shares as its probabilities."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.predictions import Output, Sample
from reportgen.results import BaselineResults, Metrics, metrics_data, number
from reportgen.stats import catalogue, grades
from reportgen.stats.arrays import Array, index_type
from reportgen.stats.blocks import sums
from reportgen.stats.catalogue import METRICS
from reportgen.stats.counts import Counts
from reportgen.stats.design import Design
from reportgen.stats.differences import Difference, paired
from reportgen.stats.intervals import Estimate, Estimates
from reportgen.stats.many_classes import proportion
from reportgen.stats.metric import Metric

from .assessment import Assessment
from .measures import Scores, Setting, point_values
from .thresholds import Point

_REFERENCE = "it is a point of reference"


class Baseline:
    """A constant answer is a flag for each class: one is set or, with several labels to a row, any."""

    def __init__(self, setting: Setting, sample: Sample) -> None:
        self.setting, self.truth, self.design = setting, sample.truth, sample.design
        self.support = class_totals(sample.truth, setting.classes, sample.design.mass)
        if setting.task == "multilabel":
            self.total = self.design.total
            self.commonest = _commonest_set(self.truth, self.design)
        else:
            self.total = float(self.support.sum())
            self.commonest = np.arange(setting.classes) == self.support.argmax()
        self.shares = self.support / self.total
        self.accuracy = self._accuracy(self.commonest)
        # For the metrics that are no formula of the counts, what always answering each class scores.
        self._by_class = grades.of_constants(self.shares) if setting.ordered else {}
        if setting.costs and not setting.costs.fixed:
            self._by_class["expected_cost"] = setting.costs.of_constants(sample, self.shares)

    def results(self, classes: list[str], threshold: float | None) -> BaselineResults:
        """`threshold` is the probability at which net benefit is taken."""
        guessed = {name: Estimate(value) for name, value in self._guessed().items()}
        tables = [self._values(answer, threshold) for answer in self._constants]
        best = guessed | {name: tables[_best(METRICS[name], tables)][name] for name in tables[0]}
        best |= {name: Estimate(fixed) for name in best if (fixed := METRICS[name].no_skill) is not None}
        found = BaselineResults(
            answer=[label for label, given in zip(classes, self.commonest) if given],
            metrics=_plain(self._values(self.commonest) | guessed),
            best=_plain({name: estimate for name, estimate in best.items() if not METRICS[name].trivial}),
        )
        if self.setting.task == "binary":
            found["always_negative"] = _plain(self._values(np.array([True, False])))
            found["always_positive"] = _plain(self._values(np.array([False, True])))
        if "expected_cost" in best:
            found["lowest_cost"] = best["expected_cost"].value
        return found

    def best_answer(self, metric: Metric, threshold: float | None = None, label: int | None = None) -> Array:
        """The constant answer that does best on a metric, or the commonest where that would be perfect."""
        if metric.trivial or metric.kind == "scores":
            return self.commonest
        if label is None:
            answers = self._constants
            return answers[_best(metric, [self._values(answer, threshold) for answer in answers])]
        own = np.arange(self.setting.classes) == label
        answers = [own, np.roll(own, 1)]  # always this class, or never
        tables = [point_values([metric], Counts(*(c[label] for c in self._counts(a))), "") for a in answers]
        return answers[_best(metric, tables)]

    def versus(self, model: Assessment, metric: Metric, at: int = 0, label: int | None = None) -> Difference:
        """The model's figure minus the baseline's, paired on the same rows."""
        own = model.estimate(metric.name, at, label)
        assert own
        if (fixed := metric.no_skill) is not None:
            ends = own.low - fixed, own.high - fixed
            return Difference(own.value - fixed, *ends, method=own.method, reason=own.reason)
        threshold = model.points[at].threshold
        answer = self.best_answer(metric, threshold if model.scores.scale.calibrated else None, label)
        cells = _as_cells(model, at) if metric.kind != "scores" and own.influence else None
        if cells and (same := cells.estimate(metric.name, 0, label)):
            model, own = cells, replace(same, optimism=own.optimism)
        constant = self._as_model(model.scores, answer, threshold)
        theirs = (
            proportion(constant.decisions().right, model.sample.design)  # every report asks, so it is quick
            if metric.name == "accuracy" and label is None
            else constant.estimate(metric.name, 0, label)
        )
        if theirs is None or (own.defined and not theirs.defined):
            return Difference(np.nan, reason=f"for the baseline {metric.undefined}")
        return paired(metric, own, theirs, model.sample.design)

    @cached_property
    def _constants(self) -> list[Array]:
        """The answers of which one is best on each metric. The commonest comes first, and wins a tie."""
        if self.setting.task == "binary":
            return [self.commonest, ~self.commonest]
        if self.setting.task == "multiclass":
            best = {int(np.argmax(values * METRICS[name].sign)) for name, values in self._by_class.items()}
            return [self.commonest, *(np.arange(self.setting.classes) == k for k in sorted(best))]
        order = np.argsort(-self.shares, kind="stable")
        micro_f1 = np.cumsum(self.shares[order]) / (np.arange(1, len(order) + 1) + self.shares.sum())
        top = [np.isin(np.arange(len(order)), order[:count]) for count in (1, micro_f1.argmax() + 1)]
        return [self.commonest, self.shares > 0.5, self.shares > 0, *top]

    def _as_model(self, like: Scores, answer: Array, threshold: float | None) -> Assessment:
        sample, rows, task = like.sample, like.sample.design.size, self.setting.task
        predicted = (
            np.broadcast_to(answer[:, None], (len(answer), rows))
            if task == "multilabel"
            else np.full(rows, answer.argmax(), index_type(len(answer)))
        )
        scores = np.broadcast_to(self.shares[:, None], (len(self.shares), rows))
        confidence = scores[answer.argmax()] if task == "multiclass" else None
        output = Output(predicted, scores[1] if task == "binary" else scores, confidence)
        return Assessment(
            "baseline", Scores(like.setting, replace(sample, output=output)), [Point(threshold)]
        )

    def _counts(self, answer: Array) -> Counts:
        others = np.maximum(self.total - self.support, 0)
        return Counts(others * ~answer, others * answer, self.support * ~answer, self.support * answer)

    def _values(self, answer: Array, threshold: float | None = None) -> Estimates:
        counts, task = self._counts(answer), self.setting.task
        found = {name: Estimate(float(values[answer.argmax()])) for name, values in self._by_class.items()}
        if task == "binary":
            return found | self.setting.values(Counts(*(cells[1] for cells in counts)), threshold)
        found |= point_values(catalogue.formulas("overall", task), counts, _REFERENCE)
        if task == "multilabel":
            accuracy = self._accuracy(answer)
            found |= {"accuracy": Estimate(accuracy), "error_rate": Estimate(1 - accuracy)}
        return found

    def _accuracy(self, answer: Array) -> float:
        if self.setting.task != "multilabel":
            return float(self.shares[answer.argmax()])
        if answer is not self.commonest:  # no other can be the best
            return np.nan
        return self.design.mean((self.truth == answer[:, None]).all(axis=0))

    def _guessed(self) -> dict[str, float]:
        """The metrics of the scores."""
        metrics = [m for m in METRICS.values() if m.kind == "scores" and self.setting.task in m.tasks]
        values = {m.name: m.of_shares(self.shares) if m.of_shares else m.no_skill for m in metrics}
        return {name: value for name, value in values.items() if value is not None}


def class_totals(truth: Array, classes: int, values: Array | None) -> Array:
    """The sum of `values`, or the number of rows, of each class or label."""
    if truth.ndim == 1:
        return sums(truth, classes, values)
    return np.array([sums(row, 2, values)[1] for row in truth])


def _best(metric: Metric, tables: list[Estimates]) -> int:
    values = [table[metric.name].value if metric.name in table else np.nan for table in tables]
    return int(np.argmax(np.nan_to_num(np.array(values) * metric.sign, nan=-np.inf)))


def _plain(estimates: Estimates) -> Metrics:
    undefined = metrics_data({name: e for name, e in estimates.items() if e.reason and not e.defined})
    return {name: undefined.get(name, {"value": number(e.value)}) for name, e in estimates.items()}


def _commonest_set(truth: Array, design: Design) -> Array:
    sets: Array = np.zeros(design.size, np.int8)  # each row's labels as a number, which sorts as they do
    size = 1
    for flags in truth:
        size *= 2
        sets = sets.astype(index_type(size), copy=False) * 2 + flags
        if size > 2**61:
            distinct, sets = np.unique(sets, return_inverse=True)
            size = len(distinct)
    if size > design.size:
        sets, size = np.unique(sets, return_inverse=True)[1], design.size
    return np.asarray(truth[:, np.argmax(sets == sums(sets, size, design.mass).argmax())])


def _as_cells(model: Assessment, at: int) -> Assessment | None:
    """Two classes' independent rows as the four cells of their matrix, which pair with a constant answer
    as the rows would, in no time."""
    design, outcomes = model.sample.design, model.decisions(at).outcomes
    if model.scores.setting.task != "binary" or design.group is not None or model.scores.setting.invalid:
        return None
    fixed = costs if (costs := model.scores.setting.costs) and costs.fixed else None
    cells = np.flatnonzero(outcomes.counts[:, 1])
    mass, square = outcomes.counts[cells, 1], outcomes.squares[cells, 1]
    weight = None if design.weight is None else square / mass
    counted = Design(len(cells), design.level, mass if weight is None else mass / weight, weight)
    sample = Sample(
        (cells // 2).astype(np.int8), Output((cells % 2).astype(np.int8), scale=model.scores.scale), counted
    )
    return Assessment(
        model.name,
        Scores(replace(model.scores.setting, costs=fixed), sample),
        [Point(model.points[at].threshold)],
    )
