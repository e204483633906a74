"""One model at its thresholds, on all evaluated rows or on some of them."""

import math
from dataclasses import dataclass, field

from reportgen.predictions import Sample
from reportgen.results import Measurement, metrics_data
from reportgen.stats.arrays import Array
from reportgen.stats.intervals import Estimate, Estimates

from .measures import TUNED_HERE, Decisions, Scores
from .thresholds import Point

TOO_FEW = "a class has too few rows to tune the threshold on some and test it on others"


@dataclass
class Assessment:
    name: str
    scores: Scores
    points: list[Point]  # the operating point first, then any thresholds that are not it
    _decisions: dict[tuple[int, bool], Decisions] = field(default_factory=dict)

    @property
    def sample(self) -> Sample:
        return self.scores.sample

    def take(self, rows: Array, paired: bool = False) -> "Assessment":
        scores = Scores(self.scores.setting, self.sample.take(rows), paired)
        return Assessment(self.name, scores, [point.take(rows) for point in self.points])

    def decisions(self, at: int = 0, cross_fitted: bool = False) -> Decisions:
        if (at, cross_fitted) not in self._decisions:
            point = self.points[at]
            predicted = point.cross_fitted if cross_fitted else point.predict(self.sample.output)
            assert predicted is not None
            self._decisions[at, cross_fitted] = Decisions(
                self.scores.setting, self.sample, predicted, point.threshold
            )
        return self._decisions[at, cross_fitted]

    def flattered(self, at: int = 0) -> bool:
        return self.points[at].tuned_on == "evaluated"

    def honest_decisions(self, at: int = 0) -> Decisions | None:
        """What intervals, tests and gates rest on. None where a rule could not be cross-fitted."""
        if self.flattered(at) and self.points[at].cross_fitted is None:
            return None
        return self.decisions(at, cross_fitted=self.flattered(at))

    def honest(self, at: int = 0, label: int | None = None) -> Estimates:
        """The metrics of those decisions, overall or for one class."""
        decisions = self.honest_decisions(at)
        source = decisions or self.decisions(at)
        estimates = source.metrics if label is None else source.per_class[label]
        return estimates if decisions else dict.fromkeys(estimates, Estimate(math.nan, reason=TOO_FEW))

    def observed(self, at: int = 0, label: int | None = None) -> Estimates:
        """The metrics at the threshold itself, with no interval where it was tuned on these rows."""
        decisions = self.decisions(at)
        estimates = decisions.metrics if label is None else decisions.per_class[label]
        return (
            {n: e.without_interval(TUNED_HERE) for n, e in estimates.items()}
            if self.flattered(at)
            else estimates
        )

    def measurement(self, at: int = 0, with_scores: bool = False) -> Measurement:
        estimates = self.observed(at) | (self.scores.metrics if with_scores else {})
        found = Measurement(confusion=self.decisions(at).confusion, metrics=metrics_data(estimates))
        if self.flattered(at):
            found["cross_fitted"] = metrics_data(self.honest(at))
        return found
