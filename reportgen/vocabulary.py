"""What a report calls its classes, rows and models. Findings and the page share these words."""

from . import wording as w
from .results import ModelResults, Results
from .stats.catalogue import METRICS, auc_of


class Vocabulary:
    def __init__(self, results: Results) -> None:
        self.results, self.names = results, results["names"]
        self.binary, self.multilabel = results["task"] == "binary", results["task"] == "multilabel"
        self.several = len(results["models"]) > 1
        self.weighted = results["data"]["weighted"]
        self.level = f"{100 * results['confidence_level']:g}%"
        self.neg, self.pos = map(self.name, results["classes"][:2])  # meaningful with two classes
        self.subject = "it" if self.several else "the model"  # with several, its name stands beside it
        self.noun, self.nouns = ("label", "labels") if self.multilabel else ("class", "classes")
        self.row, self.row_plural = results["data"]["unit"]
        self.auc = auc_of(results["task"])
        # What the verdict, the comparison and importance rest on: it must have a better direction.
        self.primary = next((name for name in results["headline"] if METRICS[name].sign), "accuracy")
        self.downward = [model["name"] for model in results["models"] if model["direction"] == "lower"]
        self.outscore = "outrank" if self.downward else "outscore"

    @property
    def flagged_when(self) -> str:
        """Where a score must lie for its row to be flagged."""
        if len(self.downward) == sum(bool(model["scale"]) for model in self.results["models"]):
            return "at or below the threshold"
        others = f", or for {w.joined(map(w.named, self.downward))} at or below it" if self.downward else ""
        return f"at or above the threshold{others}"

    def primary_for(self, *models: ModelResults) -> str:
        """Accuracy stands in where one of these lacks the primary metric."""
        return self.primary if all(self.primary in model["metrics"] for model in models) else "accuracy"

    def name(self, label: str) -> str:
        return w.named(self.names[label])

    def rows(self, amount: float, kind: str = "") -> str:
        """Such as 47 “diabetes” patients."""
        return f"{w.count(amount)} {f'{kind} ' if kind else ''}{self.row if amount == 1 else self.row_plural}"

    def mass(self, amount: float, kind: str = "") -> str:
        """As `rows`, for an amount from a confusion matrix, which with weights is their sum."""
        return self.rows(amount, f"weighted {kind}".strip() if self.weighted else kind)

    def evaluated(self) -> str:
        """Such as: 8,904 loans where sample is “oot”."""
        rows, split = self.results["rows"], self.results["provenance"]["config"].get("split", {})
        if split.get("column"):
            return f"{self.rows(rows)} where {w.isolated(split['column'])} is {w.named(split['test'])}"
        drawn = any(model["source"] == "fitted" for model in self.results["models"])
        return self.rows(rows, "held-out" if drawn else "")

    def times_as_many(self, factor: float) -> str:
        """Such as: about 1,200 patients, where the evaluated ones would have to grow by this factor."""
        return f"{w.about(self.results['rows'] * factor)} {self.row_plural}"

    def question(self, name: str) -> str:
        return METRICS[name].question.format(
            pos=self.pos, neg=self.neg, row=self.row, rows=self.row_plural, outscore=self.outscore
        )
