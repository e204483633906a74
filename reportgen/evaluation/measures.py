"""Every metric of one model on one set of rows. The whole, a slice and a fold all go through here."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reportgen.predictions import Sample, Task
from reportgen.results import Matrix
from reportgen.sparse import DENSE_CLASSES, SparseMatrix
from reportgen.stats import calibration, catalogue, cuts, expected, many_classes
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import blockwise, in_threads, lazy
from reportgen.stats.calibration import Reliability
from reportgen.stats.catalogue import METRICS
from reportgen.stats.confusion import Confusion, LabelSets, Outcomes
from reportgen.stats.counts import Counts
from reportgen.stats.gini import gini
from reportgen.stats.grades import grade_estimates
from reportgen.stats.intervals import Estimate, Estimates
from reportgen.stats.many_classes import ClassRankings
from reportgen.stats.metric import Metric
from reportgen.stats.ranking import ranking_estimates
from reportgen.stats.tally import Tally

from .costs import Prices

_PICKED = "the threshold was picked on these rows, which flatters it"


@dataclass(frozen=True)
class Setting:
    """What is the same for every measurement in a report."""

    task: Task
    classes: int
    costs: Prices | None
    weight_unit: float
    ordered: bool = False  # whether the classes are grades
    invalid: bool = False  # whether an answer may be invalid, which is -1

    def positive_class_metrics(self, probability_threshold: float | None) -> list[Metric]:
        metrics = catalogue.formulas("class", "binary")
        if probability_threshold is not None:
            metrics.append(catalogue.net_benefit_at(probability_threshold))
        if self.costs and (fixed := self.costs.fixed):
            metrics.append(catalogue.expected_cost_at(*fixed))
        return metrics

    def values(self, counts: Counts, probability_threshold: float | None = None) -> Estimates:
        """A binary table's metrics without intervals."""
        own = point_values(self.positive_class_metrics(probability_threshold), counts, _PICKED)
        return point_values(catalogue.formulas("overall", "binary"), counts.both_classes(), _PICKED) | own

    def amounts(self, mass: Array) -> list[Any]:
        """Mass in the user's units: whole numbers where it is rows."""
        mass = np.asarray(mass * self.weight_unit)
        whole = (mass == np.rint(mass)).all() and mass.max() < 2**53
        return (mass.astype(np.int64) if whole else mass).tolist()  # type: ignore[no-any-return]


def point_values(metrics: list[Metric], counts: Counts, reason: str) -> Estimates:
    found = {}
    for metric in metrics:
        assert metric.formula
        value = float(np.clip(metric.formula(counts), *metric.range).item())
        found[metric.name] = Estimate(value, reason=reason) if value == value else Estimate.undefined(metric)
    return found


class Decisions:
    """The metrics that depend on which class each row is given."""

    def __init__(
        self, setting: Setting, sample: Sample, predicted: Array, threshold: float | None = None
    ) -> None:
        self.setting, self.sample, self.predicted = setting, sample, predicted
        self._probability_threshold = threshold if sample.output.scale.calibrated else None

    @lazy
    def outcomes(self) -> Outcomes:
        truth, design = self.sample.truth, self.sample.design
        if self.setting.task == "multilabel":
            return LabelSets(truth, self.predicted, design)
        return Confusion(truth, self.predicted, self.setting.classes, design)

    @property
    def right(self) -> Array:
        truth, predicted = np.atleast_2d(self.sample.truth, self.predicted)
        return blockwise(lambda rows: (truth[:, rows] == predicted[:, rows]).all(axis=0), len(truth[0]), bool)

    @property
    def confusion(self) -> Matrix:
        table = self.outcomes
        if not isinstance(table, Confusion):
            return self.setting.amounts(table.counts.T.reshape(-1, 2, 2))
        if table.classes <= DENSE_CLASSES:
            return self.setting.amounts(table.matrix)
        valid = table.answer >= 0
        amounts = np.array(self.setting.amounts(table.mass))[valid]
        return SparseMatrix(table.classes, table.actual[valid], table.answer[valid], amounts)

    @lazy
    def metrics(self) -> Estimates:
        sample, setting = self.sample, self.setting
        if setting.task == "multilabel":
            return {
                **self.outcomes.overall(
                    [m for m in catalogue.formulas("overall", "multilabel") if not m.proportion]
                ),
                "accuracy": many_classes.proportion(self.right, sample.design),
                "error_rate": many_classes.proportion(~self.right, sample.design),
                "f1_samples": many_classes.f1_samples(sample.truth, self.predicted, sample.design),
            }
        metrics = catalogue.formulas("overall", setting.task)
        all_valid = self.predicted.min(initial=0) >= 0
        own = self.outcomes.overall([metric for metric in metrics if not (metric.is_accuracy and all_valid)])
        overall = {metric.name: own.get(metric.name, own["accuracy"]) for metric in metrics}
        if setting.task == "binary":
            overall |= self.outcomes.per_class(
                setting.positive_class_metrics(self._probability_threshold), only=1
            )[0]
        if setting.task == "binary" and not all_valid:  # an invalid answer neither flags a row nor clears it
            overall |= {"specificity": self.per_class[0]["recall"], "npv": self.per_class[0]["precision"]}
        if setting.invalid:
            overall["invalid_rate"] = many_classes.proportion(self.predicted < 0, sample.design)
        if setting.costs and (setting.invalid or not setting.costs.fixed):
            overall |= setting.costs.estimates(sample, self.predicted)
        if setting.ordered:
            overall |= grade_estimates(sample.truth, self.predicted, setting.classes, sample.design)
        return overall

    @lazy
    def per_class(self) -> list[Estimates]:
        return self.outcomes.per_class(catalogue.PER_CLASS)

    def of(self, label: int | None) -> Estimates:
        return self.metrics if label is None else self.per_class[label]


