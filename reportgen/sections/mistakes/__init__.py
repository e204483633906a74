"""What do the mistakes look like? Single rows are listed only where `examples` asks for them."""

from typing import NotRequired, TypedDict

from reportgen.results import ModelResults


class Example(TypedDict):
    row: int
    dataset_row: int
    id: str | None
    actual: str | list[str]
    predicted: str | list[str]
    score: float | None
    outcomes: list[str]
    invalid: NotRequired[bool]  # whether `predicted` is the model's own text, which is no class
    shown: NotRequired[dict[str, str]]


class Confusion(TypedDict):
    """With several labels, a missed one has no `predicted` and a wrongly added one no `actual`. The
    invalid answers have neither."""

    actual: str | None
    predicted: str | None
    rows: int
    mistakes: list[Example]


class Examples(TypedDict):
    first: list[Example]
    mistakes: list[Example]
    wrong: int
    confusions: list[Confusion]


class Listed(TypedDict):
    examples: Examples


class ListedModel(ModelResults, Listed): ...
