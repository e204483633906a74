"""Where an axis has its ticks, and what they say."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from .chart import Axis


def ticks(axis: Axis) -> dict[float, str]:
    if axis.names:
        return {place: name for place, name in enumerate(axis.names) if name}
    if axis.kind in ("log", "log_odds"):
        tails = 10.0 ** -np.arange(1, 10)
        wanted = [0.5, *np.ravel([tails, 1 - tails], "F")] if axis.kind == "log_odds" else [1, *tails]
        found: dict[float, str] = {}
        for value in (v for v in wanted if axis.low * 0.999999 <= v <= axis.high * 1.0000001):
            if (np.abs(axis.position(list(found)) - axis.position([value])) > 0.17).all():
                scale, unit = (100, "%") if axis.kind == "log" else (1, "")
                found[value] = f"{scale * value:.9f}".rstrip("0").rstrip(".") + unit
        return found
    low, high = sorted((axis.low, axis.high))
    room = (high - low) * 1e-9
    values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    scale, unit = (100, "%") if axis.kind == "percent" else (1, "")
    return {
        value: f"{scale * value * (abs(value) > room) + 0.0:.6g}{unit}".replace("-", "−", value < 0)
        for value in map(float, values)
        if low - room <= value <= high + room
    }
