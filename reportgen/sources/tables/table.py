"""A table of one or more files: finding its columns by name, and reading those that are used."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.config import Config
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import as_number, folded, tidy
from reportgen.progress import announce, tracked
from reportgen.stats.arrays import Array

from . import files, parts
from .arrow import from_numpy
from .cells import ordinary, rows_like, where_all
from .class_scores import Layout
from .column import Column
from .formats import open_source
from .formats.base import Options, Source, Values
from .formats.memory import in_memory
from .formats.partition import Partition
from .lists import is_list
from .nested import Nested

_SAVED_INDEX = re.compile(r"unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.1", re.IGNORECASE)
_SKLEARN_SETS = ("breast_cancer", "digits", "iris", "wine")


class Table:
    def __init__(
        self, name: str, sources: Sequence[Source], sha256: Callable[[], str], expected: Sequence[str] = ()
    ) -> None:
        self.name, self.sha256 = name, sha256
        self._parts = [_Part(source, expected) for source in sources]
        self.header = list(self._parts[0].header)
        self._layouts: dict[str, Layout] = {}

    @classmethod
    def of_frame(cls, data: Any, name: str = "data", expected: Sequence[str] = ()) -> "Table":
        """`expected` is as in `Options`."""
        frame = in_memory(data, name)
        return cls(frame.name, [frame], lambda: frame.sha256, expected)

    @classmethod
    def open(cls, config: Config, written: str, where: str, options: Options) -> "Table":
        if written.startswith(files.SKLEARN):
            return cls.of_frame(_sklearn_frame(written.removeprefix(files.SKLEARN), where), written)
        paths = files.existing(config, written, where)
        top = parts.root(config.resolve(""), written)
        options = replace(options, part=len(paths) > 1)
        sources = []
        for path in paths:
            with _readable(str(path)):
                source = open_source(path, str(path), options)
            alone = path == config.resolve(written)
            sources.append(source if alone else Partition(source, path.parent.relative_to(top).parts))
        hashing = ThreadPoolExecutor(1)
        digest = hashing.submit(files.sha256, paths)
        hashing.shutdown(wait=False)
        return cls(written, sources, digest.result, options.expected)

    @property
    def ordinary_columns(self) -> list[str]:
        """All but a saved index."""
        index = self._parts[0].source.index_columns
        return [name for name in self.header if not _SAVED_INDEX.fullmatch(name) and name not in index]

    def find(self, name: str, where: str) -> str:
        """The header's spelling of a column that the config names at `where`."""
        first = self._parts[0]
        return first.header[first.position(name, where)]

    def has(self, name: str) -> bool:
        """Whether `find` would succeed."""
        return len(self._parts[0].matches(name)) == 1

    def spread(self, name: str) -> tuple[list[str], list[str] | None]:
        """Make a column of each score in a column of lists. Returns their names and, if the lists give
        them, their labels."""
        layout = next(filter(None, (part.layout(name) for part in self._parts)), None)
        if layout is None:
            raise ReportgenError(f"{self.name}: the column {quoted(name)} holds no scores. Fill it in.")
        return self._spread(name, layout), layout.labels

    def spread_as(self, other: "Table") -> None:
        """Give this table the columns that `spread` gave the other, where it has their lists."""
        for name, layout in other._layouts.items():
            if self.has(name):
                self._spread(name, layout)

    def _spread(self, name: str, layout: Layout) -> list[str]:
        self._layouts[name] = layout
        names = [f"{name}[{key}]" for key in layout.labels or range(layout.size)]
        for part in self._parts:
            part.spread(name, layout, names)
        return names

    def read(
        self, names: Sequence[str], numeric: Collection[str], tags: Collection[str] = ()
    ) -> dict[str, Column]:
        """The named columns. Empty rows are left out; the first name is the one that they are sought by.

        `tags` are the columns whose text holds any number of labels.
        """
        names = list(dict.fromkeys(names))
        announce(f"Reading {self.name}")
        each = self._parts if len(self._parts) == 1 else tracked(f"Reading {self.name}", self._parts)
        read = [part.read(names, numeric, tags) for part in each]
        if not sum(part.rows for part in self._parts):
            raise ReportgenError(f"{self.name}: there are column names but no rows. Export it again.")
        source = self._parts[0].source
        return {
            name: Column(name, list(values), source.name, self._locate, source.style)
            for name, values in zip(names, zip(*read))
        }

    def _locate(self, row: int) -> str:
        for part in self._parts:
            if row < part.rows:
                return part.locate(row)
            row -= part.rows
        raise IndexError(row)


