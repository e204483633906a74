"""What guessing gets: always the commonest answer, with the class shares as probabilities."""

import numpy as np

from reportgen.predictions import Output, Sample
from reportgen.results import BaselineResults, DifferenceData, Metrics, difference_data, metrics_data, number
from reportgen.stats import catalogue
from reportgen.stats.arrays import Array, sums
from reportgen.stats.calibration import surprise
from reportgen.stats.catalogue import METRICS
from reportgen.stats.counts import Counts
from reportgen.stats.differences import Difference, accuracy_gap
from reportgen.stats.intervals import Estimate

from .assessment import TOO_FEW, Assessment
from .measures import Scores, Setting, point_values
from .thresholds import Point

_REFERENCE = "it is a point of reference"


class Baseline:
    def __init__(self, setting: Setting, sample: Sample) -> None:
        self.setting, self.truth, self.design = setting, sample.truth, sample.design
        mass, self.support = self.design.mass, class_mass(sample, setting.classes)
        if setting.task == "multilabel":
            packed = np.ascontiguousarray(np.packbits(self.truth, axis=0).T)
            width = packed.shape[1]
            keys = (
                np.pad(packed, ((0, 0), (0, 8 - width))).view(">u8")
                if width <= 8
                else packed.view(f"V{width}")
            )
            _, first, index = np.unique(keys.ravel(), return_index=True, return_inverse=True)
            sets = sums(index, len(first), mass)
            self.answer: Array = self.truth[:, first[sets.argmax()]]
            self.accuracy = float(sets.max() / sets.sum())
        else:
            self.answer = np.arange(setting.classes) == self.support.argmax()
            self.accuracy = float(self.support.max() / self.support.sum())
        self.total = self.design.total if setting.task == "multilabel" else float(self.support.sum())
        self.shares = self.support / self.total

    def results(self, classes: list[str]) -> BaselineResults:
        chance: Metrics = {name: {"value": number(value)} for name, value in self._score_metrics().items()}
        answer = [label for label, given in zip(classes, self.answer) if given]
        found = BaselineResults(answer=answer, metrics=self._always(self.answer) | chance)
        if self.setting.task == "binary":
            found["always_negative"] = self._always(np.array([True, False]))
            found["always_positive"] = self._always(np.array([False, True]))
            if self.setting.costs:
                always = found["always_negative"], found["always_positive"]
                found["lowest_cost"] = min(figures["expected_cost"]["value"] or 0.0 for figures in always)
        return found

    def versus(self, model: Assessment) -> DifferenceData:
        """Accuracy, the model's minus the baseline's."""
        decisions = model.honest_decisions()
        if decisions is None:
            return difference_data(Difference(np.nan, reason=TOO_FEW))
        right = decisions.right
        if self.setting.task == "multilabel":
            guessed = (self.truth == self.answer[:, None]).all(axis=0)
        else:
            guessed = self.truth == int(self.answer.argmax())
        return difference_data(accuracy_gap(right & ~guessed, guessed & ~right, self.design))

    def as_model(self, threshold: float | None) -> Assessment:
        """So that any metric can be paired with the baseline's."""
        rows, single = self.design.size, self.setting.task != "multilabel"
        predicted = (
            np.full(rows, self.answer.argmax(), np.int16) if single else np.tile(self.answer[:, None], rows)
        )
        scores = np.broadcast_to(self.shares[:, None], (len(self.shares), rows))
        confidence = scores[self.answer.argmax()].copy() if self.setting.task == "multiclass" else None
        output = Output(predicted, scores[1].copy() if self.setting.task == "binary" else scores, confidence)
        return Assessment(
            "baseline", Scores(self.setting, Sample(self.truth, output, self.design)), [Point(threshold)]
        )

    def _always(self, answer: Array) -> Metrics:
        others = np.maximum(self.total - self.support, 0)
        counts = Counts(others * ~answer, others * answer, self.support * ~answer, self.support * answer)
        if self.setting.task == "binary":
            estimates = self.setting.values(Counts(*(cells[1] for cells in counts)))
        elif self.setting.task == "multiclass":
            estimates = point_values(catalogue.SINGLE_LABEL, counts, _REFERENCE)
        else:
            estimates = point_values([METRICS["hamming_loss"], *catalogue.AVERAGES], counts, _REFERENCE)
            estimates |= {"accuracy": Estimate(self.accuracy), "error_rate": Estimate(1 - self.accuracy)}
        found = metrics_data(estimates)
        return {name: f if f["value"] is None else {"value": f["value"]} for name, f in found.items()}

    def _score_metrics(self) -> dict[str, float]:
        shares = self.shares
        chance = dict.fromkeys(["roc_auc_ovr", "roc_auc_ovr_weighted", "roc_auc_ovo"], 0.5)
        precision = {"average_precision_macro": float(shares[shares > 0].mean()) if shares.any() else np.nan}
        losses = {"log_loss": float(shares @ surprise(shares)), "brier": float(shares @ (1 - shares))}
        if self.setting.task == "multilabel":
            return {"roc_auc_macro": 0.5} | precision
        if self.setting.task == "binary":
            return losses | {
                "roc_auc": 0.5,
                "average_precision": shares[1],
                "ks": 0,
                "brier": losses["brier"] / 2,
            }
        top = {f"top_{k}_accuracy": min(np.sort(shares)[-k:].sum(), 1) for k in (2, 5) if k < len(shares)}
        return chance | precision | losses | top


def class_mass(sample: Sample, classes: int) -> Array:
    truth, mass = sample.truth, sample.design.mass
    return (
        sums(truth, classes, mass) if truth.ndim == 1 else np.array([sums(row, 2, mass)[1] for row in truth])
    )
