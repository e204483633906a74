"""One table read into checked arrays: its truth, its design and the loaded models' outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.config.schema import slicing_name
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import canonical, implied_pair
from reportgen.predictions import Coded, Output
from reportgen.stats.arrays import Array
from reportgen.stats.design import Design

from . import sampling
from .classes import Classes, Seen, match, read_labels
from .gaps import take, usable_rows
from .models.loaded import Loaded
from .plan import Plan
from .roles import Roles
from .tables.column import Column
from .tables.joins import rows_by_id
from .tables.table import Table
from .truth import ManyLabels, OneLabel

Columns = dict[str, Column]
Ids = Callable[[list[int]], list[str]]


@dataclass
class Rows:
    """The rows that are used. Every array has one entry for each of them."""

    classes: Classes
    truth: Array
    design: Design
    outputs: dict[int, Output]  # by model
    kept: Array | None  # where each row is in the table; None if all are used
    weight_unit: float
    read: int
    dropped: int
    weightless: int
    fold: Coded | None
    holdout: Array | None  # the user's own split
    slicings: dict[str, list[Coded]]
    features: Columns  # of all the table's rows
    ids: Ids | None


class Reader:
    """Reads the dataset or, with `folds_only`, a file of out-of-fold predictions that is laid out like it."""

    def __init__(self, config: Config, table: Table, own_tables: dict[int, Table], folds_only: bool) -> None:
        self._config, self._table, self._own_tables = config, table, own_tables
        here = [i for i, model in enumerate(config.all_models) if model.loaded and i not in own_tables]
        self._plan = Plan(config, table, here, folds_only)
        self.roles = self._plan.roles
        if bare := [index for index, names in self._plan.models.items() if names.bare]:
            known = self._known_classes(table.read(self._label_names(), ()))
            for index in bare:
                self._plan.models[index].scores = self.roles.named_after(known, index)

    def read(self, features: Sequence[str] = (), saved: Sequence[Seen] = ()) -> Rows:
        """`features` are the columns to fit on, and `saved` the classes of the models that come fitted."""
        config = self._config
        columns = self._plan.read(features)
        labels = self._labels(columns)
        loaded = self._loaded(columns)
        design, weight_unit = self._design(columns)
        holdout = self._holdout(columns)

        gaps = labels.gaps + [gap for model in loaded.values() for gap in model.gaps]
        drop = config.dataset.missing == "drop"
        kept, dropped, weightless = usable_rows(design, gaps, holdout, drop, self._table.name)
        classes, truth, outputs = labels.settle(loaded, saved, kept, design.count)
        return Rows(
            classes=classes,
            truth=truth,
            design=design if kept is None else design.take(kept),
            outputs=outputs,
            kept=kept,
            weight_unit=weight_unit,
            read=design.rows,
            dropped=dropped,
            weightless=weightless,
            fold=self._fold(columns, kept),
            holdout=None if holdout is None else take(holdout, kept),
            slicings=self._slicings(columns, kept),
            features={name: columns[name] for name in features},
            ids=self._ids(columns, kept),
        )

    def _labels(self, columns: Columns) -> OneLabel | ManyLabels:
        if target := self._plan.target:
            return OneLabel(self._config, columns[target])
        return ManyLabels({label: columns[name] for label, name in self._plan.targets.items()})

    def _loaded(self, columns: Columns) -> dict[int, Loaded]:
        here = {i: Loaded(self._config, i, names, columns) for i, names in self._plan.models.items()}
        return here | {i: self._joined(i, table, columns) for i, table in self._own_tables.items()}

    def _joined(self, index: int, table: Table, columns: Columns) -> Loaded:
        roles = Roles(self._config, table, [index])
        key = roles.claim(self._config.dataset.id, "dataset", "id")
        assert key and self._plan.id
        names = roles.model_columns()[index]
        if names.bare:
            names.scores = roles.named_after(self._known_classes(columns), index)
        own = table.read([key, *names.labels, *names.numeric], names.numeric)
        return Loaded(self._config, index, names, own, rows_by_id(columns[self._plan.id], own[key]))

    def _label_names(self) -> list[str]:
        return list(filter(None, [self._plan.target, *self._plan.predictions]))

    def _known_classes(self, columns: Columns) -> list[str]:
        """The classes after which the columns of a bare {class} may be named."""
        if declared := self._config.dataset.classes:
            return declared
        labels = [label for name in self._label_names() for label in read_labels(columns[name]).names]
        return [*labels, *(implied_pair(labels) or ())]

    def _design(self, columns: Columns) -> tuple[Design, float]:
        """With the unit of its weights."""
        plan, size = self._plan, len(next(iter(columns.values())))
        count = sampling.read_counts(columns[plan.count]) if plan.count else None
        weight, unit = sampling.read_weights(columns[plan.weight]) if plan.weight else (None, 1.0)
        group = sampling.read_groups(columns[plan.group]) if plan.group else None
        return Design(size, self._config.confidence_level, count, weight, group), unit

    def _holdout(self, columns: Columns) -> Array | None:
        name, split = self._plan.split, self._config.split
        if not (name and split and split.test):
            return None
        parts = sampling.read_categories(columns[name], "part", limits.SLICES)
        if (test := match(split.test, parts.names)) is None:
            raise ReportgenError(
                f"{self._config.where('split', 'test')}: no row has {quoted(split.test)} in the column "
                f"{quoted(name)}. {suggestion(split.test, parts.names, 'values')}"
            )
        return np.asarray(parts.codes == parts.names.index(test))

    def _fold(self, columns: Columns, kept: Array | None) -> Coded | None:
        name = self._plan.fold
        return _kept(sampling.read_categories(columns[name], "fold", limits.FOLDS), kept) if name else None

    def _slicings(self, columns: Columns, kept: Array | None) -> dict[str, list[Coded]]:
        return {
            slicing_name([part.column for _, part in parts]): [
                _kept(sampling.read_slice(columns[name], part), kept) for name, part in parts
            ]
            for parts in self._plan.slices
        }

    def _ids(self, columns: Columns, kept: Array | None) -> Ids | None:
        if not self._plan.id:
            return None
        ids = columns[self._plan.id]
        return lambda rows: [canonical(ids.cell(row if kept is None else kept[row])) for row in rows]


def _kept(coded: Coded, kept: Array | None) -> Coded:
    return coded if kept is None else coded.take(kept)
