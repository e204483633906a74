"""Numbers as a reader should see them: no more digits than they deserve, and never falsely round."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

from .stats.catalogue import METRICS
from .stats.scales import AtMost

UNDEFINED = "undefined"
_MOST_DIGITS = 12


def decimal(value: float, digits: int, exact: Iterable[float] = (0, 1)) -> str:
    """With more digits wherever rounding would land on one of the `exact` values that this is not."""
    if value and (abs(value) >= 1e12 or abs(value) < 10**-_MOST_DIGITS):
        return _minus(f"{value:.3g}")
    while digits < _MOST_DIGITS + 4 and any(round(value, digits) == mark != value for mark in exact):
        digits += 1
    return _minus(f"{value + 0.0:,.{digits}f}")


def percent(share: float | None, digits: int | None = None) -> str:
    """One decimal by default, and two within a point of none or all."""
    if share is None:
        return UNDEFINED
    digits = 1 + (0 < min(share, 1 - share) < 0.00995) if digits is None else digits
    return decimal(100 * share, digits, (0, 100)) + "%"


def share(typed: float) -> str:
    """A share from the config, as a percentage with just the digits that were typed."""
    return f"{(Decimal(repr(typed)) * 100).normalize():f}%"


def count(value: float) -> str:
    """Rows, or a sum of weights."""
    if value == round(value) and abs(value) < 1e16:
        return f"{round(value):,}"
    return f"{value:,.{0 if value >= 1000 else 1}f}" if 10 <= value < 1e16 else f"{value:.3g}"


def plural(value: float, noun: str, nouns: str | None = None) -> str:
    return f"{count(value)} {noun if value == 1 else nouns or noun + 's'}"


def about(value: float) -> str:
    """A number of rows that is only a guide, rounded up to two digits."""
    step = 10 ** max(math.floor(math.log10(value)) - 1, 0)
    return f"about {count(math.ceil(value / step) * step)}"


def threshold(value: float) -> str:
    """A long one is rounded outwards, so that typed into a config it still flags the row it came from."""
    if len(typed := f"{value:.15g}") <= 7 or not 1e-9 < abs(value) < 1e12:
        return _minus(typed if len(typed) <= 7 else f"{value:.4g}")
    room = min(abs(value), 1 - value) if 0.99 < value < 1 else abs(value)
    digits = min(max((3 if room == abs(value) else 1) - math.floor(math.log10(room)), 0), 16)
    rounding = ROUND_CEILING if isinstance(value, AtMost) else ROUND_FLOOR
    return _minus(f"{Decimal(repr(float(value))).quantize(Decimal(10) ** -digits, rounding):f}")


def p_value(p: float | None) -> str:
    if p is None:
        return "no test"
    return "p < 0.001" if p < 0.001 else f"p = {decimal(p, 3 if p < 0.1 else 2, (0.05, 0.01))}"


def value(name: str, figure: Mapping[str, Any] | float | None, key: str = "value") -> str:
    """A metric's value, or with `key` an end of its interval, to the digits that the interval warrants."""
    figure = figure if isinstance(figure, Mapping) else {"value": figure}
    if (number := figure.get(key)) is None:
        return UNDEFINED
    digits = _digits(name, figure)
    return percent(number, digits) if METRICS[name].percent else decimal(number, digits)


def interval(name: str, figure: Mapping[str, Any]) -> str:
    if figure.get("low") is None:
        return ""
    return f"{value(name, figure, 'low')} to {value(name, figure, 'high')}"


def with_interval(name: str, figure: Mapping[str, Any]) -> str:
    ends = interval(name, figure)
    return value(name, figure) + (f" ({ends})" if ends else "")


def stated(name: str, metrics: Mapping[str, Mapping[str, Any]]) -> str:
    """Such as: recall 24.2% (15.2% to 36.2%)."""
    return f"{lower(name)} {with_interval(name, metrics[name])}"


def change(name: str, gap: Mapping[str, Any], key: str = "difference") -> str:
    """A signed difference; that of two percentages is in points."""
    if (number := gap.get(key)) is None:
        return UNDEFINED
    scale = 100 if METRICS[name].percent else 1
    return ("+" if number > 0 else "") + decimal(scale * number, _digits(name, gap), (0,))


def change_with_interval(name: str, gap: Mapping[str, Any]) -> str:
    text = change(name, gap) + " points" * (METRICS[name].percent and gap["difference"] is not None)
    return (
        text
        if gap.get("low") is None
        else f"{text} ({change(name, gap, 'low')} to {change(name, gap, 'high')})"
    )


def lower(name: str) -> str:
    """A metric's title inside a sentence."""
    metric = METRICS[name]
    abbreviation = metric.title[1].isupper() or metric.title[1].isdigit()
    return metric.title if abbreviation or metric.proper_noun else metric.title[0].lower() + metric.title[1:]


def apart(a: float, b: float, usual: Callable[[float], str]) -> tuple[str, str]:
    """Two numbers that a sentence contrasts, with as many more digits as it takes to tell them apart."""
    first, second = usual(a), usual(b)
    scale, unit = (100, "%") if first.endswith("%") else (1, "")
    digits = len(first.removesuffix("%").partition(".")[2])
    while first == second and not math.isclose(a, b, rel_tol=1e-13) and digits < _MOST_DIGITS:
        digits += 1
        first, second = (decimal(scale * number, digits, ()) + unit for number in (a, b))
    return first, second


def against(name: str, figure: Mapping[str, Any], other: float) -> tuple[str, str]:
    """A metric's value and the one that it is set against, to the same digits."""
    return apart(figure["value"], other, lambda number: value(name, {**figure, "value": number}))


def joined(items: Iterable[str], most: int = 4) -> str:
    """a, b and c; or the first few and how many more."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(text: str) -> str:
    """A user's name for something, in quotes."""
    return f"“{isolated(text)}”"


def isolated(text: str) -> str:
    """Keeps a name that reads right to left from turning the sentence around it."""
    leftward = not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)
    return f"\u2068{text}\u2069" if leftward else text


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _digits(name: str, figure: Mapping[str, Any]) -> int:
    percentage = METRICS[name].percent
    usual, scale = (1, 100) if percentage else (3, 1)
    if figure.get("low") is None or not (width := (figure["high"] - figure["low"]) * scale):
        size = abs(figure.get("value") or 0) * scale  # a small value keeps two digits
        usual += percentage and 99.005 < size < 100
        return min(max(usual, 1 - math.floor(math.log10(size))), 8) if size else usual
    if not percentage and width > 0.5:
        return 2 if width < 10 else 1 if width < 100 else 0
    return min(max(math.ceil(-math.log10(width / 2) - 1e-9), usual), 8)


def _minus(text: str) -> str:
    return "−" + text[1:] if text.startswith("-") else text
