"""The same figures on the training rows and in each fold."""

import statistics

from reportgen.config import Config
from reportgen.labels import folded
from reportgen.predictions import Sample
from reportgen.progress import tracked
from reportgen.results import Data, figures, number
from reportgen.stats.arrays import members

from .assessment import Assessment
from .measures import Decisions, Scores
from .thresholds import cross_fit


def training(model: Assessment, sample: Sample) -> Data:
    setting, point = model.scores.setting, model.points[0]
    decisions = Decisions(setting, sample, point.predict(sample.output), point.threshold)
    return {
        "rows": sample.design.rows,
        "metrics": figures(decisions.metrics | Scores(setting, sample).metrics),
    }


def cross_validation(config: Config, model: Assessment, sample: Sample) -> Data:
    """A rule's threshold is tuned again for each fold, on the others."""
    setting, point, fold = model.scores.setting, model.points[0], sample.fold
    assert fold
    tuned = cross_fit(setting, sample, [point.rule], fold) if point.rule else None
    predicted = tuned[0] if tuned else point.predict(sample.output)
    folds = [
        (name, rows) for name, rows in zip(fold.names, members(fold.codes, len(fold.names))) if len(rows)
    ]
    values: dict[str, list[float | None]] = {}
    for _, rows in tracked(f"Measuring the folds of {model.name}", folds):
        part = sample.take(rows)
        decisions = Decisions(setting, part, predicted.take(rows, axis=-1), point.threshold)
        for name, estimate in (decisions.metrics | Scores(setting, part).metrics).items():
            values.setdefault(name, []).append(number(estimate.value))
    # Folds of one patient or one small site each would put their names on the page.
    column, dataset = config.cross_validation and config.cross_validation.fold, config.dataset
    personal = folded(column or "") in {folded(name) for name in (dataset.id, dataset.group) if name}
    may_name = not personal and all(
        sample.design.take(rows).rows >= config.min_slice_rows for _, rows in folds
    )
    return {
        "folds": len(folds),
        "names": [name if may_name else str(number) for number, (name, _) in enumerate(folds, 1)],
        "rows": sample.design.rows,
        "metrics": {name: _spread(series) for name, series in values.items()},
    }


def _spread(values: list[float | None]) -> Data:
    defined = [value for value in values if value is not None]
    mean = statistics.fmean(defined) if defined else None
    return {"mean": mean, "std": statistics.stdev(defined) if len(defined) > 1 else None, "values": values}
