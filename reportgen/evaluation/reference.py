"""The reference's rows, on which each model's rules are tuned before they meet the evaluated ones."""

from dataclasses import replace

from reportgen.config import Config, Rule
from reportgen.errors import ReportgenError
from reportgen.predictions import Predictions

from . import thresholds
from .assessment import Assessment
from .measures import Scores, Setting
from .thresholds import Point


def reference_rows(predictions: Predictions) -> Predictions | None:
    """The reference as a sample of its own, which can be measured as the evaluated rows are."""
    earlier = predictions.earlier
    if earlier is None or earlier.role != "reference":
        return None
    models = [
        replace(run, output=run.reference.output, tuning=None, reference=None)
        for run in predictions.models
        if run.reference
    ]
    return Predictions(
        predictions.task,
        predictions.classes,
        predictions.names,
        earlier.truth,
        earlier.design,
        models,
        weight_unit=predictions.weight_unit,
    )


def assess_reference(
    config: Config, setting: Setting, rows: Predictions, budgets: list[dict[Rule, Point]]
) -> list[Assessment]:
    """Each model there. Its intervals allow for the tuning, so that no fall is put down to the data alone."""
    rows, folds = thresholds.with_tuning_folds(config, rows)
    found = []
    for number, run in enumerate(rows.models):
        scores = Scores(setting, rows.sample(run))
        try:
            points = thresholds.points(config, rows, number, scores, folds, budgets[number])
        except thresholds.TuningError as error:
            raise ReportgenError(f"{error} (Rules are tuned on the reference.)") from None
        found.append(Assessment(run.name, scores, [replace(point, flags=None) for point in points]))
    return found


def frozen(points: list[Point], budgets: dict[Rule, Point]) -> list[Point]:
    """The reference's points, for rows that had no say in them."""
    return [
        replace(point, tuned_on="reference", unseen=None, seen=None)
        if point.tuned_on
        else budgets[point.rule]
        if point.rule
        else point
        for point in points
    ]
