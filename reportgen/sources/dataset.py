"""One table read into checked arrays: its truth, its design and the loaded models' outputs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import implied_pair, match
from reportgen.predictions import AsWritten, Coded, Output
from reportgen.stats.arrays import Array
from reportgen.stats.design import Design

from . import sampling
from .classes import Classes, Seen
from .column_roles import FileKind
from .gaps import LeftOut, Places, take, usable_rows
from .models.loaded import Loaded
from .plan import Plan
from .reference import read_below
from .roles import Roles
from .tables.column import Column
from .tables.joins import rows_by_id
from .tables.table import Table
from .tags import holds_tags
from .truth import ManyLabels, OneLabel, TaggedLabels, labels_in

Columns = dict[str, Column]


class Division(NamedTuple):
    """Which of the used rows serve what."""

    evaluated: Array | None  # None if all are
    reference: Array | None = None
    training: Array | None = None  # the very array `reference`, where a model is fitted on that


@dataclass
class Rows:
    """The rows that are used, a reference's included. Every array has one entry for each of them."""

    classes: Classes
    truth: Array
    design: Design
    outputs: dict[int, Output]  # by model
    answers: dict[int, AsWritten | None]  # by model
    kept: Array | None  # where each row is in the table; None if all are used
    weight_unit: float
    read: int
    left_out: LeftOut
    fold: Coded | None
    holdout: Array | None  # the user's own split
    reference: Array | None
    columns: Columns  # of all the table's rows
    everywhere: Collection[str]  # the columns that a reference's rows have too

    def division(self) -> Division:
        """As the data marks it, before any rows are drawn for fitting."""
        if self.reference is None:
            return Division(None if self.holdout is None else np.flatnonzero(self.holdout))
        evaluated = ~self.reference if self.holdout is None else self.holdout
        return Division(np.flatnonzero(evaluated), np.flatnonzero(self.reference))


