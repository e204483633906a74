"""Applying a model that comes fitted, in a file or as an object."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.labels import canonical
from reportgen.predictions import ModelRun, Sample
from reportgen.progress import announce
from reportgen.sources.classes import Seen
from reportgen.sources.dataset import Columns, Division, Rows
from reportgen.stats.arrays import Array

from . import searches
from .anatomy import feature_names, known_categories, numeric_categories, reads_text, text_columns
from .boosters import with_learnt_categories
from .classifiers import blamed
from .features import Reading
from .predicting import Fitted, Form
from .renaming import Renaming

_TYPES_ADVICE = "The features must have the types that it was fitted on; Parquet files keep them."


@dataclass
class Applied:
    model: Any
    renaming: Renaming
    where: str
    notes: list[str]

    def seen(self) -> Seen:
        labels = self.renaming.classes(list(map(canonical, self.model.classes_)))
        return self.renaming.marked(Seen(labels, lambda _: self.where, column_names=True, saved=True))

    def run(self, name: str, columns: Columns, rows: Rows, division: Division) -> ModelRun:
        announce(f"Predicting with {name}")
        model, classes, names = self.model, rows.classes, list(columns)
        own_names = feature_names(model)
        texts = text_columns(model, names, own_names)
        known, coded = known_categories(model), numeric_categories(model)
        numeric = [column for column, own in zip(names, own_names or ()) if own in coded]
        features = Reading(columns, rows.kept, known=known, texts=texts, numeric=numeric).features()

        def given(chosen: Array | None) -> Any:
            named = features.take(chosen).set_axis(own_names or names, axis="columns")
            return with_learnt_categories(named, model)

        form: Form = "texts" if reads_text(model) else "table" if own_names else "array"
        positions = np.array([classes.labels.index(classes.meaning(label)) for label in self.seen().labels])
        fitted = Fitted(model, positions, len(classes.labels), form)
        test, earlier, reference = division.evaluated, division.reference, None
        with blamed(self.where, "could not predict", self.notes, _TYPES_ADVICE):
            frame = given(test)
            output = fitted.output(frame)
            surface = fitted.surface(frame, rows.truth if test is None else rows.truth[test])
            if earlier is not None:
                reference = Sample(
                    rows.truth[earlier], fitted.output(given(earlier)), rows.design.take(earlier)
                )
        return ModelRun(
            name,
            "saved",
            output,
            type(model).__name__,
            names,
            surface=surface,
            notes=self.notes,
            reference=reference,
            parameters=searches.chosen(model),
            shuffled=fitted.shuffler(frame, names, self.where),
        )
