"""The results as a section's view sees them, and what it hands to its template."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from reportgen import wording as w
from reportgen.checks import Answer, Answers, Check, E
from reportgen.results import EstimateData, ModelResults, Results, ThresholdResults
from reportgen.stats.catalogue import METRICS, in_table
from reportgen.stats.metric import In
from reportgen.vocabulary import Vocabulary

from .chart import Chart, look
from .table import Cell, Table

T = TypeVar("T")
M = TypeVar("M", bound=ModelResults)

TABLE_CLASSES = 20  # with more, the whole matrix is a picture and the table shows the worst of it
_CLASS_ROWS = 1000  # over all models; the rest are in the downloads
_LONG_LEAD = 240  # characters, past which it is set smaller
_AIMS = {"f1": "highest F1", "gmean": "highest G-mean", "youden": "highest Youden’s J", "mcc": "highest MCC"}


@dataclass(frozen=True)
class Lead:
    """A section's answer: one sentence, or one for each model."""

    text: str = ""
    by_model: Sequence[tuple[Cell, str]] = ()

    @property
    def long(self) -> bool:
        return len(self.text) > _LONG_LEAD


@dataclass(kw_only=True)
class Shown:
    """What a section's template lays out. A section with more to show has a subclass."""

    lead: Lead = field(default_factory=Lead)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    title: str = ""  # where it differs from the section's usual one

    @property
    def beside(self) -> list[Table]:
        """The table that fills the place which an odd number of figures leaves."""
        slim = [table for table in self.tables if table.slim]
        return slim[:1] if len(self.charts) % 2 == 1 else []

    @property
    def below(self) -> list[Table]:
        return [table for table in self.tables if table not in self.beside]

    def all_charts(self) -> list[Chart]:
        lists = [value for own in fields(self) if isinstance(value := getattr(self, own.name), list)]
        return [item for items in lists for item in items if isinstance(item, Chart)]