class Scores:
    """The metrics that hold whatever the threshold."""

    def __init__(self, setting: Setting, sample: Sample, paired: bool = False) -> None:
        self.setting, self.sample, self.scale = setting, sample, sample.output.scale
        self._paired = paired

    @lazy
    def tally(self) -> Tally | None:
        """Of the positive class's score or, with more classes, of the confidence in the given answer."""
        truth, output = self.sample.truth, self.sample.output
        binary = self.setting.task == "binary"
        if (scores := output.scores if binary else output.confidence) is None:
            return None
        return Tally(scores, truth == (1 if binary else output.predicted), self.sample.design, self._paired)

    @lazy
    def reliability(self) -> Reliability | None:
        return Reliability.of(self.tally, self.scale) if self.tally and self.scale.calibrated else None

    @lazy
    def overall(self) -> expected.Overall | None:
        """The stated and the observed rate of all rows in the tally."""
        if not (self.tally and (table := self.reliability)):
            return None
        return expected.of_tally(
            self.tally, self.scale, float(np.average(table.predicted, weights=table.mass))
        )

    @lazy
    def class_overalls(self) -> list[expected.Overall]:
        """The same for each of several classes or labels; empty without their probabilities."""
        sample, scores = self.sample, self.sample.output.scores
        if self.setting.task == "binary" or scores is None or not self.scale.calibrated:
            return []
        of_class = partial(expected.of_column, scores, self.scale, sample.truth, sample.design)
        return list(in_threads(of_class, range(len(scores)), sample.design.size))

    @lazy
    def rankings(self) -> ClassRankings | None:
        sample = self.sample
        if self.setting.task == "binary" or sample.output.scores is None:
            return None
        return many_classes.class_rankings(sample.output.scores, sample.truth, sample.design)

    @lazy
    def metrics(self) -> Estimates:
        sample, tally, found = self.sample, self.tally, {}
        if self.setting.task == "binary" and tally:
            found = ranking_estimates(tally)[0]
            found["gini"] = gini(found["roc_auc"])
            found["ks"] = Estimate.undefined(METRICS["ks"])
            if tally.both_classes:
                found["ks"] = Estimate(cuts.ks(tally), reason=calibration.BIASED)
            if self.overall:
                found |= calibration.binary_losses(tally, self.scale)
                found["oe_ratio"] = self.overall.oe_ratio
        elif self.rankings and (scores := sample.output.scores) is not None:
            found = dict(self.rankings.averages)
            if self.setting.task == "multiclass":
                found |= many_classes.top_k(scores, sample.truth, sample.design)
                if self.scale.calibrated:
                    found |= many_classes.class_losses(scores, self.scale, sample.truth, sample.design)
        if tally and self.reliability:
            found |= calibration.calibration_estimates(tally, self.scale, self.reliability)
        return found

    @lazy
    def per_class(self) -> list[Estimates]:
        if self.rankings:
            ratios = [{"oe_ratio": overall.oe_ratio} for overall in self.class_overalls]
            each = self.rankings.per_class
            return [own | ratio for own, ratio in zip(each, ratios)] or each
        if self.setting.task != "binary" or not self.tally:
            return [{}] * self.setting.classes
        auc = {"roc_auc": self.metrics["roc_auc"]}
        return [auc, {name: e for name, e in self.metrics.items() if METRICS[name].per_class}]
