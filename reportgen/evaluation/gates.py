"""Testing the config's gates. Each may stand for many tests: every model, class and slice that it names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.config import Gate, slicing_name
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.labels import folded
from reportgen.results import GateResult, GateTest, number
from reportgen.stats.catalogue import METRICS
from reportgen.stats.differences import Difference, paired
from reportgen.stats.intervals import Estimate
from reportgen.stats.unpaired import unpaired

from .assessment import TOO_FEW, Assessment, incomparable
from .baseline import Baseline
from .gate_wording import GateWording
from .names import one_of
from .partitions import Partition
from .prevalence import at_prevalence
from .review import Review, ReviewedModel

BASELINE, REFERENCE, PREVIOUS = "baseline", "reference", "previous"
_ANY_GATE = {"metric", "min", "max", "model", "bound"}  # the keys that go with every metric
_ROUNDING = 1e-12  # of arithmetic alone, as in 0.9 - 0.8


def gate_results(review: Review) -> list[GateResult]:
    gates, where = review.config.gates, review.config.where
    return [_Gate(gate, where("gates", index), review).result() for index, gate in enumerate(gates)]


@dataclass
class _Gate:
    gate: Gate
    where: str
    review: Review

    def __post_init__(self) -> None:
        self.predictions, self.slicings = self.review.predictions, self.review.slicings
        self.models = {model.name: model for model in self.review.models}
        self.metric = METRICS[self.gate.metric]

    def result(self) -> GateResult:
        tests = [test for model in self._tested() for test in self._tests(model)]
        if not tests:
            raise ReportgenError(
                f"{self.where}: nothing that it covers has min_slice_rows rows. Lower that key."
            )
        worst = min(tests, key=lambda test: -math.inf if test["margin"] is None else test["margin"])
        passed_over = self.review.passed_over.get(self.metric.name, 0)
        words = GateWording(
            self.gate,
            self.review.words,
            every_class=self._every_class,
            rival=self._rival.name if self._rival else None,
            earlier=self._versus if self._earlier else None,
            slicing=self._slicing,
            withheld=self._partition.withheld if self._partition else passed_over,
            undated=self._partition.unplaced if self._partition else 0,
            flattered=any(map(self._flattered, self._tested())),
        )
        return GateResult(
            metric=self.gate.metric,
            passed=all(test["passed"] for test in tests),
            rule=words.rule(worst),
            text=words.outcome(worst, tests),
            value=worst["tested"],
            margin=worst["margin"],
            checks=tests,
        )

    def _flattered(self, model: ReviewedModel) -> bool:
        if self.metric.needs == "accept":
            return model.reference is None and model.run.tuning is None
        return self.metric.kind in ("class", "overall") and model.tuned_here(self._point(model))

    def _tests(self, model: ReviewedModel) -> Iterator[GateTest]:
        if self.metric.kind == "section":
            yield from (self._judge(model, None, part, e) for part, e in self._offered(model).items())
            return
        at, rival, classes = self._point(model), self._rival, self._classes()
        parts = self._partition.parts.items() if self._partition else [(None, None)]
        for part, rows in parts:
            own = (
                model
                if rows is None
                else model.take(rows, paired=bool(self.gate.versus) and not self._earlier)
            )
            other = rival if rival is None or rows is None else rival.take(rows, paired=True)
            own, other = self._in_use(own), other and self._in_use(other)
            for k in classes:
                estimate = self._estimate(own, at, k)
                if self.gate.versus and estimate.defined:
                    gap = (
                        self._change(model, own, at, k, part)
                        if self._earlier
                        else self._gap(own, other, at, k)
                    )
                    estimate = Estimate(gap.value, gap.low, gap.high, reason=gap.reason)
                yield self._judge(model, k, part, estimate)

    def _in_use(self, model: Assessment) -> Assessment:
        """The model at the gate's prevalence, if it names one."""
        if self.gate.prevalence is None:
            return model
        if not self.review.words.binary or (self._earlier and self._versus == PREVIOUS):
            raise ReportgenError(
                f"{self.where}: prevalence needs two classes, and does not go with versus: previous. "
                "Remove it."
            )
        return at_prevalence(model, self.gate.prevalence)

    def _offered(self, model: ReviewedModel) -> dict[str | None, Estimate]:
        if self.metric.name not in model.offered:
            raise ReportgenError(
                f"{self.where}: the report has no {self.metric.name} for {quoted(model.name)}. "
                + (
                    "Under model, name one that has it."
                    if self.review.config.given(self.metric.needs)
                    else f"Add the key {self.metric.needs}."
                )
            )
        if stray := self.gate.model_dump(by_alias=True, exclude_unset=True).keys() - _ANY_GATE:
            raise ReportgenError(
                f"{self.where}: a gate on {self.metric.name} takes no {min(stray)}. Remove it."
            )
        return model.offered[self.metric.name]

    def _gap(self, own: Assessment, rival: Assessment | None, at: int, label: int | None) -> Difference:
        if rival is None:
            return Baseline(own.scores.setting, own.sample).versus(own, self.metric, at, label)
        ours, theirs = self._estimate(own, at, label), self._estimate(rival, self._point(rival), label)
        if gap := incomparable(self.metric.name, own.points[at], rival.points[self._point(rival)]):
            return gap
        gap = paired(self.metric, ours, theirs, own.sample.design)
        blamed = ours.defined and not theirs.defined
        return gap._replace(reason=f"for {quoted(rival.name)} {gap.reason}") if blamed else gap

    def _change(
        self, model: ReviewedModel, own: Assessment, at: int, label: int | None, part: str | None
    ) -> Difference:
        """From the reference or the previous report. A period is set against all of their rows."""
        name, now = self.metric.name, own.measured(self.metric.name, at, label)
        if self._versus == REFERENCE:
            if not model.reference:
                raise ReportgenError(f"{self.where}: there is no reference. Add that key.")
            if self._slicing:
                raise ReportgenError(f"{self.where}: the reference is not sliced. Remove slice or versus.")
            then = self._in_use(model.reference).measured(name, at, label)
        elif model.previous:
            in_class = None if label is None else self.predictions.classes[label]
            in_slice = (self._slicing, part) if self._slicing and part else None
            configured = self.gate.threshold is not None
            then = model.previous.measured(name, model.points[at], configured, in_class, in_slice)
        elif self.review.previous:
            raise ReportgenError(
                f"{self.where}: the previous report has no model {quoted(model.name)}. Name the model "
                "to test."
            )
        else:
            raise ReportgenError(f"{self.where}: there is no previous report. Add that key, or --previous.")
        assert now and then
        return unpaired(now, then)

    def _judge(self, model: Assessment, label: int | None, part: str | None, estimate: Estimate) -> GateTest:
        """The margin is to the nearer limit. It is NaN, and so fails, where there is nothing to test."""
        gate = self.gate
        low, high = (estimate.low, estimate.high) if gate.bound else (estimate.value, estimate.value)
        sides = [(low - gate.min, low, gate.min)] if gate.min is not None else []
        sides += [(gate.max - high, high, gate.max)] if gate.max is not None else []
        margin, tested, limit = min(sides)
        if math.isclose(tested, limit, rel_tol=_ROUNDING, abs_tol=_ROUNDING if gate.versus else 0):
            margin = 0.0
        return {
            "model": model.name,
            "class": None if label is None else self.predictions.classes[label],
            "slice": part,
            "cross_fitted": False,
            "value": number(estimate.value),
            "low": number(estimate.low),
            "high": number(estimate.high),
            "tested": number(tested),
            "limit": limit,
            "margin": number(margin),
            "passed": bool(margin >= 0),
            "reason": estimate.reason if math.isnan(margin) else None,
        }

    def _estimate(self, model: Assessment, at: int, label: int | None) -> Estimate:
        name = self.metric.name
        if found := model.estimate(name, at, label):
            untested = (
                self.metric.kind != "scores" and model.tuned_here(at) and model.points[at].unseen is None
            )
            return Estimate(math.nan, reason=TOO_FEW) if untested else found
        if label is None and model.estimate(name, at, len(self.predictions.classes) - 1):
            advice = ' Add class, with its name or "*".'
        elif model.estimate(name, at):
            advice = " Remove class."
        elif any(model.estimate(name, other) for other in range(len(model.points))):
            advice = " Add threshold."
        else:
            advice = f" Add {self.metric.needs}." if self.metric.needs else ""
        known = [other for other in METRICS if model.estimate(other, at, label)]
        raise ReportgenError(
            f"{self.where}: the report has no {name} for {quoted(model.name)}"
            f"{'' if label is None else ' by class'}.{advice} It has {listed(known, 50)}."
        )

    def _point(self, model: Assessment) -> int:
        wanted = self.gate.threshold
        if wanted is None:
            return 0
        if self.metric.kind == "scores":
            raise ReportgenError(
                f"{self.where}: {self.gate.metric} holds at every threshold. Remove the key."
            )
        known = {p.rule or p.threshold: at for at, p in enumerate(model.points) if p.cut is not None}
        if wanted in known:
            return known[wanted]
        advice = f", only {', '.join(map(str, known))}. Add it to thresholds" if known else ". Remove the key"
        others = ", or name the model to test" * (len(self._tested()) > 1)
        raise ReportgenError(f"{self.where}: {quoted(model.name)} has no threshold {wanted}{advice}{others}.")

    def _tested(self) -> list[ReviewedModel]:
        names = [self._pick(self.gate.model, list(self.models), "model")] if self.gate.model else self.models
        if tested := [self.models[name] for name in names if self.models[name] is not self._rival]:
            return tested
        raise ReportgenError(
            f"{self.where}: a model cannot be gated against itself. Name another, or baseline."
        )

    @cached_property
    def _versus(self) -> str | None:
        choices = list(dict.fromkeys([*self.models, BASELINE, REFERENCE, PREVIOUS]))
        return self._pick(self.gate.versus, choices, "model") if self.gate.versus else None

    @property
    def _rival(self) -> Assessment | None:
        """The model that `versus` names. One that is called baseline, say, stands in for the baseline."""
        return self.models.get(self._versus or "")

    @property
    def _earlier(self) -> bool:
        return self._versus in (REFERENCE, PREVIOUS) and not self._rival

    @cached_property
    def _partition(self) -> Partition | None:
        """The slices or the periods that must each pass."""
        periods, written, dates = self.review.periods, self.gate.period, self.predictions.time
        if written is None:
            return self.slicings[self._slicing] if self._slicing else None
        if not (periods and dates):
            raise ReportgenError(f"{self.where}: there are no periods. Add dataset.time.")
        if written == "*" or not periods.parts:
            return periods
        if folded(written) != "last":
            name = self._pick(written, [*periods.parts, "last", "*"], "measured period")
            return Partition({name: periods.parts[name]})
        name, rows = list(periods.parts.items())[-1]
        later = np.flatnonzero(dates.days > dates.days[rows].max())
        return Partition({name: rows}, withheld=self.predictions.design.take(later).rows)

    @property
    def _every_class(self) -> bool:
        return self.gate.label == "*" and "*" not in self.predictions.classes

    def _classes(self) -> list[int | None]:
        classes, written = self.predictions.classes, self.gate.label
        if written is None:
            return [None]
        if self._every_class:
            return list(range(len(classes)))
        labels = {name: label for label, name in self.predictions.names.items()} | dict(zip(classes, classes))
        return [classes.index(labels[self._pick(written, list(labels), "class")])]

    @cached_property
    def _slicing(self) -> str | None:
        if self.gate.slice is None:
            return None
        written = slicing_name(self.gate.slice)
        if len(self.gate.slice) > 1:  # an intersection, in any order
            written = next((name for name in self.slicings if _parts(name) == _parts(written)), written)
        if not self.slicings:
            raise ReportgenError(f"{self.where}: there are no slices. Add {quoted(written)} under slices.")
        return self._pick(written, list(self.slicings), "entry of slices")

    def _pick(self, written: str, names: list[str], noun: str) -> str:
        return one_of(written, names, self.where, noun)


def _parts(slicing: str) -> set[str]:
    return set(folded(slicing).split(slicing_name(["", ""])))
