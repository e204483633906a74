"""A report from labels and scores that are at hand, with no table and no config."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from .api import Report, evaluate
from .errors import ReportgenError, listed
from .labels import canonical, implied_pair, in_order, missing_marks

_OURS = (
    "path",
    "target",
    "prediction",
    "score",
    "scores",
    "estimator",
    "file",
)  # keys that the arrays settle


def from_predictions(
    y_true: Any,
    y_score: Any = None,
    *,
    y_pred: Any = None,
    classes: Any = None,
    data: Any = None,
    **config: Any,
) -> Report:
    """Measure a model from its scores, its predicted labels or both: lists, arrays, Series or tensors.

    `y_score` is the positive class's score, or has a column for each of `classes` (by default 0, 1, 2 and
    so on). `data` holds further columns for the same rows. `config` takes `positive`, `scale` and the
    top-level keys of a config.
    """
    from .sources.tables.formats.memory import Arrays, SideBySide, in_memory
    from .sources.tables.formats.sequences import nested_type

    if y_score is None and y_pred is None:
        raise ReportgenError("from_predictions: give y_score, y_pred or both.")
    columns: dict[str, Any] = {}
    dataset, model = _section(config, "dataset", "positive"), _section(config, "model", "scale")
    dataset["target"] = _add(columns, "y_true", y_true)
    if classes is not None:
        dataset["classes"] = (
            classes if isinstance(classes, str) or hasattr(classes, "tolist") else list(classes)
        )
    if y_pred is not None:
        model["prediction"] = _add(columns, "y_pred", y_pred)
    if y_score is not None:
        name = _add(columns, "y_score", _unwrapped(y_score))
        model["score" if name in columns and nested_type(columns[name]) is None else "scores"] = name
    table = Arrays(columns, "from_predictions")
    others = config.pop("models", None)
    config |= {"dataset": dataset} | ({"models": [model, *others]} if others else {"model": model})
    try:
        return evaluate(config, table if data is None else SideBySide(table, in_memory(data, "data")))
    except ReportgenError:
        if "y_true" in columns and "y_score" in columns:
            _refuse_slips(columns["y_true"], columns["y_score"], dataset, model)
        raise


def _refuse_slips(y_true: Any, y_score: Any, dataset: dict[str, Any], model: dict[str, Any]) -> None:
    """Names the argument that mends a refused call, where the general advice would name a config key."""
    import numpy as np

    try:
        truth, scores = np.asarray(y_true), np.asarray(y_score)
        labels = set(map(canonical, set(truth.tolist()) - {None})) - {""}
        given = Counter(scores.tolist() if scores.ndim == 1 else ())
    except (TypeError, ValueError, RuntimeError):  # lists of tags, ragged rows, tensors with gradients
        return
    labels -= missing_marks(labels)
    like_labels = {value: rows for value, rows in given.items() if canonical(value) in labels}
    if (
        "scale" not in model
        and 2 * sum(like_labels.values()) > given.total()
        and not set(map(canonical, like_labels)) <= {"0", "1", "false", "true"}
    ):
        raise ReportgenError(
            "from_predictions: y_score, the second argument, holds labels and not probabilities. Pass "
            "predicted labels as y_pred=. If they are scores, set scale= to percent, logit or raw."
        ) from None
    width = scores.shape[1] if scores.ndim == 2 else 0
    numbered = "classes" not in dataset and "ignore" not in dataset and "labels" not in model
    if (
        numbered
        and len(labels) <= width
        and not implied_pair(labels)
        and labels - set(map(str, range(width)))
    ):
        raise ReportgenError(
            f"from_predictions: the columns of y_score stand for 0 to {width - 1}, but y_true has "
            f"{listed(in_order(labels))}. Pass classes=, with the class of each column in order, such as a "
            "model's classes_."
        ) from None


def _section(config: dict[str, Any], name: str, shortcut: str) -> dict[str, Any]:
    """Takes the keys of `dataset` or `model` out of the config."""
    given = config.pop(name, None) or {}
    if not isinstance(given, Mapping):
        raise ReportgenError(f"from_predictions: {name} should be a dict of config keys.")
    if settled := [key for key in given if key in _OURS]:
        raise ReportgenError(f"from_predictions: the arrays stand in for {name}.{settled[0]}. Remove it.")
    value = config.pop(shortcut, None)
    return {**given} if value is None else {**given, shortcut: value}


def _unwrapped(scores: Any) -> Any:
    """A list of one-element lists is a single column, as an array of that shape is."""
    if isinstance(scores, list) and all(isinstance(row, list) and len(row) == 1 for row in scores):
        return [row[0] for row in scores]
    return scores


def _add(columns: dict[str, Any], name: str, values: Any) -> str:
    """Returns what the config calls the values. A DataFrame's columns are named after their classes."""
    keys = list(getattr(values, "column_names", None) or getattr(values, "columns", ()))
    if len(keys) > 1 and keys != list(range(len(keys))):
        if len(set(keys)) < len(keys):
            raise ReportgenError(f"from_predictions: two columns of {name} have the same name. Rename one.")
        columns |= {f"{name}.{key}": values[key] for key in keys}
        return name + ".{class}"
    columns[name] = values[keys[0]] if len(keys) == 1 else values
    return name
