"""A table of one or more files: finding its columns by name, and reading those that are used."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.config import Config
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import as_number, folded, tidy
from reportgen.progress import announce, tracked
from reportgen.stats.arrays import Array

from . import files, parts
from .arrow import as_numpy, as_python, from_numpy
from .column import Column
from .formats import open_source
from .formats.base import Options, Source, Values, from_cells
from .formats.frame import Frame
from .formats.partition import Partition

_SAVED_INDEX = re.compile(r"unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.1", re.IGNORECASE)
_SKLEARN_SETS = ("breast_cancer", "digits", "iris", "wine")


class Table:
    def __init__(self, name: str, sources: Sequence[Source], sha256: Callable[[], str]) -> None:
        self.name, self.sha256 = name, sha256
        self._parts = [_Part(source) for source in sources]
        self.header = self._parts[0].header

    @classmethod
    def of_frame(cls, data: Any, name: str = "data") -> "Table":
        frame = Frame(data, name)
        return cls(name, [frame], lambda: frame.sha256)

    @classmethod
    def open(cls, config: Config, written: str, where: str, options: Options) -> "Table":
        if written.startswith(files.SKLEARN):
            return cls.of_frame(_sklearn_frame(written.removeprefix(files.SKLEARN), where), written)
        paths = files.existing(config, written, where)
        top = parts.root(config.resolve(""), written)
        sources = []
        for path in paths:
            with _readable(str(path)):
                source = open_source(path, str(path), options)
            alone = path == config.resolve(written)
            sources.append(source if alone else Partition(source, path.parent.relative_to(top).parts))
        hashing = ThreadPoolExecutor(1)
        digest = hashing.submit(files.sha256, paths)
        hashing.shutdown(wait=False)
        return cls(written, sources, digest.result)

    @property
    def ordinary_columns(self) -> list[str]:
        """All but a saved index."""
        index = self._parts[0].source.index_columns
        return [name for name in self.header if not _SAVED_INDEX.fullmatch(name) and name not in index]

    def find(self, name: str, where: str) -> str:
        """The header's spelling of a column that the config names at `where`."""
        return self.header[self._parts[0].position(name, where)]

    def has(self, name: str) -> bool:
        """Whether `find` would succeed."""
        return len(self._parts[0].matches(name)) == 1

    def read(self, names: Sequence[str], numeric: Collection[str]) -> dict[str, Column]:
        """The named columns. Empty rows are left out; the first name is the one that they are sought by."""
        names = list(dict.fromkeys(names))
        announce(f"Reading {self.name}")
        each = self._parts if len(self._parts) == 1 else tracked(f"Reading {self.name}", self._parts)
        read = [part.read(names, numeric) for part in each]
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


@dataclass
class _Part:
    source: Source
    rows: int = 0
    kept: Array | None = None  # where each row is in the source, if empty ones were left out

    def __post_init__(self) -> None:
        self.header = [
            tidy(name) or f"Unnamed: {n}" for n, name in enumerate(self.source.header)
        ]  # as pandas
        self._positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.header):
            self._positions.setdefault(folded(name), []).append(position)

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
        if not self.source.style.typed and sum(as_number(cell) is not None for cell in self.header) * 2 > len(
            self.header
        ):
            advice += " If the file has no header, name its columns under dataset.columns."
        raise ReportgenError(f"{start} has no column {quoted(name)}. {advice}")

    def locate(self, row: int) -> str:
        return f"{self.source.name}, {self.source.locate(row if self.kept is None else int(self.kept[row]))}"

    def read(self, names: list[str], numeric: Collection[str]) -> list[Values]:
        positions = [self.position(name) for name in names]
        with _readable(self.source.name):
            columns = self.source.read(positions, {p for p, name in zip(positions, names) if name in numeric})
            columns = list(map(_ordinary, columns))
            blank, repeats = _rows_like(columns[0], ["", names[0]])
            self.kept = None
            if len(repeats) and len(repeats := _where_all(columns, names, repeats)):
                raise ReportgenError(
                    f"{self.locate(repeats[0])}: the header is repeated here. Delete this row."
                )
            if len(blank) and len(blank := _where_all(columns, [""] * len(names), blank)):
                # A row with something in another column is not empty: it lacks a label.
                others = [
                    p
                    for p in range(len(self.header))
                    if p not in positions and not _SAVED_INDEX.fullmatch(self.header[p])
                ]
                blank = _where_all(self.source.read(others, ()) if others else [], [""] * len(others), blank)
            if len(blank):
                self.kept = np.delete(np.arange(len(columns[0])), blank)
                columns = [values.take(from_numpy(self.kept)) for values in columns]
        self.rows = len(columns[0])
        return columns


def _ordinary(values: Values) -> Values:
    """Rarer types, which few of Arrow's functions take, as text or as their commoner relatives."""
    if pa.types.is_run_end_encoded(values.type):
        import pyarrow.compute as pc

        values = pc.run_end_decode(values)
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    if pa.types.is_null(kind) or values.type == pa.string_view():
        return values.cast(pa.large_string())
    if pa.types.is_decimal(kind) and kind.byte_width < 16:
        return values.cast(pa.decimal128(kind.precision, kind.scale))
    if pa.types.is_nested(kind):
        return values
    rare = isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind) or pa.types.is_interval(kind)
    return from_cells(values.to_pylist()) if rare else values


def _rows_like(values: Values, texts: list[str]) -> list[Array]:
    """For each text, the rows that hold it in any letter case."""
    none = np.zeros(0, np.intp)
    if pa.types.is_dictionary(values.type):
        spelt = [chunk.dictionary for chunk in values.chunks]
        if not values.null_count and sum(map(len, spelt)) < 100_000:
            seen = {text for dictionary in spelt for text in as_python(dictionary)}
            if not set(map(_plain, seen)) & set(map(_plain, texts)):
                return [none for _ in texts]
        values = values.cast(values.type.value_type)
    import pyarrow.compute as pc

    def rows(flags: Values) -> Array:
        return as_numpy(pc.indices_nonzero(flags.combine_chunks())).astype(np.intp)

    if values.type not in (pa.string(), pa.large_string()):
        return [none if text else rows(values.is_null(nan_is_null=True)) for text in texts]
    found = []
    for text in texts:
        flags = pc.match_substring_regex(values, rf"(?i)^[\s\x{{feff}}]*\Q{text}\E\s*$")
        found.append(rows(flags if text else pc.or_kleene(flags, values.is_null())))
    return found


def _where_all(columns: list[Values], texts: list[str], rows: Array) -> Array:
    """Those of `rows` at which every column holds its text."""
    for values, text in zip(columns, texts):
        cells, wanted = as_python(_ordinary(values).take(from_numpy(rows))), _plain(text)
        rows = rows[np.array([_plain(cell) == wanted for cell in cells], bool)]
    return rows


def _plain(cell: Any) -> str:
    return "" if cell is None or cell != cell else folded(tidy(cell))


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