class View(Vocabulary):
    def __init__(self, results: Results, answers: Answers, drawn: Sequence[object] = ()) -> None:
        super().__init__(results)
        self.models, self.answers, self._drawn = results["models"], answers, drawn
        self.alpha = 1 - results["confidence_level"]

    # What was measured

    def having(self, kind: type[M]) -> list[M]:
        """The models whose results have the keys of this TypedDict."""
        return [cast(M, model) for model in self.models if _has_keys(model, kind)]

    def as_kind(self, model: ModelResults, kind: type[M]) -> M | None:
        """This model, if its results have the keys of the TypedDict."""
        return cast(M, model) if _has_keys(model, kind) else None

    def recorded(self, kind: type[T]) -> T | None:
        """The top level of the results, if it has the keys of this TypedDict."""
        return cast(T, self.results) if _has_keys(self.results, kind) else None

    def drawn(self, kind: type[T]) -> list[T]:
        return [item for item in self._drawn if isinstance(item, kind)]

    def answer(self, check: Check[E], model: ModelResults | None) -> Answer[E]:
        return self.answers[check, model["name"] if model else None]

    def evidence(self, check: Check[E], model: ModelResults | None) -> E:
        return cast(E, self.answer(check, model).evidence)

    def metrics_in(self, table: In) -> list[str]:
        """Those of a table's metrics that some model has."""
        names = [metric.name for metric in in_table(table, self.results["task"])]
        return [name for name in names if any(name in model["metrics"] for model in self.models)]

    def baseline(self, name: str) -> str:
        """The best that no skill gets, or the ideal, to the first model's digits; empty if there is none."""
        if (ideal := METRICS[name].ideal) is not None:
            return f"{ideal:g}"
        best = self.results["baseline"]["best"].get(name)
        if best is None or best["value"] in (None, 0, 0.5, 1):
            return "" if best is None else w.value(name, best)
        own: EstimateData = self.models[0]["metrics"].get(name, best)
        return w.value(name, own | best)

    @cached_property
    def guess(self) -> str:
        """The commonest answer."""
        answer = [self.name(label) for label in self.results["baseline"]["answer"]]
        return w.joined(answer) if answer else "with no label"

    # Models

    def lead(self, say: Callable[["View", M], str], models: Sequence[M]) -> Lead:
        sentences = [re.sub(r"\bp ([=<]) ", "p\xa0\\1\xa0", say(self, model)) for model in models]
        if len(set(sentences)) == 1 and len(models) == len(self.models):
            return Lead(f"For each model: {sentences[0]}" if self.several else sentences[0])
        return Lead(by_model=[(self.tag(model), sentence) for model, sentence in zip(models, sentences)])

    def number(self, model: ModelResults) -> int:
        return [other["name"] for other in self.models].index(model["name"])

    def colour(self, model: ModelResults) -> str:
        return str(look(self.number(model))["colour"])

    def tag(self, model: ModelResults) -> Cell:
        return Cell(model["name"], style="text", typed=True, colour=self.colour(model))

    def model_columns(self, models: Sequence[ModelResults]) -> list[Cell]:
        """The headings of a table with a column for each model."""
        return [
            Cell(m["name"], typed=True, colour=self.colour(m)) if self.several else Cell("The model")
            for m in models
        ]

    def model_heading(self) -> list[Cell]:
        """In a table with a row for each model, the heading of their column; none for one model."""
        return [Cell("Model", style="text")] if self.several else []

    def model_cell(self, model: ModelResults) -> list[Cell]:
        return [self.tag(model)] if self.several else []

    def tagged(self, name: Cell, model: ModelResults) -> Cell:
        """A row's name over its model's, for a table that has no room for a column of models."""
        return replace(name, under=self.tag(model)) if self.several else name

    def titled(self, model: ModelResults, title: str) -> str:
        return f"{title}: {model['name']}" if self.several else title

    def own(self, model: ModelResults, name: str, title: str) -> tuple[str, str]:
        """The file name and title of a figure that each model has one of."""
        return f"{name}-{self.number(model) + 1}" if self.several else name, self.titled(model, title)

    # Classes and thresholds

    def worst_classes(self, model: ModelResults) -> list[str]:
        """The classes by rising F1, with those that never occur last."""
        by_class = model["per_class"]
        return sorted(
            by_class, key=lambda k: (not by_class[k]["support"], by_class[k]["metrics"]["f1"]["value"] or 0)
        )

    @cached_property
    def listed_classes(self) -> list[str]:
        """For a table: in their own order or, where they are many, the first model's worst first."""
        if len(self.names) <= TABLE_CLASSES:
            return self.results["classes"]
        return self.worst_classes(self.models[0])[: _CLASS_ROWS // len(self.models)]

    @property
    def classes_cut(self) -> str:
        shown, total = len(self.listed_classes), len(self.names)
        return (
            f"These are {shown:,} of the {total:,} {self.nouns}; the downloads have all."
            if shown < total
            else ""
        )

    def threshold_name(self, entry: ThresholdResults) -> str:
        """Such as 0.31 (highest F1)."""
        threshold, rule = entry["threshold"], entry.get("rule", {})
        if "per" in rule:
            return _budget(rule)
        text = "each label’s own" if threshold is None else w.threshold(threshold)
        if threshold and 0 < 1 - threshold < 1e-12 and "score" in entry:  # too near 1 to be placed
            text += f", at the score {w.threshold(entry['score'])}"
        if "top" in rule:
            return f"{text} ({_budget(rule)})"
        for key, aim in rule.items():
            if key in ("maximize", "minimize"):
                return f"{text} ({_AIMS.get(aim, 'lowest cost')})"
            return f"{text} ({w.lower(key)} {'≥' if METRICS[key].sign else '≤'} {100 * aim:g}%)"
        return text

    def at(self, entry: ThresholdResults) -> str:
        """Such as: at threshold 0.5, or with the top 10 of each day."""
        if "top" in entry.get("rule", {}):
            return f"with the {_budget(entry['rule'])}"
        if entry["threshold"] is None:
            return "with each label’s own threshold"
        return f"at threshold {w.threshold(entry['threshold'])}"

    def at_operating_point(self, model: ModelResults) -> str:
        """The start of a sentence, which is empty for a model that gives its own labels."""
        if model["own_labels"]:
            return ""
        tuned = f", tuned on these {self.row_plural}," if "cross_fitted" in model else ""
        return f"{self.at(model['thresholds'][0])}{tuned} "


def _budget(rule: Mapping[str, Any]) -> str:
    return f"top {rule['top']:,}" + (f" of each {rule['per']}" if "per" in rule else "")


def _has_keys(results: Any, kind: Any) -> bool:
    return bool(kind.__required_keys__ <= results.keys())
