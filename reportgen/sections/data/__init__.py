"""What was it measured on, and can those rows bear the figures?"""

from typing import TypedDict

from reportgen.checks import Check
from reportgen.results import ModelResults


class Unanswered(TypedDict):
    accuracy_with_unanswered: float  # if the rows that were dropped for lack of its prediction count as wrong


class UnansweredModel(ModelResults, Unanswered): ...


ROWS_DROPPED = Check[int]("rows_dropped", "Was every {row} used?", "data", 90)
TOO_FEW_EVENTS = Check[list[str]]("few_events", "Has every class enough {rows}?", "data", 60)
