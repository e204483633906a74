"""Quoted values in delimited text: where records begin, and whether a quote is a stray one."""

import importlib.util
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from reportgen.labels import as_number

from .layout import Record


def _own_csv() -> Any:
    """A second instance of the csv module's parser, whose limit on a value's length is not the host's."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


_csv = _own_csv()
reader = _csv.reader


def well_quoted(lines: Iterable[str], separator: str, padded: bool) -> bool:
    """Whether every quote that opens a value closes at that value's end."""
    try:
        for _ in reader(lines, delimiter=separator, skipinitialspace=padded, strict=True):
            pass
    except _csv.Error:
        return False
    return True


def emptied(lines: Iterable[str]) -> list[str]:
    """The lines with nothing between their quotes, so that each record takes one."""
    return re.sub('"[^"]*"', '""', "".join(lines)).splitlines()


def last_records(tail: str, separator: str) -> list[Record]:
    """The records at a file's end. One begins where the quotes that are left pair off."""
    lines, quotes = io.StringIO(tail, newline="").readlines(), tail.count('"')
    for index, line in enumerate(lines):
        if quotes % 2 == 0:
            return list(reader(lines[index:], delimiter=separator))
        quotes -= line.count('"')
    return []


def are_rows(lines: Sequence[str], sample: Sequence[Record], width: int) -> bool:
    """Whether the lines of one tab-separated record are rather rows of their own. Many such files are
    written without quoting, so that one text may begin with a quote and a later one end with another."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines]
    if width == 1 or any(len(row) != width for row in rows):
        return False
    fits = []
    for cells, known in zip(zip(*rows), zip(*sample)):
        if all(as_number(cell) is not None for cell in known if cell):
            fits.append(all(as_number(cell) is not None or cell in known for cell in cells))
        elif len(set(known)) < len(known):
            fits.append(set(cells) <= set(known))
    return any(fits) or not fits
