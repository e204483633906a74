"""XGBoost's and LightGBM's own model files, which hold trees and no code. Their classes are 0, 1, 2…"""

import importlib
import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.errors import ReportgenError, quoted
from reportgen.stats.arrays import Array

_XGBOOST_OBJECTIVES = (
    "binary:logistic",
    "binary:logitraw",
    "reg:logistic",
    "multi:softprob",
    "multi:softmax",
)
_LIGHTGBM_OBJECTIVES = ("binary", "cross_entropy", "multiclass", "multiclassova")


def open_native(path: Path, where: str) -> Any:
    """Returns the model, or None if the file does not start as one of these does."""
    with path.open("rb") as file:
        start = file.read(200)
    if re.match(rb"tree\s+version=", start):
        return _lightgbm(path, f"{where}: {path.name}")
    if re.match(rb"(?s)\s*\{.{0,20}(learner|Config)", start):  # JSON, or its binary form
        return _xgboost(path, f"{where}: {path.name}")
    return None


class LightGBM:
    """A bare booster with the face of a fitted classifier."""

    def __init__(self, booster: Any) -> None:
        self.booster_ = booster
        self.classes_ = np.arange(max(2, booster.num_model_per_iteration()))
        self.feature_names_in_ = booster.feature_name()

    def predict_proba(self, features: Any) -> Array:
        scores = np.asarray(self.booster_.predict(features))
        return np.column_stack([1 - scores, scores]) if scores.ndim == 1 else scores

    def predict(self, features: Any) -> Array:
        return np.asarray(self.predict_proba(features).argmax(axis=1))


def _lightgbm(path: Path, place: str) -> LightGBM:
    lightgbm, text = _library("lightgbm", place), path.read_text("utf-8")
    if not re.search(r"\npandas_categorical:.*\s*\Z|\nend of parameters\s*\Z", text):
        raise ReportgenError(f"{place} is cut short. Save the model again.")
    objective = re.search(r"^objective=(\S+)", text, re.MULTILINE)
    _check_objective(objective[1] if objective else "custom", _LIGHTGBM_OBJECTIVES, place)
    # Given the trees' sizes, LightGBM reads them in threads, where any error ends the process.
    return LightGBM(lightgbm.Booster(model_str=re.sub(r"\ntree_sizes=.*", "", text, count=1)))


def _xgboost(path: Path, place: str) -> Any:
    xgboost = _library("xgboost", place)
    model = xgboost.XGBClassifier(enable_categorical=True)
    try:
        model.load_model(bytearray(path.read_bytes()))
    except xgboost.core.XGBoostError:  # whose text is a stack trace
        raise ReportgenError(f"{place} cannot be read by XGBoost. Save it again with save_model.") from None
    _check_objective(model.objective, _XGBOOST_OBJECTIVES, place)
    learner = json.loads(model.get_booster().save_config())["learner"]
    if int(learner["learner_model_param"]["num_target"]) > 1:
        raise ReportgenError(f"{place} predicts several targets. Load its predictions instead.")
    return model


def _check_objective(objective: str, known: tuple[str, ...], place: str) -> None:
    if objective not in known:
        raise ReportgenError(
            f"{place} has the objective {quoted(objective)}, which gives no probabilities of classes. If it "
            "is a classifier, load its predictions instead."
        )


def _library(name: str, place: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise ReportgenError(f"{place} needs the package {name}. Install it.") from None
