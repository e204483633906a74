"""A column of dates as days. A date is the day that is written, whatever time or offset follows it."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from reportgen import limits
from reportgen.config import Config, Time
from reportgen.errors import ReportgenError, quoted
from reportgen.labels import ABSENT, canonical
from reportgen.predictions import Dates
from reportgen.stats import periods
from reportgen.stats.arrays import Array
from reportgen.stats.periods import LENGTHS, Every

from .gaps import take
from .tables.arrow import as_numpy
from .tables.column import Column

_DEFAULT_PERIODS = 24
_YEARS = range(1800, 2300)  # outside these, a date is a slip or stands for "never"
_CLOCK = r"[ T,]+\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([AaPp][Mm])? ?(Z|[A-Z]{3,4})? ?([+-]\d\d(:?\d\d)?)?$"
_CLOCK_CODES = re.compile(r"[ T,]+%[HI]:%M(:%S([.,]%f)?)? ?(%p)? ?(Z|%Z)? ?(%z)?$")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d\d|\d{4})")
_ORDERS = {"day first": (True, False), "month first": (False, False), "year first": (False, True)}
# Periods that the parser does not know, respelt as their first day.
_QUARTER = re.compile(r"(?P<year>\d{4})[ -]?Q(?P<part>[1-4])|Q(?P<first>[1-4])[ -/]?(?P<last>\d{4})", re.I)
_WEEK = re.compile(r"\d{4}-?W\d\d")
_MONTH = re.compile(r"((?:19|20)\d\d)\.?(0[1-9]|1[0-2])")


class _Day(NamedTuple):
    day: date
    written: Every = "day"  # the shortest period that its text gives


def read_dates(config: Config, time: Time, column: Column, rows: Array | None) -> Dates:
    """The days of these rows, and the length of their periods."""
    codes, texts = _distinct_days(column, time.format)
    found = _Parser(column, codes, texts, time.format).days()
    days = take(
        np.array([each.day if each else None for each in [*found, None]], "datetime64[D]")[codes], rows
    )
    if np.isnat(days).all():
        raise ReportgenError(f"{column.place}: no evaluated row has a date. Name the column of dates.")
    first, last = np.nanmin(days), np.nanmax(days)
    shortest = _shortest([each for each in found if each])
    fitting = (n for n in LENGTHS[shortest:] if periods.spanned(first, last, n) <= _DEFAULT_PERIODS)
    every = time.every or next(fitting, LENGTHS[-1])
    if (count := periods.spanned(first, last, every)) > limits.PERIODS:
        raise ReportgenError(
            f"{config.where('dataset', 'time', 'every')}: the {count:,} {every}s from {first} to {last} are "
            f"past the limit of {limits.PERIODS:,} periods. Choose a longer period, or correct the dates."
        )
    return Dates(days, every)


def clock_in(written: str | None) -> str | None:
    """The pattern of the time of day at a date's end. None where the format has it elsewhere."""
    return None if written and re.search("%[HI]", _CLOCK_CODES.sub("", written)) else _CLOCK


def _shortest(found: list[_Day]) -> int:
    """The position of the shortest period that these dates can tell apart."""
    shortest = min(LENGTHS.index(each.written) for each in found)
    months = len({each.day for each in found}) > 1 and all(each.day.day == 1 for each in found)
    return max(shortest, LENGTHS.index("month")) if months else shortest


def _distinct_days(column: Column, written: str | None) -> tuple[Array, list[str]]:
    """Each row's position among the texts that differ in more than their time of day."""
    parts = [_day_of(part) for part in column.parts]
    codes, texts = Column(column.name, parts, column.file, column.locate).distinct()
    if written == "%s":
        return codes, texts.to_pylist()
    if clock := clock_in(written):
        texts = pc.replace_substring_regex(texts, clock, "")
    days = texts.dictionary_encode()
    return np.append(as_numpy(days.indices), -1)[codes], days.dictionary.to_pylist()


