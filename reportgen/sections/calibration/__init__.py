"""Can the probabilities be believed?"""

from typing import Literal, NamedTuple, TypedDict

from reportgen.checks import Check
from reportgen.results import EstimateData, ModelResults, Number, Risk
from reportgen.sections.thresholds import BinnedModel
from reportgen.stats.calibration import Certainties


class CurvePoint(TypedDict):
    predicted: float
    observed: float
    low: Number
    high: Number


class Bin(CurvePoint):
    share: float


SmoothCurve = list[CurvePoint]


class Calibrated(TypedDict):
    reliability: list[Bin]
    calibration_curve: SmoothCurve


class CalibratedLabels(TypedDict):
    calibration_curves: dict[str, SmoothCurve]


class Band(Risk):
    edges: list[Number]  # the lower and the upper, as thresholds; None where the band is open
    rows: int
    events: int
    predicted: Number
    observed: EstimateData


class Banded(TypedDict):
    bands: list[Band]


class CalibratedModel(BinnedModel, Calibrated): ...


class CalibratedLabelsModel(ModelResults, CalibratedLabels): ...


class BandedModel(ModelResults, Banded): ...


FaultKind = Literal[
    "backwards",
    "too high overall",
    "too low overall",
    "too extreme",
    "too timid",
    "off",  # in one run of scores
    "certain",  # an exact 0 or 1 is contradicted
]


class Fault(NamedTuple):
    kind: FaultKind
    stated: float = 0.0  # the mean probability of the rows that show it
    observed: float = 0.0
    label: str | None = None  # the class whose own probability it is about


class Belief(NamedTuple):
    """The evidence of the check."""

    faults: list[Fault]  # the main one first, and at most one for each class
    certainties: Certainties | None  # of the positive class's probability, or of the confidence
    rarer_outcomes: float  # effective rows; multilabel: of the median label
    untold: list[str]  # the classes that have too few rows to tell


MISCALIBRATED = Check[Belief | None](
    "miscalibrated",
    "Can the probabilities be believed?",
    "calibration",
    80,
    ("scores_reversed", "classes_swapped"),
)
ENOUGH = 100  # effective rows of either outcome, below which a fault that matters is often missed
