"""Numbers written as text, with a decimal point or a decimal comma, and perhaps with grouped digits."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.labels import ABSENT
from reportgen.stats.arrays import Array

from .arrow import as_flags, as_numpy
from .formats.layout import grouped_by

_ABSENT = f"(?i)^({'|'.join(map(re.escape, sorted(ABSENT)))})$"
_NUMBER = r"(?i)^[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|inf(inity)?)$"
_MARKED = r"^[+-]?[0-9]*([, '’]|\.[0-9]+[.,])[0-9]"  # with more than a decimal point
_PADDING = " \t\r\n\0\u200b\ufeff"


class Parsed(NamedTuple):
    values: Array  # NaN where a cell holds no number
    wrong: Array  # cells that are neither numbers nor absent
    unclear: Array  # cells such as 1,234, where nothing says whether that is about one or over a thousand


def parse(text: pa.Array, percent: bool, decimal: str | None) -> Parsed:
    """`decimal` is the mark that the rest of the file suggests."""
    if not as_flags(pc.string_is_ascii(text), True).all():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    text = pc.utf8_trim(text, _PADDING + "%" * percent)
    unclear = np.zeros(len(text), bool)
    if decimal == "," or _matching(text, _MARKED).any():
        text, unclear = _with_decimal_points(text, decimal == ",")
    elif decimal is None:
        unclear = _thousands_beside_units(text)
    is_number = pc.match_substring_regex(text, _NUMBER)
    parsed = as_flags(is_number, False)
    values = np.full(len(text), np.nan)
    values[parsed] = as_numpy(text.filter(is_number).cast(pa.float64()))
    return Parsed(values, ~parsed if parsed.all() else ~(parsed | _matching(text, _ABSENT, True)), unclear)


def _thousands_beside_units(text: pa.Array) -> Array:
    """Cells such as 1.200, where every point could group digits and some number, such as 950, has none."""
    dotted = _matching(text, r"\.[0-9]")
    grouped = dotted.any() and _matching(text, grouped_by("[.]"))[dotted].all()
    return dotted & (grouped and _matching(text, "^[+-]?[1-9][0-9]{0,2}$").any())


def _with_decimal_points(text: pa.Array, decimal_comma: bool) -> tuple[pa.Array, Array]:
    """The cells respelt, and those that cannot be. A mark groups digits only where the column proves it."""
    text = _without(text, "[ '’]", grouped_by("[ '’]", "[.,]"))
    doubtful = {}
    for mark, decimal in (("[.]", ","), (",", "[.]")):
        marked = _matching(text, f"^[+-]?[0-9.,]*{mark}[0-9.,]+([eE][+-]?[0-9]+)?$")
        doubtful[mark] = np.zeros(len(text), bool)
        if marked.any():
            grouped, single = (_matching(text, p) for p in (grouped_by(mark, decimal), grouped_by(mark)))
            if (grouped & ~single).any():  # 1,234,567 or 1,234.5
                text = _without(text, mark, grouped_by(mark, decimal))
            elif single[marked].all():
                doubtful[mark] = marked
    commas = _matching(text, "^[+-]?[0-9]*,[0-9]+") & ~doubtful[","]
    unclear = doubtful["[.]" if decimal_comma or commas.any() else ","]
    return pc.replace_substring(text, ",", "."), unclear


def _without(text: pa.Array, mark: str, pattern: str) -> pa.Array:
    """Remove the mark from the cells that match the pattern."""
    chosen = pc.match_substring_regex(text, pattern)
    if not as_flags(chosen, False).any():
        return text
    return pc.if_else(chosen, pc.replace_substring_regex(text, mark, ""), text)


def _matching(text: pa.Array, pattern: str, null: bool = False) -> Array:
    return as_flags(pc.match_substring_regex(text, pattern), null)
