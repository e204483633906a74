"""From the config's thresholds and rules to the points at which a model decides."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from reportgen import wording
from reportgen.config import Config, Rule, Threshold
from reportgen.errors import ReportgenError
from reportgen.predictions import Coded, ModelRun, Output, Predictions
from reportgen.stats import folds
from reportgen.stats.arrays import Array
from reportgen.stats.cuts import TARGETS

from .budgets import equivalent_cut, within_budget
from .measures import Scores
from .tuning import Choice, choose, cross_fit, pooled_tally


class TuningError(ReportgenError):
    """The rows do not allow what a rule asks for."""


@dataclass(frozen=True)
class Point:
    """How rows get their class: at a threshold or, with none, as the model's own predictions say."""

    threshold: float | None = None
    cut: Any = None  # the threshold among the scores
    rule: Rule | None = None
    tuned_on: Literal["evaluated", "training", "reference"] | None = None
    by_label: list[float] | None = None  # multilabel: a rule tunes each label, and `cut` is (K, 1)
    note: str = ""
    flags: Array | None = None  # by a budget for each period; other samples are cut at `cut`
    # Where it was tuned on the evaluated rows: each row's class by a fold's threshold that was tuned…
    unseen: Array | None = None  # …without that row
    seen: Array | None = None  # …and with it

    def predict(self, output: Output) -> Array:
        if self.cut is None:
            assert output.predicted is not None
            return output.predicted
        return np.asarray(output.scores >= self.cut)

    def answers(self, output: Output) -> Array:
        """For the rows that it was set on."""
        return self.predict(output) if self.flags is None else self.flags

    def take(self, rows: Array) -> "Point":
        """A part's figures had too little say in the tuning to be flattered by it, so `seen` is dropped."""
        flags, unseen = (a if a is None else a[..., rows] for a in (self.flags, self.unseen))
        return replace(self, flags=flags, unseen=unseen, seen=None)


def entries(config: Config, predictions: Predictions, index: int) -> list[Threshold]:
    """A model's thresholds as configured, or its default."""
    run, task, model = predictions.models[index], predictions.task, config.all_models[index]
    where, raw = _where(config, index), not run.output.scale.calibrated
    written = model.thresholds or config.thresholds or []
    if task == "multiclass" and written:
        raise ReportgenError(
            f"{where}: thresholds apply to two classes, and there are {len(predictions.classes)}. Remove "
            "them."
        )
    if run.output.scores is None or task == "multiclass":
        if written and (model.thresholds or all(other.output.scores is None for other in predictions.models)):
            raise ReportgenError(f"{where}: thresholds need scores. Add score to the model, or remove them.")
        return []
    numbers = [entry for entry in written if not isinstance(entry, Rule)]
    sharing = [
        m
        for m, own in zip(predictions.models, config.all_models)
        if m.output.scores is not None and not own.thresholds
    ]
    if numbers and not model.thresholds and len({m.output.scale.calibrated for m in sharing}) > 1:
        raise ReportgenError(
            f"{where}: one number cannot cut both raw scores and probabilities. Give each model its own "
            "thresholds."
        )
    if not raw and any(not 0 <= number <= 1 for number in numbers):
        raise ReportgenError(
            f"{where}: this model gives probabilities, so its thresholds lie between 0 and 1."
        )
    if written or not raw:
        return written or [0.5]
    return [Rule(maximize="youden")] if run.source == "loaded" else [0.0]


def with_tuning_folds(config: Config, predictions: Predictions) -> tuple[Predictions, Coded | None]:
    """The folds on which rules are cross-fitted: the user's if there are any. Counted rows may be split."""
    keys = [
        run.output.scores
        for index, run in enumerate(predictions.models)
        if any(isinstance(entry, Rule) and not entry.top for entry in entries(config, predictions, index))
        and run.tuning is None
        and run.reference is None
        and run.output.scores is not None
    ]
    if not keys or (predictions.fold and np.ptp(predictions.fold.codes)):
        return predictions, predictions.fold
    # Rows with the same score are told apart by these, so that their order moves no overall figure or slice.
    others = [a for run in predictions.models for a in (run.output.scores, run.output.predicted)]
    others += [
        predictions.design.weight,
        *predictions.design.amounts.values(),
        *(part.codes for parts in predictions.slicings.values() for part in parts),
    ]
    keys = keys[:1] + [a for a in others if a is not None and a is not keys[0]]
    truth = predictions.truth
    if truth.ndim == 2:  # multilabel
        truth, keys = truth.max(axis=0), [row for key in (*keys, truth) for row in np.atleast_2d(key)]
    rows, count, fold = folds.deal(truth, keys, predictions.design, config.seed)
    if rows is not None:
        predictions = predictions.take(rows)
        predictions = replace(predictions, design=replace(predictions.design, count=count))
    return predictions, Coded(fold, [str(number + 1) for number in range(folds.FOLDS)])


