"""What a reviewer should know, most consequential first. Nothing is said that the evidence does not support.

An alarm questions the model or the evaluation, a caution qualifies its figures, and a note helps read them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen import wording as w
from reportgen.results import Data, Finding, Results, honest
from reportgen.stats.catalogue import METRICS
from reportgen.stats.distributions import quantile

from .assessment import Assessment

FEW_EVENTS = 30  # effective rows of a class; with 20 expected, a sample seldom holds this many
_RARE = 0.12  # the smallest class as a share of the largest
_NOTICEABLE = 0.05  # a gap between two shares or two AUCs
_NEARLY_PERFECT = 0.999
_MISSED_BY_CHANCE = 5  # with fewer rows than this, even a sound model may never predict a class
_ALPHA = 0.003  # of each test behind an alarm or a caution, since a report makes many
_CALIBRATION_TOLERANCE = 0.1  # of the slope and the intercept
_SEVERITY = ("alarm", "caution", "note")
SECTIONS = {  # where each code's evidence is, in order of consequence
    "scores_reversed": "curves",
    "possible_leak": "metrics",
    "no_better_than_baseline": "null-accuracy",
    "class_never_predicted": "confusion-matrix",
    "weak_slice": "slices",
    "few_events": "data",
    "overfit": "stability",
    "miscalibrated": "calibration",
    "rows_dropped": "data",
    "scores_are_labels": "curves",
    "threshold_tuned_here": "thresholds",
    "class_imbalance": "null-accuracy",
}


class _Found(NamedTuple):
    code: str
    severity: Literal["alarm", "caution", "note"]
    text: str
    action: str


def findings(results: Results, models: list[Assessment]) -> list[Finding]:
    about_data = (_dropped(results), _few_events(results), _imbalance(results))
    found: list[tuple[str | None, _Found]] = [(None, f) for f in about_data if f]
    for data, model in zip(results["models"], models):
        found += [(model.name, f) for f in _Model(results, data, model).findings()]
    found.sort(key=lambda pair: (_SEVERITY.index(pair[1].severity), list(SECTIONS).index(pair[1].code)))
    return [
        Finding(code=code, severity=severity, model=name, text=text, action=action, section=SECTIONS[code])
        for name, (code, severity, text, action) in found
    ]


def _dropped(results: Results) -> _Found | None:
    if not (dropped := results["dropped"]):
        return None
    share = dropped / results["data"]["rows_read"]
    return _Found(
        "rows_dropped",
        "caution" if share >= 0.01 else "note",
        f"{w.plural(dropped, 'row')} ({w.percent(share)}) lacked a label or a prediction and "
        f"{'was' if dropped == 1 else 'were'} left out.",
        "Check that such rows are not the hard ones.",
    )


def _few_events(results: Results) -> _Found | None:
    sizes, binary = results["data"]["effective_counts"], results["task"] == "binary"
    few = [label for label, size in sizes.items() if size < FEW_EVENTS and (size or binary)]
    if not few:
        return None
    rarest = min(few, key=sizes.__getitem__)
    name, rows, size = _name(results, rarest), results["class_counts"][rarest], sizes[rarest]
    if not rows:
        text = f"No row is {name}, so these rows cannot show how well the two classes are told apart."
        return _Found("few_events", "caution", text, "Evaluate on rows of both classes.")
    amount = f"only {w.plural(rows, 'row')}"
    if size < 0.9 * rows:
        amount = f"{w.plural(rows, 'row')}, worth about {w.plural(max(round(size), 1), 'independent one')}"
    text = f"{name} has {amount}: too few events for its figures to be sure or their intervals exact."
    if others := len(few) - 1:
        noun = "label" if results["task"] == "multilabel" else "class"
        plural = "labels" if noun == "label" else "classes"
        text += f" {w.plural(others, f'other {noun} has', f'other {plural} have')} too few as well."
    return _Found("few_events", "caution", text, "Evaluate on more rows before relying on them.")


def _imbalance(results: Results) -> _Found | None:
    shares = {label: share for label, share in results["data"]["class_shares"].items() if share}
    if results["task"] == "multilabel" or min(shares.values()) > _RARE * max(shares.values()):
        return None
    rarest = min(shares, key=shares.__getitem__)
    return _Found(
        "class_imbalance",
        "note",
        f"Only {w.percent(shares[rarest])} of the {'weighted ' * results['data']['weighted']}rows are "
        f"{_name(results, rarest)}, so accuracy says little about them.",
        "Judge by each class’s recall and precision.",
    )


def _name(results: Results, label: str) -> str:
    return w.named(results["names"][label])


def _above(figure: Mapping[str, Any] | None, level: float | None) -> bool:
    """Whether the whole interval lies above a level."""
    low = (figure or {}).get("low")
    return low is not None and level is not None and low > level


@dataclass
class _Model:
    results: Results
    data: Data
    model: Assessment

    def __post_init__(self) -> None:
        self.task = self.results["task"]
        self.metrics: Data = dict(honest(self.data))
        self.auc = next((n for n in ("roc_auc", "roc_auc_ovr", "roc_auc_macro") if n in self.metrics), "")
        self.sizes: dict[str, float] = self.results["data"]["effective_counts"]

    def findings(self) -> Iterator[_Found]:
        checks = (self._reversed, self._leak, self._baseline, self._never_predicted, self._weak_slices)
        checks_of_figures = (self._overfit, self._calibration, self._labels_as_scores, self._tuned)
        return filter(None, (check() for check in (*checks, *checks_of_figures)))

    def _shown(self, name: str) -> str:
        return f"{w.lower(name)} {w.with_interval(name, self.metrics[name])}"

    def _reversed(self) -> _Found | None:
        high = self.metrics.get(self.auc, {}).get("high")
        if high is None or high >= 0.5:
            return self._reversed_classes()
        return _Found(
            "scores_reversed",
            "alarm",
            f"The scores run backwards: {self._shown(self.auc)} is below chance.",
            "Check which class the scores stand for; they were not flipped.",
        )

    def _reversed_classes(self) -> _Found | None:
        """Twice the interval's reach below chance, since any of many classes could be there by luck."""
        aucs = {k: e["metrics"].get("roc_auc", {}) for k, e in self.data["per_class"].items()}
        backwards = [k for k, auc in aucs.items() if auc.get("high") and 2 * auc["high"] - auc["value"] < 0.5]
        if not backwards:
            return None
        worst = min(backwards, key=lambda label: aucs[label]["value"])
        return _Found(
            "scores_reversed",
            "alarm",
            f"The scores of {w.joined(_name(self.results, label) for label in backwards)} run backwards, "
            "with "
            f"an AUC {'as low as' if backwards[1:] else 'of'} {w.with_interval('roc_auc', aucs[worst])}.",
            "Check that each score column is named after the right class.",
        )

    def _leak(self) -> _Found | None:
        """Judged by a figure that a dominant class cannot carry, and on enough rows outside that class."""
        if self.task == "binary":
            name, enough = self.auc or "balanced_accuracy", min(self.sizes.values()) >= FEW_EVENTS
        else:
            name = "f1_micro" if self.task == "multilabel" else "balanced_accuracy"
            rows = self.results["data"]["effective_rows"]
            enough = rows >= 100 and rows * (1 - self.results["null_accuracy"]) >= FEW_EVENTS
        if not enough or (self.metrics[name]["value"] or 0) < _NEARLY_PERFECT:
            return None
        return _Found(
            "possible_leak",
            "alarm",
            f"The result is {'all but ' * (self.metrics[name]['value'] < 1)}perfect: {self._shown(name)}.",
            "Check that no feature gives the answer away and that these rows were not trained on.",
        )

    def _baseline(self) -> _Found | None:
        code, gap, null = "no_better_than_baseline", self.data["versus_null"], self.results["null_accuracy"]
        sure = gap["p"] is not None and gap["p"] <= 1 - self.results["confidence_level"]
        if gap["p"] is None or (sure and gap["difference"] > 0):
            return None
        text = (
            f"{'Cross-fitted accuracy' if 'cross_fitted' in self.data else 'Accuracy'} "
            f"({w.value('accuracy', self.metrics['accuracy'])}) "
            f"{'is below' if sure else 'cannot be told from'} that of always giving the commonest answer "
            f"({w.value('accuracy', self.metrics['accuracy'] | {'value': null})}; {w.p_value(gap['p'])})."
        )
        if null == 1:
            text += " Every row has that answer, so no model can beat it here."
            return _Found(code, "caution", text, "Evaluate on rows whose answers differ.")
        if _above(self.metrics.get(self.auc), 0.5) and not self._reversed():
            if purpose := self._threshold_purpose():
                text += f" That comes from the threshold, not the ranking: {purpose}."
                return _Found(code, "note", text, "Judge it by that, not by accuracy.")
            culprit, remedy = "The threshold", "Choose the threshold"
            if self.task == "multiclass":
                culprit, remedy = "The rule that picks a class from the scores", "Give each class a threshold"
            elif self.data["threshold"] is None:
                culprit = "The threshold behind its predicted labels"
            text += f" {culprit} is at fault, not the ranking: {self._shown(self.auc)} is above chance."
            action = f"{remedy} by what each mistake costs, and judge by recall and precision."
            return _Found(code, "note", text, action)
        if evidence := self._follows_truth():
            text += f" Its answers do follow the truth, {evidence}."
            return _Found(code, "note", text, "Judge it by recall and precision.")
        action = "Improve the model." if sure else "Improve the model, or evaluate on more rows."
        return _Found(code, "alarm", text, action)

    def _threshold_purpose(self) -> str:
        """What the threshold achieves instead of accuracy, where the config says what it is for."""
        if cost := self.metrics.get("expected_cost"):
            flat = self.results["baseline"]["lowest_cost"]
            if cost.get("high") is not None and cost["high"] < flat:
                return f"{self._shown('expected_cost')} is below guessing’s {w.value('expected_cost', flat)}"
        rule = self.data["thresholds"][0].get("rule", {}) if self.data["threshold"] is not None else {}
        aim = next((name for name in rule if name in self.metrics), None)
        return f"it was set for its {w.lower(aim)}, and gives {self._shown('recall')}" if aim else ""

    def _follows_truth(self) -> str:
        if self.task != "multilabel":
            return f"with {self._shown('mcc')}" if _above(self.metrics["mcc"], 0) else ""
        labels = list(map(honest, self.data["per_class"].values()))
        told = sum(_above(own["recall"], own["fpr"].get("high")) for own in labels)
        return f"on {told} of {w.plural(len(labels), 'label')}" if 2 * told >= len(labels) else ""

    def _never_predicted(self) -> _Found | None:
        never = {
            label: _above(entry["metrics"].get("roc_auc"), 0.5)  # whether the scores do pick it out
            for label, entry in self.data["per_class"].items()
            if entry["support"] and entry["metrics"]["precision"]["value"] is None
        }
        if not never:
            return None
        one, threshold = len(never) == 1, self.data["threshold"]
        text = (
            f"{w.joined(_name(self.results, label) for label in never)} "
            f"{'occurs but is' if one else 'occur but are'} never predicted"
            f"{'' if threshold is None else f' at threshold {w.threshold(threshold)}'}."
        )
        code, them = "class_never_predicted", "it" if one else "them"
        unranked = [self.sizes[label] for label, ranked in never.items() if not ranked]
        if not unranked and self.task == "multiclass":
            action = f"The scores do rank {them} above chance, so a threshold for each class would find some."
            return _Found(code, "note", text, action)
        if not unranked:
            return _Found(code, "note", text, "Move the threshold to where the scores are.")
        if max(unranked) < _MISSED_BY_CHANCE:
            return _Found(code, "note", text, f"Evaluate on more rows of {them}, as this may be chance.")
        return _Found(code, "alarm", text, f"Check that the model was trained on enough rows of {them}.")

    def _weak_slices(self) -> _Found | None:
        weak = []
        for column, slices in self.data.get("slices", {}).items():
            for label, entry in slices.items():
                for test in entry["weak"]:
                    name, own = test["metric"], honest(entry)[test["metric"]]
                    gap = test["rest"] - own["value"]
                    text = (
                        f"{METRICS[name].title} is {w.value(name, own)} where {column} is {w.named(label)}, "
                        f"against {w.value(name, own | {'value': test['rest']})} in the rest."
                    )
                    weak.append((gap >= _NOTICEABLE and test["p_holm"] <= _ALPHA, gap, text))
        if not weak:
            return None
        alarming, _, text = max(weak)
        if more := len(weak) - 1:
            text += (
                f" {w.plural(more, 'other shortfall', 'other shortfalls')} in a slice "
                f"{'is' if more == 1 else 'are'} beyond chance too."
            )
        action = "Decide whether that is acceptable for those rows, or mend it before release."
        return _Found("weak_slice", "alarm" if alarming else "note", text, action)

    def _overfit(self) -> _Found | None:
        trained = self.data.get("training", {}).get("metrics", {})
        for name in filter(trained.__contains__, (self.auc, "accuracy")):
            there, here = trained[name], self.metrics[name]
            if _above(there, here.get("high")) and there["value"] - here["value"] >= _NOTICEABLE:
                return _Found(
                    "overfit",
                    "caution",
                    f"{METRICS[name].title} falls from {w.value(name, there)} on the training rows to "
                    f"{w.with_interval(name, here)} on the holdout.",
                    "Quote the holdout figure; a simpler model or more rows may do better.",
                )
        return None

    def _calibration(self) -> _Found | None:
        """Scores that are labels or run backwards have their own finding, which says more."""
        if not self.model.scores.reliability or self._scores_are_labels or self._reversed():
            return None
        if not (fault := self._systematic_fault() or self._local_fault()):
            return None
        what = "probabilities" if self.task == "binary" else "probabilities of its answers"
        action = "Recalibrate them before reading them as risks."
        text, table = f"The {what} are {fault}.", self.model.scores.reliability
        if "overall" in fault:
            stated, observed = (
                w.percent(np.average(a, weights=table.mass)) for a in (table.predicted, table.observed)
            )
            text += f" They average {stated}, and the observed rate is {observed}."
        return _Found("miscalibrated", "caution", text, action)

    def _systematic_fault(self) -> str:
        """The surer of the two departures. It must pass a test, and surely be large enough to matter."""
        faults = []
        for name, ideal, below, above in (
            ("calibration_intercept", 0, "too high overall", "too low overall"),
            ("calibration_slope", 1, "too extreme", "too timid"),
        ):
            figure = self.metrics[name]
            if figure.get("low") is not None:
                off = figure["value"] - ideal
                reach = figure["value"] - figure["low"] if off > 0 else figure["high"] - figure["value"]
                error = reach / float(quantile(self.results["confidence_level"]))
                if abs(off) > max(quantile(1 - _ALPHA) * error, _CALIBRATION_TOLERANCE + 2 * error):
                    text = f"{below if off < 0 else above}: {self._shown(name)}, where {ideal} is ideal"
                    faults.append((error / abs(off), text))
        return min(faults)[1] if faults else ""

    def _local_fault(self) -> str:
        tally, table = self.model.scores.tally, self.model.scores.reliability
        assert tally and table
        low, high = table.intervals(tally, 1 - _ALPHA / len(table.mass))
        outside = np.nan_to_num(np.maximum(low - table.predicted, table.predicted - high))
        if outside.max() <= _NOTICEABLE:
            return ""
        stated, observed = (w.percent(float(a[outside.argmax()])) for a in (table.predicted, table.observed))
        return f"off: where they average {stated}, the observed rate is {observed}"

    @cached_property
    def _scores_are_labels(self) -> bool:
        output = self.model.sample.output
        if output.scores is None:
            return False
        pairs = {"percent": [(0, 100)], "raw": [(0, 1), (-1, 1)]}.get(output.scale, [(0, 1)])
        first = output.scores[..., :100]  # which nearly always settles it
        return any(all(np.isin(part, pair).all() for part in (first, output.scores)) for pair in pairs)

    def _labels_as_scores(self) -> _Found | None:
        if not self._scores_are_labels:
            return None
        return _Found(
            "scores_are_labels",
            "caution",
            "The scores are only ever all or nothing, so each curve has one point and AUC may understate "
            "the model.",
            "Supply its probabilities, or give its labels as prediction.",
        )

    def _tuned(self) -> _Found | None:
        entries = [entry for entry in self.data["thresholds"] if entry.get("tuned_on") == "evaluated"]
        if not entries:
            return None
        tuned = list(dict.fromkeys(w.threshold(entry["threshold"]) for entry in entries))
        return _Found(
            "threshold_tuned_here",
            "note",
            f"The threshold{'s' * (len(tuned) > 1)} {w.joined(tuned)} {'were' if tuned[1:] else 'was'} "
            "tuned on the evaluated rows, which flatters the figures there.",
            "Rely on the cross-fitted figures, as the intervals, tests and gates do."
            if entries[0]["cross_fitted"]["accuracy"]["value"] is not None
            else "There are too few rows to cross-fit, so test it on other rows.",
        )
