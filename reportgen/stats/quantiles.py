"""Edges that cut numbers into parts of about equal size, and that are easy to read."""

import numpy as np

from .arrays import Array

_SLACK = 0.2  # how much of a part an edge may move to be rounder


def round_quantiles(values: Array, mass: Array, parts: int) -> list[float]:
    """Rising edges, each of which belongs to the part above it. Ties make for fewer parts."""
    if parts < 2:
        return []
    order = np.argsort(values)
    ordered, reached = values[order].astype(float), np.cumsum(mass[order]) / mass.sum()
    edges = set()
    for part in range(1, parts):
        shares = np.array([part - _SLACK, part, part + _SLACK]) / parts
        edges.add(_roundest(*ordered[np.searchsorted(reached, shares)].tolist()))
    return sorted(edge for edge in edges if edge > ordered[0])


def _roundest(low: float, value: float, high: float) -> float:
    """The number with the fewest digits that is near `value`, and from `low` to `high`."""
    if low <= 0 <= high:
        return 0.0
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 16))
    return next((edge for edge in rounded if low <= edge <= high), float(f"{value:.15g}"))
