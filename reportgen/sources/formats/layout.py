"""Telling a typed table from what people put around it: titles above, totals below."""

import re
from collections.abc import Collection, Sequence

from ...errors import ReportgenError, quoted
from ...labels import PLACEHOLDER, as_number, canonical, folded, tidy
from ..patterns import class_in

Record = Sequence[str]
HEAD = 60  # records in which the header is looked for

_TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?|sum|summe|gesamt|totale|totaal|average|mean|合计|合計|итого")


def filled(record: Record) -> int:
    return sum(1 for cell in record if cell.strip())


def header_row(records: Sequence[Record], expected: Sequence[str]) -> tuple[int, int]:
    """The header's index, and how many expected names it holds: the first record that holds the most."""
    names = {folded(name) for name in expected}
    patterns = [name for name in expected if PLACEHOLDER in name and name != PLACEHOLDER]
    widths = list(map(filled, records))
    widest = max(widths)
    best = (-1, False), 0
    for index, record in enumerate(records):
        cells = {folded(tidy(cell)) for cell in record}
        found = len(names & cells) + sum(any(class_in(p, cell) for cell in cells) for p in patterns)
        unnamed_index = bool(record) and not record[0].strip()
        wide = 2 * widths[index] > widest if found else widths[index] + unnamed_index >= widest
        best = max(best, ((found, wide), -index))
        if wide and found == len(names - {PLACEHOLDER}):
            break
    return -best[1], best[0][0]


def first_data_row(records: Sequence[Record], columns: Sequence[str], name: str) -> int:
    """For a file said to have no header: past any title, and past a header that says the same."""
    index = next((i for i, r in enumerate(records) if filled(r) > 1 or _numbers(r) or len(columns) == 1), 0)
    first, later = records[index], records[index + 1 : index + 2]
    if [folded(tidy(cell)) for cell in first] == list(map(folded, columns)):
        return index + 1
    if later and not _numbers(first) and _numbers(later[0]) == len(columns):
        raise ReportgenError(
            f"{name}: its first row, {quoted(', '.join(first))}, looks like a header. "
            "dataset.columns is for files without one: remove the key or the row."
        )
    return index


def totals_caption(last_records: Sequence[Record], classes: Collection[str]) -> str | None:
    """The word, such as Total, that opens the last record where the rest of it is only numbers."""
    *earlier, last = [record for record in last_records if filled(record)] or [[]]
    caption, *rest = [tidy(cell) for cell in last if cell.strip()] or [""]
    if not _TOTAL.fullmatch(folded(caption).rstrip(":")) or canonical(caption) in classes:
        return None
    ordinary = any(caption == cell.strip() for record in earlier for cell in record)
    return caption if not ordinary and _numbers(rest) == len(rest) else None


def totals_error(place: str, caption: str) -> ReportgenError:
    return ReportgenError(f"{place}: this is a totals row ({quoted(caption)}), not data. Delete it.")


def _numbers(record: Record) -> int:
    return sum(as_number(cell.strip().rstrip("%")) is not None for cell in record)
