"""For whom does it fail, among the slices that the config asks for?"""

from typing import NotRequired, TypedDict

from reportgen.checks import Check
from reportgen.results import FaultResults, ModelResults, PartResults


class Weakness(TypedDict):
    metric: str
    rest: float
    p_holm: float


class Slice(PartResults):
    weak: list[Weakness]
    fault: NotRequired[FaultResults]


class Sliced(TypedDict):
    slices: dict[str, dict[str, Slice]]


class SlicedModel(ModelResults, Sliced): ...


class BinnedColumns(TypedDict):
    binned_columns: list[str]


# The evidence is each slice at fault, by its entry and its value, the surest first.
WEAK_SLICE = Check[list[tuple[str, str]]]("weak_slice", "Does it work as well in every slice?", "slices", 50)
