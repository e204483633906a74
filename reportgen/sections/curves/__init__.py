"""How well do the scores rank the rows, whatever the threshold?"""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check, Side
from reportgen.results import ModelResults, Number
from reportgen.sections.thresholds import SweptModel


class Curve(TypedDict):
    fpr: list[Number]
    recall: list[Number]
    precision: list[Number]


class Ranked(TypedDict):
    curve: Curve


class RankedByClass(TypedDict):
    class_curves: dict[str, Curve]


class RankedModel(SweptModel, Ranked): ...


class RankedByClassModel(ModelResults, RankedByClass): ...


class Direction(NamedTuple):
    """Which way the scores run."""

    metric: str | None  # the model's AUC; None where it has no scores
    overall: Side  # against chance
    reversed_classes: list[str]


REVERSED = Check[Direction]("scores_reversed", "Do the scores run the right way?", "curves", 10)
SCORES_ARE_LABELS = Check[bool](
    "scores_are_labels", "Are the scores graded, not all or nothing?", "curves", 100
)
