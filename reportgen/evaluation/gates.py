"""Testing the config's gates. Each may stand for many checks: every model, class and slice that it names."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reportgen.config import Config, Gate
from reportgen.config.schema import slicing_name
from reportgen.errors import ReportgenError, listed, quoted, suggestion
from reportgen.labels import folded
from reportgen.predictions import Predictions
from reportgen.results import GateResult, GateTest, number
from reportgen.stats.catalogue import METRICS
from reportgen.stats.differences import paired
from reportgen.stats.intervals import Estimate, Estimates

from .assessment import Assessment
from .baseline import Baseline
from .gate_wording import GateWording
from .partitions import Partition

BASELINE = "baseline"
_ROUNDING = 1e-12  # of arithmetic alone, as in 0.9 - 0.8


def gate_results(
    config: Config, predictions: Predictions, models: Sequence[Assessment], slicings: dict[str, Partition]
) -> list[GateResult]:
    by_name = {model.name: model for model in models}
    return [
        _Gate(gate, config.where("gates", index), predictions, by_name, slicings).result()
        for index, gate in enumerate(config.gates)
    ]


@dataclass
class _Gate:
    gate: Gate
    where: str
    predictions: Predictions
    models: dict[str, Assessment]
    slicings: dict[str, Partition]

    def result(self) -> GateResult:
        checks = list(self._checks())
        worst = min(checks, key=lambda check: -math.inf if check["margin"] is None else check["margin"])
        noun = "label" if self.predictions.task == "multilabel" else "class"
        words = GateWording(
            self.gate,
            self.predictions.names,
            every=noun if self._every_class else None,
            rival=self._rival.name if self._rival else None,
            slicing=self._slicing,
        )
        return GateResult(
            metric=self.gate.metric,
            passed=all(check["passed"] for check in checks),
            rule=words.rule(worst),
            text=words.outcome(worst, checks),
            value=worst["tested"],
            margin=worst["margin"],
            checks=checks,
        )

    def _checks(self) -> Iterator[GateTest]:
        classes, versus = self._classes(), bool(self.gate.versus)
        slices = self.slicings[self._slicing].parts.items() if self._slicing else [(None, None)]
        for model in self._tested():
            at = self._point(model)
            for label, rows in slices:
                own = model if rows is None else model.take(rows, versus)
                other, other_at = self._rival, self._point(self._rival) if self._rival else 0
                if other and rows is not None:
                    other = other.take(rows, paired=True)
                elif versus and not other:
                    other = Baseline(own.scores.setting, own.sample).as_model(own.points[at].threshold)
                tuned = own.flattered(at) or bool(other and other.flattered(other_at))
                for k in classes:
                    estimate = self._estimate(own, at, k)
                    if other:
                        estimate = self._gap(estimate, other, self._estimate(other, other_at, k))
                    yield {
                        "model": model.name,
                        "class": None if k is None else self.predictions.classes[k],
                        "slice": label,
                        "cross_fitted": tuned and not self._scored,
                        **self._judge(estimate),
                    }

    def _gap(self, own: Estimate, other: Assessment, theirs: Estimate) -> Estimate:
        gap = paired(METRICS[self.gate.metric], own, theirs, other.sample.design)
        blame = f"for {quoted(other.name) if self._rival else 'the baseline'} "
        reason = blame * (own.defined and not theirs.defined) + gap.reason
        return Estimate(gap.value, gap.low, gap.high, reason=reason)

    def _judge(self, estimate: Estimate) -> Any:
        """The margin is to the nearer limit. It is NaN, and so fails, where there is nothing to test."""
        gate = self.gate
        low, high = (estimate.low, estimate.high) if gate.bound else (estimate.value, estimate.value)
        sides = [(low - gate.min, low, gate.min)] if gate.min is not None else []
        sides += [(gate.max - high, high, gate.max)] if gate.max is not None else []
        margin, tested, limit = min(sides)
        if math.isclose(tested, limit, rel_tol=_ROUNDING, abs_tol=_ROUNDING if gate.versus else 0):
            margin = 0.0
        found = {"value": estimate.value, "low": estimate.low, "high": estimate.high}
        found |= {"tested": tested, "limit": limit, "margin": margin}
        return {key: number(value) for key, value in found.items()} | {
            "passed": bool(margin >= 0),
            "reason": estimate.reason if math.isnan(margin) else None,
        }

    @property
    def _scored(self) -> bool:
        return METRICS[self.gate.metric].kind == "scores"

    def _estimate(self, model: Assessment, at: int, label: int | None) -> Estimate:
        name = self.gate.metric
        if name in (found := _estimates(model, at, label, self._scored)):
            return found[name]
        if name in _estimates(model, at, len(self.predictions.classes) - 1, self._scored) and label is None:
            advice = ' Add class, with its name or "*".'
        elif name in _estimates(model, at, None, self._scored):
            advice = " Remove class."
        elif any(name in model.honest(other) for other in range(len(model.points))):
            advice = " Add threshold."
        elif name == "expected_cost" and self.predictions.task == "binary" and not model.scores.setting.costs:
            advice = " Add costs."
        else:
            advice = ""
        known = _estimates(model, at, label, False) | _estimates(model, at, label, True)
        raise ReportgenError(
            f"{self.where}: the report has no {name} for {quoted(model.name)}"
            f"{'' if label is None else ' by class'}.{advice} It has {listed(known, 50)}."
        )

    def _point(self, model: Assessment) -> int:
        wanted = self.gate.threshold
        if wanted is None:
            return 0
        if self._scored:
            raise ReportgenError(
                f"{self.where}: {self.gate.metric} holds at every threshold. Remove the key."
            )
        known = {p.rule or p.threshold: at for at, p in enumerate(model.points) if p.cut is not None}
        if wanted in known:
            return known[wanted]
        advice = f", only {', '.join(map(str, known))}. Add it to thresholds" if known else ". Remove the key"
        others = ", or name the model to test" * (len(self._tested()) > 1)
        raise ReportgenError(f"{self.where}: {quoted(model.name)} has no threshold {wanted}{advice}{others}.")

    def _tested(self) -> list[Assessment]:
        names = [self._pick(self.gate.model, list(self.models), "model")] if self.gate.model else self.models
        if tested := [self.models[name] for name in names if self.models[name] is not self._rival]:
            return tested
        raise ReportgenError(
            f"{self.where}: a model cannot be gated against itself. Name another, or baseline."
        )

    @cached_property
    def _rival(self) -> Assessment | None:
        """The model that `versus` names. One that is called baseline stands in for the baseline."""
        choices = list(dict.fromkeys([*self.models, BASELINE]))
        return self.models.get(self._pick(self.gate.versus, choices, "model")) if self.gate.versus else None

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
        alike = [name for name in names if folded(name) == folded(written)]
        if written in alike or len(alike) == 1:
            return written if written in alike else alike[0]
        raise ReportgenError(
            f"{self.where}: there is no {noun} {quoted(written)}. {suggestion(written, names, 'choices')}"
        )


def _estimates(model: Assessment, at: int, label: int | None, scored: bool) -> Estimates:
    if scored:
        return model.scores.metrics if label is None else model.scores.per_class[label]
    return model.honest(at, label)


def _parts(slicing: str) -> set[str]:
    return set(folded(slicing).split(slicing_name(["", ""])))
