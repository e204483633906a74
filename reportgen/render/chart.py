"""A figure as plain data. The page makes its legend from this, and `painter` its PNG."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from reportgen.stats.arrays import Array, logit, sigmoid

INK, GREY, FAINT = "#1c2330", "#66707f", "#e6e9ee"
# After Okabe and Ito's colour-blind-safe set, darkened to stand 3:1 against white.
COLOURS = "#0b62a4 #b0528c #00835f #8a6d00 #4b3a8f #3d93c9 #c8500a #3a4250 #5e8a1e #7a3b1d".split()
ACCENT = COLOURS[0]
NEGATIVE, POSITIVE = "#56627a", COLOURS[6]  # which none of the first six models has
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.6), (1, 1.4), (5, 1.4, 1, 1.4), (8, 2))
MARKERS = "os^Dv"

WIDTH, HEIGHT = 460, 340  # as displayed, in CSS pixels; the PNG has twice as many
LEFT, RIGHT, TOP, BOTTOM = 62, 20, 12, 48


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0.0
    high: float = 1.0
    kind: Literal["linear", "percent", "log_odds", "log"] = "linear"
    names: Sequence[str] = ()  # of the categories at 0, 1, 2, …

    @classmethod
    def around(
        cls, label: str, values: Sequence[float], percent: bool, within: tuple[float, float]
    ) -> "Axis":
        """Just wide enough for the values, with a margin that stays `within` what they can be."""
        low, high = min(values, default=0), max(values, default=1)
        room = (high - low) / 10 or 0.05
        kind: Literal["linear", "percent"] = "percent" if percent else "linear"
        return cls(label, max(low - room, within[0]), min(high + room, within[1]), kind)

    def position(self, values: Any) -> Array:
        """Where values lie along the axis, from 0 to 1, with a little room at both ends."""
        points = np.append(np.array(values, float), [self.low, self.high])
        if self.kind in ("log_odds", "log"):
            points = np.clip(points, self.low, self.high)
            points = logit(points) if self.kind == "log_odds" else np.log(points)
        return np.asarray(0.02 + 0.96 * (points[:-2] - points[-2]) / (points[-1] - points[-2]))

    def value_at(self, share: Array) -> Array:
        """The values that lie these shares of the way along a linear or log-odds axis."""
        if self.kind == "log_odds":
            return sigmoid(logit(self.low) + share * (logit(self.high) - logit(self.low)))
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class Series:
    x: Any
    y: Any
    label: str = ""  # in the legend
    colour: str = ACCENT
    dashes: tuple[float, ...] | None = ()  # None: no line
    marker: str = ""
    width: float = 2.0
    size: float = 7.0
    fill: float = 0.0  # the opacity of the area beneath


@dataclass(frozen=True)
class Mark:
    """A labelled point. With no `y` it is a labelled vertical line, and with no `marker` just its text."""

    x: float
    y: float | None
    text: str
    colour: str = INK
    marker: str = "o"


@dataclass(frozen=True)
class Field:
    """Colours over the whole plot, with a contour at each of `levels`."""

    values: Array  # the first row is the lowest
    colours: Sequence[str]  # a ramp over `span`, or without one the colour of each whole number
    span: tuple[float, float] | None = None
    levels: Sequence[float] = ()


RECALL = Axis("Recall (true positive rate)", kind="percent")
PRECISION = Axis("Precision", kind="percent")


@dataclass
class Chart:
    name: str  # the PNG's file name, without its suffix
    title: str
    x: Axis
    y: Axis
    caption: str
    alt: str
    series: list[Series] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    background: Field | None = None
    left: int = LEFT
    height: int = HEIGHT

    @property
    def legend(self) -> list[Series]:
        return [series for series in self.series if series.label]

    def place(self, x: Any, y: Any) -> tuple[Array, Array]:
        """Points as CSS pixels from the bottom left corner."""
        across, up = WIDTH - self.left - RIGHT, self.height - TOP - BOTTOM
        return self.left + across * self.x.position(x), BOTTOM + up * self.y.position(y)


def look(index: int, **changes: Any) -> dict[str, Any]:
    """The colour and dashes that tell the nth model or class from the others."""
    dashes = DASHES[(index + index // len(DASHES)) % len(DASHES)]
    return {"colour": COLOURS[index % len(COLOURS)], "dashes": dashes, **changes}


def dots(index: int, **changes: Any) -> dict[str, Any]:
    return look(index, dashes=None, marker=MARKERS[(index + index // len(MARKERS)) % len(MARKERS)], **changes)


def reference(x: Any, y: Any, label: str = "", dashes: tuple[float, ...] = (3, 3)) -> Series:
    return Series(x, y, label, GREY, dashes, width=1.2)


def whiskers(at: Sequence[Any], low: Sequence[Any], high: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """Intervals as one broken line: the positions along one axis, and the ends along the other."""
    return [v for a in at for v in (a, a, None)], [v for ends in zip(low, high) for v in (*ends, None)]


def steps(edges: Sequence[float], heights: Sequence[float]) -> tuple[Array, Array]:
    """A histogram's outline."""
    return np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])


def tint(colour: str, strength: float) -> str:
    return "#" + "".join(f"{round(255 - strength * (255 - part)):02x}" for part in bytes.fromhex(colour[1:]))
