"""One table read into checked arrays: its truth, its design and the loaded models' outputs."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from .. import limits
from ..config import Config
from ..config.schema import slicing_name
from ..errors import ReportgenError, listed, quoted, suggestion
from ..labels import PLACEHOLDER, canonical, folded, implied_pair
from ..predictions import Coded, Output
from ..stats.arrays import Array
from ..stats.design import Design
from . import sampling
from .classes import Classes, Seen, match, read_labels, seen_in, settle
from .column import Column
from .joins import rows_by_id
from .loaded import Gap, Loaded, read_flags
from .patterns import class_in
from .roles import Roles
from .table import Table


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
    slicings: dict[str, list[Coded]] = field(default_factory=dict)
    features: dict[str, Column] = field(default_factory=dict)
    ids: Callable[[list[int]], list[str]] | None = None


class Reader:
    """Reads the dataset or, with `folds_only`, a file of out-of-fold predictions that is laid out like it."""

    def __init__(self, config: Config, table: Table, own_tables: dict[int, Table], folds_only: bool) -> None:
        self.config, self.table, self._own_tables, self._folds_only = config, table, own_tables, folds_only
        dataset, validation = config.dataset, config.cross_validation
        here = [i for i, model in enumerate(config.all_models) if model.loaded and i not in own_tables]
        self.roles = roles = Roles(config, table, here)
        self.target = None if dataset.multilabel else roles.claim(dataset.target, "dataset", "target")
        self.count, self.weight, self.group = (
            roles.claim(getattr(dataset, key), "dataset", key) for key in ("count", "weight", "group")
        )
        fold = validation.fold if validation and bool(validation.path) == folds_only else None
        self.fold = roles.claim(fold, "cross_validation", "fold")
        self.id = None if folds_only else roles.claim(dataset.id, "dataset", "id")
        self.split = roles.claim(
            config.split.column if config.split and not folds_only else None, "split", "column"
        )
        self.slices = [
            [(table.find(part.column, config.where("slices", index)), part) for part in parts]
            for index, parts in enumerate([] if folds_only else config.slices)
        ]
        roles.sliced = [name for parts in self.slices for name, _ in parts]
        self.names = roles.model_columns()
        self.targets = self._label_columns() if dataset.multilabel else {}

    def read(
        self, features: Callable[[], list[str]], saved: list[Seen], classes: Classes | None = None
    ) -> Rows:
        """`features` is asked for the columns to fit on once every other column has its job."""
        config, declared = self.config, self.config.dataset.classes is not None
        bare = [index for index, names in self.names.items() if names.bare]
        known = self._known_classes() if bare or self._own_tables else []
        for index in bare:
            self.names[index].scores = self.roles.named_after(known, *config.model_key(index), "scores")
        feature_names = features()
        columns = self._columns(feature_names)
        loaded = {i: Loaded(config.all_models[i], n, columns, self._where(i)) for i, n in self.names.items()}
        loaded |= {
            index: self._joined(index, table, columns, known) for index, table in self._own_tables.items()
        }
        for model in loaded.values():
            model.read(declared)

        if self.target:
            coded = read_labels(columns[self.target], declared, "reportgen evaluates classifiers only.")
            truths = {self.target: coded.codes}
        else:
            truths = {name: read_flags(columns[name]) for name in self.targets.values()}
        count = sampling.read_counts(columns[self.count]) if self.count else None
        weight, unit = sampling.read_weights(columns[self.weight]) if self.weight else (None, 1.0)
        group = sampling.read_groups(columns[self.group]) if self.group else None
        holdout = self._holdout(columns[self.split]) if self.split else None
        design = Design(len(next(iter(truths.values()))), config.confidence_level, count, weight, group)
        label_gaps: list[Gap] = [
            (columns[name], codes < 0, None) for name, codes in truths.items() if codes.min() < 0
        ]
        model_gaps = [gap for model in loaded.values() for gap in model.gaps]
        kept, dropped, weightless = self._usable(design, label_gaps, model_gaps, holdout)

        def used(values: Array) -> Array:
            return values if kept is None else values.take(kept, axis=-1)

        if self.target:
            truth_seen = seen_in(columns[self.target], coded, kept)
            others = [seen for model in loaded.values() for seen in model.seen(kept)] + saved
            single = next((f"{self._key(i)}.score" for i, model in loaded.items() if model.names.score), None)
            classes = settle(_closed(config, classes), truth_seen, others, single)
            truth = used(classes.codes(coded).codes)
            outputs = {index: model.output(classes, kept) for index, model in loaded.items()}
        else:
            classes = classes or Classes(list(self.targets))
            truth = used(np.array([truths[self.targets[label]] for label in classes.labels]) > 0)
            outputs = {
                index: model.multilabel_output(classes.labels, kept) for index, model in loaded.items()
            }

        def coded_used(values: Coded) -> Coded:
            return Coded(used(values.codes), values.names)

        fold = (
            coded_used(sampling.read_categories(columns[self.fold], "fold", limits.FOLDS))
            if self.fold
            else None
        )
        rows = Rows(
            classes, truth, design if kept is None else design.take(kept), outputs, kept, unit,
            design.rows, dropped, weightless, fold, None if holdout is None else used(holdout),
        )  # fmt: skip
        rows.features = {name: columns[name] for name in feature_names}
        for parts in self.slices:
            name = slicing_name([part.column for _, part in parts])
            rows.slicings[name] = [
                coded_used(sampling.read_slice(columns[column], part)) for column, part in parts
            ]
        if self.id and config.examples:
            ids = columns[self.id]
            rows.ids = lambda chosen: [canonical(ids.cell(r if kept is None else kept[r])) for r in chosen]
        return rows

    def _columns(self, features: list[str]) -> dict[str, Column]:
        needs_id = self._own_tables or self.config.examples
        text = [self.target, *self.targets.values(), self.count, self.group, self.fold, self.split]
        text += [
            self.id if needs_id else None,
            *(name for names in self.names.values() for name in names.labels),
        ]
        text += [name for parts in self.slices for name, part in parts if part.bins is None]
        numeric = [self.weight, *(name for names in self.names.values() for name in names.numeric)]
        numeric += [name for parts in self.slices for name, part in parts if part.bins]
        wanted = list(filter(None, text + numeric + list(features)))
        return self.table.read(wanted, set(filter(None, numeric)) - set(text))

    def _known_classes(self) -> list[str]:
        """For a bare {class}, at the price of reading the labels first."""
        if not self.target or not any(model.scores == PLACEHOLDER for model in self.config.all_models):
            return []
        if self.config.dataset.classes:
            return self.config.dataset.classes
        names = [self.target, *(name for names in self.names.values() for name in names.labels)]
        labels = [
            label
            for column in self.table.read(names, ()).values()
            for label in read_labels(column, False, "reportgen evaluates classifiers only.").names
        ]
        return [*labels, *(implied_pair(labels) or ())]

    def _label_columns(self) -> dict[str, str]:
        """Multilabel: the column of each label, in the order of `dataset.classes` or else of the file."""
        dataset, where = self.config.dataset, self.config.where("dataset", "target")
        found = self.roles.matching(
            dataset.target, {*self.roles.sliced, *self._reserved()}, "dataset", "target"
        )
        if dataset.target == PLACEHOLDER and not dataset.classes:
            outputs = {
                folded(label) for names in self.names.values() for label in names.scores | names.predictions
            }
            found = {label: column for label, column in found.items() if folded(label) in outputs}
        if dataset.classes:
            meant = {label: match(label, found) for label in dataset.classes}
            if lacking := [label for label, spelt in meant.items() if spelt is None]:
                raise ReportgenError(f"{where}: there is no column for {listed(lacking)} of dataset.classes.")
            found = {label: found[spelt] for label, spelt in meant.items() if spelt}
        if not 1 < len(found) <= limits.CLASSES:
            raise ReportgenError(
                f"{where}: {len(found):,} column(s) match, but a multilabel task has 2 to {limits.CLASSES:,} "
                "labels. For a single one, name its column."
            )
        return found

    def _reserved(self) -> list[str]:
        """Columns with a job, but for those that a pattern as loose as a bare {class} has taken."""
        loose = any(PLACEHOLDER in (model.scores, model.prediction) for model in self.config.all_models)
        target = self.config.dataset.target
        return [name for name in self.roles.jobs if not (loose and class_in(target, name))]

    def _joined(self, index: int, table: Table, columns: dict[str, Column], known: list[str]) -> Loaded:
        roles = Roles(self.config, table, [index])
        key = roles.claim(self.config.dataset.id, "dataset", "id")
        assert key and self.id
        names = roles.model_columns()[index]
        if names.bare:
            names.scores = roles.named_after(known, *self.config.model_key(index), "scores")
        own = table.read([key, *names.labels, *names.numeric], names.numeric)
        order = rows_by_id(columns[self.id], own[key])
        return Loaded(self.config.all_models[index], names, own, self._where(index), order)

    def _holdout(self, column: Column) -> Array:
        assert self.config.split and self.config.split.test
        parts, written = sampling.read_categories(column, "part", limits.SLICES), self.config.split.test
        if (test := match(written, parts.names)) is None:
            raise ReportgenError(
                f"{self.config.where('split', 'test')}: no row has {quoted(written)} in the column "
                f"{quoted(column.name)}. {suggestion(written, parts.names, 'values')}"
            )
        return np.asarray(parts.codes == parts.names.index(test))

    def _usable(
        self, design: Design, label_gaps: list[Gap], model_gaps: list[Gap], holdout: Array | None
    ) -> tuple[Array | None, int, int]:
        """The rows to use (None: all), and how many are dropped for a gap and for a weight of 0."""
        if not (label_gaps or model_gaps) and (design.mass is None or design.mass.all()):
            return None, 0, 0
        counted = np.ones(design.size, bool) if design.mass is None else design.mass > 0
        lacking = np.zeros(design.size, bool)
        for position, (column, empty, order) in enumerate(label_gaps + model_gaps):
            here = (empty if order is None else empty[order]) & counted
            if position >= len(label_gaps) and holdout is not None:
                here &= holdout  # training rows need no loaded prediction
            if self.config.dataset.missing == "error":
                column.refuse(
                    here if order is None else np.bincount(order, here) > 0,
                    f"leaves the {'label' if position < len(label_gaps) else 'prediction'} missing. Fill "
                    "it in, "
                    "or set dataset.missing: drop to leave such rows out.",
                )
            lacking |= here
        kept = np.flatnonzero(counted & ~lacking)
        if not len(kept):
            raise ReportgenError(
                f"{self.table.name}: no row is left, since each lacks a label or a prediction, or has a "
                "count "
                "or weight of 0."
            )
        return kept, design.take(np.flatnonzero(lacking)).rows, design.take(np.flatnonzero(~counted)).rows

    def _where(self, index: int) -> str:
        return self.config.where(*self.config.model_key(index))

    def _key(self, index: int) -> str:
        return f"models[{index}]" if self.config.models else "model"


def _closed(config: Config, classes: Classes | None) -> Config:
    """A second file must keep to the classes of the first."""
    if classes is None:
        return config
    positive = classes.labels[1] if len(classes.labels) == 2 else None
    dataset = config.dataset.model_copy(update={"classes": classes.labels, "positive": positive})
    return config.model_copy(update={"dataset": dataset})
