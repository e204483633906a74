"""Can the probabilities be believed?"""

from typing import Literal, NamedTuple, TypedDict

from reportgen.checks import Check
from reportgen.results import Number
from reportgen.sections.thresholds import BinnedModel


class Bin(TypedDict):
    share: float
    predicted: float
    observed: float
    low: Number
    high: Number


class Calibrated(TypedDict):
    reliability: list[Bin]


class CalibratedModel(BinnedModel, Calibrated): ...


class Fault(NamedTuple):
    kind: Literal["too high overall", "too low overall", "too extreme", "too timid", "off"]
    detail: str  # in words


MISCALIBRATED = Check[Fault | None](
    "miscalibrated",
    "Can the probabilities be believed?",
    "calibration",
    80,
    ("scores_reversed", "scores_are_labels"),
)
