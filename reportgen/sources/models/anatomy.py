"""Looking inside a model that may be wrapped in pipelines, searches and ensembles."""

from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

_HELD_UNDER = ("best_estimator_", "final_estimator_", "estimator_")


def parts(model: Any) -> Iterator[Any]:
    """Yields the model and every object with attributes inside it, fitted or not."""
    waiting, visited = [model], set()
    while waiting:
        value = waiting.pop()
        if id(value) in visited or isinstance(value, type | ModuleType):
            continue
        visited.add(id(value))
        if isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, list | tuple):
            waiting += value
        elif isinstance(value, np.ndarray) and value.dtype == object:
            waiting += value.ravel().tolist()
        elif hasattr(value, "__dict__"):
            yield value
            # A request for metadata holds a copy of its estimator.
            waiting += (item for name, item in vars(value).items() if name != "_metadata_request")


def layers(model: Any) -> Iterator[Any]:
    """Yields a fitted model, then the one whose answers it passes on, and so on inwards."""
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    while model is not None:
        yield model
        if isinstance(model, Pipeline):
            model = model[-1]
        elif isinstance(model, FrozenEstimator):
            model = model.estimator
        else:
            model = next((getattr(model, name) for name in _HELD_UNDER if hasattr(model, name)), None)


def core(model: Any) -> Any:
    """Returns the estimator at the end of any pipelines and searches, as it was before fitting."""
    if hasattr(model, "steps"):
        return core(model.steps[-1][1])
    return core(model.estimator) if grids(model) else model


def feature_names(model: Any) -> list[str] | None:
    """Returns the names of the columns that the model was fitted on, if they had any."""
    if steps := [step for _, step in getattr(model, "steps", ()) if hasattr(step, "fit")]:
        return feature_names(steps[0])  # a pipeline that starts with "passthrough" has none of its own
    names = list(getattr(model, "feature_names_in_", ()))
    made_up = [f"Column_{position}" for position in range(len(names))]  # by LightGBM, for a bare array
    return None if names == made_up else names


def known_categories(model: Any) -> set[str]:
    """Returns the text values that the model's encoders, or LightGBM, learnt."""
    attributes = map(vars, parts(model))
    learnt = (found.get("categories_") or found.get("pandas_categorical") or () for found in attributes)
    return {value for columns in learnt for values in columns for value in values if isinstance(value, str)}


def numeric_categories(model: Any) -> set[str]:
    """Returns the columns whose categories a fitted model learnt as numbers, straight from the table."""
    first = next((layer for layer in layers(model) if hasattr(layer, "steps")), model)
    names = feature_names(first)
    if hasattr(first, "steps"):  # an imputer leaves the types as they are
        first = next((step for _, step in first.steps if not hasattr(step, "statistics_")), None)
    if hasattr(first, "transformers_"):
        return {name for _, step, _ in first.transformers_ for name in numeric_categories(step)}
    learnt = getattr(first, "categories_", ())
    if not names or len(names) != len(learnt):
        return set()
    return {name for name, values in zip(names, learnt) if values.dtype.kind in "iuf"}


def grids(estimator: Any) -> list[dict[str, Any]]:
    """Returns a search's candidates by parameter, or nothing for any other estimator."""
    settings = getattr(estimator, "__dict__", {})
    space = settings.get("param_grid", settings.get("param_distributions", []))
    return [space] if isinstance(space, dict) else list(space)


def reads_text(model: Any) -> bool:
    """Says whether the model takes a sequence of texts, and not a table."""
    from sklearn.compose import ColumnTransformer

    inside = list(parts(model))
    if not any(map(_is_vectorizer, inside)) or any(isinstance(part, ColumnTransformer) for part in inside):
        return False
    if hasattr(model, "classes_"):
        return feature_names(model) is None
    return _starts_with_vectorizer(model)  # any other first step may pick its column from a table


def text_columns(model: Any, columns: list[str], own_names: list[str] | None = None) -> list[str]:
    """Returns the columns that the model's vectorizers read. It may know them by `own_names`."""
    if reads_text(model):
        return columns
    steps = (step for part in parts(model) for step in vars(part).get("transformers", ()))
    read = {
        column
        for _, transformer, column in steps
        if isinstance(column, str | int) and any(map(_is_vectorizer, parts(transformer)))
    }
    names = enumerate(own_names or columns)
    return [columns[position] for position, name in names if read & {position, name}]


def _is_vectorizer(part: Any) -> bool:
    return hasattr(part, "build_analyzer")


def _starts_with_vectorizer(model: Any) -> bool:
    settings = getattr(model, "__dict__", {})
    for name in ("steps", "transformer_list", "estimators"):
        if settings.get(name):
            return _starts_with_vectorizer(settings[name][0][1])
    return (
        _starts_with_vectorizer(settings["estimator"]) if "estimator" in settings else _is_vectorizer(model)
    )
