"""Is acting on it worth it?"""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check, Side
from reportgen.results import DifferenceData, EstimateData, Metrics, ModelResults, Number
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


class Saving(TypedDict):
    saved: EstimateData  # over all evaluated rows, against the cheapest constant answer


class SavingModel(ModelResults, Saving): ...


class AcceptanceCurve(TypedDict):
    coverage: list[float]
    accuracy: list[float]
    low: list[Number]
    high: list[Number]


class Accepting(TypedDict):
    acceptance: AcceptanceCurve


class AcceptingModel(ModelResults, Accepting): ...


class Accepted(TypedDict):
    target: float
    threshold: float | None  # the least confidence that is accepted; None where none reaches the target
    tuned_on: str
    referred: int  # rows that go to people
    metrics: Metrics


class Accepts(TypedDict):
    accept: Accepted


class AcceptedModel(AcceptingModel, Accepts): ...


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
