"""One model at its thresholds, on all evaluated rows, on some of them or on another sample."""

from dataclasses import dataclass, field, replace
from typing import Literal

from reportgen.predictions import Sample
from reportgen.results import Measurement, metrics_data
from reportgen.stats.arrays import Array
from reportgen.stats.catalogue import METRICS
from reportgen.stats.differences import Difference
from reportgen.stats.intervals import Estimate, Estimates
from reportgen.stats.unpaired import Measured

from .measures import Decisions, Scores
from .thresholds import Point

TOO_FEW = "a class has too few rows to tune the threshold on some and test it on others"


@dataclass
class Assessment:
    name: str
    scores: Scores
    points: list[Point]  # the operating point first, then any thresholds that are not it
    _decisions: dict[tuple[int, str], Decisions] = field(default_factory=dict)

    @property
    def sample(self) -> Sample:
        return self.scores.sample

    def take(self, rows: Array, paired: bool = False) -> "Assessment":
        """`paired` says that its scores will be set against another model's."""
        scores = Scores(self.scores.setting, self.sample.take(rows), paired)
        return Assessment(self.name, scores, [point.take(rows) for point in self.points])

    def on(self, sample: Sample) -> "Assessment":
        """The same model at the same thresholds, on other rows."""
        points = [replace(point, tuned_on=None, flags=None, unseen=None, seen=None) for point in self.points]
        return Assessment(self.name, Scores(self.scores.setting, sample), points)

    def tuned_here(self, at: int = 0) -> bool:
        return self.points[at].tuned_on == "evaluated"

    def decisions(self, at: int = 0) -> Decisions:
        return self._decided(at, "flags")

    def estimates(self, at: int = 0, label: int | None = None) -> Estimates:
        """The metrics at a threshold, overall or for one class: what the page shows and gates test.

        Tuning a threshold on these rows flatters it. That optimism is how much better the folds' thresholds
        do on rows that they were tuned on than on the others, and each interval is stretched by it.
        """
        point, found = self.points[at], self.decisions(at).of(label)
        if self.tuned_here(at) and point.unseen is None:
            return {name: estimate.without_interval(TOO_FEW) for name, estimate in found.items()}
        if point.seen is None:
            return found
        seen, unseen = self._decided(at, "seen").of(label), self._decided(at, "unseen").of(label)
        return {name: _stretched(name, e, seen[name].value - unseen[name].value) for name, e in found.items()}

    def estimate(self, name: str, at: int = 0, label: int | None = None) -> Estimate | None:
        """Of any metric; None where the model does not have it."""
        if METRICS[name].kind != "scores":
            return self.estimates(at, label).get(name)
        return (self.scores.metrics if label is None else self.scores.per_class[label]).get(name)

    def measured(self, name: str, at: int = 0, label: int | None = None) -> Measured | None:
        """An estimate, ready to be set against one from other rows."""
        estimate, design = self.estimate(name, at, label), self.sample.design
        return Measured(estimate, design.level, design.degrees_of_freedom) if estimate else None

    def cross_fitted(self, at: int = 0, label: int | None = None) -> Estimates:
        """The metrics when each fold's rows are classified by the threshold that the other folds give."""
        if self.points[at].unseen is None:
            return dict.fromkeys(self.decisions(at).of(label), Estimate(float("nan"), reason=TOO_FEW))
        return self._decided(at, "unseen").of(label)

    def measurement(self, at: int = 0, with_scores: bool = False) -> Measurement:
        estimates = self.estimates(at) | (self.scores.metrics if with_scores else {})
        found = Measurement(confusion=self.decisions(at).confusion, metrics=metrics_data(estimates))
        if self.tuned_here(at):
            found["cross_fitted"] = metrics_data(self.cross_fitted(at))
        return found

    def _decided(self, at: int, by: Literal["flags", "seen", "unseen"]) -> Decisions:
        if (at, by) not in self._decisions:
            point = self.points[at]
            predicted = point.answers(self.sample.output) if by == "flags" else getattr(point, by)
            self._decisions[at, by] = Decisions(self.scores.setting, self.sample, predicted, point.threshold)
        return self._decisions[at, by]


def incomparable(name: str, ours: Point, theirs: Point) -> Difference | None:
    """The undefined difference of a metric that means one thing at one point, and another at the other."""
    if name == "net_benefit" and ours.threshold != theirs.threshold:
        return Difference(float("nan"), reason="the thresholds differ, and so does what a false alarm costs")
    return None


def _stretched(name: str, estimate: Estimate, optimism: float) -> Estimate:
    """Only the unfavourable end moves."""
    metric = METRICS[name]
    if not (estimate.method and optimism * metric.sign > 0):
        return estimate
    low = max(estimate.low - max(optimism, 0), metric.range[0])
    high = min(estimate.high - min(optimism, 0), metric.range[1])
    return replace(estimate, low=low, high=high, optimism=optimism)
