"""The keys of a model: where its predictions come from."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Tag, WithJsonSchema, model_validator

from reportgen.errors import quoted
from reportgen.labels import PLACEHOLDER
from reportgen.stats.scales import Scale

from .decisions import Thresholds
from .fields import AnyCase, Label, Name, Section, Text, key, shape

ScoreColumns = Annotated[
    Annotated[Name, Tag("<value>")] | Annotated[dict[Label, Name], Tag("<mapping>")], Discriminator(shape)
]

_SCALES = [str(scale) for scale in Scale if scale is not Scale.NEGATED]  # which `direction` stands for


def _written(scale: Any) -> Any:
    if scale not in _SCALES:
        raise ValueError(
            f"This should be {', '.join(map(repr, _SCALES[:-1]))} or {_SCALES[-1]!r}, not {quoted(scale)}."
        )
    return scale


WrittenScale = Annotated[Scale, BeforeValidator(_written), AnyCase, WithJsonSchema({"enum": _SCALES})]


class Model(Section):
    name: Name | None = key("What the page and the gates call the model.")
    prediction: Name | None = key(
        "The column of predicted labels; for multilabel, a pattern or a column of lists."
    )
    score: Name | None = key("The column with the positive class's score.")
    scores: ScoreColumns | None = key(
        "Every class's score: a pattern, a mapping from class to column, or a column of lists."
    )
    confidence: Name | None = key("The column with the predicted class's probability.")
    scale: WrittenScale = key("What the scores are.", Scale.PROBABILITY)
    direction: Annotated[Literal["higher", "lower"], AnyCase] = key(
        "Which raw scores mean positive: the higher, or the lower as with scorecard points.", "higher"
    )
    path: Text | None = key("Another file that holds this model's columns; needs dataset.id.")
    estimator: Annotated[Any, WithJsonSchema({"type": "string"})] = key(
        "The classifier to fit: a built-in name or a dotted class."
    )
    params: dict[str, Any] = key("The estimator's parameters.", {})
    file: Text | None = key("A saved, fitted model.")
    labels: dict[Label, Label] | None = key("The true label that each of the model's answers stands for.")
    invalid: Annotated[Literal["wrong"], AnyCase] | None = key(
        "wrong: an empty answer, or one outside the classes, is a mistake."
    )
    thresholds: Thresholds | None = key("This model's own thresholds.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        loaded = self.given("prediction", "score", "scores", "confidence")
        sources = loaded[:1] + self.given("estimator", "file")
        if not sources:
            raise ValueError("A model needs one of prediction, score, scores, estimator or file.")
        for clash in (sources, self.given("score", "scores", "confidence")):
            if len(clash) > 1:
                raise ValueError(
                    f"{clash[0]} and {clash[1]} do not go together. Keep one, or list two models."
                )
        if self.confidence and not self.prediction:
            raise ValueError("confidence needs prediction, the column of the labels that it refers to.")
        if self.confidence and self.scale is Scale.RAW:
            raise ValueError("confidence is a probability, so its scale cannot be raw.")
        if self.direction == "lower" and not (self.scale is Scale.RAW and self.given("score", "scores")):
            raise ValueError(
                "direction: lower is for a score column with scale: raw. If the column holds the other "
                "class's probability, make that class dataset.positive."
            )
        if self.scores == {}:
            raise ValueError("scores names no column. Give each class's, as in {cat: p_cat, dog: p_dog}.")
        if isinstance(self.scores, str) and self.scores.count(PLACEHOLDER) > 1:
            raise ValueError('scores is a pattern with one {class}, such as "p_{class}".')
        if self.labels and self.score and not self.prediction:
            raise ValueError("labels renames a model's answers, and a score names no class. Remove it.")
        if self.invalid and not self.prediction:
            raise ValueError("invalid goes with prediction, the column of the model's answers. Remove it.")
        if self.given("params") and self.estimator is None:
            raise ValueError("params goes with estimator. Remove it.")
        if stray := [] if loaded else self.given("scale", "path"):
            raise ValueError(f"{stray[0]} describes loaded predictions. Remove it.")
        return self

    @property
    def labels_only(self) -> bool:
        return bool(self.prediction) and not self.given("score", "scores", "confidence", "thresholds")

    @property
    def loaded(self) -> bool:
        return self.estimator is None and self.file is None
