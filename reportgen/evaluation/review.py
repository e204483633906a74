"""One run's measuring, to which each section adds its results and the answers of its checks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np

from reportgen.checks import Answer, Answers, Check, E
from reportgen.config import Config
from reportgen.errors import ReportgenError
from reportgen.predictions import ModelRun, Predictions
from reportgen.progress import announce
from reportgen.results import SCHEMA, AboutRows, Binning, Finding, ModelResults, Results
from reportgen.stats.arrays import Array, sums
from reportgen.vocabulary import Vocabulary

from . import partitions, thresholds
from .assessment import Assessment
from .baseline import Baseline
from .measures import Scores, Setting
from .model import model_results
from .partitions import Partition
from .provenance import provenance
from .thresholds import Point

_SEVERITIES = ("alarm", "caution", "note")


@dataclass(kw_only=True)
class ReviewedModel(Assessment):
    """A model on all evaluated rows."""

    run: ModelRun
    number: int  # its position in the config
    classes: list[str]

    @cached_property
    def results(self) -> ModelResults:
        return model_results(self.run, self, self.classes)

    def record(self, keys: Mapping[str, object]) -> None:
        """Add a section's keys, which come as one of its own TypedDicts, to the model's results."""
        cast(dict[str, object], self.results).update(keys)


class Review:
    def __init__(self, config: Config, given: Predictions) -> None:
        if config.costs and given.task != "binary":
            raise ReportgenError(
                f"{config.where('costs')}: costs apply to two classes, and this task is {given.task}. Remove "
                "them."
            )
        self.config, self.given = config, given
        # As `given`, but counted rows may be shared out among the folds on which a rule is cross-fitted.
        self.predictions, self._tuning_folds = thresholds.with_tuning_folds(config, given)
        self.setting = Setting(given.task, len(given.classes), config.costs, given.weight_unit)
        self.baseline = Baseline(self.setting, self.predictions.sample(self.predictions.models[0]))
        self.slicings: dict[str, Partition] = partitions.slicings(config, self.predictions)
        self.models = [self._model(number, run) for number, run in enumerate(self.predictions.models)]
        self.results = self._shared_results()
        self.words = Vocabulary(self.results)
        self.alpha = 1 - config.confidence_level
        self.answers: Answers = {}

    def record(self, keys: Mapping[str, object]) -> None:
        """Add a section's keys, which come as one of its own TypedDicts, to the top level of the results."""
        cast(dict[str, object], self.results).update(keys)

    def answer(self, check: Check[E], model: Assessment | None, answer: Answer[E]) -> None:
        """With no model, the answer is about the data."""
        self.answers[check, model.name if model else None] = answer

    def findings(self) -> list[Finding]:
        """The most consequential comes first."""
        found: list[tuple[Any, Finding]] = []
        for (check, model), answer in self.answers.items():
            if answer.severity:
                finding = Finding(
                    code=check.code,
                    severity=answer.severity,
                    model=model,
                    text=answer.text,
                    action=answer.action,
                    section=check.section,
                )
                found.append(((_SEVERITIES.index(answer.severity), check.rank), finding))
        return [finding for _, finding in sorted(found, key=lambda pair: pair[0])]

    def _model(self, number: int, run: ModelRun) -> ReviewedModel:
        announce(f"Measuring {run.name}")
        predictions = self.predictions
        scores = Scores(self.setting, predictions.sample(run), paired=len(predictions.models) > 1)
        points = thresholds.points(self.config, predictions, number, scores, self._tuning_folds)
        points = points if run.output.predicted is None else [Point(), *points]
        return ReviewedModel(run.name, scores, points, run=run, number=number, classes=predictions.classes)

    def _shared_results(self) -> Results:
        config, predictions, baseline = self.config, self.predictions, self.baseline
        classes = predictions.classes
        counts = baseline.support if predictions.design.weight is None else _class_rows(predictions)
        return Results(
            schema=SCHEMA,
            title=config.title or "Model evaluation",
            description=config.description,
            task=predictions.task,
            rows=predictions.design.rows,
            dropped=predictions.dropped,
            classes=classes,
            positive=classes[1] if predictions.task == "binary" else None,
            names=predictions.names,
            class_counts=dict(zip(classes, map(int, counts))),
            null_accuracy=baseline.accuracy,
            confidence_level=config.confidence_level,
            data=_about_rows(config, predictions, baseline),
            baseline=baseline.results(classes),
            costs=config.costs.model_dump() if config.costs else None,
            models=[model.results for model in self.models],
            comparisons=[],
            gates=[],
            passed=True,
            findings=[],
            card=config.card.model_dump(exclude_none=True) if config.card else {},
            provenance=provenance(config, self.given),
        )


def _class_rows(predictions: Predictions) -> Array:
    truth, count = predictions.truth, predictions.design.count
    return (
        sums(truth, len(predictions.classes), count)
        if truth.ndim == 1
        else np.array([sums(row, 2, count)[1] for row in truth])
    )


def _about_rows(config: Config, predictions: Predictions, baseline: Baseline) -> AboutRows:
    design, truth, classes = predictions.design, predictions.truth, predictions.classes
    if design.simple:
        effective = baseline.support
    elif truth.ndim == 1:
        effective = design.effective_sizes(truth, len(classes))
    else:
        effective = np.array([design.effective_sizes(row, 2)[1] for row in truth])
    return {
        "rows_read": predictions.rows_read,
        "weightless": predictions.weightless,
        "weighted": design.weight is not None,
        "groups": design.groups or None,
        "effective_rows": design.effective_size,
        "class_shares": dict(zip(classes, baseline.shares.tolist())),
        "effective_counts": dict(zip(classes, effective.tolist())),
        "min_slice_rows": config.min_slice_rows,
        "binning": cast(Binning | None, predictions.binning),
    }
