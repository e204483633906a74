"""Putting the results together."""

import numpy as np

from reportgen.config import Config
from reportgen.errors import ReportgenError
from reportgen.predictions import Predictions
from reportgen.progress import announce
from reportgen.results import SCHEMA, Data, Results
from reportgen.stats.arrays import Array, sums

from . import slices, stability, thresholds
from .assessment import Assessment
from .baseline import Baseline
from .comparison import comparisons
from .examples import examples
from .findings import findings
from .gates import gate_results
from .measures import Scores, Setting
from .model import model_results
from .provenance import provenance
from .thresholds import Point


def assess(config: Config, given: Predictions) -> Results:
    if config.costs and given.task != "binary":
        raise ReportgenError(
            f"{config.where('costs')}: costs apply to two classes, and this task is {given.task}. Remove "
            "them."
        )
    predictions, tuning_folds = thresholds.with_tuning_folds(config, given)
    classes, runs = predictions.classes, predictions.models
    setting = Setting(predictions.task, len(classes), config.costs, predictions.weight_unit)
    baseline = Baseline(setting, predictions.sample(runs[0]))
    slicings = slices.divide(config, predictions)

    models = []
    for index, run in enumerate(runs):
        announce(f"Measuring {run.name}")
        scores = Scores(setting, predictions.sample(run), paired=len(runs) > 1)
        points = thresholds.points(config, predictions, index, scores, tuning_folds)
        models.append(
            Assessment(run.name, scores, points if run.output.predicted is None else [Point(), *points])
        )
    gates = gate_results(config, predictions, models, slicings)

    by_model = []
    for index, (run, model) in enumerate(zip(runs, models)):
        announce(f"Measuring {run.name}")
        found = model_results(run, model, baseline, classes)
        if run.training:
            found["training"] = stability.training(model, run.training)
        if folds := run.folds or (model.sample if predictions.fold and run.source == "loaded" else None):
            found["cross_validation"] = stability.cross_validation(config, model, folds)
        if slicings:
            found["slices"] = slices.slice_results(model, slicings)
        if config.examples:
            found["examples"] = examples(given, index, model.points, config.examples)
        by_model.append(found)

    counts = baseline.support if predictions.design.weight is None else _class_rows(predictions)
    results = Results(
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
        models=by_model,
        comparisons=comparisons(models),
        gates=gates,
        passed=all(gate["passed"] for gate in gates),
        findings=[],
        card=config.card.model_dump(exclude_none=True) if config.card else {},
        provenance=provenance(config, given),
    )
    results["findings"] = findings(results, models)
    return results


def _class_rows(predictions: Predictions) -> Array:
    truth, count = predictions.truth, predictions.design.count
    return (
        sums(truth, len(predictions.classes), count)
        if truth.ndim == 1
        else np.array([sums(row, 2, count)[1] for row in truth])
    )


def _about_rows(config: Config, predictions: Predictions, baseline: Baseline) -> Data:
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
        "binning": predictions.binning,
    }
