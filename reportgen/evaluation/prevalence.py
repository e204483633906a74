"""A model where positives are rarer or commoner than here, if recall and specificity stay as they are."""

from dataclasses import dataclass, replace
from functools import partial

from reportgen.errors import ReportgenError
from reportgen.stats import counts as c
from reportgen.stats.arrays import Array
from reportgen.stats.intervals import Estimate, Estimates
from reportgen.stats.metric import In, Metric
from reportgen.stats.ratios import lowest_ratio

from .assessment import Assessment
from .measures import Scores, Setting


@dataclass(frozen=True, kw_only=True)
class _Elsewhere(Setting):
    prevalence: float

    def positive_class_metrics(self, probability_threshold: float | None) -> list[Metric]:
        return [
            replace(metric, formula=partial(_shifted, metric.formula, self.prevalence), proportion=False)
            if metric.formula and In.PREVALENCE in metric.tables
            else metric
            for metric in super().positive_class_metrics(probability_threshold)
        ]


@dataclass(kw_only=True)
class _InUse(Assessment):
    prevalence: float

    def estimates(self, at: int = 0, label: int | None = None) -> Estimates:
        """A few false alarms or misses may decide precision or NPV there, which no linear form can follow.

        The odds of each are a ratio of two shares, so its interval is widened to hold that of the ratio.
        """
        found = super().estimates(at, label)
        if label is not None:
            return found
        odds = self.prevalence / (1 - self.prevalence)
        return found | {
            "precision": _widened(found["precision"], odds, found["recall"], found["fpr"]),
            "npv": _widened(found["npv"], 1 / odds, found["specificity"], found["fnr"]),
        }


def at_prevalence(model: Assessment, prevalence: float) -> Assessment:
    """Its metrics of the table `In.PREVALENCE` are those at this share of positives."""
    if model.scores.setting.invalid:
        raise ReportgenError(
            "prevalence: this needs a yes or a no for every row, so it does not go with model.invalid. "
            "Remove one of them."
        )
    setting = _Elsewhere(**vars(model.scores.setting), prevalence=prevalence)
    return _InUse(model.name, Scores(setting, model.sample), model.points, prevalence=prevalence)


def _widened(estimate: Estimate, odds: float, right: Estimate, wrong: Estimate) -> Estimate:
    if not (estimate.method and right.method and wrong.method):
        return estimate
    least_odds, least_against = odds * lowest_ratio(right, wrong), lowest_ratio(wrong, right) / odds
    low, high = least_odds / (1 + least_odds), 1 / (1 + least_against)
    return replace(estimate, low=min(estimate.low, low), high=max(estimate.high, high))


def _shifted(formula: c.Formula, prevalence: float, counts: c.Counts) -> Array:
    negatives = [(1 - prevalence) * share(counts) for share in (c.specificity, c.fpr)]
    positives = [prevalence * share(counts) for share in (c.fnr, c.recall)]
    return formula(c.Counts(*negatives, *positives))
