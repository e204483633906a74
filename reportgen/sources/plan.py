"""What the config asks of one table: each job's column, settled before the table is read."""

from collections.abc import Iterable

from reportgen import limits
from reportgen.config import Config
from reportgen.errors import ReportgenError, listed
from reportgen.labels import PLACEHOLDER, folded, match

from .column_roles import ROLES, FileKind, Mention, RoleName, mentions
from .roles import ModelColumns, Roles
from .tables.column import Column
from .tables.patterns import class_in
from .tables.table import Table


class Plan:
    """For the dataset, or for a file of out-of-fold predictions that is laid out like it."""

    def __init__(self, config: Config, table: Table, models: Iterable[int], file: FileKind) -> None:
        self.config, self.table = config, table
        self.roles = roles = Roles(config, table, models)
        dataset = config.dataset
        if dataset.patterned:
            roles.require_match(dataset.target, "dataset", "target")
        self.mentions = {role: mentions(config, role, file) for role in ROLES}
        self.spelt = {  # the header's spelling of each name that the config writes
            mention.name: self._find(role, mention) for role in ROLES for mention in self.mentions[role]
        }
        self.models: dict[int, ModelColumns] = roles.model_columns()
        self.targets = self._label_columns() if dataset.patterned else {}
        self.features: list[str] = []
        self.inspected: list[str] = []

    def named(self, role: RoleName) -> list[str]:
        return [self.spelt[mention.name] for mention in self.mentions[role]]

    def one(self, role: RoleName) -> str | None:
        """The column of a role that has at most one."""
        return next(iter(self.named(role)), None)

    @property
    def predictions(self) -> list[str]:
        """The columns of predicted labels."""
        return [name for names in self.models.values() for name in names.labels]

    @property
    def scores(self) -> list[str]:
        return [name for names in self.models.values() for name in names.numeric]

    @property
    def searched(self) -> list[str]:
        """The columns whose cells together make a row what it is."""
        return list(dict.fromkeys([*self.inspected, *self.features]))

    def choose(self, features: Iterable[str]) -> None:
        """Settle the columns that are inspected, once the models have said what they are given."""
        self.features = list(dict.fromkeys(features))
        if self.config.inspect is None:
            self.inspected = self.features if len(self.features) <= limits.INSPECTED else []
        elif self.config.inspect == "all":
            self.inspected = self.roles.unused()
            if len(self.inspected) > limits.INSPECTED:
                raise ReportgenError(
                    f"{self.config.where('inspect')}: {len(self.inspected):,} columns are past the limit of "
                    f"{limits.INSPECTED:,}. List those that matter."
                )
        else:
            self.inspected = list(dict.fromkeys(self.named("inspect")))

    def read(self) -> dict[str, Column]:
        """Every column that is used, in one pass. The true labels come first."""
        named = [mention for role in ROLES if role != "exclude" for mention in self.mentions[role]]
        text = [*self.targets.values(), *(self.spelt[m.name] for m in named if not m.numeric)]
        text += self.predictions
        numeric = [*(self.spelt[m.name] for m in named if m.numeric), *self.scores, *self.searched]
        tags = [*self.named("target"), *self.predictions] if self.config.dataset.tags else []
        return self.table.read([*text, *numeric], set(numeric) - set(text), tags)

    def of_reference(self, table: Table) -> list[str]:
        """The columns to read from a reference's table: those it must have, and those that it may."""
        required = [self.spelt[m.name] for role in ROLES for m in mentions(self.config, role, "reference")]
        optional = [name for name in (*self.named("id"), *self.inspected) if table.has(name)]
        names = [*self.targets.values(), *required, *self.predictions, *self.scores, *self.features]
        return list(dict.fromkeys([*names, *optional]))

    def _find(self, role: RoleName, mention: Mention) -> str:
        if ROLES[role].claim == "job" or role == "inspect":
            self.roles.refuse_target(mention.name, *mention.key)
        column = self.table.find(mention.name, self.config.where(*mention.key))
        if role == "inspect":
            self.roles.refuse_excluded(column, self.config.where(*mention.key))
        if ROLES[role].claim == "job":
            self.roles.jobs.setdefault(column, role)
        elif ROLES[role].claim == "reserved":
            self.roles.reserved.append(column)
        return column

    def _label_columns(self) -> dict[str, str]:
        """Multilabel: the column of each label, in the order of `dataset.classes` or else of the file."""
        dataset, where = self.config.dataset, self.config.where("dataset", "target")
        taken = {*self.roles.reserved, *self._with_jobs()}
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

    def _with_jobs(self) -> list[str]:
        """Columns with a job, but for those that a pattern as loose as a bare {class} has taken."""
        loose = any(PLACEHOLDER in (model.scores, model.prediction) for model in self.config.all_models)
        target = self.config.dataset.target
        return [name for name in self.roles.jobs if not (loose and class_in(target, name))]
