"""Is it getting worse?"""

from typing import Literal, NamedTuple, TypedDict

from reportgen.checks import Check
from reportgen.results import DifferenceData, EstimateData, ModelResults, PartResults


class Timeline(TypedDict):
    column: str
    every: str
    positions: dict[str, int]  # of each measured period in the calendar, counted from the first of them
    undated: int  # rows with no date
    withheld: int  # rows in periods too small to be measured


class HasTime(TypedDict):
    time: Timeline


class Followed(TypedDict):
    periods: dict[str, PartResults]


class FollowedModel(ModelResults, Followed): ...


class Contrast(NamedTuple):
    """One figure in some periods, against the same in others."""

    metric: str
    periods: list[str]
    others: list[str]
    there: EstimateData
    elsewhere: EstimateData
    gap: DifferenceData


# "rate" is to raw scores what "calibration" is to probabilities.
Moved = Literal[
    "constant", "no ranking", "ranking", "calibration", "rate", "mistakes", "difficulty", "class mix"
]


class Change(NamedTuple):
    """`moved` is None where nothing did, and the contrast is then of the last third with the first."""

    moved: Moved | None
    contrast: Contrast


CHANGED_OVER_TIME = Check[Change]("changed_over_time", "Does it hold steady over time?", "over-time", 37)
