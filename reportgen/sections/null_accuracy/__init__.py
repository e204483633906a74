"""What does guessing get, and does the model beat it?"""

from typing import NamedTuple, TypedDict

from reportgen.checks import Check, Side
from reportgen.results import DifferenceData, ModelResults


class VersusNull(TypedDict):
    versus_null: DifferenceData


class TestedModel(ModelResults, VersusNull): ...


class Skill(NamedTuple):
    """Where the model surely stands against guessing."""

    accuracy: Side  # against the commonest answer
    ranking: Side  # AUC against chance
    primary: Side  # the primary metric against its baseline; ABOVE is better
    follows_truth: bool  # whether its answers are surely related to the truth


BEATS_BASELINE = Check[Skill](
    "no_better_than_baseline", "Does it beat guessing?", "null-accuracy", 30, ("scores_reversed",)
)
IMBALANCE = Check[float]("class_imbalance", "Are the classes of comparable size?", "null-accuracy", 120)
