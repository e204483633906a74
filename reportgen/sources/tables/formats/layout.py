"""Telling a typed table from what people put around it (titles, totals), and how it writes numbers."""

import math
import re
from collections.abc import Collection, Sequence

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import ABSENT, PLACEHOLDER, as_number, canonical, folded, tidy
from reportgen.sources.tables.patterns import class_in

Record = Sequence[str]
HEAD = 60  # records in which the header is looked for

TOTAL = re.compile(
    r"(((grand|sub|overall)[ -]?)?totals?|all|overall|sum|summe|gesamt|totale|totaal|average|mean|"
    r"合计|合計|итого)"
    r"( ?\(.*\))?:?"
)
_FEW_CLASSES, _MANY_ROWS = 5, 20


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
        below = records[index + 1] if index + 1 < len(records) else []
        over_row_names = widths[index] > 1 and not _numbers(record) and _numbers(below[:1]) > 0  # as R writes
        unnamed_index = over_row_names or (bool(record) and not record[0].strip())
        wide = 2 * widths[index] > widest if found else widths[index] + unnamed_index >= widest
        best = max(best, ((found, wide), -index))
        if wide and found == len(names - {PLACEHOLDER}):
            break
    return -best[1], best[0][0]


def first_data_row(records: Sequence[Record], columns: Sequence[str], name: str) -> int:
    """For a file said to have no header: past any title, and past a header that says the same."""
    index = next((i for i, r in enumerate(records) if filled(r) > 1 or _numbers(r) or len(columns) == 1), 0)
    first, later = records[index], [record for record in records[index + 1 :] if filled(record)]
    if [folded(tidy(cell)) for cell in first] == list(map(folded, columns)):
        return index + 1
    if later and not _numbers(first) and _unlike(first, later):
        raise ReportgenError(
            f"{name}: its first row, {quoted(', '.join(first))}, looks like a header. "
            "dataset.columns is for files without one: remove the key or the row."
        )
    return index


def totals_row(
    first: Sequence[Record], last: Sequence[Record], classes: Collection[str]
) -> tuple[int, str] | None:
    """Whether the first (0) or the last (-1) of the data's records holds totals, and its caption."""
    for end, records in ((-1, last), (0, first)):
        # Notes of one cell may stand below the totals.
        rows = [r for r in records if filled(r) > 1] or [r for r in records if filled(r)]
        if rows and (caption := _totals_caption(rows.pop(end), rows, classes)):
            return end, caption
    return None


def _totals_caption(row: Record, others: Sequence[Record], classes: Collection[str]) -> str | None:
    """A word such as Total that opens a row of numbers, which are not those of an ordinary row."""
    words = [tidy(cell) for cell in row if cell.strip() and not _numbers([cell])]
    if not words or words[0] != next(tidy(cell) for cell in row if cell.strip()):
        return None
    if not all(TOTAL.fullmatch(folded(word)) for word in words) or canonical(words[0]) in classes:
        return None
    if any(words[0] == cell.strip() for record in others for cell in record):
        return None
    sums = []
    for cell, above in zip(row, zip(*others)):
        values = [v for v in (as_number(text.strip(" %")) for text in above) if v is not None]
        if not cell.strip() and filled(above):
            return words[0]
        if (value := as_number(cell.strip(" %"))) is not None and values:
            sums.append(math.isclose(value, sum(values), rel_tol=0.01))
            sampled = 2 * len(others) > HEAD  # so that the whole column's sum is larger still
            beyond = value > max(values) and (sums[-1] or (sampled and value > sum(values)))
            if beyond or (value % 1 and not any(v % 1 for v in values)):  # a sum, or a mean of whole numbers
                return words[0]
    return words[0] if all(sums) and (sums or "total" in folded(words[0])) else None


def totals_error(place: str, caption: str) -> ReportgenError:
    return ReportgenError(
        f"{place}: this looks like a totals row ({quoted(caption)}). Delete it or, if it is data, move "
        "it among the other rows."
    )


def grouped_by(mark: str, decimal: str | None = None) -> str:
    """The pattern of a number with grouped digits; without `decimal`, of just one group and no fraction."""
    return f"^[+-]?[1-9][0-9]{{0,2}}({mark}[0-9]{{3}})" + (f"+({decimal}[0-9]*)?$" if decimal else "$")


def decimal_mark(records: Sequence[Record]) -> str | None:
    """The mark before these rows' fractions. 1,234 and 1.234 could be thousands, and say nothing."""
    cells = {cell.strip(" %") for record in records for cell in record}
    for mark in ".,":
        fraction = re.compile(f"[+-]?[0-9]+[{mark}][0-9]+([eE][+-]?[0-9]+)?")
        grouped = re.compile(grouped_by(f"[{mark}]"))
        if any(fraction.fullmatch(cell) and not grouped.match(cell) for cell in cells):
            return mark
    return None


def _unlike(first: Record, later: Sequence[Record]) -> bool:
    """Whether a row of words stands over a column of numbers, or over classes that never repeat it."""
    columns = list(zip(first, zip(*later)))
    if any(_numbers(cells) == len(cells) and word.strip().lower() not in ABSENT for word, cells in columns):
        return True
    apart = len(set(first)) == len(first) and not set(first) & {cell for record in later for cell in record}
    return apart and len(later) >= _MANY_ROWS and all(len(set(cells)) <= _FEW_CLASSES for _, cells in columns)


def _numbers(record: Record) -> int:
    return sum(as_number(cell.strip().rstrip("%")) is not None for cell in record)
