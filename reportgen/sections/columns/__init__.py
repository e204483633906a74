"""What does it rest on? Each column's own power and importance, and what differs from the earlier rows."""

from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from reportgen.checks import Check
from reportgen.predictions import KeyKind
from reportgen.results import Metrics, ModelResults, Number

Subject = Literal["column", "score", "classes"]


class ColumnResults(TypedDict):
    missing: float
    auc: Number
    psi: NotRequired[float]


class InspectedColumns(TypedDict):
    columns: dict[str, ColumnResults]


class Importance(TypedDict):
    importance: Metrics  # by column, the greatest first
    importance_metric: str
    importance_rows: int


class Searched(TypedDict):
    parameters: dict[str, Any]


class ImportanceModel(ModelResults, Importance): ...


class SearchedModel(ModelResults, Searched): ...


class Unshuffled(NamedTuple):
    """A model that failed on shuffled rows, and so has no importance."""

    model: str


class Bin(NamedTuple):
    name: str
    before: float
    after: float


class Move(NamedTuple):
    """Something that has moved surely and by much."""

    subject: Subject
    name: str  # of the column or the model
    kind: Literal["shifted", "new", "emptied"]
    size: float  # the index beyond chance
    title: str
    text: str
    bins: list[Bin]


class Drift(NamedTuple):
    compared: list[str]  # in words
    earlier: str  # what the page calls the other rows
    moves: list[Move]  # the largest first
    rate: str = ""  # a sure move in the positive rate that is too small to be among them, in words


DRIFT = Check[Drift]("drift", "Are the {rows} like the earlier ones?", "columns", 57)
# The evidence is the evaluated rows that are found in the earlier ones, by each kind of key.
OVERLAP = Check[dict[KeyKind, int]]("overlap", "Are the {rows} apart from the earlier ones?", "columns", 15)
# The evidence is the columns that give the answer away.
LEAK = Check[list[str]]("possible_leak", "Is it free of the signs of a leak?", "columns", 20)
