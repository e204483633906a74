"""Is acting on it worth it?"""

from typing import TypedDict

from reportgen.results import Number
from reportgen.sections.thresholds import SweptModel


class Gains(TypedDict):
    gain: list[Number]
    lift_by_decile: list[Number]


class GainModel(SweptModel, Gains): ...
