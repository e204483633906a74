"""What a data file's columns hold. Every column is seen at the file's start; those that matter, in full."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.labels import as_number
from reportgen.predictions import Coded
from reportgen.sources.classes import read_labels
from reportgen.sources.tables.column import Column
from reportgen.sources.tables.formats import open_source
from reportgen.sources.tables.formats.base import Options, Source
from reportgen.sources.tables.table import Table
from reportgen.stats.arrays import Array

SAMPLE_BYTES, SAMPLE_ROWS = 1 << 20, 5_000


@dataclass(eq=False)
class Facts:
    """About one column. Each is worked out when it is first asked for."""

    column: Column

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def words(self) -> list[str]:
        """Of the name: rawPrediction_2 has raw, prediction and 2."""
        return words_of(self.name)

    @cached_property
    def coded(self) -> Coded | None:
        """None unless the cells could be classes."""
        with suppress(ReportgenError):
            return read_labels(self.column, advice="")
        return None

    @property
    def labels(self) -> list[str]:
        return self.coded.names if self.coded else []

    @cached_property
    def numbers(self) -> Array | None:
        """None unless the cells are numbers or percentages."""
        with suppress(ReportgenError):
            values, text = self.column.numbers_or_text(percent=True)
            if (text is None or not text.any()) and not np.isnan(values).all():
                return values
        return None

    @cached_property
    def span(self) -> tuple[float, float]:
        assert self.numbers is not None
        return float(np.nanmin(self.numbers)), float(np.nanmax(self.numbers))

    def within(self, top: float) -> bool:
        return self.numbers is not None and self.span[0] >= -top / 1000 and self.span[1] <= top * 1.001

    @cached_property
    def fractional(self) -> bool:
        return self.numbers is not None and bool((np.abs(np.modf(self.numbers)[0]) > 0).any())

    @property
    def percent_signs(self) -> bool:
        return self.numbers is not None and "%" in self.column.cell(int(np.argmin(np.isnan(self.numbers))))

    @cached_property
    def nested(self) -> bool:
        """Whether each cell holds several values, as Spark's vectors do."""
        stored = self.column.parts[0].type
        return bool(getattr(stored, "storage_type", stored).num_fields) or bool(
            re.fullmatch(r"[\[({].*[, ].*[\])}]", self.column.cell(0))
            and len(self.labels) not in range(1, 21)
        )

    @cached_property
    def unique(self) -> bool:
        """Whether no value is repeated, as in an id."""
        cells = [self.column.cell(row) for row in range(min(len(self.column), limits.CLASSES))]
        return len(set(cells)) == len(cells) > 10


class Survey:
    def __init__(self, table: Table, sample: Table | None = None, options: Options | None = None) -> None:
        self._table, self._whole = table, sample is None
        self.options = options or Options()
        self.sheets: list[str] = []  # of a workbook, those that hold a table
        try:
            self.columns = _facts(sample or table, table.ordinary_columns)
        except ReportgenError:
            if self._whole:
                raise
            self.columns, self._whole = _facts(table, table.ordinary_columns), True  # cut within a quote

    def in_full(self, labels: Sequence[Facts], numbers: Sequence[Facts] = ()) -> dict[str, Facts]:
        """A file's start may lack a class, an empty cell or the highest score."""
        if self._whole or not (labels or numbers):
            return {facts.name: facts for facts in (*labels, *numbers)}
        numeric = [facts.name for facts in numbers]
        return _facts(self._table, [facts.name for facts in labels] + numeric, numeric)


def words_of(name: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def look_at(name: str, paths: list[Path], encoding: str) -> Survey:
    options = Options(encoding=encoding)
    first = _open(paths[0], options)
    if _is_data(first.header):
        options = replace(options, columns=[f"column_{n + 1}" for n in range(len(first.header))])
        first = _open(paths[0], options)
    table = Table(name, [first, *(_open(path, options) for path in paths[1:])], str)
    with tempfile.TemporaryDirectory() as scratch:
        found = Survey(table, _start(paths, first, options, Path(scratch)), options)
    if _format(first) == "Workbook":
        found.sheets = _sheets(paths[0], first, options)
    return found


def _facts(table: Table, names: list[str], numeric: Iterable[str] = ()) -> dict[str, Facts]:
    if not names:
        raise ReportgenError(f"{table.name}: no column has a name. Give the table a header.")
    return {name: Facts(column) for name, column in table.read(names, set(numeric)).items()}


def _open(path: Path, options: Options) -> Source:
    try:
        return open_source(path, str(path), options)
    except (OSError, ValueError) as error:  # Arrow's errors are of these kinds too
        raise ReportgenError(
            f"{path}: cannot be read ({error}). Check the file, or export it again."
        ) from None


def _format(source: Source) -> str:
    """By name, since importing a format's class would import its library."""
    return type(source).__name__


def _is_data(header: list[str]) -> bool:
    """Whether the first row is numbers and no header. Classes such as 0 and 1 do name columns."""
    numbers = [number for cell in header if (number := as_number(cell.strip())) is not None]
    if len(numbers) == len(header):
        return numbers != list(range(len(header))) or len(header) == 2
    return 2 * len(numbers) >= len(header) and any(number % 1 for number in numbers)


def _start(paths: list[Path], first: Source, options: Options, scratch: Path) -> Table | None:
    """The first rows as a table of their own; None where reading everything costs no more."""
    path = paths[0]
    if sum(part.stat().st_size for part in paths) <= SAMPLE_BYTES or _format(first) == "Workbook":
        return None
    with suppress(ReportgenError, OSError, ValueError, EOFError, StopIteration, zlib.error):
        if _format(first) == "Parquet":
            from pyarrow import parquet

            with parquet.ParquetFile(path) as file:
                return Table.of_frame(next(file.iter_batches(SAMPLE_ROWS)), first.name)
        opener = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rt", encoding=options.encoding, newline="") as text:
            lines = text.readlines(max(SAMPLE_BYTES, 2_000 * len(first.header)))[:SAMPLE_ROWS]
        copy = scratch / path.name.lower().removesuffix(".gz")
        copy.write_bytes("".join(lines).encode())
        return Table(first.name, [open_source(copy, first.name, replace(options, encoding="utf-8"))], str)
    return None


def _sheets(path: Path, surveyed: Source, options: Options) -> list[str]:
    """The surveyed one comes first."""
    from python_calamine import CalamineWorkbook

    titles = CalamineWorkbook.from_path(path).sheet_names
    found = {}
    for title in titles if len(titles) > 1 else []:
        with suppress(ReportgenError):
            if len((sheet := _open(path, replace(options, sheet=title))).header) > 1:
                found[title] = sheet.name
    return sorted(found, key=lambda title: found[title] != surveyed.name)
