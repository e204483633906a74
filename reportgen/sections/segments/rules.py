"""A segment's rule in words."""

import math

from reportgen import wording as w
from reportgen.predictions import Inspected
from reportgen.stats.conditions import Among, Range
from reportgen.stats.segments import Rule


def rule_text(rule: Rule, columns: dict[str, Inspected]) -> str:
    """Such as: age is at least 60 and device is “ios”."""
    clauses = []
    for name, condition in rule.items():
        column = columns[name]
        state = _among(condition, column) if isinstance(condition, Among) else _range(condition, column)
        clauses.append(f"{w.isolated(name)} is {state}")
    return " and ".join(clauses)


def _among(condition: Among, column: Inspected) -> str:
    names = [w.named(column.names[code]) for code in sorted(condition.codes) if code >= 0]
    if -1 in condition.codes:
        names.append("empty")
    return ("not " if condition.negated else "") + " or ".join(names)


def _range(condition: Range, column: Inspected) -> str:
    if condition == Range():
        return "not empty"
    values = column.values[condition.holds(column.values)]
    if values.min() == values.max():
        text = _number(float(str(values[0])))  # by its own digits, which for a float32 are fewer
    elif condition.low == -math.inf:
        text = f"under {_number(condition.high)}"
    elif condition.high == math.inf:
        text = f"at least {_number(condition.low)}"
    else:
        text = f"from {_number(condition.low)} to under {_number(condition.high)}"
    return f"{text} characters long" if column.kind == "text" else text


def _number(value: float) -> str:
    """Exact, so that the rule can be typed into a filter. A year gets no separator."""
    return format(value, ",.15g" if abs(value) >= 10_000 else ".15g").replace("-", "−")
