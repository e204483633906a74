"""For whom does it fail, among the slices that the config asks for?"""

from typing import TypedDict

from reportgen.checks import Check
from reportgen.results import ModelResults, PartResults


class Weakness(TypedDict):
    metric: str
    rest: float
    p_holm: float


class Slice(PartResults):
    weak: list[Weakness]


class Sliced(TypedDict):
    slices: dict[str, dict[str, Slice]]


class SlicedModel(ModelResults, Sliced): ...


WEAK_SLICE = Check[list[tuple[str, str]]]("weak_slice", "Does it work as well in every slice?", "slices", 50)
