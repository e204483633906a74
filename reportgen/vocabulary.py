"""What a report calls its classes, rows and models. Findings and the page share these words."""

from . import wording as w
from .results import Results
from .stats.catalogue import METRICS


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

    def name(self, label: str) -> str:
        return w.named(self.names[label])

    def rows(self, amount: float, kind: str = "") -> str:
        """Such as 47 “diabetes” rows. Weighted amounts say that they are."""
        return w.plural(amount, " ".join(filter(None, ["weighted" * self.weighted, kind, "row"])))

    def question(self, name: str) -> str:
        return METRICS[name].question.format(pos=self.pos, neg=self.neg)