class _Part:
    def __init__(self, source: Source, expected: Sequence[str]) -> None:
        with _readable(source.name):
            self.source = Nested(source, expected)
        self.rows = 0
        self._kept: Array | None = None  # where each row is in the source, if empty ones were left out
        self._positions: dict[str, list[int]] = {}
        self.header: list[str] = []
        self._add_names(self.source.header)
        self._stored = [p for p, name in enumerate(self.header) if not _SAVED_INDEX.fullmatch(name)]

    def _add_names(self, names: Sequence[str]) -> None:
        for written in names:
            name = tidy(written) or f"Unnamed: {len(self.header)}"  # as pandas calls it
            self._positions.setdefault(folded(name), []).append(len(self.header))
            self.header.append(name)

    def layout(self, name: str) -> Layout | None:
        with _readable(self.source.name):
            return self.source.layout(self.position(name))

    def spread(self, name: str, layout: Layout, names: list[str]) -> None:
        if names[0] not in self.header:
            self.source.spread(self.position(name), layout, names)
            self._add_names(names)

    def matches(self, name: str) -> list[int]:
        alike = self._positions.get(folded(name), [])
        return [position for position in alike if self.header[position] == name] or alike

    def position(self, name: str, where: str = "") -> int:
        found = self.matches(name)
        if len(found) == 1:
            return found[0]
        start = f"{where}: {self.source.name}" if where else f"{self.source.name}: this part"
        if found:
            raise ReportgenError(
                f"{start} has the column {quoted(name)} more than once (columns "
                f"{', '.join(str(position + 1) for position in found)}). Rename or delete the repeated one."
            )
        advice = suggestion(name, self.header, "columns")
        numbers = sum(as_number(cell) is not None for cell in self.header)
        if not self.source.style.typed and 2 * numbers > len(self.header):
            advice += " If the file has no header, name its columns under dataset.columns."
        raise ReportgenError(f"{start} has no column {quoted(name)}. {advice}")

    def locate(self, row: int) -> str:
        return (
            f"{self.source.name}, {self.source.locate(row if self._kept is None else int(self._kept[row]))}"
        )

    def read(self, names: list[str], numeric: Collection[str], tags: Collection[str]) -> list[Values]:
        positions = [self.position(name) for name in names]
        with _readable(self.source.name):
            columns = self.source.read(positions, {p for p, name in zip(positions, names) if name in numeric})
            columns = list(map(ordinary, columns))
            self._kept = None
            blank, repeats = rows_like(columns[0], ["", names[0]])
            if len(repeats) and len(repeats := where_all(columns, names, repeats)):
                raise ReportgenError(
                    f"{self.locate(repeats[0])}: the header is repeated here. Delete this row."
                )
            # Among tags, a row with nothing in it says that no label was true and none was predicted.
            only_tags = is_list(columns[0].type) or all(self.header[p] in tags for p in self._stored)
            skipped = self.source.has_blank_rows and not only_tags
            if skipped and len(blank := self._blank(columns, positions, blank)):
                self._kept = np.delete(np.arange(len(columns[0])), blank)
                columns = [values.take(from_numpy(self._kept)) for values in columns]
        self.rows = len(columns[0])
        return columns

    def _blank(self, columns: list[Values], positions: list[int], rows: Array) -> Array:
        """Those of `rows` that are empty. One with something in a column that is not read lacks a label."""
        if len(rows):
            rows = where_all(columns, [""] * len(columns), rows)
        others = sorted(set(self._stored) - set(positions))
        if len(rows) and others:
            rows = where_all(self.source.read(others, ()), [""] * len(others), rows)
        return rows


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        if isinstance(error, MemoryError):
            raise
        reason = getattr(error, "strerror", None) or quoted(error, 200)
        raise ReportgenError(
            f"{name}: cannot be read ({reason}). Check the file, or export it again."
        ) from None


def _sklearn_frame(name: str, where: str) -> Any:
    if name not in _SKLEARN_SETS:
        raise ReportgenError(
            f"{where}: there is no data set {quoted(name)}. {suggestion(name, _SKLEARN_SETS, 'sets')}"
        )
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    return bunch.frame.assign(target=bunch.target_names[bunch.target].astype(str))
