"""What XGBoost and LightGBM need of their categorical features, which only a DataFrame carries whole."""

import re
from typing import Any

import numpy as np
import pandas as pd

from reportgen.labels import canonical, folded

from .anatomy import layers


def with_learnt_categories(frame: pd.DataFrame, model: Any) -> pd.DataFrame:
    """Returns the frame with categories in the columns where a booster learnt them.

    A CSV has no categories, and Parquet loses those that are numbers.
    """
    inside = list(layers(model))
    if any(len(getattr(layer, "steps", ())) > 1 for layer in inside):
        return frame  # the booster is given what the pipeline makes of it
    booster, frame = inside[-1], frame.copy(deep=False)
    learnt = {}
    if hasattr(booster, "get_booster"):
        learnt = _of_xgboost(booster.get_booster())
    elif hasattr(booster, "booster_"):
        learnt = _of_lightgbm(booster.booster_, frame)
    for position, categories in learnt.items():
        frame.isetitem(position, _recoded(frame.iloc[:, position], categories))
    return frame


def _of_xgboost(booster: Any) -> dict[int, list[Any] | None]:
    """Before version 3.1 it keeps no categories. It garbles those beyond ASCII, so these are None."""
    if "c" not in (booster.feature_types or ()) or not hasattr(booster, "get_categories"):
        return {}
    stored = booster.get_categories(export_to_arrow=True)
    if stored.empty():
        return {}
    columns = {position: values for position, (_, values) in enumerate(stored.to_arrow()) if values}
    return {
        position: None if _garbled(values) else values.to_pylist() for position, values in columns.items()
    }


def _garbled(values: Any) -> bool:
    return values.type == "string" and not values.buffers()[-1].to_pybytes().isascii()


def _of_lightgbm(booster: Any, frame: pd.DataFrame) -> dict[int, list[Any] | None]:
    """It keeps the categories of each categorical column in order, but not which columns those were."""
    learnt = booster.pandas_categorical or []
    positions = {position for position, kind in enumerate(frame.dtypes) if kind.kind == "O"}
    if len(positions) < len(learnt):
        stated = re.search(r"\[categorical_feature: ([0-9,]+)\]", booster.model_to_string(num_iteration=1))
        positions.update(map(int, stated[1].split(",")) if stated else ())
    return dict(zip(sorted(positions), learnt)) if len(positions) == len(learnt) else {}


def _recoded(cells: pd.Series, categories: list[Any] | None) -> pd.Categorical:
    """Matches cells to the categories as labels are matched. Any other value becomes an empty cell."""
    given = pd.Categorical(cells)
    if categories is None:
        return given
    code = {folded(canonical(value)): position for position, value in enumerate(categories)}
    exact = {value: position for position, value in enumerate(categories)}
    lookup = [exact.get(value, code.get(folded(canonical(value)), -1)) for value in given.categories]
    return pd.Categorical.from_codes(np.array([*lookup, -1])[given.codes], categories)
