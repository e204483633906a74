"""The keys that say which rows there are: the dataset, its split and its folds."""

import codecs
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, field_validator, model_validator

from reportgen import limits
from reportgen.labels import PLACEHOLDER
from reportgen.stats.periods import Every

from .fields import AnyCase, Label, Labels, Name, Names, Section, Seed, Text, key, short_for


class Time(Section):
    column: Name = key("The column of dates.", ...)
    every: Annotated[Every, AnyCase] | None = key("A period's length; by default the finest that gives 24.")
    format: Text | None = key("How the dates are written, such as %d/%m/%Y.")

    @field_validator("format")
    @classmethod
    def _has_year(cls, written: str | None) -> str | None:
        if written is not None and written != "%s" and not re.search("%[YyG]", written):
            raise ValueError('A format holds a year, as "%d/%m/%Y" does; or it is "%s", for Unix time.')
        return written


def _tags(value: Any) -> Any:
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if value is None or isinstance(value, bool) or (isinstance(value, str) and value and not value.isalnum()):
        return value
    raise ValueError('This is true, false, or the separator between labels, such as "|" (in quotes).')


class Dataset(Section):
    path: Text | None = key("A table file, a glob of part files, or sklearn:NAME.")
    target: Name = key("The column of true labels; for multilabel, a pattern such as true_{class}.", ...)
    positive: Label | None = key("The positive class of a binary task.")
    classes: Labels | None = key(
        "Every class, in the order to show.", min_length=1, max_length=limits.CLASSES
    )
    ordered: bool = key(
        "Whether the classes are grades, in the order of classes or else of their numbers.", False
    )
    names: dict[Label, Name] = key("A display name for each label.", {})
    features: Names | None = key("The columns to fit on.", min_length=1)
    exclude: Names = key("Columns that are neither features nor inspected.", [])
    count: Name | None = key("The column that says how many identical rows a row stands for.")
    weight: Name | None = key("The column of sampling weights.")
    group: Name | None = key("The column that marks rows which are not independent, such as a patient.")
    id: Name | None = key("The column that joins a model's own file to this one.")
    time: Annotated[Time, short_for("column", Time)] | None = key("The column of dates, to follow over time.")
    missing: Annotated[Literal["error", "drop"], AnyCase] = key(
        "What to do with rows that lack a label or a prediction.", "error"
    )
    ignore: Labels = key("True labels that mark a row as unlabelled, such as -100.", [])
    tags: Annotated[bool | str | None, BeforeValidator(_tags)] = key(
        'Cells hold several labels: their separator, or true for ["a", "b"]; false for plain classes.'
    )
    columns: Names | None = key("Column names, for a file with no header.", min_length=1)
    encoding: Name = key("The encoding of text files.", "utf-8")
    sheet: Name | None = key("The sheet of an xlsx file.")
    unit: Names = key(
        "What a row is, in the singular or as [person, people].", ["row", "rows"], min_length=1, max_length=2
    )

    @field_validator("unit")
    @classmethod
    def _with_plural(cls, words: list[str]) -> list[str]:
        regular = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh)$", r"\1e", words[0])) + "s"
        return [*words, regular][:2]

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            b"a".decode(name, "ignore")
        except (LookupError, ValueError):
            raise ValueError(f"{name!r} is not a text encoding. Try cp1252, latin-1 or utf-16.") from None
        return codecs.lookup(name).name

    @property
    def patterned(self) -> bool:
        """Whether the target is a pattern of columns, one for each label."""
        return PLACEHOLDER in self.target

    @property
    def multilabel(self) -> bool:
        """Whether the config says so. A target column of lists says so too."""
        return self.patterned or bool(self.tags)


class Split(Section):
    test_size: float = key("The holdout's share of the rows, or its number of rows.", 0.25, gt=0)
    seed: Seed | None = key("The seed of the split; by default the top-level seed.")
    stratify: bool = key("Whether each class keeps its share.", True)
    column: Name | None = key("The column that holds your own split.")
    test: Label | None = key("The value of that column that marks the holdout.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        own, drawn = self.given("column", "test"), self.given("test_size", "seed", "stratify")
        if len(own) == 1:
            raise ValueError("Your own split needs both keys, as in {column: part, test: holdout}.")
        if own and drawn:
            raise ValueError(f"{drawn[0]} has no effect on your own split. Remove it.")
        if self.test_size >= 1 and self.test_size % 1:
            raise ValueError("test_size is a share below 1 or a whole number of rows.")
        return self


class CrossValidation(Section):
    folds: int | None = key("For fitted models: the number of folds.", ge=2, le=limits.FOLDS)
    shuffle: bool = key("Whether rows are shuffled before they are folded.", True)
    fold: Name | None = key("The column that gives each row's fold.")
    path: Text | None = key("Another file of out-of-fold predictions, with the same column names.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.given("folds", "fold")) != 1 or (self.path and not self.fold):
            raise ValueError("Give either folds (a number, for fitted models) or fold (a column).")
        return self


class Reference(Section):
    path: Text | None = key("A table file of earlier labelled rows, with the same columns.")
    value: Label | None = key("The value of split.column that marks the earlier rows.")
    name: Name | None = key("What the page calls these rows.")
    sheet: Name | None = key("The sheet of its xlsx file; by default that of the dataset.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.value and (others := self.given("path", "sheet")):
            raise ValueError(f"{others[0]} and value do not go together. Keep one.")
        return self
