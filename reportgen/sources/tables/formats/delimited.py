"""CSV and TSV. pyarrow parses; the csv module reads the first lines, and finds lines for messages."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise, tee
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import as_number, tidy
from reportgen.wording import plural

from . import characters, layout, quoting
from .base import Options, Source, Style, Values
from .stored import Stored
from .text import TextFile

_SEPARATORS = ",;\t| "
_TAIL_BYTES = 1 << 16
_MOSTLY_DISTINCT = 0.9 * layout.HEAD
_HEAD_LINES = 4 * layout.HEAD
_BLOCK, _LARGE_BLOCK, _LARGEST_BLOCK = 1 << 20, 1 << 24, 2**31 - 1  # bytes; a record must fit in one


class _Dialect(NamedTuple):
    """One reading of the file's first lines. The greatest is the best."""

    names_found: int
    evenness: float  # the share of the following records that are as wide as the header
    earliness: int
    width: int
    preference: int
    separator: str
    header: list[str]
    lines_above_data: int
    lines_read: int
    sample: list[list[str]]


class Delimited(Source):
    def __init__(self, file: Stored, name: str, options: Options) -> None:
        self.name, self._options = name, options
        self._file = TextFile(file, name, options.encoding)
        with self._file.text() as text:
            head = list(islice(text, _HEAD_LINES))
        if not "".join(head).strip():
            raise ReportgenError(f"{name}: the file is empty. Export it again.")
        if head[0].count("\0") > 1:
            raise self._file.encoding_error(1)
        dialect = max(self._dialect(head, separator) for separator in _SEPARATORS)
        self._separator, self._skipped = dialect.separator, dialect.lines_above_data
        self._start = self._file.start + len("".join(head[: self._skipped]).encode())
        self._sample, body = dialect.sample, quoting.emptied(head[self._skipped : dialect.lines_read])
        self.header = dialect.header if options.columns else _full_header(dialect, body)
        usual = "," if self._separator == ";" else None
        self.style = Style(decimal=layout.decimal_mark(dialect.sample) or usual)
        padding = r"^ |  " if self._separator == " " else re.escape(self._separator) + ' +"'
        self._padded = any(re.search(padding, line) for line in body)

    def _dialect(self, head: list[str], separator: str) -> _Dialect:
        reader = quoting.reader(head, delimiter=separator, skipinitialspace=True)
        numbered = [(reader.line_num, record) for record in islice(reader, layout.HEAD)]
        if len(numbered) > 1 and numbered[-1][0] == _HEAD_LINES:
            numbered.pop()  # it may go on below
        records = [record for _, record in numbered]
        if columns := self._options.columns:
            first, header = layout.first_data_row(records, columns, self.name), list(columns)
            found = sum(len(record) == len(header) for record in records)
        else:
            index, found = layout.header_row(records, self._options.expected)
            first, header = index + 1, records[index]
        sample = [record for record in records[first:] if layout.filled(record)]
        even = sum(len(record) - len(header) in (0, 1) for record in sample) / max(len(sample), 1)
        above = numbered[first - 1][0] if first else 0
        rank = found, even * (len(header) > 1), -first, len(header) * (separator != " ")
        return _Dialect(
            *rank, -_SEPARATORS.index(separator), separator, header, above, numbered[-1][0], sample
        )

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        self._refuse_totals()
        numeric = {
            p for p in numeric if all(map(_number_or_empty, (r[p] for r in self._sample[:10] if r[p:])))
        }
        columns = self._columns(positions, numeric)
        if self._may_hide_rows(len(columns[0])):
            self._count_rows()
        return list(map(_as_floats, columns))

    def locate(self, row: int) -> str:
        return f"line {next(islice(self._rows(), row, None))[0]}"

    def _columns(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        """Each in the narrowest type that it turns out to fit."""
        # Where the first rows do not show the decimal mark, a later 1.200 must be seen as it is written.
        number = pa.float64() if self.style.decimal else pa.int64()
        texts = {position: self._text_type(position) for position in positions}
        types = texts | dict.fromkeys(numeric, number)
        if single := [
            p for p in positions if p not in numeric and max(map(len, self._sampled(p)), default=0) == 1
        ]:
            with suppress(pa.ArrowInvalid):
                columns = self._parse(types | dict.fromkeys(single, characters.BYTE), _BLOCK)
                return [
                    characters.as_labels(own) if p in single else own for p, own in zip(positions, columns)
                ]
        with suppress(pa.ArrowInvalid):
            return self._parse(types, _BLOCK)
        with suppress(pa.ArrowInvalid):  # as text, a column can say which of its cells is no number
            return self._parse(texts, _LARGE_BLOCK)
        if not self._count_rows():
            return [pa.chunked_array([pa.nulls(0, pa.string())]) for _ in positions]
        try:
            return self._parse(texts, min(self._file.size + _BLOCK, _LARGEST_BLOCK))
        except pa.ArrowInvalid as error:
            raise ReportgenError(f"{self.name}: cannot be read as a table ({quoted(error, 200)}).") from None

    def _parse(self, types: dict[int, pa.DataType], block: int) -> list[Values]:
        with self._requoted() if self._padded else self._file.arrow(self._start) as stream:
            table = arrow_csv.read_csv(
                stream,
                arrow_csv.ReadOptions(
                    column_names=[str(position) for position in range(len(self.header))],
                    block_size=max(block, len(self.header) << 14),
                ),
                arrow_csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=self._has_quotes,
                    invalid_row_handler=self._skip_if_blank if block > _BLOCK else None,
                ),
                arrow_csv.ConvertOptions(
                    include_columns=[str(position) for position in types],
                    column_types={str(position): kind for position, kind in types.items()},
                    null_values=[""],
                    decimal_point=self.style.decimal or ".",
                ),
            )
        return list(table.columns)

    def _sampled(self, position: int) -> set[str]:
        return {record[position] for record in self._sample if position < len(record)}

    def _text_type(self, position: int) -> pa.DataType:
        """Labels are best stored once each. For ids, that would only cost time."""
        ids = len(self._sampled(position)) > _MOSTLY_DISTINCT
        return pa.string() if ids else pa.dictionary(pa.int32(), pa.string())

    @cached_property
    def _has_quotes(self) -> bool:
        """Without any, every line end ends a row, and pyarrow need not scan for where blocks may be cut."""
        return any(b'"' in chunk for chunk in self._file.chunks(self._start))

    def _skip_if_blank(self, row: arrow_csv.InvalidRow) -> str:
        return "error" if row.text.replace(self._separator, "").replace('""', "").strip() else "skip"

    def _requoted(self) -> pa.NativeFile:
        """The rows without the spaces that align them or precede a quote, which pyarrow would keep."""
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator).writerows(record for _, record in self._rows())
        return pa.BufferReader(text.getvalue().encode())

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that `read` returns, with their lines. Raises at the first malformed one."""
        with self._file.text() as text:
            lines, again = tee(islice(text, self._skipped, None))
            line = self._skipped + 1
            reader = quoting.reader(lines, delimiter=self._separator, skipinitialspace=self._padded)
            for record in reader:
                written = list(islice(again, self._skipped + reader.line_num + 1 - line))
                if len(written) > 1 and self._runs_over(written):
                    raise ReportgenError(
                        f"{self.name}, line {line}: a quote opens in {quoted(written[0].strip())} and takes "
                        "in the lines below. Close it or, if it is part of the text, quote the whole value "
                        "and double the quotes inside."
                    )
                if len(record) == len(self.header):
                    yield line, record
                elif layout.filled(record):
                    raise self._width_error(line, written[0].strip(), len(record))
                line += len(written)

    def _count_rows(self) -> int:
        return sum(1 for _ in self._rows())

    def _runs_over(self, lines: list[str]) -> bool:
        """Whether a record of several lines comes from a stray quote, and not from a value's line breaks."""
        if not quoting.well_quoted(lines, self._separator, self._padded):
            return True
        return self._separator == "\t" and quoting.are_rows(lines, self._sample, len(self.header))

    def _width_error(self, line: int, text: str, fields: int) -> ReportgenError:
        columns = plural(len(self.header), "column")
        table = f"dataset.columns names {columns}" if self._options.columns else f"the header has {columns}"
        advice = "Complete the row, or delete it."
        if fields > len(self.header):
            advice = f"Put quotes around any value that holds {self._separator!r}, or delete the extra ones."
        return ReportgenError(
            f"{self.name}, line {line}: {quoted(text)} has {plural(fields, 'value')}, but {table}. {advice}"
        )

    def _may_hide_rows(self, rows: int) -> bool:
        """Whether there are more lines than rows, for a reason that could be a stray quote."""
        if not self._has_quotes:
            return False
        lines, last = 0, b""
        for last in self._file.chunks(self._start):
            lines += int(np.count_nonzero(np.frombuffer(last, np.uint8) == ord("\n")))
        if lines + (not last.endswith(b"\n")) == rows:
            return False
        with self._file.text() as text:
            body = islice(text, self._skipped, None)
            return self._separator == "\t" or not quoting.well_quoted(body, self._separator, self._padded)

    def _refuse_totals(self) -> None:
        start = max(self._file.size - _TAIL_BYTES, self._start)
        tail = b"".join(self._file.chunks(start)).decode(errors="replace")
        if start > self._start:
            tail = re.sub(r"^[^\r\n]*", "", tail)  # the line that was cut
        last = quoting.last_records(tail, self._separator)[-layout.HEAD :]
        if found := layout.totals_row(self._sample, last, self._options.classes):
            end, caption = found
            with self._file.text() as text:
                line = [
                    n for n, content in enumerate(text, 1) if n > self._skipped and caption in tidy(content)
                ][end]
            raise layout.totals_error(f"{self.name}, line {line}", caption)


