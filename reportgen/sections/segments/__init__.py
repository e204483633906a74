"""For whom does it fail, among all the rows that a short rule on the inspected columns can pick out?"""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check
from reportgen.results import FaultResults, ModelResults, Number, PartResults


class Segment(PartResults):
    rule: str
    columns: list[str]
    share: float
    mistake_share: Number
    fault: FaultResults


class Segmented(TypedDict):
    segments: list[Segment]


class SegmentedModel(ModelResults, Segmented): ...


class Searched(NamedTuple):
    columns: int
    sentences: list[str]  # one for each segment
    has_scores: bool


WEAK_SEGMENT = Check[Searched](
    "weak_segment",
    "Is it free of weak segments in the inspected columns?",
    "segments",
    52,
)
