"""What if the cut moved?"""

from typing import NamedTuple, NotRequired, TypedDict

from reportgen.checks import Check
from reportgen.predictions import Surface
from reportgen.results import Measurement, ModelResults, Number
from reportgen.stats.arrays import Array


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


class Map(NamedTuple):
    """A two-feature model's answers over the plane. Its surface has single rows only with `examples`."""

    model: str
    surface: Surface
    regions: dict[int, Array]  # otherwise, for each class with enough rows, its `enclosed_share`


TUNED_HERE = Check[list[int]](
    "threshold_tuned_here", "Was the threshold chosen without these {rows}?", "thresholds", 110
)
