"""Reading the data, then loading, fitting or applying each model."""

from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from reportgen.config import Config, Model
from reportgen.errors import ReportgenError
from reportgen.labels import PLACEHOLDER, in_order
from reportgen.predictions import File, ModelRun, Predictions, Sample, Task

from .classes import display_names
from .dataset import Division, Reader, Rows
from .describing import Describer
from .gaps import take
from .roles import expected_names
from .tables.formats.base import Options
from .tables.table import Table

if TYPE_CHECKING:
    from .models.estimators import Estimators


def load_predictions(
    config: Config, data: Any = None, trust_pickle: bool = False, reference: Any = None
) -> Predictions:
    """`data` and `reference` are DataFrames that stand in for `dataset.path` and `reference.path`."""
    estimators = None
    if not all(model.loaded for model in config.all_models):
        from .models.estimators import Estimators

        estimators = Estimators(config, trust_pickle)
    _check_procedure(config, estimators)
    table = _open_dataset(config, data)
    own_tables = {
        i: _open_own(config, i, model.path) for i, model in enumerate(config.all_models) if model.path
    }
    earlier = _open_reference(config, reference)
    reader = Reader(config, table, own_tables, earlier)
    reader.plan.choose(estimators.feature_columns(reader.roles) if estimators else ())
    rows = reader.read(estimators.saved_classes() if estimators else ())
    names, division = _model_names(config), rows.division()
    _refuse_empty(config, division)
    runs: dict[int, ModelRun] = {}
    if estimators:
        division, runs = estimators.run(rows, names)
    runs |= {index: _loaded_run(config, names[index], rows, index, division) for index in rows.outputs}
    read = {"data": table} | {f"predictions of {names[index]}": own for index, own in own_tables.items()}
    if earlier:
        read["reference"] = earlier
    if config.cross_validation and config.cross_validation.path:
        read["folds"], folds = _read_folds(config, config.cross_validation.path, rows)
        runs |= {index: replace(runs[index], folds=sample) for index, sample in folds.items()}
    predictions = _evaluated(config, rows, division, [runs[index] for index in sorted(runs)])
    predictions = Describer(config, reader.plan, rows, division).describe(predictions)
    hashed = [File(role, each.name, each.sha256()) for role, each in read.items()]
    return replace(predictions, files=hashed + (estimators.files(names) if estimators else []))


def _loaded_run(config: Config, name: str, rows: Rows, index: int, division: Division) -> ModelRun:
    whole = Sample(rows.truth, rows.outputs[index], rows.design)
    run = ModelRun(
        name,
        "loaded",
        whole.output,
        reference=None if division.reference is None else whole.take(division.reference),
        invalid_allowed=config.all_models[index].invalid is not None,
        answers=rows.answers[index],
    )
    return run if division.evaluated is None else run.take(division.evaluated)


def _evaluated(config: Config, rows: Rows, division: Division, models: list[ModelRun]) -> Predictions:
    labels, chosen = rows.classes.labels, division.evaluated
    task: Task = "multilabel" if rows.truth.ndim == 2 else "binary" if rows.classes.binary else "multiclass"
    design = rows.design if chosen is None else rows.design.take(chosen)
    share = 1.0
    if rows.holdout is None and division.training is not None:  # a drawn holdout has its share of the gaps
        share = design.total / (design.total + rows.design.take(division.training).total)
    return Predictions(
        task,
        labels,
        display_names(config, labels),
        take(rows.truth, chosen),
        design,
        models,
        fold=rows.fold.take(chosen) if rows.fold and chosen is not None else rows.fold,
        weight_unit=rows.weight_unit,
        rows_read=rows.read,
        dropped=rows.left_out.dropped,
        weightless=rows.left_out.weightless,
        unanswered={
            model.name: share * rows.left_out.unanswered.get(index, 0) for index, model in enumerate(models)
        },
    )


def _refuse_empty(config: Config, division: Division) -> None:
    if division.evaluated is not None and not len(division.evaluated):
        raise ReportgenError(f"{config.where('split')}: no usable row is in the holdout. Check the split.")
    if division.reference is not None and not len(division.reference):
        raise ReportgenError(
            f"{config.where('reference')}: none of its rows is usable, since each lacks a label or a "
            "prediction, or has a weight of 0. Check its columns."
        )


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


def _open_dataset(config: Config, frame: Any) -> Table:
    dataset, where = config.dataset, config.where("dataset", "path")
    here = [index for index, model in enumerate(config.all_models) if not model.path]
    expected = expected_names(config, "data", here)
    if frame is not None:
        return Table.of_frame(frame, "data", expected)
    if not dataset.path:
        raise ReportgenError(f"{where}: This key is missing. Name the file of labels.")
    options = Options(expected, dataset.columns, dataset.encoding, dataset.sheet, dataset.classes or ())
    return Table.open(config, dataset.path, where, options)


def _open_reference(config: Config, frame: Any) -> Table | None:
    """None where there is no reference, or where its rows are among the dataset's."""
    dataset, reference = config.dataset, config.reference
    if reference and reference.value:
        if frame is not None:
            raise ReportgenError(
                f"{config.where('reference', 'value')}: a table is given as the reference too. Keep one."
            )
        return None
    expected = expected_names(config, "reference", range(len(config.all_models)))
    if frame is not None:
        return Table.of_frame(frame, "reference", expected)
    if reference is None:
        return None
    if not reference.path:
        raise ReportgenError(f"{config.where('reference')}: give path (a file) or value (of split.column).")
    sheet = reference.sheet or dataset.sheet
    options = Options(expected, dataset.columns, dataset.encoding, sheet, dataset.classes or ())
    return Table.open(config, reference.path, config.where("reference", "path"), options)


def _open_own(config: Config, index: int, path: str) -> Table:
    options = Options(expected_names(config, None, [index]), encoding=config.dataset.encoding)
    return Table.open(config, path, config.where(*config.model_key(index), "path"), options)


def _read_folds(config: Config, path: str, rows: Rows) -> tuple[Table, dict[int, Sample]]:
    expected = expected_names(config, "folds", rows.outputs)
    labels = rows.classes.labels
    options = Options(expected, encoding=config.dataset.encoding, classes=labels)
    table = Table.open(config, path, config.where("cross_validation", "path"), options)
    # The second file must keep to the classes of the first.
    settled: dict[str, Any] = {"classes": labels}
    if rows.truth.ndim == 1:  # vectors of scores go by the order of the classes, whichever is positive
        settled = {"classes": config.dataset.classes or in_order(labels)}
        settled["positive"] = labels[1] if rows.classes.binary else None
    closed = config.model_copy(update={"dataset": config.dataset.model_copy(update=settled)})
    folds = Reader(closed, table, {}, file="folds").read()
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
