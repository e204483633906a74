"""What the config asks of one table: each job's column, settled before the table is read."""

from collections.abc import Iterable

from reportgen import limits
from reportgen.config import Config, Slice
from reportgen.errors import ReportgenError, listed
from reportgen.labels import PLACEHOLDER, folded

from .classes import match
from .roles import ModelColumns, Roles
from .tables.column import Column
from .tables.patterns import class_in
from .tables.table import Table


class Plan:
    """For the dataset or, with `folds_only`, a file of out-of-fold predictions that is laid out like it."""

    def __init__(self, config: Config, table: Table, models: Iterable[int], folds_only: bool) -> None:
        self.config, self.table = config, table
        self.roles = roles = Roles(config, table, models)
        dataset, validation = config.dataset, config.cross_validation
        if dataset.multilabel:
            roles.require_match(dataset.target, "dataset", "target")
        self.target = None if dataset.multilabel else roles.claim(dataset.target, "dataset", "target")
        self.count, self.weight, self.group = (
            roles.claim(getattr(dataset, key), "dataset", key) for key in ("count", "weight", "group")
        )
        fold = validation.fold if validation and bool(validation.path) == folds_only else None
        self.fold = roles.claim(fold, "cross_validation", "fold")
        self.id = None if folds_only else roles.claim(dataset.id, "dataset", "id")
        split = config.split.column if config.split and not folds_only else None
        self.split = roles.claim(split, "split", "column")
        self.slices: list[list[tuple[str, Slice]]] = [
            [(table.find(part.column, config.where("slices", index)), part) for part in parts]
            for index, parts in enumerate([] if folds_only else config.slices)
        ]
        roles.sliced = [name for parts in self.slices for name, _ in parts]
        self.models: dict[int, ModelColumns] = roles.model_columns()
        self.targets = self._label_columns() if dataset.multilabel else {}

    @property
    def predictions(self) -> list[str]:
        """The columns of predicted labels."""
        return [name for names in self.models.values() for name in names.labels]

    def read(self, features: Iterable[str]) -> dict[str, Column]:
        """Every column that has a job, in one pass."""
        sliced = [entry for parts in self.slices for entry in parts]
        text = [self.target, *self.targets.values(), self.count, self.group, self.fold, self.split]
        text += [self.id, *self.predictions]
        text += [name for name, part in sliced if not part.bins]
        numeric = [self.weight, *(name for names in self.models.values() for name in names.numeric)]
        numeric += [name for name, part in sliced if part.bins]
        numeric += features
        wanted = list(filter(None, [*text, *numeric]))
        return self.table.read(wanted, set(filter(None, numeric)) - set(text))

    def _label_columns(self) -> dict[str, str]:
        """Multilabel: the column of each label, in the order of `dataset.classes` or else of the file."""
        dataset, where = self.config.dataset, self.config.where("dataset", "target")
        taken = {*self.roles.sliced, *self._reserved()}
        found = self.roles.matching(dataset.target, taken, "dataset", "target")
        if dataset.classes:
            meant = {label: match(label, found) for label in dataset.classes}
            if lacking := [label for label, spelt in meant.items() if spelt is None]:
                raise ReportgenError(
                    f"{where}: there is no column for {listed(lacking)}. Add it to {self.table.name}, or "
                    "remove it from dataset.classes."
                )
            found = {label: found[spelt] for label, spelt in meant.items() if spelt}
        elif dataset.target == PLACEHOLDER:
            answered = {folded(label) for n in self.models.values() for label in n.scores | n.predictions}
            found = {label: column for label, column in found.items() if folded(label) in answered}
        if len(found) < 2:
            raise ReportgenError(
                f"{where}: a multilabel task needs two or more columns of labels, and this pattern finds "
                f"{'only ' + listed(found.values()) if found else 'none'}. List them under dataset.classes "
                "or, for a single label, name its column."
            )
        if len(found) > limits.CLASSES:
            raise ReportgenError(
                f"{where}: {len(found):,} columns match, past the limit of {limits.CLASSES:,} labels. List "
                "those that matter under dataset.classes."
            )
        return found

    def _reserved(self) -> list[str]:
        """Columns with a job, but for those that a pattern as loose as a bare {class} has taken."""
        loose = any(PLACEHOLDER in (model.scores, model.prediction) for model in self.config.all_models)
        target = self.config.dataset.target
        return [name for name in self.roles.jobs if not (loose and class_in(target, name))]
