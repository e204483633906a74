"""The results as plain data: what `--json` writes, the page embeds and every output is rendered from."""

import base64
import gzip
import json
import math
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from .stats.intervals import Estimate, Estimates

SCHEMA = 1

Number: TypeAlias = float | None  # None where it is undefined
Matrix: TypeAlias = list[Any]  # actual classes are rows; multilabel: one 2 by 2 matrix for each label
Data: TypeAlias = dict[str, Any]


class Figure(TypedDict):
    """An estimate. `reason` says why it has no value, or no interval."""

    value: Number
    low: NotRequired[Number]
    high: NotRequired[Number]
    method: NotRequired[str | None]
    se: NotRequired[float]
    reason: NotRequired[str]


Metrics: TypeAlias = dict[str, Figure]


class Gap(TypedDict):
    """A paired difference."""

    difference: Number
    low: Number
    high: Number
    p: Number
    method: str | None
    p_holm: NotRequired[Number]
    reason: NotRequired[str]


class Finding(TypedDict):
    code: str
    severity: Literal["alarm", "caution", "note"]
    model: str | None
    text: str
    action: str
    section: str


class GateResult(TypedDict):
    metric: str
    passed: bool
    rule: str  # in words
    text: str  # what was measured, in words
    value: Number  # the tested figure of the check that comes out worst
    margin: Number  # by how much that one passes; negative if it fails
    checks: list[Data]


class Results(TypedDict):
    schema: int
    title: str
    description: str | None
    task: str
    rows: int
    dropped: int
    classes: list[str]
    positive: str | None
    names: dict[str, str]
    class_counts: dict[str, int]
    null_accuracy: float
    confidence_level: float
    data: Data
    baseline: Data
    costs: Data | None
    models: list[Data]
    comparisons: list[Data]
    gates: list[GateResult]
    passed: bool
    findings: list[Finding]
    card: dict[str, str]
    provenance: Data


def number(value: Any) -> Number:
    return float(value) if math.isfinite(value) else None


def numbers(values: Any) -> list[Number]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def figure(estimate: Estimate) -> Figure:
    if not estimate.defined:
        return {"value": None, "reason": estimate.reason}
    if math.isnan(estimate.low):
        return {"value": estimate.value, "low": None, "high": None, "method": None, "reason": estimate.reason}
    found = Figure(value=estimate.value, low=estimate.low, high=estimate.high, method=estimate.method)
    if estimate.se is not None:
        found["se"] = estimate.se
    return found


def figures(estimates: Estimates) -> Metrics:
    return {name: figure(estimate) for name, estimate in estimates.items()}


def honest(holder: Data) -> Metrics:
    """A model's, threshold's, class's or slice's metrics, cross-fitted where the threshold was tuned here."""
    return {**holder["metrics"], **holder.get("cross_fitted", {})}


def to_json(results: Results) -> str:
    return json.dumps(results, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def pack(results: Results) -> str:
    """For the page: gzip, since a thousand classes have a million cells, then base64."""
    packed = bytearray(gzip.compress(to_json(results).encode(), compresslevel=6, mtime=0))
    packed[9] = 255  # the header's operating system, which would differ between machines
    return base64.b64encode(packed).decode()
