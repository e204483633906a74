"""Each inspected column's figures, and the checks that rest on the columns."""

import numpy as np

from reportgen.evaluation.review import Review
from reportgen.predictions import Inspected
from reportgen.stats.arrays import Array

from . import ColumnResults, InspectedColumns, Searched
from .drift import measure_drift
from .importance import measure_importance
from .leaks import measure_power
from .overlap import measure_overlap


def measure(review: Review) -> None:
    given = review.given
    powers, indices = measure_power(review), measure_drift(review)
    measure_overlap(review)
    found: dict[str, ColumnResults] = {}
    for name, column in given.columns.items():
        found[name] = ColumnResults(missing=given.design.mean(_empty(column)), auc=powers.get(name))
        if name in indices:
            found[name]["psi"] = indices[name]
    if found:
        review.record(InspectedColumns(columns=found))
    for model in review.models:
        if found:
            measure_importance(review, model, powers)
        if model.run.parameters:
            model.record(Searched(parameters=model.run.parameters))


def _empty(column: Inspected) -> Array:
    return column.values < 0 if column.kind == "category" else np.isnan(column.values)
