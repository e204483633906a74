"""Is acting on it worth it?"""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check, Side
from reportgen.results import DifferenceData, Metrics, ModelResults, Number
from reportgen.sections.thresholds import SweptModel


class Gains(TypedDict):
    gain: list[Number]
    lift_by_decile: list[Number]


class GainModel(SweptModel, Gains): ...


class AtPrevalence(TypedDict):
    prevalence: float
    metrics: Metrics


class Transported(TypedDict):
    at_prevalence: list[AtPrevalence]


class TransportedModel(ModelResults, Transported): ...


class Worth(NamedTuple):
    """The model against the best constant answer, by cost or, without costs, by net benefit."""

    metric: str
    side: Side  # ABOVE is better
    gap: DifferenceData
    answer: str  # that constant answer's class
    constant: float  # and its figure


COSTLIER = Check[Worth | None](
    "costlier_than_constant",
    "Does it cost less than a constant answer?",
    "usefulness",
    25,
    ("scores_reversed",),
)
