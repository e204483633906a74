"""What do the mistakes look like? Single rows are listed only where `examples` asks for them."""

from typing import TypedDict

from reportgen.results import ModelResults


class Example(TypedDict):
    row: int
    id: str | None
    actual: str | list[str]
    predicted: str | list[str]
    score: float | None
    outcomes: list[str]


class Examples(TypedDict):
    first: list[Example]
    mistakes: list[Example]


class Listed(TypedDict):
    examples: Examples


class ListedModel(ModelResults, Listed): ...