def budgets(config: Config, predictions: Predictions, index: int) -> dict[Rule, Point]:
    """The points of the rules that flag so many of the evaluated rows, whatever other rows there are."""
    found, sample = {}, predictions.sample(predictions.models[index])
    for rule in entries(config, predictions, index):
        if not (isinstance(rule, Rule) and rule.top):
            continue
        period = predictions.time.periods(rule.per).codes if predictions.time and rule.per else None
        if period is not None and period.min() < 0:
            raise ReportgenError(f"{_where(config, index)}: {rule} needs a date in every row. Fill them in.")
        flags = within_budget(sample, rule.top, period)
        cut = equivalent_cut(sample, flags)
        found[rule] = (
            Point(None, cut, rule, flags=flags)
            if rule.per
            else Point(sample.output.scale.threshold(cut), cut, rule)
        )
    return found


def points(
    config: Config,
    predictions: Predictions,
    index: int,
    scores: Scores,
    fold: Coded | None,
    budgets: dict[Rule, Point],
) -> list[Point]:
    """The operating point comes first: the model's own labels, if it gives any."""
    run, written = predictions.models[index], entries(config, predictions, index)
    rules = [entry for entry in written if isinstance(entry, Rule) and not entry.top]
    tuned = budgets | (
        dict(zip(rules, _tune(predictions, run, rules, scores, fold, _where(config, index)))) if rules else {}
    )
    values = run.output.scores
    dtype = np.dtype(float) if values is None else values.dtype
    found = [tuned[e] if isinstance(e, Rule) else Point(e, run.output.scale.cut(e, dtype)) for e in written]
    return found if run.output.predicted is None else [Point(), *found]


def _tune(
    predictions: Predictions, run: ModelRun, rules: list[Rule], scores: Scores, fold: Coded | None, where: str
) -> list[Point]:
    tuned_on: Literal["evaluated", "training"] = "training" if run.tuning else "evaluated"
    rows = Scores(scores.setting, run.tuning()) if run.tuning else scores
    if (choices := choose(rows, rules)) is None:
        raise TuningError(f"{where}: {rules[0]} cannot be tuned where only one class occurs. Give a number.")
    folded = cross_fit(scores, rules, fold) if fold and tuned_on == "evaluated" else None
    found, scale = [], run.output.scale
    for position, (rule, choice) in enumerate(zip(rules, choices)):
        if not any(choice.met):
            raise _out_of_reach(f"{where}: no threshold gives {run.name} {rule}.", rows, rule, choice)
        unseen, seen = folded[position] if folded else (None, None)
        point = Point(None, choice.cut, rule, tuned_on, unseen=unseen, seen=seen)
        if predictions.task != "multilabel":
            found.append(replace(point, threshold=scale.threshold(choice.cut)))
            continue
        short = [
            wording.named(predictions.names[k]) for k, met in zip(predictions.classes, choice.met) if not met
        ]
        note = f"No threshold gives {wording.joined(short)} {rule}, so the nearest is used." if short else ""
        found.append(replace(point, by_label=[scale.threshold(cut) for cut in choice.cut[:, 0]], note=note))
    return found


def _out_of_reach(start: str, rows: Scores, rule: Rule, choice: Choice) -> TuningError:
    if np.ndim(choice.cut):
        return TuningError(f"{start} Ask for less.")
    tally = pooled_tally(rows)
    best = float(TARGETS[rule.aim[0]](tally.counts(tally.place(choice.cut))))
    return TuningError(
        f"{start} The nearest that can be reached is {wording.decimal(best, 4)} ({wording.percent(best)}), "
        f"at {wording.threshold(rows.scale.threshold(choice.cut))}."
    )


def _where(config: Config, index: int) -> str:
    own = config.model_key(index) if config.all_models[index].thresholds else ()
    return config.where(*own, "thresholds")
