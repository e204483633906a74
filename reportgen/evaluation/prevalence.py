"""A model where positives are rarer or commoner than here, if recall and specificity stay as they are."""

from dataclasses import dataclass, replace
from functools import partial

from reportgen.stats import counts as c
from reportgen.stats.arrays import Array
from reportgen.stats.metric import In, Metric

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


def at_prevalence(model: Assessment, prevalence: float) -> Assessment:
    """Its metrics of the table `In.PREVALENCE` are those at this share of positives."""
    setting = _Elsewhere(**vars(model.scores.setting), prevalence=prevalence)
    return Assessment(model.name, Scores(setting, model.sample), model.points)


def _shifted(formula: c.Formula, prevalence: float, counts: c.Counts) -> Array:
    negatives = [(1 - prevalence) * share(counts) for share in (c.specificity, c.fpr)]
    positives = [prevalence * share(counts) for share in (c.fnr, c.recall)]
    return formula(c.Counts(*negatives, *positives))
