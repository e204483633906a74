"""What a reviewer should know, most consequential first. Nothing is said that the evidence does not support.

An alarm questions the model or the evaluation, a caution qualifies its figures, and a note helps read them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import wording as w
from ..results import Data, Finding, Results
from ..stats.catalogue import METRICS
from ..stats.distributions import quantile
from .assessment import Assessment

FEW_EVENTS = 30  # effective rows of a class; with 20 expected, a sample seldom holds this many
_RARE = 0.12  # the smallest class as a share of the largest
_OVERFIT = 0.05
_NEARLY_PERFECT = 0.999
_CALIBRATION_ALPHA = 0.01  # for the slope, the intercept and the bins together
_SEVERITY = ("alarm", "caution", "note")
_ORDER = (
    "scores_reversed possible_leak no_better_than_baseline class_never_predicted weak_slice few_events "
    "overfit miscalibrated rows_dropped scores_are_labels threshold_tuned_here class_imbalance"
).split()

Found = Iterator[Finding]


def findings(results: Results, models: list[Assessment]) -> list[Finding]:
    found = list(_about_data(results))
    for data, model in zip(results["models"], models):
        found += _Model(results, data, model).findings()
    return sorted(found, key=lambda f: (_SEVERITY.index(f["severity"]), _ORDER.index(f["code"])))


def _finding(
    code: str, severity: Any, section: str, text: str, action: str, model: str | None = None
) -> Finding:
    return Finding(code=code, severity=severity, model=model, text=text, action=action, section=section)


def _about_data(results: Results) -> Found:
    data, counts = results["data"], results["class_counts"]
    name = {label: w.named(shown) for label, shown in results["names"].items()}
    if dropped := results["dropped"]:
        share = dropped / data["rows_read"]
        yield _finding(
            "rows_dropped",
            "caution" if share >= 0.01 else "note",
            "data",
            f"{w.plural(dropped, 'row')} ({w.percent(share)}) lacked a label or a prediction and "
            f"{'was' if dropped == 1 else 'were'} left out.",
            "Check that such rows are not the hard ones.",
        )
    effective = {
        k: size for k, size in data["effective_counts"].items() if size or results["task"] == "binary"
    }
    if few := sorted((k for k, size in effective.items() if size < FEW_EVENTS), key=effective.__getitem__):
        rarest, size = few[0], effective[few[0]]
        worth = (
            f", worth about {w.plural(max(round(size), 1), 'independent one')}"
            if size < 0.9 * counts[rarest]
            else ""
        )
        others = (
            f" {w.plural(len(few) - 1, 'other class has', 'other classes have')} under {FEW_EVENTS} too."
            * (len(few) > 1)
        )
        yield _finding(
            "few_events",
            "caution",
            "data",
            f"The events are few: {name[rarest]} has {w.plural(counts[rarest], 'row')}{worth}, so its "
            "figures are "
            f"unsure and their intervals approximate.{others}",
            "Evaluate on more rows before relying on them.",
        )
    shares = {label: share for label, share in data["class_shares"].items() if share}
    if results["task"] != "multilabel" and min(shares.values()) <= _RARE * max(shares.values()):
        rarest = min(shares, key=shares.__getitem__)
        yield _finding(
            "class_imbalance",
            "note",
            "null-accuracy",
            f"Only {w.percent(shares[rarest])} of the rows are {name[rarest]}, so accuracy says little "
            "about them.",
            "Judge by each class’s recall and precision.",
        )


@dataclass
class _Model:
    results: Results
    data: Data
    model: Assessment

    def __post_init__(self) -> None:
        self.metrics = self.data["metrics"] | self.data.get("cross_fitted", {})
        self.auc = next((n for n in ("roc_auc", "roc_auc_ovr", "roc_auc_macro") if n in self.metrics), "")
        self.auc_low, self.auc_high = (self.metrics.get(self.auc, {}).get(end) for end in ("low", "high"))
        self.binary = self.results["task"] == "binary"

    def findings(self) -> Found:
        checks = (self._reversed, self._leak, self._baseline, self._never_predicted, self._weak_slices)
        for check in (*checks, self._overfit, self._calibration, self._labels_as_scores, self._tuned):
            for finding in check():
                yield finding | {"model": self.data["name"]}

    def _shown(self, name: str) -> str:
        return f"{w.lower(name)} {w.with_interval(name, self.metrics[name])}"

    def _reversed(self) -> Found:
        if self.auc_high is not None and self.auc_high < 0.5:
            yield _finding(
                "scores_reversed",
                "alarm",
                "curves",
                f"The scores run backwards: {self._shown(self.auc)} is below chance.",
                "Check which class the scores stand for; they were not flipped.",
            )

    def _leak(self) -> Found:
        name = "roc_auc" if self.binary and self.auc else "balanced_accuracy" if self.binary else "accuracy"
        sizes = self.results["data"]["effective_counts"].values()
        enough = min(sizes) >= FEW_EVENTS if self.binary else self.model.sample.design.effective_size >= 100
        if enough and (self.metrics[name]["value"] or 0) >= _NEARLY_PERFECT > self.results[
            "null_accuracy"
        ] * (name == "accuracy"):
            yield _finding(
                "possible_leak",
                "alarm",
                "metrics",
                f"The result is all but perfect: {self._shown(name)}.",
                "Check that no feature gives the answer away and that these rows were not trained on.",
            )

    def _baseline(self) -> Found:
        gap = self.data["versus_null"]
        if gap["p"] is None:
            return
        sure = gap["p"] <= 1 - self.results["confidence_level"]
        if sure and gap["difference"] > 0:
            return
        text = (
            f"Accuracy ({w.value('accuracy', self.metrics['accuracy'])}) "
            f"{'is below' if sure else 'cannot be told from'} that of always giving the commonest answer "
            f"({w.percent(self.results['null_accuracy'])}; {w.p_value(gap['p'])})."
        )
        if self.auc_low is not None and self.auc_low > 0.5:
            text += f" The threshold is at fault, not the ranking: {self._shown(self.auc)} is above chance."
            action = "Choose the threshold by what each mistake costs, and judge it by recall and precision."
            yield _finding("no_better_than_baseline", "note", "null-accuracy", text, action)
        elif (self.metrics.get("mcc", {}).get("low") or 0) > 0:
            text += f" Its answers do follow the truth, with {self._shown('mcc')}."
            yield _finding(
                "no_better_than_baseline", "note", "null-accuracy", text, "Judge it by recall and precision."
            )
        else:
            action = "Improve the model, or evaluate on more rows."
            yield _finding("no_better_than_baseline", "alarm", "null-accuracy", text, action)

    def _never_predicted(self) -> Found:
        never = [
            w.named(self.results["names"][label])
            for label, entry in self.data["per_class"].items()
            if entry["support"] and entry["metrics"]["precision"]["value"] is None
        ]
        if never:
            threshold = self.data["threshold"]
            at = "" if threshold is None else f" at threshold {w.threshold(threshold)}"
            ranks = bool(at) and (self.auc_low or 0) > 0.5
            yield _finding(
                "class_never_predicted",
                "note" if ranks else "alarm",
                "confusion-matrix",
                f"{w.joined(never)} occur{'s but is' if len(never) == 1 else ' but are'} never "
                f"predicted{at}.",
                "Move the threshold to where the scores are."
                if ranks
                else "Check the training data for these classes.",
            )

    def _weak_slices(self) -> Found:
        weak = []
        for column, slices in self.data.get("slices", {}).items():
            for label, entry in slices.items():
                for test in entry["weak"]:
                    name, own = test["metric"], entry.get("cross_fitted", entry["metrics"])[test["metric"]]
                    text = f"{w.lower(name)} is {w.value(name, own)} where {column} is {w.named(label)}"
                    weak.append(
                        (
                            own["value"] - test["rest"],
                            f"{text}, against {w.percent(test['rest'])} in the rest",
                        )
                    )
        if weak:
            gap, text = min(weak)
            more = f" {w.plural(len(weak) - 1, 'more gap is', 'more gaps are')} beyond chance too." * (
                len(weak) > 1
            )
            yield _finding(
                "weak_slice",
                "alarm" if gap <= -0.05 else "note",
                "slices",
                f"{w.capital(text)}.{more}",
                "Decide whether that is acceptable for those rows, or mend it before release.",
            )

    def _overfit(self) -> Found:
        trained = self.data.get("training", {}).get("metrics", {})
        for name in filter(trained.__contains__, (self.auc, "accuracy")):
            there, here = trained[name], self.metrics[name]
            if (
                None not in (there.get("low"), here.get("high"))
                and there["low"] > here["high"]
                and there["value"] - here["value"] >= _OVERFIT
            ):
                yield _finding(
                    "overfit",
                    "caution",
                    "stability",
                    f"{METRICS[name].title} falls from {w.value(name, there)} on the training rows to "
                    f"{w.with_interval(name, here)} on the holdout.",
                    "Quote the holdout figure; a simpler model or more rows may do better.",
                )
                return

    def _calibration(self) -> Found:
        """A departure must pass a test at the 1% level, and be large enough to matter."""
        scores = self.model.scores
        if not (scores.tally and scores.reliability) or self._scores_are_labels():
            return
        level, table = 1 - _CALIBRATION_ALPHA / 3, scores.reliability
        widen = float(quantile(level) / quantile(self.results["confidence_level"]))
        signs = {"calibration_intercept": (0, "too high overall", "too low overall")}
        signs["calibration_slope"] = (1, "too extreme", "too timid")
        faults = []
        for name, (ideal, below, above) in signs.items():
            figure = self.metrics[name]
            if figure.get("low") is not None:
                off = figure["value"] - ideal
                if abs(off) > max(widen * (figure["high"] - figure["value"]), 0.1):
                    faults.append(
                        f"{below if off < 0 else above}: {self._shown(name)}, where {ideal} is ideal"
                    )
        low, high = table.intervals(scores.tally, 1 - (1 - level) / len(table.mass))
        outside = np.nan_to_num(np.maximum(low - table.predicted, table.predicted - high))
        if outside.max() > 0.05:
            stated, observed = (
                w.percent(float(a[outside.argmax()])) for a in (table.predicted, table.observed)
            )
            faults.append(f"off: where it states {stated}, the observed rate is {observed}")
        if faults:
            yield _finding(
                "miscalibrated",
                "caution",
                "calibration",
                f"The probabilities are {faults[0]}.",
                "Recalibrate them before reading them as risks.",
            )

    def _scores_are_labels(self) -> bool:
        scores = self.model.scores
        if not (self.binary and scores.tally) or len(scores.tally) > 2:
            return False
        return set(scores.tally.scores.tolist()) <= {0, 100 if scores.scale == "percent" else 1}

    def _labels_as_scores(self) -> Found:
        if self._scores_are_labels():
            yield _finding(
                "scores_are_labels",
                "caution",
                "curves",
                "The scores are only ever all or nothing, so the curves have one point and AUC "
                "understates the model.",
                "Supply its probabilities, or give this column as prediction.",
            )

    def _tuned(self) -> Found:
        if tuned := [
            w.threshold(t["threshold"]) for t in self.data["thresholds"] if t.get("tuned_on") == "evaluated"
        ]:
            yield _finding(
                "threshold_tuned_here",
                "note",
                "thresholds",
                "The "
                f"threshold{'s' * (len(tuned) > 1)} {w.joined(tuned)} {'were' if tuned[1:] else 'was'} "
                "tuned on the evaluated rows, which flatters the figures there.",
                "Rely on the cross-fitted figures, as the intervals, tests and gates do.",
            )
