"""Placing labels beside their points so that none covers another, a point or, if it can be helped, a line."""

from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np

from reportgen.stats.arrays import Array

Box = tuple[float, float, float, float]  # left, bottom, right, top

FONT = 12.0
_HEIGHT = FONT + 4
_ANGLES = np.radians(
    [-35, 145, 0, 180, -90, 90, 35, -145, -60, 120, -15, 165, 60, -120, 15, -165, 75, -75, 105, -105]
)
_DISTANCES = np.array([8, 18, 32, 48, 66, 86, 110, 140, 175, 220])


def text_width(text: str) -> float:
    """An estimate that needs no font."""
    return FONT * sum(map(_character_width, text)) + 4


def _character_width(character: str) -> float:
    if character in " .,:il":
        return 0.36
    return 1.0 if east_asian_width(character) in ("W", "F") else 0.65


def place_labels(points: Array, texts: Sequence[str], frame: Box, lines: Array) -> list[Box | None]:
    """A box for each label, or None where there is no room. `points` and `lines` are (n, 2) pixels."""
    across, up = np.tile(np.cos(_ANGLES), len(_DISTANCES)), np.tile(np.sin(_ANGLES), len(_DISTANCES))
    distance = np.repeat(_DISTANCES, len(_ANGLES))
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y in points]
    boxes: list[Box | None] = []
    for (x, y), text in zip(points, texts):
        half = text_width(text) / 2
        centre_x = x + across * distance + half * np.clip(2 * across, -1, 1)
        centre_y = y + up * distance + _HEIGHT / 2 * np.clip(2 * up, -1, 1)
        left, bottom, right, top = (
            centre_x - half,
            centre_y - _HEIGHT / 2,
            centre_x + half,
            centre_y + _HEIGHT / 2,
        )
        free = (left >= frame[0]) & (bottom >= frame[1]) & (right <= frame[2]) & (top <= frame[3])
        for other in taken:
            free &= (right <= other[0]) | (top <= other[1]) | (left >= other[2]) | (bottom >= other[3])
        covers = (
            (left < lines[:, :1]) & (lines[:, :1] < right) & (bottom < lines[:, 1:]) & (lines[:, 1:] < top)
        )
        best = int(np.argmin(np.where(free, distance + 45 * covers.any(axis=0) + covers.sum(axis=0), np.inf)))
        box = (left[best], bottom[best], right[best], top[best]) if free[best] else None
        boxes.append(box)
        if box:
            taken.append(box)
            lines = np.concatenate([lines, np.linspace((x, y), nearest((x, y), box), 12)])
    return boxes


def nearest(point: tuple[float, float], box: Box) -> tuple[float, float]:
    """Where a leader line from the point meets the box."""
    return min(max(point[0], box[0]), box[2]), min(max(point[1], box[1]), box[3])


def along(x: Array, y: Array, count: int = 120) -> Array:
    """Evenly spaced points on a line."""
    known = np.isfinite(x + y)
    x, y = x[known], y[known]
    if len(x) < 2:
        return np.column_stack([x, y])
    travelled = np.append(0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
    stops = np.linspace(0, travelled[-1], count)
    return np.column_stack([np.interp(stops, travelled, x), np.interp(stops, travelled, y)])
