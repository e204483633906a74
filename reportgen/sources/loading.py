"""Reading the data, then loading, fitting or applying each model."""

from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from reportgen.config import Config, Model
from reportgen.errors import ReportgenError
from reportgen.labels import PLACEHOLDER
from reportgen.predictions import File, ModelRun, Predictions, Sample, Task

from .classes import display_names
from .dataset import Reader, Rows
from .roles import expected_names
from .tables.formats.base import Options
from .tables.table import Table

if TYPE_CHECKING:
    from .models.estimators import Estimators


def load_predictions(config: Config, data: Any = None, trust_pickle: bool = False) -> Predictions:
    """`data` is a DataFrame that stands in for `dataset.path`."""
    estimators = None
    if not all(model.loaded for model in config.all_models):
        from .models.estimators import Estimators

        estimators = Estimators(config, trust_pickle)
    _check_procedure(config, estimators)
    table = _open_dataset(config) if data is None else Table.of_frame(data)
    own_tables = {
        i: _open_own(config, i, model.path) for i, model in enumerate(config.all_models) if model.path
    }
    reader = Reader(config, table, own_tables, folds_only=False)
    rows = (
        reader.read(estimators.feature_columns(reader.roles), estimators.saved_classes())
        if estimators
        else reader.read()
    )
    names = _model_names(config)
    runs = {index: ModelRun(names[index], "loaded", output) for index, output in rows.outputs.items()}
    labels = rows.classes.labels
    task: Task = "multilabel" if config.dataset.multilabel else "binary" if len(labels) == 2 else "multiclass"
    predictions = Predictions(
        task,
        labels,
        display_names(config, labels),
        rows.truth,
        rows.design,
        list(runs.values()),
        rows.slicings,
        rows.fold,
        rows.ids,
        rows.weight_unit,
        rows.read,
        rows.dropped,
        rows.weightless,
    )
    evaluated = None if rows.holdout is None else np.flatnonzero(rows.holdout)
    made: dict[int, ModelRun] = {}
    if estimators:
        evaluated, made = estimators.run(rows, names)
    if evaluated is not None:
        if not len(evaluated):
            raise ReportgenError(
                f"{config.where('split')}: no usable row is in the holdout. Check the split."
            )
        predictions = predictions.take(evaluated)
    runs = dict(zip(runs, predictions.models)) | made
    read = {"data": table} | {f"predictions of {names[index]}": own for index, own in own_tables.items()}
    if config.cross_validation and config.cross_validation.path:
        read["folds"], folds = _read_folds(config, config.cross_validation.path, rows)
        runs |= {index: replace(runs[index], folds=sample) for index, sample in folds.items()}
    hashed = [File(role, each.name, each.sha256()) for role, each in read.items()]
    hashed += estimators.files(names) if estimators else []
    return replace(predictions, models=[runs[index] for index in sorted(runs)], files=hashed)


def release_memory() -> None:
    """Hand back what reading used; Arrow would keep it for a next file."""
    pa.default_memory_pool().release_unused()


def _check_procedure(config: Config, estimators: "Estimators | None") -> None:
    """Keys that need a fitted model, or that cannot go with one."""
    fitting = bool(estimators and estimators.to_fit)
    split, validation = config.split, config.cross_validation
    if fitting and config.dataset.count:
        raise ReportgenError(
            f"{config.where('dataset', 'count')}: counted rows cannot be split for fitting. Repeat the "
            "rows, or load the model's predictions."
        )
    if split and not split.column and not fitting:
        raise ReportgenError(
            f"{config.where('split')}: no model is fitted here, so nothing is split. Remove the key."
        )
    if validation and validation.folds and not fitting:
        raise ReportgenError(
            f"{config.where('cross_validation', 'folds')}: no model is fitted here. For loaded predictions, "
            "name the column of folds: {fold: COLUMN}."
        )
    if validation and validation.path and not any(model.loaded for model in config.all_models):
        raise ReportgenError(
            f"{config.where('cross_validation', 'path')}: this is for loaded predictions. Remove it."
        )
    if config.dataset.features and not estimators:
        raise ReportgenError(
            f"{config.where('dataset', 'features')}: loaded predictions use no features. Remove the key."
        )


def _open_dataset(config: Config) -> Table:
    dataset, where = config.dataset, config.where("dataset", "path")
    if not dataset.path:
        raise ReportgenError(f"{where}: This key is missing. Name the file of labels.")
    here = [index for index, model in enumerate(config.all_models) if not model.path]
    named = [dataset.target, dataset.id, dataset.count, dataset.weight, dataset.group]
    named += [*(part.column for parts in config.slices for part in parts), *(dataset.features or ())]
    expected = expected_names(config, here, *named)
    options = Options(expected, dataset.columns, dataset.encoding, dataset.sheet, dataset.classes or ())
    return Table.open(config, dataset.path, where, options)


def _open_own(config: Config, index: int, path: str) -> Table:
    options = Options(expected_names(config, [index], config.dataset.id), encoding=config.dataset.encoding)
    return Table.open(config, path, config.where(*config.model_key(index), "path"), options)


def _read_folds(config: Config, path: str, rows: Rows) -> tuple[Table, dict[int, Sample]]:
    expected = expected_names(config, rows.outputs, config.dataset.target)
    labels = rows.classes.labels
    options = Options(expected, encoding=config.dataset.encoding, classes=labels)
    table = Table.open(config, path, config.where("cross_validation", "path"), options)
    # The second file must keep to the classes of the first.
    settled = {"classes": labels, "positive": labels[1] if len(labels) == 2 else None}
    closed = config.model_copy(update={"dataset": config.dataset.model_copy(update=settled)})
    folds = Reader(closed, table, {}, folds_only=True).read()
    return table, {
        i: Sample(folds.truth, output, folds.design, folds.fold) for i, output in folds.outputs.items()
    }


def _model_names(config: Config) -> list[str]:
    """A model without a name is called `model` if it is alone, and else after its column or estimator."""
    models = config.all_models
    names = [model.name or _default_name(model, alone=len(models) == 1) for model in models]
    return [
        name if model.name or names.count(name) == 1 else f"{name} {position}"
        for position, (model, name) in enumerate(zip(models, names), 1)
    ]


def _default_name(model: Model, alone: bool) -> str:
    if model.estimator is not None:
        return (
            model.estimator.split(".")[-1]
            if isinstance(model.estimator, str)
            else type(model.estimator).__name__
        )
    if file := model.file or (None if alone else model.path):
        return PurePath(file).stem
    column = model.score or model.prediction or (model.scores if isinstance(model.scores, str) else "")
    return "model" if alone else column.replace(PLACEHOLDER, "").strip("_. ") or "model"