class Reader:
    """Reads the dataset, or a file of out-of-fold predictions that is laid out like it.

    `own_tables` hold the columns of single models, and `reference` the reference's rows.
    """

    def __init__(
        self,
        config: Config,
        table: Table,
        own_tables: dict[int, Table],
        reference: Table | None = None,
        file: FileKind = "data",
    ) -> None:
        self._config, self._table, self._own_tables, self._reference = config, table, own_tables, reference
        here = [i for i, model in enumerate(config.all_models) if model.loaded and i not in own_tables]
        self.plan, self._file = Plan(config, table, here, file), file
        self.roles = self.plan.roles
        if reference:
            reference.spread_as(table)
        if bare := [index for index, names in self.plan.models.items() if names.bare]:
            labels = table.read(self._label_names(), ())
            known = self._known_classes(labels | self._with_reference(labels, labels))
            for index in bare:
                self.plan.models[index].scores = self.roles.named_after(known, index)

    def read(self, saved: Sequence[Seen] = ()) -> Rows:
        """`saved` are the classes of the models that come fitted."""
        own = self.plan.read()
        everywhere = self.plan.of_reference(self._reference) if self._reference else list(own)
        columns = own | self._with_reference(own, everywhere)
        size, own_size = len(columns[everywhere[0]]), len(own[everywhere[0]])
        labels = self._labels(columns)
        valid = self._valid_answers(columns)
        loaded = {i: Loaded(self._config, i, names, columns, valid) for i, names in self.plan.models.items()}
        loaded |= {i: self._joined(i, table, own, columns, valid) for i, table in self._own_tables.items()}
        design, weight_unit = self._design(columns, size)
        places = self._places(own, own_size, size)

        drop, gaps = self._config.dataset.missing == "drop", {i: model.gaps for i, model in loaded.items()}
        kept, left_out = usable_rows(design, labels.gaps, gaps, places, drop, self._table.name)
        classes, truth, outputs = labels.settle(loaded, saved, kept, design.count)
        return Rows(
            classes=classes,
            truth=truth,
            design=design if kept is None else design.take(kept),
            outputs=outputs,
            answers={index: model.answers(kept) for index, model in loaded.items()},
            kept=kept,
            weight_unit=weight_unit,
            read=own_size if design.count is None else int(design.count[:own_size].sum()),
            left_out=left_out,
            fold=self._fold(own, kept, size),
            holdout=None if places.holdout is None else take(places.holdout, kept),
            reference=None if places.reference is None else take(places.reference, kept),
            columns=columns,
            everywhere=set(everywhere),
        )

    def _with_reference(self, columns: Columns, names: Iterable[str]) -> Columns:
        if self._reference is None:
            return {}
        return read_below(columns, self._reference, names, self._config.where("reference"))

    def _labels(self, columns: Columns) -> OneLabel | TaggedLabels | ManyLabels:
        config, target = self._config, self.plan.one("target")
        if target and holds_tags(config, columns[target]):
            return TaggedLabels(config, columns[target])
        if target:
            return OneLabel(config, columns[target])
        return ManyLabels(config, {label: columns[name] for label, name in self.plan.targets.items()})

    def _joined(self, index: int, table: Table, own: Columns, columns: Columns, valid: list[str]) -> Loaded:
        """A reference either has the model's columns itself, or is joined to its file as the dataset is."""
        roles, ours = Roles(self._config, table, [index]), self.plan.one("id")
        key = roles.claim(self._config.dataset.id, "dataset", "id")
        assert key and ours
        names = roles.model_columns()[index]
        if names.bare:
            names.scores = roles.named_after(self._known_classes(columns), index)
        if self._reference:
            self._reference.spread_as(table)
        answers = [*names.labels, *names.numeric]
        theirs = table.read([key, *answers], names.numeric)
        if self._reference and (any(map(self._reference.has, answers)) or not self._reference.has(ours)):
            order = rows_by_id(own[ours], theirs[key])
            both = self._with_reference(theirs, answers)
            below = np.arange(len(order), len(both[answers[0]]))
            return Loaded(self._config, index, names, both, valid, np.concatenate([order, below]))
        return Loaded(self._config, index, names, theirs, valid, rows_by_id(columns[ours], theirs[key]))

    def _label_names(self) -> list[str]:
        """The columns whose labels are classes."""
        models = self._config.all_models
        strict = [names for index, names in self.plan.models.items() if not models[index].invalid]
        return list(filter(None, [self.plan.one("target"), *(name for n in strict for name in n.labels)]))

    def _valid_answers(self, columns: Columns) -> list[str]:
        """What a model with `invalid` may answer: the declared classes, or else the true labels."""
        dataset, target = self._config.dataset, self.plan.one("target")
        if dataset.classes or not (target and any(model.invalid for model in self._config.all_models)):
            return dataset.classes or []
        labels = labels_in(self._config, columns[target])
        if len(labels) == 1 and dataset.positive and not match(dataset.positive, labels):
            return list(implied_pair(labels) or [*labels, dataset.positive])
        return list(implied_pair(labels) or labels)

    def _known_classes(self, columns: Columns) -> list[str]:
        """The classes after which the columns of a bare {class} may be named."""
        if declared := self._config.dataset.classes:
            return declared
        labels = [label for name in self._label_names() for label in labels_in(self._config, columns[name])]
        return [*labels, *(implied_pair(labels) or ())]

    def _design(self, columns: Columns, size: int) -> tuple[Design, float]:
        """With the unit of its weights."""
        counts, weights, groups = self.plan.one("count"), self.plan.one("weight"), self.plan.one("group")
        count = sampling.read_counts(columns[counts]) if counts else None
        weight, unit = sampling.read_weights(columns[weights]) if weights else (None, 1.0)
        group = sampling.read_groups(columns[groups]) if groups else None
        priced = (mention.name for mention in self.plan.mentions.get("amount", ()))
        amounts = {name: columns[self.plan.spelt[name]].numbers().astype(float) for name in priced}
        for name in amounts if self._file == "folds" else ():  # a dataset's training rows may lack one
            sampling.read_amounts(columns[self.plan.spelt[name]], "amount")
        return Design(size, self._config.confidence_level, count, weight, group, amounts), unit

    def _places(self, own: Columns, own_size: int, size: int) -> Places:
        config, name = self._config, self.plan.one("split")
        reference = np.arange(size) >= own_size if self._reference else None
        if not (name and config.split and config.split.test):
            return Places(own_size, None, reference)
        parts = sampling.read_categories(own[name], "part", limits.SLICES)

        def marked(value: str, *key: str) -> Array:
            if (found := match(value, parts.names)) is None:
                raise ReportgenError(
                    f"{config.where(*key)}: no row has {quoted(value)} in the column {quoted(name)}. "
                    + suggestion(value, parts.names, "values")
                )
            return np.pad(parts.codes == parts.names.index(found), (0, size - own_size))

        holdout = marked(config.split.test, "split", "test")
        if config.reference and config.reference.value:
            reference = marked(config.reference.value, "reference", "value")
            if (reference & holdout).any():
                raise ReportgenError(
                    f"{config.where('reference', 'value')}: these are the evaluated rows (split.test). Name "
                    "the value of earlier ones."
                )
        return Places(own_size, holdout, reference)

    def _fold(self, own: Columns, kept: Array | None, size: int) -> Coded | None:
        if not (name := self.plan.one("fold")):
            return None
        codes, names = sampling.read_categories(own[name], "fold", limits.FOLDS)
        return Coded(take(np.pad(codes, (0, size - len(codes)), constant_values=-1), kept), names)
