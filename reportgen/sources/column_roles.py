"""Every config key that names a column, apart from a model's own, and how that column is read.

What is read from each file, the names by which a header is recognised and which columns have a job all
follow from `ROLES`. A key that names a column needs one entry there.
"""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from reportgen.config import Amount, Config, Slice
from reportgen.config.origin import Location

FileKind = Literal["data", "reference", "folds"]
RoleName = Literal[
    "target", "count", "weight", "group", "id", "fold", "split", "time", "exclude",
    "slice", "fairness", "amount", "inspect", "show",
]  # fmt: skip


class Mention(NamedTuple):
    """A column as the config writes it, and the key that does."""

    name: str
    key: Location
    numeric: bool = False  # it may come back parsed, unless another role needs its text


class Role(NamedTuple):
    """`claim` says what else the column can be.

    A "job" is no default feature and is not inspected by `all`. A "reserved" column is both, but no
    pattern takes it for a class. A "shared" one is treated as if the key did not name it.
    """

    mentions: Callable[[Config], list[Mention]]
    claim: Literal["job", "reserved", "shared"]
    files: tuple[FileKind, ...] = ("data",)


def mentions(config: Config, role: RoleName, file: FileKind) -> list[Mention]:
    """The columns of this role that such a file must have."""
    if role == "fold":  # it stands where the out-of-fold predictions do
        elsewhere = config.cross_validation and config.cross_validation.path
        if file != ("folds" if elsewhere else "data"):
            return []
    return ROLES[role].mentions(config) if file in ROLES[role].files else []


def _key(*key: str, numeric: bool = False) -> Callable[[Config], list[Mention]]:
    """For a key that holds one column's name."""

    def mentioned(config: Config) -> list[Mention]:
        value: object = config
        for part in key:
            value = getattr(value, part, None)
        return [Mention(value, key, numeric)] if isinstance(value, str) else []

    return mentioned


def _target(config: Config) -> list[Mention]:
    """A pattern names no one column."""
    return [] if config.dataset.patterned else _key("dataset", "target")(config)


def _part(part: Slice, *key: str | int) -> Mention:
    return Mention(part.column, key, numeric=bool(part.bins))


def _slices(config: Config) -> list[Mention]:
    return [_part(part, "slices", index) for index, parts in enumerate(config.slices) for part in parts]


def _fairness(config: Config) -> list[Mention]:
    return [_part(part, "fairness", index) for index, part in enumerate(config.fairness)]


def _amounts(config: Config) -> list[Mention]:
    costs = config.costs or ()
    return [Mention(cost.column, ("costs", key), True) for key, cost in costs if isinstance(cost, Amount)]


def _listed(names: Iterable[str], *key: str, numeric: bool = False) -> list[Mention]:
    return [Mention(name, (*key, index), numeric) for index, name in enumerate(names)]


def _inspected(config: Config) -> list[Mention]:
    return _listed(config.inspect, "inspect", numeric=True) if isinstance(config.inspect, list) else []


_EVERY_FILE: tuple[FileKind, ...] = ("data", "reference", "folds")
ROLES: dict[RoleName, Role] = {
    "target": Role(_target, "job", _EVERY_FILE),
    "count": Role(_key("dataset", "count"), "job", _EVERY_FILE),
    "weight": Role(_key("dataset", "weight", numeric=True), "job", _EVERY_FILE),
    "group": Role(_key("dataset", "group"), "job", _EVERY_FILE),
    "fold": Role(_key("cross_validation", "fold"), "job", ("data", "folds")),
    "id": Role(_key("dataset", "id"), "job"),  # a reference's is read too, if it has one
    "split": Role(_key("split", "column"), "job"),
    "time": Role(_key("dataset", "time", "column"), "job"),
    "exclude": Role(lambda config: _listed(config.dataset.exclude, "dataset", "exclude"), "job"),
    "slice": Role(_slices, "reserved"),
    "fairness": Role(_fairness, "reserved"),
    "amount": Role(_amounts, "reserved", _EVERY_FILE),
    "inspect": Role(_inspected, "shared", ("data", "reference")),
    "show": Role(lambda config: _listed(config.shown_columns, "examples", "show"), "shared"),
}
