"""Which classes suffer? For grades, how far off are the answers, and in which direction?"""

from typing import TypedDict

from reportgen.results import DifferenceData, ModelResults


class Distance(TypedDict):
    off: int  # grades too high; negative if too low
    share: float


class Graded(TypedDict):
    distances: list[Distance]
    lean: DifferenceData  # the share graded too high minus the share graded too low


class GradedModel(ModelResults, Graded): ...
