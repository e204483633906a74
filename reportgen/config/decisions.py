"""The keys that turn scores into answers and price them: thresholds and costs."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from reportgen import limits
from reportgen.stats.periods import Every

from .fields import AnyCase, Label, Name, Section, Share, as_list, key, shape


class Rule(Section):
    maximize: Annotated[Literal["f1", "gmean", "youden", "mcc"], AnyCase] | None = key(
        "The threshold with the best such figure."
    )
    minimize: Annotated[Literal["expected_cost"], AnyCase] | None = key(
        "The cheapest threshold; needs costs."
    )
    recall: Share | None = key("The highest threshold that reaches this recall.")
    precision: Share | None = key("The lowest threshold that reaches this precision.")
    specificity: Share | None = key("The lowest threshold that reaches this specificity.")
    alert_rate: Share | None = key("The lowest threshold that flags at most this share of rows.")
    top: int | None = key("Flag at most this many rows, those with the highest scores.", ge=1)
    per: Annotated[Every, AnyCase] | None = key("With top and dataset.time: that many in each such period.")

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if len(self.written) != (2 if self.top and self.per else 1) or (self.per and not self.top):
            raise ValueError(
                "A rule has one key, such as {maximize: f1} or {recall: 0.9}; only top takes per."
            )
        return self

    @property
    def written(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.given(*type(self).model_fields)}

    @property
    def aim(self) -> tuple[str, Any]:
        return next(iter(self.written.items()))

    def __str__(self) -> str:
        return "{" + ", ".join(f"{name}: {value}" for name, value in self.written.items()) + "}"


Threshold = Annotated[
    Annotated[float, Tag("<value>")] | Annotated[Rule, Tag("<mapping>")], Discriminator(shape)
]
Thresholds = Annotated[
    list[Threshold],
    Field(min_length=1, max_length=limits.THRESHOLDS),
    BeforeValidator(as_list, json_schema_input_type=list[Threshold] | Threshold),
]


def _prevalence(share: float) -> float:
    if not 1e-9 <= share <= 1 - 1e-9:
        raise ValueError("A prevalence lies between 0 and 1. Write 5% as 0.05.")
    return share


Prevalence = Annotated[float, AfterValidator(_prevalence)]
Prevalences = Annotated[
    list[Prevalence],
    Field(max_length=limits.PREVALENCES),
    BeforeValidator(as_list, json_schema_input_type=list[Prevalence] | Prevalence),
]
Bands = Annotated[
    Annotated[int, Field(ge=2, le=limits.BANDS), Tag("<value>")]
    | Annotated[list[float], Field(min_length=1, max_length=limits.BANDS), Tag("<list>")],
    Discriminator(lambda value: "<list>" if isinstance(value, list | tuple) else "<value>"),
]

Price = Annotated[float, Field(ge=0, le=1e15)]


class Amount(Section):
    column: Name = key("The column that holds each row's amount.", ...)
    times: float = key("What a mistake costs for each unit of the amount.", 1.0, gt=0, le=1e15)


Cost = Annotated[Annotated[Price, Tag("<value>")] | Annotated[Amount, Tag("<mapping>")], Discriminator(shape)]


class Costs(Section):
    false_positive: Cost | None = key("The cost of one false alarm: a number, or {column, times}.")
    false_negative: Cost | None = key("The cost of one miss: a number, or {column, times}.")
    matrix: dict[Label, dict[Label, Price]] = key(
        "In place of those: the cost by actual, then predicted class.", {}
    )
    default: Price = key("The cost of a mistake that the matrix does not list.", 1.0)

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        by_kind = self.given("false_positive", "false_negative")
        if len(by_kind) != (0 if self.given("matrix", "default") else 2):
            raise ValueError("Give either false_positive and false_negative, or matrix.")
        listed = [cost for row in self.matrix.values() for cost in row.values()]
        if not any([self.false_positive, self.false_negative] if by_kind else [self.default, *listed]):
            raise ValueError("At least one cost must be above 0.")
        return self


class Accept(Section):
    accuracy: Share = key("Accept the most confident answers, as many as reach this accuracy.", ...)
