"""The results that every model has, whichever sections apply."""

from reportgen.predictions import ModelRun
from reportgen.results import ClassResults, ModelResults, ThresholdResults, metrics_data
from reportgen.stats.scales import Scale

from .assessment import Assessment
from .baseline import class_totals


def model_results(run: ModelRun, model: Assessment, classes: list[str]) -> ModelResults:
    scale = run.output.scale
    scored = run.output.scores is not None or run.output.confidence is not None
    return {
        "name": run.name,
        "source": run.source,
        "estimator": run.estimator,
        "features": run.features,
        "scale": str(scale if scale.calibrated else Scale.RAW) if scored else None,
        "direction": "lower" if scale is Scale.NEGATED else "higher",
        "notes": run.notes + [point.note for point in model.points if point.note],
        "threshold": model.points[0].threshold,
        "own_labels": model.points[0].cut is None,
        **model.measurement(with_scores=True),
        "per_class": _per_class(model, classes),
        "thresholds": [
            _at_threshold(model, at, classes) for at, p in enumerate(model.points) if p.cut is not None
        ],
    }


def _per_class(model: Assessment, classes: list[str]) -> dict[str, ClassResults]:
    setting, table = model.scores.setting, model.decisions().outcomes.counts
    support = setting.amounts(class_totals(model.sample.truth, len(classes), model.sample.design.mass))
    cells = setting.amounts(table.T.reshape(-1, 2, 2))
    found = {}
    for k, label in enumerate(classes):
        metrics = metrics_data(model.estimates(label=k) | model.scores.per_class[k])
        found[label] = ClassResults(support=support[k], confusion=cells[k], metrics=metrics)
        if model.tuned_here():
            found[label]["cross_fitted"] = metrics_data(model.cross_fitted(label=k))
    return found


def _at_threshold(model: Assessment, at: int, classes: list[str]) -> ThresholdResults:
    point = model.points[at]
    measured = model.measurement(at)
    found = ThresholdResults(
        threshold=point.threshold, confusion=measured["confusion"], metrics=measured["metrics"]
    )
    if point.rule:
        found["rule"] = point.rule.written
    if point.tuned_on:  # rows that had no part in the tuning need no cross-fitting
        found["tuned_on"], found["cross_fitted"] = (
            point.tuned_on,
            measured.get("cross_fitted", measured["metrics"]),
        )
    if point.by_label:
        found["by_label"] = dict(zip(classes, point.by_label))
    elif point.rule and point.threshold is not None:
        found["score"] = float(model.scores.scale.as_given(point.cut))
    return found
