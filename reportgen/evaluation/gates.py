"""Testing the config's gates. Each may stand for many checks: every model, class and slice that it names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .. import wording
from ..config import Config, Gate, Rule
from ..config.schema import slicing_name
from ..errors import ReportgenError, listed, quoted, suggestion
from ..labels import folded
from ..predictions import Predictions
from ..results import Data, GateResult, number
from ..stats.catalogue import METRICS
from ..stats.differences import paired
from ..stats.intervals import Estimate
from .assessment import Assessment
from .baseline import Baseline
from .slices import Slicings

BASELINE = "baseline"
_ROUNDING = 1e-12  # of arithmetic alone, as in 0.9 - 0.8


def gate_results(
    config: Config, predictions: Predictions, models: list[Assessment], slicings: Slicings
) -> list[GateResult]:
    return [
        _Gate(gate, config.where("gates", index), predictions, models, slicings).result()
        for index, gate in enumerate(config.gates)
    ]


@dataclass
class _Gate:
    gate: Gate
    where: str
    predictions: Predictions
    models: list[Assessment]
    slicings: Slicings

    def result(self) -> GateResult:
        checks = list(self._checks())
        worst = min(checks, key=lambda check: -math.inf if check["margin"] is None else check["margin"])
        return GateResult(
            metric=self.gate.metric,
            passed=all(check["passed"] for check in checks),
            rule=self._rule(),
            text=self._outcome(worst, checks),
            value=worst["tested"],
            margin=worst["margin"],
            checks=checks,
        )

    def _checks(self) -> Iterator[Data]:
        gate = self.gate
        by_name = {model.name: model for model in self.models}
        rival = (
            None
            if gate.versus is None or self._against_baseline
            else by_name[self._pick(gate.versus, list(by_name), "model")]
        )
        tested = [by_name[self._pick(gate.model, list(by_name), "model")]] if gate.model else self.models
        if not (tested := [model for model in tested if model is not rival]):
            raise ReportgenError(
                f"{self.where}: a model cannot be gated against itself. Name another, or baseline."
            )
        slices = self.slicings[self._slicing()].items() if gate.slice else [(None, None)]
        for model in tested:
            at = self._point(model)
            for label, rows in slices:
                own, other = (
                    m if rows is None or m is None else m.take(rows, bool(gate.versus))
                    for m in (model, rival)
                )
                assert own
                if self._against_baseline:
                    other = Baseline(own.scores.setting, own.sample).as_model(own.points[at].threshold)
                for k in self._classes():
                    estimate = self._estimate(own, at, k)
                    if other:
                        theirs = self._estimate(other, self._point(rival) if rival else 0, k)
                        gap = paired(METRICS[gate.metric], estimate, theirs, own.sample.design)
                        reason = (
                            f"for {other.name}, {gap.reason}"
                            if estimate.defined and not theirs.defined
                            else gap.reason
                        )
                        estimate = Estimate(gap.value, gap.low, gap.high, reason=reason)
                    names = {
                        "model": model.name,
                        "class": None if k is None else self.predictions.classes[k],
                        "slice": label,
                    }
                    yield names | self._judge(estimate)

    @property
    def _against_baseline(self) -> bool:
        return folded(self.gate.versus or "") == BASELINE and all(
            m.name != self.gate.versus for m in self.models
        )

    def _judge(self, estimate: Estimate) -> Data:
        gate = self.gate
        low, high = (estimate.low, estimate.high) if gate.bound else (estimate.value, estimate.value)
        sides = [(low - gate.min, low)] if gate.min is not None else []
        sides += [(gate.max - high, high)] if gate.max is not None else []
        margin, tested = min(sides)
        margin = 0.0 if abs(margin) <= _ROUNDING * max(abs(tested), bool(gate.versus)) else margin
        found = {
            "value": estimate.value,
            "low": estimate.low,
            "high": estimate.high,
            "tested": tested,
            "margin": margin,
        }
        reason = estimate.reason if math.isnan(margin) else None
        return {key: number(value) for key, value in found.items()} | {
            "passed": margin >= 0,
            "reason": reason,
        }

    def _estimate(self, model: Assessment, at: int, label: int | None) -> Estimate:
        name = self.gate.metric

        def family(scored: bool) -> dict[str, Estimate]:
            if scored:
                return model.scores.metrics if label is None else model.scores.per_class[label]
            return model.honest(at, label)

        if name in (found := family(METRICS[name].kind == "scores")):
            return found[name]
        advice = (
            " Add class." if label is None and name in model.honest(at, 0) | model.scores.per_class[0] else ""
        )
        raise ReportgenError(
            f"{self.where}: the report has no {name} for "
            f"{quoted(model.name)}{'' if label is None else ' by class'}."
            f"{advice} It has {listed(family(False) | family(True), 50)}."
        )

    def _point(self, model: Assessment) -> int:
        wanted = self.gate.threshold
        if wanted is None:
            return 0
        known = {
            at: point.rule or point.threshold
            for at, point in enumerate(model.points)
            if point.cut is not None
        }
        for at, entry in known.items():
            if entry == wanted:
                return at
        raise ReportgenError(
            f"{self.where}: {quoted(model.name)} has no threshold {wanted}"
            + (
                f", only {', '.join(map(str, known.values()))}. Add it to thresholds."
                if known
                else ". Remove the key."
            )
        )

    def _classes(self) -> list[int | None]:
        classes, written = self.predictions.classes, self.gate.label
        if written is None:
            return [None]
        if written == "*" and "*" not in classes:
            return list(range(len(classes)))
        labels = {name: label for label, name in self.predictions.names.items()} | {
            label: label for label in classes
        }
        return [classes.index(labels[self._pick(written, list(labels), "class")])]

    def _slicing(self) -> str:
        return self._pick(slicing_name(self.gate.slice or []), list(self.slicings), "entry of slices")

    def _pick(self, written: str, names: list[str], noun: str) -> str:
        alike = [name for name in names if folded(name) == folded(written)]
        if written in alike or len(alike) == 1:
            return written if written in alike else alike[0]
        raise ReportgenError(
            f"{self.where}: there is no {noun} {quoted(written)}. {suggestion(written, names, 'choices')}"
        )

    def _rule(self) -> str:
        gate, metric = self.gate, METRICS[self.gate.metric]
        unit = (" points" if gate.versus else "%") if metric.percent else ""
        limits = [
            f"{words} {limit * (100 if metric.percent else 1):.12g}{unit}".replace("-", "−")
            for words, limit in (("at least", gate.min), ("at most", gate.max))
            if limit is not None
        ]
        threshold = (
            gate.threshold if isinstance(gate.threshold, Rule | None) else wording.threshold(gate.threshold)
        )
        parts = [
            metric.title,
            gate.model and f"of {wording.named(gate.model)}",
            gate.label
            and ("for every class" if gate.label == "*" else f"for {self._class_name(self._classes()[0])}"),
            threshold is not None and f"at threshold {threshold}",
            gate.versus
            and f"minus that of {'the baseline' if self._against_baseline else wording.named(gate.versus)}",
            "is " + " and ".join(limits),
            gate.slice and f"in every slice by {self._slicing()}",
        ]
        return " ".join(part for part in parts if part) + (", over its whole interval" if gate.bound else "")

    def _outcome(self, worst: Data, checks: list[Data]) -> str:
        """What the worst check measured, and by how much it passes or fails."""
        gate, name = self.gate, self.gate.metric
        where = [wording.named(worst["model"])] if len({check["model"] for check in checks}) > 1 else []
        where += (
            [self._class_name(self.predictions.classes.index(worst["class"]))] if gate.label == "*" else []
        )
        where += [wording.named(worst["slice"])] if worst["slice"] else []
        failed = sum(not check["passed"] for check in checks)
        start = f"{failed} of {len(checks)} fail{'s' * (failed == 1)}; " if failed and len(checks) > 1 else ""
        start += f"{'worst' if failed else 'closest'} is {', '.join(where)}: " if where else ""
        if worst["margin"] is None:
            text = (
                f"{start}{'undefined' if worst['value'] is None else 'no interval'}, since {worst['reason']}"
            )
        else:
            shown = (
                wording.change_with_interval(name, worst | {"difference": worst["value"]})
                if gate.versus
                else wording.with_interval(name, worst)
            )
            size = (
                wording.change(name, worst | {"difference": abs(worst["margin"])}).lstrip("+")
                + " points" * METRICS[name].percent
            )
            verdict = (
                f"{'clears' if worst['passed'] else 'misses'} the limit by {size}"
                if worst["margin"]
                else "is at the limit"
            )
            text = f"{start}{shown}, {'whose interval' if gate.bound else 'which'} {verdict}"
        return text[0].upper() + text[1:] + "."

    def _class_name(self, index: int | None) -> str:
        return wording.named(self.predictions.names[self.predictions.classes[index or 0]])
