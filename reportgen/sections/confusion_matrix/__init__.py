"""Which mistakes does it make?"""

from typing import TypedDict

from reportgen.checks import Check
from reportgen.results import ModelResults


class ConfusedPair(TypedDict):
    actual: str
    predicted: str
    count: float
    share: float  # of the actual class


class Confusions(TypedDict):
    top_confusions: list[ConfusedPair]


class Invalid(TypedDict):
    invalid: list[float]  # by true class


class InvalidModel(ModelResults, Invalid): ...


class ConfusedModel(ModelResults, Confusions): ...


SWAPPED = Check[list[str]](
    "classes_swapped", "Do the answers name the classes as the labels do?", "confusion-matrix", 12
)
NEVER_PREDICTED = Check[list[str]](
    "class_never_predicted",
    "Is every class predicted at times?",
    "confusion-matrix",
    40,
    ("scores_reversed", "no_better_than_baseline"),
)
UNKNOWN_ANSWERS = Check[list[str]](
    "unknown_answers", "Is every answer a class that occurs?", "confusion-matrix", 45
)