def _day_of(part: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(part.type):
        return pc.local_timestamp(part).cast(pa.date32(), safe=False)
    return part


class _Parser:
    """Reads all of a column's dates in one way, and refuses them if two ways would do."""

    def __init__(self, column: Column, codes: Array, texts: list[str], written: str | None) -> None:
        self._column, self._codes, self._format = column, codes, written
        self._texts = {n: text for n, text in enumerate(texts) if text.lower() not in (*ABSENT, "nat")}
        self._size = len(texts)

    def days(self) -> list[_Day | None]:
        found: dict[int, _Day] = {}
        unordered = {}
        for position, text in self._texts.items():
            if not self._format and _THREE_NUMBERS.fullmatch(text):
                unordered[position] = text
            elif day := _formatted(text, self._format) if self._format else _parsed(text):
                found[position] = day
            else:
                raise self._no_date(position)
        if unordered:
            found |= self._in_one_order(unordered)
        return [found.get(position) for position in range(self._size)]

    def _in_one_order(self, texts: dict[int, str]) -> dict[int, _Day]:
        readings: dict[str, dict[int, _Day]] = {order: {} for order in _ORDERS}
        for order, read in readings.items():
            for position, text in texts.items():
                if not (day := _ordered(text, order)):
                    break
                read[position] = day
        whole = {order: read for order, read in readings.items() if len(read) == len(texts)}
        if not whole:
            raise self._no_date(list(texts)[max(map(len, readings.values()))])
        # With two digits for the year, any day may be one. That is doubted only if it spreads the dates out.
        if "year first" in whole and _span(whole["year first"]) >= min(
            (_span(read) for order, read in whole.items() if order != "year first"), default=np.inf
        ):
            del whole["year first"]
        first, *others = whole.values()
        for position in texts:
            if differing := [other[position].day for other in others if other[position] != first[position]]:
                raise self._error(
                    position,
                    f"could be {first[position].day:%d %B %Y} or {differing[0]:%d %B %Y}, and no other date "
                    "settles it. Give its format",
                )
        return first

    def _no_date(self, position: int) -> ReportgenError:
        if self._format:
            return self._error(position, f"does not fit {quoted(self._format)}. Correct it, or the format")
        return self._error(position, "is not a date, written like the others. Correct it, or give the format")

    def _error(self, position: int, problem: str) -> ReportgenError:
        row = int(np.argmax(self._codes == position))
        example = f'time: {{column: {self._column.name}, format: "%d/%m/%Y"}}'
        return self._column.error(row, f"{quoted(self._column.cell(row))} {problem}, as in {example}.")


def _span(read: dict[int, _Day]) -> float:
    return (max(read.values()).day - min(read.values()).day).days


def _ordered(text: str, order: str) -> _Day | None:
    """The parser tries another order where the one asked for fails, so its answer is checked."""
    found = _parsed(text, *_ORDERS[order])
    if not found:
        return None
    day, (first, second, third) = found.day, re.findall(r"\d+", text)
    expected = {
        "day first": (day.day, day.month),
        "month first": (day.month, day.day),
        "year first": (day.year % 100, day.month) if int(third) == day.day else None,
    }
    return found if (int(first), int(second)) == expected[order] else None


def _parsed(text: str, day_first: bool = False, year_first: bool = False) -> _Day | None:
    text = canonical(text)  # 20260403.0 is how a spreadsheet keeps 20260403
    with suppress(ValueError, OverflowError):
        if quarter := _QUARTER.fullmatch(text):
            year, part = int(quarter["year"] or quarter["last"]), int(quarter["part"] or quarter["first"])
            return _plausible(date(year, 3 * part - 2, 1), "quarter")
        if _WEEK.fullmatch(text):
            return _plausible(date.fromisoformat(text), "week")
        if _ISO.fullmatch(text):
            return _plausible(date.fromisoformat(text))
        if month := _MONTH.fullmatch(text):
            return _plausible(date(int(month[1]), int(month[2]), 1), "month")
        if text.isdigit() and (len(text) not in (4, 8, 14) or int(text[:4]) not in _YEARS):
            return None
        # What the text leaves out is taken from the default, and so differs between two of them.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, yearfirst=year_first, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 2, 2))
        )
        if one.year == other.year:
            written: Every = (
                "year" if one.month != other.month else "month" if one.day != other.day else "day"
            )
            return _plausible(one.date(), written)
    return None


def _formatted(text: str, written: str) -> _Day | None:
    with suppress(ValueError, OverflowError, re.error):
        if written == "%s":
            return _plausible(date.fromordinal(date(1970, 1, 1).toordinal() + int(float(text) // 86400)))
        day = datetime.strptime(canonical(text), _CLOCK_CODES.sub("", written)).date()
        return _plausible(day, "day" if re.search("%[djuw]", written) else "month")
    return _parsed(text) if _ISO.fullmatch(text) else None  # typed dates come as ISO, whatever the format


def _plausible(day: date, written: Every = "day") -> _Day | None:
    return _Day(day, written) if day.year in _YEARS else None
