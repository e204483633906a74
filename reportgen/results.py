"""The results as plain data: what `--json` writes and the page embeds.

These are the keys that every report has. Each section declares those that it adds in its own folder.
"""

import math
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from .checks import Severity, Status
from .sparse import SparseMatrix
from .stats.differences import Difference
from .stats.intervals import Estimate, Estimates

SCHEMA = 1

Number: TypeAlias = float | None  # None where it is undefined
Matrix: TypeAlias = list[Any] | SparseMatrix  # actual classes are rows; multilabel: a 2 by 2 for each label


class EstimateData(TypedDict):
    """`reason` says why there is no value, or no interval."""

    value: Number
    low: NotRequired[Number]
    high: NotRequired[Number]
    method: NotRequired[str | None]
    se: NotRequired[float]
    reason: NotRequired[str]


Metrics: TypeAlias = dict[str, EstimateData]


class DifferenceData(TypedDict):
    difference: Number
    low: Number
    high: Number
    p: Number
    method: str | None
    p_holm: NotRequired[Number]
    reason: NotRequired[str]


class Measurement(TypedDict):
    """A model's figures on some rows, at one threshold."""

    confusion: Matrix
    metrics: Metrics
    cross_fitted: NotRequired[Metrics]


class Risk(TypedDict):
    """A band of scores or a slice, set against all rows."""

    capture: Number  # its share of all events
    lift: Number
    understated: bool


class PartResults(TypedDict):
    """A measurement of a slice, a period or the like. One that is too small to be shown has only `rows`."""

    rows: int
    events: NotRequired[int]
    predicted: NotRequired[float]  # the mean probability of the positive class
    observed: NotRequired[EstimateData]  # its rate
    capture: NotRequired[Number]  # these three are a slice's `Risk`
    lift: NotRequired[Number]
    understated: NotRequired[bool]
    confusion: NotRequired[Matrix]
    metrics: Metrics
    cross_fitted: NotRequired[Metrics]


class FaultResults(TypedDict):
    """How a slice or a segment departs from the rest."""

    kind: str
    expected: float
    offset: float
    slope: Number
    p: float


class ClassResults(Measurement):
    support: float
    predicted: NotRequired[float]  # its mean probability, among several classes or labels


class ThresholdResults(Measurement):
    threshold: float | None  # None where each label or period has its own
    by_label: NotRequired[dict[str, float]]
    rule: NotRequired[dict[str, Any]]
    tuned_on: NotRequired[str]
    score: NotRequired[float]


class ModelResults(Measurement):
    name: str
    source: Literal["loaded", "fitted", "saved"]
    estimator: str | None
    features: list[str]
    scale: str | None
    direction: Literal["higher", "lower"]  # the scores that mean positive
    notes: list[str]
    threshold: float | None
    own_labels: bool
    per_class: dict[str, ClassResults]
    thresholds: list[ThresholdResults]


class Binning(TypedDict):
    width: float
    auc_error: float


class AboutRows(TypedDict):
    rows_read: int
    weightless: int
    weighted: bool
    groups: int | None
    effective_rows: float
    class_shares: dict[str, float]
    effective_counts: dict[str, float]
    min_slice_rows: int
    unit: list[str]
    binning: Binning | None


class BaselineResults(TypedDict):
    answer: list[str]
    metrics: Metrics
    best: Metrics
    always_negative: NotRequired[Metrics]
    always_positive: NotRequired[Metrics]
    lowest_cost: NotRequired[float]


class Comparison(TypedDict):
    a: str
    b: str
    metrics: dict[str, DifferenceData]
    only_a_right: float
    only_b_right: float


GateTest = TypedDict(
    "GateTest",
    {
        "model": str,
        "class": str | None,
        "slice": str | None,
        "cross_fitted": bool,
        "value": Number,
        "low": Number,
        "high": Number,
        "tested": Number,
        "limit": Number,
        "margin": Number,
        "passed": bool,
        "reason": str | None,
    },
)


class GateResult(TypedDict):
    metric: str
    passed: bool
    rule: str  # in words
    text: str  # what was measured, in words
    value: Number  # the tested figure of the test that comes out worst
    margin: Number  # by how much that one passes; negative if it fails
    checks: list[GateTest]


class Finding(TypedDict):
    code: str
    severity: Severity
    model: str | None
    text: str
    action: str
    section: str
    columns: list[str]


class CheckResult(TypedDict):
    code: str
    model: str | None
    status: Status


class InputFile(TypedDict):
    role: str
    name: str
    sha256: str


class Provenance(TypedDict):
    config_sha256: str | None
    data_sha256: str
    labels_sha256: str
    weights_sha256: str | None
    ids_sha256: str | None
    files: list[InputFile]
    versions: dict[str, str]
    seed: int
    overridden: list[str]  # the keys that --set gave
    config: dict[str, Any]  # as the user wrote it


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
    headline: list[str]
    data: AboutRows
    baseline: BaselineResults
    costs: dict[str, Any] | None  # as in the config
    models: list[ModelResults]
    comparisons: list[Comparison]
    gates: list[GateResult]
    passed: bool
    findings: list[Finding]
    checks: list[CheckResult]
    card: dict[str, str]
    provenance: Provenance


def number(value: Any) -> Number:
    return float(value) if math.isfinite(value) else None


def numbers(values: Any) -> list[Number]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def estimate_data(estimate: Estimate) -> EstimateData:
    if not estimate.defined:
        return {"value": None, "reason": estimate.reason}
    if math.isnan(estimate.low):
        return {"value": estimate.value, "low": None, "high": None, "method": None, "reason": estimate.reason}
    found = EstimateData(value=estimate.value, low=estimate.low, high=estimate.high, method=estimate.method)
    if estimate.se is not None:
        found["se"] = estimate.se
    return found


def metrics_data(estimates: Estimates) -> Metrics:
    return {name: estimate_data(estimate) for name, estimate in estimates.items()}


def difference_data(difference: Difference) -> DifferenceData:
    value, low, high, p = map(number, difference[:4])
    found = DifferenceData(difference=value, low=low, high=high, p=p, method=difference.method or None)
    if difference.reason:
        found["reason"] = difference.reason
    return found
