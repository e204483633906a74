"""From the config's thresholds and rules to the points at which a model decides."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from reportgen import wording
from reportgen.config import Config, Rule, Threshold
from reportgen.errors import ReportgenError
from reportgen.predictions import Coded, ModelRun, Output, Predictions, Sample
from reportgen.stats import counts, cuts, folds
from reportgen.stats.arrays import Array
from reportgen.stats.scales import Scale
from reportgen.stats.tally import Tally

from .measures import Scores, Setting


@dataclass(frozen=True)
class Point:
    """How rows get their class: at a threshold or, with none, as the model's own predictions say."""

    threshold: float | None = None
    cut: Any = None  # the threshold among the scores
    rule: Rule | None = None
    tuned_on: Literal["evaluated", "training"] | None = None
    cross_fitted: Array | None = None  # each evaluated row's class by a threshold tuned without its fold

    def predict(self, output: Output) -> Array:
        if self.cut is None:
            assert output.predicted is not None
            return output.predicted
        return np.asarray(output.scores >= self.cut)

    def take(self, rows: Array) -> "Point":
        return self if self.cross_fitted is None else replace(self, cross_fitted=self.cross_fitted[..., rows])


def entries(config: Config, predictions: Predictions, index: int) -> list[Threshold]:
    """A model's thresholds as configured, or its default."""
    run, task, model = predictions.models[index], predictions.task, config.all_models[index]
    where, raw = _where(config, index), run.output.scale is Scale.RAW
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
        if any(isinstance(entry, Rule) for entry in entries(config, predictions, index))
        and run.tuning is None
        and run.output.scores is not None
    ]
    if not keys or (predictions.fold and np.ptp(predictions.fold.codes)):
        return predictions, predictions.fold
    # Rows with the same score are told apart by all else that is known, so that their order never matters.
    others = [a for run in predictions.models for a in (run.output.scores, run.output.predicted)]
    others += [
        predictions.design.weight,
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


def points(
    config: Config, predictions: Predictions, index: int, scores: Scores, fold: Coded | None
) -> list[Point]:
    run, written = predictions.models[index], entries(config, predictions, index)
    rules = [entry for entry in written if isinstance(entry, Rule)]
    tuned = dict(zip(rules, _tune(run, rules, scores, fold, _where(config, index)))) if rules else {}
    values = run.output.scores
    dtype = np.dtype(float) if values is None else values.dtype
    return [tuned[e] if isinstance(e, Rule) else Point(e, run.output.scale.cut(e, dtype)) for e in written]


def cross_fit(setting: Setting, sample: Sample, rules: list[Rule], fold: Coded) -> list[Array] | None:
    """For each rule, every row's class by the threshold that the other folds give; None if they cannot."""
    scores = sample.output.scores
    assert scores is not None
    predicted = [np.zeros(scores.shape, bool) for _ in rules]
    for number in np.unique(fold.codes).tolist():
        inside = fold.codes == number
        if inside.all():
            return None
        rest = np.flatnonzero(~inside)
        tally = _tally(sample.take(rest))
        if not tally.both_classes:
            return None
        for rule, flags in zip(rules, predicted):
            flags[..., inside] = scores[..., inside] >= tally.cut(_place(tally, rule, setting)[0])
    return predicted


def _tune(run: ModelRun, rules: list[Rule], scores: Scores, fold: Coded | None, where: str) -> list[Point]:
    setting, scale = scores.setting, run.output.scale
    tally = _tally(run.tuning()) if run.tuning else scores.tally or _tally(scores.sample)
    if not tally.both_classes:
        raise ReportgenError(
            f"{where}: {rules[0]} cannot be tuned where only one class occurs. Give a number."
        )
    honest = cross_fit(setting, scores.sample, rules, fold) if fold and not run.tuning else None
    found = []
    for position, rule in enumerate(rules):
        place, met = _place(tally, rule, setting)
        cut, (name, _) = tally.cut(place), rule.aim
        if not met:
            best = float(cuts.TARGETS[name](tally.counts(place)))
            raise ReportgenError(
                f"{where}: no threshold gives {run.name} {rule}. The nearest that can be reached is "
                f"{wording.decimal(best, 4)} ({wording.percent(best)}), at "
                f"{wording.threshold(scale.threshold(cut))}."
            )
        tuned_on: Literal["evaluated", "training"] = "training" if run.tuning else "evaluated"
        found.append(Point(scale.threshold(cut), cut, rule, tuned_on, honest[position] if honest else None))
    return found


def _tally(sample: Sample) -> Tally:
    """What a rule is tuned on. Labels share one threshold, so their scores are pooled."""
    scores, design = sample.output.scores, replace(sample.design, group=None)
    assert scores is not None
    if scores.ndim == 2:
        design = design.take(np.tile(np.arange(design.size), len(scores)))
    return Tally(scores.ravel(), sample.truth.ravel() == 1, design)


def _place(tally: Tally, rule: Rule, setting: Setting) -> tuple[int, bool]:
    """Where a rule cuts, and whether it gets what it asks for."""
    name, aim = rule.aim
    if name in cuts.TARGETS:
        return cuts.reaching(tally, name, aim)
    if name == "maximize":
        return cuts.maximum(tally, cuts.OBJECTIVES[aim])[0], True
    assert setting.costs
    prices = setting.costs.false_positive, setting.costs.false_negative
    return cuts.maximum(tally, lambda c: -counts.expected_cost(c, *prices), or_nothing=True)[0], True


def _where(config: Config, index: int) -> str:
    own = config.model_key(index) if config.all_models[index].thresholds else ()
    return config.where(*own, "thresholds")
