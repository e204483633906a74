"""One run's measuring, to which each section adds its results and the answers of its checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np

from reportgen.checks import Answer, Answers, Check, E
from reportgen.config import Config
from reportgen.errors import ReportgenError
from reportgen.labels import as_number
from reportgen.predictions import ModelRun, Predictions
from reportgen.progress import announce, tracked
from reportgen.results import (
    SCHEMA,
    AboutRows,
    Binning,
    CheckResult,
    Finding,
    GateResult,
    ModelResults,
    PartResults,
    Results,
)
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import in_threads
from reportgen.stats.forecasts import Forecast, forecast
from reportgen.stats.intervals import Estimate
from reportgen.vocabulary import Vocabulary

from . import partitions, thresholds
from .assessment import Assessment
from .baseline import Baseline, class_totals
from .costs import Prices
from .headline import headline
from .measures import Scores, Setting
from .model import model_results
from .partitions import Partition, part_results, shorten
from .previous import Previous, PreviousModel
from .provenance import provenance
from .reference import assess_reference, frozen, reference_rows

_SEVERITIES = ("alarm", "caution", "note")


@dataclass(kw_only=True)
class ReviewedModel(Assessment):
    """A model on all evaluated rows."""

    run: ModelRun
    number: int  # its position in the config
    classes: list[str]
    reference: Assessment | None = None  # the same model on the reference
    previous: PreviousModel | None = None
    # For the gates: each metric that a section measures by itself, by the part that it is for, if any.
    offered: dict[str, dict[str | None, Estimate]] = field(default_factory=dict)
    _parts: dict[Partition, dict[str, PartResults]] = field(default_factory=dict)

    @cached_property
    def results(self) -> ModelResults:
        return model_results(self.run, self, self.classes)

    @cached_property
    def forecast(self) -> Forecast:
        """What its output promised and what came true, from which parts of the rows may depart."""
        sample, output = self.sample, self.sample.output
        found = forecast(
            sample.truth,
            self.decisions().predicted,
            sample.design,
            output.scores,
            output.confidence,
            output.scale,
        )
        if self.run.source != "fitted":
            return found
        return found.fitted_on((self.run.training or sample).design.rows)

    def parts(self, partition: Partition) -> dict[str, PartResults]:
        """Its figures in each part, which are measured once however many sections ask."""
        if partition not in self._parts:
            labels = tracked(f"Breaking down {self.name}", list(partition.parts))
            parts = list(partition.parts.values())
            typical_rows = self.sample.design.size // max(len(parts), 1)
            measured = in_threads(lambda rows: part_results(self.take(rows)), parts, typical_rows)
            self._parts[partition] = dict(zip(labels, measured))
            shorten(self._parts[partition].values())
        return self._parts[partition]

    def record(self, keys: Mapping[str, object]) -> None:
        """Add a section's keys, which come as one of its own TypedDicts, to the model's results."""
        cast(dict[str, object], self.results).update(keys)


class Review:
    def __init__(self, config: Config, given: Predictions, previous: Previous | None = None) -> None:
        self.config, self.given = config, given
        # As `given`, but in the order of any groups, and counted rows may be shared out among the folds on
        # which a rule is cross-fitted.
        self.predictions, self._tuning_folds = thresholds.with_tuning_folds(config, given.by_group())
        self.setting = Setting(
            given.task,
            len(given.classes),
            Prices.of(config, given),
            given.weight_unit,
            _ordered(config, given),
            any(run.invalid_allowed for run in given.models),
        )
        self.baseline = Baseline(self.setting, self.predictions.sample(self.predictions.models[0]))
        self.slicings: dict[str, Partition] = partitions.slicings(config, self.predictions)
        self.periods = partitions.periods(config, self.predictions)
        self.reference, self.previous = reference_rows(given), previous
        self._budgets = [thresholds.budgets(config, self.predictions, n) for n in range(len(given.models))]
        self._on_reference = (
            assess_reference(config, self.setting, self.reference, self._budgets) if self.reference else []
        )
        self.models = [self._model(number, run) for number, run in enumerate(self.predictions.models)]
        self.results = self._shared_results()
        if previous:
            stored = previous.models_for(self.results)
            for model in self.models:
                model.previous = stored.get(model.name)
        self.words = Vocabulary(self.results)
        self.alpha = 1 - config.confidence_level
        self.answers: Answers = {}
        self.passed_over: dict[str, int] = {}  # by offered metric: the rows in parts too small to test
        self.drawn: list[object] = []  # what figures need beyond the results, found again by its type

    def record(self, keys: Mapping[str, object]) -> None:
        """Add a section's keys, which come as one of its own TypedDicts, to the top level of the results."""
        cast(dict[str, object], self.results).update(keys)

    def answer(self, check: Check[E], model: Assessment | None, answer: Answer[E]) -> None:
        """With no model, the answer is about the data."""
        self.answers[check, model.name if model else None] = answer

    def given_points(self, model: ReviewedModel) -> list[thresholds.Point]:
        """A model's points for the rows as they were given."""
        if self.predictions is self.given:
            return model.points
        budgets = thresholds.budgets(self.config, self.given, model.number)
        return [budgets.get(point.rule, point) if point.rule else point for point in model.points]

    def conclude(self, gates: list[GateResult]) -> None:
        """Complete the results, once every section has measured."""
        self.results["gates"], self.results["passed"] = gates, all(gate["passed"] for gate in gates)
        self.results["findings"], self.results["checks"] = self._findings(), self._checks()

    def _findings(self) -> list[Finding]:
        """The most consequential comes first."""
        found: list[tuple[Any, Finding]] = []
        loud = {
            (check.code, model)
            for (check, model), a in self.answers.items()
            if a.severity in ("alarm", "caution")
        }
        for (check, model), answer in self.answers.items():
            if answer.severity and not any((code, model) in loud for code in check.explained_by):
                finding = Finding(
                    code=check.code,
                    severity=answer.severity,
                    model=model,
                    text=answer.text,
                    action=answer.action,
                    section=answer.section or check.section,
                    columns=list(answer.columns),
                )
                found.append(((_SEVERITIES.index(answer.severity), check.rank), finding))
        return [finding for _, finding in sorted(found, key=lambda pair: pair[0])]

    def _checks(self) -> list[CheckResult]:
        answers = sorted(self.answers.items(), key=lambda item: item[0][0].rank)
        return [CheckResult(code=check.code, model=model, status=a.status) for (check, model), a in answers]

    def _model(self, number: int, run: ModelRun) -> ReviewedModel:
        announce(f"Measuring {run.name}")
        predictions = self.predictions
        scores = Scores(self.setting, predictions.sample(run), paired=len(predictions.models) > 1)
        earlier = self._on_reference[number] if self.reference else None
        if earlier:
            points = frozen(earlier.points, self._budgets[number])
        else:
            points = thresholds.points(
                self.config, predictions, number, scores, self._tuning_folds, self._budgets[number]
            )
        return ReviewedModel(
            run.name, scores, points, run=run, number=number, classes=predictions.classes, reference=earlier
        )

    def _shared_results(self) -> Results:
        config, predictions, baseline = self.config, self.predictions, self.baseline
        classes, models = predictions.classes, [model.results for model in self.models]
        cut_at = {m.points[0].threshold for m in self.models if m.scores.scale.calibrated} - {None}
        counts = baseline.support if predictions.design.weight is None else class_rows(predictions)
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
            headline=headline(config, predictions.task, models, baseline.shares),
            data=_about_rows(config, predictions, baseline),
            baseline=baseline.results(classes, cut_at.pop() if len(cut_at) == 1 else None),
            costs=config.costs.model_dump(exclude_unset=True) if config.costs else None,
            models=models,
            comparisons=[],
            gates=[],
            passed=True,
            findings=[],
            checks=[],
            card=config.card.model_dump(exclude_none=True) if config.card else {},
            provenance=provenance(config, self.given, self.previous.sha256 if self.previous else None),
        )


def _ordered(config: Config, predictions: Predictions) -> bool:
    dataset, where = config.dataset, config.where("dataset", "ordered")
    if dataset.ordered and predictions.task != "multiclass":
        raise ReportgenError(f"{where}: grades are three or more classes, one for each row. Remove the key.")
    if dataset.ordered and not dataset.classes and None in map(as_number, predictions.classes):
        raise ReportgenError(
            f"{where}: list the grades under dataset.classes, from the lowest to the highest."
        )
    return dataset.ordered


def class_rows(predictions: Predictions) -> Array:
    return class_totals(predictions.truth, len(predictions.classes), predictions.design.count)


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
        "unit": config.dataset.unit,
        "binning": cast(Binning | None, predictions.binning),
    }
