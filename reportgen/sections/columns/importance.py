"""Permutation importance: what the primary metric loses when one feature's cells are swapped between rows."""

from dataclasses import replace

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.predictions import Output, Sample
from reportgen.progress import tracked
from reportgen.results import estimate_data
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import spans
from reportgen.stats.catalogue import METRICS, auc_of
from reportgen.stats.design import Design
from reportgen.stats.differences import paired, remembering
from reportgen.stats.intervals import Estimate
from reportgen.stats.many_classes import class_tally
from reportgen.stats.ranking import auc
from reportgen.stats.subsample import subsample
from reportgen.stats.tally import Tally

from . import Importance, Unshuffled

_FEWEST_COLUMNS, _CLASS_ROWS = 5, 10
_FEWEST_ROWS, _MOST_ROWS = 200, 5_000  # for each column
# Over all columns, which leaves room for 64. A large run may make half as many as it has made anyway.
_PREDICTIONS = 12_800
_CELLS = 6_500_000  # that the model is given in one call


def measure_importance(review: Review, model: ReviewedModel, powers: dict[str, float]) -> None:
    """Where there is no room for all features, those that are strongest alone are shuffled."""
    run, given = review.given.models[model.number], review.given
    if not run.shuffled:
        return
    fewest = int(np.clip(_CLASS_ROWS * len(given.classes), _FEWEST_ROWS, _MOST_ROWS))
    room = max(_PREDICTIONS // fewest, _FEWEST_COLUMNS)
    columns = sorted(run.features, key=lambda name: -powers.get(name, 0.5))[:room]
    predicted = given.design.size + (run.training.design.size if run.training else 0)
    most = int(np.clip(max(_PREDICTIONS, predicted // 2) // len(columns), fewest, _MOST_ROWS))
    rows, donors, design = shuffling(
        given.truth, given.design, most, np.random.default_rng(review.config.seed)
    )
    name = review.words.primary_for(model.results)

    loss, found = Loss(model.on(Sample(given.truth[..., rows], run.output.take(rows), design)), name), {}
    batches = spans(len(columns), max(_CELLS // (len(rows) * len(run.features)), 1))
    for batch in tracked(f"Shuffling the features of {model.name}", batches):
        try:
            outputs = run.shuffled(columns[batch], rows, donors)
        except ReportgenError:  # a model may refuse rows that could not occur, and is no worse for that
            review.drawn.append(Unshuffled(model.name))
            return
        for column, output in zip(columns[batch], outputs):
            found[column] = loss.of(output)
    ranked = sorted(found, key=lambda column: -np.nan_to_num(found[column].value))
    importance = {column: estimate_data(found[column]) for column in ranked}
    model.record(Importance(importance=importance, importance_metric=name, importance_rows=len(rows)))


def shuffling(
    truth: Array, design: Design, most: int, random: np.random.Generator
) -> tuple[Array, Array, Design]:
    """The rows to shuffle, the row from which each takes its cell, and the design of the former."""
    rows, sampled = subsample(truth, design, most, random)
    chances = None if design.mass is None else design.mass / design.total
    return rows, random.choice(design.size, len(rows), p=chances), sampled


class Loss:
    """How much worse a metric is with another output on the same rows."""

    def __init__(self, model: Assessment, name: str) -> None:
        self._model, self._metric = model, METRICS[name]
        self._intact = remembering(model.estimate(name) or Estimate.undefined(self._metric))

    def of(self, output: Output) -> Estimate:
        sample = replace(self._model.sample, output=output)
        pair = (self._intact, self._measured(sample))[:: self._metric.sign]
        gap = paired(self._metric, pair[0], pair[1], sample.design)
        return Estimate(gap.value, gap.low, gap.high, gap.method, gap.reason)

    def _measured(self, sample: Sample) -> Estimate:
        """The usual AUC is worked out by itself, in a tenth of the time of all the scores' metrics."""
        name, scores = self._metric.name, sample.output.scores
        if scores is None or name != auc_of(self._model.scores.setting.task) or not self._intact.defined:
            return self._model.on(sample).estimate(name) or Estimate.undefined(self._metric)
        if scores.ndim == 1:
            tallies = [Tally(scores, sample.truth == 1, sample.design, keep_rows=True)]
        else:
            tallies = [class_tally(scores, sample.truth, k, sample.design, True) for k in range(len(scores))]
        parts = [auc(tally) for tally in tallies if tally.both_classes]
        return replace(
            self._intact,
            value=float(np.mean([part.value for part in parts])),
            influence=lambda: np.mean([part.influence() for part in parts], axis=0),
        )
