"""Which column does which job. Settled from the header alone, so that only those columns are read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from reportgen.config import Config, Model
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.labels import PLACEHOLDER, canonical, folded
from reportgen.wording import plural

from .column_roles import ROLES, FileKind, mentions
from .tables.patterns import class_in
from .tables.table import Table


@dataclass
class ModelColumns:
    prediction: str | None = None
    score: str | None = None
    confidence: str | None = None
    scores: dict[str, str] = field(default_factory=dict)  # column by class
    predictions: dict[str, str] = field(default_factory=dict)  # multilabel: column by class
    bare: bool = False  # `scores` is {class}, so its columns are known only once the classes are

    @property
    def numeric(self) -> list[str]:
        return [*filter(None, (self.score, self.confidence)), *self.scores.values()]

    @property
    def labels(self) -> list[str]:
        return [*filter(None, (self.prediction,)), *self.predictions.values()]


class Roles:
    """The columns of one table that have a job."""

    def __init__(self, config: Config, table: Table, models: Iterable[int]) -> None:
        self.config, self.table, self.models = config, table, list(models)
        self.jobs: dict[str, str] = {}  # by column: the config key that names it
        self.reserved: list[str] = []  # no pattern takes these, although they have no job
        chosen = [config.all_models[index] for index in self.models]
        written = [config.dataset.target, *(text for m in chosen for text in (m.scores, m.prediction))]
        self._patterns = [text for text in written if isinstance(text, str) and PLACEHOLDER in text]

    def claim(self, name: str | None, *key: str | int) -> str | None:
        """Give a model's column its job."""
        if name is None:
            return None
        self.refuse_target(name, *key)
        column = self.table.find(name, self.config.where(*key))
        self.jobs.setdefault(column, str(key[-1]))
        return column

    def refuse_target(self, name: str, *key: str | int) -> None:
        where = self.config.where(*key)
        if self.jobs.get(column := self.table.find(name, where)) == "target":
            raise ReportgenError(f"{where}: {quoted(column)} is the target. Name another column.")

    def refuse_excluded(self, column: str, where: str) -> None:
        if any(self.table.find(name, where) == column for name in self.config.dataset.exclude):
            raise ReportgenError(f"{where}: {quoted(column)} is under dataset.exclude. Remove it from one.")

    def unused(self) -> list[str]:
        """The columns with no job, but for copies of those that a model keeps in a file of its own."""
        models = self.config.all_models
        elsewhere = _model_columns(model for model in models if model.path)
        return [
            column
            for column in self.table.ordinary_columns
            if column not in self.jobs
            and self.table.has(column)
            and not any(_names(written, column) for written in elsewhere)
        ]

    def model_columns(self) -> dict[int, ModelColumns]:
        """Named columns are claimed first, so that patterns take only what is left."""
        found = {index: self._named(index, self.config.all_models[index]) for index in self.models}
        taken = {*self.jobs, *self.reserved}
        for index, columns in found.items():
            model, key = self.config.all_models[index], self.config.model_key(index)
            if model.prediction and PLACEHOLDER in model.prediction:
                columns.predictions = self.matching(model.prediction, taken, *key, "prediction")
            if model.scores == PLACEHOLDER and not self.config.dataset.patterned:
                columns.bare = True
            elif isinstance(model.scores, str) and PLACEHOLDER in model.scores:
                columns.scores = self.matching(model.scores, taken, *key, "scores")
            elif isinstance(model.scores, str):
                columns.scores = self._inside(model.scores, model, taken, *key, "scores")
        return found

    def named_after(self, classes: Iterable[str], model: int) -> dict[str, str]:
        """The columns of a bare {class}: those named after a known class."""
        known = set(map(folded, [*classes, *(self.config.all_models[model].labels or ())]))
        taken = {*self.reserved, *(column for column, job in self.jobs.items() if job != "scores")}
        taken |= {column for column in self.table.header if folded(canonical(column)) not in known}
        return self.matching(PLACEHOLDER, taken, *self.config.model_key(model), "scores")

    def require_match(self, pattern: str, *key: str | int) -> None:
        if not any(class_in(pattern, column) for column in self.table.header):
            raise self._no_match(pattern, self.config.where(*key))

    def matching(self, pattern: str, taken: set[str], *key: str | int) -> dict[str, str]:
        """The columns of a pattern, by class. A column that two patterns match goes to the longer one."""
        where = self.config.where(*key)
        longer = [other for other in self._patterns if len(other) > len(pattern)]
        features = set(map(folded, self.config.dataset.features or []))
        found: dict[str, str] = {}
        for column in self.table.ordinary_columns:
            label = class_in(pattern, column)
            if not label or column in taken or folded(column) in features:
                continue
            if any(class_in(other, column) for other in longer):
                continue
            if found.setdefault(label, self.table.find(column, where)) != column:
                raise ReportgenError(
                    f"{where}: {listed([found[label], column])} are the same class. Delete one."
                )
        if not found:
            raise self._no_match(pattern, where)
        self.jobs.update(dict.fromkeys(found.values(), str(key[-1])))
        return found

    def features(self) -> list[str]:
        """The columns to fit on."""
        listed_features = self.config.dataset.features
        if listed_features is None:
            where = self.config.where("dataset")
            return [self.table.find(c, where) for c in self.table.ordinary_columns if c not in self.jobs]
        found = []
        for index, name in enumerate(listed_features):
            where = self.config.where("dataset", "features", index)
            found.append(self.feature(name, where))
        return list(dict.fromkeys(found))

    def feature(self, name: str, where: str) -> str:
        column = self.table.find(name, where)
        if (job := self.jobs.get(column)) in ("target", "id"):
            raise ReportgenError(
                f"{where}: {quoted(column)} is the {job}, which must not be a feature. Remove it."
            )
        self.refuse_excluded(column, where)
        return column

    def _inside(self, name: str, model: Model, taken: set[str], *key: str | int) -> dict[str, str]:
        """Every class's score in one column: of lists, or of records whose fields are the classes."""
        fields = f"{name}.{PLACEHOLDER}"
        if not self.table.has(name) and any(class_in(fields, column) for column in self.table.header):
            return self.matching(fields, taken, *key)
        column = self.claim(name, *key)
        assert column
        columns, labels = self.table.spread(column)
        place = f"{self.table.name}, column {quoted(column)}"
        return dict(zip(labels or vector_labels(self.config, model, len(columns), place), columns))

    def _no_match(self, pattern: str, where: str) -> ReportgenError:
        wanted = "is named after a class" if pattern == PLACEHOLDER else f"matches {quoted(pattern)}"
        columns = listed(self.table.header, 20)
        return ReportgenError(f"{where}: no column of {self.table.name} {wanted}. The columns are {columns}.")

    def _named(self, index: int, model: Model) -> ModelColumns:
        key = self.config.model_key(index)
        mapping = model.scores if isinstance(model.scores, dict) else {}
        prediction = None if PLACEHOLDER in (model.prediction or "") else model.prediction
        scores = {label: self.claim(name, *key, "scores") or "" for label, name in mapping.items()}
        if len(set(scores.values())) < len(scores):
            raise ReportgenError(
                f"{self.config.where(*key, 'scores')}: two classes share a column. Give each its own."
            )
        return ModelColumns(
            self.claim(prediction, *key, "prediction"),
            self.claim(model.score, *key, "score"),
            self.claim(model.confidence, *key, "confidence"),
            scores,
        )


