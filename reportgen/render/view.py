"""The results as the page, the terminal and the Markdown see them: names, and what to show of each model."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, cast

from reportgen import wording as w
from reportgen.checks import Answers, Check, E
from reportgen.results import Results, honest
from reportgen.vocabulary import Vocabulary

_HEADLINES = {
    "binary": "accuracy recall precision roc_auc expected_cost specificity f1",
    "multiclass": "accuracy balanced_accuracy f1_macro kappa roc_auc_ovr log_loss",
    "multilabel": "accuracy f1_macro f1_micro hamming_loss roc_auc_macro recall_macro",
}
_AUCS = ("roc_auc", "roc_auc_ovr", "roc_auc_macro")


TABLE_CLASSES = 20  # with more, the whole matrix is a picture and the table shows the worst of it
Data = dict[str, Any]


class View(Vocabulary):
    def __init__(self, results: Results, answers: Answers, surfaces: Sequence[Any] = ()) -> None:
        super().__init__(results)
        self.models: list[Any] = results["models"]
        self.answers, self.surfaces, self.alpha = answers, surfaces, 1 - results["confidence_level"]

    def evidence(self, check: Check[E], model: Data) -> E:
        return cast(E, self.answers[check, model["name"]].evidence)

    def own(self, model: Data, name: str, title: str) -> tuple[str, str]:
        """The file name and title of a figure that each model has one of."""
        return (
            (f"{name}-{self.number(model) + 1}", f"{title}: {model['name']}")
            if self.several
            else (name, title)
        )

    def each(self, say: Callable[["View", Data], str], models: list[Data]) -> list[str]:
        """The sentence for each model, with p-values kept on one line."""
        return [re.sub(r"\bp ([=<]) ", "p\xa0\\1\xa0", say(self, model)) for model in models]

    def having(self, *keys: str) -> list[Data]:
        return [model for model in self.models if any(map(model.get, keys))]

    def with_metric(self, name: str) -> list[Data]:
        return [model for model in self.models if name in model["metrics"]]

    def number(self, model: Data) -> int:
        return next(index for index, other in enumerate(self.models) if other is model)

    def present(self, names: str | Iterable[str]) -> list[str]:
        """Those of these metrics that some model has."""
        names = names.split() if isinstance(names, str) else names
        return [name for name in names if any(name in model["metrics"] for model in self.models)]

    @cached_property
    def headlines(self) -> list[str]:
        return self.present(_HEADLINES[self.results["task"]])[: 5 if self.several else 6]

    @cached_property
    def auc(self) -> str | None:
        return next(iter(self.present(_AUCS)), None)

    @cached_property
    def findings_in_summary(self) -> int:
        """As many as leave it within one screen."""
        failed = min(sum(not gate["passed"] for gate in self.results["gates"]), 2)
        return max(4 - failed - len(self.models) // 2, 1)

    def baseline(self, name: str) -> str:
        """What guessing scores, to the first model's digits; empty where it has no such figure."""
        figure = self.results["baseline"]["metrics"].get(name)
        if figure is None or figure["value"] in (None, 0, 0.5, 1):
            return "" if figure is None else w.value(name, figure)
        return w.value(name, {**honest(self.models[0]).get(name, {}), **figure})

    @cached_property
    def guess(self) -> str:
        answer = [self.name(label) for label in self.results["baseline"]["answer"]]
        return w.joined(answer) if answer else "with no label"

    def tally(self, model: Data) -> tuple[float, float]:
        """With one label per row, the amounts that are right and wrong."""
        positives = [entry["confusion"][1] for entry in model["per_class"].values()]
        return sum(tp for _, tp in positives), sum(fn for fn, _ in positives)

    def worst_classes(self, model: Data) -> list[str]:
        """The classes by rising F1, with those that never occur last."""
        by_class = model["per_class"]
        return sorted(
            by_class, key=lambda k: (not by_class[k]["support"], by_class[k]["metrics"]["f1"]["value"] or 0)
        )

    def threshold_name(self, entry: Data) -> str:
        """Such as 0.31 (highest F1)."""
        text = w.threshold(entry["threshold"])
        if (
            0 < 1 - entry["threshold"] < 1e-12 and "score" in entry
        ):  # too near 1 for a probability to place it
            text += f", at the score {w.threshold(entry['score'])}"
        for key, aim in entry.get("rule", {}).items():
            best = {
                "f1": "highest F1",
                "gmean": "highest G-mean",
                "youden": "highest Youden’s J",
                "mcc": "highest MCC",
            }
            if key in ("maximize", "minimize"):
                return f"{text} ({best.get(aim, 'lowest cost')})"
            return f"{text} ({w.lower(key)} {'≤' if key == 'alert_rate' else '≥'} {100 * aim:g}%)"
        return text
