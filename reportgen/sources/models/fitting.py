"""Fitting one model: on the training rows, and again for each fold."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed
from reportgen.predictions import Coded, ModelRun, Output, Sample
from reportgen.progress import announce, tracked
from reportgen.sources.dataset import Division, Rows
from reportgen.stats.arrays import Array
from reportgen.stats.folds import FOLDS

from . import recipes, searches, splits
from .anatomy import reads_text
from .classifiers import blamed
from .features import Features, categories_in, with_categories
from .numbering import Numbering, sorted_as_scikit_learn
from .predicting import Fitted, Form, in_form
from .weights import fit_weighted


def natural_codes(rows: Rows) -> Array:
    """Numbers the truth as scikit-learn would sort it, so that a seed draws the same rows here as there."""
    labels = rows.classes.labels
    rank = {label: number for number, label in enumerate(sorted_as_scikit_learn(labels))}
    return np.array([rank[label] for label in labels])[rows.truth]


@dataclass
class Fitter:
    config: Config
    name: str
    where: str
    classifier: Any
    recipe: str | None  # the built-in estimator's name, if it is one
    rows: Rows
    features: Features
    notes: list[str] = field(default_factory=list)

    def run(self, division: Division, fold: Coded | None) -> ModelRun:
        test, earlier, train = division
        assert test is not None and train is not None
        announce(f"Fitting {self.name}")
        evaluated, codes = self.features.take(test), natural_codes(self.rows)
        if self.recipe:
            self.notes += recipes.notes(evaluated)
        with blamed(self.where, "could not be fitted", self.notes, self._advice()):
            fitted = self._fit(train)
        with blamed(self.where, "could not predict", self.notes, self._advice()):
            output = fitted.output(evaluated)
            training = self._sample(train, fitted.output(self.features.take(train)))
            surface = fitted.surface(evaluated, self.rows.truth[test])
            reference = None
            if earlier is not None and earlier is not train:
                reference = self._sample(earlier, fitted.output(self.features.take(earlier)))
        folds = None
        if fold:
            folded = np.flatnonzero(fold.codes >= 0)
            folds = self._out_of_fold(folded, fold.take(folded))

        @cache
        def tuning() -> Sample:
            group = self.rows.design.take(train).group
            where = f"{self.where} (tuning a threshold on the training rows)"
            count = int(np.clip(len(train) if group is None else group.max() + 1, 2, FOLDS))
            inner = splits.folds(codes[train], group, count, True, self.config.seed, where)
            return self._out_of_fold(train, Coded(inner, [str(number + 1) for number in range(FOLDS)]))

        columns = list(evaluated.columns)
        return ModelRun(
            self.name,
            "fitted",
            output,
            type(self.classifier).__name__,
            columns,
            training,
            folds,
            tuning,
            surface,
            self.notes,
            parameters=searches.chosen(fitted.classifier, self._numbering(fitted.positions)),
            shuffled=fitted.shuffler(evaluated, columns, self.where),
            reference=replace(tuning(), fold=None) if earlier is train else reference,
        )

    def _out_of_fold(self, rows: Array, fold: Coded) -> Sample:
        outputs = []
        with blamed(
            self.where, "could not be fitted on a fold", self.notes, "Use fewer folds, or more rows."
        ):
            for number in tracked(f"Cross-validating {self.name}", np.unique(fold.codes).tolist()):
                inside = fold.codes == number
                outputs.append(self._fit(rows[~inside]).output(self.features.take(rows[inside])))
        parts = zip(*((output.predicted, output.scores, output.confidence) for output in outputs))
        predicted, scores, confidence = (
            None if part[0] is None else np.concatenate(part, -1) for part in parts
        )
        in_order = np.argsort(np.argsort(fold.codes, kind="stable"))
        return self._sample(
            rows, Output(predicted, scores, confidence, outputs[0].scale).take(in_order), fold
        )

    def _sample(self, rows: Array, output: Output, fold: Coded | None = None) -> Sample:
        return Sample(self.rows.truth[rows], output, self.rows.design.take(rows), fold)

    def _fit(self, rows: Array) -> Fitted:
        truth, classes = self.rows.truth, self.rows.classes.labels
        positions = self._class_order(truth[rows])
        if self.recipe:
            rows = recipes.rows_to_fit(self.recipe, rows, truth[rows])
        frame, model = self.features.take(rows), clone(self.classifier)
        self._numbering(positions).rewrite(model)
        # A recipe's encoder learns the categories itself, and tells an unseen one from an empty cell.
        categories = {} if self.recipe else categories_in(frame)
        if self.recipe:
            model = recipes.with_preprocessing(self.recipe, model, frame)
        number = np.zeros(len(classes), int)
        number[positions] = np.arange(len(positions))
        form: Form = "texts" if reads_text(self.classifier) else "table"
        given, labels = in_form(with_categories(frame, categories), form), number[truth[rows]]
        if (weight := self.rows.design.weight) is None:
            model.fit(given, labels)
        else:
            for name in fit_weighted(model, given, labels, weight[rows] / weight[rows].mean()):
                self._note(f"{name} could not be given the weights, so it was fitted without them.")
        return Fitted(model, positions, len(classes), form, categories)

    def _class_order(self, truth: Array) -> Array:
        """Returns the report's class for each number that the estimator sees. The positive one is 1.

        The numbers have no gaps, as XGBoost requires.
        """
        classes, present = self.rows.classes.labels, np.unique(truth)
        if len(present) < 2:
            raise ReportgenError(
                f"{self.where}: the rows to fit on hold only one class. Change the split or folds."
            )
        if len(classes) == 2:
            return present
        position = {classes[code]: code for code in present}
        return np.array([position[label] for label in sorted_as_scikit_learn(list(position))])

    def _numbering(self, positions: Array) -> Numbering:
        classes = self.rows.classes.labels
        return Numbering([classes[position] for position in positions], classes, self.where)

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _advice(self) -> str:
        table = self.features.table
        messy = [name for name in table if table[name].dtype.kind not in "fiub" or table[name].hasnans]
        if self.recipe or not messy:
            return "Check its params and the features."
        return (
            f"There is text or an empty cell in {listed(messy, 5)}. If that is the cause, use a built-in "
            "estimator, which encodes and fills in, or leave those out of dataset.features."
        )
