"""One sheet of an xlsx workbook."""

from collections.abc import Collection, Sequence
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from reportgen.errors import ReportgenError, listed, quoted, suggestion
from reportgen.labels import canonical, folded, tidy

from . import layout
from .base import Options, Source, Style, Values, from_cells
from .stored import Stored

Cells = list[list[Any]]
Span = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


class Workbook(Source):
    def __init__(self, file: Stored, name: str, options: Options) -> None:
        try:
            title, rows, merged = _read_sheet(file, name, options)
        except CalamineError as error:
            raise ReportgenError(
                f"{name}: cannot be read as a workbook ({error}). Save it again as xlsx."
            ) from None
        self.name = f"{name}, sheet {quoted(title)}"
        _fill(rows, [((top, left), (bottom, left)) for (top, left), (bottom, _) in merged])
        head = _as_text(rows[: layout.HEAD])
        if options.columns:
            self._first, self.header = (
                layout.first_data_row(head, options.columns, name),
                list(options.columns),
            )
            if len(self.header) != len(rows[0]):
                raise ReportgenError(
                    f"{self.name}: it has {len(rows[0])} columns, but dataset.columns names "
                    f"{len(self.header)}. Name every column."
                )
        else:
            self._first = layout.header_row(head, options.expected)[0] + 1
            self.header = head[self._first - 1]
            # A header's cells may be merged with those below them.
            self._first = max([self._first, *(end[0] + 1 for start, end in merged if start[0] < self._first)])
        self._rows = rows[self._first :]
        typed_in = [[cell for cell in row if isinstance(cell, str)] for row in self._rows[: layout.HEAD]]
        self.style = Style(decimal=layout.decimal_mark(typed_in), formatted=True)
        while self._rows and not layout.filled(*_as_text(self._rows[-1:])):
            self._rows.pop()
        first, last = _as_text(self._rows[: layout.HEAD]), _as_text(self._rows[-layout.HEAD :])
        if found := layout.totals_row(first, last, options.classes):
            end, caption = found
            row = [n for n, cells in enumerate(self._rows) if caption in map(tidy, cells)][end]
            raise layout.totals_error(f"{self.name}, {self.locate(row)}", caption)
        # What is merged across the whole table is a caption, and no value of each column.
        _fill(
            rows,
            [(start, end) for start, end in merged if end[1] - start[1] + 1 < layout.filled(self.header)],
        )

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        return [self._column(position, position in numeric) for position in positions]

    def locate(self, row: int) -> str:
        return f"row {self._first + row + 1}"

    def _column(self, position: int, numeric: bool) -> Values:
        cells = [None if row[position] == "" else row[position] for row in self._rows]
        if numeric and any(isinstance(cell, str) for cell in cells):
            cells = [self._as_typed(cell) if isinstance(cell, float) else cell for cell in cells]
        return from_cells(cells)

    def _as_typed(self, number: float) -> str:
        """A number among text is spelt not to pass for thousands, nor to vouch for a typed 2.670."""
        if number.is_integer():
            return str(int(number))
        return f"{number:.17e}".replace(".", self.style.decimal or ".")


def _read_sheet(file: Stored, name: str, options: Options) -> tuple[str, Cells, list[Span]]:
    """The title, cells and merged cells of the sheet that is meant. A hidden one must be named."""
    with file.open() as stream:
        book = CalamineWorkbook.from_filelike(stream)
    if options.sheet:
        titles = [title for title in book.sheet_names if folded(tidy(title)) == folded(options.sheet)]
        if not titles:
            advice = suggestion(options.sheet, book.sheet_names, "sheets")
            raise ReportgenError(
                f"{name}: there is no sheet {quoted(options.sheet)} (dataset.sheet). {advice}"
            )
    else:
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    merges = file.ending != ".ods"  # whose merged cells calamine cannot tell
    sheets = {title: book.get_sheet_by_name(title, load_merged_cells=merges) for title in titles}
    cells = {title: sheet.to_python(skip_empty_area=False) for title, sheet in sheets.items()}
    title = _choose({title: rows for title, rows in cells.items() if rows}, name, options)
    return title, cells[title], sheets[title].merged_cell_ranges if merges else []


def _fill(rows: Cells, spans: list[Span]) -> None:
    """Give every cell of each span the value of its first."""
    for (top, left), (bottom, right) in spans:
        for row in rows[top : bottom + 1]:
            for column in range(left, min(right + 1, len(row))):
                row[column] = rows[top][left]


def _choose(sheets: dict[str, Cells], name: str, options: Options) -> str:
    """The one sheet that has the expected columns."""
    if not sheets:
        raise ReportgenError(f"{name}: the sheet is empty. Save it again, or set dataset.sheet.")
    found = {
        t: layout.header_row(_as_text(rows[: layout.HEAD]), options.expected)[1] for t, rows in sheets.items()
    }
    best = [title for title in found if found[title] == max(found.values())]
    if len(best) > 1 and (found[best[0]] or options.columns):
        raise ReportgenError(f"{name}: the sheets {listed(best)} could each be meant. Set dataset.sheet.")
    return max(best, key=lambda title: len(sheets[title]))


def _as_text(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[cell if isinstance(cell, str) else canonical(cell) for cell in row] for row in rows]
