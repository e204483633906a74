"""What if the cut moved?"""

from typing import NotRequired, TypedDict

from reportgen.checks import Check
from reportgen.results import Measurement, ModelResults, Number


class Histogram(TypedDict):
    log_odds: bool
    edges: list[float]
    negatives: list[float]
    positives: list[float]


class Binned(TypedDict):
    histogram: Histogram


class Sweep(TypedDict):
    thresholds: list[float]
    tn: list[float]
    fp: list[float]
    fn: list[float]
    tp: list[float]
    treat_all: NotRequired[list[Number]]
    metrics: dict[str, list[Number]]


class BestThreshold(Measurement):
    threshold: float
    score: float
    value: float


class Swept(TypedDict):
    sweep: Sweep
    best_thresholds: NotRequired[dict[str, BestThreshold]]


class BinnedModel(ModelResults, Binned): ...


class SweptModel(BinnedModel, Swept): ...


TUNED_HERE = Check[list[float]](
    "threshold_tuned_here", "Was the threshold chosen without these rows?", "thresholds", 110
)
