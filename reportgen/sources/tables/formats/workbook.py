"""One sheet of an xlsx workbook."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from reportgen.errors import ReportgenError, listed, quoted, suggestion
from reportgen.labels import canonical, folded, tidy

from . import layout
from .base import Options, Source, Style, Values, from_cells


class Workbook(Source):
    def __init__(self, path: Path, name: str, options: Options) -> None:
        try:
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            titles = [
                t for t in book.sheet_names if not options.sheet or folded(t.strip()) == folded(options.sheet)
            ]
            sheets = {
                title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
                for title in titles
            }
        except CalamineError as error:
            raise ReportgenError(
                f"{name}: cannot be read as a workbook ({error}). Save it again as xlsx."
            ) from None
        if options.sheet and not sheets:
            advice = suggestion(options.sheet, book.sheet_names, "sheets")
            raise ReportgenError(
                f"{name}: there is no sheet {quoted(options.sheet)} (dataset.sheet). {advice}"
            )
        title = _choose({title: rows for title, rows in sheets.items() if rows}, name, options)
        self.name, rows = f"{name}, sheet {quoted(title)}", sheets[title]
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
        self._rows = rows[self._first :]
        typed_in = [[cell for cell in row if isinstance(cell, str)] for row in self._rows[: layout.HEAD]]
        self.style = Style(decimal_comma=layout.decimal_comma(typed_in), formatted=True)
        while self._rows and not layout.filled(*_as_text(self._rows[-1:])):
            self._rows.pop()
        first, last = _as_text(self._rows[: layout.HEAD]), _as_text(self._rows[-layout.HEAD :])
        if found := layout.totals_row(first, last, options.classes):
            end, caption = found
            row = [n for n, cells in enumerate(self._rows) if caption in map(tidy, cells)][end]
            raise layout.totals_error(f"{self.name}, {self.locate(row)}", caption)

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        return [from_cells([None if row[p] == "" else row[p] for row in self._rows]) for p in positions]

    def locate(self, row: int) -> str:
        return f"row {self._first + row + 1}"


def _choose(sheets: dict[str, list[list[Any]]], name: str, options: Options) -> str:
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
