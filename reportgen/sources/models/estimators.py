"""The models that are not loaded: those to fit, and those that come fitted in a file or as an object."""

from typing import Any

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed
from reportgen.labels import tidy
from reportgen.predictions import File, ModelRun
from reportgen.sources.classes import Seen
from reportgen.sources.dataset import Columns, Division, Rows
from reportgen.sources.roles import Roles
from reportgen.sources.tables import files
from reportgen.stats.arrays import Array

from . import classifiers
from .anatomy import feature_names, reads_text, text_columns
from .applying import Applied
from .classifiers import blamed
from .dividing import divide
from .features import Reading
from .fitting import Fitter
from .renaming import Renaming
from .saved import open_model


class Estimators:
    def __init__(self, config: Config, trust_pickle: bool) -> None:
        self.config = config
        self.to_fit: dict[int, Any] = {}
        self.saved: dict[int, Applied] = {}
        self._columns: dict[int, list[str]] = {}
        for index, model in enumerate(config.all_models):
            where, estimator = self._where(index), model.estimator
            notes: list[str] = []
            if model.file:
                path, *others = files.existing(config, model.file, where)
                if others:
                    raise ReportgenError(f"{where}: {len(others) + 1} files match. Name one model's file.")
                with blamed(where, "could not be opened", notes, "Save it again."):
                    estimator = open_model(path, trust_pickle, where)
                if not classifiers.is_fitted(estimator):
                    raise ReportgenError(
                        f"{where}: {path.name} holds no fitted classifier. Fit it, then save it."
                    )
            if estimator is None:
                continue
            if not isinstance(estimator, str) or model.file:
                classifiers.check_object(estimator, where)
            if isinstance(estimator, str) or not classifiers.is_fitted(estimator):
                self.to_fit[index] = classifiers.build(estimator, model.params, config.seed, where)
            elif model.params:
                raise ReportgenError(f"{where}: this estimator is fitted already, so params cannot apply.")
            else:
                self.saved[index] = Applied(estimator, Renaming(config, index), where, notes)
        self._check_sources()

    def saved_classes(self) -> list[Seen]:
        return [model.seen() for model in self.saved.values()]

    def feature_columns(self, roles: Roles) -> list[str]:
        for index in self.to_fit:
            self._columns[index] = roles.features()
        for index, saved in self.saved.items():
            where = self._where(index)
            if (names := feature_names(saved.model)) is not None:
                # LightGBM writes a name's spaces as underscores.
                spelt = {c.replace(" ", "_"): c for c in roles.table.header} | {
                    c: c for c in roles.table.header
                }
                written = (spelt.get(name, tidy(name)) for name in names)
                self._columns[index] = [roles.feature(name, f"{where} (its features)") for name in written]
            elif self.config.dataset.features or reads_text(saved.model):
                self._columns[index] = roles.features()
            else:
                raise ReportgenError(
                    f"{where}: this model was fitted without feature names. List its columns under "
                    "dataset.features, in the order that it was fitted on."
                )
        if not all(self._columns.values()):
            raise ReportgenError(
                f"{self.config.where('dataset')}: no column is left to be a feature. Add some to the table."
            )
        for index, model in (self.to_fit | {i: saved.model for i, saved in self.saved.items()}).items():
            if len(self._columns[index]) > 1 and reads_text(model):
                raise ReportgenError(
                    f"{self._where(index)}: this model reads one column of text, but the features are "
                    f"{listed(self._columns[index])}. Name that column under dataset.features."
                )
        return [name for names in self._columns.values() for name in names]

    def run(self, rows: Rows, names: list[str]) -> tuple[Division, dict[int, ModelRun]]:
        """What each row served for, and each model's answers."""
        division, runs = rows.division(), {}
        if self.to_fit:
            division, fold = divide(self.config, rows)
            for index in self.to_fit:
                runs[index] = self._fitter(index, names[index], rows, division.training).run(division, fold)
        for index, saved in self.saved.items():
            runs[index] = saved.run(names[index], self._own_columns(index, rows), rows, division)
        return division, runs

    def files(self, names: list[str]) -> list[File]:
        return [
            File(f"model {name}", model.file, files.sha256(files.matching(self.config, model.file)[:1]))
            for name, model in zip(names, self.config.all_models)
            if model.file
        ]

    def _check_sources(self) -> None:
        config = self.config
        for index in self.to_fit:
            if config.all_models[index].labels:
                raise ReportgenError(
                    f"{config.where(*config.model_key(index), 'labels')}: a model that is fitted here "
                    "answers in the true labels. Remove the key."
                )
        if self.to_fit and self.saved and not (config.split and config.split.column):
            raise ReportgenError(
                f"{self._where(next(iter(self.saved)))}: this model was fitted elsewhere, so a holdout drawn "
                "here may hold its training rows and flatter it. Mark the rows that it never saw, and name "
                "them under split.column and split.test."
            )

    def _own_columns(self, index: int, rows: Rows) -> Columns:
        return {name: rows.columns[name] for name in self._columns[index]}

    def _fitter(self, index: int, name: str, rows: Rows, train: Array | None) -> Fitter:
        given, columns = self.config.all_models[index].estimator, self._own_columns(index, rows)
        recipe = given.lower() if isinstance(given, str) and given.lower() in classifiers.NAMED else None
        if isinstance(given, str):
            reading = Reading(columns, rows.kept, train, as_written=False, finds_sentences=bool(recipe))
        else:
            reading = Reading(columns, rows.kept, train, texts=text_columns(given, list(columns)))
        features = reading.features()
        return Fitter(self.config, name, self._where(index), self.to_fit[index], recipe, rows, features)

    def _where(self, index: int) -> str:
        return self.config.where(
            *self.config.model_key(index), "file" if self.config.all_models[index].file else "estimator"
        )
