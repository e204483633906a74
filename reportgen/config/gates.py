"""The keys of a gate."""

from typing import Self

from pydantic import model_validator

from reportgen.stats.catalogue import METRICS, in_table
from reportgen.stats.metric import In

from .decisions import Prevalence, Threshold
from .fields import Label, MetricName, Name, Names, Section, key


class Gate(Section):
    metric: MetricName = key("The metric's name.", ...)
    min: float | None = key("The lowest value that passes.")
    max: float | None = key("The highest value that passes.")
    model: Name | None = key("The model to test; by default each one.")
    threshold: Threshold | None = key("One of the model's thresholds; by default the operating point.")
    label: Label | None = key('The class to test, or "*" for each one.', alias="class")
    slice: Names | None = key("An entry of slices, each of whose slices must pass.")
    period: Name | None = key('The period to test: last, "*" for each one, or its name.')
    prevalence: Prevalence | None = key("The share of positives at which to test the metric.")
    versus: Name | None = key("baseline, reference, previous or a model's name: test the difference from it.")
    bound: bool = key("Whether the interval's unfavourable end must pass.", False)

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("A gate needs min, max or both.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max, so nothing could pass.")
        if self.period and self.slice:
            raise ValueError("period and slice do not go together. Write a gate for each.")
        metric = METRICS[self.metric]
        if self.prevalence and (In.PREVALENCE not in metric.tables or self.label):
            names = ", ".join(other.name for other in in_table(In.PREVALENCE, "binary"))
            raise ValueError(f"prevalence goes with no class, and with one of these metrics: {names}.")
        if self.bound and metric.biased:
            raise ValueError(f"{self.metric} is biased and has no interval. Remove bound.")
        if any(limit is not None and limit > metric.range[1] for limit in (self.min, self.max)):
            raise ValueError(f"{self.metric} is at most {metric.range[1]}. Write 80% as 0.8.")
        return self
