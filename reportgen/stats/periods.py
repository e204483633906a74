"""Days gathered into calendar periods: ISO weeks, months, quarters and years."""

from datetime import date, timedelta
from typing import Literal, get_args

import numpy as np

from .arrays import Array, index_type

Every = Literal["day", "week", "month", "quarter", "year"]
LENGTHS: tuple[Every, ...] = get_args(Every)  # the shortest first

_EPOCH = date(1970, 1, 1)  # a Thursday, which is the day that gives an ISO week its year


def coded(days: Array, every: Every) -> tuple[Array, list[str]]:
    """Each day's period (-1 for NaT), and the names of all periods from the first to the last."""
    known = ~np.isnat(days)
    if not known.any():
        return np.full(len(days), -1, np.int8), []
    counted = days[known].astype(np.int64)
    by_day = _numbers(np.arange(counted.min(), counted.max() + 1).astype(days.dtype), every)
    names = [_name(number, every) for number in range(by_day[0], by_day[-1] + 1)]
    codes = np.full(len(days), -1, index_type(len(names)))
    codes[known] = (by_day - by_day[0])[counted - counted.min()]
    return codes, names


def spanned(first: np.datetime64, last: np.datetime64, every: Every) -> int:
    """How many periods there are from one day to another, those of both included."""
    start, end = _numbers(np.array([first, last]), every)
    return int(end - start) + 1


def _numbers(days: Array, every: Every) -> Array:
    """Periods counted from the one in which 1970 began."""
    if every in ("day", "week"):
        counted = days.astype(np.int64)
        return counted if every == "day" else (counted + _EPOCH.weekday()) // 7
    return days.astype("datetime64[M]").astype(np.int64) // {"month": 1, "quarter": 3, "year": 12}[every]


def _name(number: int, every: Every) -> str:
    match every:
        case "day":
            return (_EPOCH + timedelta(days=number)).isoformat()
        case "week":
            year, week, _ = (_EPOCH + timedelta(weeks=number)).isocalendar()
            return f"{year}-W{week:02}"
        case "month":
            return f"{_EPOCH.year + number // 12}-{number % 12 + 1:02}"
        case "quarter":
            return f"{_EPOCH.year + number // 4}-Q{number % 4 + 1}"
        case "year":
            return str(_EPOCH.year + number)
