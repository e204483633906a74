"""The models that are not loaded: those to fit, and those that come fitted in a file or as an object."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.config import Config
from reportgen.config.schema import Split
from reportgen.errors import ReportgenError
from reportgen.labels import canonical, tidy
from reportgen.predictions import Coded, File, ModelRun
from reportgen.progress import announce
from reportgen.sources.classes import Seen
from reportgen.sources.dataset import Rows
from reportgen.sources.roles import Roles
from reportgen.sources.tables import files
from reportgen.stats.arrays import Array
from reportgen.wording import plural

from . import classifiers
from .classifiers import blamed
from .saved import known_categories, open_model

if TYPE_CHECKING:
    from .fitting import Fitter

_TYPES_ADVICE = "The features must have the types that it was fitted on; Parquet files keep them."


class Estimators:
    def __init__(self, config: Config, trust_pickle: bool) -> None:
        self.config = config
        self.to_fit: dict[int, Any] = {}
        self.saved: dict[int, Any] = {}
        self._notes: dict[int, list[str]] = {index: [] for index in range(len(config.all_models))}
        self._columns: dict[int, list[str]] = {}
        for index, model in enumerate(config.all_models):
            where, estimator = self._where(index), model.estimator
            if model.file:
                path, *others = files.existing(config, model.file, where)
                if others:
                    raise ReportgenError(f"{where}: {len(others) + 1} files match. Name one model's file.")
                with blamed(where, "could not be opened", self._notes[index], "Save it again."):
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
                self.saved[index] = estimator

    def saved_classes(self) -> list[Seen]:
        def seen(model: Any, where: str) -> Seen:
            return Seen(list(map(canonical, model.classes_)), lambda _: where, column_names=True)

        return [seen(model, self._where(index)) for index, model in self.saved.items()]

    def feature_columns(self, roles: Roles) -> list[str]:
        for index in self.to_fit:
            self._columns[index] = roles.features()
        for index, model in self.saved.items():
            where = self._where(index)
            if (names := _feature_names(model)) is not None:
                # LightGBM writes a name's spaces as underscores.
                spelt = {c.replace(" ", "_"): c for c in roles.table.header} | {
                    c: c for c in roles.table.header
                }
                written = (spelt.get(name, tidy(name)) for name in names)
                self._columns[index] = [roles.feature(name, f"{where} (its features)") for name in written]
            elif self.config.dataset.features:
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
        return [name for names in self._columns.values() for name in names]

    def run(self, rows: Rows, names: list[str]) -> tuple[Array | None, dict[int, ModelRun]]:
        """The evaluated rows (None: all), and each model's answers on them."""
        test = None if rows.holdout is None else np.flatnonzero(rows.holdout)
        runs = {}
        if self.to_fit:
            train, test, fold = self._divide(rows)
            for index, classifier in self.to_fit.items():
                fitter = self._fitter(index, names[index], rows)
                runs[index] = fitter.run(train, test, fold, type(classifier).__name__)
        return test, runs | {index: self._apply(index, names[index], rows, test) for index in self.saved}

    def files(self, names: list[str]) -> list[File]:
        return [
            File(f"model {name}", model.file, files.sha256(files.matching(self.config, model.file)[:1]))
            for name, model in zip(names, self.config.all_models)
            if model.file
        ]

    def _fitter(self, index: int, name: str, rows: Rows) -> "Fitter":
        from .fitting import Fitter

        given = self.config.all_models[index].estimator
        recipe = given.lower() if isinstance(given, str) and given.lower() in classifiers.NAMED else None
        frame = self._features(index, rows, as_written=not isinstance(given, str))
        return Fitter(self.config, name, self._where(index), self.to_fit[index], recipe, rows, frame)

    def _features(self, index: int, rows: Rows, as_written: bool, known: Collection[str] = ()) -> Any:
        from . import features

        columns = {name: rows.features[name] for name in self._columns[index]}
        return features.frame(columns, rows.kept, as_written, known)

    def _divide(self, rows: Rows) -> tuple[Array, Array, Coded | None]:
        from . import splits
        from .fitting import natural_codes

        config, codes, group = self.config, natural_codes(rows)[0], rows.design.group
        if rows.holdout is None:
            train, test = splits.holdout(
                codes, group, config.split or Split(), config.seed, config.where("split")
            )
        else:
            train, test = np.flatnonzero(~rows.holdout), np.flatnonzero(rows.holdout)
            if not (len(train) and len(test)):
                raise ReportgenError(
                    f"{config.where('split')}: all usable rows are on one side. Check the column."
                )
            _refuse_divided_groups(
                group, rows.holdout, config.where("split"), "both the training rows and the holdout"
            )
        validation, fold = config.cross_validation, rows.fold
        if validation and validation.folds:
            where = config.where("cross_validation", "folds")
            numbers = splits.folds(codes, group, validation.folds, validation.shuffle, config.seed, where)
            fold = Coded(numbers, [str(number + 1) for number in range(validation.folds)])
        elif fold:
            _refuse_divided_groups(
                group, fold.codes, config.where("cross_validation", "fold"), "several folds"
            )
        return train, test, fold

    def _apply(self, index: int, name: str, rows: Rows, test: Array | None) -> ModelRun:
        from .predicting import Fitted

        announce(f"Predicting with {name}")
        model, columns, classes = self.saved[index], self._columns[index], rows.classes
        frame = self._features(index, rows, as_written=True, known=known_categories(model))
        if getattr(
            getattr(model, "booster_", None), "pandas_categorical", None
        ):  # LightGBM takes no plain text
            frame = frame.astype(dict.fromkeys(frame.columns[frame.dtypes == "object"], "category"))
        frame, truth = (frame, rows.truth) if test is None else (frame.iloc[test], rows.truth[test])
        if (own_names := _feature_names(model)) is not None:
            frame.columns = own_names
        positions = np.array(
            [classes.labels.index(classes.meaning(canonical(label))) for label in model.classes_]
        )
        fitted = Fitted(model, positions, len(classes.labels), by_name=own_names is not None)
        with blamed(self._where(index), "could not predict", self._notes[index], _TYPES_ADVICE):
            output, surface = fitted.output(frame), fitted.surface(frame, truth)
        return ModelRun(
            name, "saved", output, type(model).__name__, columns, surface=surface, notes=self._notes[index]
        )

    def _where(self, index: int) -> str:
        return self.config.where(
            *self.config.model_key(index), "file" if self.config.all_models[index].file else "estimator"
        )


def _feature_names(model: Any) -> list[str] | None:
    names = getattr(model, "feature_names_in_", None)
    return None if names is None else list(names)


def _refuse_divided_groups(group: Array | None, part: Array, where: str, parts: str) -> None:
    if group is None:
        return
    one_part = np.zeros(group.max() + 1, part.dtype)
    one_part[group] = part
    if divided := len(np.unique(group[one_part[group] != part])):
        raise ReportgenError(
            f"{where}: {plural(divided, 'group has', 'groups have')} rows in {parts}, so the model would be "
            "tested on what it has seen. Keep each value of dataset.group in one part."
        )