def _full_header(dialect: _Dialect, body: list[str]) -> list[str]:
    """The header, made as wide as the rows where a trailing separator or R's row names set them apart."""
    header, sample = dialect.header, dialect.sample
    widths = set(map(len, sample))
    if len(widths) == 1 and not layout.filled(header[min(widths) :]) and min(widths) < len(header):
        return header[: min(widths)]
    if widths != {len(header) + 1}:
        return header
    if not any(record[-1].strip() for record in sample):
        return [*header, ""]
    names = [record[0] for record in sample]
    if len(set(names)) < len(names):
        return header
    if all(line.startswith('"') for line in body if line.strip()):
        return ["", *header]
    # Unquoted, the extra field may as well be the second half of 0,75.
    halves = dialect.separator == "," and all(_may_be_halves(record) for record in sample)
    return header if halves or (len(names) < 3 and as_number(names[0]) is not None) else ["", *header]


def _as_floats(values: Values) -> Values:
    return values.cast(pa.float64(), safe=False) if values.type == pa.int64() else values


def _number_or_empty(cell: str) -> bool:
    return not cell or as_number(cell.strip().lower()) is not None


def _may_be_halves(record: list[str]) -> bool:
    digits = [cell.lstrip("-").isdigit() for cell in record]
    return any(map(all, pairwise(digits))) and not any("." in c and as_number(c) is not None for c in record)
