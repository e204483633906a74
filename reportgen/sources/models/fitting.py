"""Fitting one model: on the training rows, and again for each fold."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed, quoted, suggestion
from reportgen.labels import as_number, canonical, implied_pair
from reportgen.predictions import Coded, ModelRun, Output, Sample
from reportgen.progress import announce, tracked
from reportgen.sources.classes import match
from reportgen.sources.dataset import Rows
from reportgen.stats.arrays import Array
from reportgen.stats.folds import FOLDS

from . import classifiers, splits
from .classifiers import blamed
from .predicting import Fitted


def natural_codes(rows: Rows) -> tuple[Array, Array]:
    """The truth numbered as scikit-learn would sort the labels, so that a seed draws the same rows here
    as there; and the report's class for each such number."""
    labels = rows.classes.labels
    numeric = all(as_number(label) is not None for label in labels)
    order = np.argsort(np.array([as_number(label) for label in labels] if numeric else labels), kind="stable")
    return np.argsort(order)[rows.truth], order


@dataclass
class Fitter:
    config: Config
    name: str
    where: str
    classifier: Any
    recipe: str | None  # the built-in estimator's name, if it is one
    rows: Rows
    features: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.codes, self.positions = natural_codes(self.rows)
        self.gappy = self.features.isna().any()
        self.categorical = [name for name, kind in self.features.dtypes.items() if kind.kind not in "fiub"]

    def run(self, train: Array, test: Array, fold: Coded | None, description: str) -> ModelRun:
        announce(f"Fitting {self.name}")
        with blamed(self.where, "could not be fitted", self.notes, self._advice()):
            fitted = self._fit(train)
            output = fitted.output(self.features.iloc[test])
            training = self._sample(train, fitted.output(self.features.iloc[train]))
            surface = fitted.surface(self.features.iloc[test], self.rows.truth[test])
        folds = self._out_of_fold(np.arange(len(self.codes)), fold) if fold else None

        @cache
        def tuning() -> Sample:
            group = self.rows.design.take(train).group
            where = f"{self.where} (tuning a threshold on the training rows)"
            count = int(np.clip(len(train) if group is None else group.max() + 1, 2, FOLDS))
            inner = splits.folds(self.codes[train], group, count, True, self.config.seed, where)
            return self._out_of_fold(train, Coded(inner, [str(number + 1) for number in range(FOLDS)]))

        features = list(self.features.columns)
        return ModelRun(
            self.name, "fitted", output, description, features, training, folds, tuning, surface, self.notes
        )

    def _out_of_fold(self, rows: Array, fold: Coded) -> Sample:
        outputs = []
        with blamed(
            self.where, "could not be fitted on a fold", self.notes, "Use fewer folds, or more rows."
        ):
            for number in tracked(f"Cross-validating {self.name}", np.unique(fold.codes).tolist()):
                inside = fold.codes == number
                outputs.append(self._fit(rows[~inside]).output(self.features.iloc[rows[inside]]))
        parts = zip(*((output.predicted, output.scores, output.confidence) for output in outputs))
        predicted, scores, confidence = (
            None if part[0] is None else np.concatenate(part, -1) for part in parts
        )
        by_fold = np.argsort(fold.codes, kind="stable")
        return self._sample(
            rows[by_fold], Output(predicted, scores, confidence, outputs[0].scale), fold.take(by_fold)
        )

    def _sample(self, rows: Array, output: Output, fold: Coded | None = None) -> Sample:
        return Sample(self.rows.truth[rows], output, self.rows.design.take(rows), fold)

    def _fit(self, rows: Array) -> Fitted:
        present, sizes = np.unique(self.codes[rows], return_counts=True)
        if len(present) < 2:
            raise ReportgenError(
                f"{self.where}: the rows to fit on hold only one class. Change the split or folds."
            )
        if self.recipe == "svm":  # its calibration needs every class in every fold
            rare = present[sizes < classifiers.SVM_FOLDS]
            repeats = (np.resize(rows[self.codes[rows] == code], classifiers.SVM_FOLDS) for code in rare)
            rows = np.concatenate([rows[~np.isin(self.codes[rows], rare)], *repeats])
        classifier = self._with_numbered_labels(clone(self.classifier), self.positions[present])
        if self.recipe:
            filled = self.features.iloc[rows].notna().any()  # boosting fails on a column that is all empty
            numeric = [name for name in self.features.columns[filled] if name not in self.categorical]
            complete, gappy = ([name for name in numeric if self.gappy[name] == has] for has in (False, True))
            classifier = classifiers.with_preprocessing(
                self.recipe, classifier, complete, gappy, self.categorical
            )
        # Classes are numbered without gaps, as XGBoost requires.
        classifier.fit(
            self.features.iloc[rows],
            np.searchsorted(present, self.codes[rows]),
            **self._weights(classifier, rows),
        )
        return Fitted(classifier, self.positions[present], len(self.positions))

    def _with_numbered_labels(self, classifier: Any, positions: Array) -> Any:
        """Parameters such as `class_weight` are written by label, and the classifier sees numbers."""
        labels = [self.rows.classes.labels[position] for position in positions]
        for key, value in classifier.get_params().items():
            name = key.split("__")[-1]
            if name == "class_weight" and isinstance(value, dict):
                meant = {self._label(label, name): weight for label, weight in value.items()}
                classifier.set_params(**{key: {n: meant.get(label, 1) for n, label in enumerate(labels)}})
            elif name in ("constant", "pos_label") and value is not None:
                classifier.set_params(**{key: labels.index(self._label(value, name))})
        return classifier

    def _label(self, written: Any, parameter: str) -> str:
        labels, label = self.rows.classes.labels, canonical(written)
        if isinstance(written, bool) and implied_pair(labels) == ("no", "yes"):  # a bare yes in YAML params
            label = "yes" if written else "no"
        if found := match(label, labels):
            return found
        advice = suggestion(label, labels, "classes")
        raise ReportgenError(
            f"{self.where}: {parameter} names {quoted(label)}, which is not a class. {advice}"
        )

    def _weights(self, classifier: Any, rows: Array) -> dict[str, Array]:
        weight = self.rows.design.weight
        if weight is None:
            return {}
        step, last = classifier.steps[-1] if isinstance(classifier, Pipeline) else ("", classifier)
        if has_fit_parameter(last, "sample_weight"):
            return {f"{step}__sample_weight".removeprefix("__"): weight[rows] / weight[rows].mean()}
        if (note := "It takes no weights, so it was fitted without them.") not in self.notes:
            self.notes.append(note)
        return {}

    def _advice(self) -> str:
        messy = [name for name in self.features if name in self.categorical or self.gappy[name]]
        if self.recipe or not messy:
            return "Check its params and the features."
        return (
            f"There is text or an empty cell in {listed(messy, 5)}. If that is the cause, use a built-in "
            "estimator, which encodes and fills in, or leave those out of dataset.features."
        )