def vector_labels(config: Config, model: Model | None, size: int, place: str) -> list[str]:
    """What a vector's elements stand for: `dataset.classes`, or else 0, 1, 2 and so on."""
    classes, positions = config.dataset.classes, list(map(str, range(size)))
    if not classes or (model and model.labels and set(model.labels) <= set(positions)):
        return positions
    if len(classes) != size:
        raise ReportgenError(
            f"{place}: each cell has {plural(size, 'value')}, but dataset.classes lists {len(classes):,}. "
            "List the classes in the order of the values."
        )
    return classes


def expected_names(config: Config, file: FileKind | None, models: Iterable[int]) -> list[str]:
    """The column names and patterns by which a file's header is recognised. None is a model's own file."""
    dataset = config.dataset
    if file is None:
        names = [dataset.id] if dataset.id else []
    else:
        names = [dataset.target, *(m.name for role in ROLES for m in mentions(config, role, file))]
        names += dataset.features or []
    return list(dict.fromkeys([*names, *_model_columns(config.all_models[index] for index in models)]))


def _model_columns(models: Iterable[Model]) -> list[str]:
    names: list[str | None] = []
    for model in models:
        names += [model.prediction, model.score, model.confidence]
        names += model.scores.values() if isinstance(model.scores, dict) else [model.scores]
    return list(filter(None, names))


def _names(written: str, column: str) -> bool:
    """Whether a name, or a pattern with more to it than {class}, stands for the column."""
    if PLACEHOLDER in written:
        return written != PLACEHOLDER and bool(class_in(written, column))
    return folded(written) == folded(column)
