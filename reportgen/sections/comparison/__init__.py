"""Is one model surely better, and where is it worse?"""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check
from reportgen.results import DifferenceData


class Leader(TypedDict):
    metric: str  # the primary one or, if a model lacks that, accuracy
    models: list[str]  # with the best figure; several tie
    surely_ahead_of: list[str]


class Compared(TypedDict):
    leader: Leader


class Setback(NamedTuple):
    """A slice in which the leading model is surely behind another."""

    slicing: str
    slice: str
    rival: str
    gap: DifferenceData


WORSE_IN_SLICE = Check[list[Setback]](
    "worse_in_slice", "Is the leading model no worse in any slice?", "comparison", 55
)
