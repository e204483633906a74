"""Several labels in a row: as lists, as text with a separator, or as vectors or columns of 0 and 1."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from reportgen.config import Config, Model
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.labels import IMPLIED_PAIRS, implied_pair, likeness, match
from reportgen.predictions import Coded
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import gather

from .classes import Seen, read_labels, seen_in
from .gaps import take
from .roles import vector_labels
from .tables import lists
from .tables.arrow import from_numpy
from .tables.column import Column, TooManyLabelsError, renamed
from .tables.formats.base import Values, from_cells

_REPEATS = 1.5  # from this many items for each different one in a cell, the cells are sequences


def holds_tags(config: Config, column: Column) -> bool:
    return column.holds_lists if config.dataset.tags is None else bool(config.dataset.tags)


class Tags:
    """The items of all cells, each with the row that it is in. `model` is None for the true labels."""

    def __init__(self, config: Config, column: Column, model: Model | None = None) -> None:
        dataset, self._size = config.dataset, len(column)
        parts, lengths, absent = _items(column, dataset.tags)
        self._owners = owners = np.repeat(np.arange(self._size), lengths)
        self._items = Column(column.name, parts, column.file, lambda item: column.locate(int(owners[item])))
        advice = "Scores go under scores, and true labels are not probabilities."
        self._coded = read_labels(self._items, dataset.classes or (), advice, dataset.ignore)
        self.missing = np.zeros(self._size, bool)
        self._coded, ignored = without_ignored(self._coded, () if model else dataset.ignore)
        self.ignored = np.zeros(self._size, bool) if ignored is None else self._rows_of(ignored)
        self._vectors = _are_vectors(self._coded, lengths[~absent])
        if self._vectors:
            self.missing = absent | self._rows_of(self._coded.codes < 0)
            self._read_vectors(vector_labels(config, model, int(lengths.max()), column.place))

    @property
    def names(self) -> list[str]:
        return self._coded.names

    def rename(self, renaming: Callable[[Coded], Coded]) -> None:
        self._coded = renaming(self._coded)

    def seen(self, rows: Array | None) -> Seen:
        """Vectors have a place for every label, even for one that no row has."""
        if self._vectors:
            return Seen(self.names, lambda label: self._items.place, column_names=True)
        return seen_in(self._items, self._coded, None if rows is None else np.flatnonzero(self._in(rows)))

    def matrix(self, labels: list[str], rows: Array | None) -> Array:
        """(K, rows) booleans."""
        spelling = {likeness(label): label for label in labels} | {label: label for label in labels}
        meanings = [spelling.get(name) or spelling.get(likeness(name), "") for name in self.names]
        codes = renamed(self._coded, meanings, labels).codes
        self._items.refuse(
            (codes < 0) & (self._coded.codes >= 0) & self._in(rows),
            f"is none of the true labels ({listed(labels)}). Correct it, or add a column for it.",
        )
        matrix = np.zeros((len(labels) + 1, self._size), bool)  # the last row takes what is no label
        matrix[codes, self._owners] = True
        if np.count_nonzero(codes >= 0) > _REPEATS * np.count_nonzero(matrix[:-1]):
            raise ReportgenError(
                f"{self._items.place}: labels repeat within its cells, as in a sequence with one for each "
                "token. Give each token a row of its own, and name the sequence under dataset.group."
            )
        return take(matrix[:-1], rows)

    def _read_vectors(self, labels: list[str]) -> None:
        present = _flags(self._coded) > 0
        self._coded = Coded(np.where(present, np.arange(len(present)) % len(labels), -1), labels)

    def _rows_of(self, items: Array) -> Array:
        rows = np.zeros(self._size, bool)
        rows[self._owners[items]] = True
        return rows

    def _in(self, rows: Array | None) -> Array:
        """Which items belong to these rows."""
        chosen = np.full(self._size, rows is None)
        if rows is not None:
            chosen[rows] = True
        return np.asarray(chosen[self._owners])


def read_flags(column: Column, ignore: Sequence[str] = ()) -> tuple[Array, Array | None]:
    """A multilabel column: 1 where the label is present, 0 where not, -1 where the cell is empty or
    ignored; and where it is ignored."""
    rule = "A multilabel column holds 0 and 1, true and false, or yes and no."
    try:
        coded, ignored = without_ignored(column.labels(100, ignore), ignore)
    except TooManyLabelsError as many:
        raise ReportgenError(
            f"{column.place}: it has {many.count:,} different values. {rule} Rename it if it is not a label."
        ) from None
    names = coded.names
    if names and not implied_pair(names):
        pair = max(IMPLIED_PAIRS, key=lambda pair: len(set(pair) & set(names)))
        odd = np.array([name not in pair for name in names] + [False])[coded.codes]
        column.refuse(
            odd, f"does not belong here. {rule} Correct it, or rename a column that is not a label."
        )
    return _flags(coded), ignored


def _flags(coded: Coded) -> Array:
    positives = {positive for _, positive in IMPLIED_PAIRS}
    return gather(np.array([name in positives for name in coded.names] + [-1], np.int8), coded.codes)


def without_ignored(coded: Coded, ignore: Sequence[str]) -> tuple[Coded, Array | None]:
    """The labels with those of `dataset.ignore` made missing, and where they were."""
    marks = {match(written, coded.names) for written in ignore} - {None}
    if not marks:
        return coded, None
    kept = renamed(coded, coded.names, [name for name in coded.names if name not in marks])
    return kept, (kept.codes < 0) & (coded.codes >= 0)


def _are_vectors(items: Coded, lengths: Array) -> bool:
    """Whether every cell is a row of one matrix of 0 and 1, and no list of the labels 0 and 1."""
    return bool(len(lengths) and lengths.min() == lengths.max() > 1 and implied_pair(items.names))


def _items(column: Column, tags: bool | str | None) -> tuple[list[Values], Array, Array]:
    """Each part's items, each row's number of them, and which rows' cells are empty."""
    parts, lengths, absent, start = [], [], [], 0
    for part in column.parts:
        if not lists.is_list(part.type):
            part = _split(column, part, start, tags)
        items, counts = lists.flattened(part)
        parts.append(items)
        lengths.append(counts)
        absent.append(lists.absent(part))
        start += len(part)
    return parts, np.concatenate(lengths), np.concatenate(absent)


def _split(column: Column, part: Values, start: int, tags: bool | str | None) -> Values:
    """Text as lists. Each different cell is split once."""
    codes, distinct = Column(column.name, [part], column.file, column.locate).distinct()
    blank = (None, "nan") if pa.types.is_floating(part.type) else (None,)
    texts = ["" if text in blank else text for text in distinct.to_pylist()]
    cells = [_items_of(text, tags) if text else [] for text in texts]
    if None in cells:
        row = start + int(np.argmax(codes == cells.index(None)))
        advice = 'Write it as ["a", "b"] or, for text such as a|b, set dataset.tags to the separator.'
        if isinstance(tags, str):
            advice = "For lists in brackets, set dataset.tags to true."
        raise column.error(row, f"{quoted(column.cell(row))} is no list of labels as expected. {advice}")
    filled = np.array([*map(bool, texts), False])[codes]
    return from_cells([*cells, []]).take(from_numpy(np.maximum(codes, 0), filled))


def _items_of(text: str, tags: bool | str | None) -> list[str] | None:
    if isinstance(tags, str):
        return None if text.startswith(("['", '["', "[]")) else text.split(tags)
    items = lists.parsed(text)
    if items is None or any(isinstance(item, list | tuple | dict | set) for item in items):
        return None
    return ["" if item is None else str(item) for item in items]
