"""Column patterns such as p_{class}."""

import re
from functools import lru_cache

from reportgen.labels import PLACEHOLDER, canonical


def class_in(pattern: str, column: str) -> str | None:
    """The class that a column stands for, if it matches the pattern in any letter case."""
    match = _compiled(pattern).fullmatch(column)
    return (canonical(match[1]) or None) if match else None


@lru_cache
def _compiled(pattern: str) -> re.Pattern[str]:
    before, _, after = pattern.partition(PLACEHOLDER)
    return re.compile(f"{re.escape(before)}(.+){re.escape(after)}", re.IGNORECASE | re.DOTALL)
