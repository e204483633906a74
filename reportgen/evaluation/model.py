"""The results that every model has, whichever sections apply."""

from reportgen.predictions import ModelRun
from reportgen.results import ClassResults, ModelResults, ThresholdResults, metrics_data

from .assessment import Assessment
from .baseline import class_mass


def model_results(run: ModelRun, model: Assessment, classes: list[str]) -> ModelResults:
    scored = run.output.scores is not None or run.output.confidence is not None
    return {
        "name": run.name,
        "source": run.source,
        "estimator": run.estimator,
        "features": run.features,
        "scale": str(run.output.scale) if scored else None,
        "notes": run.notes,
        "threshold": model.points[0].threshold,
        **model.measurement(with_scores=True),
        "per_class": _per_class(model, classes),
        "thresholds": [_at_threshold(model, at) for at, p in enumerate(model.points) if p.cut is not None],
    }


def _per_class(model: Assessment, classes: list[str]) -> dict[str, ClassResults]:
    setting, table = model.scores.setting, model.decisions().outcomes.counts
    support = setting.amounts(class_mass(model.sample, len(classes)))
    cells = setting.amounts(table.T.reshape(-1, 2, 2))
    found = {}
    for k, label in enumerate(classes):
        metrics = metrics_data(model.observed(label=k) | model.scores.per_class[k])
        found[label] = ClassResults(support=support[k], confusion=cells[k], metrics=metrics)
        if model.flattered():
            found[label]["cross_fitted"] = metrics_data(model.honest(label=k))
    return found


def _at_threshold(model: Assessment, at: int) -> ThresholdResults:
    point = model.points[at]
    assert point.threshold is not None
    if not (point.rule and point.tuned_on):
        return {"threshold": point.threshold, **model.measurement(at)}
    found: ThresholdResults = {
        "threshold": point.threshold,
        "rule": dict([point.rule.aim]),
        "tuned_on": point.tuned_on,
        "score": float(point.cut),
        **model.measurement(at),
    }
    if point.tuned_on == "training":  # the holdout had no part in the tuning, so it is honest as it stands
        found["cross_fitted"] = found["metrics"]
    return found
