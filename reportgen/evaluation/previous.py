"""The previous report's figures, which any release may have stored."""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed
from reportgen.results import Results
from reportgen.stats.catalogue import METRICS
from reportgen.stats.intervals import Estimate
from reportgen.stats.unpaired import Measured
from reportgen.stored import read_results, refusing_damage

from .thresholds import Point

_ABSENT = "the previous report does not have it"


@dataclass(frozen=True)
class Previous:
    path: Path
    where: str
    sha256: str
    results: Results

    def models_for(self, now: Results) -> dict[str, "PreviousModel"]:
        """By the present name. Models match by name, or one with one."""
        then = self.results
        with refusing_damage(self.path):
            positive = then.get("positive")
            related = set(then["classes"]) & set(now["classes"])
        if then["task"] != now["task"] or positive != now["positive"] or not related:
            raise ReportgenError(
                f"{self.where}: that report is about {_task(then)}, and this one about {_task(now)}. Name a "
                "report of the same task."
            )
        stored, names = {model["name"]: model for model in then["models"]}, [m["name"] for m in now["models"]]
        if len(stored) == len(names) == 1:
            stored = dict(zip(names, stored.values()))
        if not stored.keys() & set(names):
            raise ReportgenError(
                f"{self.where}: its models are {listed(stored)}, and none has the name of one here "
                f"({listed(names)}). Give the model its earlier name."
            )
        return {name: PreviousModel(self, stored[name], now) for name in names if name in stored}


def read_previous(config: Config) -> Previous | None:
    if config.previous is None:
        return None
    path, where = config.resolve(config.previous), config.where("previous")
    try:
        results = read_results(path)
    except ReportgenError as error:
        raise ReportgenError(f"{where}: {error}") from None
    return Previous(path, where, hashlib.sha256(path.read_bytes()).hexdigest(), results)


@dataclass(frozen=True)
class PreviousModel:
    report: Previous
    stored: Any  # its results, whose shape is checked only as they are used
    now: Results

    def measured(
        self,
        name: str,
        point: Point,
        configured: bool = False,
        label: str | None = None,
        part: tuple[str, str] | None = None,
    ) -> Measured:
        """A figure to set against one at `point`: at the operating point or, if `configured`, the same entry
        of `thresholds`. `label` is a class, and `part` an entry of `slices` with one of its slices."""
        then = self.report.results
        with refusing_damage(self.report.path):
            holder = self._holder(point if configured else None, label, part)
            estimate = _estimate(holder, name)
            if name == "expected_cost" and then.get("costs") != self.now["costs"]:
                estimate = Estimate(math.nan, reason="the previous report has other costs")
            if name == "net_benefit" and holder.get("threshold", self.stored["threshold"]) != point.threshold:
                estimate = Estimate(math.nan, reason="the previous report has another threshold")
            budget = point.rule and point.rule.top and not point.rule.per and METRICS[name].kind != "scores"
            if budget and not math.isclose(then["rows"], self.now["rows"], rel_tol=0.1):
                estimate = Estimate(
                    math.nan, reason="the budget is another share of the previous report’s rows"
                )
            if not 0 < then["confidence_level"] < 1:
                raise ValueError("no level")
            data = then["data"]
            degrees = max(data["effective_rows"] - 1, 1) if data["weighted"] or data["groups"] else math.inf
            return Measured(estimate, then["confidence_level"], degrees)

    def _holder(self, point: Point | None, label: str | None, part: tuple[str, str] | None) -> Any:
        """Classes and slices are stored at the operating point alone, and never together."""
        if point:
            key, wanted = ("rule", point.rule.written) if point.rule else ("threshold", point.threshold)
            entry: Any = next((entry for entry in self.stored["thresholds"] if entry.get(key) == wanted), {})
            if entry.get("confusion") != self.stored["confusion"]:
                return {} if label is not None or part else entry
        if label is not None:
            return {} if part else self.stored["per_class"].get(label, {})
        return self.stored.get("slices", {}).get(part[0], {}).get(part[1], {}) if part else self.stored


def _estimate(holder: Any, name: str) -> Estimate:
    """The first release gave a figure at a tuned threshold no interval but the cross-fitted one."""
    figure = holder.get("metrics", {}).get(name, {"value": None, "reason": _ABSENT})
    reason = str(figure.get("reason", ""))
    if figure["value"] is None:
        return Estimate(math.nan, reason=reason if reason == _ABSENT else f"in the previous report {reason}")
    value = float(figure["value"])
    ends = figure if figure.get("low") is not None else holder.get("cross_fitted", {}).get(name, {})
    if ends.get("low") is None:
        return Estimate(value, reason=reason)
    return Estimate(value, min(float(ends["low"]), value), max(float(ends["high"]), value), "as stored")


def _task(results: Results) -> str:
    if results["task"] == "binary":
        return f"finding {listed([results.get('positive')])}"
    return f"the {'labels' if results['task'] == 'multilabel' else 'classes'} {listed(results['classes'], 4)}"
