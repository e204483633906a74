"""Would it hold on other rows?"""

from typing import TypedDict

from reportgen.checks import Check
from reportgen.results import Metrics, ModelResults, Number


class Training(TypedDict):
    rows: int
    metrics: Metrics


class Trained(TypedDict):
    training: Training


class Spread(TypedDict):
    mean: Number
    std: Number
    values: list[Number]


class Folds(TypedDict):
    folds: int
    names: list[str]
    rows: int
    metrics: dict[str, Spread]


class Folded(TypedDict):
    cross_validation: Folds


class TrainedModel(ModelResults, Trained): ...


class FoldedModel(ModelResults, Folded): ...


OVERFIT = Check[str | None]("overfit", "Does it do about as well as on its training rows?", "stability", 70)
