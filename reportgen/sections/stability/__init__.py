"""Would it hold on other rows?"""

from typing import NamedTuple, NotRequired, TypedDict

from reportgen.checks import Check
from reportgen.results import DifferenceData, Metrics, ModelResults, Number, PartResults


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


class ReferenceRows(TypedDict):
    name: str
    rows: int
    class_counts: dict[str, int]
    dropped: int
    trained_on: bool
    overlap: NotRequired[int]  # evaluated rows that are also in it


class HasReference(TypedDict):
    reference: ReferenceRows


class ReferenceFigures(PartResults):
    differences: dict[str, DifferenceData]  # evaluated minus reference
    psi: float


class AgainstReference(TypedDict):
    reference: ReferenceFigures


class PreviousReport(TypedDict):
    title: str
    version: str
    date: str
    rows: float
    confidence_level: float
    positive_rate: NotRequired[float]


class HasPrevious(TypedDict):
    previous: PreviousReport


class PreviousFigures(TypedDict):
    name: str
    threshold: float | None
    metrics: Metrics
    differences: dict[str, DifferenceData]  # now minus then
    same_labels: bool


class AgainstPrevious(TypedDict):
    previous: PreviousFigures


class ReferencedModel(ModelResults, AgainstReference): ...


class RepeatedModel(ModelResults, AgainstPrevious): ...


class TrainedModel(ModelResults, Trained): ...


class FoldedModel(ModelResults, Folded): ...


class ScoreShift(NamedTuple):
    """For a figure: the share of the reference's rows, and of the evaluated ones, between the edges."""

    model: str
    log_odds: bool
    edges: list[float]
    before: list[float]
    after: list[float]


class Fall(NamedTuple):
    """The metric that was tested, and its change, which need not be a fall."""

    metric: str
    gap: DifferenceData


WORSE_THAN_REFERENCE = Check[Fall](
    "worse_than_reference",
    "Does it do about as well as on the reference?",
    "stability",
    35,
    ("scores_reversed",),
)
WORSE_THAN_PREVIOUS = Check[Fall](
    "worse_than_previous",
    "Does it do about as well as in the previous report?",
    "stability",
    36,
    ("scores_reversed",),
)
OVERFIT = Check[str | None]("overfit", "Does it do about as well as on its training {rows}?", "stability", 70)
