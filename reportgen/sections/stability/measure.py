"""The same figures on the training rows, in each fold, on the reference and in the previous report."""

import statistics

from reportgen import wording as w
from reportgen.checks import NOTICEABLE, Answer, Side, clear, raised
from reportgen.config import Config
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.measures import Decisions, Scores
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.evaluation.tuning import cross_fit
from reportgen.labels import folded
from reportgen.predictions import Sample
from reportgen.progress import tracked
from reportgen.results import (
    Metrics,
    number,
)
from reportgen.sections.curves.measure import direction
from reportgen.stats.blocks import members
from reportgen.stats.catalogue import METRICS
from reportgen.vocabulary import Vocabulary

from . import OVERFIT, Folded, Folds, Spread, Trained, Training
from .changes import against_previous, against_reference


def measure(review: Review) -> None:
    against_reference(review)
    against_previous(review)
    for model in review.models:
        run = model.run
        if run.training:
            training = _training(model, run.training)
            model.record(Trained(training=training))
            review.answer(OVERFIT, model, _overfit(review.words, model, training["metrics"]))
        if folds := run.folds or (model.sample if model.sample.fold and run.source == "loaded" else None):
            model.record(Folded(cross_validation=_cross_validation(review.config, model, folds)))


def _training(model: Assessment, sample: Sample) -> Training:
    trained = model.on(sample)
    return Training(rows=sample.design.rows, metrics=trained.measurement(with_scores=True)["metrics"])


def _cross_validation(config: Config, model: Assessment, sample: Sample) -> Folds:
    """A rule's threshold is tuned again for each fold, on the others, unless the reference has set it."""
    setting, point, fold = model.scores.setting, model.points[0], sample.fold
    assert fold
    rule = point.rule if point.tuned_on in ("evaluated", "training") else None
    tuned = cross_fit(Scores(setting, sample), [rule], fold) if rule else None
    predicted = (
        tuned[0][0]
        if tuned
        else (model if sample is model.sample else model.on(sample)).decisions().predicted
    )
    folds = [
        (name, rows) for name, rows in zip(fold.names, members(fold.codes, len(fold.names))) if len(rows)
    ]
    values: dict[str, list[float | None]] = {}
    for _, rows in tracked(f"Measuring the folds of {model.name}", folds):
        part = sample.take(rows)
        decisions = Decisions(setting, part, predicted.take(rows, axis=-1), point.threshold)
        for name, estimate in (decisions.metrics | Scores(setting, part).metrics).items():
            values.setdefault(name, []).append(number(estimate.value))
    # Folds of one patient or one small site each would put their names, or their own outcomes, on the page.
    column, dataset = config.cross_validation and config.cross_validation.fold, config.dataset
    personal = folded(column or "") in {folded(name) for name in (dataset.id, dataset.group) if name}
    smallest = min(sample.design.take(rows).rows for _, rows in folds)
    may_name = not personal and smallest >= config.min_slice_rows
    may_list = smallest >= (config.min_slice_rows if personal else min(2, config.min_slice_rows))
    return {
        "folds": len(folds),
        "names": [name if may_name else str(number) for number, (name, _) in enumerate(folds, 1)],
        "rows": sample.design.rows,
        "metrics": {name: _spread(series, may_list) for name, series in values.items()},
    }


def _spread(values: list[float | None], may_list: bool) -> Spread:
    defined = [value for value in values if value is not None]
    mean = statistics.fmean(defined) if defined else None
    std = statistics.stdev(defined) if len(defined) > 1 else None
    return {"mean": mean, "std": std, "values": values if may_list else [None] * len(values)}


def _overfit(words: Vocabulary, model: ReviewedModel, trained: Metrics) -> Answer[str | None]:
    """The evidence is the metric that falls."""
    for name in filter(None, (direction(words, model.results).metric, "accuracy")):
        there, here = trained[name], model.results["metrics"][name]
        apart = Side.of_interval(there, here.get("high")) is Side.ABOVE
        if apart and (there["value"] or 0) - (here["value"] or 0) >= NOTICEABLE:
            return raised(
                name,
                "caution",
                f"{METRICS[name].title} falls from {w.value(name, there)} on the training "
                f"{words.row_plural} to {w.with_interval(name, here)} on the holdout.",
                "Quote the holdout figure; a simpler model or more data may do better.",
            )
    return clear(None)
