"""The error that users can mend, and helpers for its messages."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

DONE, GATE_FAILED, WRONG_INPUT, BUG = range(4)  # exit statuses


class ReportgenError(Exception):
    """The command, config or data is wrong. The message says where, what, and how to mend it."""


def bug_report(trace: str) -> str:
    return (
        f"{trace.rstrip()}\n\nThis is a fault in reportgen, not in your input. Please report it with the "
        "lines above."
    )


def quoted(value: object, width: int = 60) -> str:
    """A user's value in quotes, shortened, with control characters made visible."""
    text = str(value)
    return repr(text if len(text) <= width else text[: width - 1] + "…")


def listed(values: Iterable[object], most: int = 8) -> str:
    first = list(islice(values, most + 1))
    return ", ".join(map(quoted, first[:most])) + (", …" if len(first) > most else "")


def suggestion(wrong: str, valid: Iterable[str], noun: str) -> str:
    """The nearest valid name, or else the valid names."""
    by_folded = {name.casefold(): name for name in valid}
    nearest = get_close_matches(wrong.casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {quoted(by_folded[nearest[0]])}?"
    return f"The {noun} are {listed(by_folded.values(), 20)}." if by_folded else f"There are no {noun}."
