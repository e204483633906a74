"""What a model's hyperparameter searches chose, as plain JSON values."""

import math
import os
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np

from .anatomy import layers
from .numbering import Numbering


def chosen(model: Any, numbering: Numbering | None = None) -> dict[str, Any]:
    """Returns the choices by parameter. Those of an ensemble's member start with the member's name."""
    choices = dict(_choices(model))
    if numbering:
        choices = {key: numbering.by_label(key.split("__")[-1], value) for key, value in choices.items()}
    return {key: _plain(value) for key, value in choices.items()}


def _choices(model: Any) -> Iterator[tuple[str, Any]]:
    for layer in layers(model):
        learnt = getattr(layer, "__dict__", {})
        yield from learnt.get("best_params_", {}).items()
        members = [*learnt.get("steps", [])[:-1], *learnt.get("named_estimators_", {}).items()]
        for member_name, member in members:
            yield from ((f"{member_name}__{name}", value) for name, value in _choices(member))
        if len(calibrated := learnt.get("calibrated_classifiers_", ())) == 1:  # else each fold chose
            yield from _choices(calibrated[0].estimator)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(_plain(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, str | os.PathLike):
        text = str(value)
        return PurePath(text).name if os.path.isabs(text) or text.startswith(("~/", "../")) else text
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, int):
        return value
    return str(getattr(value, "__name__", type(value).__name__))
