"""For whom does it fail, among groups that should be treated alike? It measures, and gives no verdict."""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check
from reportgen.results import Metrics, ModelResults
from reportgen.stats.catalogue import METRICS

RATIO = "favourable_ratio"
BASE_RATE = "base_rate"
COMPARED = {name: metric.compares for name, metric in METRICS.items() if metric.compares}


class Group(TypedDict):
    rows: int
    metrics: Metrics  # against the group that the others are held to
    rates: Metrics  # its own shares: the base rate, and each that a metric compares
    disparities: list[str]  # the metrics in which it differs surely and by much


class Grouped(TypedDict):
    fairness: dict[str, dict[str, Group]]


class GroupedModel(ModelResults, Grouped): ...


class Grouping(TypedDict):
    against: str | None
    favourable: str
    label: str  # the class whose base rate, recall, false positive rate and precision are given
    withheld: int
    base_rates_differ: bool


class Groupings(TypedDict):
    fairness: dict[str, Grouping]


class Disparity(NamedTuple):
    column: str
    group: str
    metric: str
    size: float  # the gap between the two shares


# The evidence has the gravest first.
DISPARITY = Check[list[Disparity]]("disparity", "Does it treat the compared groups alike?", "fairness", 54)
