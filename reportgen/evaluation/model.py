"""One model's results, but for its slices and folds."""

import numpy as np

from reportgen.predictions import ModelRun
from reportgen.results import Data, figures
from reportgen.stats import counts, cuts
from reportgen.stats.calibration import Reliability
from reportgen.stats.confusion import Confusion
from reportgen.stats.many_classes import class_tally
from reportgen.stats.tally import Tally

from . import curves
from .assessment import Assessment
from .baseline import Baseline

_CONFUSIONS = 20  # the most-confused pairs that are listed
_CURVES = 8  # classes whose curves are kept, the worst first, where there are more than `_ALL_CURVES`
_ALL_CURVES = 10


def model_results(run: ModelRun, model: Assessment, baseline: Baseline, classes: list[str]) -> Data:
    scores, setting = model.scores, model.scores.setting
    found: Data = {
        "name": run.name,
        "source": run.source,
        "estimator": run.estimator,
        "features": run.features,
    }
    found |= {
        "scale": None if run.output.scores is None and run.output.confidence is None else str(scores.scale)
    }
    found |= {"notes": run.notes, "threshold": model.points[0].threshold, **model.summary(with_scores=True)}
    found["per_class"] = _per_class(model, baseline, classes)
    found["thresholds"] = [
        _at_threshold(model, at) for at, point in enumerate(model.points) if point.cut is not None
    ]
    found["versus_null"] = baseline.versus(model)
    found["top_confusions"] = _top_confusions(model, classes)
    if tally := scores.tally:
        marks = [point.threshold for point in model.points if point.threshold is not None]
        found["histogram"] = curves.histogram(tally, scores.scale, marks)
        if scores.reliability:
            rare = setting.task == "binary" and found["histogram"]["log_odds"] and baseline.shares[1] < 0.1
            table = Reliability.of(tally, scores.scale, split_top=True) if rare else scores.reliability
            found["reliability"] = curves.reliability(tally, table, tally.design.level)
        if setting.task == "binary":
            found["sweep"] = curves.sweep(setting, tally, scores.scale, found["histogram"], model.points)
            if tally.both_classes:
                found["best_thresholds"] = {
                    name: _best(model, tally, name) for name in ("f1", "gmean", "youden")
                }
                found["curve"] = curves.ranking_curve(tally, 150)
                found |= curves.gains(tally)
    if scores.rankings and (by_class := model.sample.output.scores) is not None:
        aucs = np.array([estimates["roc_auc"].value for estimates in scores.per_class])
        ranked = [int(k) for k in np.argsort(aucs, kind="stable") if not np.isnan(aucs[k])]
        shown = sorted(ranked) if len(classes) <= _ALL_CURVES else ranked[:_CURVES]
        truth, design = model.sample.truth, model.sample.design
        tallies = ((k, class_tally(by_class, truth, k, design)) for k in shown)
        found["class_curves"] = {classes[k]: curves.ranking_curve(own, 60) for k, own in tallies}
    return found


def _per_class(model: Assessment, baseline: Baseline, classes: list[str]) -> Data:
    setting, table = model.scores.setting, model.decisions().outcomes.counts
    support, cells = setting.amounts(baseline.support), setting.amounts(table.T.reshape(-1, 2, 2))
    found = {}
    for k, label in enumerate(classes):
        metrics = figures(model.observed(label=k) | model.scores.per_class[k])
        found[label] = {"support": support[k], "confusion": cells[k], "metrics": metrics}
        if model.flattered():
            found[label]["cross_fitted"] = figures(model.honest(label=k))
    return found


def _at_threshold(model: Assessment, at: int) -> Data:
    point = model.points[at]
    found: Data = {"threshold": point.threshold}
    if point.rule:
        found |= {"rule": dict([point.rule.aim]), "tuned_on": point.tuned_on, "score": float(point.cut)}
    found |= model.summary(at)
    if point.tuned_on == "training":  # the holdout had no part in the tuning, so it is honest as it stands
        found["cross_fitted"] = found["metrics"]
    return found


def _best(model: Assessment, tally: Tally, objective: str) -> Data:
    setting, scale = model.scores.setting, model.scores.scale
    place, value = cuts.maximum(tally, cuts.OBJECTIVES[objective])
    threshold, table = scale.threshold(tally.cut(place)), tally.counts(place)
    metrics = figures(setting.values(table, threshold if scale.calibrated else None))
    return {
        "threshold": threshold,
        "score": float(tally.cut(place)),
        "value": value,
        "confusion": setting.amounts(np.reshape(table, (2, 2))),
        "metrics": metrics,
    }


def _top_confusions(model: Assessment, classes: list[str]) -> list[Data]:
    table = model.decisions().outcomes
    if not isinstance(table, Confusion):
        return []
    actual, predicted = np.nonzero(table.matrix)
    mass = table.matrix[actual, predicted] * (actual != predicted)
    worst = [cell for cell in np.argsort(-mass, kind="stable")[:_CONFUSIONS] if mass[cell]]
    shares = counts.share(mass, table.matrix.sum(axis=1)[actual])
    return [
        {
            "actual": classes[actual[cell]],
            "predicted": classes[predicted[cell]],
            "count": model.scores.setting.amounts(mass[cell]),
            "share": float(shares[cell]),
        }
        for cell in worst
    ]
